"""A few sentences on what was done, for the methods section of a thesis."""

from collections import defaultdict
from collections.abc import Sequence

from core.methods import Choice
from core.preview.table import Preview
from core.scaling.plan import Plan
from core.scaling.rows import MarkedSplit
from core.scaling.step import Step
from core.table.column import code_text

_NAMES_LISTED = 12


def methods_paragraph(preview: Preview, version: str) -> str:
    plan, alike = preview.plan, defaultdict(list)
    for position in plan.ticked:
        alike[plan[position].steps].append(plan[position].name)
    verb = "returned to the original units by reversing" if plan.backwards else "scaled by"
    sentences = [f"The data were prepared with ScaleLab {version}."]
    for steps, names in alike.items():
        subject = ("The variable {} was" if len(names) == 1 else "The variables {} were").format(
            _listed(names)
        )
        sentences.append(f"{subject} {verb} {', then '.join(map(_phrase, steps))}.")
    sentences.append(_learned_from(plan, preview))
    columns = [preview.columns[position] for position in plan.ticked]
    coded = defaultdict(list)
    for own in columns:
        if own.column.missing_codes:
            coded[_listed(list(map(code_text, own.column.missing_codes)))].append(own.plan.name)
    sentences += [
        f"In {_listed(names)}, {codes} counted as missing." for codes, names in coded.items()
    ]
    if any(own.before and own.before.blanks for own in columns):
        sentences.append("Missing values played no part in the estimates, and were left missing.")
    if any(own.before and own.after and own.after.count < own.before.count for own in columns):
        sentences.append("Values for which a method has no result were set to missing.")
    return " ".join(sentences)


def _phrase(step: Step) -> str:
    method = step.method
    changed = [
        f"{p.key} = {code_text(v) if isinstance(v, float) else str(v).lower()}"
        for p in method.parameters
        if (v := step.settings[p.key]) != p.default or isinstance(p, Choice)
    ]
    return f"{method.technical_name} [{'; '.join([str(method.formula(step.settings)), *changed])}]"


def _learned_from(plan: Plan, preview: Preview) -> str:
    if plan.use:
        return "All parameters came from a recipe fitted earlier, not from these rows."
    if preview.training is None or plan.split is None:
        return "Parameters were estimated from all rows."
    if isinstance(plan.split, MarkedSplit):
        chosen = f"those where {plan[plan.split.position].name} is {plan.split.value}"
    else:
        groups = (
            ""
            if plan.split.stratify is None
            else f", stratified by {plan[plan.split.stratify].name}"
        )
        chosen = f"a random {plan.split.percent}% with seed {plan.split.seed}{groups}"
    return (
        f"Parameters were estimated from the {preview.training.sum():,} training rows only "
        f"({chosen}), and then applied to all {len(preview.training):,} rows."
    )


def _listed(names: Sequence[str]) -> str:
    if len(names) > _NAMES_LISTED + 2:
        names = [*names[:_NAMES_LISTED], f"{len(names) - _NAMES_LISTED:,} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
