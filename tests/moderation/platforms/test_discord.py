import pytest

from moderation.platforms.helpers import fields, texts
from moderation.platforms.samples import DISCORD, ISO, NOON, discord_text
from tactful.core.queues import Comment


def test_discord_json(read):
    comments, told = read("a.json", DISCORD)
    link = "https://discord.com/channels/1/2/9007199254740993"
    assert comments[0] == Comment("Hi", "9007199254740993", "8", "2", "Ann", "5", NOON, "Cats / chat", link, "", "chat")
    assert fields(comments[1:], "text", "parent_id", "attachments") == [
        ("Passed on", "", ""),
        ("Rules\n\nOne\nBe kind\n\nMods", "", ""),
        ("https://a.example/x", "", ""),
        ("", "", "cat.png, wave"),
    ]
    assert told == "One row was skipped because it is a notice, such as someone joining (item 2)."


def test_discord_csv(read):
    header = ["AuthorID", "Author", "Date", "Content", "Attachments", "Reactions"]
    contents = [("two\nlines", ""), ("Pinned a message.", ""), ("", "https://a.example/1/cat.png?ex=1")]
    comments, _ = read("Cats - chat [2].csv", [header, *(["5", "ann", ISO, *cells, ""] for cells in contents)])
    assert comments[0] == Comment("two\nlines", "", "", "2", "ann", "5", NOON, "Cats / chat", "", "", "chat")
    assert fields(comments[1:], "text", "attachments") == [("", "cat.png")]


@pytest.mark.parametrize(
    "stamp",
    [
        "1/15/2026 12:00\u202fPM",
        "15.01.2026 12:00",
        "2026-01-15 12:00",
        "15-Jan-26 12:00 PM",
        "2026. 1. 15. 오후 12:00",
    ],
)
def test_discord_text(read, stamp):
    comments, told = read("a.txt", discord_text(stamp).replace("\n", "\r\n"))
    assert texts(comments) == [
        "One\n\nTwo", "Passed on", "", "See https://a.example", "A bot speaks", "Hm\n\ntyped by hand",
    ]  # fmt: skip
    assert set(fields(comments, "author", "time", "community")) == {("ann#1234", NOON, "Cats / chat")}
    assert (comments[2].attachments, told.count("skipped")) == ("cat.png", 1)
