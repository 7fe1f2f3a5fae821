"""Style, sensitivity and model."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from tactful_desktop.pages.write.desk import Desk
from tactful_desktop.widgets import plain

STYLE_SETTING = "style"


class Controls(QWidget):
    # The writer chose something that changes the rewrites.
    changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._bridge = desk, desk.bridge
        self.style_box = _box(
            (self.tr("Automatic"), None, self.tr("Choose by the kind of fault")),
            (self.tr("Light touch"), "light", self.tr("Change as few words as possible")),
            (self.tr("Polite"), "polite", self.tr("Say it again, courteously")),
        )
        self.sensitivity_box = _box(
            (self.tr("Low"), "low", self.tr("Flag only what is clearly offensive")),
            (self.tr("Normal"), "normal", self.tr("Flag what most readers would mind")),
            (self.tr("High"), "high", self.tr("Flag anything doubtful")),
        )
        self.model_box = _box()
        self.model_box.setMaximumWidth(220)
        self._model = QWidget()
        self._model.setLayout(_captioned(self.tr("Model"), self.model_box))
        self._model.hide()
        style = _captioned(self.tr("Style"), self.style_box)
        self.setLayout(plain.row(style, _captioned(self.tr("Sensitivity"), self.sensitivity_box), self._model, gap=14))
        desk.style = self._bridge.profile.setting(STYLE_SETTING)
        _choose(self.style_box, desk.style)
        self._show_sensitivity()
        self.style_box.activated.connect(self._set_style)
        self.sensitivity_box.activated.connect(self._set_sensitivity)
        self.model_box.activated.connect(self._set_model)
        self._bridge.policy_changed.connect(self._show_sensitivity)
        desk.models.changed.connect(self._show_models)

    def _set_style(self) -> None:
        self._desk.style = self.style_box.currentData()
        self._bridge.remember(STYLE_SETTING, self._desk.style)
        self.changed.emit()

    def _set_sensitivity(self) -> None:
        self._bridge.set_sensitivity(self.sensitivity_box.currentData())

    def _set_model(self) -> None:
        name = self.model_box.currentData()
        self._show_models()
        warning = self._desk.models.warning(name)
        if not warning or plain.confirm(self, self.tr("Use this model?"), warning, self.tr("Use it anyway")):
            self._desk.models.use(name)
            self.changed.emit()

    def _show_sensitivity(self) -> None:
        _choose(self.sensitivity_box, self._bridge.policy.sensitivity)

    def _show_models(self) -> None:
        shelf = self._desk.models.shelf
        self.model_box.clear()
        for name in shelf.names:
            self.model_box.addItem(name, name)
        self.model_box.setCurrentIndex(self.model_box.findData(shelf.in_use))
        # With one model there is nothing to choose.
        self._model.setVisible(any(name != shelf.in_use for name in shelf.names))


def _box(*items: tuple[str, str | None, str]) -> QComboBox:
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
    for place, (text, value, tip) in enumerate(items):
        box.addItem(text, value)
        box.setItemData(place, plain.tooltip(tip), Qt.ItemDataRole.ToolTipRole)
    return box


def _choose(box: QComboBox, value: str | None) -> None:
    box.setCurrentIndex(max(0, box.findData(value)))


def _captioned(caption: str, box: QComboBox) -> QHBoxLayout:
    box.setAccessibleName(caption)
    return plain.row(plain.label(caption, "muted", wrap=False), box, gap=6)
