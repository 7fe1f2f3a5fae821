import pytest

from moderation.platforms.helpers import fields, texts
from moderation.platforms.samples import NESTED
from tactful.core.errors import BadInput
from tactful.core.queues import Comment


@pytest.mark.parametrize("shape", NESTED)
def test_nested_replies_of_any_json_are_comments(read, shape):
    comments, told = read("a.json", NESTED[shape])
    assert fields(comments, "text", "author", "parent_id") == [
        ("Text 1", "User 1", ""), ("Text 2", "User 2", "1"), ("Text 3", "User 3", "2"),
    ]  # fmt: skip
    assert told == ""


@pytest.mark.parametrize(
    ("name", "content", "unread"),
    [
        ("a.csv", "title,text\nYou are all fools,Hi\n", '"title"'),
        ("a.json", [{"text": "Hi", "tags": [{"text": "Hi"}], "quoted": {"text": "Fools"}}], '"quoted.text"'),
        ("a.json", {"comments": [{"text": "Hi"}], "posts": [{"body": "Fools"}]}, '"posts.body"'),
        ("a.json", [{"a": "all of you", "b": "are just fools", "comments": [{"text": "Hi"}]}], '"a", "b"'),
    ],
)
def test_text_that_is_not_read_is_named(read, name, content, unread):
    comments, told = read(name, content)
    assert (texts(comments), f"the text under {unread} is" in told) == (["Hi"], True)


def test_names_are_not_taken_for_a_missing_text(read):
    with pytest.raises(BadInput, match='no column "text"'):
        read("a.csv", "id,Author\n1,Ann Lee\n")


def test_a_late_key_is_found_unless_it_holds_an_address(read):
    rows = [*[{"text": "Hi"}] * 250, {"message": "Late", "user": "ann@a.example", "parent_id": 7, "thread": "t"}]
    assert read("a.json", rows)[0][-1] == Comment("Late", parent_id="7", thread="t")
