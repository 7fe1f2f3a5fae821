"""Use the real window as a writer would, and time it."""

import itertools
import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from tactful.core.checks import Span
from tactful.core.errors import TactfulError, explain
from tactful.worker import jobs
from tactful_desktop.pages.write import WritePage
from tactful_desktop.shell.application import serve
from tactful_desktop.shell.shell import Shell

_WORDS, _IDLE_SECONDS, _TIMEOUT_SECONDS = 300, 5, 600
# A quick typist.
_KEY_SECONDS = 0.08
_THINGS = ("report", "schedule", "patch", "budget", "design", "invoice", "summary")
_CIVIL = (
    "I read the {} again this morning and added a few comments in the margin.",
    "Could you send the latest {} to the whole team before the meeting on Thursday?",
    "Thank you for taking the time to explain the {} to our new colleagues.",
)


def run_trial(launched_at: float, long_words: int) -> int:
    def begin(shell: Shell) -> None:
        try:
            print(json.dumps(_measure(shell, launched_at, long_words)), flush=True)
            QApplication.exit(0)
        except Exception as error:
            print(f"tactful: {explain(error)}", file=sys.stderr)
            QApplication.exit(2)

    return serve("window", on_open=lambda shell: QTimer.singleShot(0, partial(begin, shell)))


def _measure(shell: Shell, launched_at: float, long_words: int) -> dict[str, Any]:
    page: WritePage = shell.window.pages["write"]
    wait_until(shell.window.windowHandle().isExposed)
    type_keys(page, "H")
    page.editor.viewport().repaint()
    launch = time.time() - launched_at
    words = " ".join(sentence.format(thing) for thing in _THINGS for sentence in _CIVIL).split()
    page.editor.set_text(" ".join(itertools.islice(itertools.cycle(words), _WORDS)) + ".")
    draft = page.editor.text()
    _settle(page)
    highlights = [_highlight_delay(page, draft, f" Your {thing} is stupid.") for thing in _THINGS]
    stall, memory = _while_generating(page, draft)
    _settle(page)
    idle = _idle_cpu_percent()
    long_highlight, long_stall = _in_long_document(page, words, long_words)
    return {
        "launch_to_typing_seconds": round(launch, 3),
        "pause_to_highlight_ms": round(1000 * statistics.median(highlights), 1),
        "longest_stall_ms": round(1000 * stall, 1),
        "memory_bytes": memory,
        "idle_cpu_percent": round(idle, 2),
        "long_pause_to_highlight_ms": round(1000 * long_highlight, 1),
        "long_stall_ms": round(1000 * long_stall, 1),
        "platform": QApplication.platformName(),
    }


def _highlight_delay(page: WritePage, draft: str, ending: str) -> float:
    """From the last key of a sentence that the scorer has never seen until its underline is painted."""
    page.editor.set_text(draft)
    wait_until(lambda: not page.controller.live.pending)
    page.editor.moveCursor(page.editor.textCursor().MoveOperation.End)
    type_keys(page, ending)
    started = time.perf_counter()
    wait_until(lambda: not page.controller.live.pending)
    page.editor.viewport().repaint()
    delay = time.perf_counter() - started
    if not (
        page.controller.live.check and any(finding.end > len(draft) for finding in page.controller.live.check.findings)
    ):
        raise TactfulError(f"The window did not underline a rude sentence. {page.banner.text()}")
    return delay


def _in_long_document(page: WritePage, words: list[str], count: int) -> tuple[float, float]:
    """Type in the middle of one. Gives the median delay of a highlight, and the longest stall of the event loop."""
    sentences = " ".join(itertools.islice(itertools.cycle(words), count)).split(". ")
    paragraphs = (". ".join(sentences[start : start + 4]) for start in range(0, len(sentences), 4))
    page.editor.set_text("\n\n".join(f"Week {number}: {text}." for number, text in enumerate(paragraphs, 1)))
    middle = page.editor.text().find("\n", len(page.editor.text()) // 2)
    page.editor.select(Span(middle, middle))
    _settle(page)
    beats, delays = [time.perf_counter()], []

    def holds(condition: Callable[[], bool]) -> bool:
        beats.append(time.perf_counter())
        return condition()

    def is_past(moment: float) -> bool:
        return time.perf_counter() > moment

    for thing in _THINGS:
        for key in f" The {thing} is shit.":
            wait_until(partial(holds, partial(is_past, time.perf_counter() + _KEY_SECONDS)))
            type_keys(page, key)
        started = time.perf_counter()
        wait_until(partial(holds, lambda: page.controller.live.is_near_edit_checked))
        page.editor.viewport().repaint()
        delays.append(time.perf_counter() - started)
        if not page.editor.finding_at(page.editor.selection().start - 2):
            raise TactfulError(f"The window did not underline a rude word. {page.banner.text()}")
    wait_until(partial(holds, lambda: not page.controller.live.pending))
    return statistics.median(delays), max(later - earlier for earlier, later in itertools.pairwise(beats))


def _while_generating(page: WritePage, draft: str) -> tuple[float, int]:
    """The longest gap between two turns of the event loop, and the resident memory of all processes at the end."""
    page.editor.set_text(f"Only an idiot would ship this on Friday.\n\n{draft}\n\nFix the damn build before you go.")
    wait_until(lambda: not page.controller.live.pending)
    beats = [time.perf_counter()]

    def is_done() -> bool:
        beats.append(time.perf_counter())
        return not page.rewrites.running

    page.rewrites.ask()
    wait_until(is_done)
    drawn = time.perf_counter() + 0.5
    wait_until(lambda: is_done() and time.perf_counter() > drawn)
    if page.rewrites.failure:
        raise TactfulError(f"The window could not rewrite. {page.banner.text()}")
    stall = max(later - earlier for earlier, later in itertools.pairwise(beats))
    return stall, sum(map(_memory, _processes()))


def _memory(process: Any) -> int:
    """Processes share the large model's pages. Linux counts those once, and other systems in each process."""
    memory = process.memory_full_info() if sys.platform == "linux" else process.memory_info()
    return int(getattr(memory, "pss", memory.rss))


def _idle_cpu_percent() -> float:
    processes = _processes()

    def used() -> float:
        return sum(process.cpu_times().user + process.cpu_times().system for process in processes)

    before = used()
    rest(_IDLE_SECONDS)
    return 100 * (used() - before) / _IDLE_SECONDS


def _processes() -> list[Any]:
    import psutil

    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def type_keys(page: WritePage, text: str) -> None:
    for character in text:
        key = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_unknown, Qt.KeyboardModifier.NoModifier, character)
        QApplication.sendEvent(page.editor, key)


def _settle(page: WritePage) -> None:
    """Let what the window starts during a pause, such as loading the generator, come to its end."""
    wait_until(lambda: not page.controller.live.pending)
    rest(1)
    job = page.controller.bridge.start(partial(jobs.check, "Hello.", page.controller.bridge.policy), "generate")
    wait_until(lambda: not job.running)


def rest(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(condition: Callable[[], bool]) -> None:
    loop, deadline = QEventLoop(), time.monotonic() + _TIMEOUT_SECONDS
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)

    def look() -> None:
        if condition() or time.monotonic() > deadline:
            loop.quit()

    timer.timeout.connect(look)
    timer.start()
    loop.exec()
    timer.stop()
    if not condition():
        raise TactfulError("The window stopped answering.")
