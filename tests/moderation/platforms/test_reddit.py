from moderation.platforms.helpers import fields
from moderation.platforms.samples import NOON, REDDIT


def test_reddits_api(read):
    comments, told = read("a.json", REDDIT)
    assert fields(comments, "text", "source_id", "parent_id", "thread", "thread_title", "time") == [
        ("Naps\n\nWhy?", "p", "", "p", "Naps", NOON),
        ("> x &lt;", "b", "a", "p", "Naps", NOON),
    ]
    assert "does not hold (12)" in told
