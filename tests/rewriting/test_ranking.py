from tactful.rewriting.ranking import confidence

TEXT = "Please send the invoice before the end of the week."


def test_hesitation_and_a_doubtful_meaning_both_lower_confidence():
    assert confidence(0.95, -0.1, TEXT) > confidence(0.95, -0.7, TEXT) > confidence(0.75, -0.7, TEXT)


def test_length_alone_cannot_outweigh_a_sure_meaning():
    assert confidence(1.0, -3.0, TEXT * 30) > 0.85
