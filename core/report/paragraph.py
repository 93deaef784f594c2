"""A few sentences on what was done, for the methods section of a thesis."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from core.base.messages import Figure, Joined, Message, listed, note, phrase
from core.steps import MAIN_METHODS, Choice
from core.steps.parameters import OptionalNumber
from core.numbers.format import exact
from core.preview.column import ColumnPreview
from core.preview.table import Preview
from core.report.stages import fill_sentence, row_step_words, score_sentence
from core.report.values import LEARNED, NAMED, SEMICOLON, setting_in_words
from core.plan.facts import NO_STEPS
from core.plan.plan import Plan
from core.plan.rule_words import Names, all_of, any_of, columns_of, training_part
from core.plan.rules import OrderedSplit, RandomSplit, RowPlan, Split
from core.pipeline.step_notices import filled_counts
from core.plan.step import Step
from core.table.column import MissingCode

_NAMES_LISTED = 12
_SCALED = phrase(
    ("The variable {names} was scaled by {steps}.", "The variables {names} were scaled by {steps}.")
)
_RETURNED = phrase(
    (
        "The variable {names} was returned to the original units by reversing {steps}.",
        "The variables {names} were returned to the original units by reversing {steps}.",
    )
)


def methods_paragraph(preview: Preview, version: str) -> Joined:
    plan = preview.plan
    sentences = [
        note("The data were prepared with ScaleLab {version}.", version=version),
        *_beforehand(preview),
        *_scaled(plan),
        *_learned_from(preview),
        *_missing(preview),
    ]
    return Joined(sentences, " ")


def _scaled(plan: Plan) -> Iterator[Message]:
    alike = defaultdict(list)
    for position in plan.ticked:
        alike[plan[position].steps].append(plan[position].name)
    wording = _RETURNED if plan.backwards else _SCALED
    for steps, names in alike.items():
        if steps != NO_STEPS:
            yield wording.about(count=len(names), names=_listed(names), steps=_chain(steps))
    for position in plan.scores:
        yield score_sentence(plan, position)
        if plan[position].steps != NO_STEPS:
            yield note("It was then scaled by {steps}.", steps=_chain(plan[position].steps))


def _missing(preview: Preview) -> Iterator[Message]:
    plan, coded = preview.plan, defaultdict(list)
    columns = [preview.columns[position] for position in plan.ticked]
    for shown in columns:
        if codes := shown.column.missing_codes:
            coded[codes].append(shown.plan.name)
    for codes, names in coded.items():
        facts = {"names": _listed(names), "codes": _listed(list(map(_spelled, codes)))}
        yield note("In {names}, {codes} counted as missing.", **facts)
    if any(map(_keeps_blanks, columns)):
        yield (
            note("Other missing values played no part in the estimates, and were left missing.")
            if plan.fill
            else note("Missing values played no part in the estimates, and were left missing.")
        )
    if any(preview.columns[position].lost_count for position in plan.results):
        yield note("Values for which a method has no result were set to missing.")


def _keeps_blanks(shown: ColumnPreview) -> bool:
    filled = shown.outcome.source.filled if shown.outcome else None
    count = 0 if filled is None else np.isnan(shown.column.values[filled]).sum()
    return bool(shown.before and shown.before.blanks > count)


def _chain(steps: Sequence[Step]) -> Joined:
    return Joined(list(map(_described, steps)), phrase(", then "))


def _described(step: Step) -> Message:
    method, settings = step.method, step.settings
    details = [method.formula(settings)]
    for parameter in method.parameters:
        value = settings[parameter.key]
        if value != parameter.default or isinstance(parameter, Choice):
            shown = setting_in_words(parameter, value)
            details.append(NAMED.about(method=parameter.label, detail=shown))
    optional = [p for p in method.parameters if isinstance(p, OptionalNumber)]
    learned = [parameter for parameter in optional if settings[parameter.key] is None]
    # That a plain z-score learns its mean goes without saying.
    if learned and (learned != optional or method not in MAIN_METHODS):
        details += (NAMED.about(method=parameter.label, detail=LEARNED) for parameter in learned)
    parts = {"method": method.technical_name, "details": Joined(details, SEMICOLON)}
    return Message("{method} [{details}]", parts)


def _spelled(value: MissingCode) -> str:
    return value if isinstance(value, str) else Figure(exact(value))


def _rules(preview: Preview) -> tuple[RowPlan, Names]:
    recipe = preview.accepted().recipe.without_names()
    return recipe.rows, recipe.input_names


def _beforehand(preview: Preview) -> Iterator[Message]:
    plan, (rules, names), kept = preview.plan, _rules(preview), preview.rows.kept
    if corrections := preview.scaling and preview.scaling.table.corrections:
        wording = phrase(("One value was corrected.", "{count:,} values were corrected."))
        yield wording.about(count=len(corrections))
    if kept is not None:
        if not plan.active_rows.left_out:
            wording = phrase("Rows chosen one by one were excluded ({count:,} of {total:,}).")
        elif plan.omitted:
            wording = phrase(
                "Rows where {condition}, and others chosen one by one, were excluded ({count:,} of "
                "{total:,})."
            )
        else:
            wording = phrase("Rows where {condition} were excluded ({count:,} of {total:,}).")
        condition = any_of(rules.left_out, names, _NAMES_LISTED)
        yield wording.about(condition=condition, count=int((~kept).sum()), total=len(kept))
    if plan.fill and preview.scaling:
        yield fill_sentence(plan, sum(filled_counts(plan, preview.scaling.columns).values()))
    if rules.baseline:
        yield _baseline_sentence(plan, rules, names)
    if plan.row_step and plan.ticked:
        yield note(
            "Rows were normalised across {names}: {step}.",
            names=_listed([plan[position].name for position in plan.ticked]),
            step=row_step_words(preview.accepted()),
        )


def _baseline_sentence(plan: Plan, rules: RowPlan, names: Names) -> Message:
    where = all_of(rules.baseline, names, _NAMES_LISTED)
    rows = note("the rows where {condition}", condition=where)
    if rules.groups:
        rows = note("{rows}, within each group,", rows=rows)
    if plan.fill:
        return note("The mean of {rows} was subtracted next.", rows=rows)
    if plan.backwards:
        return note("The mean of {rows} was added back last.", rows=rows)
    return note("The mean of {rows} was subtracted first.", rows=rows)


def _learned_from(preview: Preview) -> Iterator[Message]:
    plan, sets, (rules, names) = preview.plan, preview.rows, _rules(preview)
    if plan.use:
        yield note("All parameters came from a recipe fitted earlier, not from these rows.")
    source = phrase("all rows") if sets.kept is None else phrase("all remaining rows")
    if rules.reference == "first":
        source = phrase("the first value alone")
    elif rules.reference:
        where = all_of(rules.reference, names, _NAMES_LISTED)
        source = note("the reference rows alone (those where {condition})", condition=where)
    names_source = bool(rules.reference) or not (rules.split or plan.use)
    if rules.groups:
        wording = phrase("Parameters were estimated separately for each {columns} ({groups}).")
        if names_source:
            wording = phrase(
                "Parameters were estimated separately for each {columns} ({groups}), from {source}."
            )
        count = len(plan.use.recipe.groups if plan.use else sets.groups or ())
        groups = note(("1 group", "{count:,} groups"), count=count)
        yield wording.about(columns=columns_of(rules.groups, names), groups=groups, source=source)
    elif names_source:
        yield note("Parameters were estimated from {source}.", source=source)
    if sets.training is not None and rules.split:
        yield note(
            "Parameters came from the {training:,} training rows only ({chosen}), and were then "
            "applied to all {total:,} rows.",
            training=int(sets.training.sum()),
            chosen=_training_rows(rules.split, rules.groups, names),
            total=len(sets.training) if sets.kept is None else int(sets.kept.sum()),
        )


def _training_rows(split: Split, groups: Sequence[int], names: Names) -> Message:
    part = training_part(split, names)
    if isinstance(split, OrderedSplit):
        if groups:
            return note("{part} of each group, in file order", part=part)
        return note("{part} in file order", part=part)
    if isinstance(split, RandomSplit):
        part = note("{part} with seed {seed}", part=part, seed=str(split.seed))
        if strata := [*groups, *([] if split.stratify is None else [split.stratify])]:
            columns = columns_of(strata, names)
            return note("{part}, stratified by {columns}", part=part, columns=columns)
    return part


def _listed(names: Sequence[str]) -> Joined:
    items: list[object] = [*names]
    if len(names) > _NAMES_LISTED + 2:
        items[_NAMES_LISTED:] = [note("{count:,} others", count=len(names) - _NAMES_LISTED)]
    *first, last = items
    return Joined([listed(first), last] if first else [last], phrase(" and "))
