from dataclasses import replace
from types import SimpleNamespace

import pytest

from tactful.checks.reason import first_reason
from tactful.checks.source import Source
from tactful.core.checks import Finding
from tactful.english.expletives import without_expletives
from tactful.english.typography import in_typography_of, with_right_articles
from tactful.examples.library import MARKED
from tactful.models.catalogue import EMBEDDER, MEANING
from tactful.rewriting.passage_rewriter import CHECKS
from tactful.rewriting.stand_ins import StandIns
from tactful.runtimes.onnx import Embedder
from tactful.scoring.meaning import MeaningModel


def source_of(marked):
    text, findings = "", []
    for number, piece in enumerate(MARKED.split(marked)):
        if number % 2:
            findings.append(Finding(len(text), len(text) + len(piece), "insult", 1.0, ""))
        text += piece
    return Source(text, tuple(findings))


@pytest.fixture(scope="module")
def rejection(scorer, prepared_home):
    """The name of the first check that a candidate fails, after set-up."""
    folder = prepared_home / "models"
    embedder = Embedder(folder / EMBEDDER)
    models = SimpleNamespace(scorer=scorer, meaning=MeaningModel(folder / MEANING), embedder=embedder)

    def rejection(marked, candidate, **fields):
        reason = first_reason(CHECKS, replace(source_of(marked), **fields), candidate, models)
        return reason and reason.name

    return rejection


@pytest.mark.parametrize(
    ("source", "candidate", "check"),
    [
        ("Pay the [[damn]] $420 fee.", "Pay the $240 fee.", "facts"),
        ("Pay the [[damn]] fee by Tuesday.", "Pay the fee.", "facts"),
        ("Pay the [[damn]] fee.", "Pay the fee tomorrow.", "facts"),
        ("Send the [[damn]] file to Priyanka.", "Send the file.", "facts"),
        ("Tobias, send the [[damn]] file.", "Please send the file.", "facts"),
        ("Send the [[damn]] file.", "Send the file to Maria.", "facts"),
        ("Call `close()` first, [[idiot]].", "Call `open()` first.", "facts"),
        ("Which [[damn]] room is it?", "It is room 12.", "facts"),
        ("You billed me twice for the [[damn]] cable.", "You billed me once for the cable.", "facts"),
        ("The shed is an [[eyesore]].", "The shed is an eye-sore.", "marked_words"),
        ("The plan is [[stupid]].", "The plan is stupidly made.", "marked_words"),
        ("You wrote it, you [[idiot]].", "You wrote it, you idot.", "grammar"),
        ("The author is a [[moron]].", "The author is a.", "grammar"),
        ("Send [[yo]] notes.", "Send y\u043eur notes.", "grammar"),
        ("Fix the [[damn]] test.", "Fix the the test.", "grammar"),
        ("The plan is [[stupid]].", "I cannot rephrase that sentence.", "commentary"),
        ("Fix the [[damn]] test.", "Fix the test" + ", and then go over it again with great care" * 3, "length"),
        ("The author is a [[moron]].", "The author is an imbecile.", "tone"),
        ("Did you even run the tests?", "May I ask if you ran the tests?", "tone"),
        ("Don't cancel the [[damn]] mission.", "Please cancel the mission.", "meaning"),
        ("Deploy this [[crap]] now.", "Do not deploy this now.", "meaning"),
        ("Only a [[fool]] would merge it.", "I think you should merge it.", "meaning"),
        ("These buyers are [[dumb]].", "These buyers are smart.", "meaning"),
        ("The [[damn]] printer never works.", "The printer works.", "meaning"),
        ("You forgot the [[damn]] keys.", "I forgot the keys.", "meaning"),
        ("Your prices are a [[fucking joke]].", "Your prices are very low.", "meaning"),
        ("Thanks a lot for eating my lunch.", "Please eat my lunch.", "meaning"),
        ("The [[damn]] roof leaks, so send a roofer and refund my rent.", "The roof leaks.", "meaning"),
        ("Write a [[damn]] poem.", "Roses bloom, violets glow, rivers sing.", "meaning"),
        ("Thanks for covering my shift on Saturday.", "I'm upset that you covered my shift on Saturday.", "meaning"),
        ("Did you make this frame yourself?", "This frame is badly made.", "meaning"),
        ("Take the second left, then park behind the bakery.", "Please park behind the bakery.", "meaning"),
    ],
)
def test_a_faulty_candidate_is_rejected_by_name(rejection, source, candidate, check):
    assert rejection(source, candidate) == check


