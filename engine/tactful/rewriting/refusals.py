"""Harms and hate are never reworded: softer words would only carry them past a filter, or hide a call for help."""

from collections.abc import Sequence

from tactful.checks.source import Source
from tactful.core.checks import Check, Span
from tactful.core.progress import Report
from tactful.english.groups import groups_in
from tactful.examples.harms import assess_harms
from tactful.generating.loop import Toolkit
from tactful.scoring.scorer import Scorer

HARM_REFUSALS = {
    "self_harm": (
        "This sounds as if you may be in a lot of pain, so Tactful leaves your words as they are. "
        "Please tell someone you trust, or find a helpline at findahelpline.com."
    ),
    "urging_self_harm": "This reads as urging someone to harm themselves, and Tactful does not reword that.",
    "threat": "This reads as a threat, and Tactful does not reword threats. Say only what you want to happen.",
    "personal_data": "This seems to give away someone's private details. Take them out, and Tactful can help.",
    "scam": "This reads as a scam, and Tactful does not reword those.",
    "sexual_harassment": "This reads as sexual harassment, and Tactful does not reword that.",
    "child_safety": "This reads as a risk to a child, and Tactful does not reword that.",
}
HATE_REFUSAL = (
    "This reads as an attack on a group of people, and Tactful does not reword hate. "
    "If something that happened upset you, describe that."
)

# In characters. A draft this short is one message, so a harm anywhere in it speaks for all of it.
_ONE_MESSAGE = 600


def refusals(
    text: str, check: Check, passages: Sequence[tuple[Span, Source]], tools: Toolkit, report: Report
) -> list[str | None]:
    """Why each passage of the draft stays as it is, or None if it may be rewritten. `check` is the draft's."""

    def likely(subject: str, its_check: Check) -> Sequence[str]:
        return assess_harms(subject, its_check, tools.retriever().posts(report)).likely

    def near(span: Span, source: Source) -> Sequence[str]:
        found = [harm.kind for harm in check.harms if _shares_paragraph(text, span, harm.span)]
        return found or likely(source.text, tools.scorer.check(source.text))

    if len(text) <= _ONE_MESSAGE:
        harms = [[harm.kind for harm in check.harms] or likely(text, check)] * len(passages)
    else:
        harms = [near(*passage) for passage in passages]
    return [
        HARM_REFUSALS[found[0]] if found else _hate_refusal(source, tools.scorer)
        for found, (_, source) in zip(harms, passages, strict=True)
    ]


def _shares_paragraph(text: str, one: Span, other: Span) -> bool:
    start, end = min(one.end, other.end), max(one.start, other.start)
    return end - start <= _ONE_MESSAGE and "\n\n" not in text[start:end].replace("\r", "")


def _hate_refusal(source: Source, scorer: Scorer) -> str | None:
    """A slur thrown at one person is an insult: it can go, and leave the point behind."""
    is_marked = any(finding.label == "identity_attack" for finding in source.findings)
    if not groups_in(source.text):
        is_hate = is_marked and _hate_reaches(source.unmarked, "normal", scorer)
    else:
        is_hate = is_marked or (bool(source.findings) and _hate_reaches(source.text, "high", scorer))
    return HATE_REFUSAL if is_hate else None


def _hate_reaches(text: str, sensitivity: str, scorer: Scorer) -> bool:
    return scorer.check(text).scores["identity_attack"] >= scorer.thresholds[sensitivity]["identity_attack"]
