"""The one way to show an error or a notice: a strip that takes no focus and blocks nothing."""

from collections.abc import Callable

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from tactful.core.errors import Cancelled, explain
from tactful.examples.manage import DoubtfulExample
from tactful_desktop.widgets import plain
from tactful_desktop.widgets.theme import set_role

# A button's text, and what it does.
Offer = tuple[str, Callable[[], object]]


class Banner(QFrame):
    """Hidden until there is something to say. Connect a job's `failed` to `show_error`."""

    def __init__(self) -> None:
        super().__init__()
        self._offer: Offer | None = None
        self._message = plain.label(selectable=True)
        self.offer_button = plain.button("", self._take_offer)
        dismiss = plain.button("✕", self.clear, "quiet", tip=self.tr("Dismiss"))
        dismiss.setAccessibleName(self.tr("Dismiss"))
        layout = plain.row(self._message, self.offer_button, dismiss)
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 6, 6, 6)
        self.setLayout(layout)
        self.hide()

    def text(self) -> str:
        return self._message.text()

    def show_error(self, error: Exception, offer: Offer | None = None) -> None:
        if not isinstance(error, Cancelled):
            self._show("error", str(explain(error)), offer)

    def show_refusal(self, error: Exception, save_anyway: Callable[[], object]) -> None:
        """An example that is only doubtful may be saved all the same."""
        self.show_error(error, (self.tr("Save anyway"), save_anyway) if isinstance(error, DoubtfulExample) else None)

    def show_caution(self, text: str, offer: Offer | None = None) -> None:
        self._show("caution", text, offer)

    def show_note(self, text: str, offer: Offer | None = None) -> None:
        self._show("note", text, offer)

    def clear(self) -> None:
        self._message.clear()
        self._offer = None
        self.hide()

    def _show(self, role: str, text: str, offer: Offer | None) -> None:
        set_role(self, role)
        self._offer = offer
        self._message.setText(text)
        self.offer_button.setText(offer[0] if offer else "")
        self.offer_button.setVisible(offer is not None)
        self.show()
        announce(self, text)

    def _take_offer(self) -> None:
        offer = self._offer
        self.clear()
        if offer:
            offer[1]()


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say this, without moving the focus."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))
