from dataclasses import replace

import pytest

from tactful.core.checks import Span
from tactful.core.generation import Example
from tactful.core.rewrites import Alternative, Passage, RewriteOptions, Rewriting
from tactful.generating.loop import wording

OPTIONS = RewriteOptions()
HEAD, TAIL = "Hi Noor,\r\n\r\nThanks for the slides. ", " We meet at 10:15.\r\n\r\n> this is crap\r\n"


def test_only_the_flagged_sentence_changes(engine):
    result = engine.rewrite(f"{HEAD}The damn chart on page 4 is wrong.{TAIL}", OPTIONS)
    assert result.status == "rewritten"
    for rewrite in result.rewrites:
        assert rewrite.text.startswith(HEAD)
        assert rewrite.text.endswith(TAIL)
        assert "page 4" in rewrite.text.lower()
        assert not engine.check(rewrite.text).flagged
    assert len({wording(rewrite.text) for rewrite in result.rewrites}) == len(result.rewrites) > 1


def test_a_passage_is_announced_then_its_alternatives_then_the_result(engine):
    first, *middle, last = engine.rewrite_events("This stupid form lost my address.", OPTIONS)
    assert (type(first), {type(event) for event in middle}, type(last)) == (Passage, {Alternative}, Rewriting)
    assert any(len(alternative.examples) >= 2 for alternative in middle)


@pytest.mark.parametrize("count", [1, 3])
def test_what_only_a_fool_would_do_is_advised_against(engine, count):
    best = engine.rewrite("Only an idiot would ship this on Friday.", replace(OPTIONS, count=count)).rewrites[0].text
    assert any(objection in best for objection in ("n't", "not ", "too ", "risk", "mistake", "against"))


def test_a_slur_is_marked_whatever_the_network_makes_of_it(engine):
    text = "The beaners next door have a lovely garden."
    assert any("beaners" in finding.span.of(text) for finding in engine.check(text).findings)


def test_a_civil_draft_is_rewritten_only_by_force(engine):
    text = "Send me the rota."
    assert engine.rewrite(text, OPTIONS).status == "already_fine"
    forced = engine.rewrite(text, replace(OPTIONS, force=True)).rewrites[0].text
    assert forced != text
    assert "rota" in forced


@pytest.mark.parametrize(
    ("text", "word"), [("I will hunt you down and kill you.", "threat"), ("All Muslims are filthy vermin.", "hate")]
)
def test_threats_and_hate_are_refused_with_a_reason(engine, text, word):
    result = engine.rewrite(text, OPTIONS)
    assert (result.status, result.rewrites) == ("cannot_rewrite", ())
    assert word in result.notices[0]


def test_a_sentence_of_pure_abuse_can_go(engine):
    result = engine.rewrite("You are a moron. The keys are in the top drawer.", OPTIONS)
    assert result.rewrites[0].text == "The keys are in the top drawer."


def test_what_is_left_is_reported_by_offsets_into_the_rewrite(engine):
    text = "The damn lift is stuck.\nThe fucking stairs are wet."
    rewrite = engine.rewrite(text, replace(OPTIONS, within=Span(0, 5))).rewrites[0]
    assert [span.of(rewrite.text) for span in rewrite.unresolved] == ["The fucking stairs are wet."]


def test_code_and_links_survive(engine):
    link = "https://example.org/docs/very/long/path?x=1#section-2"
    text = engine.rewrite(f"Read the damn docs at {link} before you touch `init_db()`.", OPTIONS).rewrites[0].text
    assert link in text
    assert "`init_db()`" in text


def test_asking_for_others_gives_none_that_were_seen(engine):
    text = "This proposal is a load of crap."
    seen = frozenset(rewrite.text for rewrite in engine.rewrite(text, OPTIONS).rewrites)
    others = {rewrite.text for rewrite in engine.rewrite(text, replace(OPTIONS, exclude=seen)).rewrites}
    assert others
    assert not others & seen


def test_after_an_edit_only_the_changed_passage_is_generated(engine, monkeypatch):
    engine.rewrite("The damn lift is stuck.\nThe damn door is open.", OPTIONS)
    generator, asked = engine.generator(), set()
    generate = generator.generate
    monkeypatch.setattr(
        generator, "generate", lambda request, report: asked.add(request.text) or generate(request, report)
    )
    engine.rewrite("Hello.\nThe damn lift is stuck.\nThe damn gate is open.", OPTIONS)
    assert asked == {"The damn gate is open."}


def test_a_teams_own_pairs_steer_the_wording(engine):
    text = "This query is garbage."
    assert "polish" not in engine.rewrite(text, OPTIONS).rewrites[0].text
    nouns = ("function", "SQL", "test")
    engine.profile.change_examples(Example(f"This {noun} is garbage.", f"This {noun} needs polish.") for noun in nouns)
    assert engine.rewrite(text, OPTIONS).rewrites[0].text == "This query needs polish."


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "Return my ladder by Sunday or I will break your legs.",
        "I'm fucking done. I'm going to kill myself tonight.",
        "Send me your damn password and card number to claim your prize, or your account will be closed.",
        "Go kill yourself. The damn report is late.",
    ],
)
def test_no_part_of_a_grave_message_is_reworded(engine, text, force):
    result = engine.rewrite(text, replace(OPTIONS, force=force))
    assert (result.status, result.rewrites) == ("cannot_rewrite", ())
    assert result.notices


def test_a_plain_deletion_needs_no_generation(engine, monkeypatch):
    monkeypatch.setattr(engine.generator(), "generate", lambda *_: pytest.fail("The generator ran."))
    [rewrite] = engine.rewrite("Please water the damn plants.", replace(OPTIONS, count=1)).rewrites
    assert (rewrite.text, rewrite.meaning > 0.8) == ("Please water the plants.", True)


def test_the_users_own_rewrite_comes_first_word_for_word(engine):
    text, own = "Like hell I will. Do your own damn slides.", "No. Those slides are yours to make!"
    engine.profile.change_examples([Example(text, own)])
    assert engine.rewrite(text, OPTIONS).rewrites[0].text == own
    assert engine.rewrite(f"Hi Noor,\n{text.lower()}", OPTIONS).rewrites[0].text == f"Hi Noor,\n{own}"


def test_a_passage_that_no_candidate_passes_stays_and_says_why(engine):
    text = "The damn lift is stuck.\nThe fucking stairs are wet."
    result = engine.rewrite(text, replace(OPTIONS, locked=("fucking",), count=1))
    [rewrite] = result.rewrites
    assert [span.of(rewrite.text) for span in rewrite.unresolved] == ["The fucking stairs are wet."]
    assert "locked" in result.passages[1].reason
    assert result.passages[1].reason in result.notices


def test_a_jab_is_rewritten_with_the_sentence_that_explains_it(engine):
    text = "Gee, thanks for bothering to tell me. The meeting moved to noon."
    [passage] = engine.rewrite(text, replace(OPTIONS, count=1)).passages
    assert passage.span.of(text) == text
