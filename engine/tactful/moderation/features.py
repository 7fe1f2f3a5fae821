"""The numbers by which learning knows a text: its letters, and what the scorer saw in it."""

import contextlib
from collections.abc import Sequence

import numpy as np

from tactful.core.labels import HEADS
from tactful.scoring.assessment import Assessment
from tactful.store.queue_learning import Vectors

_BUCKET_BITS = 13
_LONGEST_RUN = 4
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def letter_runs(texts: Sequence[str]) -> Vectors:
    """Each run of two to four characters in a word and the spaces around it, hashed to a bucket and a sign."""
    spaced = [f" {' '.join(text.casefold().split())} " for text in texts]
    codes = np.frombuffer("".join(spaced).encode("utf-32-le"), "<u4").astype(np.uint64)
    rows = np.repeat(np.arange(len(texts)), list(map(len, spaced)))
    runs = np.zeros((len(texts), 1 << _BUCKET_BITS), np.float32)
    is_letter = codes != ord(" ")
    hashes, is_in_word = codes * _MIXER, is_letter[:-1] | is_letter[1:]
    for last in range(1, _LONGEST_RUN):
        hashes = (hashes[:-1] ^ hashes[:-1] >> np.uint64(32) ^ codes[last:]) * _MIXER
        if last > 1:
            is_in_word = is_in_word[:-1] & is_letter[last - 1 : -1]
        places = (hashes[is_in_word] >> np.uint64(63 - _BUCKET_BITS)).astype(np.int64)
        runs[rows[:-last][is_in_word], places >> 1] = (places & 1) * 2 - 1
    return runs


def mean_scores(packed: Sequence[str]) -> Vectors:
    """Each of HEADS as the mean over a text's sentences, or NaN where the stored assessment does not say.

    A verdict keeps only the worst sentence, which tells little about the tone of a long comment.
    """
    means = np.full((len(packed), len(HEADS)), np.nan, np.float32)
    for row, seen in zip(means, packed, strict=True):
        # Until a queue is scored again, it holds an earlier scorer's assessments.
        with contextlib.suppress(ValueError, TypeError):
            if segments := Assessment.unpacked(seen).segments:
                row[:] = np.mean([list(segment.scores.values()) for segment in segments], axis=0)
    return means
