"""What follows accepting a rewrite: undoing it, or keeping it as an example."""

from functools import partial

from PySide6.QtWidgets import QFrame

from tactful.core.generation import Example
from tactful.worker import upkeep
from tactful_desktop.pages.write.desk import Desk
from tactful_desktop.pages.write.suggestions import Suggestion
from tactful_desktop.widgets import plain


class AcceptedCard(QFrame):
    """Shown until the next edit, after which "Undo" would undo something else."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._pairs: list[Example] = []
        self.message = plain.label()
        self.undo = plain.button(self.tr("Undo"), self._undo, "quiet")
        tip = self.tr("Later rewrites of similar sentences will follow this wording")
        self.save = plain.button(self.tr("Save as my example"), self._save, "quiet", tip=tip)
        self.setProperty("role", "note")
        layout = plain.row(self.message, self.undo, self.save, gap=2)
        layout.setStretch(0, 1)
        layout.setContentsMargins(14, 6, 8, 6)
        self.setLayout(layout)
        self.hide()
        desk.editor.edited.connect(self._forget)

    def accept(self, suggestions: list[Suggestion]) -> None:
        if not suggestions:
            return
        options, before = self._desk.options(), self._desk.editor.text()
        self._desk.session.accept(suggestions)
        self._pairs = [
            Example(each.original, each.replacement, options.context, options.style)
            for each in suggestions
            if each.replacement and each.replacement.strip() not in ("", each.original)
        ]
        self.message.setText(self.tr("Accepted"))
        self.undo.setVisible(self._desk.editor.text() != before)
        self.save.setVisible(bool(self._pairs))
        self.show()
        self._desk.editor.setFocus()

    def _undo(self) -> None:
        self._desk.editor.undo()
        self._desk.editor.setFocus()
        self._forget()

    def _save(self, force: bool = False) -> None:
        for pair in self._pairs:
            job = self._desk.bridge.start(partial(upkeep.add_example, pair, None, force), "live")
            job.succeeded.connect(self._note_saved)
            job.failed.connect(self._show_refusal)

    def _show_refusal(self, error: Exception) -> None:
        self._desk.banner.show_refusal(error, partial(self._save, True))

    def _note_saved(self) -> None:
        self.message.setText(self.tr("Saved to your examples"))
        self.save.hide()

    def _forget(self) -> None:
        self._pairs = []
        self.hide()
