import os
import subprocess
import time
import winreg
from importlib.metadata import version
from pathlib import Path

import pytest

from scripts.screen import until

SETUP = os.environ["SCALELAB_SETUP"]
APP = Path(os.environ["LOCALAPPDATA"], "Programs/ScaleLab")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/ScaleLab.lnk")
LISTED = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\ScaleLab"
SETTINGS, CSV = r"Software\ScaleLab\ScaleLab", r"Software\Classes\.csv"


def values(key, root=winreg.HKEY_CURRENT_USER):
    """Give a key's values, or None if it is not there."""
    try:
        with winreg.OpenKey(root, key) as opened:
            count = winreg.QueryInfoKey(opened)[1]
            return dict(winreg.EnumValue(opened, place)[:2] for place in range(count))
    except FileNotFoundError:
        return None


def store(key, name, text):
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as opened:
        winreg.SetValueEx(opened, name, 0, winreg.REG_SZ, text)


def install():
    return subprocess.run([SETUP, "/S"], check=False).returncode


@pytest.fixture(scope="module", autouse=True)
def installed():
    """The tests are one story, in their order."""
    store(CSV, "", "Spreadsheet.csv")
    store(rf"{CSV}\OpenWithProgids", "Editor.csv", "")
    assert install() == 0


def test_it_is_installed_for_the_user_alone():
    assert values(LISTED)["DisplayVersion"] == version("scalelab")
    assert values(LISTED, winreg.HKEY_LOCAL_MACHINE) is None
    assert SHORTCUT.is_file()


def test_it_is_offered_for_tables_and_takes_over_none():
    assert values(CSV) == {"": "Spreadsheet.csv"}
    assert values(rf"{CSV}\OpenWithProgids").keys() == {"Editor.csv", "ScaleLab.Table"}
    assert not values(r"Software\Classes\.sav")
    assert "AllowSilentDefaultTakeOver" in values(r"Software\Classes\ScaleLab.Table")
    command = values(r"Software\Classes\ScaleLab.Table\shell\open\command")[""]
    assert command == f'"{APP / "ScaleLab.exe"}" "%1"'


def test_an_app_that_is_open_is_left_alone():
    (marker := APP / "_internal/in use.txt").touch()
    with subprocess.Popen([APP / "ScaleLab.exe"]) as running:
        time.sleep(2)
        try:
            assert install() == 2
        finally:
            running.kill()
    assert marker.exists()


def test_an_upgrade_drops_older_files_and_keeps_the_settings():
    store(LISTED, "DisplayVersion", "1.0.0")
    store(SETTINGS, "language", "bg")
    (APP / "_internal/older.dll").touch()
    (APP / "ScaleLab.exe").unlink()  # as a virus scanner might
    assert install() == 0
    assert not (APP / "_internal/older.dll").exists()
    assert values(LISTED)["DisplayVersion"] == version("scalelab")
    assert values(SETTINGS)["language"] == "bg"


def test_uninstalling_leaves_only_what_is_the_users():
    (table := APP / "my table.csv").touch()
    subprocess.run(values(LISTED)["QuietUninstallString"], check=True)
    until(lambda: values(LISTED) is None)  # it hands over to a copy of itself
    assert list(APP.iterdir()) == [table]
    assert not SHORTCUT.exists()
    for key in ("ScaleLab.Table", r"Applications\ScaleLab.exe", ".sas7bdat"):
        assert values(rf"Software\Classes\{key}") is None
    assert values(CSV) == {"": "Spreadsheet.csv"}
    assert values(rf"{CSV}\OpenWithProgids") == {"Editor.csv": ""}
    assert values(SETTINGS)["language"] == "bg"
    table.unlink()
    APP.rmdir()
