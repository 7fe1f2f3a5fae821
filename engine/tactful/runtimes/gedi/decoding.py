"""Write a batch of candidates token by token, with cached keys and values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np
import torch
from transformers import DynamicCache

from tactful.core.generation import Candidate
from tactful.runtimes.bans import Bans
from tactful.runtimes.gedi.discriminators import Listening
from tactful.runtimes.gedi.network import END, Network, Tensor
from tactful.runtimes.gedi.steering import Settings, discourage_repeats, sample, steer


@dataclass
class Writing:
    # With none, the likeliest token is taken.
    chance: np.random.Generator | None
    tokens: list[int] = field(default_factory=list)
    log_probabilities: list[float] = field(default_factory=list)


@dataclass
class Decoder:
    network: Network
    settings: Settings
    bans: Bans
    # None leaves the generator unsteered.
    listening: Listening | None
    shares: Sequence[float]

    def write(self, prompt: list[int], writings: list[Writing], on_step: Callable[[], None]) -> list[Candidate]:
        network, cache, going = self.network, DynamicCache(), writings
        hidden = network.hidden(self._tensor([prompt]), cache)[:, -1].expand(len(going), -1)
        cache.batch_repeat_interleave(len(going))
        for length in range(1, self.settings.longest + 1):
            on_step()
            self._extend(going, network.logits(hidden).log_softmax(-1))
            kept = [row for row, writing in enumerate(going) if writing.tokens[-1] != END]
            if not kept or length == self.settings.longest:
                break
            if len(kept) < len(going):
                cache.batch_select_indices(self._tensor(kept))
            going = [going[row] for row in kept]
            tokens = self._tensor([writing.tokens[-1] for writing in going])
            hidden = network.hidden(tokens[:, None], cache)[:, -1]
            if self.listening:
                self.listening.advance(self._tensor(kept), tokens)
        return [self._finished(writing) for writing in writings]

    def _extend(self, going: list[Writing], log_probabilities: Tensor) -> None:
        settings, own = self.settings, log_probabilities.cpu().numpy()
        allowed = own.copy()
        for row, writing in zip(allowed, going, strict=True):
            discourage_repeats(row, writing.tokens, settings)
            row[self.bans.after(writing.tokens) + [END] * (not writing.tokens)] = -np.inf
        if settings.pool:
            pools = np.argpartition(allowed, -settings.pool)[:, -settings.pool :].copy()
        else:
            pools = np.tile(np.arange(own.shape[1]), (len(going), 1))
        steering = []
        if self.listening and len(going[0].tokens) >= settings.unsteered_tokens:
            log_q = self.listening.log_q(torch.from_numpy(pools).to(self.network.device)).cpu().numpy()
            steering = list(zip(log_q, self.shares, strict=True))
        for row, (writing, pool) in enumerate(zip(going, pools, strict=True)):
            log_p = allowed[row, pool]
            for attribute_log_q, share in steering:
                log_p = steer(log_p, attribute_log_q[row], share * settings.omega, settings)
            token = int(pool[sample(log_p, settings, writing.chance) if writing.chance else log_p.argmax()])
            writing.tokens.append(token)
            writing.log_probabilities.append(float(own[row, token]))

    def _finished(self, writing: Writing) -> Candidate:
        text = " ".join(self.network.decode([token for token in writing.tokens if token != END]).split())
        return Candidate(text, "end" if writing.tokens[-1] == END else "length", fmean(writing.log_probabilities))

    def _tensor(self, values: Sequence[object]) -> Tensor:
        return torch.tensor(values, device=self.network.device)
