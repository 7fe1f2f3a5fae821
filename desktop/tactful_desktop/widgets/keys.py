"""Keyboard shortcuts. Qt reads "Ctrl" as Command on macOS."""

import itertools
from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QWidget


def bind(widget: QWidget, keys: str, action: Callable[[], object]) -> QShortcut:
    """Active anywhere in the window while `widget` is visible. "Return" means the keypad's Enter too."""
    shortcut = QShortcut(widget)
    shortcut.setAutoRepeat(False)
    shortcut.setKeys([QKeySequence(each) for each in {keys, keys.replace("Return", "Enter")}])
    shortcut.activated.connect(lambda: action())
    return shortcut


def bind_within(widget: QWidget, keys: str, action: Callable[[], object]) -> None:
    """Active only while the focus is in `widget`."""
    bind(widget, keys, action).setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)


def order_tabs(widget: QWidget) -> None:
    """Make Tab follow the layout. Left alone, it visits whatever was added late last of all."""
    for earlier, later in itertools.pairwise(_tab_stops(widget.layout())):
        QWidget.setTabOrder(earlier, later)


def _tab_stops(layout: QLayout | None) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count())) if layout else ()):
        widget = item.widget()
        if widget and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        else:
            yield from _tab_stops(widget.layout() if widget else item.layout())


def spelled(keys: str) -> str:
    """As this system writes them."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")
