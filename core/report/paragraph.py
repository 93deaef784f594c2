"""A few sentences on what was done, for the methods section of a thesis."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from core.methods import MAIN_METHODS, Choice
from core.methods.parameters import OptionalNumber
from core.preview.column import ColumnPreview
from core.preview.table import Preview
from core.report.stages import fill_sentence, row_step_words, score_sentence
from core.scaling.column_plan import NO_STEPS
from core.scaling.plan import Plan
from core.scaling.rule_words import Names, all_of, any_of, columns_of, training_part
from core.scaling.rules import OrderedSplit, RandomSplit, RowPlan
from core.scaling.stage_notices import filled_counts
from core.scaling.step import Step
from core.table.column import code_text

LEARNED = "learned from the data"
_NAMES_LISTED = 12


def methods_paragraph(preview: Preview, version: str) -> str:
    plan, alike = preview.plan, defaultdict(list)
    for position in plan.ticked:
        alike[plan[position].steps].append(plan[position].name)
    verb = "returned to the original units by reversing" if plan.backwards else "scaled by"
    sentences = [f"The data were prepared with ScaleLab {version}.", *_beforehand(preview)]
    for steps, names in alike.items():
        subject = ("The variable {} was" if len(names) == 1 else "The variables {} were").format(
            _listed(names)
        )
        if steps != NO_STEPS:
            sentences.append(f"{subject} {verb} {_chain(steps)}.")
    for position in plan.scores:
        sentences.append(score_sentence(plan, position))
        if plan[position].steps != NO_STEPS:
            sentences.append(f"It was then scaled by {_chain(plan[position].steps)}.")
    sentences += _learned_from(preview)
    columns = [preview.columns[position] for position in plan.ticked]
    coded = defaultdict(list)
    for own in columns:
        if own.column.missing_codes:
            coded[_listed(list(map(code_text, own.column.missing_codes)))].append(own.plan.name)
    sentences += [
        f"In {_listed(names)}, {codes} counted as missing." for codes, names in coded.items()
    ]
    if any(map(_keeps_blanks, columns)):
        which = "Other missing values" if plan.fill else "Missing values"
        sentences.append(f"{which} played no part in the estimates, and were left missing.")
    if any(preview.columns[position].lost_count for position in plan.results):
        sentences.append("Values for which a method has no result were set to missing.")
    return " ".join(sentences)


def _keeps_blanks(shown: ColumnPreview) -> bool:
    filled = shown.outcome.source.filled if shown.outcome else None
    count = 0 if filled is None else np.isnan(shown.column.values[filled]).sum()
    return bool(shown.before and shown.before.blanks > count)


def _chain(steps: Sequence[Step]) -> str:
    return ", then ".join(map(_phrase, steps))


def _phrase(step: Step) -> str:
    method, settings = step.method, step.settings
    changed = [
        f"{p.key} = {code_text(v) if isinstance(v, float) else str(v).lower()}"
        for p in method.parameters
        if (v := settings[p.key]) != p.default or isinstance(p, Choice)
    ]
    optional = [p.key for p in method.parameters if isinstance(p, OptionalNumber)]
    learned = [key for key in optional if settings[key] is None]
    # That a plain z-score learns its mean goes without saying.
    if learned and (learned != optional or method not in MAIN_METHODS):
        changed.append(f"{_listed(learned)} {LEARNED}")
    return f"{method.technical_name} [{'; '.join([str(method.formula(settings)), *changed])}]"


def _rules(plan: Plan) -> tuple[RowPlan, Names]:
    return (
        (plan.use.recipe.rows, plan.use.recipe.input_names) if plan.use else (plan.rows, plan.names)
    )


def _beforehand(preview: Preview) -> Iterator[str]:
    plan, (rules, names), kept = preview.plan, _rules(preview.plan), preview.rows.kept
    if corrections := preview.scaling and preview.scaling.table.corrections:
        count = len(corrections)
        yield "One value was corrected." if count == 1 else f"{count:,} values were corrected."
    if kept is not None:
        which = "Rows chosen one by one"
        if plan.active_rows.left_out:
            which = f"Rows where {any_of(rules.left_out, names, _NAMES_LISTED)}"
            which += ", and others chosen one by one," if plan.omitted else ""
        yield f"{which} were excluded ({(~kept).sum():,} of {len(kept):,})."
    if plan.fill and preview.scaling:
        yield fill_sentence(plan, sum(filled_counts(plan, preview.scaling.columns).values()))
    if rules.baseline:
        where = all_of(rules.baseline, names, _NAMES_LISTED)
        done = "added back last" if plan.backwards else "subtracted first"
        done = "subtracted next" if plan.fill else done
        within = ", within each group," if rules.groups else ""
        yield f"The mean of the rows where {where}{within} was {done}."
    if plan.row_step and plan.ticked:
        variables = _listed([plan[position].name for position in plan.ticked])
        yield f"Rows were normalised across {variables}: {row_step_words(plan)}."


def _learned_from(preview: Preview) -> Iterator[str]:
    plan, sets, (rules, names) = preview.plan, preview.rows, _rules(preview.plan)
    if plan.use:
        yield "All parameters came from a recipe fitted earlier, not from these rows."
    source = "all rows" if sets.kept is None else "all remaining rows"
    if rules.reference == "first":
        source = "the first value alone"
    elif rules.reference:
        where = all_of(rules.reference, names, _NAMES_LISTED)
        source = f"the reference rows alone (those where {where})"
    if rules.groups:
        count = len(plan.use.recipe.groups if plan.use else sets.groups or ())
        within = f"separately for each {columns_of(rules.groups, names)} ({count:,} groups)"
        is_plain = not rules.reference and (rules.split or plan.use)
        yield f"Parameters were estimated {within}" + ("." if is_plain else f", from {source}.")
    elif rules.reference or not (rules.split or plan.use):
        yield f"Parameters were estimated from {source}."
    if sets.training is not None and (split := rules.split):
        chosen = str(training_part(split, names))
        if isinstance(split, RandomSplit):
            strata = [*rules.groups, *([] if split.stratify is None else [split.stratify])]
            chosen += f" with seed {split.seed}"
            chosen += f", stratified by {columns_of(strata, names)}" if strata else ""
        elif isinstance(split, OrderedSplit):
            chosen += " of each group, in file order" if rules.groups else " in file order"
        total = len(sets.training) if sets.kept is None else sets.kept.sum()
        yield (
            f"Parameters came from the {sets.training.sum():,} training rows only ({chosen}), and "
            f"were then applied to all {total:,} rows."
        )


def _listed(names: Sequence[str]) -> str:
    if len(names) > _NAMES_LISTED + 2:
        names = [*names[:_NAMES_LISTED], f"{len(names) - _NAMES_LISTED:,} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
