import pytest

from tactful.english.facts import names


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Send it to Malmö, or to José at Île-de-France.", {"Malmö", "José", "Île"}),
        ("Yikes, that was late. Awww, poor you.", set()),
        ("Whittling is hard.", set()),
        ("Irving said so. Sterling's van is late.", {"Irving", "Sterling"}),
        ("Yiling, the van is late.", {"Yiling"}),
    ],
)
def test_names_are_whole_and_exclamations_are_not_names(text, found):
    assert names(text) == found
