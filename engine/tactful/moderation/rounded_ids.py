"""Know a comment whose ids a spreadsheet has rounded, as it does to any number of more than 15 digits."""

import re
from typing import Any

from tactful.core.queues import Comment
from tactful.store.queue_intake import digest

# The setting that says whether a queue ever took such a comment.
HAS_ROUNDED_IDS = "has_rounded_ids"

_SCIENTIFIC = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_PADDED = re.compile(r"\d{15}0+")


def may_be_rounded(number: str) -> bool:
    return bool(_SCIENTIFIC.fullmatch(number) or _PADDED.fullmatch(number))


def may_be_rounding_of(stored: str, number: str) -> bool:
    """An id that is left out fits any."""
    return stored in ("", number) or (may_be_rounded(stored) and stored[:14] == number[:14])


def may_stand_in_for(stored: Comment, comment: Comment) -> bool:
    """For two comments with one text."""
    has_lost_id = not stored.source_id or may_be_rounded(stored.source_id)
    is_alike = stored.author == comment.author and minute_of(stored) in (minute_of(comment), None)
    return has_lost_id and is_alike and may_be_rounding_of(stored.source_id, comment.source_id)


def minute_of(comment: Comment) -> int | None:
    """Its time without the seconds."""
    return None if comment.time is None else comment.time - comment.time % 60


def without_shortened_ids(comment: Comment) -> Comment:
    """Thousands of ids become one 1.23457E+18, which would make all authors one person."""
    fields = ("source_id", "parent_id", "thread", "author_id")
    shortened: dict[str, Any] = {name: "" for name in fields if _SCIENTIFIC.fullmatch(getattr(comment, name))}
    return comment._replace(**shortened)


def likenesses(comment: Comment) -> tuple[bytes, ...]:
    """What a spreadsheet leaves of it, the most telling first. It may drop the seconds, or make the date unclear."""
    minutes = dict.fromkeys((minute_of(comment), None))
    return tuple(digest("rounded", comment.author, minute, comment.text.split()) for minute in minutes)
