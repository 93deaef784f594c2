"""A copy of an xlsx workbook with only the top of each sheet, which is quick to read."""

import re
import shutil
import zipfile
from pathlib import Path

from core.base.progress import stop_if_cancelled
from core.reading.sheets.package import check_unpacked_size

_BYTES_KEPT = 2**22  # of a sheet's XML: a few rows, even of Excel's widest
_ROOT = re.compile(rb"<([\w.-]+:)?(worksheet|sst|styleSheet|workbook)\b")


def write_shortened(source: Path, target: Path) -> None:
    """Leave out the rows further down, and the long parts that no cell needs."""
    with zipfile.ZipFile(source) as archive, zipfile.ZipFile(target, "w") as copy:
        check_unpacked_size(archive, source.name)
        for name in dict.fromkeys(archive.namelist()):
            stop_if_cancelled()
            with archive.open(name) as part:
                top = part.read(_BYTES_KEPT)
                if len(top) < _BYTES_KEPT:
                    copy.writestr(name, top)
                elif (root := _ROOT.search(top)) and root[2] == b"worksheet":
                    copy.writestr(name, _closed(top, root[1] or b""))
                elif root:
                    with copy.open(name, "w", force_zip64=True) as whole:
                        whole.write(top)
                        shutil.copyfileobj(part, whole)


def _closed(top: bytes, prefix: bytes) -> bytes:
    rows, row_end, _ = top.rpartition(b"</%brow>" % prefix)
    return rows + row_end + b"</%bsheetData></%bworksheet>" % (prefix, prefix)
