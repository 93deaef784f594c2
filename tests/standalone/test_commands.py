import json
import subprocess
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from cli import main
from core.guidance.structure import MODELS_WITHOUT_TARGET
from core.guidance.trials import MODELS
from core.reading.read import read_table
from core.steps import METHODS
from core.steps.parameters import OtherColumn

FIXTURES = Path(__file__).parent.parent / "core/reading"


@pytest.fixture
def data(write):
    values = np.random.default_rng(0).lognormal(size=(30, 2)).round(3)
    lines = [
        f"{a};{b / (1 + b):.4f};{'été' if a > 1 else 'forêt'}\n".replace(".", ",")
        for a, b in values
    ]
    return write("température;share;région\n" + "".join(lines), encoding="cp1252")


def run(app, *arguments):
    done = subprocess.run(
        app.command(*arguments), env=app.environment, capture_output=True, timeout=300, check=False
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def from_source(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout


def test_it_knows_its_version(app):
    assert version("scalelab") in run(app, "--version")


@pytest.mark.parametrize("method", METHODS)
def test_each_method_gives_what_the_source_gives(app, data, method):
    keys = (p.key for p in METHODS[method].parameters if isinstance(p, OtherColumn))
    operand = "".join(f":{key}=température" for key in keys)
    chosen = "-c", "share", "-m", method + operand
    if METHODS[method].works_across_columns and not operand:
        chosen += "-c", "température"
    run(app, "scale", data, *chosen, "-o", app.folder / "built.csv")
    from_source("scale", data, *chosen, "-o", app.folder / "source.csv")
    assert (app.folder / "built.csv").read_bytes() == (app.folder / "source.csv").read_bytes()


def test_redirected_messages_are_utf8(app, write):
    data = write("тегло,b\n1.5,2\nx,3.5\n4,1\n")
    done = subprocess.run(app.command("inspect", data), env=app.environment, capture_output=True)
    assert "“тегло” has a cell" in done.stderr.decode()


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet", "out.sav"])
def test_each_format_is_written_and_turned_back(app, data, name):
    recipe, scaled, back = (app.folder / own for own in ("recipe.json", name, "back.csv"))
    run(app, "scale", data, "-o", scaled, "--save-recipe", recipe)
    run(app, "invert", recipe, scaled, "-o", back)
    original, returned = (read_table(path).columns[0].values for path in (data, back))
    assert returned.tolist() == original.tolist()


@pytest.mark.parametrize("name", ["shops.xls", "shops.ods"])
def test_older_and_open_workbooks_are_read(app, write, name):
    path = write((FIXTURES / name).read_bytes(), name)
    built, source = run(app, "inspect", path, "--json"), from_source("inspect", path, "--json")
    assert json.loads(built) == json.loads(source)


@pytest.mark.parametrize("model", [*MODELS, *MODELS_WITHOUT_TARGET])
def test_each_model_runs(app, write, data, model):
    data = write(data.read_text("cp1252").replace("région", "area"), "models.csv")
    arguments = (
        "compare",
        data,
        "--json",
        "--model",
        model,
        *["--target", "area"] * (model in MODELS),
    )
    built, source = (json.loads(own) for own in (run(app, *arguments), from_source(*arguments)))
    assert built["verdict"] == source["verdict"]
