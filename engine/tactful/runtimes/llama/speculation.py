"""A rewrite mostly copies its draft, so the draft's next tokens are a good guess at its own."""

from collections.abc import Sequence

from tactful.runtimes.bans import Bans

# On a CPU, llama.cpp multiplies Q4 weights by four tokens at once, and the rest singly. So four cost less than two.
_BLOCK = 4
# By how many of the last tokens agree with the source: a longer match earns a longer guess. A step has one token more.
_GUESS_LENGTHS = (0, _BLOCK - 1, _BLOCK - 1, 2 * _BLOCK - 1)


def guess_next(written: Sequence[int], sources: Sequence[Sequence[int]], bans: Bans) -> list[int]:
    if not written:
        return _allowed(written, sources[0][: _GUESS_LENGTHS[2]], bans)
    agreed, following = 0, sources[0][:0]
    for source in sources:
        for end in range(1, len(source)):
            if (length := _agreement(written, source, end)) > agreed:
                agreed, following = length, source[end:]
    return _allowed(written, following[: _GUESS_LENGTHS[agreed]], bans)


def padding(tokens: int) -> int:
    """How many idle guesses make a step of this many tokens quicker."""
    return -tokens % _BLOCK if tokens % _BLOCK > 1 else 0


def _agreement(written: Sequence[int], source: Sequence[int], end: int) -> int:
    most = min(len(_GUESS_LENGTHS) - 1, len(written), end)
    return next((back for back in range(most) if written[-1 - back] != source[end - 1 - back]), most)


def _allowed(written: Sequence[int], following: Sequence[int], bans: Bans) -> list[int]:
    """Skipping a banned token guesses that the word is simply dropped."""
    guess: list[int] = []
    for token in following:
        if token not in bans.after([*written, *guess]):
            guess.append(token)
    return guess
