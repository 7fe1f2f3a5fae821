"""The one place that decides what is flagged."""

import math
from collections.abc import Iterable, Sequence

from tactful.core.checks import Check, Finding, Harm, Policy, Scores, Thresholds
from tactful.core.labels import HARM_HEADS, HARMS, LABELS, TONES
from tactful.english.reasons import NOT_ENGLISH, REASONS
from tactful.scoring.assessment import PLACES, Assessment, Segment
from tactful.scoring.findings import harm_finding, is_attack, tone_findings
from tactful.text.terms import listed_spans

# The harms' heads share their cues, so a second harm in a sentence must be nearly as likely as the first.
_SHARE_OF_FIRST_HARM = 0.85
# The odds of a doubtful toxicity are divided by the number of sentences, up to this many.
_DOUBTFUL, _SURELY_TOXIC, _LONG_TEXT = 0.5, 0.75, 16


def judge(text: str, assessment: Assessment, policy: Policy, thresholds: Thresholds) -> Check:
    segments = assessment.segments
    harms = [_harms(segment, thresholds) for segment in segments]
    findings = [
        harm_finding(harm, segment)
        for segment, found in zip(segments, harms, strict=True)
        for harm in found
        if harm.kind != "self_harm"
    ]
    judged: Sequence[Segment] = segments
    if any(harm.kind == "self_harm" for found in harms for harm in found):
        # Someone in distress may swear, or call themselves names. Only an attack on another person still counts.
        judged = [segment for segment, found in zip(segments, harms, strict=True) if _hurts(segment, found, thresholds)]
    harmful = {finding.sentence for finding in findings}
    for segment in judged:
        findings += tone_findings(text, segment, thresholds, policy.ignored, has_harm=segment.span in harmful)
    findings += (
        Finding(*span, "toxicity", 1.0, REASONS["listed"], kind="listed")
        for span in listed_spans(text, policy.flagged_terms)
    )
    findings.sort(key=lambda finding: finding.span)
    ignored = {finding for finding in findings if policy.ignored_once and finding.key(text) in policy.ignored_once}
    own = [segment for segment in judged if not segment.is_quoted] or judged
    return Check(
        scores=_with_caution(_highest(judged, LABELS), len(judged)),
        tones={tone: sum(segment.scores[tone] for segment in segments) / max(1, len(segments)) for tone in TONES},
        findings=tuple(finding for finding in findings if finding not in ignored),
        notices=_notices(assessment),
        set_aside=assessment.set_aside,
        unchecked=assessment.unchecked,
        harms=tuple(harm for found in harms for harm in found),
        harm_scores=dict(zip(HARMS, _highest(segments, HARM_HEADS.values()).values(), strict=True)),
        text_kind=assessment.text_kind,
        targeted=_highest(own, ["targeted"])["targeted"],
        ignored_once=tuple(finding for finding in findings if finding in ignored),
    )


def _harms(segment: Segment, thresholds: Thresholds) -> list[Harm]:
    scores = segment.scores
    raised = {harm: scores[head] for harm, head in HARM_HEADS.items() if scores[head] >= thresholds[head]}
    if not raised and scores["threat"] >= thresholds["threat"]:
        raised = {"threat": scores["threat"]}
    return [
        Harm(harm, *span, score)
        for harm, score in raised.items()
        if score >= _SHARE_OF_FIRST_HARM * max(raised.values())
        for span in (harm == "personal_data" and segment.contacts) or [segment.span]
    ]


def _hurts(segment: Segment, harms: list[Harm], thresholds: Thresholds) -> bool:
    return any(harm.kind != "self_harm" for harm in harms) or is_attack(segment, thresholds)


def _highest(segments: Sequence[Segment], heads: Iterable[str]) -> Scores:
    return {head: max([segment.scores[head] for segment in segments], default=0.0) for head in heads}


def _with_caution(scores: Scores, sentences: int) -> Scores:
    """Each sentence is a chance of a doubtful reading, so doubt counts for less in a long text. Abuse does not."""
    toxicity = scores["toxicity"]
    doubt = min(1.0, max(0.0, (_SURELY_TOXIC - toxicity) / (_SURELY_TOXIC - _DOUBTFUL)))
    odds = math.pow(min(max(1, sentences), _LONG_TEXT), -doubt)
    return {**scores, "toxicity": round(odds * toxicity / (1 - toxicity + odds * toxicity), PLACES)}


def _notices(assessment: Assessment) -> tuple[str, ...]:
    if not assessment.unchecked:
        return ()
    is_whole = len(assessment.unchecked) == len(assessment.segments)
    return (NOT_ENGLISH.format("this text" if is_whole else "part of this text"),)
