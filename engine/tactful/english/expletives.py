"""Deletes swearing and name-calling where English grammar allows it."""

import re
from collections.abc import Sequence

from tactful.core.checks import Span
from tactful.english.typography import with_right_articles

_EMPHASIS = (
    r"(?:mother)?f[u*]c?k+(?:ing?|in['’]|en)|f\*+i?ng|fr[ei]a?[ckg]+ing?|effing|flipping|(?:god ?)?damn(?:ed)?|goddam"
    r"|bloody|bleeding|sodding|blasted"
)
_EXPLETIVE = re.compile(
    rf"""
      \b(?:{_EMPHASIS})\ (?=[\w\["'`$£€])(?!(?:hell|well|up|with|around|about|off|over|it|you|me|us|them|him|her)\b)
    | (?:(?<=\bwho)|(?<=\bwhy)|(?<=\bhow)|(?<=\bwhat)|(?<=\bwhen)|(?<=\bwhere))
      \ (?:in\ )?the\ (?:actual\ |bloody\ )?(?:hell|heck|fuck)(?=\ \w)
    | ^(?:oh,?\ )?(?:(?:fucking\ |bloody\ )hell|shit|fuck|damn(?:\ it)?|goddammit|dammit|ffs|wtf
                   |for\ (?:fuck|god|christ)['’]?s\ sake)[,!]\ (?=\w)
    | ,?\ (?:ffs|goddammit|dammit|for\ (?:fuck|god|christ)['’]?s\ sake)(?=[.!?]*$)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NAME_AT_END = re.compile(r",(?: you(?: [a-z-]+){1,4}| [a-z-]+)(?=[.!?]*$|,| :\w+:)", re.IGNORECASE)
_NAME_AT_START = re.compile(r"^(?:(?:hey|listen|look|oi),? )?(?:you(?: [a-z-]+){1,3}|[a-z-]+), (?=\w)", re.IGNORECASE)


def without_expletives(text: str, marks: Sequence[Span]) -> str | None:
    """None unless that removes every marked word."""
    cuts = [Span(*found.span()) for found in _EXPLETIVE.finditer(text)]
    for pattern in (_NAME_AT_END, _NAME_AT_START):
        for found in pattern.finditer(text):
            # The last word is the name, as in "you utter clown".
            last = found.start() + len(found[0].rstrip(", "))
            if any(mark.end == last for mark in marks):
                cuts.append(Span(*found.span()))
    gone = {place for cut in cuts for place in range(*cut)}
    if not marks or any(text[place].isalnum() and place not in gone for mark in marks for place in range(*mark)):
        return None
    plain = "".join(letter for place, letter in enumerate(text) if place not in gone)
    if text[0].isupper():
        plain = plain[:1].upper() + plain[1:]
    return with_right_articles(plain, text) if plain.strip(".!? ") else None
