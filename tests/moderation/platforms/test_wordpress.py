import pytest

from moderation.platforms.samples import NOON, WORDPRESS, wordpress
from tactful.core.errors import BadInput
from tactful.core.queues import Comment


def test_wordpress(read):
    (first, second), told = read("blog.xml", WORDPRESS)
    link = "https://a.example/naps/#comment-1"
    assert first == Comment("I <3 naps &\n\nmore", "1", "", "7", "A & B", "3", NOON, "Cats", link, "", "Naps")
    assert (second.text, second.parent_id, second.time, "pingback" in told) == ("a\xa0b", "1", NOON, True)


@pytest.mark.parametrize("entity", ['"ha"', 'SYSTEM "secret.txt"'])
def test_an_xml_entity_is_never_expanded(read, saved, entity):
    saved("secret.txt", "secret")
    with pytest.raises(BadInput, match="never expanded"):
        read("blog.xml", wordpress({"content": "&a;"}, prologue=f"<!DOCTYPE rss [<!ENTITY a {entity}>]>"))


def test_xml_has_a_limit_of_nesting(read):
    with pytest.raises(BadInput, match="200 levels"):
        read("blog.xml", wordpress({"content": "<b>" * 100_000}))
