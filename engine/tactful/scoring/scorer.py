"""Score drafts and comments, sentence by sentence."""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import tactful_models
from tactful.core.checks import Check, Policy, Scores, Span, TextKind
from tactful.core.labels import HARM_HEADS, HEADS
from tactful.core.progress import Progress, Report, quiet
from tactful.english import lists
from tactful.scoring.assessment import PLACES, Assessment, Mark, Segment
from tactful.scoring.calibration import Calibration
from tactful.scoring.context import IS_HARM, in_context
from tactful.scoring.policy import judge
from tactful.scoring.reader import Reader, Reading, sigmoid
from tactful.scoring.rereading import Rereader
from tactful.scoring.sentences import Sentence, comment_sentences, draft_sentences
from tactful.text.contacts import contact_spans

SHIPPED = tactful_models.FOLDER / "scorer"
# Raise this when a change to the code alters assessments or findings, so that stored ones are made again.
REVISION = 5

_READ_AT_ONCE = 64
_PERSONAL_DATA = HARM_HEADS["personal_data"]
# Where personal data is at least this likely, a phone number or an address multiplies its odds by this much.
_FAINT, _CONTACT_ODDS = 0.05, 2.0

ReadEach = Callable[[list[str]], list[Reading]]


class Scorer:
    def __init__(
        self,
        folder: Path = SHIPPED,
        other_labels: Callable[[str], Scores] | None = None,
        rereader: Rereader | None = None,
    ) -> None:
        """`other_labels` is another model, whose scores replace ours for the labels that it gives."""
        self._folder = folder
        self._reader = Reader(folder)
        self._calibration = Calibration(folder)
        self._other_labels = other_labels
        self._rereader = rereader
        self.knows = self._reader.encoder.knows
        self.thresholds = self._calibration.thresholds

    @functools.cached_property
    def fingerprint(self) -> str:
        """Stored scores carry this, and are redone when it changes."""
        digest = hashlib.sha256(
            f"{REVISION} {bool(self._other_labels)} {self._rereader and self._rereader.version}".encode()
        )
        model = [self._folder / name for name in ("model.onnx", "tokenizer.json", "calibration.json")]
        for path in (*model, *sorted(lists.FOLDER.glob("*.txt"))):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:16]

    def check(self, text: str, kind: TextKind = "draft", policy: Policy | None = None, report: Report = quiet) -> Check:
        assessment = self.assess_draft(text, report) if kind == "draft" else self._assess_comment(text, report)
        return self.judge(text, assessment, policy or Policy())

    def judge(self, text: str, assessment: Assessment, policy: Policy) -> Check:
        return judge(text, assessment, policy, self.thresholds[policy.sensitivity])

    def assess_comments(self, texts: Sequence[str]) -> list[Assessment]:
        """Quotations and code included. Duplicates are scored once."""
        distinct = dict.fromkeys(texts)
        assessed = dict(zip(distinct, self._reader.encoder.each(self._assess_comment, distinct), strict=True))
        return [assessed[text] for text in texts]

    def assess_draft(self, text: str, report: Report = quiet) -> Assessment:
        def read_each(texts: list[str]) -> list[Reading]:
            readings: list[Reading] = []
            for start in range(0, len(texts), _READ_AT_ONCE):
                report(Progress())
                readings += self._reader.read_each(texts[start : start + _READ_AT_ONCE])
            return readings

        sentences, protected = draft_sentences(text)
        segments, unchecked = self._segments(sentences, read_each, is_draft=True)
        return Assessment(segments, tuple(span for span, _ in protected), unchecked)

    def _assess_comment(self, text: str, report: Report = quiet) -> Assessment:
        sentences = comment_sentences(text)
        reports = defaultdict(list)
        for sentence in filter(lambda sentence: sentence.is_report, sentences):
            reports[sentence.prose.text].append(sentence.span.of(text))

        @functools.cache
        def read(prose: str) -> Reading:
            report(Progress())
            reading = self._reader.read(prose)
            # The abuse that a writer reports is not theirs, but a moderator must still hear of a harm in it.
            for whole in map(self._reader.read, reports.get(prose, ())):
                harms = np.maximum(reading.logits, whole.logits)
                reading = replace(reading, logits=np.where(IS_HARM, harms, reading.logits))
            return reading

        segments, unchecked = self._segments(sentences, lambda texts: list(map(read, texts)), is_draft=False)
        return Assessment(segments, unchecked=unchecked, text_kind="comment")

    def _segments(
        self, sentences: list[Sentence], read_each: ReadEach, *, is_draft: bool
    ) -> tuple[tuple[Segment, ...], tuple[Span, ...]]:
        """Also returns the sentences that are in another language."""
        if not sentences:
            return (), ()
        texts = [sentence.prose.text for sentence in sentences]
        readings = read_each(texts)
        logits = in_context(texts, readings, self._calibration, read_each)
        if self._rereader:
            logits = self._rereader.reread(texts, logits, self.thresholds["normal"], is_draft)
        chances = sigmoid(logits)
        rows = np.round(chances.astype(float), PLACES).tolist()
        unchecked = [sentence.span for sentence, read in zip(sentences, readings, strict=True) if read.is_foreign]
        return tuple(map(self._segment, sentences, readings, rows)), tuple(unchecked)

    def _segment(self, sentence: Sentence, reading: Reading, chances: list[float]) -> Segment:
        scores = dict(zip(HEADS, chances, strict=True))
        if any(mark.is_swearing for mark in reading.marks):
            scores["obscene"] = max(scores["obscene"], round(self.thresholds["normal"]["obscene"] + 0.01, PLACES))
        exposing = scores[_PERSONAL_DATA]
        contacts = contact_spans(sentence.prose.text) if exposing >= _FAINT else []
        if contacts:
            scores[_PERSONAL_DATA] = round(_CONTACT_ODDS * exposing / (1 + (_CONTACT_ODDS - 1) * exposing), PLACES)
        if self._other_labels and not reading.is_foreign:
            scores |= {label: round(score, PLACES) for label, score in self._other_labels(sentence.prose.text).items()}
        return Segment(
            sentence.span,
            scores,
            tuple(Mark(*sentence.placed(*mark.span), mark.strength, mark.is_swearing) for mark in reading.marks),
            reading.clause and sentence.placed(*reading.clause),
            tuple(sentence.placed(*contact) for contact in contacts),
            sentence.is_quoted,
        )
