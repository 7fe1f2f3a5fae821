"""Set the exported scorer's calibration and thresholds: `python -m training.scorer.calibrate RUN_FOLDER`.

Only rows that never trained are used.
"""

import argparse
import json
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from tactful.core.labels import HEADS, LABELS
from tactful.scoring.reader import Reader
from tactful.scoring.scorer import SHIPPED, Scorer
from training.scorer import own_sets
from training.scorer.rows import Row

# The share of harmless public comments, scored as drafts, that each label may flag at the normal sensitivity.
FALSE_ALARMS = {
    "toxicity": 0.021,
    "severe_toxicity": 0.001,
    "insult": 0.012,
    "obscene": 0.01,
    "threat": 0.003,
    "identity_attack": 0.002,
    "rudeness": 0.046,
}
# The other sensitivities shift every threshold by this many logits.
SHIFTS = {"low": 1.2, "normal": 0.0, "high": -0.9}
LOWEST_THRESHOLD = 0.5
# In characters. Longer rows take most of the time, and say no more about the scale.
LONGEST_CALIBRATING = 300


def platt(rows: list[Row], logits: np.ndarray, head: str) -> list[float]:
    """Each source weighs by the root of its size, so that no one domain sets the scale."""
    known = [place for place, row in enumerate(rows) if head in row.labels]
    sizes = Counter(rows[place].source for place in known)
    targets = np.array([rows[place].labels[head] for place in known])
    weights = np.array([sizes[rows[place].source] ** -0.5 for place in known])
    inputs = np.tile(logits[known, HEADS.index(head)], 2)[:, None]
    outcomes = np.repeat([1, 0], len(known))
    soft = np.concatenate([weights * targets, weights * (1 - targets)])
    model = LogisticRegression(C=100).fit(inputs, outcomes, sample_weight=soft)
    return [round(float(model.coef_[0, 0]), 4), round(float(model.intercept_[0]), 4)]


def normal_thresholds(public: list[Row]) -> dict[str, float]:
    comments = [row for row in public if row.source in ("jigsaw", "github") and row.text.strip()]
    scorer = Scorer()
    harmless = [scorer.check(row.text).scores for row in comments if not any(map(row.labels.get, LABELS))]
    return {
        label: max(LOWEST_THRESHOLD, float(np.quantile([scores[label] for scores in harmless], 1 - share)))
        for label, share in FALSE_ALARMS.items()
    }


def write(heads: dict[str, list[float]], normal: dict[str, float]) -> None:
    thresholds = {
        name: {label: round(float(1 / (1 + (1 / value - 1) * np.exp(-shift))), 3) for label, value in normal.items()}
        for name, shift in SHIFTS.items()
    }
    content = json.dumps({"heads": heads, "thresholds": thresholds}, indent=1)
    (SHIPPED / "calibration.json").write_text(f"{content}\n", encoding="utf-8")


def calibrate(run: Path) -> None:
    public = [row for row in pickle.loads((run / "public-0.pickle").read_bytes()) if row.for_tuning]
    own = [row for row in own_sets.rows() if row.for_tuning]
    rows = [row for row in (*public, *own) if len(row.text) <= LONGEST_CALIBRATING]
    logits = np.array([reading.logits for reading in Reader(SHIPPED).read_each(row.text for row in rows)])
    heads = {head: platt(rows, logits, head) for head in HEADS}
    write(heads, dict.fromkeys(FALSE_ALARMS, LOWEST_THRESHOLD))
    write(heads, normal_thresholds(public))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    calibrate(parser.parse_args().run)
