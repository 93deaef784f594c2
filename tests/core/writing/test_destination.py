"""An export never replaces an input, and never parts a recipe from its data."""

import json
import os
import sys
from types import SimpleNamespace

import click
import pytest

from cli import main

TEXT = "k,price\na,100.5\nb,120.5\nc,150.5\n"


@pytest.fixture(autouse=True)
def source(write):
    return write(TEXT)


@pytest.fixture
def method_in(tmp_path):
    return lambda name: json.loads((tmp_path / name).read_bytes())["steps"][0]["method"]


@pytest.mark.parametrize("options", ["-o no/../in.csv", "-o a.csv --save-recipe no/../in.csv"])
def test_no_detour_leads_over_the_source(run, source, options):
    assert "your original" in run(f"scale in.csv {options}").stderr
    assert source.read_text() == TEXT


def test_a_recipe_is_replaced_with_its_file(run, method_in):
    run("scale in.csv -o a.csv --save-recipe a_recipe.json")
    assert "a_recipe.json" in run("scale in.csv -m minmax -o a.csv").stderr
    assert method_in("a_recipe.json") == "minmax"
    run("scale in.csv -m robust -o b.csv --save-recipe r.json")
    run("apply r.json in.csv -o a.csv")
    assert method_in("a_recipe.json") == "robust"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("scale in.csv -m minmax -o a.xlsx", "belongs to a.csv"),
        ("scale in.csv -m minmax -o a.xlsx --save-recipe a_recipe.json", "belongs to a.csv"),
        ("scale in.csv -m minmax -o b.csv --save-recipe a_recipe.json", "belongs to a.csv"),
        ("invert a_recipe.json in.csv -o a.csv", "a_recipe.json"),
    ],
)
def test_a_recipe_that_cannot_follow_stops_the_export(run, tmp_path, line, words):
    run("scale in.csv -o a.csv --save-recipe a_recipe.json")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run(line)
    assert (result.exit_code, words in result.stderr) == (1, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("more", ["", "--save-recipe q.json"])
def test_an_outdated_recipe_is_replaced_by_one_that_gives_nothing_away(run, more):
    run("scale in.csv -o a.csv --save-recipe a_recipe.json")
    assert "without their numbers" in run(f"scale in.csv -m quantile -o a.csv {more}").stderr
    assert "only be learned again" in run("invert a_recipe.json a.csv -o b.csv").stderr


def test_two_files_share_a_recipe_only_while_it_fits_both(run):
    for name in ("a.csv", "a.xlsx"):
        assert run(f"scale in.csv -o {name} --save-recipe a_recipe.json").exit_code == 0
    assert "belongs to a.xlsx" in run("scale in.csv -m minmax -o a.csv").stderr


def test_a_recipe_may_write_its_own_file_again(run):
    run("scale in.csv -o a.csv --save-recipe a_recipe.json")
    assert run("apply a_recipe.json in.csv -o a.csv").output == ""
    assert run("invert a_recipe.json a.csv -o a.xlsx").output == ""


def test_a_file_that_only_has_a_recipes_name_is_left_alone(run, write):
    other = write('{"soup": 1}', "a_recipe.json")
    assert run("scale in.csv -o a.csv").exit_code == 0
    assert other.read_text() == '{"soup": 1}'


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")
@pytest.mark.parametrize("name", ["x" * 300 + ".csv", "loop.csv", "loop.csv/a.csv", "/dev/null"])
def test_an_impossible_name_is_refused_plainly(run, tmp_path, name):
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    run("scale in.csv -o a.csv --save-recipe r.json")
    for line in (
        "scale in.csv -o",
        "scale in.csv -o b.csv --save-recipe",
        "apply r.json in.csv -o",
    ):
        result = run(f"{line} {name}")
        assert (result.exit_code, "was not saved" in result.stderr) == (1, True)


def test_brackets_in_a_name_are_no_pattern_on_windows(write, tmp_path, monkeypatch):
    other = write("keep me", "keep1.csv")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["scalelab", "scale", "in.csv", "-o", "keep[1].csv"])
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    main(standalone_mode=False)
    assert (other.read_text(), (tmp_path / "keep[1].csv").exists()) == ("keep me", True)
