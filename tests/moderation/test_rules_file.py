import pytest

from tactful.core.community import Community, Rule
from tactful.core.errors import BadInput
from tactful.core.queues import Group
from tactful.moderation.rules_file import read_rules


def test_a_file_edited_by_hand_reads_as_a_clean_one(saved):
    content = {
        "Tactful Rules": "1",
        "Rules": [{"Name": "\x1b[32mBe\xa0kind\x1b[0m\0", "Action": "Warn.", "notice": None}],
        "sensitivity": "ｈｉｇｈ",
        "Allowed terms": ["cafe\u0301 ", ""],
        "flagged-terms": {"unaliv*": "Self-harm"},
    }
    assert read_rules(saved("rules.json", content)) == Community(
        "high", frozenset({"café"}), {"unaliv*": Group.SELF_HARM}, (Rule("Be kind", "", "warn"),)
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"tactful_rules": 2}, "newer Tactful"),
        ({"tactful_rules": None}, "tactful_rules must be 1"),
        ({"tactful_rules": 1, "flaged_terms": {}}, 'the key "flaged_terms" is none of'),
        ({"tactful_rules": 1, "rules": [{"name": "Be kind"}, {"name": " "}]}, "rule 2 has no name"),
        ({"tactful_rules": 1, "rules": [{"name": "Be kind", "action": "?"}]}, "is none of warn, mute, ban"),
        ('{"tactful_rules": 1, "allowed_terms": ["café"]}'.encode("cp1252"), "not in UTF-8"),
    ],
)
def test_a_file_that_cannot_be_used_gets_its_cause(saved, content, cause):
    with pytest.raises(BadInput, match=cause):
        read_rules(saved("rules.json", content))
