"""The moderator's page: which queue is open, and the menus that fill, export and delete it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget, QWidget

from tactful.core.errors import TactfulError
from tactful.core.queues import Filter, Standing
from tactful.store.database import DamagedStore
from tactful.store.queue import create_queue, delete_queue, queue_paths
from tactful_desktop.bridge import Bridge
from tactful_desktop.pages.queue.dialogs import show_keys
from tactful_desktop.pages.queue.filters import DECIDED
from tactful_desktop.pages.queue.importer import Importer
from tactful_desktop.pages.queue.inputs import choice
from tactful_desktop.pages.queue.session import Session
from tactful_desktop.pages.queue.transfers import Transfers
from tactful_desktop.pages.queue.welcome import Welcome
from tactful_desktop.pages.queue.workspace import Workspace
from tactful_desktop.widgets import keys, plain
from tactful_desktop.widgets.banner import Banner


class QueuePage(QWidget):
    reply_requested = Signal(str)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._paths: list[Path] = []
        self.session: Session | None = None
        self.queues = choice(self.tr("Queue"), [])
        self.summary, self.banner = plain.label(role="muted"), Banner()
        self.workspace, self.transfers = Workspace(bridge, self.banner), Transfers(self, bridge, self.banner)
        self._welcome = Welcome(self._choose_file, self._choose_folder)
        self._stack = QStackedWidget()
        self._lay_out()
        self._connect()
        last = bridge.profile.setting("queue")
        paths = queue_paths()
        self.open_queue(next((path for path in paths if path.stem == last), paths[0] if paths else None))

    def open_queue(self, path: Path | None) -> None:
        self._close_queue()
        self._paths = queue_paths()
        self.queues.clear()
        self.queues.addItems([path.stem for path in self._paths])
        self.queues.setCurrentIndex(self._paths.index(path) if path in self._paths else -1)
        if path:
            self._guarded(partial(self._open, path))
        for part in self._needing_queue:
            part.setEnabled(self.session is not None)
        self._bar.setVisible(bool(self._paths))
        shown = self.workspace if self.session else self._welcome
        self._stack.setCurrentWidget(shown)
        self.setFocusProxy(shown)
        self.setFocus()

    def import_path(self, path: Path) -> Importer | None:
        if self.workspace.background.is_importing:
            self.banner.show_caution(self.tr("An import is still running. Add the next one when it ends."))
            return None
        dialog = Importer(self, self._bridge, path, self._paths, self.session.path if self.session else None)
        dialog.accepted.connect(partial(self._guarded, partial(self._import, dialog)))
        dialog.open()
        return dialog

    def shut_down(self) -> None:
        self._close_queue()

    def erase_text(self) -> None:
        self._remove(queue_paths())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1:
            self.import_path(paths[0])
        elif paths:
            self.banner.show_caution(self.tr("Drop one file at a time, or the folder that holds them all."))

    def _lay_out(self) -> None:
        importing = self._menu_button(
            self.tr("Import"), {self.tr("A file…"): self._choose_file, self.tr("A folder…"): self._choose_folder}
        )
        exports: dict[str, Callable[[], object]] = {
            self.tr("Decisions…"): self._export_decisions,
            self.tr("The comments that pass the filters…"): self._export_selection,
            self.tr("All comments…"): partial(self._export, Filter(), "scored"),
            self.tr("A report with charts…"): partial(self._export, Filter(), "report", is_report=True),
        }
        others: dict[str, Callable[[], object]] = {
            self.tr("This community's terms…"): self.workspace.edit_terms,
            self.tr("History…"): self.workspace.show_history,
            self.tr("Keys"): partial(show_keys, self),
            self.tr("Delete this queue…"): self._delete,
        }
        exporting, more = self._menu_button(self.tr("Export"), exports), self._menu_button(self.tr("More"), others)
        self.masking = more.menu().addAction(self.tr("Mask marked words"))
        self.masking.setCheckable(True)
        self._needing_queue = (exporting, more)
        self.queues.setMinimumContentsLength(16)
        self._bar = QWidget()
        bar = plain.row(self.queues, self.summary, importing, exporting, more, gap=6)
        bar.setStretch(1, 1)
        self._bar.setLayout(bar)
        for part in (self._welcome, self.workspace):
            self._stack.addWidget(part)
        plain.lay_out(self, self._bar, self.banner, self.transfers, self._stack, margin=14, gap=6).setStretch(3, 1)
        self.setAcceptDrops(True)

    def _connect(self) -> None:
        review = self.workspace.review
        self.queues.activated.connect(lambda place: self.open_queue(self._paths[place]))
        self.workspace.failed.connect(self._fail)
        self.workspace.background.imported.connect(self.transfers.announce_import)
        review.reply_requested.connect(self.reply_requested)
        self.masking.setChecked(self._bridge.profile.setting("queue_masking", True))
        review.set_masking(self.masking.isChecked())
        self.masking.toggled.connect(review.set_masking)
        self.masking.toggled.connect(partial(self._bridge.remember, "queue_masking"))
        review.bind("Shift+V", self.masking.toggle)
        keys.bind(self, "Ctrl+O", self._choose_file)
        keys.bind(self, "Ctrl+E", self._export_decisions)

    def _menu_button(self, text: str, actions: dict[str, Callable[[], object]]) -> QPushButton:
        button = plain.button(f"{text}  ")
        button.setStyleSheet("::menu-indicator { width: 12px; height: 12px; right: 6px; }")
        button.setMenu(QMenu(button))
        for name, action in actions.items():
            button.menu().addAction(name).triggered.connect(lambda _=False, action=action: self._guarded(action))
        return button

    def _open(self, path: Path) -> None:
        self.workspace.filters.clear()
        session = Session(self, self._bridge, path, self.workspace.filters.wanted())
        self.session = session
        session.failed.connect(self._fail)
        session.counted.connect(self._show_standing)
        self.workspace.attach(session)
        session.refresh()
        self._bridge.remember("queue", path.stem)

    def _close_queue(self) -> None:
        self.workspace.attach(None)
        self.summary.clear()
        session, self.session = self.session, None
        if session:
            session.close()
            session.deleteLater()

    def _fail(self, error: Exception) -> None:
        self.banner.show_error(error)
        if isinstance(error, DamagedStore):
            # The file was moved aside. This may be called while the table is painted.
            QTimer.singleShot(0, self, partial(self.open_queue, None))

    def _guarded(self, action: Callable[[], object]) -> None:
        try:
            action()
        except (TactfulError, OSError) as error:
            self.banner.show_error(error)

    def _choose_file(self) -> None:
        if path := self.transfers.ask_file():
            self.import_path(path)

    def _choose_folder(self) -> None:
        if path := self.transfers.ask_folder():
            self.import_path(path)

    def _import(self, dialog: Importer) -> None:
        self.banner.clear()
        target = dialog.target()
        path = target if isinstance(target, Path) else create_queue(target)
        if not self.session or self.session.path != path:
            self.open_queue(path)
        self.workspace.background.start_import(dialog.request())
        self.setFocus()

    def _export_decisions(self) -> None:
        self._export(Filter(decisions=DECIDED), "decisions")

    def _export_selection(self) -> None:
        self._export(self.workspace.filters.wanted(), "selection")

    def _export(self, wanted: Filter, name: str, is_report: bool = False) -> None:
        if self.session:
            self.transfers.ask_export(self.session.path, wanted, name, is_report)

    def _show_standing(self, standing: Standing) -> None:
        view = self.workspace.review.table.rows.view
        text = self.tr("{0} flagged to go  ·  {1} of {2} decided  ·  {3} shown")
        counts = (standing.flagged_undecided, standing.decided, standing.comments, len(view.matching) if view else 0)
        self.summary.setText(text.format(*(f"{count:,}" for count in counts)))

    def _delete(self) -> None:
        if not self.session:
            return
        path = self.session.path
        details = self.tr("Its comments, decisions and notes will be gone for good. The files you imported stay.")
        if plain.confirm(self, self.tr("Delete “{0}”?").format(path.stem), details, self.tr("Delete")):
            self._remove([path])

    def _remove(self, paths: list[Path]) -> None:
        self.transfers.cancel()
        self.banner.clear()
        self._close_queue()
        for path in paths:
            self._guarded(partial(delete_queue, path))
        self.open_queue(next(iter(queue_paths()), None))
