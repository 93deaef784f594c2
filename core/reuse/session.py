"""The work on one file, and taking it up again on the table that the file holds now."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple, Self

from core.base.messages import Message, Refusal, excerpt, note, warning
from core.base.progress import Progress
from core.pipeline.codes import judge_codes
from core.plan.facts import ColumnFacts
from core.plan.following import without_recipe
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.reading.alternatives import other_readings
from core.reading.attaching import attached
from core.reading.read import read_attachment, read_table
from core.recipe.reading import load_recipe
from core.recipe.writing import have_same_numbers
from core.reuse.changed_table import carried_where_it_fits, check_runs, without_its_recipe
from core.reuse.fingerprint import fingerprint, own_part
from core.reuse.rereading import Outline, moved_over
from core.reuse.row_edits import RowEdits
from core.reuse.row_hashes import sample_of
from core.table.corrections import corrected, correction_notices
from core.table.origin import Origin
from core.table.read_options import ReadOptions
from core.table.table import Table

_LAYOUT = "sheet", "delimiter", "table", "header_row", "header_height", "first_row", "keep_totals"
_GUESSES_TRIED = 12
_CHANGED = note("{file} has changed. Your settings carry over to the columns of the same name.")
_SHEET_CHANGED = note("The attached {sheet} has changed, and {file} has its new cells.")
_WITHOUT_SHEET = note("{file} is open without its attached sheet.")
_SHEET_LOST = warning(
    "The sheet cannot be attached. {cause} Attach it before you change anything else, and all "
    "your settings are back."
).with_option("attach")
_ALL_BACK = warning(
    "The rows that you left out one by one are back, as too few rows would remain for your rules."
)
_OTHER_READING = note("It can no longer be read the way that you chose, and is read the usual way.")
_CUT_ABOVE = warning("As you chose before, nothing above row {row} is read as data.")
_CUT_OFF = warning("As you chose before, nothing below row {row} is read.")
_WITHOUT_NUMBERS = note("{file} is open without its recipe, whose numbers are never remembered.")
_OTHER_RECIPE = warning(
    "The recipe {name} has changed since. Its earlier numbers are still in use here."
)


@dataclass(frozen=True, eq=False)
class Session:
    """All that the user has done to a file."""

    fingerprint: str
    reading: ReadOptions
    outline: Outline
    plan: Plan
    edits: RowEdits
    sample: tuple[int, ...] = ()  # of its rows, which only the summary keeps
    has_older_guesses: bool = False  # at the sheet, the table and its header

    @classmethod
    def of(cls, table: Table, plan: Plan) -> Self:
        options, edits = table.source.options, RowEdits.of(table, plan)
        return cls(fingerprint(table), options, Outline.of(table), plan, edits, sample_of(table))

    def adds_nothing_to(self, default: Plan) -> bool:
        """Whether it is just what opening the file gives, as after starting afresh."""
        return self.plan == default and self.reading == ReadOptions() and not self.edits

    def likeness(self, table: Table) -> tuple[int, int]:
        """Count the columns that a table still has, and the numbers in the scaled ones."""
        moved = self.outline.places_in(table)
        scaled = (table.columns[moved[p]] for p in self.plan.ticked if p in moved)
        return len(moved), sum(column.count for column in scaled)


class Resumed(NamedTuple):
    table: Table
    plan: Plan
    notices: list[Message]


def read_as_before(origin: Origin, session: Session, progress: Progress) -> Table:
    """Read a file with the user's earlier answers, unless a change has made them unsuitable."""
    if not (attachment := session.reading.attached):
        return _read_as_before(origin, session, progress)
    own = replace(session, reading=replace(session.reading, attached=None))
    table = _read_as_before(origin, own, progress)
    try:
        return attached(table, read_attachment(attachment, table), attachment)
    except Refusal as refusal:
        lost = _SHEET_LOST.with_values(cause=refusal.message).with_kind("urgent")
        return replace(table, notices=(*table.notices, lost))


def _read_as_before(origin: Origin, session: Session, progress: Progress) -> Table:
    table, reading = None, session.reading
    if reading != ReadOptions():
        with suppress(Refusal):
            table = read_table(origin, reading, progress)
    if table and fingerprint(table) == own_part(session.fingerprint):
        return table
    if session.has_older_guesses and (same := _as_guessed_then(origin, session, table, progress)):
        return same
    if table is None:
        return read_table(origin, None, progress)
    rivals = [replace(reading, decimal=None)] if reading.decimal else []
    if table.names != session.outline.names[: session.outline.original_width]:
        rivals.append(ReadOptions(sheet=reading.sheet, missing=reading.missing))
    for rival in rivals:
        with suppress(Refusal):
            table = max(table, read_table(origin, rival, progress), key=session.likeness)
    return table


def _as_guessed_then(
    origin: Origin, session: Session, now: Table | None, progress: Progress
) -> Table | None:
    """Find the layout that gives the very table that was worked on, if the file still has it."""
    reading = session.reading
    rivals = [replace(reading, keep_totals=True)]
    if now and (header := now.source.header_rows):
        rivals.insert(0, replace(reading, first_row=header[-1] + 1))
    with suppress(Refusal):
        rivals += (_laid_out(reading, other.options) for other in other_readings(origin, reading))
    for rival in islice(dict.fromkeys(rivals), _GUESSES_TRIED):
        with suppress(Refusal):
            if fingerprint(table := read_table(origin, rival, progress)) == session.fingerprint:
                return table
    return None


