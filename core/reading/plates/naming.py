"""Which grids are further plates and which are further readings, and what each is called."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, groupby
from textwrap import shorten
from typing import NamedTuple

import numpy as np

from core.reading.layout.profile import RowProfile
from core.reading.plates.finding import WellGrid
from core.table.names import folded, unique_names
from core.table.read_options import GridMode
from core.table.wells import PLACE_NAMES, PLATE_WORD

_LINES_SEARCHED, _LONGEST_TITLE = 40, 80
_NO_TITLE = re.compile(
    r"""(?xi) \d:\d\d | °\s?[CF]   # when it was read, and how warm it was
    | ^\W*(end)?\W*$ | ^\#\#       # <>, ~End, ##BLOCKS"""
)
_NAMES_A_PLATE = re.compile(rf"(?i)(?:^|[\W_]){PLATE_WORD}(?:[\W\d_]|$)")
_PLATE_KEY = re.compile(rf"(?i){PLATE_WORD}\W*(?:id|name|no|nr|number)?\W*")
_NUMBERING = re.compile(
    rf"""(?xi) (?=[^\W_]{{6}}) [^\W_]* (\d{{4}} | \d[a-z]+\d) [^\W_]*  # a bar code
    | [a-z]+ - \d{{5}} [\w-]*
    | (?<=plate)\W+[a-z]\b | {PLATE_WORD}(?=\W*[:#])\W+\S+$ | [\d\W_]"""
)


class NamedPlate(NamedTuple):
    name: str
    grids: Mapping[int, WellGrid]  # by the position of each reading that it has


class _Band(NamedTuple):
    """Grids side by side, with the words around them."""

    grids: Sequence[WellGrid]
    grid_names: Sequence[str]  # for each grid
    title: str
    corner: str
    caption: str  # the line above, if it has two cells, such as `Label | GFP`
    plate: str  # from a line such as `Barcode: | X100`
    holds_words: bool


def arrange(
    profile: RowProfile, grids: Sequence[WellGrid], choice: GridMode | None
) -> tuple[list[NamedPlate], Sequence[str]]:
    """Give the plates, and the names of their readings."""
    bands = list(_bands(profile, grids))
    if choice == "plates":
        bands = [single for band in bands for single in _apart(band)]
    names = _names_of(bands)
    by_plate = _by_plate(bands, names, choice)
    firsts = [bands[numbers[0]] for numbers in by_plate]
    if len(by_plate) > 1 and len(by_plate[0]) > 1:  # as in `Plate 1 OD` and `Plate 2 GFP`
        titles = (_shared(bands[n].title for n in numbers) for numbers in by_plate)
        firsts = [first._replace(title=title) for first, title in zip(firsts, titles, strict=True)]
    stacked = list(zip(*by_plate, strict=True))  # the bands that correspond, one from each plate
    readings, plate_grids = list[str](), [dict[int, WellGrid]() for _ in by_plate]
    for alike, name in zip(stacked, _band_names(names, stacked), strict=True):
        places, grid_names = _lined_up([bands[n] for n in alike])
        for found, n, band_places in zip(plate_grids, alike, places, strict=True):
            found.update(zip((len(readings) + p for p in band_places), bands[n].grids, strict=True))
        if len(grid_names) > 1:
            readings += (
                grid_name if grid_name == name else f"{name} {grid_name}".strip()
                for grid_name in grid_names
            )
        else:
            readings.append(name if len(stacked) > 1 else _only_reading(bands))
    return list(map(NamedPlate, _plate_names(firsts, readings), plate_grids)), _distinct(readings)


def _bands(profile: RowProfile, grids: Sequence[WellGrid]) -> Iterable[_Band]:
    end = 0
    for top, on_line in groupby(grids, lambda grid: grid.top):
        beside = list(on_line)
        above = range(max(end, top - _LINES_SEARCHED), top)
        stops = [grid.file_columns.stop for grid in beside]
        starts = [0, *sorted(set(stops))]
        titles = [_title(profile, above, starts[starts.index(stop) - 1], stop) for stop in stops]
        corners = [_corner(profile, grid) for grid in beside]
        title = titles[0]
        if set(titles[1:]) <= {"", title}:  # it stands over them all
            titles = [""] * len(beside)
        else:
            title = ""
        grid_names = [g.label or t or c for g, t, c in zip(beside, titles, corners, strict=True)]
        cells = beside[0].cells
        holds_words = profile.text[cells].sum() > profile.number[cells].sum()
        last = profile.words[top - 1, profile.filled[top - 1]] if above else ()
        caption = _as_name(" ".join(last)) if len(last) == 2 else ""
        plate = _plate_named(profile, above)
        corner = corners[0] if set(corners[1:]) <= {"", corners[0]} else ""
        yield _Band(beside, grid_names, title, corner, caption, plate, holds_words)
        end = max(int(grid.lines[-1]) for grid in beside) + 1


def _title(profile: RowProfile, lines: range, start: int, stop: int) -> str:
    """Give the nearest cell above that has its line to itself, as settings have values beside."""
    filled = profile.filled[lines.start : lines.stop, start:stop]
    for line in np.flatnonzero(filled.sum(axis=1) == 1)[::-1]:
        cell = profile.words[lines[line], start + filled[line].argmax()]
        is_right_above = line == len(lines) - 1  # however long, no farther heading is this grid's
        name = _as_name(shorten(cell, _LONGEST_TITLE, placeholder="") if is_right_above else cell)
        if name and not name.endswith(":"):
            return name
    return ""


