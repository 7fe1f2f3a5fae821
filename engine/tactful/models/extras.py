"""The two optional models that PyTorch prepares. Each has a module of its own, and a folder with no manifest."""

from pathlib import Path
from typing import NamedTuple, Protocol

from tactful.core.progress import Report
from tactful.models import detoxify, gedi
from tactful.models.catalogue import DETOXIFY, GEDI


class Preparer(Protocol):
    """The caller of `prepare` or `remove` holds the model's lock, which cannot be taken twice.

    `remove` returns whether the user had anything of the model to remove.
    """

    def is_prepared(self) -> bool: ...
    def prepare(self, report: Report) -> None: ...
    def remove(self) -> bool: ...
    def folder(self) -> Path: ...
    def prepared_folder(self) -> Path: ...
    def download_bytes(self) -> int: ...


class Extra(NamedTuple):
    module: Preparer
    title: str
    summary: str
    licence: str


EXTRAS = {
    DETOXIFY: Extra(
        detoxify, "Detoxify", "Another source of the six toxicity scores. Needs the 'detoxify' extra.", "Apache-2.0"
    ),
    GEDI: Extra(gedi, "GeDi", "Steers a reply's tone word by word. Needs the 'gedi' extra.", "MIT, Apache-2.0"),
}
