from moderation.platforms.samples import ISO, NOON
from tactful.core.queues import Comment


def test_twitch_with_embedded_images(read):
    comment = {"_id": "u-1", "created_at": ISO, "content_id": "77", "content_offset_seconds": 61}
    comment |= {
        "commenter": {"display_name": "Ann", "_id": "5"},
        "message": {"body": "Hi", "fragments": [{"text": "Hi"}]},
    }
    images = {"thirdParty": [{"data": "A" * 2_000_000}]}
    link = "https://www.twitch.tv/videos/77?t=61s"
    assert read("chat.json", {"streamer": {"name": "cats"}, "comments": [comment], "embeddedData": images}) == (
        [Comment("Hi", "u-1", "", "77", "Ann", "5", NOON, "cats", link)],
        "",
    )
