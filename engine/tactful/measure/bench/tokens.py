"""Our tokens per second, beside llama.cpp's own benchmark. Both run on the CPU."""

import contextlib
import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tactful.core.threads import thread_count
from tactful.engine import Engine
from tactful.measure.bench.commands import output_of
from tactful.measure.bench.figures import Figure, seconds, turn_about
from tactful.measure.bench.rewrites import generator_file
from tactful.measure.bench.setting import Bench
from tactful.measure.bench.texts import rude_drafts
from tactful.runtimes.llama.native import Line, Model, Session

_READ = 128
_WRITTEN = 32
_REPEATS = 2


def tokens(bench: Bench) -> list[Figure]:
    with contextlib.closing(Engine()) as engine:
        path = generator_file(engine)
    program = shutil.which("llama-bench")
    with contextlib.closing(Model(path)) as model, contextlib.closing(Session(model)) as session:
        session.reserve(_READ)
        ours = partial(_our_rates, session, model.tokenize(" ".join(rude_drafts())))
        ours()
        theirs: Callable[[], list[float]] = partial(_their_rates, program, path) if program else list
        turns = [turn_about(number, ours, theirs) for number in bench.each_round("Timing tokens")]
    note = "" if program else "No baseline: llama-bench is not on PATH."
    return [
        Figure(
            name,
            "tokens/s",
            [own[place] for own, _ in turns],
            [other[place] for _, other in turns if other],
            note=note,
            is_speed_up=False,
        )
        for place, name in enumerate([f"Read a prompt of {_READ} tokens", "Write one token at a time"])
    ]


def _our_rates(session: Session, text: list[int]) -> list[float]:
    reading = writing = 0.0
    for _ in range(_REPEATS):
        # The two begin differently, so neither finds anything in the session's cache.
        reading += seconds(partial(session.logits, {0: Line(text[:_READ])}))
        writing += seconds(lambda: [session.logits({0: Line(text[1 : 2 + step])}) for step in range(_WRITTEN)])
    return [_REPEATS * _READ / reading, _REPEATS * _WRITTEN / writing]


def _their_rates(program: str, path: Path) -> list[float]:
    options = f"-p {_READ} -n {_WRITTEN} -r {_REPEATS} -t {thread_count()} -ngl 0 -o json".split()
    return [float(test["avg_ts"]) for test in json.loads(output_of([program, "-m", path, *options]))]
