"""The menus and the toolbar, as data."""

from dataclasses import dataclass
from enum import Flag, auto

from PySide6.QtGui import QKeySequence

_Key = QKeySequence.StandardKey


class Needs(Flag):
    NOTHING = 0
    TABLE = auto()
    IDLE = auto()  # no file is being read or written
    LEARNING = auto()  # no saved recipe is in use
    FORWARDS = auto()  # no scaling is being undone
    PAST = auto()  # a step to undo
    FUTURE = auto()  # a step to redo


@dataclass(frozen=True)
class Entry:
    id: str
    text: str
    keys: QKeySequence.StandardKey | str = ""
    needs: Needs = Needs.NOTHING
    icon: str = ""
    tip: str = ""


@dataclass(frozen=True)
class Submenu:
    """A menu that the window fills."""

    id: str
    text: str


SEPARATOR = None
_FILE_JOB = Needs.TABLE | Needs.IDLE

MENUS: dict[str, tuple[Entry | Submenu | None, ...]] = {
    "&File": (
        Entry("open", "&Open…", _Key.Open, Needs.IDLE, "open", "Open a table"),
        Submenu("recent", "Open &recent"),
        Submenu("examples", "Open an e&xample"),
        Entry("reading", "C&hange how it is read…", "", _FILE_JOB),
        SEPARATOR,
        Entry(
            "export", "&Export data…", "Ctrl+Shift+E", _FILE_JOB, "export", "Write the scaled table"
        ),
        Entry("report", "Save repor&t…", "", _FILE_JOB),
        Entry("save_plot", "Save &plot…", "", Needs.TABLE),
        SEPARATOR,
        Entry("close", "&Close table", "Ctrl+W", _FILE_JOB),
        Entry("quit", "&Quit", "Ctrl+Q"),
    ),
    "&Edit": (
        Entry("undo", "&Undo", _Key.Undo, Needs.PAST, "undo"),
        Entry("redo", "&Redo", _Key.Redo, Needs.FUTURE, "redo"),
        SEPARATOR,
        Entry("copy", "&Copy", _Key.Copy, Needs.TABLE),
        Entry("copy_plot", "Copy p&lot", "Ctrl+Shift+C", Needs.TABLE),
        Entry("paste", "&Paste cells as a new table", _Key.Paste, Needs.IDLE),
        SEPARATOR,
        Entry("find", "&Find a column", _Key.Find, Needs.TABLE),
        Entry("rename", "Re&name column…", "F2", Needs.TABLE),
        Entry("missing", "&Missing values…", "", _FILE_JOB),
    ),
    "&Recipe": (
        Entry(
            "recipe",
            "&Save recipe…",
            _Key.Save,
            _FILE_JOB | Needs.FORWARDS,
            "recipe",
            "Save each column's method and the numbers that it learned",
        ),
        Entry(
            "use",
            "&Use a recipe…",
            "Ctrl+R",
            _FILE_JOB,
            "use",
            "Scale this table with a saved recipe",
        ),
        Entry("invert", "Undo the scaling with a &recipe…", "Ctrl+Shift+R", _FILE_JOB),
        Entry("many", "Use a recipe on &many files…", "", Needs.IDLE),
        SEPARATOR,
        Entry("split", "&Train and test…", "", _FILE_JOB | Needs.LEARNING),
        Entry("elsewhere", "As &formulas, Python or SQL…", "", _FILE_JOB | Needs.FORWARDS),
    ),
    "&View": (
        Entry("histograms", "&Before and after", "Ctrl+1", Needs.TABLE),
        Entry("overview", "&All columns", "Ctrl+2", Needs.TABLE),
        Entry("scatter", "&Two columns", "Ctrl+3", Needs.TABLE),
        Entry("qq", "&Q-Q plot", "Ctrl+4", Needs.TABLE),
        Entry("method", "Go to the &method", "Ctrl+M", Needs.TABLE),
        SEPARATOR,
        Submenu("theme", "T&heme"),
    ),
    "&Help": (
        Entry(
            "which",
            "&Which method?",
            "Ctrl+G",
            _FILE_JOB | Needs.LEARNING,
            "which",
            "Get advice, and compare methods on your data",
        ),
        Entry("guide", "&Quick guide", _Key.HelpContents),
        Entry("about", "&About ScaleLab"),
    ),
}

# The toolbar's left and right ends. The last entry is the main one.
TOOLBAR = ("open", "use", "undo", "redo"), ("which", "recipe", "export")
COLUMN_MENU = "rename", "missing"
