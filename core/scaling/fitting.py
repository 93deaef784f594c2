"""Fitting columns' steps, and making a recipe of each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from core.methods import Learned, Samples
from core.scaling.chain import Chain
from core.scaling.fit import Fitted, fit_alike, fit_steps
from core.scaling.outcome import Outcome
from core.scaling.recipe import ColumnRecipe
from core.scaling.step import BASELINE, FittedStep, Step


def with_training(outcome: Outcome) -> Outcome:
    """Gather the numbers that a column's steps learn from."""
    rows, column = outcome.rows, outcome.column
    references = rows.references_in(column.values)
    # The views sort the original anyway. A changed column would keep its sorted copy for nothing.
    if references is None and rows.groups is None and column is outcome.original:
        return replace(outcome, training=Samples.one(column.ordered))
    return replace(outcome, training=rows.samples(column.values, references))


def fitted_outcomes(started: Mapping[int, Outcome]) -> dict[int, Outcome]:
    outcomes, alike = dict(started), defaultdict(list)
    for outcome in started.values():
        if outcome.plan.ticked and outcome.stored:
            recipe = _for_column(outcome.stored, outcome)
            outcomes[outcome.position] = replace(outcome, recipe=recipe, steps=recipe.chain.steps)
        elif outcome.plan.ticked:  # one fit for each column would make wide tables crawl
            alike[outcome.plan.steps, len(outcome.steps)].append(outcome)
    for (steps, _), batch in alike.items():
        for outcome, fitted in zip(batch, _fitted(steps, batch), strict=True):
            outcomes[outcome.position] = _with_fit(outcome, fitted)
    return outcomes


def _fitted(steps: tuple[Step, ...], batch: Sequence[Outcome]) -> list[Fitted]:
    rows, first = batch[0].rows, batch[0]
    samples = [outcome.training for outcome in batch if outcome.training]
    known = [outcome.steps for outcome in batch]
    # A score's terms, and rows that were evened out, have had their baseline taken off.
    is_done = first.plan.score or first.source.learned.baseline is not None
    if rows.baseline is not None and not is_done:
        steps, baseline_rows = (BASELINE, *steps), rows.training_only(rows.baseline)
        baselines = fit_steps(
            [BASELINE], [rows.samples(outcome.column.values, baseline_rows) for outcome in batch]
        )
        samples = [
            sample.emptied(baseline.results.counts == 0)
            for sample, baseline in zip(samples, baselines, strict=True)
        ]
        nothing = FittedStep(BASELINE, {"mean": np.full(len(samples[0]), np.nan)})
        known = [
            fits or baseline.steps or (nothing,)
            for fits, baseline in zip(known, baselines, strict=True)
        ]
    unchanged = [_unchanged(fits, steps) for fits in known]
    if steps[0].method.learns_from_all_rows and (rows.groups or rows.has_reference):
        unchanged = [
            fits or [fit_alike(steps[0], _all_open_values(outcome), len(samples[0]))]
            for fits, outcome in zip(unchanged, batch, strict=True)
        ]
    return fit_steps(steps, samples, unchanged)


def _all_open_values(outcome: Outcome) -> Samples:
    return Samples.one(outcome.column.only(outcome.rows.open_rows).unsorted().ordered)


def _unchanged(fits: Iterable[FittedStep], steps: Sequence[Step]) -> list[FittedStep]:
    pairs = takewhile(lambda pair: pair[0].step == pair[1], zip(fits, steps, strict=False))
    return [fit for fit, _ in pairs]


def _with_fit(outcome: Outcome, fitted: Fitted) -> Outcome:
    """Add the range of the numbers that the steps were made for, and make a recipe of them."""
    column, rows, seen = outcome.column, outcome.rows, outcome.training
    if seen is None or not len(fitted.results.values):
        return replace(outcome, steps=fitted.steps, remarks=fitted.remarks)
    ordered, took_all = None, len(fitted.results.values) == len(seen.values)
    if rows.has_reference or not took_all:
        draft = Chain(fitted.steps, fitted.results.lowest, fitted.results.highest, median=0)
        has_result = ~np.isnan(draft.scale(column.values, rows.entries))
        seen = rows.samples(column.values, rows.training_only(has_result))
    elif len(seen.values) == column.count:
        ordered = fitted.results.values if len(seen) == 1 else np.sort(fitted.results.values)
    chain = Chain(fitted.steps, seen.lowest, seen.highest, seen.middle)
    open_rows = rows.open_rows
    height = len(column.values) if open_rows is None else int(np.count_nonzero(open_rows))
    missing = height - len(seen.values)
    plan = outcome.plan
    recipe = ColumnRecipe(
        plan.name, plan.heading, outcome.position, (), chain, seen.counts, missing
    )
    if rows.groups and outcome.training:
        is_tiny = rows.has_tiny_baseline or np.isin(outcome.training.counts, (1, 2)).any()
        recipe = replace(recipe, has_tiny_reference=bool(is_tiny))
    recipe = _for_column(recipe, outcome)
    return replace(
        outcome, recipe=recipe, steps=fitted.steps, remarks=fitted.remarks, ordered_results=ordered
    )


def _for_column(numbers: ColumnRecipe, outcome: Outcome) -> ColumnRecipe:
    return replace(
        numbers,
        name=outcome.plan.name,
        heading=outcome.plan.heading,
        position=outcome.position,
        missing_codes=outcome.column.missing_codes,
        in_percent=outcome.column.in_percent,
        has_unit=bool(outcome.column.read_as),
        preparation=outcome.source.learned,
        score=outcome.plan.score,
    )


def shared_steps(outcomes: Mapping[int, Outcome]) -> dict[int, tuple[FittedStep, ...]]:
    """Give each column's steps up to one that learns across columns, whose least number wins."""
    alike, learned = defaultdict(list), defaultdict[Step, list[Learned]](list)
    for outcome in fitted_outcomes(outcomes).values():
        steps = outcome.plan.steps
        step = next(step for step in steps if step.method.learns_across_columns)
        place = steps.index(step) + sum(fit.step is BASELINE for fit in outcome.steps)
        if place <= len(outcome.steps):  # also a column that could learn nothing there by itself
            alike[step].append((outcome, place))
            learned[step] += (fit.learned for fit in outcome.steps[place : place + 1])
    prefixes = {}
    for step, found in learned.items():
        if not found:
            continue
        least = {
            key: np.fmin.reduce([numbers[key] for numbers in found]) for key in step.method.learns
        }
        unlearned = np.isnan(list(least.values())).any(axis=0)
        for outcome, place in alike[step]:
            errors = {m: sets & unlearned for m, sets in outcome.remarks.items() if m.is_error}
            prefixes[outcome.position] = (*outcome.steps[:place], FittedStep(step, least, errors))
    return prefixes
