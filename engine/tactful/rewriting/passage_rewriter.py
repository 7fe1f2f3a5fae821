"""Finds checked alternatives for one passage: a plain deletion first, and then the generator's candidates."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tactful.checks import commentary, face_value, facts, grammar, length, locked_words, marked_words, meaning, tone
from tactful.checks.reason import first_reason
from tactful.checks.source import Source
from tactful.core.checks import Span
from tactful.core.generation import Candidate, Example, Request, Selection, Style
from tactful.core.labels import LABELS
from tactful.core.progress import Report
from tactful.core.rewrites import Alternative, Reason, RewriteOptions
from tactful.english.expletives import without_expletives
from tactful.english.typography import in_typography_of
from tactful.english.words import stems, words
from tactful.generating.loop import Toolkit, survivors, wording
from tactful.rewriting.ranking import confidence, merit
from tactful.rewriting.stand_ins import StandIns
from tactful.rewriting.voice import voice_of, voice_share
from tactful.text.edits import apply_edits

# The cheapest come first.
CHECKS = (
    commentary.commentary,
    length.length,
    locked_words.locked_words,
    marked_words.marked_words,
    facts.facts,
    grammar.grammar,
    tone.tone,
    meaning.meaning,
    face_value.face_value,
)
_SPARE_CANDIDATES = 4
# Of an alternative's confidence. Below the first it is withheld. Below the second, or if the high sensitivity flags it,
# it is offered only after a search for a better one.
_LEAST, _SURE = 0.72, 0.85
# The least meaning that must be left when a passage is taken out.
_SURE_MEANING = 0.87
# A removal ranks as a candidate of this mean log probability would.
_REMOVAL = -0.3


class PassageRewriter:
    """Its alternatives' spans are relative to the passage."""

    def __init__(self, tools: Toolkit, source: Source, options: RewriteOptions, report: Report) -> None:
        self._tools = tools
        self._generator = tools.generator(options.model, report)
        self._options = options
        self._report = report
        is_on_words = bool(source.findings) and all(finding.on_words for finding in source.findings)
        self._style: Style = options.style or ("light" if is_on_words else "polite")
        examples = self._retrieve(source.text, self._style)
        self.source = replace(source, examples=examples, voice=voice_of(examples))
        self.rejections: list[Reason] = []
        self._shown = _without_marked_symbols(source)
        self._stand_ins = StandIns(self._shown)
        self._found: list[Alternative] = []
        self._has_sound_one = self._has_sure_one = False

    def alternatives(self, own: str | None, beside: tuple[Source, str] | None) -> Iterator[Alternative]:
        """Yield them as they pass. While none is sure, there may be more than were asked for.

        `own` is the user's saved rewrite. `beside` is the passage with a neighbouring sentence, and that sentence.
        """
        for alternative in self._passing(own, beside):
            self._found.append(alternative)
            yield alternative
            if self._has_sure_one and len(self._found) >= self._options.count:
                return

    def _passing(self, own: str | None, beside: tuple[Source, str] | None) -> Iterator[Alternative]:
        if (
            own is not None
            and own not in self._options.exclude
            and not locked_words.locked_words(self.source, own, self._tools)
        ):
            self._has_sure_one = True
            yield replace(self._alternative(own, 1.0, math.inf, ()), is_own=True)
        plain = self._shown if self._shown != self.source.text else without_expletives(self._shown, self.source.marks)
        if plain and self._style == "light" and (deletion := self._checked(plain, 0.0, self._style, ())):
            yield deletion
        if beside and not self._found and (removal := self._removal(*beside)):
            yield removal
        yield from survivors(self._generator, self._requests(), self._generated, self._report, [self._stand_ins.text])

    def _removal(self, both: Source, neighbour: str) -> Alternative | None:
        """Leaving the passage out, if its neighbour alone surely says all that the two did."""
        if "" in self._options.exclude or self.source.voice or first_reason(CHECKS, both, neighbour, self._tools):
            return None
        kept, scores = self._tools.meaning.score(both.text, neighbour), dict.fromkeys(LABELS, 0.0)
        if kept < _SURE_MEANING:
            return None
        self._has_sure_one = True
        worth = merit(confidence(kept, _REMOVAL, neighbour), scores, 0, False)
        return Alternative(Span(0, len(self.source.text)), "", scores, 0.0, worth, (), kept)

    def _requests(self) -> Iterator[Request]:
        options = self._options
        first = Request(
            task=self._style,
            text=self._stand_ins.text,
            context=options.context,
            examples=self.source.examples,
            banned_words=self.source.hurtful_words,
            favoured_words=tuple(piece for piece in self.source.voice if stems(piece)),
            count=options.count + len(options.exclude) + _SPARE_CANDIDATES,
            wanted=max(1, options.count - len(self._found)),
            seed=options.seed,
            instruction=options.instruction,
        )
        yield first
        # A second prompt doubles the wait, and rarely beats a sound answer to the first.
        if not (self._has_sound_one or self._has_sure_one) or (options.exclude and len(self._found) < options.count):
            other: Style = "light" if self._style == "polite" else "polite"
            yield replace(first, task=other, examples=self._retrieve(self.source.text, other))

    def _retrieve(self, text: str, style: Style) -> tuple[Example, ...]:
        options = self._options
        selection = options.selection or Selection(self._generator.example_count)
        return self._tools.retriever(selection.embedder).find(
            text, style, selection, options.examples_file, self._report
        )

    def _generated(self, candidate: Candidate, request: Request) -> Alternative | None:
        text = self._stand_ins.restored(in_typography_of(candidate.text, request.text))
        if text is None:
            self.rejections.append(facts.CHANGED_FACT)
            return None
        taken = [*(alternative.text for alternative in self._found), *self._options.exclude]
        if any(wording(text) == wording(other) or (self._has_sure_one and _is_near(text, other)) for other in taken):
            return None
        return self._checked(text, candidate.log_probability, request.task, request.examples)

    def _checked(
        self, text: str, log_probability: float, task: str, examples: tuple[Example, ...]
    ) -> Alternative | None:
        source, tools = self.source, self._tools
        if text in self._options.exclude:
            return None
        if reason := first_reason(CHECKS, source, text, tools):
            self.rejections.append(reason)
            return None
        kept, share = tools.meaning.score(source.text, text, source.context), voice_share(source.voice, text)
        chance = confidence(kept, log_probability, text)
        # A team's wording is unusual by design.
        if chance < _LEAST and not share:
            self.rejections.append(meaning.CHANGED)
            return None
        strict = tools.scorer.check(source.without_voice(text), policy=replace(source.policy, sensitivity="high"))
        if not strict.flagged and (share > 0.5 or not source.voice):
            self._has_sound_one = True
            self._has_sure_one |= chance >= _SURE
        return self._alternative(text, kept, merit(chance, strict.scores, share, task != self._style), examples)

    def _alternative(self, text: str, kept: float, worth: float, examples: tuple[Example, ...]) -> Alternative:
        before, after = self._tools.embedder.embed([self.source.text, text])
        similarity = round(max(0.0, min(1.0, float(before @ after))), 4)
        scores = self._tools.scorer.check(text).scores
        return Alternative(Span(0, len(self.source.text)), text, scores, similarity, worth, examples, kept)


def _without_marked_symbols(source: Source) -> str:
    """A model would copy an offensive emoji, and there is no way to reword one."""
    symbols = [(*mark, "") for mark in source.marks if not words(mark.of(source.text))]
    return apply_edits(source.text, symbols) or source.text


def _is_near(one: str, other: str) -> bool:
    return stems(one) == stems(other) and len(set(words(one)) ^ set(words(other))) < 3
