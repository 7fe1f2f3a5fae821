"""Ask where to save a file whose format is told by the end of its name."""

import re
from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from tactful_desktop.widgets import plain

TABLES = "CSV (*.csv);;Excel (*.xlsx);;JSON Lines (*.jsonl);;TSV (*.tsv)"

_SUFFIX = re.compile(r"\.\w+")


def ask_target(parent: QWidget, title: str, suggested: Path, kinds: str = TABLES) -> Path | None:
    """A name of none of these kinds gets the suffix of the chosen one, which not every system's dialog adds."""
    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(suggested), kinds)
    if not chosen:
        return None
    if Path(chosen).suffix.lower() in _SUFFIX.findall(kinds):
        return Path(chosen)
    target = Path(chosen + _SUFFIX.findall(kind or kinds)[0])
    question = QCoreApplication.translate("Saving", "Replace {0}?").format(target.name)
    if target.exists() and not plain.confirm(parent, question, "", QCoreApplication.translate("Saving", "Replace")):
        return None
    return target
