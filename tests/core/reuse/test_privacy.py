"""What ScaleLab saves unasked gives nobody away."""

import json

import pytest

from core.table.identifiers import identifies_rows
from core.table.role_guessing import role_of

VISITS = "patient,site,arm,count\n" + "".join(
    f"P-0{417 + n // 3},{'NS'[n // 6]},{'ctl' if n % 6 < 2 else 'drug'},{400 + n**2}.25\n"
    for n in range(12)
)


@pytest.fixture(autouse=True)
def visits(write):
    return write(VISITS)


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("Patient no.", ["1", "1", "7", "7"], True),
        ("subjectID", ["3", "3", "8", "8"], True),
        ("Name", ["Ada", "Ada", "Bo", "Bo"], True),
        ("x", ["P-0417", "P-0417", "P-0562", "P-0562"], True),
        ("x", ["Ada King", "Ada King", "Émile Roy", "Émile Roy"], True),
        ("x", ["a@b.org", "a@b.org", "c@d.org", "c@d.org"], True),
        ("x", ["Ada", "Bo", "Cy", "Di"], True),
        ("Patient's name", ["Ada", "Ada", "Bo", "Bo"], True),
        ("student_last_name", ["King", "King", "Roy", "Roy"], True),
        ("Nom du patient", ["Ada", "Ada", "Bo", "Bo"], True),
        ("Mã bệnh nhân", ["3", "3", "8", "8"], True),
        ("Record number", ["1001", "1002", "1003", "1004"], True),
        ("x", ["KING, Ada", "KING, Ada", "Ana de la Cruz", "Ana de la Cruz"], True),
        ("Number of patients", ["3", "3", "8", "8"], False),
        ("patient group", ["mild", "mild", "severe", "severe"], False),
        ("Target Name", ["ACTB", "ACTB", "IL6", "IL6"], False),
        ("plate", ["Plate 1", "Plate 1", "Plate 2", "Plate 2"], False),
        ("year", ["FY2020", "FY2020", "FY2021", "FY2021"], False),
        ("day", ["2024-01-01", "2024-01-02", "2024-01-03", "2024-01-04"], False),
        ("lipid", ["100", "250", "400", "999"], False),
    ],
)
def test_which_columns_hold_ids_or_names(read, name, cells, expected):
    column = read(f"{name},y\n" + "".join(f'"{cell}",1.5\n' for cell in cells)).columns[0]
    assert identifies_rows(column, name, role_of(column, name)) == expected


def test_who_was_left_out_is_not_saved_and_learning_again_says_so(run, tmp_path):
    rules = "--exclude patient=P-0418 --exclude arm=ctl"
    run(f"scale in.csv {rules} -o a.csv --save-recipe r.json")
    assert "0418" not in (tmp_path / "r.json").read_text()
    said = run("apply r.json in.csv --relearn -o b.csv").stderr
    assert "A rule is missing: it picked rows by “patient”" in said
    assert "4 rows are left out, where arm is ctl" in said


@pytest.mark.parametrize(
    "options",
    [
        "--by patient",
        "--by site --reference arm=ctl -m ratio",
        "--by site --baseline arm=ctl --fill mean",
        "--by site --reference first -m ratio",
        "-m quantile",
    ],
)
def test_numbers_of_single_people_or_rows_are_saved_only_when_asked(run, tmp_path, options):
    assert (
        "values from your data"
        in run(f"scale in.csv {options} -o a.csv --save-recipe r.json").stderr
    )
    assert "without their numbers" in run("apply r.json in.csv --relearn -o b.csv").stderr
    saved = (tmp_path / "b_recipe.json").read_text()
    assert not [word for word in ("P-04", ".25", "learned", "seen") if word in saved]

    run("apply b_recipe.json in.csv --relearn -o c.csv")
    assert (tmp_path / "c.csv").read_text() == (tmp_path / "a.csv").read_text()
    for line in ("apply {} in.csv -o d.csv", "invert {} a.csv -o d.csv", "code {} --as python"):
        result = run(line.format("b_recipe.json"))
        assert (result.exit_code, "only be learned again" in result.stderr) == (1, True)


def test_a_reference_that_is_a_person_is_not_saved_unasked_nor_guessed(run, tmp_path):
    run("scale in.csv --reference patient=P-0418 -o a.csv --save-recipe r.json")
    run("apply r.json in.csv --relearn -o b.csv")
    assert "0418" not in (tmp_path / "b_recipe.json").read_text()
    result = run("apply b_recipe.json in.csv --relearn -o c.csv")
    assert (result.exit_code, "A rule is missing" in result.stderr) == (1, True)


def test_ids_that_mean_the_same_are_not_saved_unasked_but_other_labels_are(run, tmp_path):
    step = "encode:merge=P-0417=P-0418/P-0999=P-0998/ctl=drug"
    run(f"scale in.csv -c patient -c arm -m {step} -o a.csv --save-recipe r.json")
    assert "P-0417=P-0418" in (tmp_path / "r.json").read_text()
    run("apply r.json in.csv --relearn -o b.csv")
    run("apply b_recipe.json in.csv --relearn -o c.csv")
    for name in ("b_recipe.json", "c_recipe.json"):
        saved = (tmp_path / name).read_text()
        assert ("P-0" in saved, "ctl=drug" in saved) == (False, True)


def test_a_whole_recipe_that_was_asked_for_is_not_stripped_later(run, tmp_path):
    run("scale in.csv --by patient -o a.csv --save-recipe r.json")
    (tmp_path / "b_recipe.json").write_bytes((tmp_path / "r.json").read_bytes())
    run("apply r.json in.csv --relearn -o b.csv")
    assert run("invert b_recipe.json b.csv -o c.csv").exit_code == 0


def test_a_small_groups_own_range_is_not_saved_and_turning_back_is_still_exact(run, tmp_path):
    run("scale in.csv --by site -o a.csv --save-recipe r.json")
    saved = (tmp_path / "r.json").read_text()
    assert json.loads(saved)["has_numbers"]
    ranges = json.loads(saved)["columns"][0]["seen"]["groups"]
    assert ranges["max"][0] > 425.25
    assert ranges["min"][1] < 436.25
    run("invert r.json a.csv -o b.csv")
    assert (tmp_path / "b.csv").read_text() == VISITS
