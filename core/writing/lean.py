"""Exporting a lean table, whose cells must be read again."""

from contextlib import suppress
from itertools import starmap

from core.base.messages import Message
from core.base.progress import Progress, stage, unwatched
from core.reading.grid import NotInParts
from core.reading.lean import cells_again
from core.writing.destination import Destination
from core.writing.export import ExportOptions, export_table


def export_lean(
    destination: Destination, options: ExportOptions, progress: Progress
) -> list[Message]:
    scaling = destination.scaling
    if scaling.table.source.lean_version is None:
        return export_table(destination, options, progress)
    with suppress(NotInParts):
        cells = cells_again(scaling.table, progress, in_parts=True)
        return export_table(destination, options, unwatched, starmap(scaling.part, cells))
    cells = cells_again(scaling.table, stage(progress, 0, 0.3), in_parts=False)
    return export_table(destination, options, stage(progress, 0.3, 1), starmap(scaling.part, cells))
