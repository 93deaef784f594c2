"""What the report says of a trial on a model."""

from typing import Any

from core.base.messages import excerpt
from core.guidance.trials import MODELS, Trial
from core.scaling.plan import Plan


def trial_section(trial: Trial, plan: Plan) -> dict[str, Any]:
    in_use, count = trial.in_use(plan), len(trial.grounds.inputs)
    scores = [
        (
            f"{score.label} (used here)" if score is in_use else str(score.label),
            trial.shown(score.mean),
            trial.shown(score.sd),
        )
        for score in trial.scores
    ]
    return {
        "question": (
            f"{excerpt(plan[trial.target].name)} was predicted as "
            f"{'classes' if trial.classes else 'numbers'} from {count:,} "
            f"{'column' if count == 1 else 'columns'}. Model: {MODELS[trial.model]}."
        ),
        "measure": "Accuracy" if trial.classes else "R²",
        "scores": scores,
        "verdict": " ".join(map(str, (*trial.verdict, trial.guessing))),
        "notices": [*trial.remarks_on(plan), trial.how, *trial.notices],
    }
