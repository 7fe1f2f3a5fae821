"""The open queue: its filters, its background work and its review, and the keys that lead between them."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from tactful.store.queue_decisions import history
from tactful.store.queue_view import View
from tactful_desktop.bridge import Bridge
from tactful_desktop.pages.queue.background import Background
from tactful_desktop.pages.queue.dialogs import History, Terms, show_keys
from tactful_desktop.pages.queue.filters import Filters
from tactful_desktop.pages.queue.review import Review
from tactful_desktop.pages.queue.session import Session
from tactful_desktop.pages.queue.table import ORDERS
from tactful_desktop.widgets import keys, plain
from tactful_desktop.widgets.banner import Banner

_HISTORY_SHOWN = 5_000


class Workspace(QWidget):
    failed = Signal(object)

    def __init__(self, bridge: Bridge, banner: Banner) -> None:
        super().__init__()
        self._banner = banner
        self._session: Session | None = None
        self.filters, self.background, self.review = Filters(), Background(bridge), Review()
        plain.lay_out(self, self.filters, self.background, self.review, margin=0, gap=6).setStretch(2, 1)
        self.setFocusProxy(self.review)
        self._connect()

    def attach(self, session: Session | None) -> None:
        self._session = session
        if session:
            session.viewed.connect(self._show_view)
        self.review.attach(session)
        self.background.attach(session)

    def edit_terms(self) -> Terms | None:
        if not (session := self._session):
            return None

        def save() -> None:
            policy = dialog.policy()
            session.store(lambda queue: queue.set_policy(policy), lambda _: self.background.resume())

        dialog = Terms(self, session.reader.policy())
        dialog.accepted.connect(save)
        dialog.open()
        return dialog

    def show_history(self) -> None:
        def show_comment() -> None:
            self.filters.clear(any_decision=True)
            self.review.seek(dialog.chosen().first_comment)

        if self._session:
            dialog = History(self, history(self._session.reader, most=_HISTORY_SHOWN))
            dialog.accepted.connect(show_comment)
            dialog.open()

    def _connect(self) -> None:
        review, filters = self.review, self.filters
        filters.changed.connect(lambda wanted: self._session.set_filter(wanted) if self._session else None)
        for failure in (filters.refused, review.failed, self.background.failed):
            failure.connect(self.failed)
        review.table.horizontalHeader().sectionClicked.connect(self._sort)
        for edit in (filters.search, filters.author, filters.dates.first, filters.dates.last):
            edit.returnPressed.connect(self._return_to_table)
        review.bind("/", self._search)
        review.bind("?", partial(show_keys, self))
        review.bind("P", self.background.toggle)
        review.bind("Shift+A", self._show_author)
        keys.bind(self, "Ctrl+F", self._search)
        keys.bind(self, "Escape", self._escape)

    def _show_view(self, view: View) -> None:
        self.filters.histogram.show_counts(view.histogram)
        self._show_order()

    def _show_order(self) -> None:
        if self._session:
            self.review.table.show_order(self._session.filter.order, self._session.filter.reverse)

    def _sort(self, column: int) -> None:
        if column in ORDERS:
            self.filters.sort_by(ORDERS[column])
        else:
            # Qt has moved the arrow to a column that cannot be sorted.
            self._show_order()

    def _search(self) -> None:
        self.filters.search.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _return_to_table(self) -> None:
        self.filters.apply()
        self.setFocus()

    def _escape(self) -> None:
        if self.review.table.hasFocus():
            (self._banner if self._banner.text() else self.filters).clear()
        self._return_to_table()

    def _show_author(self) -> None:
        if (entry := self.review.entry) and entry.comment.author:
            self.filters.clear(any_decision=True)
            self.filters.author.setText(entry.comment.author)
            self.filters.apply()
