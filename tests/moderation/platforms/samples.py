"""Each export in the shape that its tool writes, with the traps of that shape."""

import json
from email.message import EmailMessage

NOON, ISO = 1_768_478_400, "2026-01-15T12:00:00Z"
RULE = "=" * 62


def discord(*changes):
    author = {"id": "5", "name": "ann", "nickname": "Ann", "isBot": False}
    message = {"id": "9007199254740993", "type": "Default", "timestamp": ISO, "content": "", "author": author}
    about = {"guild": {"id": "1", "name": "Cats"}, "channel": {"id": "2", "name": "chat"}}
    return about | {"messages": [message | change for change in changes]}


DISCORD = discord(
    {"type": "Reply", "content": "Hi", "reference": {"messageId": "8"}},
    {"type": "8", "content": "3"},
    {"reference": {"type": "Forward", "messageId": "7"}, "forwardedMessage": {"content": "Passed on"}},
    {"embeds": [{"title": "Rules", "fields": [{"name": "One", "value": "Be kind"}], "footer": {"text": "Mods"}}]},
    {"content": "https://a.example/x", "embeds": [{"url": "https://a.example/y", "title": "A page"}]},
    {"attachments": [{"fileName": "cat.png", "url": "https://a.example/1?x"}], "stickers": [{"name": "wave"}]},
)


def discord_text(stamp):
    bodies = [
        "One\n\nTwo\n\n{Reactions}\nkek (2) 👍",
        "Joined the server.\n",
        f"\n\n{{Forwarded Message}}\nPassed on\nOriginally sent: {stamp}\n\n",
        "\n\n{Attachments}\nhttps://a.example/1/cat.png?ex=1\n",
        "See https://a.example\n\n{Embed}\nhttps://a.example/\nA page\n\n",
        "\n\n{Embed}\nA bot speaks\nhttps://a.example/logo.png\n",
        "Hm\n{Reactions}\ntyped by hand\n",
    ]
    messages = "".join(f"[{stamp}] ann#1234 (pinned)\n{body}\n\n" for body in bodies)
    return f"{RULE}\nGuild: Cats\nChannel: Text / chat\n{RULE}\n\n{messages}{RULE}\nExported 7 message(s)\n{RULE}\n"


ANDROID = """{0} - Ann changed the group name from "Cats: old" to "Cats"
{0} - Ann: Two: lines
[15/01/2026, 09:00:00] Pasted: from elsewhere
{0} - Bob "B" Ray: <Media omitted>
{0} - Bob "B" Ray: IMG-20260115-WA0001.jpg (file attached)
A caption
{0} - Ann: This message was deleted
{0} - Ann: <go away> <This message was edited>
{0} - Ann: <go away>
"""


def slack(number, text, **more):
    return {"type": "message", "user": "U1", "ts": f"{NOON}.00000{number}", "text": text} | more


SLACK_DAY = [
    slack(0, "<@U1> has joined the channel", subtype="channel_join"),
    slack(1, "<@U1> <!here> <#C1|> <https://a.example|a page> &lt;b&gt; &amp;amp;", thread_ts=f"{NOON}.000001"),
    slack(2, "Yes", thread_ts=f"{NOON}.000001", attachments=[{"from_url": "https://a.example", "text": "A preview"}]),
    slack(3, "", attachments=[{"is_share": True, "from_url": "https://a.example", "text": "Passed on"}]),
    slack(4, "", user=None, username="Bot", blocks=[{"type": "section", "text": {"text": "Laid out"}}]),
    slack(5, "", files=[{"name": "cat.png"}]),
    slack(6, "This message was deleted.", subtype="tombstone"),
]


def mail(number, sender="Zoë Lee <zoe@a.example>", **headers):
    message = EmailMessage()
    usual = {"From": sender, "Date": "Thu, 15 Jan 2026 13:00:00 +0100", "Message-ID": f"<{number}@a.example>"}
    for name, value in (usual | {"Subject": "Re: Café"} | headers).items():
        message[name] = value
    return message


def mbox():
    first, second = mail(1), mail(2, "ZOE@a.example", **{"In-Reply-To": "<1@a.example>"})
    third, fourth = mail(3, **{"In-Reply-To": "<2@a.example>"}), mail(4)
    first.set_content("Déjà vu\n\nFrom now on, no.\n>From here", charset="latin-1", cte="8bit")
    second.set_content("Plain")
    second.add_alternative("<style>p{}</style><p>Plain</p><p>Only in HTML</p>", subtype="html")
    third.set_content("See this")
    third.add_attachment(second)
    fourth.add_attachment(b"x", maintype="image", subtype="png", filename="cat.png")
    separator = b"From zoe@a.example Thu Jan 15 12:00:00 2026\n"
    return b"".join(separator + bytes(message) + b"\n" for message in (first, second, third, fourth))


def wordpress(*comments, prologue=""):
    rows = ("".join(f"<wp:comment_{key}>{value}</wp:comment_{key}>" for key, value in row.items()) for row in comments)
    return (
        f'\n<?xml version="1.0" encoding="UTF-8"?>{prologue}<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel>'
        "<title>Cats</title><item><title>Naps</title><link>https://a.example/naps/</link><wp:post_id>7</wp:post_id>"
        f"{''.join(f'<wp:comment>{row}</wp:comment>' for row in rows)}</item></channel></rss>"
    )


