"""Gathering the licence texts of everything that the standalone app holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

from resources import FOLDER

_IS_LICENCE = re.compile(r"(?i)licen[cs]e|copying|notice|cyclonedx")  # the last lists Rust's crates
_IS_QT = re.compile(r"(?i)pyside6|shiboken6")


def dependencies(name: str) -> list[Distribution]:
    """Give a package with all that it needs to run."""
    found: dict[str, Distribution] = {}
    waiting = [name]
    while waiting:
        package = distribution(waiting.pop())
        if package.name not in found:
            found[package.name] = package
            needs = map(Requirement, package.requires or ())
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return list(found.values())


def is_from_system(library: Path) -> bool:
    return library.as_posix().startswith(("/lib", "/usr/lib"))


def gather(target: Path, libraries: Iterable[Path]) -> None:
    shutil.copytree(FOLDER / "licences", target)
    texts = {Path("Python/LICENSE.txt"): _pythons_licence()}
    # PyInstaller's own starter is in the app too.
    for package in [*dependencies("scalelab"), distribution("pyinstaller")]:
        texts |= _texts_of(package)
    if shutil.which("dpkg"):
        for owner in map(_debian_package, filter(is_from_system, libraries)):
            texts[Path(owner, "copyright")] = Path("/usr/share/doc", owner, "copyright")
    for name, source in texts.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target / name)


def texts_in(folder: Path) -> Iterator[Path]:
    return filter(Path.is_file, (folder / "licences").rglob("*"))


def _texts_of(package: Distribution) -> dict[Path, Path]:
    texts = {
        Path(package.name, *(part for part in file.parts[1:] if part != "licenses")): Path(
            str(file.locate())
        )
        for file in package.files or ()
        if file.parts[0].endswith(".dist-info") and _IS_LICENCE.search(str(file))
    }
    ours = FOLDER / "licences" / ("Qt" if _IS_QT.match(package.name) else package.name)
    if not texts and not ours.is_dir():
        raise LookupError(f"{package.name} has no licence text. Put one in {ours}.")
    return texts


def _pythons_licence() -> Path:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return Path(folder, "LICENSE.txt")


def _debian_package(library: Path) -> str:
    owner = subprocess.check_output(["dpkg", "-S", f"*/{library.resolve().name}"], text=True)
    return owner.partition(":")[0]
