"""Keeping a plan when the same file is read another way."""

from dataclasses import replace

from core.base.messages import Refusal, error, excerpt, phrase
from core.scaling.codes import judge_codes
from core.scaling.plan import Plan
from core.scaling.score_plan import scores_moved
from core.table.names import told_apart
from core.table.roles import Role
from core.table.table import Table


def carried_over(plan: Plan, old: Table, new: Table) -> Plan:
    same_columns = old.width == new.width and _place(old) == _place(new)
    by_name = {name: position for position, name in enumerate(told_apart(old.names))}
    columns = list(Plan.default_for(new).columns)
    moved: dict[int, int] = {}
    for position, name in enumerate(told_apart(new.names)):
        source = position if same_columns else by_name.get(name)
        if source is None:
            continue
        was, fresh, stored, moved[source] = (
            plan[source],
            columns[position],
            plan.stored(source),
            position,
        )
        dropped = (*old.source.options.missing, *was.assumed_codes)
        codes = (
            *(own for own in was.missing_codes if own not in dropped),
            *new.source.options.missing,
        )
        fresh = replace(fresh, assumed_codes=(), keeps_codes=was.keeps_codes)
        fresh = fresh.with_missing(tuple(dict.fromkeys(codes)), new.columns[position])
        is_chosen = stored or was.role is fresh.role or was.ticked != (was.role is Role.MEASUREMENT)
        columns[position] = replace(
            fresh,
            name=fresh.name if was.name == old.given_names[source] else was.name,
            steps=was.steps,
            blank_impossible=was.blank_impossible,
        ).with_tick(was.ticked if is_chosen else fresh.ticked)

    def needed(position: int, *, as_numbers: bool = False) -> int:
        if position in moved and (columns[moved[position]].ticked or not as_numbers):
            return moved[position]
        wording = phrase(
            "Read that way, the file lacks the column {column} that a recipe, a rule or a score "
            "needs, so the reading is not changed. Stop using that first."
        )
        raise Refusal(error(wording, column=excerpt(plan[position].name)))

    if use := plan.use:
        partners = {needed(own, as_numbers=True): use.partners[own] for own in plan.ticked}
        inputs = {theirs: needed(position) for theirs, position in use.inputs.items()}
        scores = {p - plan.width + new.width: stored for p, stored in use.scores.items()}
        use = replace(use, partners=partners, inputs=inputs, scores=scores)
    columns += scores_moved(plan, new.width, needed)
    if plan.scores:  # a column that is new may have a score's name
        names = told_apart([column.name for column in columns])[new.width :]
        scores_named = zip(columns[new.width :], names, strict=True)
        columns[new.width :] = (replace(column, name=name) for column, name in scores_named)
    step = plan.row_step and plan.row_step.moved(needed)
    carried = replace(
        plan,
        columns=tuple(columns),
        rows=plan.rows.moved(needed),
        use=use,
        row_step=step,
        target=None if plan.target is None else moved.get(plan.target),
        omitted=frozenset(),
    )
    carried = carried.replacing({p: carried[p] for p in carried.ticked})  # unticks what is barred
    return judge_codes(new, carried)


def _place(table: Table) -> tuple[object, ...]:
    """Give what must stay the same for a column to be known by its position."""
    source = table.source
    return source.sheet, source.columns.start, source.options.table or 1, source.options.transpose