WORDPRESS = wordpress(
    {"id": 1, "author": "A &amp;amp; B", "date_gmt": "2026-01-15 12:00:00", "parent": 0, "user_id": 3}
    | {"content": "<![CDATA[I <3 <b>naps</b>\x0b&amp;\n\nmore]]>"},
    {"id": 2, "content": "[&hellip;] linked", "type": "pingback"},
    {"id": 3, "content": "a&nbsp;b", "date": "2026-01-15 12:00:00", "date_gmt": "0000-00-00 00:00:00", "parent": 1},
)


def thing(own, parent, body, *replies):
    data = {"id": own, "parent_id": parent, "link_id": "t3_p", "author": "ann", "created_utc": NOON, "body": body}
    return {"kind": "t1", "data": data | {"replies": listing(*replies) if replies else ""}}


def listing(*children):
    return {"kind": "Listing", "data": {"children": list(children)}}


REDDIT = [
    listing({"kind": "t3", "data": {"id": "p", "title": "Naps", "selftext": "Why?", "created_utc": NOON}}),
    listing(
        thing("a", "t3_p", "[removed]", thing("b", "t1_a", "&gt; x &amp;lt;")),
        {"kind": "more", "data": {"count": 12, "children": ["c"]}},
    ),
]


def youtube(own, **snippet):
    author = {"authorDisplayName": "@ann", "authorChannelId": {"value": "UC1"}}
    return {"id": own, "snippet": {"videoId": "v", "publishedAt": ISO} | author | snippet}


YOUTUBE = {
    "items": [
        {
            "snippet": {"topLevelComment": youtube("a", textDisplay="I&#39;m<br><b>here</b>"), "totalReplyCount": 7},
            "replies": {"comments": [youtube("a.b", parentId="a", textDisplay="x", textOriginal="<i>")]},
        }
    ]
}


def chat_line(kind, action="addChatItemAction", **more):
    item = {kind: {"id": kind, "authorName": {"simpleText": "@ann"}, "timestampUsec": f"{NOON}000000"} | more}
    return json.dumps({"replayChatItemAction": {"actions": [{action: {"item": item}}], "videoOffsetTimeMsec": "61000"}})


RUNS = {"runs": [{"text": "Hi "}, {"emoji": {"emojiId": "UC/x", "isCustomEmoji": True, "shortcuts": [":cat:"]}}]}
LIVE_CHAT = "\n".join(
    [
        chat_line("liveChatPaidMessageRenderer", message=RUNS),
        chat_line("liveChatTickerPaidMessageItemRenderer", "addLiveChatTickerItemAction", message=RUNS),
        chat_line("liveChatMembershipItemRenderer"),
        chat_line("liveChatPaidStickerRenderer", sticker={"thumbnails": []}),
    ]
)


def post(number, cooked, **more):
    usual = {"id": 90 + number, "post_number": number, "topic_id": 7, "topic_slug": "naps", "created_at": ISO}
    return usual | {"name": "", "username": "ann", "user_id": 3, "post_type": 1, "cooked": cooked} | more


DISCOURSE = {
    "post_stream": {
        "posts": [
            post(1, '<p>Hi <img class="emoji" alt=":cat:"></p><aside class="onebox"><aside>A</aside>page</aside>'),
            post(2, "", post_type=3),
            post(3, "<blockquote><p>Hi</p></blockquote>\n<p>No<br>\nway</p>", reply_to_post_number=1),
            post(4, '<div class="lightbox-wrapper"><img alt="cat"><div class="meta">9 KB</div></div>'),
        ]
    },
    "title": "Naps",
    "posts_count": 30,
}
ACTOR = "https://a.example/users/ann"
NOTE = {"id": "n", "url": "https://a.example/@ann/1", "published": ISO, "inReplyTo": "m", "conversation": "c"}
OUTBOX = {
    "orderedItems": [
        {"type": "Announce", "actor": ACTOR, "object": "https://b.example/1"},
        {"actor": ACTOR, "object": NOTE | {"summary": "Food", "content": "<p>Which?</p>", "oneOf": [{"name": "Fish"}]}},
    ]
}


def meta(text):
    return text.encode().decode("latin-1")


SENT = {"sender_name": meta("Zoë"), "timestamp_ms": NOON * 1000}
MESSENGER = {
    "messages": [
        SENT | {"content": meta("I’m 🐈")},
        SENT | {"content": meta("Zoë sent an attachment."), "share": {"link": "https://a.example"}},
        SENT | {"is_unsent": True},
        SENT | {"content": "The call ended.", "call_duration": 5},
    ],
    "title": meta("Café"),
    "thread_path": "inbox/cafe_1",
}


def said(number, **more):
    return {"id": number, "user": {"name": f"User {number}"}, "body": f"Text {number}"} | more


NESTED = {
    "list": [said(1, replies=[said(2, replies=[said(3)])])],
    "wrapped": {"data": [said(1, comments={"data": [said(2, comments={"data": [said(3)]})]})]},
    "named": {"threads": [said(1, comments=[said(2, reply=said(3))])]},
    "unnamed": {"a": {"b": [said(1, kids=[said(2, kids=[said(3)])])]}},
    "edges": {"edges": [{"node": said(1, below={"edges": [{"node": said(2, below=[said(3)])}]})}]},
    "renamed": [said(1, answers=[{"ref": 2, "by": "User 2", "message": "Text 2", "answers": [said(3)]}])],
}
