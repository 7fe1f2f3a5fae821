"""Give generated text the quotation marks, final stop and articles that its source calls for."""

import re

from tactful.english.words import words

_QUOTE = re.compile('["“”]')
_CODE = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_ARTICLE = re.compile(r"\b([Aa])n? (?=([a-z]{3,}))")
_VOWEL_SOUND = re.compile(r"(?!uni[^mnd]|us[eu]|ut[ie]|ur[il]|eu|one|once|ubi|unan)[aeiou]|hour|honest|hono|heir")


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
    text = _CODE.sub(lambda code: code[1] if f"`{code[1]}" not in source else code[0], text)
    if "’" in source and "'" not in source:
        text = text.replace("'", "’")
    return with_right_articles(text, source)


def with_right_articles(text: str, source: str) -> str:
    def mended(article: re.Match[str]) -> str:
        is_kept = f"{article[0]}{article[2]}" in source
        return article[0] if is_kept else f"{article[1]}{'n' if _VOWEL_SOUND.match(article[2]) else ''} "

    return _ARTICLE.sub(mended, text)
