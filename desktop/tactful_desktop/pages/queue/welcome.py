"""What the page shows before there is a queue."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tactful_desktop.widgets import plain


class Welcome(QWidget):
    def __init__(self, choose_file: Callable[[], object], choose_folder: Callable[[], object]) -> None:
        super().__init__()
        texts = [
            plain.label(self.tr("Review comments, worst first"), "title"),
            plain.label(self.tr("Drop an export here. It is scored on this computer, and nothing is uploaded.")),
            plain.label(
                self.tr(
                    "Exports from Discord, Reddit, YouTube, Telegram and Twitch, or any CSV, TSV, Excel, JSON or text "
                    "file, compressed or in a folder."
                ),
                "muted",
            ),
        ]
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        file = plain.button(self.tr("Choose a file…"), choose_file, "primary")
        buttons = plain.row(None, file, plain.button(self.tr("Choose a folder…"), choose_folder), None)
        plain.lay_out(self, None, *texts, buttons, None, margin=60, gap=14)
        self.setFocusProxy(file)
