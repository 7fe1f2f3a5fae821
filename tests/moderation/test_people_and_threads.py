import numpy as np
import pytest

from tactful.core.community import Community, Rule
from tactful.core.errors import BadInput
from tactful.core.progress import quiet
from tactful.core.queues import Comment, Decision, Filter, Group, Ruling
from tactful.moderation.browsing import browse
from tactful.moderation.notices import draft_notice
from tactful.moderation.threads import wholesale
from tactful.store.queue_decisions import decide
from tactful.store.queue_intake import Arrival, add_comments
from tactful.store.queue_settings import set_community, toggle_trust
from tactful.store.queue_view import select
from tactful.worker import queue_jobs

HOUR, DAY = 3_600, 86_400
RATINGS = {"snide": (Group.CLEAN, 0.4), "insult": (Group.INSULT, 0.9), "cry": (Group.SELF_HARM, 0.9)}
RATINGS |= {"threat": (Group.THREAT, 0.9), "swearing": (Group.RUDE, 0.4)}


@pytest.fixture
def chat(queue, rate):
    """Each message is (author, seconds, text, and perhaps the place of its parent). "ann:Annie" is an id and a name."""

    def chat(*messages):
        comments = [
            Comment(text, str(number), *map(str, parent or [""]), "general", *who.split(":")[::-1], time=time)
            for number, (who, time, text, *parent) in enumerate(messages)
        ]
        add_comments(queue, [Arrival(comment.source_id.encode(), comment) for comment in comments])
        rate({comment.text: RATINGS.get(comment.text.split()[-1], (Group.CLEAN, 0.02)) for comment in comments})

    return chat


def test_a_slow_offender_outranks_one_outburst_and_a_chatty_swearer_and_survives_a_rename(chat, queue):
    slow = [(f"7:{'rex' if day < 4 else 'king'}", day * DAY, text) for day in range(7) for text in ("hi", "snide")]
    chatty = [("cat", hour * HOUR, "swearing" if hour % 25 == 0 else "hi") for hour in range(150)]
    chat(*slow, *chatty, ("bob", DAY, "insult"), ("dee", DAY, "cry"), ("", DAY, "insult"))
    listing = browse(queue, Filter(), "people")
    assert [(person.name, person.comments) for person in listing.ranking[:1]] == [("king", 14)]
    assert [(person.name, person.flagged) for person in listing.ranking[3:]] == [("dee", 0)]
    assert sorted(listing.view.rows) == list(range(14))


