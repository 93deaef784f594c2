"""A few sentences on what was done, for the methods section of a thesis."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from core.base.messages import Figure, Joined, Message, listed, note, phrase
from core.numbers.format import exact
from core.pipeline.scaling import Scaling
from core.pipeline.step_notices import filled_count
from core.plan.plan import Plan
from core.plan.rule_words import all_of, any_of, columns_of, training_part
from core.plan.rules import OrderedSplit, RandomSplit, Split, day_of, is_first, rules_of
from core.plan.step import Names
from core.preview.column import ColumnPreview
from core.preview.table import Preview
from core.report.steps import (
    NAMES_LISTED,
    ToldStep,
    labelled_names,
    made_sentence,
    rules_followed,
    score_sentence,
    told_steps,
)
from core.report.values import LEARNED, NAMED, SEMICOLON, setting_in_words
from core.steps import MAIN_METHODS, Choice, Family, OptionalNumber, OtherColumn
from core.table.column import MissingCode

_SCALED = phrase(
    ("The variable {names} was scaled by {steps}.", "The variables {names} were scaled by {steps}.")
)
_RETURNED = phrase(
    (
        "The variable {names} was returned to the original units by reversing {steps}.",
        "The variables {names} were returned to the original units by reversing {steps}.",
    )
)
_PREPARED = phrase(
    (
        "The variable {names} was prepared by {steps}.",
        "The variables {names} were prepared by {steps}.",
    )
)
_DROPPED = note(("That dropped 1 variable: {names}.", "That dropped {count:,} variables: {names}."))
_NOT_UNDONE = Family.FILL, Family.DROP


def methods_paragraph(preview: Preview, version: str) -> Joined:
    scaling = preview.accepted()
    steps = told_steps(scaling)
    common = _with_common_rows(steps)
    sentences = [
        note("The data were prepared with ScaleLab {version}.", version=version),
        *_beforehand(scaling),
        *_on_answers(scaling.plan),
        *_on_time(scaling),
        *_on_columns(scaling, steps, common),
        *_on_scores(scaling, steps, common),
        *_learned_from(scaling, common),
        *_missing(preview),
    ]
    return Joined(sentences, " ")


def _with_common_rows(steps: Sequence[ToldStep]) -> list[ToldStep]:
    """Give the steps whose rows the closing sentence tells of. The others each tell their own."""
    learning = [told for told in steps if told.step.is_learning]
    silent = [told for told in learning if not _names_its_rows(told)]
    if len({told.source for told in silent}) != 1:
        return []
    return [*silent, *(t for t in learning if t not in silent and t.groups == silent[0].groups)]


def _names_its_rows(told: ToldStep) -> bool:
    sentence = told.sentence()
    return sentence is not None and "rows" in sentence.values


def _on_columns(
    scaling: Scaling, steps: Sequence[ToldStep], common: Sequence[ToldStep]
) -> Iterator[Message]:
    plan, dropped = scaling.plan, set[int]()
    if plan.backwards:
        undone = [told for told in steps if told.step.method.family not in _NOT_UNDONE]
        yield from _by_chain(_RETURNED, undone, plan.ticked, common)
        return
    for are_scalers, run in groupby(steps, lambda told: told.step.method.is_scaler):
        if are_scalers:
            live = [position for position in plan.ticked if position not in dropped]
            yield from _by_chain(_SCALED, list(run), live, common)
            continue
        for told in run:
            own = [p for p in told.saved.columns if p < plan.width and p not in dropped]
            if not own:
                continue
            is_for_all = len(own) + len(dropped) == len(plan.ticked)
            yield from _on_one_step(scaling, told, own, common, is_for_all=is_for_all)
            if gone := [p for p in own if told.saved.fit.dropped[told.saved.places[p]]]:
                yield _DROPPED.about(count=len(gone), names=_listed([plan[p].name for p in gone]))
                dropped.update(gone)


def _on_one_step(
    scaling: Scaling,
    told: ToldStep,
    positions: Sequence[int],
    common: Sequence[ToldStep],
    *,
    is_for_all: bool,
) -> Iterator[Message]:
    method, names = told.step.method, _listed([told.names[position] for position in positions])
    if sentence := told.sentence(filled_count(scaling.layout, told.index)):
        yield (
            sentence
            if is_for_all
            else note("For {names}: {sentence}", names=names, sentence=sentence)
        )
        is_untold = told.step.is_learning and told not in common and not _names_its_rows(told)
        if is_untold or (told.groups and told not in common):
            yield note("Rows: {rules}.", rules=told.rows)
    elif method.works_across_columns:
        step = _described(told, common)
        yield note("Rows were normalised across {names}: {step}.", names=names, step=step)
    else:
        yield _PREPARED.about(count=len(positions), names=names, steps=_described(told, common))
    if method.makes_columns:
        identifiers = scaling.plan.identifiers(scaling.table, positions)
        for position in positions:
            yield made_sentence(scaling.columns[position], identifies=position in identifiers)


def _by_chain(
    wording: Message,
    steps: Sequence[ToldStep],
    positions: Sequence[int],
    common: Sequence[ToldStep],
) -> Iterator[Message]:
    """Give one sentence for the columns that have the same of these steps."""
    alike = defaultdict(list)
    for position in positions:
        if own := tuple(told for told in steps if position in told.saved.places):
            alike[own].append(own[0].names[position])
    for own, names in alike.items():
        yield wording.about(count=len(names), names=_listed(names), steps=_chain(own, common))


def _on_scores(
    scaling: Scaling, steps: Sequence[ToldStep], common: Sequence[ToldStep]
) -> Iterator[Message | Joined]:
    for position in scaling.plan.scores:
        yield score_sentence(scaling.plan, position)
        if own := [told for told in steps if position in told.saved.places]:
            yield note("It was then scaled by {steps}.", steps=_chain(own, common))


def _missing(preview: Preview) -> Iterator[Message]:
    plan, coded = preview.plan, defaultdict(list)
    columns = [shown for p in plan.ticked if not (shown := preview.columns[p]).is_dropped]
    for shown in columns:
        if codes := shown.column.missing_codes:
            coded[codes].append(shown.facts.name)
    for codes, names in coded.items():
        facts = {"names": _listed(names), "codes": _listed(list(map(_spelled, codes)))}
        yield note("In {names}, {codes} counted as missing.", **facts)
    if any(map(_keeps_blanks, columns)):
        yield (
            note("Other missing values played no part in the estimates, and were left missing.")
            if any(step.method.family is Family.FILL for step in plan.active_steps.values())
            else note("Missing values played no part in the estimates, and were left missing.")
        )
    if any(preview.columns[position].lost_count for position in plan.results):
        yield note("Values for which a method has no result were set to missing.")


def _keeps_blanks(shown: ColumnPreview) -> bool:
    if shown.result is None or any(step.step.method.makes_columns for step in shown.steps):
        return False
    filled = shown.result.filled()
    count = 0 if filled is None else np.isnan(shown.column.values[filled]).sum()
    return bool(shown.before and shown.before.blanks > count)


def _chain(steps: Sequence[ToldStep], common: Sequence[ToldStep]) -> Joined:
    return Joined([_described(told, common) for told in steps], phrase(", then "))


def _described(told: ToldStep, common: Sequence[ToldStep]) -> Message:
    method, settings = told.step.method, told.step.settings
    details: list[object] = [method.formula(told.step.named(told.names))]
    for parameter in (p for p in method.parameters if not isinstance(p, OtherColumn)):
        value = settings[parameter.key]
        if value != parameter.default or isinstance(parameter, Choice):
            shown = setting_in_words(parameter, value)
            details.append(NAMED.about(method=parameter.label, detail=shown))
    optional = [p for p in method.parameters if isinstance(p, OptionalNumber) and not p.when_empty]
    learned = [parameter for parameter in optional if settings[parameter.key] is None]
    # That a plain z-score learns its mean goes without saying.
    if learned and (learned != optional or method not in MAIN_METHODS):
        details += (NAMED.about(method=parameter.label, detail=LEARNED) for parameter in learned)
    if (told.step.is_learning or told.groups) and (told not in common or _names_its_rows(told)):
        details.append(told.rows)
    parts = {"method": method.technical_name, "details": Joined(details, SEMICOLON)}
    return Message("{method} [{details}]", parts)


def _spelled(value: MissingCode) -> str:
    return value if isinstance(value, str) else Figure(exact(value))


def _beforehand(scaling: Scaling) -> Iterator[Message]:
    plan, rules, kept = scaling.plan, rules_followed(scaling), scaling.rows.kept
    if corrections := scaling.table.corrections:
        wording = phrase(("One value was corrected.", "{count:,} values were corrected."))
        yield wording.about(count=len(corrections))
    if kept is not None and (rules.left_out or plan.omitted):
        if not rules.left_out:
            wording = phrase("Rows chosen one by one were excluded ({count:,} of {total:,}).")
        elif plan.omitted:
            wording = phrase(
                "Rows where {condition}, and others chosen one by one, were excluded ({count:,} of "
                "{total:,})."
            )
        else:
            wording = phrase("Rows where {condition} were excluded ({count:,} of {total:,}).")
        condition = any_of(rules.left_out, labelled_names(scaling), NAMES_LISTED)
        yield wording.about(condition=condition, count=int((~kept).sum()), total=len(kept))


def _on_answers(plan: Plan) -> Iterator[Message]:
    alike = defaultdict(list)
    for position in plan.described:
        if plan[position].words and (plan[position].ticked or position in plan.terms):
            alike[plan[position].words].append(plan[position].name)
    for words, names in alike.items():
        yield note(
            "In {names}, the answers were coded from 1 to {count} in this order: {words}.",
            names=_listed(names),
            count=len(words),
            words=listed(words),
        )


def _on_time(scaling: Scaling) -> Iterator[Message]:
    timelines = [rows.timeline for rows in scaling.layout.step_rows.values() if rows.timeline]
    timelines += filter(None, [scaling.rows.timeline])
    columns = {timeline.names: timeline.column for timeline in timelines if timeline.times}
    for column in columns.values():
        yield note("Rows were ordered by {column}.", column=column)
    if timelines and not columns:
        yield note("Rows were taken in the order of the file.")


def _learned_from(scaling: Scaling, common: Sequence[ToldStep]) -> Iterator[Message]:
    plan, sets, rules = scaling.plan, scaling.rows, rules_followed(scaling)
    if plan.use:
        yield note("All parameters came from a recipe fitted earlier, not from these rows.")
    if common:
        yield from _common_rows(scaling, common[0])
    learners = [step.method for step in plan.active_steps.values() if step.is_learning]
    if rules.weight is not None and any(method.takes_weights for method in learners):
        wording = phrase("The means and SDs for standardisation were weighted by {column}.")
        yield wording.about(column=scaling.recipe.names[rules.weight])
    if sets.training is not None and rules.split:
        yield note(
            "Parameters came from the {training:,} training rows only ({chosen}), and were then "
            "applied to all {total:,} rows.",
            training=int(sets.training.sum()),
            chosen=_training_rows(rules.split, rules.groups, labelled_names(scaling)),
            total=len(sets.training) if sets.kept is None else int(sets.kept.sum()),
        )


def _common_rows(scaling: Scaling, told: ToldStep) -> Iterator[Message]:
    plan, kept, recipe = scaling.plan, scaling.rows.kept, scaling.recipe
    source = phrase("all rows") if kept is None or kept.all() else phrase("all remaining rows")
    if day := day_of(told.reference):
        source = note("the first value from {day} alone", day=day)
    elif is_first(told.reference):
        source = phrase("the first value alone")
    elif told.reference:
        where = all_of(rules_of(told.reference), told.names, NAMES_LISTED)
        source = note("the reference rows alone (those where {condition})", condition=where)
    names_source = bool(told.reference) or not (recipe.rows.split or plan.use)
    own = scaling.layout.step_rows[told.index].groups
    if told.groups and (count := len(recipe.groups.get(told.groups) or own or ())):
        wording = phrase("Parameters were estimated separately for each {columns} ({groups}).")
        if names_source:
            wording = phrase(
                "Parameters were estimated separately for each {columns} ({groups}), from {source}."
            )
        groups = note(("1 group", "{count:,} groups"), count=count)
        yield wording.about(
            columns=columns_of(told.groups, told.names), groups=groups, source=source
        )
    elif names_source:
        yield note("Parameters were estimated from {source}.", source=source)


def _training_rows(split: Split, groups: Sequence[int], names: Names) -> Message:
    part = training_part(split, names)
    if isinstance(split, OrderedSplit):
        return note("{part} of each group", part=part) if groups else part
    if isinstance(split, RandomSplit):
        part = note("{part} with seed {seed}", part=part, seed=str(split.seed))
        if strata := [*groups, *([] if split.stratify is None else [split.stratify])]:
            columns = columns_of(strata, names)
            return note("{part}, stratified by {columns}", part=part, columns=columns)
    return part


def _listed(names: Sequence[str]) -> Joined:
    items: list[object] = [*names]
    if len(names) > NAMES_LISTED + 2:
        items[NAMES_LISTED:] = [note("{count:,} others", count=len(names) - NAMES_LISTED)]
    *first, last = items
    return Joined([listed(first), last] if first else [last], phrase(" and "))
