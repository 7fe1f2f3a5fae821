"""Save a note while it is being typed."""

from PySide6.QtCore import QObject, QTimer

from tactful.store.queue_facts import Ids
from tactful_desktop.pages.queue.session import Session

_SAVE_MS = 500


class NoteSaver(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._session: Session | None = None
        self._unsaved: tuple[Ids, str] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_MS)
        self._timer.timeout.connect(self.flush)

    def attach(self, session: Session | None) -> None:
        self.flush()
        self._session = session

    def edit(self, comments: Ids, text: str) -> None:
        self._unsaved = comments, text
        if not self._timer.isActive():
            self._timer.start()

    def flush(self) -> None:
        note, self._unsaved = self._unsaved, None
        if note and (session := self._session):
            session.decide(note[0], None, note[1]).failed.connect(lambda _: self._keep(session, note))

    def _keep(self, session: Session, note: tuple[Ids, str]) -> None:
        """A note that could not be saved, as on a full disk, is tried again with the next key."""
        if session is self._session and not self._unsaved:
            self._unsaved = note
