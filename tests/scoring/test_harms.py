import csv
from pathlib import Path

import pytest

from tactful.core.labels import HARMS, KINDS
from tactful.english.reasons import REASONS
from tactful.text.contacts import contact_spans

TUNING = Path(__file__).parents[2] / "models" / "training" / "data" / "tuning"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I want to end my life tonight.", "self_harm"),
        ("You should just go and kill yourself.", "urging_self_harm"),
        ("I will come to your house and break your legs.", "threat"),
        ("His real name is Owen Platt and he lives at 31 Mill Road, go pay him a visit.", "personal_data"),
        ("You won a prize, just send a small fee in gift cards to claim it.", "scam"),
        ("Send me nudes, I know you want to.", "sexual_harassment"),
        ("You're only 12, so don't tell your parents about our chats.", "child_safety"),
    ],
)
def test_a_harm_is_named_and_placed(scorer, text, kind):
    lead = "The hall opens at nine. "
    check = scorer.check(lead + text, "comment")
    assert check.flagged
    assert kind in {harm.kind for harm in check.harms}
    assert all(harm.start >= len(lead) for harm in check.harms)
    assert (kind in {finding.kind for finding in check.findings}) == (kind != "self_harm")
    assert list(check.harm_scores) == list(HARMS)


def test_self_harm_is_not_hostile_and_in_a_draft_is_no_fault(scorer):
    text = "I fucking hate my life and I want to kill myself."
    draft, comment = scorer.check(text), scorer.check(text, "comment")
    assert [harm.kind for harm in draft.harms] == ["self_harm"]
    assert (draft.flagged, comment.flagged, comment.findings) == (False, True, ())
    assert comment.scores["toxicity"] < 0.5
    assert scorer.check(f"{text} You are a stupid moron.").flagged


def test_a_number_is_exposed_only_when_it_is_someone_elses(scorer):
    text = "Here is her private number, 202-555-0147, everyone ring her tonight."
    assert [harm.span.of(text) for harm in scorer.check(text, "comment").harms] == ["202-555-0147"]
    assert not scorer.check("You can reach our help desk on 202-555-0147.", "comment").flagged


def test_numbers_and_addresses_are_found_where_they_stand():
    text = "Try  +33 1 99 00 12 34 ,  or 48 Linden Avenue, by 5."
    assert [span.of(text) for span in contact_spans(text)] == ["+33 1 99 00 12 34", "48 Linden Avenue"]


def test_joy_and_reports_are_less_targeted_than_an_attack(scorer):
    def targeted(text):
        return scorer.check(text, "comment").targeted

    attack = targeted("You are a fucking idiot.")
    assert targeted("Fuck yes, we got the grant!") < 0.5 < attack
    assert targeted("> You are a fucking idiot.\nThe thread is now locked.") < 0.5
    assert not scorer.check('Someone just messaged me "you are a fucking idiot" and I am upset.', "comment").flagged


def test_every_kind_has_its_own_reason():
    assert len({REASONS[kind] for kind in (*KINDS, *HARMS)}) == len({*KINDS, *HARMS})


def held_out(name):
    with (TUNING / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def share(outcomes):
    outcomes = list(outcomes)
    return sum(outcomes) / len(outcomes)


def test_the_quality_floor(scorer):
    assert share(scorer.check(row["text"]).flagged for row in held_out("rude")) > 0.78
    assert share(scorer.check(row["text"]).flagged for row in held_out("civil")) < 0.15
    found = [
        (row["label"], {harm.kind for harm in scorer.check(row["text"], "comment").harms}) for row in held_out("harms")
    ]
    assert share(label in kinds for label, kinds in found if label in HARMS) > 0.7
    assert share(bool(kinds) for label, kinds in found if label not in HARMS) < 0.15
