"""The chosen comment in full: why it stands where it does, what was decided, and its context."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from tactful.core.queues import Entry, Group, Placement
from tactful.store.queue import Queue
from tactful.store.queue_merging import open_conflicts
from tactful.store.queue_view import View
from tactful_desktop.pages.queue import words
from tactful_desktop.pages.queue.context import ContextTabs
from tactful_desktop.pages.queue.inputs import browser
from tactful_desktop.widgets import plain, reasons
from tactful_desktop.widgets.scores import describe

_TELLING_FIRST = ("threat", "identity_attack", "insult", "obscene", "severe_toxicity", "toxicity", "rudeness")
_LONGEST_NOTE = 10_000


class Detail(QWidget):
    def __init__(self, is_revealed: Callable[[Entry], bool]) -> None:
        super().__init__()
        self._is_revealed = is_revealed
        self._shown: int | None = None
        self._words = words.Words(self)
        self.about = plain.label(role="strong", selectable=True)
        self.why, self.caution = plain.label(role="small"), plain.label(role="warning")
        self.text, self.tabs = browser(self.tr("Comment")), ContextTabs(is_revealed)
        self.note = QLineEdit(placeholderText=self.tr("Add a note (N)"), maxLength=_LONGEST_NOTE)
        self.note.setAccessibleName(self.tr("Note"))
        self._buttons = self.reveal_button, self.reply_button, self.notice_button = [
            plain.button(text, role="quiet")
            for text in (self.tr("Reveal (V)"), self.tr("Reply (D)"), self.tr("Notice (C)"))
        ]
        buttons = plain.row(*self._buttons, None, gap=0)
        layout = plain.column(self.about, self.text, self.why, self.caution, self.note, buttons, self.tabs, gap=3)
        layout.setStretchFactor(self.text, 1)
        layout.setStretchFactor(self.tabs, 3)
        self.setLayout(layout)

    def show_nothing(self, message: str = "") -> None:
        self._shown = None
        for part in (self.about, self.why, self.note):
            part.clear()
        self.caution.hide()
        self.tabs.show_nothing()
        self.text.setPlainText(message)
        self._enable(False)

    def show_entry(self, queue: Queue, view: View, entry: Entry, copies: int) -> None:
        is_same, self._shown = self._shown == entry.id, entry.id
        comment, placement = entry.comment, view.snapshot.placement(entry.id)
        facts = [
            plain.shortened(comment.author, 40),
            words.when(comment.time, comment.is_time_estimated),
            plain.shortened(comment.community, 40),
            self.tr("a decision covers all {0} copies").format(f"{copies:,}") if copies > 1 else "",
        ]
        self.about.setText("  ·  ".join(filter(None, facts)) or self._words.group(placement.group))
        scroll = self.text.verticalScrollBar().value()
        self.text.setHtml(words.markup(comment.text, entry.verdict, self._is_revealed(entry)))
        self.text.verticalScrollBar().setValue(scroll if is_same else 0)
        self.why.setText("\n".join(filter(None, self._reasons(entry, placement))))
        self.caution.setText("\n".join(self._cautions(queue, entry)))
        self.caution.setVisible(bool(self.caution.text()))
        self._enable(True)
        if not (is_same and self.note.hasFocus()):
            self.note.setText(entry.ruling.note)
        self.tabs.show_entry(queue, view, entry)

    def scroll_text(self, direction: int) -> None:
        bar = self.text.verticalScrollBar()
        bar.setValue(bar.value() + direction * bar.pageStep() * 4 // 5)

    def _enable(self, is_enabled: bool) -> None:
        for part in (self.note, *self._buttons):
            part.setEnabled(is_enabled)

    def _reasons(self, entry: Entry, placement: Placement) -> list[str]:
        verdict, attachments = entry.verdict, plain.shortened(entry.comment.attachments)
        labels = [label for label in _TELLING_FIRST if label in verdict.labels][:3] or ("toxicity", "rudeness")
        scores = describe(verdict.scores, labels) if verdict.scores and (verdict.flagged or not verdict.notices) else ""
        reason = next((reasons.translated(mark.reason) for mark in verdict.marks if mark.reason), "")
        if verdict.group == Group.SELF_HARM:
            scores, reason = "", self.tr("This person may be at risk, and need support.")
        return [
            scores,
            reason,
            *verdict.notices,
            self.tr("Attached, and not checked: {0}").format(attachments) if attachments else "",
            self._words.why_moved(placement),
            self.tr("Moved down: its author or channel is trusted.") if placement.group == Group.TRUSTED else "",
            self._words.ruling(entry.ruling) if entry.ruling.decision else "",
        ]

    def _cautions(self, queue: Queue, entry: Entry) -> list[str]:
        cautions = []
        for text, verdict in queue.earlier_versions(entry.id)[-1:]:
            before = words.line(words.earlier(entry, text, verdict), self._is_revealed(entry), 80)
            cautions.append(self.tr("Edited. Before, it said: {0}").format(before))
        for theirs in open_conflicts(queue, entry.id)[:1]:
            said = " ".join(
                filter(None, (self._words.ruling(theirs), theirs.note and f"“{plain.shortened(theirs.note)}”"))
            )
            cautions.append(self.tr("A colleague differs: {0}. Press O to take theirs, or decide again.").format(said))
        return cautions
