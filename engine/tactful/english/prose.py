"""Find the parts of a text that are not the writer's own prose."""

import re
from collections.abc import Iterable, Iterator

from tactful.core.checks import Span
from tactful.english.disguises import GESTURES
from tactful.english.names import STAND_IN
from tactful.text.edits import Mapped
from tactful.text.markdown import markdown_blocks
from tactful.text.protected import MENTION, Protected, literal_spans, log_lines, outermost
from tactful.text.tags import tagged_spans, tags

_MAIL_HISTORY = re.compile(
    r"""
      ^[ \t]*(?: -{2,20}\ ?(?i:original\ message|forwarded\ message)\ ?-{2,20}
               | Begin\ forwarded\ message:
               | From:\ .{1,200}\n[ \t]*(?:Sent|Date):
               | On\ [^\n]{0,100}\d[^\n]{0,200}\n?[^\n]{0,80}\bwrote:(?!\s*(?:>|<blockquote|\[quote))
      )(?s:.*)
    | ^On\ [^\n]{1,300}\bwrote:[ \t\r]*$
    """,
    re.MULTILINE | re.VERBOSE,
)
_QUOTATION = re.compile(
    r"""
      (?<![\w"=])"(?=[^\s"])[^"\n]{1,500}"(?![\w"]) | “[^“”\n]{1,500}”
    | (?<=\s)['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)
    """,
    re.VERBOSE,
)
_REPORTING = re.compile(
    r"\b(?:said|says?|saying|wrote|writes|told \w+|called(?: \w+){0,3}|words?|terms?|phrase|named|titled|reads?"
    r"|(?:post|shout|yell|scream|mutter|whisper|text|spray|answer)(?:ed|s|ing)|replied|snapped|typ(?:ed|ing)"
    r"|messaged?|error|like)[:,]?\s*$",
    re.IGNORECASE,
)
# The writer tells what was said to them, or what they report.
_RECEIVING = re.compile(
    r"\b(?:(?:call(?:s|ed|ing)|told|tell(?:s|ing)|sen(?:t|ds|ding)|(?:messag|text|e?mail|[dp]m'?)(?:ed|d|e?s|ing)"
    r"|(?:said|wrote|yelled|shouted|screamed|replied) (?:to|at)) (?:me|us|my \w+)"
    r"|(?:i|we)(?:'ve|'m| have| am| just| keep)* (?:got|getting|received|reported|reporting|(?:was|were|been) \w+ed))"
    r"(?:[ ,]+(?!you\b)\w+){0,6}[:,]?\s*$",
    re.IGNORECASE,
)
_SPEAKING = re.compile(r"(?i)\b(?:i|we)(?:'m|'ve|'re| am| just| keep| always)* (?:told|tell|call|said|sen[dt]|wrote)")
_GOING_ON = re.compile(r"[,;]? ?[-–—(]? ?[a-z]|.*\b(?:said|wrote|told|sent|posted|replied|words|message|comment)\b")
_TWO_WORDS = re.compile(r"\w\W+\w")
_MENTION = re.compile(MENTION)
# A bare "this" in the place of code would make a plain instruction sound curt.
_STAND_INS = {"code": "the code", "link": "this page", "handle": STAND_IN, "quotation": "that", "markup": ""}
# Alone, some of these read as sarcasm.
_SIGN_OFF = re.compile(
    r"(?i)(?:(?:yours|very|with|best|kind(?:est)?|warm(?:est)?|many|all|the|truly|sincerely|faithfully|respectfully"
    r"|regards|wishes|thanks|cheers|as|ever) ?){1,4},"
)


def protected_spans(text: str) -> list[Protected]:
    """What a draft sets aside, in order: quotations, code, logs, links, mentions and markup."""
    history = (Protected(Span(*found.span()), "block") for found in _MAIL_HISTORY.finditer(text))
    return outermost([*history, *log_lines(text), *_inline(text)])


def inline_spans(text: str, start: int, end: int) -> Iterator[Protected]:
    """What must come through a rewrite of this passage unchanged."""
    for span, kind in outermost(_inline(text[start:end])):
        yield Protected(Span(start + span.start, start + span.end), "markup" if kind == "block" else kind)


def comment_spans(text: str) -> list[Protected]:
    """The little that a comment's own words leave out: bare tags, mentions, and abuse that its writer received."""
    return outermost(
        [
            *(Protected(tag.span, tag.kind) for tag in tags(text) if not tag.has_prose),
            *(Protected(Span(*mention.span()), "handle") for mention in _MENTION.finditer(text)),
            *(Protected(span, "quotation") for span in _quotations(text) if _is_received(_before(text, span))),
        ]
    )


def own_words(text: str, sentence: Span, inside: Iterable[Protected]) -> Mapped:
    """The sentence, with neutral words in place of the protected spans inside it. Entities are left to be decoded."""
    whole = Mapped.of(sentence.of(text))
    if _SIGN_OFF.fullmatch(whole.text):
        return whole.edited([(0, sentence.length, "Regards,")])
    return whole.edited(
        (span.start - sentence.start, min(span.end, sentence.end) - sentence.start, _STAND_INS[kind])
        for span, kind in inside
        if text[span.start] != "&"
    )


def _inline(text: str) -> Iterator[Protected]:
    yield from markdown_blocks(text)
    yield from tagged_spans(text)
    yield from (literal for literal in literal_spans(text) if literal.span.of(text) not in GESTURES)
    yield from (Protected(span, "quotation") for span in _quotations(text) if _is_someone_elses(text, span))


def _quotations(text: str) -> Iterator[Span]:
    return (Span(*found.span()) for found in _QUOTATION.finditer(text))


def _before(text: str, span: Span) -> str:
    return text[max(0, span.start - 80) : span.start].replace("’", "'")


def _is_received(before: str) -> bool:
    return bool(_RECEIVING.search(before) and not _SPEAKING.search(before))


def _is_someone_elses(text: str, quotation: Span) -> bool:
    """Scare quotes, and quotes around a whole draft, are still the writer's words."""
    before = _before(text, quotation)
    if _REPORTING.search(before) or _RECEIVING.search(before):
        return True
    after = text[quotation.end : quotation.end + 60].partition("\n")[0]
    # Unrelated sentences around it do not make it a report.
    around = re.split(r"[.!?]\s|\n", before)[-1] + (after if _GOING_ON.match(after) else "")
    is_introduced = before.rstrip().endswith(":") or bool(_TWO_WORDS.search(around))
    return quotation.of(text).count(" ") >= 2 and is_introduced
