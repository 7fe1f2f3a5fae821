"""A community's terms, the history, and the list of keys."""

from collections.abc import Iterable
from typing import get_args

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QPlainTextEdit, QWidget

from tactful.core.checks import Policy, Sensitivity
from tactful.core.queues import Action
from tactful_desktop.pages.queue import words
from tactful_desktop.pages.queue.inputs import choice
from tactful_desktop.widgets import keys, plain


class Terms(QDialog):
    def __init__(self, parent: QWidget, policy: Policy) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("This community's terms"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.allowed = _terms_box(self.tr("Allow these words"), policy.ignored)
        self.flagged = _terms_box(self.tr("Always flag these words and phrases"), policy.flagged_terms)
        self.sensitivity = choice(self.tr("Sensitivity"), [self.tr("Low"), self.tr("Normal"), self.tr("High")])
        self.sensitivity.setCurrentIndex(get_args(Sensitivity).index(policy.sensitivity))
        self.save = plain.button(self.tr("Save"), self.accept, "primary")
        self.save.setDefault(True)
        hint = self.tr("One on each line, in any letter case. Allowing a word does not allow a threat around it.")
        boxes = (plain.column(plain.label(box.accessibleName(), "strong"), box) for box in (self.allowed, self.flagged))
        sensitivity = plain.label(self.sensitivity.accessibleName(), wrap=False)
        actions = plain.row(
            sensitivity, self.sensitivity, None, plain.button(self.tr("Cancel"), self.reject), self.save
        )
        plain.lay_out(self, plain.row(*boxes), plain.label(hint, "muted"), actions)
        self.resize(620, 420)

    def policy(self) -> Policy:
        allowed, flagged = (
            frozenset(filter(None, map(str.strip, box.toPlainText().splitlines())))
            for box in (self.allowed, self.flagged)
        )
        return Policy(get_args(Sensitivity)[self.sensitivity.currentIndex()], allowed, flagged)


class History(QDialog):
    """Accepted when the moderator asks to see the comment of `chosen()`."""

    def __init__(self, parent: QWidget, actions: list[Action]) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("History"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._actions, worded = actions, words.Words(self)
        self.steps = QListWidget()
        self.steps.setAccessibleName(self.tr("History"))
        self.steps.addItems([f"{words.when(action.time)}    {worded.action(action)}" for action in actions])
        self.steps.setCurrentRow(0)
        self.steps.itemActivated.connect(self.accept)
        show = plain.button(self.tr("Show the comment"), self.accept, "primary")
        show.setEnabled(bool(actions))
        hint = self.tr("Latest first, in UTC.") if actions else self.tr("Nothing has been decided yet.")
        close = plain.button(self.tr("Close"), self.reject)
        plain.lay_out(self, self.steps, plain.row(plain.label(hint, "muted", wrap=False), None, close, show))
        self.resize(560, 440)

    def chosen(self) -> Action:
        return self._actions[self.steps.currentRow()]


def show_keys(parent: QWidget) -> None:
    lines = {
        "K, R, E, S": QCoreApplication.translate("Keys", "keep, remove, escalate or skip, and go on"),
        "Backspace": QCoreApplication.translate("Keys", "clear the decision"),
        "U": QCoreApplication.translate("Keys", "undo"),
        "N": QCoreApplication.translate("Keys", "write a note"),
        "V": QCoreApplication.translate("Keys", "reveal the masked words"),
        keys.spelled("Shift+V"): QCoreApplication.translate("Keys", "turn masking off or on"),
        "Space": QCoreApplication.translate("Keys", "scroll a long comment"),
        "T, A, H": QCoreApplication.translate("Keys", "the thread, the author, the history"),
        keys.spelled("Shift+A"): QCoreApplication.translate("Keys", "list only this author's comments"),
        "L": QCoreApplication.translate("Keys", "copy the link"),
        "D": QCoreApplication.translate("Keys", "draft a reply"),
        f"{keys.spelled('Shift+Down')}, {keys.spelled('Ctrl+A')}": QCoreApplication.translate("Keys", "select several"),
        "/": QCoreApplication.translate("Keys", "search"),
        "Esc": QCoreApplication.translate("Keys", "back to the table, then clear the filters"),
        "P": QCoreApplication.translate("Keys", "pause or resume scoring"),
        keys.spelled("Ctrl+O"): QCoreApplication.translate("Keys", "import a file"),
        keys.spelled("Ctrl+E"): QCoreApplication.translate("Keys", "export the decisions"),
    }
    title = QCoreApplication.translate("Keys", "Keys")
    plain.inform(parent, title, "\n".join(f"{key}: {meaning}" for key, meaning in lines.items()))


def _terms_box(name: str, terms: Iterable[str]) -> QPlainTextEdit:
    box = QPlainTextEdit(tabChangesFocus=True)
    box.setAccessibleName(name)
    box.setPlainText("\n".join(sorted(terms)))
    return box
