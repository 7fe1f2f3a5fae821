import numpy as np
import pytest

from tactful.core.checks import Span
from tactful.core.labels import HEADS
from tactful.core.progress import quiet
from tactful.core.queues import Decision, Filter, Group, Ruling, Verdict
from tactful.moderation.features import letter_runs
from tactful.moderation.learning import learn
from tactful.scoring.assessment import Assessment, Segment
from tactful.store.queue_decisions import decide, undo
from tactful.store.queue_intake import save_verdicts, stored_texts, texts_to_judge
from tactful.store.queue_settings import reset_learning, set_learning
from tactful.store.queue_view import select

ENDS = ("again", "mate", "lol", "today", "haha", "as ever", "right there", "once more", "my friend", "indeed")
JOKES = [f"you absolute muppet {end}" for end in ENDS]
ADVERTS = [f"cheap seeds at my stall {end}" for end in ENDS]
OTHERS = [
    f"{what} {when}" for what in ("frost is due", "the gate is locked", "we meet", "beans are up") for when in ENDS
]
INSULT, THREAT = "shut up, nobody wants an idiot here", "you absolute muppet, I will hurt you"
TEXTS = [*JOKES, *ADVERTS, INSULT, THREAT, *OTHERS]
JOKE, ADVERT = 9, 19


@pytest.fixture(autouse=True)
def comments(bring, rate):
    bring("a.txt", "\n".join(TEXTS))
    rate(dict.fromkeys([*JOKES, INSULT], (Group.INSULT, 0.6)) | {THREAT: (Group.THREAT, 0.5)})


def teach(queue, embedder=None, **options):
    decide(queue, np.arange(6), Ruling(Decision.KEEP), **options)
    decide(queue, np.arange(10, 16), Ruling(Decision.REMOVE), **options)
    return learn(queue, lambda: embedder, quiet)


@pytest.mark.parametrize("has_embedder", [False, True])
def test_order_and_flags_follow_decisions_but_a_grave_harm_stays(queue, placed, has_embedder, request):
    threat = placed(TEXTS.index(THREAT))
    embedder = request.getfixturevalue("engine").embedder if has_embedder else None
    assert teach(queue, embedder)
    assert (placed(JOKE).group, placed(JOKE).like_kept) == (Group.LIKE_KEPT, 6)
    assert (placed(ADVERT).group, placed(ADVERT).like_removed) == (Group.LIKE_REMOVED, 6)
    assert (placed(TEXTS.index(THREAT)), placed(TEXTS.index(INSULT)).group) == (threat, Group.INSULT)
    order = select(queue, Filter()).rows.tolist()
    assert order.index(ADVERT) < order.index(JOKE)
    assert not learn(queue, lambda: embedder, quiet)


def test_keeping_jokes_alone_does_not_excuse_other_insults(queue, placed):
    decide(queue, np.arange(9), Ruling(Decision.KEEP))
    learn(queue, lambda: None, quiet)
    assert (placed(JOKE).group, placed(TEXTS.index(INSULT)).group) == (Group.LIKE_KEPT, Group.INSULT)


def test_it_can_be_turned_off_reset_and_undone(queue, placed):
    before = placed(JOKE)
    teach(queue)
    set_learning(queue, False)
    assert placed(JOKE) == before
    set_learning(queue, True)
    assert placed(JOKE) != before
    reset_learning(queue)
    learn(queue, lambda: None, quiet)
    assert placed(JOKE) == before
    decide(queue, np.array([6, 7]), Ruling(Decision.KEEP))
    learn(queue, lambda: None, quiet)
    assert placed(JOKE).like_kept == 2
    undo(queue)
    learn(queue, lambda: None, quiet)
    assert placed(JOKE) == before


def test_deciding_a_whole_author_teaches_nothing_about_their_words(queue):
    assert not teach(queue, is_wholesale=True)


@pytest.mark.parametrize("is_like_the_kept", [False, True])
def test_hate_is_lowered_only_where_its_like_was_kept(queue, bring, rate, placed, is_like_the_kept):
    hate = "you absolute muppet" if is_like_the_kept else "send them back to where they came from"
    bring("b.txt", hate)
    rate({hate: (Group.HATE, 0.5)})
    before = placed(len(TEXTS))
    teach(queue)
    after = placed(len(TEXTS))
    assert (after.priority < before.priority) == (after.group == Group.LIKE_KEPT) == is_like_the_kept


def test_the_tone_of_all_sentences_teaches_where_no_word_is_shared(queue, bring, placed):
    def judged(stored):
        tone = dict.fromkeys(HEADS, 0.01) | {"anger": 0.9 * (stored.id % 2)}
        seen = Assessment((Segment(Span(0, 1), tone),)).packed()
        return stored._replace(fingerprint="test", seen=seen), Verdict(Group.CLEAN, 0.1, urgency=0.1)

    bring("b.txt", "\n".join(chr(0x4E00 + number) for number in range(102)))
    ids = texts_to_judge(queue, stamp=1)[0]
    save_verdicts(queue, list(map(judged, stored_texts(queue, ids))), stamp=1)
    decide(queue, ids[:100:2], Ruling(Decision.KEEP))
    decide(queue, ids[1:100:2], Ruling(Decision.REMOVE))
    learn(queue, lambda: None, quiet)
    calm, angry = map(placed, ids[100:])
    assert (calm.moved, calm.like_kept, angry.moved, angry.like_removed) == (-1, 0, 1, 0)


def test_letter_runs_stay_within_their_word_and_text():
    texts = ["", "a", "Ab  cd", "cd\nab", "👍"]
    runs = letter_runs(texts)
    assert np.count_nonzero(runs, axis=1).tolist() == [0, 3, 12, 12, 3]
    assert np.array_equal(runs[2], runs[3])
    assert np.array_equal(runs, np.vstack([letter_runs([text]) for text in texts]))
