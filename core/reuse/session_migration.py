"""A record of version 1, which had fixed stages and a chain for each column, as version 2."""

from collections.abc import Iterable
from typing import Any

from pydantic import TypeAdapter

from core.plan.step import Step
from core.recipe.migrations import OldFill, OldRows, OldRowStep, chains_as_list, stages_as_steps
from core.recipe.schema import StepEntry, step_of

_FACTS = "missing_codes", "assumed_codes", "keeps_codes", "blank_impossible", "score"
_STAGES = TypeAdapter(tuple[OldFill | None, OldRows, OldRowStep | None])


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    plan = dict(record["plan"])
    columns = plan["columns"]
    fill, rows, row_step = _STAGES.validate_python(
        (plan.pop("fill"), plan["rows"], plan.pop("row_step"))
    )
    stages = stages_as_steps(fill, rows, row_step)
    chains = {
        position: _steps(column["steps"])
        for position, column in enumerate(columns)
        if column["role"] not in ("TEXT", "WRITTEN_DATE", "EMPTY")
    }
    width = sum(column["score"] is None for column in columns)
    planned = chains_as_list(stages, chains, width)
    plan["steps"] = [
        {
            "step": _entry(one.step),
            "columns": sorted(one.columns),
            "tried": list(
                map(
                    _entry,
                    _steps(columns[min(one.columns)]["tried"]) if one.step.method.is_scaler else (),
                )
            ),
        }
        for one in planned
    ]
    plan["rows"] = {key: value for key, value in plan["rows"].items() if key != "baseline"}
    plan["rows"]["time"] = rows.current.time
    plan["columns"] = [[c["name"], *c["heading"].values(), c["role"], c["ticked"]] for c in columns]
    plan["facts"] = {
        position: {
            **{key: column[key] for key in _FACTS},
            "is_auto_unticked": column["is_set_aside"],
        }
        for position, column in enumerate(columns)
    }
    reading = {
        **record["reading"],
        "turns_all": record["reading"].get("transpose", False),
        "plates": False,
    }
    return {**record, "version": 2, "plan": plan, "reading": reading}


def _steps(entries: Iterable[tuple[str, dict[str, object]]]) -> tuple[Step, ...]:
    return tuple(step_of(method, settings) for method, settings in entries if method != "none")


def _entry(step: Step) -> dict[str, Any]:
    return StepEntry.of(step).model_dump(mode="json", by_alias=True)
