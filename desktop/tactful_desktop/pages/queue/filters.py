"""Search, filters, order and the threshold."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QTabBar, QWidget

from tactful.core.errors import BadInput
from tactful.core.labels import LABELS
from tactful.core.queues import DECIDED, FLAGGED_GROUPS, GRAVE_GROUPS, Decision, Filter, Group, Order
from tactful_desktop.pages.queue.histogram import Histogram
from tactful_desktop.pages.queue.inputs import DateRange, choice, field
from tactful_desktop.pages.queue.words import Words
from tactful_desktop.widgets import plain
from tactful_desktop.widgets.scores import label_name

_TYPING_MS = 150


class Filters(QWidget):
    changed = Signal(object)
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.modes = QTabBar(drawBase=False, expanding=False)
        self.modes.setAccessibleName(self.tr("View"))
        for name in (self.tr("Comments"), self.tr("People"), self.tr("Threads")):
            self.modes.addTab(name)
        words = Words(self)
        self._kinds: list[tuple[str, tuple[Group, ...], str | None]] = [
            (self.tr("All comments"), (), None),
            (self.tr("Flagged"), FLAGGED_GROUPS, None),
            (self.tr("Harms and hate"), GRAVE_GROUPS, None),
            *((words.group(group), (group,), None) for group in Group),
            *((self.tr("Label: {0}").format(label_name(label)), (), label) for label in LABELS),
        ]
        self._decisions = [
            (words.decision(Decision.UNDECIDED), (Decision.UNDECIDED,)),
            (self.tr("Any decision"), ()),
            (self.tr("Decided"), DECIDED),
            *((words.decision(decision), (decision,)) for decision in DECIDED),
            (self.tr("Conflicts"), DECIDED),
        ]
        self._orders: dict[Order, str] = {
            "severity": self.tr("Gravest first"), "score": self.tr("By score"), "time": self.tr("By time"),
            "author": self.tr("By author"), "copies": self.tr("By copies"), "decision": self.tr("By decision"),
        }  # fmt: skip
        self.search = field(self.tr("Search"), self.tr("Search comments and notes (/)"))
        self.author = field(self.tr("Author"))
        self.kind = choice(self.tr("Severity or label"), [name for name, *_ in self._kinds])
        self.decision = choice(self.tr("Decision"), [name for name, _ in self._decisions])
        self.order = choice(self.tr("Order"), list(self._orders.values()))
        self.dates, self.histogram = DateRange(), Histogram()
        self.grouping = QCheckBox(self.tr("Group duplicates"))
        self.grouping.setChecked(True)
        self._threshold = plain.label(role="muted", wrap=False)
        self._is_reversed = False
        self._last = self.wanted()
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._lay_out()
        self._connect()

    def wanted(self) -> Filter:
        _, groups, label = self._kinds[self.kind.currentIndex()]
        try:
            since, before = self.dates.limits()
        except BadInput as error:
            since, before = self._last.since, self._last.before
            self.refused.emit(error)
        return Filter(
            search=self.search.text().strip(),
            author=self.author.text().strip(),
            label=label,
            groups=groups,
            decisions=self._decisions[self.decision.currentIndex()][1],
            only_conflicts=self.decision.currentIndex() == len(self._decisions) - 1,
            least_score=self.histogram.value() / 100,
            since=since,
            before=before,
            order=list(self._orders)[self.order.currentIndex()],
            reverse=self._is_reversed,
            group_duplicates=self.grouping.isChecked(),
        )

    def sort_by(self, order: Order) -> None:
        """Asking twice reverses the order."""
        place = list(self._orders).index(order)
        if place == self.order.currentIndex():
            self._is_reversed = not self._is_reversed
            self.apply()
        self.order.setCurrentIndex(place)

    def clear(self, *, any_decision: bool = False) -> None:
        for edit in (self.search, self.author, self.dates.first, self.dates.last):
            edit.clear()
        self.histogram.setValue(0)
        self.kind.setCurrentIndex(0)
        self.decision.setCurrentIndex(int(any_decision))
        self.apply()

    def show_conflicts(self) -> None:
        self.clear()
        self.decision.setCurrentIndex(len(self._decisions) - 1)

    def apply(self) -> None:
        self._typing.stop()
        if (wanted := self.wanted()) != self._last:
            self._last = wanted
            self.changed.emit(wanted)

    def _lay_out(self) -> None:
        self._threshold.setMinimumWidth(self.fontMetrics().horizontalAdvance(self.tr("Score ≥ {0}%").format(100)))
        self._show_threshold(0)
        upper = plain.row(self.modes, self.search, self.kind, self.decision, self.order, gap=6)
        upper.setStretch(1, 1)
        lower = plain.row(self.author, self.dates, self.grouping, self._threshold, self.histogram, gap=6)
        for place, stretch in ((0, 2), (1, 6), (4, 4)):
            lower.setStretch(place, stretch)
        lower.insertSpacing(3, 12)
        self.setLayout(plain.column(upper, lower, gap=6))

    def _connect(self) -> None:
        self._typing.timeout.connect(self.apply)
        for signal in (self.search.textChanged, self.author.textChanged, self.histogram.valueChanged):
            signal.connect(lambda _: self._typing.start())
        self.histogram.valueChanged.connect(self._show_threshold)
        self.order.currentIndexChanged.connect(lambda _: setattr(self, "_is_reversed", False))
        for box in (self.kind, self.decision, self.order):
            box.currentIndexChanged.connect(lambda _: self.apply())
        self.grouping.toggled.connect(lambda _: self.apply())
        self.dates.changed.connect(self.apply)

    def _show_threshold(self, percent: int) -> None:
        self._threshold.setText(self.tr("Score ≥ {0}%").format(percent))
