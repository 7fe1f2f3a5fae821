"""Finds the names, and the words for numbers and dates, that a rewrite must keep."""

import re

from tactful.english.lists import word_list
from tactful.english.words import stem

DATE_AND_NUMBER_WORDS = word_list("numbers_and_dates")
SMALL_NUMBERS = {
    word: str(number)
    for number, word in enumerate("two three four five six seven eight nine ten eleven twelve".split(), 2)  # noqa: SIM905
}
# "I told you twice" may lose its count, but no rewrite may bring in another.
LOOSE_COUNTS = frozenset(["once", "twice", "half", "double", "dozen"])

_FIGURE_OF_SPEECH = re.compile(
    r"\b(?:for the \w+ time|\w+[- ]years?[- ]olds?|(?:\w+ )?(?:hundred|thousand|million|\d+) times|born yesterday"
    r"|(?:for|takes?|took|spent?) \w+ seconds|\w+ brain ?cells|two (?:cents|shits|fucks|hoots)|\w+ 101|you two"
    r"|thanks a million|a (?:thousand|million) (?:thanks|apologies|pardons)|in a million(?: years)?|three cheers"
    r"|two (?:left (?:feet|hands)|short planks)|own two feet|two-(?:faced|shoes)|three sheets to|the eight ball"
    r"|\w+ ways (?:to|from) sunday|monday[- ]morning quarterback\w*"
    r"|^(?:ten out of ten|10/10|five stars|ten points) for(?= \w+ing))\b",
    re.IGNORECASE,
)
_CAPITALISED = re.compile(r"(?<![\w'’-])[A-ZÀ-Þ][^\W\d_]*[a-zß-ž][^\W\d_]*|\b[A-Z]{2,6}\b")
_SENTENCE_START = re.compile(r"(?:^|[.!?:…>)\]]\s)[^\w]*$")
_EXCLAMATIONS = re.compile(
    "jesus|christ|god|lord|einstein|sherlock|captain|obvious|majesty|mr|miss|lol|lmao|omg|ok|ow|ugh"
    "|a+w+|a+h+|o+h+|hm+|gosh|golly|gee|[gj]eez|sheesh|yikes|oops|whoops|yay|hooray|bravo|congrats|duh|blimey|crikey"
)


def without_figures_of_speech(text: str) -> str:
    return _FIGURE_OF_SPEECH.sub(" ", text)


def names(text: str, *, at_start: bool = True) -> set[str]:
    """Capitalised words. At the start of a sentence, only one that is addressed or that acts, and is no common word."""
    found = set()
    is_shouted = text.isupper() or text.istitle()
    for word in _CAPITALISED.finditer(text):
        is_common = not stem(word[0]) or word[0].lower() in word_list("common")
        if is_shouted or _SENTENCE_START.search(text[: word.start()]):
            stands_out = re.match(r",|['’]s | (?:is|was|has|and|said|\w+ed)\b", text[word.end() :])
            is_gerund = word[0].endswith("ing") and not text.startswith((",", "'s ", "’s ", " said"), word.end())
            is_name = at_start and stands_out and not (is_common or is_gerund)
        else:
            is_name = not (word[0].isupper() and is_common)
        if is_name and not _EXCLAMATIONS.fullmatch(word[0].lower()):
            found.add(word[0])
    return found
