"""The Linux app as a Debian package. It needs dpkg-dev, and every library that the app links to."""

import shutil
import subprocess
from pathlib import Path

from resources import FOLDER

_HOME = Path("opt/scalelab")
_CONTROL = """\
Package: scalelab
Version: {version}
Architecture: {architecture}
Maintainer: ScaleLab
Section: science
Priority: optional
Installed-Size: {kilobytes}
Depends: {libraries}, fonts-dejavu-core
Description: put a table's numeric columns on a common scale
 An offline desktop app that scales, fills and scores the columns of a table,
 shows the distributions as they change, and saves a recipe that repeats the
 work or turns it back.
"""


def pack_deb(app: Path, version: str, scratch: Path, folder: Path) -> Path:
    root = scratch / "debian/scalelab"  # where dpkg-shlibdeps looks for a package's own libraries
    for_an_archive = shutil.ignore_patterns(*(path.name for path in (FOLDER / "desktop").iterdir()))
    shutil.copytree(app, root / _HOME, symlinks=True, ignore=for_an_archive)
    for source, place in (
        (FOLDER / "desktop/scalelab.desktop", "usr/share/applications/scalelab.desktop"),
        (FOLDER / "icons/scalelab.svg", "usr/share/icons/hicolor/scalable/apps/scalelab.svg"),
        (FOLDER.parent / "LICENSE", "usr/share/doc/scalelab/copyright"),
    ):
        (root / place).parent.mkdir(parents=True)
        shutil.copyfile(source, root / place)
    for made in ("usr/bin", "DEBIAN"):
        (root / made).mkdir()
    (root / "usr/bin/scalelab").symlink_to("/" / _HOME / "scalelab")
    subprocess.run(["chmod", "-R", "u=rwX,go=rX", root], check=True)

    files = [path for path in root.rglob("*") if path.is_file() and not path.is_symlink()]
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = _CONTROL.format(
        version=version,
        architecture=architecture,
        kilobytes=sum(path.stat().st_size for path in files) // 1024,
        libraries=_needed_packages([path for path in files if _is_program(path)], scratch),
    )
    (root / "DEBIAN/control").write_text(control, encoding="utf-8")
    target = folder / f"scalelab_{version}_{architecture}.deb"
    subprocess.run(
        ["dpkg-deb", "--root-owner-group", "-Zzstd", "--build", root, target], check=True
    )
    return target


def _is_program(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _needed_packages(programs: list[Path], scratch: Path) -> str:
    """Ask Debian which of its packages, from which version on, have what these programs link to."""
    (scratch / "debian/control").touch()  # it insists on one
    folders = {f"-l{path.parent}" for path in programs}
    command = ["dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info", *sorted(folders)]
    found = subprocess.check_output([*command, *map(str, programs)], cwd=scratch, text=True)
    return found.strip().removeprefix("shlibs:Depends=")
