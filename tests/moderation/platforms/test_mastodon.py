from moderation.platforms.helpers import fields, zipped
from moderation.platforms.samples import ACTOR, NOON, NOTE, OUTBOX
from tactful.core.queues import Comment


def test_mastodon(read):
    files = {"outbox.json": OUTBOX, "actor.json": {"id": ACTOR, "name": "Ann"}, "likes.json": {"orderedItems": ["x"]}}
    comments, told = read("archive.zip", zipped(files))
    assert comments == [Comment("Food\n\nWhich?\n\nFish", "n", "m", "c", "Ann", ACTOR, NOON, "", NOTE["url"])]
    assert ("boost" in told, read("outbox.json", OUTBOX)[0][0].author) == (True, "@ann")
    status = {"spoiler_text": "", "content": "<p>Hi</p>", "account": {"acct": "ann"}}
    replies = [status | {"id": str(number + 1), "in_reply_to_id": str(number)} for number in (1, 2)]
    comments, _ = read("context.json", {"ancestors": [], "descendants": replies})
    assert fields(comments, "text", "author", "thread") == [("Hi", "ann", "1")] * 2