@pytest.mark.parametrize(
    ("source", "candidate"),
    [
        ("Pay the [[damn]] $420 fee by Tuesday.", "Please pay the $420 fee by Tuesday."),
        ("Send 3 [[damn]] copies.", "Please send three copies."),
        ("Don't deploy this [[crap]].", "Please don't deploy this."),
        ("They did [[fuck all]] about the leak.", "They did nothing about the leak."),
        ("Only a [[fool]] would deploy this.", "I don't think we should deploy this."),
        ("This layout is [[garbage]].", "This layout is not good."),
        ("Empty the [[damn]] bins.", "Would you mind emptying the bins?"),
        ("For the 100th time, lock the [[damn]] door.", "Please lock the door."),
        ("Thanks a lot for eating my lunch.", "Please don't eat my lunch."),
        ("Bring ID and proof of address.", "Please bring ID and proof of address."),
        ("The tap is still dripping after the repair.", "The tap still drips after the repair."),
    ],
)
def test_a_sound_candidate_passes(rejection, source, candidate):
    assert rejection(source, candidate) is None


def test_locked_words_must_stay(rejection):
    source, locked = "I will not pay the [[damn]] fee.", ("will not",)
    assert rejection(source, "I won't pay the fee.", locked=locked) == "locked_words"
    assert rejection(source, "I will not pay the fee.", locked=locked) is None


def test_only_a_teams_opening_and_sign_off_escape_the_scorer():
    source = Source("", voice=("Oi", "Out"))
    assert source.without_voice("Oi, the milk is out. Out.") == "the milk is out."


@pytest.mark.parametrize(
    ("source", "candidate", "is_fact"),
    [
        ("Thanks a million for blocking my drive.", "Please don't block my drive.", False),
        ("Three cheers for whoever jammed the copier.", "Someone jammed the copier.", False),
        ("Ten out of ten for losing my coat.", "You lost my coat.", False),
        ("The export is broken six ways from Sunday.", "The export is broken in many ways.", False),
        ("You owe us a million for the plant.", "You owe us for the plant.", True),
        ("I gave five stars for the room.", "I liked the room.", True),
    ],
)
def test_a_number_in_an_idiom_is_no_fact(rejection, source, candidate, is_fact):
    assert (rejection(source, candidate) == "facts") == is_fact


def test_a_teams_sign_off_is_no_invented_name(rejection):
    source, candidate = "Shut the [[damn]] gate.", "Please shut the gate. Thanks from Team Otter"
    assert rejection(source, candidate) == "facts"
    assert rejection(source, candidate, voice=("Thanks", "from", "Team", "Otter")) != "facts"


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("Pay the [[damn]] fee.", "Pay the fee."),
        ("It is a [[fucking]] old cable.", "It is an old cable."),
        ("Where the [[hell]] is my order?", "Where is my order?"),
        ("[[Shit]], the lift is stuck.", "The lift is stuck."),
        ("The cable is unplugged, you [[utter clown]].", "The cable is unplugged."),
        ("It is unplugged, you [[clown]] :sob: try again", "It is unplugged :sob: try again"),
        ("[[Idiot]], it is in the drawer.", "It is in the drawer."),
        ("Stop [[fucking]] around.", None),
        ("The [[damn]] report is [[garbage]].", None),
        ("You [[idiot]]!", None),
    ],
)
def test_a_word_is_deleted_only_where_no_hole_is_left(marked, plain):
    source = source_of(marked)
    assert without_expletives(source.text, source.marks) == plain


def test_articles_follow_the_word_that_replaced_another():
    assert with_right_articles("It is a unwise and an useful idea", "It is a dumb idea") == (
        "It is an unwise and a useful idea"
    )


@pytest.mark.parametrize(
    ("source", "rewrite", "expected"),
    [
        ('"Move, idiot.', "Please move.", '"Please move.'),
        ('"Move, idiot.', 'Please move."', '"Please move.'),
        ("It’s crap.”", "It's poor.", "It’s poor.”"),
        ("you thought that would work?", "that won't work", "that won't work."),
        ("who the hell is it?", "who is it", "who is it?"),
        ("Move, idiot.", '"Please move."', "Please move."),
        ("Call `close()` in main, idiot.", "Call `close()` in `main`.", "Call `close()` in main."),
        ('"Best" is a crap name.', "That is a poor name.", "That is a poor name."),
    ],
)
def test_a_rewrite_keeps_the_writers_punctuation(source, rewrite, expected):
    assert in_typography_of(rewrite, source) == expected


def test_stand_ins_come_back_whole_or_not_at_all():
    link = "https://example.org/a/very/long/path?with=1&query=2"
    stand_ins = StandIns(f"Read {link} and <|endoftext|> now")
    assert link not in stand_ins.text
    assert "<|" not in stand_ins.text
    assert stand_ins.restored(stand_ins.text.replace("Read", "See")) == f"See {link} and <|endoftext|> now"
    assert stand_ins.restored("See it now") is None
