"""Going everywhere in the window, by the program's own lists, and noting what is wrong there."""

import importlib
import os
import pkgutil
import re
from collections import defaultdict
from contextlib import suppress
from functools import partial
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
)

import gui
from core.plan.adding import with_new_step
from core.plan.step import Step
from gui.advice.page import AdvicePage
from gui.advice.trial import TrialPage
from gui.language.translate import tr
from gui.panels.steps.card import Card
from gui.plots.tabs import VIEWS
from tests.gui.tour.faults import errors_in, faults_in, on_show
from tests.gui.tour.keyboard import faults_by_keyboard

SCREENS = QSize(1366, 700), QSize(683, 600)
PICTURES = os.environ.get("SCALELAB_TOUR_PICTURES")  # a folder
# These entries lead away from the table or the plan on show, and have nothing of their own.
LEADING_AWAY = {"new_window", "quit", "close", "reload", "afresh", "undo", "redo"}
QUIET_TURNS = 3  # of the event loop, as a timer or a painting may ask for a new layout
LAYOUT_LEVELS = 20  # a new size is passed up one level of widgets at a time


def kinds_of(base):
    """The program's own subclasses."""
    for module in pkgutil.walk_packages(gui.__path__, "gui."):
        importlib.import_module(module.name)
    found, waiting = set(), [base]
    while waiting:
        waiting += (kinds := waiting.pop().__subclasses__())
        found.update(kind for kind in kinds if kind.__module__.startswith("gui."))
    return found


def screen_of(size):
    """For a dialog that fits itself to its screen. Qt's own has one size for the whole run."""
    return SimpleNamespace(availableGeometry=lambda: QRect(QPoint(), size))


