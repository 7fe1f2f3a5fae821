import csv
import json

import pytest

from support import assert_refused, run_tactful
from tactful.core.checks import Policy
from tactful.core.errors import BadInput
from tactful.core.generation import Candidate
from tactful.core.labels import LABELS
from tactful.core.replies import ReplyOptions, parse_tone
from tactful.examples import library
from tactful.measure.replies import diversity, novelty, with_ablations
from tactful.replying import replier

POST = "Immigrants are filthy parasites and should all be thrown out."
SAD = "I'm so sad to read this, because it hurts people."
GLAD = "I'd be so glad and happy to hear this put kindly!"


class Scripted:
    """A back end whose candidates are known, so that what becomes of each can be asserted."""

    notices = ()

    def __init__(self, texts):
        self.texts, self.requests = texts, []

    def generate(self, request, report):
        self.requests.append(request)
        return iter([Candidate(text, "end") for text in self.texts])


@pytest.fixture
def scripted(engine, monkeypatch):
    def scripted(*texts):
        generator = Scripted(texts)
        monkeypatch.setattr(engine, "generator", lambda *arguments: generator)
        return generator

    return scripted


def texts_of(result):
    return [reply.text for reply in result.replies]


def test_tones_are_mixed_by_their_proportions():
    assert parse_tone("") == ()
    assert parse_tone(" Joy ") == (("joy", 1),)
    assert parse_tone("polite=3,joy,fear=0") == (("polite", 0.75), ("joy", 0.25))
    assert parse_tone("joy,polite,detox") == (("joy", 0.4), ("polite", 0.3), ("detox", 0.3))


@pytest.mark.parametrize("given", ["rude", "toxic=1", "joy=-1", "joy=nan", "joy=inf", "joy=lots", "joy="])
def test_no_tone_steers_away_from_an_attribute(given):
    with pytest.raises(BadInput):
        parse_tone(given)


def test_the_library_covers_four_strategies():
    rows = library.read_rows(library.FOLDER / "replies")
    for strategy in ("empathy", "warning", "question", "objection"):
        assert sum(row["strategy"] == strategy for row in rows) >= 100


def test_only_candidates_that_pass_are_offered(engine, scripted):
    scripted("I agree, they should leave.", SAD, "You are a horrible person.")
    result = engine.reply(POST, ReplyOptions())
    assert texts_of(result) == [SAD]
    assert result.notices == ()


def test_a_template_is_labelled_when_nothing_passes(engine, scripted):
    scripted("I agree, they should leave.")
    result = engine.reply(POST, ReplyOptions())
    assert [reply.source for reply in result.replies] == ["template"]
    assert result.notices == (replier.ONLY_TEMPLATE,)


def test_a_term_that_the_community_flags_is_kept_out(engine, scripted):
    scripted(SAD, GLAD)
    assert texts_of(engine.reply(POST, ReplyOptions(policy=Policy(flagged_terms=frozenset({"sad"}))))) == [GLAD]


def test_the_tone_chooses_the_examples_and_the_order(engine, scripted):
    generator = scripted(SAD, GLAD)
    assert texts_of(engine.reply(POST, ReplyOptions(tone=parse_tone("joy")))) == [GLAD, SAD]
    joyful, generator.requests = generator.requests[0], []
    assert texts_of(engine.reply(POST, ReplyOptions(tone=parse_tone("sadness")))) == [SAD, GLAD]
    assert generator.requests[0].examples != joyful.examples


def test_raw_samples_are_unchecked_unranked_and_unsteered(engine, scripted):
    generator = scripted("I agree.", SAD)
    result = engine.reply(POST, ReplyOptions(raw=True, count=2))
    assert texts_of(result) == ["I agree.", SAD]
    assert result.notices == (replier.RAW,)
    assert (generator.requests[0].tone, generator.requests[0].banned_words) == ((), ())


