from moderation.platforms.helpers import fields
from moderation.platforms.samples import NOON, mbox


def test_mail(read):
    comments, told = read("list.mbox", mbox())
    assert fields(comments, "text", "author", "parent_id", "thread", "attachments") == [
        ("Déjà vu\n\nFrom now on, no.\nFrom here", "Zoë Lee", "", "1@a.example", ""),
        ("Plain\n\nOnly in HTML", "ZOE", "1@a.example", "1@a.example", ""),
        ("See this\n\nPlain\n\nOnly in HTML", "Zoë Lee", "2@a.example", "1@a.example", ""),
        ("", "Zoë Lee", "", "4@a.example", "cat.png"),
    ]
    [(time, title, author_id)] = set(fields(comments, "time", "thread_title", "author_id"))
    assert (time, title, "@" in author_id, "subjects" in told) == (NOON, "Café", False, True)


def test_mail_with_other_line_ends(read):
    for end in (b"\r", b"\r\n"):
        assert read("a.mbox", mbox().replace(b"\n", end)) == read("a.mbox", mbox())


def test_a_mailman_archive(read):
    content = "From ann at a.example  Thu Jan 15 12:00:00 2026\nFrom: ann at a.example (Ann Lee)\nSubject: Go away\n\n"
    assert fields(read("2026-January.txt", content)[0], "author", "text") == [("Ann Lee", "Go away")]
