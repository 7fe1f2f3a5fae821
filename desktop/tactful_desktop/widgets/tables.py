"""What the tables of comments and of examples share."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex
from PySide6.QtWidgets import QTableView

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()


def selected_rows(table: QTableView) -> list[slice]:
    """As ranges, since asking Qt for each selected row takes seconds when all are."""
    selection = table.selectionModel().selection()
    return [slice(part.top(), part.bottom() + 1) for part in map(selection.at, range(selection.count()))]