def _laid_out(reading: ReadOptions, like: ReadOptions) -> ReadOptions:
    return replace(reading, **{key: getattr(like, key) for key in _LAYOUT})


def _reading_of(table: Table, session: Session) -> ReadOptions:
    """Give a table's options, less those that only stand for an older version's guesses."""
    options = table.source.options
    is_found_again = session.has_older_guesses and fingerprint(table) == session.fingerprint
    return _laid_out(options, session.reading) if is_found_again else options


def reading_notices(session: Session, table: Table) -> list[Message]:
    """Say so if `read_as_before` had to read the table another way."""
    options = replace(_reading_of(table, session), attached=session.reading.attached)
    return [] if options == session.reading else [_OTHER_READING]


def resumed(session: Session, table: Table, default: Plan, unchanged: Message) -> Resumed:
    """Take the work up on a table that was just read. `unchanged` is said if it is the same."""
    file, reading = excerpt(table.source.origin.name, 80), _reading_of(table, session)
    plan = session.plan
    if plan.use and not plan.use.recipe.has_numbers:
        plan, unchanged = without_recipe(plan), _WITHOUT_NUMBERS
    is_outdated = bool(plan.use and not plan.use.training_file and _has_changed(plan.use))
    if (session.reading, session.fingerprint) == (reading, fingerprint(table)):
        for correction in session.edits.corrections:
            table = corrected(table, correction.row_index, correction.position, correction.typed)
        notices = [unchanged.with_values(file=file), *correction_notices(table)]
        if not _runs(table, plan):
            plan, losses = carried_where_it_fits(plan, session.outline, table, default)
            plan, notices = replace(plan, omitted=session.plan.omitted), notices + losses
        if plan.use and is_outdated:
            notices.append(_OTHER_RECIPE.with_values(name=excerpt(plan.use.path.name)))
    else:
        moved = session.outline.places_in(table)
        table, omitted, on_edits = session.edits.carried(session.outline, table, moved)
        default = _after_corrections(default, table)
        if is_outdated:  # new rows must not get numbers that their recipe no longer has
            plan, losses = without_its_recipe(plan, default)
        else:
            plan, losses = carried_where_it_fits(plan, session.outline, table, default)
        plan, on_rows = _omitting(table, plan, omitted)
        notices = [
            _what_changed(session, table).with_values(file=file),
            *losses,
            *on_edits,
            *on_rows,
        ]
        if reading.first_row:
            notices.append(_CUT_ABOVE.with_values(row=reading.first_row))
    # Rows that were added below these ends would otherwise go unnoticed.
    if ends := [end for end in (reading.last_row, reading.area and reading.area.rows[-1]) if end]:
        notices.append(_CUT_OFF.with_values(row=min(ends)))
    return Resumed(table, plan, notices)


def _what_changed(session: Session, table: Table) -> Message:
    if own_part(fingerprint(table)) != own_part(session.fingerprint):
        return _CHANGED
    if sheet := table.source.attached:
        return _SHEET_CHANGED.with_values(sheet=sheet.title)
    return _WITHOUT_SHEET if session.reading.attached else _CHANGED


def read_another_way(old: Table, plan: Plan, table: Table) -> Resumed:
    """Take all the work to the same file under another reading, or refuse."""
    outline = Outline.of(old)
    moved = outline.places_in(table)
    if old.original_width == table.original_width and _place(old) == _place(table):
        attached = {was: now for was, now in moved.items() if min(was, now) >= old.original_width}
        moved = {p: p for p in range(old.original_width)} | attached
    default = Plan.default_for(table)
    table, omitted, notices = RowEdits.of(old, plan).carried(outline, table, moved)
    plan = moved_over(plan, outline, table, _after_corrections(default, table), moved)
    if (transposed := old.source.transposed) and not table.source.transposed:
        describing = set(transposed.describing).intersection(plan.ticked)
        is_same_table = table.original_width == transposed.original.width
        plan = plan.changed(describing if is_same_table else (), ColumnFacts.auto_unticked)
    plan, on_rows = _omitting(table, plan, omitted)
    return Resumed(table, plan, notices + on_rows)


def _place(table: Table) -> tuple[object, ...]:
    """Give what must stay the same for a column to be known by its position."""
    source = table.source
    options = source.options
    return (
        source.sheet,
        source.columns.start,
        options.table or 1,
        options.transpose,
        options.drop_features,
        bool(source.plates),
    )


def _after_corrections(default: Plan, table: Table) -> Plan:
    positions = {correction.position for correction in table.corrections}
    return default.replacing({p: default[p].after_correction(table.columns[p]) for p in positions})


def _omitting(table: Table, plan: Plan, omitted: frozenset[int]) -> tuple[Plan, list[Message]]:
    if not omitted:
        return plan, []
    wanted = replace(plan, omitted=omitted)
    return (judge_codes(table, wanted), []) if _runs(table, wanted) else (plan, [_ALL_BACK])


def _runs(table: Table, plan: Plan) -> bool:
    try:
        check_runs(table, plan)
    except Refusal:
        return False
    return True


def _has_changed(use: RecipeUse) -> bool:
    try:
        return not have_same_numbers(load_recipe(use.path), use.recipe)
    except Refusal:  # a recipe that was moved has no newer numbers
        return False
