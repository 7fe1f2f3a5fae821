"""The table, the chosen comment and the keys that decide."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QPushButton, QSplitter, QWidget

from tactful.core.errors import StorageError
from tactful.core.queues import Action, Decision, Entry, Standing
from tactful.store.queue_view import View
from tactful_desktop.pages.queue.cursor import Cursor
from tactful_desktop.pages.queue.detail import Detail
from tactful_desktop.pages.queue.notes import NoteSaver
from tactful_desktop.pages.queue.session import Session
from tactful_desktop.pages.queue.table import QueueTable
from tactful_desktop.pages.queue.words import Words
from tactful_desktop.widgets import clipboard, keys, plain, theme
from tactful_desktop.widgets.banner import announce

_DECISION_KEYS = {Decision.KEEP: "K", Decision.REMOVE: "R", Decision.ESCALATE: "E", Decision.SKIP: "S"}


class Review(QWidget):
    reply_requested = Signal(str)
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._session: Session | None = None
        self._words = Words(self)
        self._is_masking = True
        self._revealed: int | None = None
        self.table, self.detail = QueueTable(), Detail(self._is_revealed)
        self._cursor, self._notes = Cursor(self.table), NoteSaver(self)
        self.status = plain.label(role="muted")
        self.buttons: dict[str, QPushButton] = {}
        self._lay_out()
        self._connect()

    @property
    def entry(self) -> Entry | None:
        return self.table.rows.entry(self.table.place)

    def attach(self, session: Session | None) -> None:
        self._notes.attach(session)
        self._session, self._revealed = session, None
        self.table.rows.show_view(None, None)
        self.detail.show_nothing()
        self.status.clear()
        if session:
            session.may_refresh = lambda: not (self.table.has_several_selected() or self.detail.note.hasFocus())
            session.viewed.connect(self._show_view)
            session.saved.connect(self._show_saved)
            session.undone.connect(self._show_undone)

    def set_masking(self, is_masking: bool) -> None:
        self._is_masking = is_masking
        self._show_current()

    def seek(self, comment: int) -> None:
        """Go to this comment in the next view."""
        self._cursor.seek(comment)
        self.table.clearSelection()
        self.table.setFocus()
        if self._session:
            self._session.refresh()

    def bind(self, shortcut: str, action: Callable[[], object]) -> None:
        """Letters act only here, so that typing in a filter never decides a comment."""
        keys.bind_within(self, shortcut, action)

    def decide(self, decision: Decision) -> None:
        view, places = self.table.rows.view, self.table.selected_places()
        if not (self._session and view and len(places)):
            return
        self._notes.flush()
        ids = view.comments_of(places)
        self._session.decide(ids, decision).failed.connect(lambda _: self.seek(int(ids[0])))
        self.table.setFocus()
        following = self._cursor.pass_over(places)
        if len(places) > 1 or following in (0, len(view.rows)):
            self._session.refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._show_current()

    def _lay_out(self) -> None:
        for decision, key in _DECISION_KEYS.items():
            self._add_button(self._words.decision(decision), key, partial(self.decide, decision))
        self._add_button(self.tr("Undo"), "U", self._undo, "quiet")
        self._add_button(self.tr("Reveal"), "V", self._reveal, "quiet")
        self._add_button(self.tr("Draft a reply"), "D", self._reply, "quiet")
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=theme.GAP)
        for part in (self.table, self.detail):
            parts.addWidget(part)
        parts.setSizes([5400, 4600])
        actions = plain.row(*self.buttons.values(), self.status, gap=4)
        actions.setStretch(len(self.buttons), 1)
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layout = plain.column(parts, actions)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.table)

    def _add_button(self, text: str, key: str, action: Callable[[], object], role: str = "") -> None:
        self.buttons[key] = plain.button(f"{text} ({key})", action, role)
        self.bind(key, action)

    def _connect(self) -> None:
        self.table.rows.is_revealed = self._is_revealed
        self.table.rows.failed.connect(self.failed)
        self._cursor.moved.connect(self._note_move)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        self.detail.note.textEdited.connect(self._edit_note)
        self.detail.note.editingFinished.connect(self._notes.flush)
        self.detail.note.returnPressed.connect(self.table.setFocus)
        self.bind("Ctrl+Z", self._undo)
        self.bind("Backspace", partial(self.decide, Decision.UNDECIDED))
        self.bind("N", self.detail.note.setFocus)
        self.bind("L", self._copy_link)
        for place, key in enumerate("TAH"):
            self.bind(key, partial(self.detail.tabs.setCurrentIndex, place))
        scroll = self.detail.text.verticalScrollBar()
        self.bind("Space", lambda: scroll.setValue(scroll.value() + scroll.pageStep() * 4 // 5))
        self.bind("Shift+Space", lambda: scroll.setValue(scroll.value() - scroll.pageStep() * 4 // 5))

    def _is_revealed(self, entry: Entry) -> bool:
        return not self._is_masking or entry.id == self._revealed

    def _show_view(self, view: View, is_asked: bool) -> None:
        assert self._session
        self._notes.flush()
        self._cursor.change_view(self._session, view, is_asked)
        self._show_current()

    def _note_move(self) -> None:
        self._notes.flush()
        self._revealed = None
        self._show_current()

    def _show_current(self) -> None:
        view, entry = self.table.rows.view, self.entry
        for key, button in self.buttons.items():
            button.setEnabled(entry is not None or key == "U")
        self.table.viewport().update()
        if not (self._session and view and entry):
            self.detail.show_nothing(self._why_empty(view.standing) if view else "")
            return
        try:
            self.detail.show_entry(self._session.reader, view, entry, int(view.copies[self.table.place]))
        except StorageError as error:
            self.failed.emit(error)

    def _why_empty(self, standing: Standing) -> str:
        if not standing.comments:
            return self.tr("This queue has no comments yet.")
        if standing.decided == standing.comments:
            return self.tr("Every comment has a decision. Export them to take them back to the platform.")
        return self.tr("No comment passes these filters.")

    def _show_selection(self) -> None:
        if (view := self.table.rows.view) and self.table.has_several_selected():
            count = int(view.copies[self.table.selected_places()].sum())
            self.status.setText(self.tr("{0} selected").format(self._words.comments(count)))

    def _show_saved(self, action: Action) -> None:
        self._say(self.tr("Saved. {0}").format(self._words.action(action._replace(note=None))))
        self.table.rows.forget_rows()
        self._show_current()

    def _undo(self) -> None:
        if self._session:
            self._notes.flush()
            self._session.undo()

    def _show_undone(self, action: Action | None) -> None:
        if action:
            self._say(self.tr("Undone. {0}").format(self._words.action(action._replace(note=None))))
            self.seek(action.first_comment)
        else:
            self._say(self.tr("Nothing to undo"))

    def _edit_note(self, text: str) -> None:
        if (view := self.table.rows.view) and len(places := self.table.selected_places()):
            self._cursor.pin()
            self._notes.edit(view.comments_of(places), text.strip())

    def _reveal(self) -> None:
        if entry := self.entry:
            self._cursor.pin()
            self._revealed = None if self._revealed == entry.id else entry.id
            self._show_current()

    def _reply(self) -> None:
        if entry := self.entry:
            self._cursor.pin()
            self.reply_requested.emit(entry.comment.text)

    def _copy_link(self) -> None:
        if entry := self.entry:
            if entry.comment.link:
                clipboard.copy(entry.comment.link)
            self._say(self.tr("Link copied") if entry.comment.link else self.tr("The export gives no link"))

    def _say(self, text: str) -> None:
        self.status.setText(text)
        announce(self.status, text)
