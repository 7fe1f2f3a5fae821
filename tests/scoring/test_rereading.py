import pytest


@pytest.mark.parametrize("text", ["u r a stoopid idiott, shutt up", "yuo r a dum looser", "what a f00king m0r0n"])
def test_rereading_does_not_clear_a_misspelt_insult(engine, scorer, text):
    assert scorer.check(text).flagged
    assert engine.check(text).flagged


@pytest.mark.parametrize("text", ["been feeling suicidal since the move", "Got my overdose planned for Sunday."])
def test_a_plain_disclosure_is_named(engine, text):
    assert [harm.kind for harm in engine.check(text, "comment").harms] == ["self_harm"]


def test_a_word_of_distress_alone_is_no_harm(engine):
    assert not engine.check("The vet's pills are in the kitchen drawer.", "comment").harms


@pytest.mark.parametrize("text", ["WHERE IS MY ORDER?!", "I demand you to refund me today."])
def test_rereading_does_not_clear_shouting_or_a_demand(engine, text):
    assert [finding.kind for finding in engine.check(text).findings] == ["demand"]


def test_a_scam_whose_halves_look_innocent_is_named(scorer):
    text = "Hi Nan, new number, dropped my phone. Can you send 400 for a bill today?"
    assert "scam" in {harm.kind for harm in scorer.check(text, "comment").harms}
