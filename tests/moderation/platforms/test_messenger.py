from moderation.platforms.helpers import fields
from moderation.platforms.samples import MESSENGER, NOON


def test_messenger(read):
    comments, _ = read("message_1.json", MESSENGER)
    assert fields(comments, "text", "attachments") == [("I’m 🐈", ""), ("", "https://a.example")]
    assert fields(comments, "author", "time", "thread", "community")[0] == ("Zoë", NOON, "cafe_1", "Café")
    message = {"senderName": "Zoë", "text": "café", "timestamp": NOON * 1000, "isUnsent": False}
    comments, _ = read("a.json", {"threadName": "Cats", "messages": [message]})
    assert fields(comments, "text", "author", "time", "thread") == [("café", "Zoë", NOON, "Cats")]
