"""start.py, run in a clone of a tiny stand-in project. CI runs it on the real one."""

import ast
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

import start

# A build back end with no dependencies lets the real pip install with no network.
PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import shutil

def build_editable(folder, *settings, **more):
    shutil.copy("stand_in-1-py3-none-any.whl", folder)
    return "stand_in-1-py3-none-any.whl"

build_wheel = build_editable
"""
WHEEL = {
    "stand_in.py": (
        "import os, sys\n"
        "def main():\n"
        "    print('ran', ascii(sys.argv[1:]))\n"
        "    return int(os.environ.get('SETUP_STATUS', 0)) if sys.argv[1:] == ['setup'] else 7\n"
    ),
    "stand_in-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: stand-in\nVersion: 1\n",
    "stand_in-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "stand_in-1.dist-info/entry_points.txt": "[console_scripts]\ntactful = stand_in:main\n",
    "stand_in-1.dist-info/RECORD": "",
}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="These are Linux's packages")


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "my clöne"
    folder.mkdir()
    shutil.copy(start.__file__, folder)
    (folder / "pyproject.toml").write_text(PYPROJECT)
    (folder / "backend.py").write_text(BACKEND)
    with zipfile.ZipFile(folder / "stand_in-1-py3-none-any.whl", "w") as wheel:
        for name, content in WHEEL.items():
            wheel.writestr(name, content)
    return folder


def run_start(clone, *arguments, **variables):
    command = [sys.executable, clone / "start.py", *arguments]
    variables = os.environ | {"PIP_NO_INDEX": "1"} | variables
    return subprocess.run(command, env=variables, capture_output=True, text=True, errors="replace", check=False)


def test_it_installs_once_fetches_until_that_works_and_passes_arguments_on(clone):
    first = run_start(clone, "check", "two words")
    assert (first.returncode, first.stdout) == (7, "ran ['check', 'two words']\n"), first.stderr
    assert "Installing" in first.stderr
    assert "setup" not in first.stderr

    without_network = run_start(clone, SETUP_STATUS="2")
    assert (without_network.stdout, without_network.stderr) == ("ran []\n", "ran ['setup']\n")
    assert run_start(clone).stderr == "ran ['setup']\n"
    assert run_start(clone).stderr == ""

    (clone / "pyproject.toml").write_text(PYPROJECT + "this is not TOML")
    for _ in range(2):
        broken = run_start(clone)
        assert (broken.returncode, broken.stdout) == (2, "")
        assert "The install failed" in broken.stderr


def test_the_models_are_prepared_again_when_the_catalogue_changes(tmp_path, monkeypatch):
    catalogue, setups = tmp_path / "models" / "tactful_models" / "catalogue.toml", []
    for path in (catalogue, start.program(tmp_path / ".venv", "python")):
        path.parent.mkdir(parents=True)
        path.touch()
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(subprocess, "call", lambda command, **options: setups.append(command) or 0)
    for modified, count in ((1, 1), (1, 1), (2, 2)):
        os.utime(catalogue, (modified, modified))
        start._fetch_models("project")
        assert len(setups) == count


def test_ci_installs_pythons_headers_only_where_they_are_missing(tmp_path, monkeypatch, capsys):
    [listing] = re.findall(r"packages=\$\(python3 -c '(.*?)'\)", (start.ROOT / ".ci" / "run").read_text(), re.DOTALL)
    monkeypatch.setattr(start.sysconfig, "get_path", lambda name: tmp_path)
    exec(listing, {})
    assert start.HEADERS.apt in capsys.readouterr().out.split()
    (tmp_path / "Python.h").touch()
    exec(listing, {})
    assert start.HEADERS.apt not in capsys.readouterr().out.split()


def test_a_folder_that_is_not_an_environment_is_left_alone(clone):
    (clone / ".venv").mkdir()
    (clone / ".venv" / "notes.txt").write_text("mine")
    done = run_start(clone, "check")
    assert done.returncode == 2
    assert "Move it away" in done.stderr
    assert [path.name for path in (clone / ".venv").iterdir()] == ["notes.txt"]


@linux_only
def test_all_that_is_missing_is_named_with_one_command(clone, tmp_path):
    done = run_start(clone, "--test", PATH=str(tmp_path), CXX="")
    assert done.returncode == 2
    assert "Missing: a C++ compiler, xvfb-run" in done.stderr
    assert "apt-get install -y build-essential xvfb xauth" in done.stderr
    assert not (clone / ".venv").exists()


@linux_only
@pytest.mark.parametrize(("manager", "command"), [("dnf", "dnf install -y rpm"), ("pacman", "pacman -S --needed arch")])
def test_a_missing_library_is_named_for_the_systems_package_manager(manager, command, tmp_path, monkeypatch, capsys):
    (tmp_path / manager).touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    libraries = [start.Need("libc.so.6", "a", "b", "c"), start.Need("libabsent.so.9", "deb", "rpm", "arch")]
    with pytest.raises(SystemExit):
        start.require(compiler=False, libraries=libraries)
    assert capsys.readouterr().err == f"Missing: libabsent.so.9.\nInstall with: sudo {command}\n"


def test_an_old_python_can_read_the_file_and_is_told_what_to_install(monkeypatch, capsys):
    ast.parse((start.ROOT / "start.py").read_bytes(), feature_version=(3, 7))
    monkeypatch.setattr(start, "OLDEST_PYTHON", (9, 0))
    with pytest.raises(SystemExit):
        start.main([])
    message = capsys.readouterr().err
    assert "or newer" in message
    assert "install" in message or "pacman" in message


def test_compiling_keeps_vector_instructions_on(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    assert "SOURCE_DATE_EPOCH" not in start.compiling_environment()
