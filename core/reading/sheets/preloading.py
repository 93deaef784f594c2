"""Loading an xlsx workbook's first sheet on another core, while a command imports pandas.

Each takes a third of the command's time. So this file must not need NumPy or pandas.
"""

import io
import zipfile
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook

from core.reading.sheets.package import check_unpacked_size, sheet_parts, without_styles
from core.reading.sheets.span import check_before_loading

_POOL = ThreadPoolExecutor(1, "preload")
_loading = dict[Path, Future[CalamineSheet]]()


def preload(path: Path) -> None:
    _loading[path] = _POOL.submit(_first_sheet, path)


def preloaded(path: Path, name: str) -> CalamineSheet | None:
    """Give the sheet once, without its formats. Any trouble is left for the reader to meet."""
    loading = _loading.pop(path, None)
    if loading is None or loading.exception() or loading.result().name != name:
        return None
    return loading.result()


def _first_sheet(path: Path) -> CalamineSheet:
    with zipfile.ZipFile(path) as archive:
        check_unpacked_size(archive, path.name)
        name, *_ = sheet_parts(archive)
    check_before_loading(path, name)
    with CalamineWorkbook.from_filelike(io.BytesIO(without_styles(path.read_bytes()))) as workbook:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)
