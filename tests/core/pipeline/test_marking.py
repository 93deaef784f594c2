from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.base.messages import Refusal
from core.pipeline.marking import with_marks
from core.pipeline.scaling import apply, fit
from core.plan.adding import with_new_step
from core.plan.edits import with_chains
from core.plan.jobs import JOBS, set_up
from core.plan.plan import Plan
from core.plan.rules import Values, Wells
from core.plan.step import Step
from core.plan.well_roles import WellRole
from core.preview.column import ColumnPreview
from core.preview.plates import Plates
from core.recipe.writing import recipe_bytes

BLANK, CONTROL, SAMPLE = WellRole.BLANK, WellRole.CONTROL, WellRole.SAMPLE
BLANKS, CONTROLS = ["A1", "B1", "C1"], ["A2", "B2", "C2"]
OD = 3


def wells(*plates, noisy=(), seed=1, padded=False):
    random, rows = np.random.default_rng(seed), []
    for gain, plate in enumerate(plates, 1):
        for letter in "ABC":
            for column, (role, level) in enumerate(
                (("blank", 0.1), ("control", 1.1), ("sample", 0.6), ("sample", 0.3)), 1
            ):
                od = gain * level * (1 + random.normal(0, 0.4 if plate in noisy else 0.02))
                well = f"{letter}{column:0{1 + padded}}"
                rows.append((plate, well, role, round(od, 4), round(random.uniform(0, 0.05), 4)))
    return pd.DataFrame(rows, columns=["plate", "well", "role", "od", "background"])


def percent_of_control(frame, values=None):
    values = frame.od if values is None else values
    low, high = (
        values.where(frame.role == role).groupby(frame.plate).transform("mean")
        for role in ("blank", "control")
    )
    return (100 * (values - low) / (high - low)).to_numpy()


def marked(table):
    plan = with_marks(Plan.default_for(table), table, BLANK, BLANKS)
    return with_marks(plan, table, CONTROL, CONTROLS)


@pytest.fixture
def frame():
    return wells("north", "south", "west", noisy=["south"])


@pytest.fixture
def table(read, frame):
    return read(frame.to_csv(index=False))


def test_marks_give_percent_of_control_for_each_plate(table, frame):
    assert apply(fit(table, marked(table)), OD) == pytest.approx(percent_of_control(frame))


def test_a_background_column_comes_off_before_the_blanks_whenever_it_is_added(table, frame):
    plan = with_new_step(marked(table), Step.read("minus:column=4"), None)
    expected = percent_of_control(frame, frame.od - frame.background)
    assert apply(fit(table, plan), OD) == pytest.approx(expected)


def test_a_well_has_one_role_and_the_last_blank_takes_its_step_away(table):
    (ratio,) = with_marks(marked(table), table, CONTROL, BLANKS).chain(OD)
    assert ratio.reference == (Wells(1, ("A1", "A2", "B1", "B2", "C1", "C2")),)


def test_only_wells_of_the_table_are_marked(table):
    assert with_marks(marked(table), table, CONTROL, ["C2", "D2"]) == marked(table)
    with pytest.raises(Refusal, match="none of those wells"):
        with_marks(marked(table), table, CONTROL, ["D2"])


def test_a_mark_on_one_plate_leaves_the_others(table, frame):
    plan = with_marks(marked(table), table, SAMPLE, ["B2"], "south")
    frame.loc[(frame.plate == "south") & (frame.well == "B2"), "role"] = "sample"
    assert apply(fit(table, plan), OD) == pytest.approx(percent_of_control(frame))
    assert with_marks(plan, table, CONTROL, ["B2"]) == marked(table)


def test_roles_from_a_column_stay_a_rule_until_a_mark_changes_them(table):
    plan = set_up(Plan.default_for(table), JOBS["plates"], table)
    plan = plan.with_rows(replace(plan.rows, reference=(Values(2, ("control",)),)))
    plan = with_marks(plan, table, BLANK, BLANKS)
    assert plan.chain(OD)[-1].reference is None
    assert with_marks(plan, table, SAMPLE, ["C2"]).chain(OD)[-1].rules == (Wells(1, ("A2", "B2")),)


def test_a_scaler_that_has_its_controls_stays(table):
    step = replace(Step.read("robust"), reference=(Wells(1, ("A2", "B2")),))
    plan = with_chains(Plan.default_for(table), {OD: (step,), OD + 1: (step,)})
    (after,) = with_marks(plan, table, CONTROL, ["C2"]).chain(OD)
    assert after == replace(step, reference=(Wells(1, tuple(CONTROLS)),))


def test_next_weeks_plates_are_learned_from_the_same_wells(table, write, run, tmp_path):
    plan = with_marks(marked(table), table, SAMPLE, ["B2"], "west")
    write(recipe_bytes(fit(table, plan).recipe), "r.json")
    week = wells("east", "west", seed=2, padded=True)
    write(week[["od", "well", "background", "plate"]].to_csv(index=False), "week.csv")
    assert run("apply r.json week.csv --relearn -o out.csv").exit_code == 0
    week.loc[(week.plate == "west") & (week.well == "B02"), "role"] = "sample"
    assert pd.read_csv(tmp_path / "out.csv").od.to_numpy() == pytest.approx(
        percent_of_control(week)
    )


def test_z_prime_is_by_plate_over_n_minus_1(table, frame):
    scaling = fit(table, marked(table))
    plates = Plates.of(scaling, ColumnPreview.of(scaling.columns[OD]))
    low, high = (frame[frame.role == role].groupby("plate").od for role in ("blank", "control"))
    expected = 1 - 3 * (low.std() + high.std()) / (high.mean() - low.mean()).abs()
    assert plates.z_primes == pytest.approx(expected.to_numpy())
    assert plates.poor.tolist() == [1]


def test_the_commands_name_the_plates_with_a_low_z_prime(table, run):
    result = run(
        "scale in.csv -c od --by plate --baseline role=blank --reference role=control -m ratio "
        "-o out.csv"
    )
    assert result.exit_code == 0
    assert "Z′ is under 0.5 on 1 plate: “south”" in result.stderr


def test_rows_of_one_well_show_as_their_mean(read):
    table = read("well,od\nA1,1.5\nA1,2.5\nP24,7.5\nnone,3.5\n")
    scaling = fit(table, Plan.default_for(table))
    plate = Plates.of(scaling, ColumnPreview.of(scaling.columns[1])).plate(0)
    assert plate.counts.shape == (16, 24)
    assert (plate.counts.sum(), plate.sides[0][0, 0], plate.sides[0][15, 23]) == (3, 2, 7.5)
