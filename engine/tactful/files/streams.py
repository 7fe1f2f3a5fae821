"""The files inside a folder, an archive or a compressed file, as streams with limits."""

import bz2
import contextlib
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from tactful.core.errors import BadInput
from tactful.files.rows import LONGEST_ROW

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LARGEST_EXPANSION = 200
MOST_FILES = 100_000
# Small files may pack as tightly as they like.
_FREE_BYTES = 64_000_000
_DAMAGE = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, zstd.ZstdError)
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")


@dataclass(frozen=True)
class Member:
    """A file on the disk or, with `inside`, in a ZIP archive."""

    path: Path
    size: int
    inside: str = ""

    @property
    def name(self) -> str:
        return f"{self.path.name}/{self.inside}" if self.inside else self.path.name

    @property
    def is_compressed(self) -> bool:
        return self.name.lower().endswith(_COMPRESSED)

    @property
    def suffix(self) -> str:
        """The suffix under any compression."""
        name = PurePosixPath(self.name.lower())
        return name.with_suffix("").suffix if self.is_compressed else name.suffix


def members(path: Path) -> list[Member]:
    """Every file that `path` stands for, in order of name. Hidden files inside it are left out."""
    if not path.exists():
        raise BadInput(f"{path} does not exist. Check the name and the folder.")
    if not (path.is_file() or path.is_dir()):
        raise BadInput(f"{path} is not an ordinary file or folder. Save the content to a file first.")
    inner = (file for file in path.rglob("*") if file.is_file() and not _is_hidden(file.relative_to(path).parts))
    found: list[Member] = []
    for file in inner if path.is_dir() else [path]:
        found += _archived(file) if file.suffix.lower() == ".zip" else [Member(file, file.stat().st_size)]
        if len(found) > MOST_FILES:
            raise BadInput(f"{path.name} holds over {MOST_FILES:,} files. Choose a smaller part of it.")
    return sorted(found, key=lambda member: (member.path, member.inside))


class Stream:
    """Opens a member's content, as often as a reader needs to start over."""

    def __init__(self, member: Member, encoding: str, stack: contextlib.ExitStack) -> None:
        self.member = member
        self.position: Callable[[], int] = lambda: 0
        self._encoding = encoding
        self._stack = stack

    def binary(self) -> IO[bytes]:
        member = self.member
        raw = self._stack.enter_context(member.path.open("rb"))
        content: Any = raw
        start = 0
        if member.inside:
            archive = self._stack.enter_context(zipfile.ZipFile(raw))
            start = archive.getinfo(member.inside).header_offset
            try:
                content = self._stack.enter_context(archive.open(member.inside))
            except (*_DAMAGE, RuntimeError):
                raise BadInput(f"{member.name} is damaged, locked or packed unusually. Unpack it first.") from None
        self.position = lambda: member.size if raw.closed else max(0, min(member.size, raw.tell() - start))
        content = _decompressed(content, PurePosixPath(member.name.lower()).suffix)
        return raw if content is raw else io.BufferedReader(_Limited(content, self), 1 << 16)

    def text(self) -> IO[str]:
        return self._stack.enter_context(io.TextIOWrapper(self.binary(), self._encoding, newline=""))

    def lines(self) -> Iterator[str]:
        text = self.text()
        while line := text.readline(LONGEST_ROW + 1):
            if len(line) > LONGEST_ROW:
                raise too_long(self.member.name)
            yield line


def empty_file(name: str) -> BadInput:
    return BadInput(f"{name} is empty. Check that the export finished.")


def too_long(name: str) -> BadInput:
    return BadInput(f"{name} has a row over the limit of {LONGEST_ROW:,} characters. Remove that row, or split it.")


def require_sane_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(_FREE_BYTES, LARGEST_EXPANSION * packed):
        raise BadInput(
            f"{name} unpacks to over {LARGEST_EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it or save it as CSV first."
        )


class _Limited(io.RawIOBase):
    def __init__(self, content: IO[bytes], stream: Stream) -> None:
        self._content = content
        self._stream = stream
        self._unpacked = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        name = self._stream.member.name
        try:
            chunk = self._content.read(len(buffer))
        except _DAMAGE as error:
            raise BadInput(f"{name} is damaged or incomplete ({error}). Download or export it again.") from None
        self._unpacked += len(chunk)
        require_sane_expansion(name, self._stream.position(), self._unpacked)
        buffer[: len(chunk)] = chunk
        return len(chunk)


def _decompressed(content: IO[bytes], suffix: str) -> Any:
    if suffix in (".zst", ".zstd"):
        # Reddit's dumps use the longest window that the format has.
        return zstd.ZstdFile(content, options={zstd.DecompressionParameter.window_log_max: 31})
    openers: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
    return openers[suffix](content) if suffix in openers else content


def _archived(path: Path) -> list[Member]:
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise BadInput(f"{path.name} is damaged or is not a ZIP archive. Download or export it again.") from None
    require_sane_expansion(path.name, path.stat().st_size, sum(entry.file_size for entry in entries))
    return [
        Member(path, entry.compress_size, entry.filename)
        for entry in entries
        if not entry.is_dir() and not _is_hidden(PurePosixPath(entry.filename).parts)
    ]


def _is_hidden(parts: tuple[str, ...]) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in parts)
