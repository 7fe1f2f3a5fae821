"""What holds for the reader of every platform."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from moderation.platforms.samples import (
    ANDROID,
    DISCORD,
    DISCOURSE,
    LIVE_CHAT,
    MESSENGER,
    NESTED,
    OUTBOX,
    REDDIT,
    SLACK_DAY,
    WORDPRESS,
    YOUTUBE,
    discord_text,
    mbox,
)
from tactful.core.errors import BadInput
from tactful.moderation.platforms.markup import render

seeded = settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))


@seeded
@given(
    st.lists(
        st.sampled_from(
            ["<", ">", "<b>", "</p>", "<!", "<![", "<a ", '"', "&", "&#", "9" * 5_000, "<!--", "</", "=", "\n"]
        )
    )
)
def test_no_stray_markup_hides_the_words_after_it(pieces):
    assert render(f"{''.join(pieces)} go away").text.endswith("go away")


EXPORTS = {
    "discord.json": DISCORD, "discord.txt": discord_text("15.01.2026 12:00"), "slack.json": SLACK_DAY,
    "whatsapp.txt": ANDROID.format("15/01/2026, 12:00"), "list.mbox": mbox(), "blog.xml": WORDPRESS,
    "reddit.json": REDDIT, "youtube.json": YOUTUBE, "chat.json": LIVE_CHAT, "discourse.json": DISCOURSE,
    "outbox.json": OUTBOX, "messenger.json": MESSENGER, "nested.json": NESTED["edges"],
}  # fmt: skip


def as_bytes(content):
    text = content if isinstance(content, bytes | str) else json.dumps(content)
    return text if isinstance(text, bytes) else text.encode()


@pytest.mark.parametrize("name", [name for name in EXPORTS if name != "list.mbox"])
def test_an_export_saved_as_utf_16_reads_the_same(read, name):
    assert read(name, as_bytes(EXPORTS[name]).decode().encode("utf-16")) == read(name, EXPORTS[name])


@seeded
@given(st.sampled_from(sorted(EXPORTS)), st.integers(0, 5_000), st.integers(0, 30), st.binary(max_size=3))
def test_a_damaged_export_is_read_or_refused_by_name(read, name, place, length, noise):
    content = as_bytes(EXPORTS[name])
    place %= len(content)
    try:
        comments, told = read(name, content[:place] + noise + content[place + length :])
    except BadInput as error:
        assert name in str(error)
    else:
        assert comments or told


def with_value(value, wanted, new, seen):
    """The JSON value with its `wanted`th part replaced."""
    seen.append(value)
    if len(seen) == wanted:
        return new
    if isinstance(value, dict):
        return {key: with_value(inner, wanted, new, seen) for key, inner in value.items()}
    return [with_value(item, wanted, new, seen) for item in value] if isinstance(value, list) else value


@seeded
@given(
    st.sampled_from([name for name, content in EXPORTS.items() if isinstance(content, dict | list)]),
    st.integers(2, 80),
    st.sampled_from([None, 1e300, "", "/@", [], [None], {}, {"text": []}]),
)
def test_a_value_of_another_type_is_read_or_refused_by_name(read, name, wanted, new):
    try:
        comments, told = read(name, with_value(EXPORTS[name], wanted, new, []))
    except BadInput as error:
        assert name in str(error)
    else:
        assert comments or told
