"""Finds the public rows on which an earlier scorer raises a false alarm, so that the next one reads them all."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from tactful.core.labels import HARM_HEADS, HEADS
from tactful.english.statements import RUDE
from tactful.runtimes.onnx import Encoder
from tactful.scoring.calibration import Calibration
from tactful.scoring.reader import WINDOW, sigmoid
from training.scorer.rows import Row

# A row is mined if a head that should be quiet comes within this many logits of its threshold.
_NEAR = {"toxicity": 0.0, "identity_attack": 0.5, "rudeness": 0.3, **dict.fromkeys(HARM_HEADS.values(), 1.5)}
_QUIET = 0.3
# Its raters found the text acceptable, so the teacher cannot make it surely rude.
_MOST_RUDE = 0.75
# Every one of these is read already.
_SKIPPED = ("jigsaw", "jigsaw-hard")


def false_alarms(rows: list[Row], scorer: Path, follows: Callable[[str, str], float]) -> Iterator[Row]:
    """`follows` is the large model. It labels rudeness, which the public sets do not."""
    encoder, calibration = Encoder(scorer / "model.onnx", scorer / "tokenizer.json", WINDOW), Calibration(scorer)
    normal = calibration.thresholds["normal"]
    limits = {head: np.log(normal[head] / (1 - normal[head])) - near for head, near in _NEAR.items()}
    for row in rows:
        known = row.guesses | row.labels
        if row.for_tuning or row.source in _SKIPPED or known.get("toxicity", 1) > _QUIET:
            continue
        _, [[raw, _], *_] = encoder.run(row.text)
        logits = dict(zip(HEADS, calibration.logits(raw), strict=True))
        raised = [head for head, limit in limits.items() if logits[head] > limit and known.get(head, 1) <= _QUIET]
        if raised:
            labels = {head: known[head] for head in raised}
            if "rudeness" in raised and "rudeness" not in row.labels:
                labels["rudeness"] = _MOST_RUDE * float(sigmoid(np.array(follows(row.text, RUDE), np.float32)))
            yield replace(row, source="mined", labels=row.labels | labels)
