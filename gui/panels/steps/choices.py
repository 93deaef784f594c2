"""The methods that could take a step's place: the usual ones at a click, the rest in a menu."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QMenu, QRadioButton, QWidget

from core.base.messages import Message
from core.plan.jobs import job_of
from core.steps import MAIN_METHODS, METHODS, Method
from gui.kit.widgets import STRETCH, row, stack, tooltip
from gui.kit.wrapping import Button, RadioButton
from gui.language.translate import tr
from gui.panels.steps.menu import fill_method_menu
from gui.panels.steps.suggestion import SuggestionMark
from gui.state.document import Document
from gui.state.step_edits import StepEdits

_USUAL_COUNT = 3
_COLUMNS_TRIED = 20  # for an obstacle, as the menu waits for them


class MethodChoices(QWidget):
    rebuilt = Signal()

    def __init__(self, document: Document, chain_index: int) -> None:
        super().__init__()
        self._document, self._edits, self._chain_index = document, StepEdits(document), chain_index
        self._group = QButtonGroup(self)
        self._radios: dict[Method, QRadioButton] = {}
        self._lines: dict[Method, QHBoxLayout] = {}
        self._others: list[Method] = []
        self._shown: tuple[object, ...] = ()
        self._list = stack(spacing=6)
        self.menu = QMenu(self)
        self.more = Button(tr("More methods…"), self._offer_more, "link")
        self.setLayout(stack(self._list, row(self.more, STRETCH), spacing=2))

    @property
    def has_more(self) -> bool:
        return bool(self._others)

    def take_focus(self) -> bool:
        radios = [self._group.checkedButton(), *self._radios.values()]
        if radio := next((radio for radio in radios if radio and radio.isVisible()), None):
            radio.setFocus(Qt.FocusReason.TabFocusReason)
        return radio is not None

    def refresh(self, method: Method, mark: SuggestionMark | None, *, is_chosen: bool) -> None:
        """Those of its family may take its place and, with the `mark`, any scaler."""
        kin = [m for m in METHODS.values() if m.family is method.family or (mark and m.is_scaler)]
        suggested = mark.method if mark else None
        usual = {method, suggested, *(self._usual_scalers() if mark else kin[:_USUAL_COUNT])}
        if mark:  # the way back, if a click has just made it the card of the scalers
            tried = self._edits.planned(self._chain_index).tried
            usual |= {step.method for step in tried if not step.method.is_scaler}
        offered = [other for other in kin if other in usual] if len(kin) > 1 else []
        self._others = [other for other in kin if other not in usual]
        self.setVisible(bool(offered) and self._document.plan.use is None)
        if (shown := (offered, method, is_chosen, suggested)) != self._shown:
            self._shown = shown
            self._show_radios(offered, method if is_chosen else None)
        if mark and suggested:
            if (line := self._lines[suggested]).indexOf(mark) < 0:
                for other in self._lines.values():
                    other.removeWidget(mark)
                line.insertWidget(1, mark)
                self.rebuilt.emit()
            mark.show()

    def _usual_scalers(self) -> list[Method]:
        usual, plan = list(MAIN_METHODS), self._document.plan
        if plan.active_rows.reference:  # most who pick controls want a percentage
            usual.append(METHODS["ratio"])
        if (job := job_of(plan)) and job.usual_method:
            usual.append(METHODS[job.usual_method])
        return usual

    def _show_radios(self, offered: list[Method], chosen: Method | None) -> None:
        for method in offered:
            if method not in self._radios:
                self._add_radio(method)
        self._group.setExclusive(False)  # an exclusive group cannot show no choice
        for method, radio in self._radios.items():
            radio.setChecked(method is chosen)
            radio.setVisible(method in offered)
            if chosen is None:  # Qt leaves Tab to the one last chosen, which may now be hidden
                radio.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._group.setExclusive(True)

    def _add_radio(self, method: Method) -> None:
        self._radios[method] = radio = RadioButton(tr(method.label))
        radio.setToolTip(tooltip(tr(method.summary)))
        radio.clicked.connect(lambda: self._choose(method))
        self._group.addButton(radio)
        self._lines[method] = line = row(radio, STRETCH, spacing=2)
        in_order = [other for other in METHODS.values() if other in self._radios]
        self._list.insertLayout(in_order.index(method), line)
        self.rebuilt.emit()

    def _choose(self, method: Method) -> None:
        self._shown = ()  # the click has moved the dot, whatever comes of it
        self._edits.choose(self._chain_index, method)

    def _offer_more(self) -> None:
        fill_method_menu(self.menu, self._others, self._obstacle, self._choose)
        self.menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _obstacle(self, method: Method) -> Message | None:
        document, step = self._document, self._edits.planned(self._chain_index).step_for(method)
        positions = [document.current, *document.selected[:_COLUMNS_TRIED]]
        previews = filter(None, map(document.preview.columns.get, positions))
        return next(
            filter(None, (shown.obstacle(step, self._chain_index) for shown in previews)), None
        )
