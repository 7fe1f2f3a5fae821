"""The ranked list of people or of threads, above the comments of the one that is chosen."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from tactful.core.queues import Entry
from tactful.moderation.browsing import Listing
from tactful.moderation.people import Person
from tactful.moderation.threads import Thread
from tactful_desktop.pages.queue import words
from tactful_desktop.pages.queue.table import make_compact
from tactful_desktop.widgets import plain, theme

_GRAVEST, _TREND = 1, 2


class Ranking(QTableWidget):
    # A comment of the person or thread that the moderator moved to.
    chosen = Signal(int)

    def __init__(self, is_revealed: Callable[[Entry], bool]) -> None:
        super().__init__(0, 5)
        self._is_revealed, self._words = is_revealed, words.Words(self)
        self._comments: list[int] = []
        self._is_filling = False
        make_compact(self)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setResizeContentsPrecision(20)
        self.horizontalHeader().setSectionsClickable(False)
        self.currentCellChanged.connect(self._note_move)

    def show_listing(self, listing: Listing) -> None:
        is_people = listing.mode == "people"
        self.setAccessibleName(self.tr("People") if is_people else self.tr("Threads"))
        name, last = (self.tr("Author"), self.tr("Removed")) if is_people else (self.tr("Thread"), self.tr("People"))
        self.setHorizontalHeaderLabels([name, self.tr("Gravest"), self.tr("Trend"), self.tr("Flagged"), last])
        self._is_filling, self._comments = True, [row.comment for row in listing.ranking]
        self.setRowCount(len(listing.ranking))
        colors = theme.colors()
        for place, row in enumerate(listing.ranking):
            first, trend, count = self._person(row) if isinstance(row, Person) else self._thread(row)
            flagged = self.tr("{0} of {1}").format(f"{row.flagged:,}", f"{row.comments:,}")
            gravest = self._words.group(row.gravest) if row.gravest.is_flagged else ""
            items = list(map(QTableWidgetItem, (first, gravest, trend, flagged, f"{count:,}")))
            items[0].setToolTip(plain.tooltip(first))
            items[_GRAVEST].setForeground(QColor(words.group_color(row.gravest)))
            items[_TREND].setForeground(QColor(colors.good if row.trend < 0 else colors.warning))
            for column, item in enumerate(items):
                item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
                self.setItem(place, column, item)
        self.setCurrentCell(listing.place, 0)
        self._is_filling = False

    def move_by(self, rows: int) -> None:
        if self.isVisible() and 0 <= self.currentRow() + rows < self.rowCount():
            self.setCurrentCell(self.currentRow() + rows, 0)

    def keyboardSearch(self, search: str) -> None:
        """A letter that is no shortcut must not change whom the next decision is about."""

    def _person(self, person: Person) -> tuple[str, str, int]:
        name = self.tr("{0} (trusted)").format(person.name) if person.is_trusted else person.name
        return name, ("", self.tr("↑ Worse"), self.tr("↓ Better"))[person.trend], person.removed

    def _thread(self, thread: Thread) -> tuple[str, str, int]:
        opening = words.line(thread.first, self._is_revealed(thread.first), 100, from_start=True)
        parts = [thread.first.comment.thread_title or thread.first.comment.community.rpartition(" / ")[2], opening]
        if thread.attackers:
            said = self.tr("{0} people seem to turn on {1}") if thread.is_guessed else self.tr("{0} people turn on {1}")
            parts.insert(0, said.format(thread.attackers, plain.shortened(thread.target, 30)))
        trend = ("", self.tr("↑ Heating"), self.tr("↓ Cooling"))[thread.trend]
        return " · ".join(filter(None, parts)), trend, thread.people

    def _note_move(self, row: int, column: int, earlier_row: int) -> None:
        if not self._is_filling and row != earlier_row and row >= 0:
            self.chosen.emit(self._comments[row])
