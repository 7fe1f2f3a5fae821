from moderation.platforms.helpers import texts, zipped
from moderation.platforms.samples import NOON, SLACK_DAY


def test_slack(read):
    files = {
        "Team/users.json": [{"id": "U1", "name": "ann", "profile": {"display_name": "", "real_name": "Ann Lee"}}],
        "Team/channels.json": [{"id": "C1", "name": "chat", "purpose": {"value": "All about cats"}}],
        "Team/chat/2026-01-15.json": SLACK_DAY,
    }
    comments, told = read("a.zip", zipped(files))
    assert texts(comments) == ["@Ann Lee @here #chat a page <b> &amp;", "Yes", "Passed on", "Laid out", ""]
    link = f"https://slack.com/archives/C1/p{NOON}000002"
    assert comments[1][1:9] == (f"{NOON}.000002", f"{NOON}.000001", "C1", "Ann Lee", "U1", NOON, "chat", link)
    assert (comments[0].parent_id, comments[3].author, comments[4].attachments) == ("", "Bot", "cat.png")
    assert told.count("skipped") == 2
