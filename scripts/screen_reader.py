"""Ask AT-SPI, as a screen reader does, for each control's name and each plot's sentence.

It opens every example, view and dialog that the menus offer. It needs Debian's at-spi2-core, dbus,
xvfb and python3-pyatspi, and Debian's own Python:

    xvfb-run dbus-run-session /usr/bin/python3 scripts/screen_reader.py .venv/bin/python main.py
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyatspi  # type: ignore[import-not-found]

WHOLES = {"table", "tree", "list", "combo box", "spin button", "menu bar"}
CONTROLS = {"push button", "check box", "radio button", "page tab", "text", "slider"}
CONTROLS |= WHOLES - {"menu bar"}
PAUSE_SECONDS = float(os.environ.get("PAUSE", "1"))  # for a view to be worked out


def has(node: Any, state: str) -> bool:
    return bool(node.getState().contains(getattr(pyatspi, f"STATE_{state}")))


def on_show(node: Any) -> Iterator[Any]:
    yield node
    if node.getRoleName() not in WHOLES:
        for child in node:
            if child is not None and has(child, "SHOWING"):
                yield from on_show(child)


def name_of(node: Any) -> str:
    """A combo box gives its value as its name, so only its label counts."""
    labels = (
        r for r in node.getRelationSet() if r.getRelationType() == pyatspi.RELATION_LABELLED_BY
    )
    own = "" if node.getRoleName() == "combo box" else node.name
    return str(own or next((relation.getTarget(0).name for relation in labels), ""))


def press(node: Any) -> None:
    with suppress(Exception):  # no answer comes while the dialog that it opens is on show
        node.queryAction().doAction(0)
    time.sleep(PAUSE_SECONDS)


def entries(menu: Any) -> list[Any]:
    return [entry for entry in menu[0] if entry.name and has(entry, "ENABLED")]


class Listener:
    def __init__(self, app: Any) -> None:
        self.app, self.stops, self.controls, self.plots = app, 0, 0, 0
        self.faults: list[str] = []

    def listen(self, stop: str, window: Any) -> None:
        self.stops += 1
        for node in on_show(window):
            role = node.getRoleName()
            if node.name.startswith("Plot: "):
                self.plots += 1
                if not node.description:
                    self.faults.append(f"{stop}: {node.name} has no sentence")
            if role in CONTROLS or node.name.startswith("Plot: "):
                self.controls += 1
                if not name_of(node):
                    self.faults.append(f"{stop}: a {role} has no name")

    def choose(self, entry: Any) -> None:
        stop = entry.name
        press(entry)
        dialogs = [window for window in self.app if window.getRoleName() == "dialog"]
        for dialog in (dialog for dialog in dialogs if has(dialog, "SHOWING")):
            if not any(node.name == "Files of type:" for node in on_show(dialog)):  # Qt's own
                self.listen(stop, dialog)
            press(next(node for node in on_show(dialog) if node.name in ("Cancel", "Close")))
            return
        self.listen(stop, self.app[0])

    def go_round(self) -> None:
        self.listen("Start", window := self.app[0])
        bar = next(node for node in on_show(window) if node.getRoleName() == "menu bar")
        menus = {menu.name: menu for menu in bar}
        examples = next(entry for entry in entries(menus["File"]) if "example" in entry.name)
        seen: set[str] = set()
        for example in entries(examples):
            self.choose(example)
            for title, menu in menus.items():
                for entry in entries(menu):
                    shows = title == "View" or entry.name.endswith(("…", "?"))
                    if shows and not entry.childCount and entry.name not in seen:
                        seen.add(entry.name)
                        self.choose(entry)
                        self._turn_tabs(window, seen)

    def _turn_tabs(self, window: Any, seen: set[str]) -> None:
        for tab in [node for node in on_show(window) if node.getRoleName() == "page tab"]:
            if tab.name not in seen:
                seen.add(tab.name)
                self.choose(tab)


def main() -> int:
    pyatspi.setTimeout(3000, 3000)
    with tempfile.TemporaryDirectory() as home:
        folders = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), home)
        switches = {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1", "LANGUAGE": "en"}
        with subprocess.Popen(sys.argv[1:], env=os.environ | folders | switches) as process:
            try:
                desktop = pyatspi.Registry.getDesktop(0)
                while not desktop.childCount and process.poll() is None:
                    time.sleep(PAUSE_SECONDS)
                time.sleep(10 * PAUSE_SECONDS)  # until the libraries are loaded
                listener = Listener(desktop[0])
                listener.go_round()
            finally:
                process.kill()
    sums = f"{listener.stops} stops, {listener.controls} controls, {listener.plots} plots"
    print(*listener.faults, f"{sums}, {len(listener.faults)} faults", sep="\n")
    return bool(listener.faults)


if __name__ == "__main__":
    sys.exit(main())
