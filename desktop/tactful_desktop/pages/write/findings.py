"""A card for each underline."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from tactful.core.checks import Finding
from tactful_desktop.widgets import plain
from tactful_desktop.widgets.reasons import translated


class FindingCard(QFrame):
    """Cards are filled again as the writer types, since making one takes a while."""

    # Each gives the card.
    ignored = Signal(object)
    located = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.words = ""
        self.finding: Finding | None = None
        self._words, self.reason = plain.label(role="strong"), plain.label(role="muted")
        tip = self.tr("Never flag this wording again")
        self.ignore = plain.button(self.tr("Ignore"), lambda: self.ignored.emit(self), "quiet", tip=tip)
        self.setProperty("role", "card")
        layout = plain.row(plain.column(self._words, self.reason, gap=2), self.ignore)
        layout.setStretch(0, 1)
        layout.setContentsMargins(14, 10, 10, 10)
        self.setLayout(layout)

    def fill(self, finding: Finding, words: str) -> None:
        self.finding, self.words = finding, words
        self._words.setText(f"“{plain.shortened(words, 90)}”")
        self.reason.setText(translated(finding.reason))
        self.ignore.setAccessibleName(self.tr("Ignore “{0}”").format(plain.shortened(words)))

    def mousePressEvent(self, event: object) -> None:
        self.located.emit(self)
