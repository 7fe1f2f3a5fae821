"""The upper part of the People and Threads views: the ranking, and one decision for a whole author or thread."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from tactful.core.queues import Decision, Entry
from tactful.moderation.browsing import Listing
from tactful.moderation.threads import Thread, wholesale
from tactful_desktop.pages.queue.footer import DECISION_KEYS, Footer
from tactful_desktop.pages.queue.open_queue import OpenQueue
from tactful_desktop.pages.queue.ranking import Ranking
from tactful_desktop.pages.queue.words import Words
from tactful_desktop.widgets import keys, plain


class Overview(QWidget):
    def __init__(self, is_revealed: Callable[[Entry], bool], footer: Footer) -> None:
        super().__init__()
        self._footer = footer
        self._queue: OpenQueue | None = None
        self._listing: Listing | None = None
        self.ranking, self._scope = Ranking(is_revealed), plain.label(role="muted", wrap=False)
        self.ranking.chosen.connect(lambda comment: self._queue and self._queue.show(self._queue.mode, comment))
        words = Words(self)
        buttons = [
            plain.button(
                words.decision(decision), partial(self.decide_all, decision), "quiet", tip=keys.spelled(f"Shift+{key}")
            )
            for decision, key in DECISION_KEYS.items()
        ]
        self.setLayout(plain.column(self.ranking, plain.row(self._scope, *buttons, None, gap=2), gap=2))
        self.hide()

    def attach(self, queue: OpenQueue | None) -> None:
        self._queue, self._listing = queue, None
        self.hide()
        if queue:
            queue.listed.connect(self._show_listing)
            queue.saved.connect(lambda _: queue.refresh_soon() if queue.mode != "comments" else None)

    def decide_all(self, decision: Decision) -> None:
        queue, listing = self._queue, self._listing
        # Just after a move in the ranking, the table still shows someone else.
        if not (queue and listing and listing.ranking and listing.chosen == queue.chosen):
            return
        row = listing.ranking[listing.place]
        target = row.target_comment if isinstance(row, Thread) else None
        ids = wholesale(listing.view.snapshot, listing.view.rows, decision, target)
        queue.decide(ids, self._footer.take_ruling(decision), is_wholesale=True)
        queue.refresh()

    def _show_listing(self, listing: Listing) -> None:
        self._listing = listing
        self.setVisible(listing.mode != "comments")
        if listing.mode != "comments":
            self.ranking.show_listing(listing)
            is_people = listing.mode == "people"
            self._scope.setText(self.tr("All their undecided:") if is_people else self.tr("All its undecided:"))
