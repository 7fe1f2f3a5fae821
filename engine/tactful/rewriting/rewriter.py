"""Rewrites a draft's flagged passages, and leaves the rest alone."""

import bisect
from collections import Counter, OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tactful.checks.source import Source
from tactful.core.checks import Check, Span
from tactful.core.labels import LABELS
from tactful.core.progress import Progress, Report
from tactful.core.rewrites import Alternative, Passage, Reason, RewriteEvent, RewriteOptions, Rewriting
from tactful.generating.loop import Toolkit
from tactful.rewriting.assembly import whole_rewrites
from tactful.rewriting.passage_rewriter import PassageRewriter
from tactful.rewriting.passages import Sentences
from tactful.rewriting.refusals import HARM_REFUSALS, refusals

NOTHING_TO_REWRITE = "There is no sentence of your own here to rewrite."
NONE_PASSED = "No rewrite passed the checks{}. Try saying in plain words what you want to happen."

_LABELS_BY_GRAVITY = ("threat", "identity_attack", "insult", "toxicity", "rudeness", "obscene")
_REMEMBERED_PASSAGES = 4000
# In characters. A longer sentence always says something, and a longer neighbour would hide its loss.
_LONGEST_REMOVAL, _LONGEST_NEIGHBOUR = 70, 180


class Rewriter:
    def __init__(self, tools: Toolkit) -> None:
        self._tools = tools
        self._remembered: OrderedDict[tuple[object, ...], tuple[list[Alternative], list[Reason]]] = OrderedDict()

    def rewrite(self, text: str, options: RewriteOptions, report: Report) -> Iterator[RewriteEvent]:
        scorer = self._tools.scorer
        assessment = scorer.assess_draft(text, report)
        check = scorer.judge(text, assessment, options.policy)
        sentences = Sentences(text, assessment, check)
        if not sentences.runs(options, lambda _: False):
            yield _nothing_to_do(check, options)
            return
        own = self._tools.retriever().own_rewrites(options.examples_file)
        runs = sentences.runs(options, lambda passage: own.of(passage) is not None)
        sources = _Sources(text, check, options)
        passages = [_announced(sentences, run, sources.at(sentences.span_of(run))) for run in runs]
        declined = refusals(text, check, [(one.span, sources.at(one.span)) for one in passages], self._tools, report)
        notices = () if all(declined) else self._tools.generator(options.model, report).notices
        yield from passages
        for place, (run, passage, refused) in enumerate(zip(runs, passages, declined, strict=True)):
            report(Progress("Rewriting", place, len(runs)))
            found: list[Alternative] = []
            rejections: list[Reason] = []
            if not refused:
                source, wider = sources.at(passage.span), _with_neighbour(sentences, run)
                beside = wider and (sources.at(wider[0]), wider[1].of(text))
                for alternative in self._alternatives(source, beside, own.of(source.text), options, rejections, report):
                    found.append(replace(alternative, span=passage.span))
                    yield found[-1]
            best = tuple(sorted(found, key=lambda alternative: -alternative.merit)[: options.count])
            reason = "" if best else refused or _none_passed(rejections)
            passage = replace(passage, is_disclosure=refused == HARM_REFUSALS["self_harm"])
            passages[place] = replace(passage, alternatives=best, reason=reason, rejections=tuple(rejections))
        rewrites = whole_rewrites(text, passages, scorer, options.policy, report)
        reasons = [passage.reason for passage in passages if passage.reason and (passage.label or not rewrites)]
        notices = tuple(dict.fromkeys([*check.notices, *notices, *(reasons or [_none_passed([])] * (not rewrites))]))
        yield Rewriting("rewritten" if rewrites else "cannot_rewrite", check, tuple(passages), tuple(rewrites), notices)

    def _alternatives(
        self,
        source: Source,
        beside: tuple[Source, str] | None,
        own: str | None,
        options: RewriteOptions,
        rejections: list[Reason],
        report: Report,
    ) -> Iterator[Alternative]:
        """Remembered, so that after an edit only the changed passages cost anything."""
        generator = self._tools.generator(options.model, report)
        rewriter = PassageRewriter(self._tools, source, options, report)
        key = (rewriter.source, beside, own, replace(options, within=None, force=False), generator, self._tools.meaning)
        if key in self._remembered:
            self._remembered.move_to_end(key)
            yield from self._remembered[key][0]
        else:
            found = []
            for alternative in rewriter.alternatives(own, beside):
                found.append(alternative)
                yield alternative
            self._remembered[key] = found, rewriter.rejections
        rejections += self._remembered[key][1]
        if len(self._remembered) > _REMEMBERED_PASSAGES:
            self._remembered.popitem(last=False)


class _Sources:
    """Cuts passages out of a draft, each with its findings."""

    def __init__(self, text: str, check: Check, options: RewriteOptions) -> None:
        self._draft = Source(text, check.findings, options.context, locked=options.locked, policy=options.policy)
        self._starts = [finding.start for finding in check.findings]

    def at(self, span: Span) -> Source:
        first, last = (bisect.bisect_left(self._starts, place) for place in span)
        return replace(self._draft, findings=self._draft.findings[max(0, first - 1) : last]).part(span)


def _nothing_to_do(check: Check, options: RewriteOptions) -> Rewriting:
    if check.harms and options.within is None:
        return Rewriting("cannot_rewrite", check, notices=(*check.notices, HARM_REFUSALS[check.harms[0].kind]))
    is_stuck = options.force or (bool(check.unchecked) and options.within is None)
    notices = check.notices or ((NOTHING_TO_REWRITE,) if is_stuck else ())
    return Rewriting("cannot_rewrite" if is_stuck else "already_fine", check, notices=notices)


def _announced(sentences: Sentences, run: range, source: Source) -> Passage:
    segments = sentences.segments[run.start : run.stop]
    scores = {label: max(segment.scores[label] for segment in segments) for label in LABELS}
    label = min((finding.label for finding in source.findings), key=_LABELS_BY_GRAVITY.index, default=None)
    return Passage(sentences.span_of(run), scores, label)


def _with_neighbour(sentences: Sentences, run: range) -> tuple[Span, Span] | None:
    """A short passage with a civil sentence beside it, and that sentence: enough to tell if the passage can go."""
    if sentences.span_of(run).length > _LONGEST_REMOVAL or not all(number in sentences.flagged for number in run):
        return None
    for number, gap in ((run.stop, run.stop), (run.start - 1, run.start)):
        is_civil = sentences.follows_on(gap) and number not in sentences.flagged
        if is_civil and sentences.spans[number].length <= _LONGEST_NEIGHBOUR:
            return sentences.span_of(range(min(run.start, number), max(run.stop, number + 1))), sentences.spans[number]
    return None


def _none_passed(rejections: Sequence[Reason]) -> str:
    commonest = [reason.description for reason, _ in Counter(rejections).most_common(2)]
    return NONE_PASSED.format(f": those that were tried {', or '.join(commonest)}" if commonest else "")
