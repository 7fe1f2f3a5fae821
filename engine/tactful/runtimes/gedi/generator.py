"""The generator protocol on CounterGeDi. It takes no examples and no context."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from tactful.core.errors import BadModel, ModelMissing
from tactful.core.generation import Candidate, Request, Task, Tone
from tactful.core.progress import Progress, Report
from tactful.runtimes.bans import Bans
from tactful.runtimes.gedi.adapters import Adapter
from tactful.runtimes.gedi.decoding import Decoder, Writing
from tactful.runtimes.gedi.devices import Device
from tactful.runtimes.gedi.discriminators import Discriminators, Listening
from tactful.runtimes.gedi.network import Network
from tactful.runtimes.gedi.prompts import prompt_tokens, role_of
from tactful.runtimes.gedi.steering import PRESETS, REWRITING

_MOST_AT_ONCE = 8
_STYLE_TONES: dict[Task, Tone] = {"light": (("detox", 1.0),), "polite": (("polite", 0.5), ("detox", 0.5))}


class GediGenerator:
    def __init__(self, bases: Mapping[str, Path], adapters: Mapping[str, Path], discriminator_base: str) -> None:
        """Folders by the base's name, and files by the adapter's role. A base loads when it is first needed."""
        self.presets = dict(PRESETS)
        self._bases = bases
        self._adapters = {role: _read(path, role) for role, path in adapters.items()}
        self._discriminator_base = discriminator_base
        self._device = Device()
        self._networks: dict[str, Network] = {}
        self._discriminators: Discriminators | None = None

    @property
    def notices(self) -> tuple[str, ...]:
        return self._device.notices

    def close(self) -> None:
        self._networks.clear()
        self._discriminators = None

    def generate(self, request: Request, report: Report) -> Iterator[Candidate]:
        at_once = min(max(2, request.wanted), _MOST_AT_ONCE)
        for first in range(0, request.count, at_once):
            numbers = range(first, min(first + at_once, request.count))
            yield from self._device.run(partial(self._write, request, numbers, report), self.close)

    def strain(self, text: str, report: Report) -> float:
        return self._device.run(lambda: self._wearing(self._adapters[role_of("light")]).mean_loss(text), self.close)

    def _wearing(self, adapter: Adapter) -> Network:
        if adapter.base not in self._networks:
            self._networks[adapter.base] = self._load(adapter.base)
        self._networks[adapter.base].wear([adapter])
        return self._networks[adapter.base]

    def _write(self, request: Request, numbers: range, report: Report) -> list[Candidate]:
        progress = Progress(f"GeDi is writing on {self._device.title}")
        report(progress)
        adapter = self._adapters[role_of(request.task)]
        network = self._wearing(adapter)
        prompt = prompt_tokens(network, request.task, request.text)
        is_reply = request.task == "reply"
        settings = self.presets[request.preset] if is_reply else replace(REWRITING, longest=16 + len(prompt) * 3 // 2)
        tone = request.tone or _STYLE_TONES.get(request.task, ())
        # Each candidate has its own stream, so that it does not depend on how many are made with it.
        seed = [request.seed % 2**64, zlib.crc32(request.text.encode())]
        writings = [Writing(np.random.default_rng([*seed, n]) if n or is_reply else None) for n in numbers]
        bans = Bans(network, request.banned_words, "" if is_reply else request.text)
        with torch.no_grad():
            listening = self._listen(tone, len(writings)) if tone else None
            decoder = Decoder(network, settings, bans, listening, [share for _, share in tone])
            return decoder.write(prompt, writings, partial(report, progress))

    def _listen(self, tone: Tone, rows: int) -> Listening:
        self._discriminators = self._discriminators or Discriminators(self._load(self._discriminator_base))
        return Listening(self._discriminators, [self._adapters[name] for name, _ in tone], rows)

    def _load(self, base: str) -> Network:
        if base not in self._bases:
            raise ModelMissing(
                f"The adapter in use needs the base {base}, which is not downloaded. Run `tactful setup --model gedi`, "
                "or return to the shipped adapters with `tactful tune --reset`."
            )
        return Network(self._bases[base], self._device.name)


def _read(path: Path, role: str) -> Adapter:
    adapter = Adapter.read(path)
    if adapter.role != role:
        raise BadModel(f"{path} is not a {role} adapter. Remove it, or run `tactful tune --reset`.")
    return adapter
