"""The first code that runs in an installed Tactful, and in each of its children."""

import contextlib
import ctypes
import os
import subprocess
import sys
from pathlib import Path

BUNDLE = Path(__file__).parent
OLD_PROCESSOR = (
    "This processor is too old for Tactful, which needs the SSE4.2 instructions. "
    "In a virtual machine, choose a newer processor type in its settings."
)


def main() -> int:
    if not _is_processor_supported():
        _alert(OLD_PROCESSOR)
        return 2
    if sys.platform == "linux":
        _adapt_to_linux()
    # Otherwise transformers loads no model without `kernels`, which downloads code and is not bundled.
    os.environ["USE_HUB_KERNELS"] = "NO"

    from tactful_desktop import launch

    return launch.main()


def _is_processor_supported() -> bool:
    """NumPy and Qt need SSE4.2. llama.cpp's back end for it scores 0 without, and is safe to ask on any processor."""
    if sys.platform == "darwin":
        return True
    name = "ggml-cpu-sse42.dll" if sys.platform == "win32" else "libggml-cpu-sse42.so"
    return bool(ctypes.CDLL(str(BUNDLE / "llama_cpp" / "lib" / name)).ggml_backend_score())


def _alert(message: str) -> None:
    """With no command, nobody may be reading a terminal, and Qt cannot be used."""
    print(f"tactful: {message}", file=sys.stderr)
    if sys.argv[1:]:
        return
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, "Tactful", 0x10)
    else:
        with contextlib.suppress(OSError):
            subprocess.call(["notify-send", "Tactful", message], env=os.environ | {"LD_LIBRARY_PATH": ""})


def _adapt_to_linux() -> None:
    # The window draws without OpenGL, and the system's drivers may need newer libraries than the bundled ones.
    os.environ.setdefault("QT_XCB_GL_INTEGRATION", "none")
    if not Path("/etc/fonts/fonts.conf").exists():
        os.environ.setdefault("FONTCONFIG_FILE", str(BUNDLE / "fonts" / "fonts.conf"))


if __name__ == "__main__":
    sys.exit(main())