class Tourist:
    def __init__(self, user, folder, uses_keys):
        self._uses_keys = uses_keys
        self._folder = folder  # for pictures: of each fault, or of each stop if they are asked for
        self.user, self.window, self.document = user, user.window, user.document
        self.faults = defaultdict(list)  # the stops at which each was seen
        self.seen = set()  # the classes of all that was on show
        self.entries = set()
        self.stops = 0
        self.files = []  # the answers to the next requests for a file to open
        self._place, self._visiting, self._failures = "", [], []
        self._agrees = False
        self._watch = QTimer(self.window, interval=2, timeout=self._look_for_dialog)
        self._watch.start()
        user._watch.stop()

    def finish(self):
        """Fail with one fault for each kind of widget, and the first stop at which it was seen."""
        lines = [f"{own[0][1]} [at {own[0][0]}, {len(own)} in all]" for own in self.faults.values()]
        if lines:
            pytest.fail(
                "\n".join([f"Pictures of these are in {self._folder}", *lines]), pytrace=False
            )

    def unseen(self):
        """The dialogs, views, pages of the advice and menu entries that it has not been to."""
        wanted = kinds_of(QDialog) | kinds_of(AdvicePage) | set(VIEWS.values())
        missed = {own.__name__ for own in wanted if not any(issubclass(s, own) for s in self.seen)}
        return missed | set(self.window.menus.actions) - self.entries - LEADING_AWAY

    def open_example(self, example):
        reported = []
        self.document.reported.connect(reported.extend)
        self.window.open_example(example)
        self.look("opened")
        for fault in errors_in(self.document, reported):
            self._note(fault, "opened")

    def settle(self):
        """Wait for the background jobs, and for the layouts that follow them."""
        quiet = 0
        while quiet < QUIET_TURNS:
            if self.document.is_idle:
                QApplication.processEvents()  # in which a long list may get further rows
                for _ in range(LAYOUT_LEVELS):
                    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
                quiet += 1
            else:
                self.user.qtbot.waitUntil(lambda: self.document.is_idle, timeout=120_000)
                quiet = 0
        if self._failures and not self._visiting:
            raise self._failures.pop()

    def look(self, stop, window=None):
        """Check a window on each screen, starting with the one that it is on."""
        window = window or self.window
        self.settle()
        self.stops += 1
        usual = window.size()
        for screen in sorted(SCREENS, key=lambda screen: screen != usual):
            window.screen = partial(screen_of, screen)
            window.resize(screen if window is self.window else usual.boundedTo(screen))
            self.settle()
            where = re.sub(r"\W+", "-", f"{stop} {screen.width()}")
            known = len(self.faults)
            found = faults_in(window, screen)
            if self._uses_keys and not isinstance(window, QMenu):
                found += faults_by_keyboard(window)
            for fault in found:
                self._note(fault, where)
            if PICTURES or len(self.faults) > known:
                window.grab().save(str(self._folder / f"{where}.png"))
            self.seen.update(map(type, on_show(window)))
        del window.screen
        if window is not self.window:
            window.resize(usual)

    def do(self, stop, action):
        """Visit whatever this opens. Tell whether that was a window of its own."""
        place, self._place, stops = self._place, stop, self.stops
        action()
        self.settle()
        if popup := QApplication.activePopupWidget():
            self.look(stop, popup)
            popup.close()
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible() and not dialog.isModal() and dialog not in self._visiting:
                self._visit(dialog)
        self._place = place
        return self.stops > stops

    def agree_to(self, action):
        """Confirm the dialog that this opens, as it stands."""
        self._agrees = True
        action()
        self.settle()
        self._agrees = False

    def see_menus(self):
        """Choose each entry that is enabled and was not yet chosen. Changes are undone."""
        for name, action in self.window.menus.actions.items():
            if action.isEnabled() and name not in self.entries | LEADING_AWAY:
                self.entries.add(name)
                index, shown = self.document.history.index(), set(on_show(self.window))
                self.do(name, action.trigger)
                if set(on_show(self.window)) != shown:
                    self.look(name)
                    self._see_tabs(name, set(on_show(self.window, QTabBar)) - shown)
                self.document.history.setIndex(index)
                self.settle()

    def see_tabs(self):
        self._see_tabs("window", on_show(self.window, QTabBar))

    def see_cards(self, stop):
        """Open each card of the current column."""
        for place, card in enumerate(on_show(self.window, Card)):
            card.opened.emit()
            self.look(f"{stop} card {place + 1}")

    def see_steps(self, methods):
        """Give the current column each of these steps, and look at its card with all unfolded."""
        plan, current = self.document.plan, self.document.current
        for method in methods:
            self.document.change_plan("", added := with_new_step(plan, Step.of(method), [current]))
            self.settle()
            chain = [step.method for step in added.chain(current)]
            self.user.space.steps.open_step(chain.index(method))
            for button in on_show(self.user.space.steps, QAbstractButton):
                if button.text() == tr("More settings"):
                    button.click()
            self.look(f"step {method.id}")
        self.document.change_plan("", plan)
        self.settle()

    def see_trial(self):
        """Try the steps on a model, with and without a column to predict."""
        self.window.menus.actions["which"].trigger()
        advice = self.window.bench.advice.panel
        for place in range(advice.count()):
            advice.setCurrentIndex(place)
            if isinstance(advice.page, TrialPage):
                break
        target = self.user.find(tr("Predict"), QComboBox)
        for place in (0, self.document.current + 1):
            target.setCurrentIndex(place)
            target.activated.emit(place)
            self.user.click(tr("Run"))
            self.look(f"trial {place}")
        self.document.undo()
        advice.close_requested.emit()

    def press_links(self, stop, part):
        """Press what shows more: each link, and each button that ends in dots."""
        for place, button in enumerate(on_show(part, QAbstractButton)):
            with suppress(RuntimeError):  # an earlier one has done away with it
                leads_on = button.property("look") == "link" or button.text().endswith("…")
                if leads_on and button.isVisible():
                    self.do(f"{stop} button {place}", button.click)

    def _note(self, fault, where):
        self.faults[fault.kind, re.sub("“.*?”", "", fault.what)].append((where, fault))
        with (self._folder / "faults.txt").open("a", encoding="utf-8") as file:
            print(where, fault, file=file)

    def _see_tabs(self, stop, bars):
        for number, bar in enumerate(bars):
            first = bar.currentIndex()
            for place in range(bar.count()):
                if place != first and bar.isTabVisible(place):
                    bar.setCurrentIndex(place)
                    self.look(f"{stop} tab {number + 1} {place + 1}")
            bar.setCurrentIndex(first)

    def _look_for_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog and dialog not in self._visiting:
            self._visiting.append(dialog)
            QTimer.singleShot(0, self.window, lambda: self._visit(dialog))

    def _visit(self, dialog):
        if dialog not in self._visiting:
            self._visiting.append(dialog)
        try:
            if isinstance(dialog, QFileDialog):  # the system's own, outside the tests
                self._answer(dialog)
            elif self._agrees:
                self.settle()
                dialog.confirm.click()
            else:
                self._explore(dialog, self._place)
        except BaseException as failure:  # an open dialog would hang the run
            self._failures.append(failure)
        finally:
            self._visiting.remove(dialog)
            if dialog.isVisible():
                dialog.close()

    def _answer(self, dialog):
        if self.files and dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.files.pop(0)))
            dialog.accept()

    def _explore(self, dialog, stop):
        self.look(stop, dialog)
        self._see_tabs(stop, on_show(dialog, QTabBar))
        shown = on_show(dialog)
        for choice in on_show(dialog, QComboBox):
            if choice.isEnabled():
                QTest.keyClick(choice, Qt.Key.Key_End)
        self.settle()
        self.press_links(stop, dialog)
        if dialog.isVisible() and on_show(dialog) != shown:
            self.look(f"{stop} unfolded", dialog)
