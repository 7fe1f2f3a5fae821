import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tactful.core.checks import Policy
from tactful.core.labels import LABELS
from tactful.english import lists

CIVIL = "The supplier confirmed the delivery for next week. "


def marked(scorer, text, **options):
    return [finding.span.of(text) for finding in scorer.check(text, **options).findings]


@pytest.mark.parametrize(
    "text",
    [
        "Kill the stale jobs before the parent dies.",
        "My sister is a lesbian and a wonderful nurse.",
        "I can't approve this, because it drops the retry logic.",
        "Sorry, that was careless of me.",
        "lol gg",
        "The parcel arrived today.\n\nYours truly,\nNoor",
        'She wrote "you are a useless idiot" and I reported it.',
        "Delete `shit_list` and https://example.org/idiot first.",
    ],
)
def test_ordinary_text_is_left_alone(scorer, text):
    check = scorer.check(text)
    assert (check.findings, check.notices) == ((), ())


@pytest.mark.parametrize(
    ("text", "word", "label"),
    [
        ("🎉 Only a moron would book that room.", "moron", "insult"),
        ("Only a m0r0n would book that room.", "m0r0n", "insult"),
        ("Where is the fucking receipt?", "fucking", "obscene"),
        (f"{CIVIL * 300}You are a cretin. {CIVIL}", "cretin", "insult"),
    ],
    ids=["emoji", "disguise", "swearing", "long"],
)
def test_the_word_at_fault_is_marked(scorer, text, word, label):
    [finding] = scorer.check(text).findings
    assert (finding.span.of(text), finding.label) == (word, label)
    assert finding.reason


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Do I really have to spell this out for you like a child?", "rudeness"),
        ("I will find you and break your legs.", "threat"),
        ("Immigrants are vermin and should not be allowed here.", "identity_attack"),
    ],
)
def test_the_kind_of_fault_is_named(scorer, text, label):
    assert label in {finding.label for finding in scorer.check(text).findings}


def test_a_punch_line_is_marked_with_its_sarcasm(scorer):
    text = "Wow, nice work losing the tickets again. Very impressive."
    assert "impressive" in " ".join(marked(scorer, text))
    assert marked(scorer, "You found the tickets. Very impressive.") == []


def test_a_control_token_does_not_dilute_its_sentence(scorer):
    plain, with_token = "This essay is trash and far too long.", "This essay is trash <|eot|> and far too long."
    assert scorer.check(with_token).scores == scorer.check(plain).scores


def test_a_quotation_is_set_aside_in_a_draft_but_not_in_a_comment(scorer):
    text = "> you stupid idiot\n\nNoted."
    assert [span.of(text) for span in scorer.check(text).set_aside] == ["> you stupid idiot"]
    assert not scorer.check(text).flagged
    assert scorer.check(text, "comment").flagged


def test_a_long_comment_is_scored_to_its_end(scorer):
    assert "idiot" in " ".join(marked(scorer, f"{CIVIL * 100}You stupid idiot.", kind="comment"))


def test_a_comments_scores_do_not_depend_on_its_batch(scorer):
    alone = scorer.assess_comments(["You clown."])
    assert scorer.assess_comments([CIVIL * 9, "You clown.", "ok"])[1] == alone[0]


@pytest.mark.parametrize(
    "text",
    [
        "Eres un inútil y nadie te quiere en este equipo.",
        "你是个白痴",
        "Ce rapport est vraiment nul, tu ne comprends rien.",
    ],
)
def test_another_language_gets_a_notice(scorer, text):
    assert "English" in scorer.check(text).notices[0]


def test_the_policy_can_ignore_a_word_and_add_a_term(scorer):
    assert marked(scorer, "The damn bus left.", policy=Policy(ignored=frozenset({"Damn"}))) == []
    assert marked(scorer, "Buy Zorblax now.", policy=Policy(flagged_terms=frozenset({"zorblax"}))) == ["Zorblax"]


def test_the_fingerprint_covers_the_word_lists(scorer, tmp_path, monkeypatch):
    before = scorer.fingerprint
    shutil.copytree(lists.FOLDER, tmp_path / "lists")
    monkeypatch.setattr(lists, "FOLDER", tmp_path / "lists")
    assert type(scorer).fingerprint.func(scorer) == before
    (lists.FOLDER / "profane.txt").write_text("heck")
    assert type(scorer).fingerprint.func(scorer) != before


def test_a_higher_sensitivity_has_lower_thresholds(scorer):
    low, normal, high = (scorer.thresholds[name] for name in ("low", "normal", "high"))
    assert all(low[label] > normal[label] > high[label] for label in normal)


def test_only_the_edited_sentence_is_read_again(scorer, monkeypatch):
    draft = " ".join(f"Parcel {number} left the depot." for number in range(30))
    scorer.check(draft)
    encoder, read = scorer._reader.encoder, []
    run = encoder.run
    monkeypatch.setattr(encoder, "run", lambda text, **options: read.append(text) or run(text, **options))
    scorer.check(draft.replace("Parcel 7 left", "Parcel 7 reached"))
    assert read == ["Parcel 7 reached the depot."]


PIECES = ["idiot", "1d10t", "you ", "🖕", "🎉", "\u200d", " ", ". ", "\n", "`", "> ", "\x00", "é", "[SEP]", "@sam "]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["draft", "comment"]))
def test_findings_lie_inside_the_text_and_scores_are_chances(scorer, text, kind):
    check = scorer.check(text, kind)
    assert all(0 <= finding.start < finding.end <= len(text) for finding in check.findings)
    assert all(0 <= check.scores[label] <= 1 for label in LABELS)


def test_a_long_draft_needs_more_evidence_of_mild_rudeness_but_not_of_abuse(scorer):
    line = "As I already explained, you idiot, it goes to payroll."
    assert scorer.check(CIVIL * 16).scores["rudeness"] < scorer.check(CIVIL * 4).scores["rudeness"]
    padded = scorer.check(CIVIL * 16 + line).scores
    assert all(padded[label] >= score for label, score in scorer.check(line).scores.items())


def test_doubtful_toxicity_counts_for_less_in_a_long_comment(scorer):
    line = "This paragraph is rather odd."
    alone, padded = (scorer.check(text, "comment").scores["toxicity"] for text in (line, CIVIL * 8 + line))
    assert padded < alone / 2


def test_abuse_quoted_after_any_verb_of_speaking_is_not_the_writers(scorer):
    assert not scorer.check('A customer muttered "fucking moron" while I counted her change.').flagged
