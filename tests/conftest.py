import os
import shutil
from pathlib import Path

import pytest

from support import run_tactful
from tactful.models.catalogue import SMALL

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test starts as a new user with no models."""
    folder = tmp_path / "home"
    monkeypatch.setenv("TACTFUL_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def prepared_home():
    """The result of setting up the small generator, kept between runs because it downloads 2.5 GB."""
    folder = Path(os.environ.get("TACTFUL_TEST_HOME") or Path(__file__).parents[1] / "build" / "test-home")
    done = run_tactful("setup", "--model", SMALL, env={"TACTFUL_HOME": str(folder)}, timeout=1800)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def ready_home(home, prepared_home):
    """A user who has run `tactful setup`. Weights are hard links: replace one to damage it, never write into it."""
    shutil.copytree(prepared_home / "models", home / "models", copy_function=_link_if_large)
    shutil.copytree(prepared_home / "cache" / "indexes", home / "cache" / "indexes")
    return home


@pytest.fixture(scope="session")
def scorer():
    from tactful.scoring.scorer import Scorer

    return Scorer()


@pytest.fixture
def engine(ready_home):
    from tactful.engine import Engine

    engine = Engine()
    yield engine
    engine.close()


@pytest.fixture
def server(monkeypatch):
    """Stands in for the model hub, for this process and the commands that it runs."""
    from file_server import FileServer

    with FileServer() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


@pytest.fixture(scope="session")
def tiny_gguf(tmp_path_factory):
    """A real GGUF that loads at once and writes nonsense. Copy it before changing it."""
    from tiny_model import write_gguf

    return write_gguf(tmp_path_factory.mktemp("tiny"))


def _link_if_large(source, target):
    is_linkable = Path(source).stat().st_dev == Path(target).parent.stat().st_dev
    if is_linkable and Path(source).stat().st_size > 10_000_000:
        Path(target).hardlink_to(source)
    else:
        shutil.copy2(source, target)
