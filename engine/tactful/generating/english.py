"""Spot the ways in which a small model breaks English, and mend those that have a sure cure."""

import re
from collections.abc import Callable

from tactful.text.words import words

_FAULTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(\w+(?: \w+){0,3}) \1\b",
        # Where a noun was deleted and nothing put in its place.
        r"\b(?:an?|the|your|my|our|their|such|very|and|or|but|you're|they're|i'm|it's)\s*(?:[.,!?;]|$)",
        r"\b(?:an?|the|your|my|our|their) (?:an?|the|is|are|was|were|and|or|but|of|to|in|on|for|who|that|you)\b(?!-)",
        r"\ban? (?:bad|poor|wrong)\s*(?:[.,!?;]|$|who\b|and the\b)|\bgi(?:ves?|ving) a (?:care|thing)\b",
        r"(?:^|[.!?] )(?:\w+ ){0,2}(?:is|are|was|were)\s*[.!]",
        r"\b(?:is|are|was|were) and\b|\b(?:of|to|with|for|at) (?:of|is|are)\b|, you\s*[.!]?$",
        r"\b(?:i|he|she|it) are\b|\b(?:you|we|they|i) is\b|\bwhat the (?:is|are|do|does|did|was)\b",
        r"[,;:]\s*[.,!?;]|^[,.;:?!]|[,;]$|\ufffd",
    )
]
_PAIRS = ("()", "[]", "{}", "“”")
_QUOTE = re.compile('["“”]')
_ARTICLE = re.compile(r"\b([Aa])n? (?=([a-z]{3,}))")
_VOWEL_SOUND = re.compile(r"(?!uni[^mnd]|us[eu]|ut[ie]|ur[il]|eu|one|once|ubi|unan)[aeiou]|hour|honest|hono|heir")


def is_broken(text: str, source: str, is_word: Callable[[str], bool]) -> bool:
    """Only what the source did not have counts: a writer's own slips may stay."""
    if any(len(fault.findall(text)) > len(fault.findall(source)) for fault in _FAULTS):
        return True
    # A look-alike letter is a way round a ban.
    has_new_letter = any(
        letter.isalpha() and not letter.isascii() for letter in set(text.lower()) - set(source.lower())
    )
    if has_new_letter or _imbalance(text) > _imbalance(source):
        return True
    return not all(is_word(word) for word in set(words(text)) - set(words(source)))


def in_typography_of(text: str, source: str) -> str:
    if len(text) > 2 and text[0] == text[-1] == '"' and '"' not in source:
        text = text[1:-1]
    if source[-1:] in (".", "!", "?") and text[-1:].isalnum():
        # Or it would run on into the next sentence.
        text += source[-1] if words(text)[:1] == words(source)[:1] else "."
    if not _QUOTE.search(text[1:-1]) and not _QUOTE.search(source[1:-1]):
        # The other mark of the pair may stand in another sentence.
        opening, closing = (mark if _QUOTE.match(mark) else "" for mark in (source[:1], source[-1:]))
        text = opening + text.strip('"“”') + closing
    if "’" in source and "'" not in source:
        text = text.replace("'", "’")
    return with_right_articles(text, source)


def with_right_articles(text: str, source: str) -> str:
    def mended(article: re.Match[str]) -> str:
        is_kept = f"{article[0]}{article[2]}" in source
        return article[0] if is_kept else f"{article[1]}{'n' if _VOWEL_SOUND.match(article[2]) else ''} "

    return _ARTICLE.sub(mended, text)


def _imbalance(text: str) -> int:
    brackets = sum(abs(text.count(opening) - text.count(closing)) for opening, closing in map(tuple, _PAIRS))
    return brackets + text.count('"') % 2 + text.count("`") % 2