def _corner(profile: RowProfile, grid: WellGrid) -> str:
    cell = grid.top, grid.file_columns.start - 1
    is_heading = profile.values[cell] == grid.columns.start + 1
    return _as_name(profile.words[cell]) if grid.has_letters and not is_heading else ""


def _plate_named(profile: RowProfile, lines: range) -> str:
    for line in reversed(lines):
        first, second = profile.words[line, :2]
        if _PLATE_KEY.fullmatch(first.strip()) and (name := _as_name(second)):
            return name
    return ""


def _as_name(cell: str) -> str:
    name = " ".join(cell.split())
    is_taken = folded(name) in PLACE_NAMES
    return "" if is_taken or len(name) > _LONGEST_TITLE or _NO_TITLE.search(name) else name


def _apart(band: _Band) -> Iterable[_Band]:
    if len(band.grids) == 1:
        yield band
        return
    for grid, name in zip(band.grids, band.grid_names, strict=True):
        title = f"{band.plate or band.title} {name}".strip()
        yield band._replace(grids=[grid], grid_names=[name], title=title, corner="", plate="")


def _stem(name: str) -> str:
    return _NUMBERING.sub("", folded(name))


def _names_of(bands: Sequence[_Band]) -> Sequence[str]:
    """Give the bands' titles, corners or captions, whichever tell them apart better."""
    titles, corners = [band.title for band in bands], [band.corner for band in bands]
    if not any(titles[1:]):  # the first is the file's own
        titles = [""] * len(bands)
    captions = [band.caption for band in bands]
    either = [title or corner for title, corner in zip(titles, corners, strict=True)]
    if all(captions) and not all(either):
        return captions
    return max(
        (titles, corners, either),
        key=lambda names: (all(names), len(set(map(_stem, names))), len(set(names))),
    )


def _by_plate(
    bands: Sequence[_Band], names: Sequence[str], choice: GridMode | None
) -> Sequence[Sequence[int]]:
    """Give the bands of each plate. When a name comes round again, the next plate has begun."""
    together, apart = [range(len(bands))], [[number] for number in range(len(bands))]
    if choice:
        return apart if choice == "plates" else together
    if len({band.plate for band in bands if band.plate}) == len(bands):
        return apart
    kinds = defaultdict[tuple[str, bool], list[int]](list)
    for number, (band, name) in enumerate(zip(bands, names, strict=True)):
        stems = sorted(map(_stem, band.grid_names)) if len(band.grids) > 1 else ()
        kinds[_stem(name) if name else " ".join(stems).strip(), band.holds_words].append(number)
    if len(set(map(len, kinds.values()))) == 1:
        return list(zip(*kinds.values(), strict=True))
    return apart if len({stem for stem, _ in kinds}) == 1 else together


def _band_names(names: Sequence[str], stacked: Sequence[Sequence[int]]) -> Sequence[str]:
    """Give what corresponding bands are called on every plate, less what all bands share."""
    if len(stacked) == 1:
        return [""]
    shared = [_shared(names[n] for n in alike) for alike in stacked]
    if len(stacked[0]) == 1:
        return shared
    return [name.replace(_shared(shared), "", 1).strip() for name in shared]


def _lined_up(bands: Sequence[_Band]) -> tuple[list[list[int]], list[str]]:
    """Give each grid's place among the readings, and their names.

    Grids go by their names where they can, as a plate may lack one or have them in another order.
    """
    keys: list[Sequence[object]] = [range(len(band.grids)) for band in bands]
    stems = [list(map(_stem, band.grid_names)) for band in bands]
    full_names = [list(map(folded, band.grid_names)) for band in bands]
    if max(map(len, keys)) > 1:
        if all(map(_are_distinct, stems)):
            keys = [*stems]
        elif all(map(_are_distinct, full_names)) and not _are_distinct([*chain(*full_names)]):
            keys = [*full_names]
    names = dict[object, str]()
    for band, band_keys in zip(bands, keys, strict=True):
        for key, name in zip(band_keys, band.grid_names, strict=True):
            names.setdefault(key, name)
    place_of = {key: place for place, key in enumerate(names)}
    return [[place_of[key] for key in band_keys] for band_keys in keys], list(names.values())


def _are_distinct(names: Sequence[str]) -> bool:
    return all(names) and len(set(names)) == len(names)


def _only_reading(bands: Sequence[_Band]) -> str:
    if len(bands) == 1 and bands[0].holds_words and not bands[0].corner:  # a map, under its title
        bands = [bands[0]._replace(corner=bands[0].title)]
    corner, *others = {band.corner for band in bands}
    return "" if others or _NAMES_A_PLATE.search(corner) else corner


def _shared(names: Iterable[str]) -> str:
    """Keep the words that all of these have."""
    first, *others = (name.split() for name in names)
    return " ".join(word for word in first if all(word in other for other in others))


def _plate_names(bands: Sequence[_Band], readings: Sequence[str]) -> Sequence[str]:
    choices = zip(*((band.plate, band.title, band.corner) for band in bands), strict=True)
    usable = [names for names in choices if all(names) and not any(names[0] in r for r in readings)]
    best = max(usable, key=lambda names: len(set(names)), default=())
    if len(set(best)) < min(len(bands), 2):
        return [str(number) for number in range(1, len(bands) + 1)]
    return unique_names(best)


def _distinct(names: Sequence[str]) -> Sequence[str]:
    """Number the readings that have no name, or share one."""
    names = [name or "value" for name in names]
    counts, seen, numbered = Counter(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        numbered.append(f"{name} {seen[name]}" if counts[name] > 1 else name)
    return numbered
