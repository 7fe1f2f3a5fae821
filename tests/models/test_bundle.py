import json
import shutil
import sys
import zipfile
from dataclasses import replace

import pytest

from file_server import sha256
from support import ask, assert_refused, run_tactful, snapshot
from tactful.core.errors import BadInput, BadModel, ModelMissing
from tactful.models import detoxify, gedi, installed
from tactful.models.bundle import export_bundle, import_bundle
from tactful.models.catalogue import DEFAULT, EMBEDDER
from tactful.models.listing import list_models
from tactful.store.profile import Profile


def write_bundle(path, models, *, version=1, extra=(), compression=zipfile.ZIP_STORED):
    """`models` maps each name to its files' contents."""
    manifests = {
        name: {
            "format": 1,
            "repository": name,
            "revision": name,
            "files": {file: {"size": len(content), "sha256": sha256(content)} for file, content in files.items()},
        }
        for name, files in models.items()
    }
    members = {f"{name}/{file}": content for name, files in models.items() for file, content in files.items()}
    with zipfile.ZipFile(path, "w", compression) as archive:
        archive.writestr("bundle.json", json.dumps({"format": version, "models": manifests}))
        for name, content in (members | dict(extra)).items():
            archive.writestr(name, content)


def test_a_machine_with_no_network_rewrites_after_an_import(ready_home, server, tmp_path, monkeypatch):
    bundle, offline = tmp_path / "models.zip", tmp_path / "offline"
    assert run_tactful("models", "export", bundle).returncode == 0
    shutil.copytree(ready_home / "cache", offline / "cache")
    monkeypatch.setenv("TACTFUL_HOME", str(offline))
    assert run_tactful("models", "import", bundle).stdout == f"Imported {EMBEDDER}, {DEFAULT}.\n"
    assert ask("rewrite", "Fix the damn build before Friday.")["status"] == "rewritten"
    assert server.requests == []
    bundle.unlink()
    shutil.rmtree(offline)


def test_the_optional_models_travel_too(ready_home, tmp_path, monkeypatch):
    detoxify.folder().mkdir()
    for name in ("model.onnx", "tokenizer.json"):
        (detoxify.folder() / name).write_text(name)
    assert export_bundle(tmp_path / "models.zip", ["detoxify"]) == [EMBEDDER, "detoxify"]
    monkeypatch.setenv("TACTFUL_HOME", str(tmp_path / "offline"))
    import_bundle(tmp_path / "models.zip")
    assert (detoxify.folder() / "model.onnx").read_text() == "model.onnx"
    write_bundle(tmp_path / "gedi.zip", {"gedi": {"gpt2/config.json": b"{}"}})
    import_bundle(tmp_path / "gedi.zip")
    assert (gedi.folder() / "gpt2" / "config.json").read_text() == "{}"


def test_the_gedi_of_a_full_installer_is_listed_and_exported_from_where_it_lies(tmp_path, monkeypatch):
    # Spares the download of the embedder, which always goes along.
    monkeypatch.setattr("tactful.models.bundle.EMBEDDER", "gedi")
    for name in (gedi.SHIPPED_BASE, gedi.DISCRIMINATOR_BASE):
        monkeypatch.setitem(gedi.BASES, name, replace(gedi.BASES[name], size=1))
        folder = tmp_path / "app" / "models" / "gedi" / name
        folder.mkdir(parents=True)
        for file, size in {"model.safetensors": 1, "config.json": 1, "tokenizer.json": 1_355_256}.items():
            (folder / file).write_bytes(bytes(size))
    with monkeypatch.context() as installer:
        installer.setattr(sys, "frozen", True, raising=False)
        installer.setattr(sys, "_MEIPASS", str(tmp_path / "app"), raising=False)
        export_bundle(tmp_path / "models.zip", ["gedi"])
        listed = next(model for model in list_models(Profile()) if model.name == "gedi")
    monkeypatch.setenv("TACTFUL_HOME", str(tmp_path / "offline"))
    import_bundle(tmp_path / "models.zip")
    assert gedi.is_prepared()
    assert listed.disk_bytes > 0


def test_a_missing_or_damaged_model_is_not_exported(ready_home, tmp_path):
    with pytest.raises(ModelMissing, match="setup --model vicuna-7b"):
        export_bundle(tmp_path / "models.zip", ["vicuna-7b"])
    tokenizer = installed.embedder_folder() / "tokenizer.json"
    tokenizer.write_bytes(tokenizer.read_bytes().swapcase())
    with pytest.raises(BadModel, match="damaged"):
        export_bundle(tmp_path / "models.zip")
    assert list(tmp_path.iterdir()) == [ready_home]


def spoil(path, change):
    path.write_bytes(change(path.read_bytes()))


FAULTS = {
    "truncated": lambda path, good: spoil(path, lambda content: content[:-100]),
    "start cut off": lambda path, good: spoil(path, lambda content: content[100:]),
    "flipped": lambda path, good: spoil(path, lambda content: content[:-9000] + b"spoilt" + content[-8994:]),
    "empty": lambda path, good: path.write_bytes(b""),
    "no models": lambda path, good: write_bundle(path, {}),
    "newer": lambda path, good: write_bundle(path, good, version=2),
    "odd version": lambda path, good: write_bundle(path, good, version="1"),
    "swapped file": lambda path, good: write_bundle(
        path, good, extra={"vicuna-7b/a.gguf": good["vicuna-7b"]["a.gguf"][:-4] + b"oops"}
    ),
    "stowaway": lambda path, good: write_bundle(path, good, extra={"../../outside.json": b"{}"}),
    "compressed": lambda path, good: write_bundle(path, good, compression=zipfile.ZIP_DEFLATED),
    "climbing model": lambda path, good: write_bundle(path, good | {"../..": {"outside.json": b"{}"}}),
    "climbing file": lambda path, good: write_bundle(path, good | {"gedi": {"../../../outside.json": b"{}"}}),
    "pickle": lambda path, good: write_bundle(path, good | {"gedi": {"gpt2/pytorch_model.bin": b"."}}),
    "not a GGUF": lambda path, good: write_bundle(path, good | {"qwen3-4b": {"a.gguf": b"GGUF no"}}),
    "other embedder": lambda path, good: write_bundle(path, good | {EMBEDDER: {"model.onnx": b"no"}}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_bundle_is_refused_and_changes_nothing(fault, home, tmp_path, tiny_gguf):
    path, weights = tmp_path / "models.zip", tiny_gguf.read_bytes()
    write_bundle(path, {DEFAULT: {"old.gguf": weights}})
    assert import_bundle(path) == [DEFAULT]
    good = {DEFAULT: {"new.gguf": weights}, "vicuna-7b": {"a.gguf": weights}}
    write_bundle(path, good)
    FAULTS[fault](path, good)
    before, paths = snapshot(home / "models"), set(tmp_path.rglob("*"))
    with pytest.raises(BadInput, match="Nothing was changed"):
        import_bundle(path)
    assert snapshot(home / "models") == before
    assert set(tmp_path.rglob("*")) == paths
    assert installed.find_generator(None, Profile()).path.name == "old.gguf"


def test_the_command_refuses_what_is_not_a_bundle(tmp_path, tiny_gguf):
    assert_refused(run_tactful("models", "import", tiny_gguf), "not a bundle")
    assert_refused(run_tactful("models", "import", tmp_path), "not a file")
