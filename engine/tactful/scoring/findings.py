"""Say where in a sentence its fault lies, and of what kind it is."""

from collections.abc import Iterator

from tactful.core.checks import Finding, Harm, Span, Thresholds
from tactful.core.labels import KIND_HEADS
from tactful.english.reasons import REASONS
from tactful.scoring.assessment import CLEAR_MARK, Mark, Segment
from tactful.text.terms import listed_spans

# The labels that give a finding, gravest first, and the kind that each names.
_KINDS = {
    "identity_attack": "prejudice",
    "insult": "insult",
    "obscene": "swearing",
    "toxicity": "hostility",
    "rudeness": "hostility",
}
_FAINT_MARK = 0.15
_SURE_MARK = 0.8
# A word as strongly marked as this needs only this share of the threshold for toxicity.
_RAISING_MARK, _SHARE_WITH_MARK = 0.65, 0.65
_TARGETED = 0.5
_LONGEST_PHRASE = 80


def is_attack(segment: Segment, thresholds: Thresholds) -> bool:
    """Whether the sentence is at fault and aimed at someone."""
    raised = _raised(segment, thresholds)
    return "identity_attack" in raised or (bool(raised) and segment.scores["targeted"] >= _TARGETED)


def harm_finding(harm: Harm, segment: Segment) -> Finding:
    label = "threat" if harm.kind in ("threat", "urging_self_harm") else "toxicity"
    return Finding(*harm.span, label, harm.score, REASONS[harm.kind], False, harm.kind, segment.span)


def tone_findings(
    text: str, segment: Segment, thresholds: Thresholds, allowed: frozenset[str], *, has_harm: bool
) -> Iterator[Finding]:
    """A finding for each hurtful phrase, and one for a rude clause that those do not account for."""
    raised = _raised(segment, thresholds)
    if not raised:
        return
    scores, attacks = segment.scores, is_attack(segment, thresholds)

    def finding(span: Span, label: str, kind: str, *, on_words: bool) -> Finding:
        score = max(scores[label], scores[raised[0]])
        return Finding(*span, label, score, REASONS[kind], on_words, kind, segment.span)

    marks = _hurtful_marks(segment, raised)
    if has_harm:
        # The harm's own finding covers the rest.
        marks = [mark for mark in marks if mark.is_swearing or ("insult" in raised and mark.strength >= _SURE_MARK)]
    excused = [] if attacks and marks else _allowed_spans(text, segment, allowed)
    kept = _without(marks, excused)
    for span, swears in _phrases(text, kept):
        label = _word_label(segment, raised, swears=swears)
        yield finding(span, label, _KINDS[label], on_words=True)
    clause = segment.clause or segment.span
    if raised[0] == "identity_attack" and not kept:
        yield finding(clause, raised[0], "prejudice", on_words=False)
    elif has_harm or any(_holds(span, text, clause) for span in excused):
        return
    elif not marks and raised[0] == "insult":
        yield finding(clause, "insult", "insult", on_words=False)
    elif not marks or ("rudeness" in raised and attacks and not any(mark.span.overlaps(clause) for mark in marks)):
        implied = max(KIND_HEADS, key=lambda kind: scores[KIND_HEADS[kind]])
        yield finding(clause, "rudeness", implied if "rudeness" in raised else "hostility", on_words=False)


def _raised(segment: Segment, thresholds: Thresholds) -> list[str]:
    scores = segment.scores
    raised = [label for label in _KINDS if scores[label] >= thresholds[label]]
    if not raised and scores["toxicity"] >= _SHARE_WITH_MARK * thresholds["toxicity"]:
        return ["toxicity"] if any(mark.strength >= _RAISING_MARK for mark in segment.marks) else []
    return raised


def _hurtful_marks(segment: Segment, raised: list[str]) -> list[Mark]:
    marks = [mark for mark in segment.marks if mark.strength >= CLEAR_MARK]
    if marks or not segment.marks or raised[0] == "rudeness":
        return marks
    strongest = max(segment.marks, key=lambda mark: mark.strength)
    return [strongest] if strongest.strength >= _FAINT_MARK else []


def _allowed_spans(text: str, segment: Segment, allowed: frozenset[str]) -> list[Span]:
    offset = segment.span.start
    return [Span(offset + start, offset + end) for start, end in listed_spans(segment.span.of(text), allowed)]


def _without(marks: list[Mark], excused: list[Span]) -> list[Mark]:
    """An allowed word takes with it the doubtful marks that it cast on the words around it."""
    kept = [mark for mark in marks if not any(map(mark.span.overlaps, excused))]
    return kept if len(kept) == len(marks) else [mark for mark in kept if mark.strength >= _SURE_MARK]


def _holds(allowed: Span, text: str, clause: Span) -> bool:
    """Whether an allowed phrase is the whole of the clause, stops aside."""
    return allowed.start <= clause.start and not text[allowed.end : clause.end].strip(".!?")


def _word_label(segment: Segment, raised: list[str], *, swears: bool) -> str:
    scores = segment.scores
    if raised[0] == "identity_attack":
        return raised[0]
    if swears and (scores["obscene"] >= 0.7 * scores["insult"] and not _is_name_calling(segment)):
        return "obscene"
    return "insult" if "insult" in raised or scores["insult"] >= 0.4 * scores["toxicity"] else "toxicity"


def _is_name_calling(segment: Segment) -> bool:
    return min(segment.scores["insult"], segment.scores["targeted"]) >= 0.75


def _phrases(text: str, marks: list[Mark]) -> list[tuple[Span, bool]]:
    """Neighbouring marks as one span, and whether it holds a swear word."""
    phrases: list[tuple[Span, bool]] = []
    for mark in marks:
        span, swears = mark.span, mark.is_swearing
        if phrases and text[phrases[-1][0].end : mark.start] in ("", " ", "-"):
            earlier, swore = phrases[-1]
            if mark.end - earlier.start < _LONGEST_PHRASE:
                phrases[-1] = Span(earlier.start, mark.end), swears or swore
                continue
        phrases.append((span, swears))
    return phrases
