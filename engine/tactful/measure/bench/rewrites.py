"""Checked rewrites, beside the paper's recipe and beside ourselves."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from tactful.core.errors import BadInput, TactfulError
from tactful.core.generation import Request, Selection
from tactful.core.threads import thread_count
from tactful.engine import Engine
from tactful.measure.bench.commands import Answered, rewriter
from tactful.measure.bench.figures import Figure, Target, milliseconds, seconds, turn_about
from tactful.measure.bench.setting import Bench
from tactful.measure.bench.texts import rude_drafts
from tactful.models.installed import ALL_LAYERS, GPU_LAYERS, find_generator
from tactful.worker import jobs

_PAPERS_SELECTION = Selection(count=10, strategy="similar")
_PASSAGES = 10

Rounds = list[list[Answered]]


def first_rewrite(bench: Bench) -> list[Figure]:
    with contextlib.closing(Engine()) as engine, _papers_recipe(engine, bench) as recipe:
        return [
            _first_rewrite("First checked rewrite, swearing and insults", _flagged_drafts(bench), 8, recipe, bench),
            _first_rewrite("First checked rewrite, implied rudeness", _flagged_drafts(bench, False), 3, recipe, bench),
        ]


def _first_rewrite(name: str, drafts: Iterator[str], goal: int, recipe: Callable[[str], float], bench: Bench) -> Figure:
    ours: Rounds = []
    theirs = []
    for _ in bench.each_round("Timing first rewrites"):
        with rewriter(1) as rewrite:
            turns = [
                turn_about(turn, partial(rewrite, draft), partial(recipe, draft))
                for turn, draft in enumerate(itertools.islice(drafts, bench.drafts))
            ]
        ours.append([answer for answer, _ in turns])
        theirs.append(sum(elapsed for _, elapsed in turns) / len(turns))
    note = f"Offered: {_offered(ours)} of {bench.rounds * bench.drafts}."
    times = milliseconds_for(1, ours), milliseconds(theirs)
    return Figure(name, "ms", *times, Target("at least", goal), note)


def three_rewrites(bench: Bench) -> list[Figure]:
    together: Rounds = []
    single: Rounds = []
    drafts = _flagged_drafts(bench)
    for _ in bench.each_round("Timing three rewrites"):
        with rewriter(3) as three, rewriter(1) as one:
            turns = [
                turn_about(turn, partial(three, draft), partial(one, draft))
                for turn, draft in enumerate(itertools.islice(drafts, bench.drafts))
            ]
        together.append([answer for answer, _ in turns])
        single.append([answer for _, answer in turns])
    note = f"Offered: {_offered(together)} of {3 * bench.rounds * bench.drafts}."
    target = Target("at least", 1.5)
    return [
        Figure("Three checked rewrites", "ms", milliseconds_for(3, together), milliseconds_for(3, single), target, note)
    ]


def long_rewrite(bench: Bench) -> list[Figure]:
    whole, apart, edited = [], [], []
    drafts = _flagged_drafts(bench)
    for number in bench.each_round("Timing long rewrites"):
        *passages, replacement = itertools.islice(drafts, _PASSAGES + 1)
        with rewriter(1) as at_once, rewriter(1) as one_by_one:
            long, short = turn_about(
                number,
                partial(_mean_seconds, at_once, ["\n\n".join(passages)]),
                partial(_mean_seconds, one_by_one, passages),
            )
            edited.append(at_once("\n\n".join([replacement, *passages[1:]])).seconds)
        whole.append(long)
        apart.append(short)
    return [
        Figure(
            "Rewrite ten passages, against one",
            "ms",
            milliseconds(whole),
            milliseconds(apart),
            Target("at most", 11),
            is_speed_up=False,
        ),
        Figure("Rewrite again after editing one of ten", "ms", milliseconds(edited), milliseconds(whole)),
    ]


def generator_file(engine: Engine) -> Path:
    model = find_generator(None, engine.profile)
    if model.gguf_file is None:
        raise BadInput(f"The baselines need a GGUF, and {model.name} is in use. Choose one with `tactful models use`.")
    return model.gguf_file


@contextlib.contextmanager
def _papers_recipe(engine: Engine, bench: Bench) -> Iterator[Callable[[str], float]]:
    """Its seconds for a draft. It keeps the instruction's cache, and its retrieval is left out of the time."""
    from llama_cpp import Llama

    from tactful.runtimes.llama import prompts

    path, threads = str(generator_file(engine)), thread_count()
    layers = engine.profile.setting(GPU_LAYERS, ALL_LAYERS)
    model = Llama(path, n_ctx=2048, n_gpu_layers=layers, n_threads=threads, n_threads_batch=threads, verbose=False)

    def recipe(draft: str) -> float:
        examples = engine.retriever().find(draft, "light", _PAPERS_SELECTION, report=bench.report)
        prompt = prompts.plain(Request("light", draft, examples=examples))
        return seconds(partial(model.create_completion, prompt, max_tokens=64, temperature=0, stop=["\n"]))

    with contextlib.closing(model):
        recipe("Hello.")
        yield recipe


def _flagged_drafts(bench: Bench, on_words: bool = True) -> Iterator[str]:
    """A draft that is not flagged would cost us nothing, and a missing index would be charged to some draft."""
    with contextlib.closing(Engine()) as engine:
        jobs.index_examples(engine, bench.report)
        found = {draft: engine.check(draft).findings for draft in rude_drafts()}
    kinds = {draft: any(finding.on_words for finding in findings) for draft, findings in found.items() if findings}
    return itertools.cycle([draft for draft, has_words in kinds.items() if has_words == on_words])


def milliseconds_for(count: int, rounds: Rounds) -> list[float]:
    """For `count` checked rewrites, in each round. Time that gave none is charged to those that were offered."""
    if not all(_offered([answers]) for answers in rounds):
        raise TactfulError("In one round, no rewrite passed its checks. Give --drafts a higher number.")
    return milliseconds([count * sum(answer.seconds for answer in answers) / _offered([answers]) for answers in rounds])


def _offered(rounds: Rounds) -> int:
    return sum(answer.rewrites for answers in rounds for answer in answers)


def _mean_seconds(rewrite: Callable[[str], Answered], drafts: Sequence[str]) -> float:
    return sum(rewrite(draft).seconds for draft in drafts) / len(drafts)
