import os
import subprocess
import sys
import zipfile

from installers import environment


def test_pytorch_comes_alone_from_the_cpu_wheels_at_a_version_that_the_project_takes(tmp_path, monkeypatch):
    for version in ("2.6.0+cpu", "99.0+cpu"):
        with zipfile.ZipFile(tmp_path / f"torch-{version}-py3-none-any.whl", "w") as wheel:
            about = f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\nRequires-Dist: absent\n"
            wheel.writestr(f"torch-{version}.dist-info/METADATA", about)
            wheel.writestr(f"torch-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("TACTFUL_TORCH_WHEELS", str(tmp_path))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    pip = [sys.executable, "-m", "pip", "--isolated", "install", "--dry-run", "--ignore-installed"]
    assert "Would install torch-2.6.0+cpu\n" in subprocess.check_output(
        [*pip, *environment.cpu_torch_options()], text=True
    )
