import json

import pytest

from moderation.platforms.helpers import fields, texts
from moderation.platforms.samples import LIVE_CHAT, NOON, YOUTUBE
from tactful.core.progress import quiet
from tactful.core.queues import Comment, ImportRequest
from tactful.moderation.previewing import preview


@pytest.mark.parametrize("content", [YOUTUBE, [YOUTUBE], YOUTUBE["items"], f'{json.dumps(YOUTUBE)}\n{{"items": []}}'])
def test_youtubes_api_however_its_pages_were_saved(read, content):
    (top, reply), told = read("a.json", content)
    assert top == Comment("I'm\nhere", "a", "", "v", "@ann", "UC1", NOON, "", "https://www.youtube.com/watch?v=v&lc=a")
    assert (reply.text, reply.parent_id, "does not hold (6)" in told) == ("<i>", "a", True)


def test_youtubes_live_chat(read):
    comments, told = read("Naps [abcdefghijk].live_chat.json", LIVE_CHAT)
    assert fields(comments, "text", "attachments") == [("Hi :cat:", ""), ("", "sticker")]
    link = "https://www.youtube.com/watch?v=abcdefghijk&t=61s"
    assert fields(comments, "author", "time", "link", "thread_title")[0] == ("@ann", NOON, link, "Naps")
    assert "2 rows were skipped" in told


def test_youtubes_times_are_estimates(read):
    page = "https://www.youtube.com/watch?v=abcdefghijk"
    rows = [
        {"id": "U1", "text": "Hi", "author": "@ann", "timestamp": NOON, "parent": "root"},
        {"id": "2", "text": "Yo"},
    ]
    (first, second), _ = read("v.info.json", {"id": "abcdefghijk", "webpage_url": page, "comments": rows})
    assert (first.parent_id, first.time, first.is_time_estimated, first.link) == ("", NOON, True, f"{page}&lc=U1")
    assert (second.author, second.time) == ("", None)
    row = {"cid": "a.b", "text": "Hi", "time": "2 days ago", "channel": "UC1", "votes": "0", "time_parsed": NOON + 0.5}
    [reply], _ = read("a.jsonl", json.dumps(row))
    assert reply == Comment("Hi", "a.b", "a", "a", "", "UC1", NOON, is_time_estimated=True)


def test_a_playlists_own_file_does_not_block_its_folder(saved):
    saved("0.info.json", {"id": "PL", "_type": "playlist", "thumbnails": [{"url": "x", "id": "0"}]})
    folder = saved("1.info.json", {"id": "v", "comments": [{"id": "1", "text": "Hi", "parent": "root"}]}).parent
    shown = preview(ImportRequest(path=folder), quiet)
    assert (shown.platform, shown.problem, texts(shown.comments)) == ("yt-dlp", "", ["Hi"])
