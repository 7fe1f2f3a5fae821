import pytest

from moderation.platforms.helpers import fields, texts, zipped
from moderation.platforms.samples import ANDROID, NOON


@pytest.mark.parametrize(
    "stamp", ["15/01/2026, 12:00", "1/15/26, 12:00\u202fPM", "15/1/26 12:00 p. m.", "15.1.2026 klo 12.00"]
)
def test_whatsapp_from_android(read, stamp):
    comments, told = read("WhatsApp Chat with Cats.txt", ANDROID.format(stamp))
    assert fields(comments, "author", "text", "attachments") == [
        ("Ann", "Two: lines\n[15/01/2026, 09:00:00] Pasted: from elsewhere", ""),
        ('Bob "B" Ray', "", "Media omitted"),
        ('Bob "B" Ray', "A caption", "IMG-20260115-WA0001.jpg"),
        ("Ann", "<go away>", ""),
        ("Ann", "<go away>", ""),
    ]
    assert set(fields(comments, "time", "thread")) == {(NOON, "Cats")}
    assert len({comment.source_id for comment in comments}) == 5
    assert told.count("skipped") == 2


def test_whatsapp_from_an_iphone_beside_its_attachments(read):
    at = "[15/01/2026, 12:00:00]"
    lines = [
        f"{at} Cats: \u200eMessages and calls are end-to-end encrypted.",
        f"{at} ~\u202fAnn: Hello \u200e<This message was edited>",
        f"\u200e{at} \u202a+1 555\u202c: Look \u200e<attached: 0001-PHOTO.jpg>",
        f"\u200e{at} Ann: \u200esticker omitted",
        f"{at} Ann: \u200eThis message was deleted.",
        f"{at} Ann: \u200ePOLL:\nWhen?\n\u200eOPTION: Now (1 vote)",
        f"{at} Ann: \u200eyou fool",
    ]
    files = {"_chat.txt": "\r\n".join(lines), "0001-PHOTO.jpg": "x", "notes.txt": "Not the chat"}
    comments, told = read("WhatsApp Chat - Cats.zip", zipped(files))
    assert fields(comments, "author", "text", "attachments") == [
        ("Ann", "Hello", ""),
        ("+1 555", "Look", "0001-PHOTO.jpg"),
        ("Ann", "", "sticker omitted"),
        ("Ann", "POLL:\nWhen?\nOPTION: Now (1 vote)", ""),
        ("Ann", "you fool", ""),
    ]
    assert (comments[0].thread, "notes.txt" in told) == ("Cats", True)


def test_an_unclear_order_of_day_and_month_is_guessed_aloud_and_can_be_set(read):
    log = "01/02/2026, 12:00 - Ann: one\n01/03/2026, 12:00 - Ann: two\n"
    (guessed, told), (chosen, untold) = read("a.txt", log), read("a.txt", log, day_first=True)
    assert [(comments[1].time - comments[0].time) // 86_400 for comments in (guessed, chosen)] == [1, 28]
    assert ("the month was taken to come first" in told, untold) == (True, "")
    assert guessed[0].source_id == chosen[0].source_id


def test_lines_with_time_stamps_and_no_authors_stay_comments(read):
    lines = ["15/01/2026, 12:00 - go away", "From here on, be nice"]
    assert texts(read("a.txt", "\n".join(lines))[0]) == lines
