"""A table of any length, which reads only the rows on screen."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from tactful.core.errors import StorageError
from tactful.core.queues import Entry, Group, Order
from tactful.store.queue import Queue
from tactful.store.queue_facts import Ids
from tactful.store.queue_view import View
from tactful_desktop.pages.queue import words
from tactful_desktop.widgets import theme
from tactful_desktop.widgets.tables import NO_PARENT, Index, selected_rows

SEVERITY, SCORE, AUTHOR, COMMENT, TIME, DECISION = range(6)
ORDERS: dict[int, Order] = {
    SEVERITY: "severity", SCORE: "score", AUTHOR: "author", TIME: "time", DECISION: "decision",
}  # fmt: skip

_PAGE_ROWS = 40
_PAGES_KEPT = 10
_DEEPEST_INDENT = 6
_UNSCORED = (Group.NOT_CHECKED, Group.SELF_HARM, Group.CHILD_SAFETY, Group.PERSONAL_DATA, Group.SCAM)
_Role = Qt.ItemDataRole


class QueueModel(QAbstractTableModel):
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.view: View | None = None
        # The label whose score is shown, if the filter has one.
        self.label: str | None = None
        self.is_revealed: Callable[[Entry], bool] = lambda entry: False
        self._queue: Queue | None = None
        self._pages: dict[int, list[Entry]] = {}
        self._words = words.Words(self)
        self._titles = (
            self.tr("Severity"), self.tr("Score"), self.tr("Author"), self.tr("Comment"),
            self.tr("Time (UTC)"), self.tr("Decision"),
        )  # fmt: skip

    def show_view(self, queue: Queue | None, view: View | None) -> None:
        self.beginResetModel()
        self._queue, self.view, self._pages = queue, view, {}
        self.endResetModel()

    def forget_rows(self) -> None:
        self._pages = {}

    def entry(self, place: int) -> Entry | None:
        if self._queue is None or self.view is None or not 0 <= place < len(self.view.rows):
            return None
        page, inside = divmod(place, _PAGE_ROWS)
        if page not in self._pages:
            if len(self._pages) >= _PAGES_KEPT:
                self._pages = {}
            try:
                self._pages[page] = self._queue.entries(self.view.rows[page * _PAGE_ROWS :][:_PAGE_ROWS].tolist())
            except StorageError as error:
                self._queue = None
                self.failed.emit(error)
                return None
        return self._pages[page][inside]

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.view.rows) if self.view and not parent.isValid() else 0

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return self._titles[section] if role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ForegroundRole) or not (entry := self.entry(index.row())):
            return None
        assert self.view
        group = Group(self.view.snapshot.groups[entry.id])
        if role == _Role.DisplayRole:
            return self._text(self.view, entry, group, index.row(), index.column())
        if entry.ruling.decision:
            return QColor(theme.colors().accent if index.column() == DECISION else theme.colors().muted)
        return QColor(words.group_color(group)) if index.column() == SEVERITY else None

    def _text(self, view: View, entry: Entry, group: Group, place: int, column: int) -> str:
        comment, verdict, ruling = entry.comment, entry.verdict, entry.ruling
        if column == SEVERITY:
            return self._words.group(group)
        # The score is of hostility, which says nothing of a cry for help or a scam.
        if column == SCORE and verdict.scores and group not in _UNSCORED:
            return f"{verdict.scores[self.label] if self.label else verdict.score:.0%}"
        if column == COMMENT:
            depth = min(view.depths.get(entry.id, 0), _DEEPEST_INDENT)
            indent = "\u2003" * (depth - 1) + "↳ " if depth else ""
            copies = f"×{view.copies[place]:,}  " if view.copies[place] > 1 else ""
            return indent + copies + words.line(entry, self.is_revealed(entry))
        if column == DECISION:
            decision = self._words.sanction(ruling.sanction) or self._words.decision(ruling.decision)
            return (decision if ruling.decision else "") + (" ✎" if ruling.note else "")
        return {AUTHOR: comment.author, TIME: words.when(comment.time, comment.is_time_estimated)}.get(column, "")


def make_compact(table: QTableView) -> None:
    """Whole rows of one line each."""
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setTabKeyNavigation(False)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 8)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


class QueueTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.rows = QueueModel()
        self.setModel(self.rows)
        self.setAccessibleName(self.tr("Comments"))
        make_compact(self)
        header = self.horizontalHeader()
        # A header that follows the selection visits every selected row each time it is painted.
        header.setSelectionModel(QItemSelectionModel(self.rows, self))
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.setSectionResizeMode(COMMENT, QHeaderView.ResizeMode.Stretch)
        widest = {
            SEVERITY: "Sexual harassment",
            SCORE: "Score▼",
            AUTHOR: "n" * 8,
            TIME: "0000-00-00 00:00",
            DECISION: "Decision",
        }
        for column, text in widest.items():
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance(text) + 20)

    @property
    def place(self) -> int:
        return self.currentIndex().row()

    def go_to(self, place: int) -> None:
        place = max(0, min(place, self.rows.rowCount() - 1))
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(self.rows.index(place, COMMENT), flags.ClearAndSelect | flags.Rows)
        # The next rows stay in sight.
        self.scrollTo(self.rows.index(min(place + 2, self.rows.rowCount() - 1), COMMENT))
        self.scrollTo(self.currentIndex())

    def keep_height(self, rows_above: int) -> None:
        """Scroll so that this many rows stand above the cursor."""
        self.doItemsLayout()
        self.updateGeometries()
        self.verticalScrollBar().setValue(self.place - rows_above)

    def selected_places(self) -> Ids:
        is_selected = np.zeros(self.rows.rowCount(), np.bool_)
        for rows in selected_rows(self):
            is_selected[rows] = True
        return np.flatnonzero(is_selected)

    def has_several_selected(self) -> bool:
        return sum(rows.stop - rows.start for rows in selected_rows(self)) > 1

    def show_order(self, order: Order, reverse: bool) -> None:
        column = next((column for column, name in ORDERS.items() if name == order), COMMENT)
        is_ascending = (order in ("author", "decision")) != reverse
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().setSortIndicator(column, Qt.SortOrder(0 if is_ascending else 1))

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every row."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_plain = event.modifiers() in (Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.KeypadModifier)
        if is_plain and event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.go_to(0 if event.key() == Qt.Key.Key_Home else self.rows.rowCount())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def fit_columns(self) -> None:
        """Columns that the queue has no use for, or that would squeeze the comment, are left out."""
        view, digits = self.rows.view, self.width() // self.fontMetrics().horizontalAdvance("0")
        self.setColumnHidden(AUTHOR, not view or not view.has_authors or digits < 60)
        self.setColumnHidden(SCORE, digits < 85)
        self.setColumnHidden(TIME, not view or not view.has_times or digits < 125)
