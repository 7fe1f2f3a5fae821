from moderation.platforms.helpers import fields
from moderation.platforms.samples import ISO, NOON
from tactful.core.queues import Comment


def test_telegram_with_ids_that_repeat_across_chats(read):
    said = {"id": 1, "type": "message", "date": ISO, "from": "Cats", "from_id": "c1", "author": "Signed", "text": ""}
    messages = [
        said | {"type": "service"},
        said | {"text": ["you ", {"type": "bold", "text": "there"}], "reply_to_message_id": 7},
        said | {"poll": {"question": "Who?", "answers": [{"text": "Me"}]}},
        said | {"photo": "(File not included.)"},
    ]
    chats = [{"name": "Chat", "type": "public_supergroup", "id": number, "messages": messages} for number in (3, 4)]
    comments, _ = read("result.json", {"about": "x", "chats": {"list": chats}})
    assert comments[::3] == [
        Comment("you there", "1", "7", chat, "Cats", "c1", NOON, "Chat", f"https://t.me/c/{chat}/1", "", "Chat")
        for chat in "34"
    ]
    assert fields(comments[1:3], "text", "attachments") == [("Who?\n\nMe", ""), ("", "photo")]