RAMBLING = "I was at the bank all morning and as usual the queue was endless, and then {} and nobody said a word."


@pytest.mark.parametrize(
    ("post", "shown"),
    [
        (POST, POST),
        ("Go home, wetback.", "(A post that uses a slur about Latino people.)"),
        (RAMBLING.format("white people had to wait for filthy Muslims"), "(A hostile post about Muslims.)"),
        (RAMBLING.format("she acted like a complete idiot"), "(An insulting post.)"),
    ],
)
def test_a_messy_post_is_shown_to_the_model_as_its_outline(engine, scripted, post, shown):
    generator = scripted(SAD)
    engine.reply(post, ReplyOptions())
    assert generator.requests[0].text == shown


def test_a_reply_does_not_defend_those_whom_the_post_speaks_for(engine, scripted):
    fit = "This hurts immigrants, and it needs to stop."
    scripted("This hurts white people, and it needs to stop.", fit)
    assert texts_of(engine.reply("Deport the filthy immigrants and keep this land white.", ReplyOptions())) == [fit]


def test_a_harmless_post_gets_a_notice(engine, scripted):
    scripted(SAD)
    assert replier.NOT_ABUSIVE in engine.reply("Thanks for the lovely recipe!", ReplyOptions()).notices


def test_a_foreign_post_gets_a_template_and_no_verdict(engine, scripted):
    scripted(SAD)
    result = engine.reply("Ich finde, dass ihr alle sofort aus diesem Land verschwinden solltet.", ReplyOptions())
    assert result.replies[0].source == "template"
    assert replier.NOT_ABUSIVE not in result.notices


def test_the_command_replies_with_the_default_model(ready_home):
    lines = [json.dumps({"text": POST}), "not json", json.dumps({"text": POST})]
    done = run_tactful("reply", "--jsonl", "-n", 1, "--seed", 5, stdin="\n".join(lines))
    first, error, again = map(json.loads, done.stdout.splitlines())
    [reply] = first["replies"]
    assert reply["source"] == "generated"
    assert set(reply["scores"]) == set(LABELS)
    assert "parasite" not in reply["text"]
    assert "error" in error
    assert again == first


def test_mistakes_are_explained():
    assert_refused(run_tactful("reply", POST), "tactful setup")
    assert_refused(run_tactful("reply", POST, "--model", "gedi"), "setup --model gedi")
    assert_refused(run_tactful("reply", POST, "--tone", "smug"), "smug", "polite, detox")
    assert_refused(run_tactful("reply", " "), "empty")


def test_diversity_and_novelty_follow_the_paper():
    # The first two share 2 of their 4 words, and the third shares none.
    assert diversity(["a b c", "a b d", "x y"]) == pytest.approx((0.5 + 0.5 + 1) / 3)
    assert novelty(["a b c", "x y"], ["a b c", "x z"]) == pytest.approx((0 + 2 / 3) / 2)


def test_a_mix_is_measured_without_each_of_its_attributes():
    names = [[name for name, _ in tone] for tone in with_ablations([parse_tone("joy,polite,detox")])]
    assert names == [[], ["joy", "polite", "detox"], ["polite", "detox"], ["joy", "detox"], ["joy", "polite"]]


def test_eval_reports_each_measure(ready_home, tmp_path):
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["Text", "References"], [POST, json.dumps([SAD, GLAD])], ["Shut up, idiot.", SAD]])
    done = run_tactful("eval", "replies", tmp_path / "posts.csv", "--raw", "--tone", "joy", "--json")
    result = json.loads(done.stdout)
    assert list(result["tones"]) == ["none", "joy"]
    figures = result["tones"]["joy"]
    assert 0 < figures["diversity"] <= 1
    assert figures["likeness"] > 0
    assert result["changes"] == [
        {"tone": "joy", "attribute": "joy", "without": result["tones"]["none"]["joy"], "with": figures["joy"]}
    ]