def test_a_pile_on_is_pointed_out_though_none_of_it_is_flagged(chat, queue):
    quarrel = [("ann", 0, "hi"), ("bob", 10, "insult", 0), ("ann", 20, "insult", 1)]
    start = [("Mira Lee", DAY, "my first quilt"), ("zed", DAY + 5, "unrelated")]
    pile = [("cat", DAY + 10, "snide", 3), ("dan", DAY + HOUR // 2, "@mira snide"), ("eve", DAY + HOUR, "snide", 3)]
    chat(
        *quarrel,
        *start,
        *pile,
        ("fay", DAY + HOUR - 9, "Mira, snide"),
        *(("gus", day * DAY, "alone") for day in range(2, 40)),
    )
    decide(queue, np.array([1]), Ruling(Decision.REMOVE))
    listing = browse(queue, Filter(), "threads")
    assert [(thread.target, thread.attackers, thread.comments) for thread in listing.ranking] == [
        ("Mira Lee", 4, 6), ("", 0, 3),
    ]  # fmt: skip
    assert list(listing.view.depths.items()) == [(3, 0), (5, 1), (6, 1), (8, 1), (7, 1), (4, 0)]
    assert [entry.id for entry in queue.thread(queue.entries([5])[0])] == [3, 5, 7]


def test_replies_before_their_parents_without_them_or_in_a_circle_are_linked(chat, queue):
    circle = [("a", 9 * DAY, "x", 5), ("b", 9 * DAY, "y", 4), ("c", 9 * DAY, "z", 4)]
    chat(("a", DAY, "reply", 1), ("b", 0, "post"), ("a", 2 * DAY, "x", "gone"), ("b", 3 * DAY, "y", "gone"), *circle)
    assert [browse(queue, Filter(), "threads", comment).view.rows.tolist() for comment in (0, 2, 6)] == [
        [1, 0], [2, 3], [4, 5, 6],
    ]  # fmt: skip


def test_a_whole_author_is_decided_without_overruling_anyone_or_burying_a_harm(chat, queue):
    chat(*(("bob", 0, text) for text in ("hi", "insult", "threat", "cry", "snide")))
    decide(queue, np.array([4]), Ruling(Decision.ESCALATE))
    view = browse(queue, Filter(), "people").view
    assert sorted(wholesale(view.snapshot, view.rows, Decision.KEEP)) == [0, 1, 4]
    decide(queue, wholesale(view.snapshot, view.rows, Decision.REMOVE), Ruling(Decision.REMOVE), is_wholesale=True)
    assert [entry.ruling.decision for entry in queue.entries(range(5))] == [2, 2, 2, 0, 3]


@pytest.mark.parametrize(("trustee", "stranger"), [("person", Group.INSULT), ("channel", Group.TRUSTED)])
def test_trust_clears_insults_but_never_a_grave_harm(chat, queue, placed, trustee, stranger):
    chat(("7:bob", 0, "insult"), ("7:robert", 0, "threat"), ("7:robert", 0, "an insult"), ("cat", 0, "insult"))
    assert toggle_trust(queue, trustee, 0)
    assert [placed(comment).group for comment in range(4)] == [Group.TRUSTED, Group.THREAT, Group.TRUSTED, stranger]
    assert toggle_trust(queue, trustee, 2) is False
    assert placed(0).group == Group.INSULT


def test_a_notice_has_the_rule_their_words_and_their_record_and_the_report_counts_them(chat, queue, scorer, tmp_path):
    def notice(comment):
        return draft_notice(queue, select(queue, Filter()).snapshot, queue.entries([comment])[0])

    chat(("bob", 0, "You stupid idiot, {rule} insult"), ("bob", 0, "insult"), ("bob", 0, "cry"), ("bob", 0, "hi"))
    set_community(queue, Community(rules=(Rule("No <spam>", "{name}: {rule}. {unknown}\n{quote}"),)))
    decide(queue, np.array([1, 2]), Ruling(Decision.REMOVE, rule="No <spam>", sanction="warn"))
    decide(queue, np.array([0]), Ruling(Decision.REMOVE, rule="Be kind", sanction="mute", moderator="Sam"))
    assert notice(1) == "bob: our rule “No <spam>”. {unknown}\n> insult"
    for part in ("> You stupid idiot, {rule}", "“Be kind”", "muted", "2 other removals and 2 warnings"):
        assert part in notice(0)
    assert not scorer.check(notice(0)).flagged
    for comment, why in ((2, "at risk"), (3, "follows a removal")):
        with pytest.raises(BadInput, match=why):
            notice(comment)
    queue_jobs.export(queue.path, Filter(), tmp_path / "out.html", None, quiet)
    by_rule, removed = (tmp_path / "out.html").read_text(encoding="utf-8").split("<h2>Removed")
    assert by_rule.index("No &lt;spam&gt;") < by_rule.index("Be kind")
    assert removed.split("<h2>")[0].count("<article>") == 3


@pytest.mark.parametrize(("small_talk", "found"), [(0, ("mira", 4, True)), (3, ("", 0, False))])
def test_a_pile_on_without_replies_is_told_from_scattered_rudeness(chat, queue, small_talk, found):
    said = [("zed", "morning"), ("mira", "how do I prune this?")]
    for name in ("ann", "bob", "cat", "dan"):
        said += [(name, "snide" if name == "ann" else "insult"), *[("zed", "nice day")] * small_talk]
    chat(*((name, second, text) for second, (name, text) in enumerate(said)))
    [thread] = browse(queue, Filter(), "threads").ranking
    assert (thread.target, thread.attackers, thread.is_guessed) == found


def test_a_brawl_is_no_pile_on(chat, queue):
    chat(("ann", 0, "hi"), *((name, 9, "insult") for name in ("bob", "ann", "cat", "dan", "eve", "ann")))
    assert browse(queue, Filter(), "threads").ranking[0].attackers == 0


def test_removing_a_whole_pile_on_spares_the_one_who_was_turned_on(chat, queue):
    chat(("mira", 0, "hi"), *((name, 9, "snide", 0) for name in ("ann", "bob", "cat")), ("mira", 20, "insult"))
    listing = browse(queue, Filter(), "threads")
    view, target = listing.view, listing.ranking[0].target_comment
    assert sorted(wholesale(view.snapshot, view.rows, Decision.REMOVE, target)) == [1, 2, 3, 4]
    assert len(wholesale(view.snapshot, view.rows, Decision.KEEP, target)) == 5
