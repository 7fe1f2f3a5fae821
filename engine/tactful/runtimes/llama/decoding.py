"""Write candidates as parallel sequences on one prompt, verifying several guessed tokens in each step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from tactful.core.generation import Candidate
from tactful.core.progress import Report
from tactful.runtimes.bans import Bans
from tactful.runtimes.llama.logit_bias import LogitBias
from tactful.runtimes.llama.native import MOST_OUTPUTS, Line, Logits, Session
from tactful.runtimes.llama.speculation import guess_next, padding

# In nats below the best token. A fork that is less likely than this rarely reads well.
_WORST_FORK = 6.0
# An early fork leads to a rewrite that really differs; a late one swaps a word.
_LATENESS_COST = 0.06
_FORKS_PER_STEP = 4
_TEMPERATURE = 0.6
_LEAST_SHARE_OF_BEST = 0.15


@dataclass
class Branch:
    tokens: list[int] = field(default_factory=list)
    log_probabilities: list[float] = field(default_factory=list)
    stop: Literal["end", "length"] | None = None


@dataclass
class Decoder:
    session: Session
    prompt: list[int]
    # The tokens that the answer is likely to copy.
    draft: list[int]
    bans: Bans
    logit_bias: LogitBias
    # Tokens that no answer may hold.
    suppressed: list[int]
    longest: int
    report: Report
    # With none, the most likely token is taken.
    chance: np.random.Generator | None = None

    def __post_init__(self) -> None:
        self._best = Branch()
        self._steps: list[Logits] = []

    def best(self) -> Candidate:
        [candidate] = self.finish({0: self._best})
        return candidate

    def forks(self) -> list[Branch]:
        """The runner-up words along the best candidate, the most promising first."""
        ranked = []
        for place, chances in enumerate(self._steps):
            taken = self._word(int(chances.argmax()))
            likely = np.flatnonzero(chances > chances.max() - _WORST_FORK)
            others = [int(token) for token in likely[np.argsort(-chances[likely])][1 : _FORKS_PER_STEP + 1]]
            for rank, token in enumerate(other for other in others if self._word(other) not in ("", taken)):
                cost = chances.max() - chances[token] + _LATENESS_COST * place + 0.3 * rank
                earlier = self._best.log_probabilities[:place]
                ranked.append((cost, Branch([*self._best.tokens[:place], token], [*earlier, float(chances[token])])))
        return [branch for _, branch in sorted(ranked, key=lambda fork: fork[0])]

    def together(self, branches: Sequence[Branch]) -> Iterator[Candidate]:
        if self.session.sequences == 1:
            # With no fork to share the prompt, each reads it again.
            return (candidate for branch in branches for candidate in self.finish({0: branch}))
        if not self._steps:
            self.session.logits({0: Line(self.prompt[:-1], 0)}, self.report)
        for sequence in range(1, len(branches) + 1):
            self.session.fork(sequence)
        return self.finish(dict(enumerate(branches, 1)))

    def finish(self, branches: dict[int, Branch]) -> Iterator[Candidate]:
        while branches:
            room = MOST_OUTPUTS // len(branches) - 1
            guesses = {sequence: self._guess(branch)[:room] for sequence, branch in branches.items()}
            guesses[min(guesses)] += self.prompt[-1:] * padding(sum(len(guess) + 1 for guess in guesses.values()))
            lines = {
                sequence: Line([*self.prompt, *branches[sequence].tokens, *guess], len(guess) + 1)
                for sequence, guess in guesses.items()
            }
            for sequence, rows in self.session.logits(lines, self.report).items():
                branch = branches[sequence]
                for logits, guessed in zip(rows, [*guesses[sequence], None], strict=True):
                    if self._extend(branch, logits) != guessed or branch.stop:
                        break
                if branch.stop:
                    del branches[sequence]
                    text = b"".join(map(self.session.model.piece, branch.tokens)).decode(errors="replace")
                    yield Candidate(text.strip().split("\n")[0], branch.stop, float(np.mean(branch.log_probabilities)))

    def _guess(self, branch: Branch) -> list[int]:
        sources = [self.draft] if branch is self._best else [self._best.tokens, self.draft]
        return guess_next(branch.tokens, sources, self.bans) if self.draft else []

    def _extend(self, branch: Branch, logits: Logits) -> int:
        logits[[*self.suppressed, *self.bans.after(branch.tokens)]] = -np.inf
        for wanted, gain in self.logit_bias.after(branch.tokens).items():
            logits[wanted] += gain
        logits -= logits.max()
        logits -= np.log(np.exp(logits).sum())
        token = int(logits.argmax()) if self.chance is None else _sample(logits, self.chance)
        if branch is self._best:
            self._steps.append(logits)
        branch.log_probabilities.append(float(logits[token]))
        model = self.session.model
        if model.is_control(token):
            branch.stop = "end"
            return token
        branch.tokens.append(token)
        if b"\n" in model.piece(token) and any(model.piece(earlier).strip() for earlier in branch.tokens):
            branch.stop = "end"
        elif len(branch.tokens) >= self.longest:
            branch.stop = "length"
        return token

    def _word(self, token: int) -> str:
        return "".join(filter(str.isalnum, self.session.model.piece(token).decode(errors="ignore").lower()))


def _sample(log_probabilities: Logits, chance: np.random.Generator) -> int:
    likely = np.flatnonzero(log_probabilities >= log_probabilities.max() + np.log(_LEAST_SHARE_OF_BEST))
    weights = np.exp(log_probabilities[likely].astype(np.float64) / _TEMPERATURE)
    return int(chance.choice(likely, p=weights / weights.sum()))
