"""The installed command on a real X server, driven from outside."""

import contextlib
import json
import os
import random
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from support import TACTFUL, assert_refused, run_tactful
from tactful.store.draft_list import ListedDraft
from tactful.store.profile import Profile
from tactful_desktop.commands import display

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs an X server")

RUDE = "Fix the fucking build today."
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""}


def until(condition):
    for _ in range(1200):
        if result := condition():
            return result
        time.sleep(0.1)
    pytest.fail("waited in vain")


class Desktop:
    def __init__(self):
        self.started = []
        self.environment = {name: value for name, value in os.environ.items() if name not in NO_DISPLAY}
        server = self.start("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
        self.environment["DISPLAY"] = f":{int(server.stdout.readline())}"
        self.start("openbox")
        until(lambda: self.run("xdotool", "get_num_desktops"))

    def start(self, *command):
        self.started.append(subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE))
        return self.started[-1]

    def run(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=60).stdout

    def await_title(self, title):
        until(lambda: self.run("xdotool", "getactivewindow", "getwindowname").strip() == title)

    def clipboard(self):
        return self.run("xclip", "-o", "-selection", "clipboard")

    def put_on_clipboard(self, text):
        self.start("sh", "-c", 'printf %s "$0" | xclip -quiet -selection clipboard 2>&1', text)
        until(lambda: self.clipboard() == text)


@pytest.fixture
def desktop(home):
    desktop = Desktop()
    yield desktop
    for process in reversed(desktop.started):
        process.terminate()
        process.wait(30)
        process.stdout.close()


def stored_texts():
    with contextlib.closing(Profile()) as profile:
        return {draft.value["text"] for draft in profile.draft_list.all() if not draft.is_copy}


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_from_typing_to_the_clipboard_and_through_a_kill(ready_home, desktop):
    tactful = desktop.start(TACTFUL)
    desktop.await_title("Tactful")
    desktop.run("xdotool", "type", RUDE)
    desktop.run("xdotool", "key", "ctrl+Return", "ctrl+shift+c")
    copied = until(desktop.clipboard)
    assert "build" in copied and "fucking" not in copied
    children = psutil.Process(tactful.pid).children()
    assert len(children) >= 2
    assert not [part.path for child in children for part in child.memory_maps() if "PySide6" in part.path]
    assert not [part.path for part in psutil.Process(tactful.pid).memory_maps() if "onnxruntime" in part.path]
    until(lambda: stored_texts() == {copied})
    tactful.kill()
    tactful.wait()
    until(lambda: all(map(has_ended, children)))
    tactful = desktop.start(TACTFUL)
    desktop.await_title("Tactful")
    desktop.run("xdotool", "type", " Now.")
    desktop.run("xdotool", "key", "ctrl+a", "ctrl+c")
    assert until(desktop.clipboard) == f"{copied} Now."
    desktop.run("xdotool", "key", "ctrl+q")
    assert tactful.wait(60) == 0


def test_kills_at_random_moments_lose_no_draft(desktop):
    """Each round saves one more draft, and is killed while it types the next."""
    chance, kept = random.Random(0), set()
    for number in range(3):
        tactful = desktop.start(TACTFUL)
        desktop.await_title("Tactful")
        desktop.run("xdotool", "key", "ctrl+n", "type", f"Draft {number}")
        kept.add(f"Draft {number}")
        until(lambda: kept <= stored_texts())
        desktop.run("xdotool", "key", "ctrl+n", "type", "x" * chance.randint(1, 120))
        tactful.kill()
        tactful.wait()
        assert kept <= stored_texts()
        until(lambda: not desktop.run("xdotool", "search", "--onlyvisible", "--name", "Tactful"))


def test_a_second_launch_and_the_global_shortcut_reach_the_first(desktop, tmp_path):
    first = desktop.start(TACTFUL)
    desktop.await_title("Tactful")
    # The window shows before the shortcut is registered. A saved draft proves that the start is over.
    desktop.run("xdotool", "type", "Mine.")
    until(lambda: stored_texts() == {"Mine."})
    desktop.run("xdotool", "getactivewindow", "windowminimize", "--sync")
    desktop.put_on_clipboard("Thank you")
    desktop.run("xdotool", "key", "ctrl+alt+r")
    desktop.await_title("Tactful: quick rewrite")
    desktop.run("xdotool", "type", " very much.")
    desktop.run("xdotool", "key", "Return")
    until(lambda: desktop.clipboard() == "Thank you very much.")
    until(lambda: not desktop.run("xdotool", "search", "--onlyvisible", "--name", "quick rewrite"))
    (tmp_path / "Zoë's notes.txt").write_text("From a file.")
    assert desktop.start(TACTFUL, "window", tmp_path / "Zoë's notes.txt").wait(60) == 0
    desktop.await_title("Tactful")
    until(lambda: desktop.run("xdotool", "key", "ctrl+shift+c") or desktop.clipboard() == "From a file.")
    assert desktop.start(TACTFUL, "popup").wait(60) == 0
    desktop.await_title("Tactful: quick rewrite")
    first.terminate()
    assert first.wait(60) == 0


def test_a_lone_popup_without_streams_stays_until_its_text_is_no_longer_on_the_clipboard(desktop):
    desktop.put_on_clipboard("Thank you")
    popup = desktop.start("sh", "-c", 'exec "$0" popup <&- >&- 2>&-', TACTFUL)
    desktop.await_title("Tactful: quick rewrite")
    desktop.run("xdotool", "key", "period", "Return")
    until(lambda: not desktop.run("xdotool", "search", "--onlyvisible", "--name", "Tactful"))
    assert desktop.clipboard() == "Thank you."
    desktop.put_on_clipboard("Something else")
    assert popup.wait(60) == 0


def test_no_display_is_a_message():
    assert_refused(run_tactful(env=NO_DISPLAY), "no display", "tactful check")


def test_a_display_that_is_not_there_is_a_message(tmp_path):
    assert_refused(
        run_tactful("popup", env=NO_DISPLAY | {"DISPLAY": str(tmp_path / "gone")}), "Cannot open the display"
    )


def test_missing_libraries_are_named_with_their_packages(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program: program == "apt-get")
    libraries = ["libxcb-cursor.so.0", "libEGL.so.1", "libxkbcommon-x11.so.0", "libgssapi_krb5.so.2"]
    packages = "libxcb-cursor0 libegl1 libxkbcommon-x11-0 libgssapi-krb5-2"
    assert f"sudo apt-get install {packages}\n" in display.install_advice(libraries)


def test_commands_without_a_window_never_import_qt():
    done = run_tactful("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "popup" in done.stdout and "bench-window" not in done.stdout
    assert "tactful_desktop.launch" in done.stderr and "PySide6" not in done.stderr


def test_the_benchmark_reports_without_touching_the_users_draft(ready_home):
    with contextlib.closing(Profile()) as profile:
        mine = ListedDraft("mine", {"text": "Mine."}, 0)
        profile.draft_list.save(mine)
        done = run_tactful("bench-window", "--words", 2000, env=NO_DISPLAY)
        assert done.returncode == 0, done.stderr
        assert profile.draft_list.all() == [mine]
    figures = json.loads(done.stdout)
    assert figures["launch_to_typing_seconds"] > 0 and figures["memory_bytes"] > 300_000_000
    assert not list(ready_home.glob("bench-*"))
