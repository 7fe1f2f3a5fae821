from moderation.platforms.helpers import fields
from moderation.platforms.samples import DISCOURSE, NOON
from tactful.core.queues import Comment


def test_discourse(read):
    comments, told = read("7.json", DISCOURSE)
    assert comments[1] == Comment("Hi\n\nNo\nway", "93", "91", "7", "ann", "3", NOON, "", "/t/naps/7/3", "", "Naps")
    assert fields(comments[::2], "text", "attachments") == [("Hi :cat:", ""), ("", "cat")]
    assert "does not hold (26)" in told
