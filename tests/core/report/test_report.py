"""The report and its paragraph tell of every stage."""

from dataclasses import replace
from html import unescape

import pytest

from core.preview.table import preview_of
from core.report.page import report_pieces
from core.report.paragraph import methods_paragraph
from core.reuse.pairing import Pairing
from core.pipeline.scaling import learn
from core.plan.plan import Plan, RecipeUse
from core.plan.rules import RowPlan, Values
from core.plan.score_edits import with_rank, with_score
from core.plan.score import Fill, RowStep, Score, Term
from core.plan.step import Step

TEXT = "site,a,b\nN,1.5,<LOD\nN,,4\nN,3,2.5\nS,0,8\nS,6.5,1\nS,2,3\n"


@pytest.fixture
def table(read):
    return read(TEXT)


def plan_of(table, method="standard", **stages):
    plan = replace(Plan.default_for(table), **stages)
    return plan.changed([1, 2], lambda column: column.with_steps((Step.read(method),)))


def told(table, plan):
    preview = preview_of(table, plan)
    return str(methods_paragraph(preview, "1")), unescape("".join(report_pieces(preview)))


def test_the_stages_are_told_in_their_order(table):
    plan = plan_of(table, "glog", fill=Fill("half"), row_step=RowStep("sum", 100))
    plan = with_rank(with_score(plan, "index", Score("mean", (Term(1), Term(2, 2)), 1)), 3)
    plan = plan.changed([3], lambda column: column.with_steps((Step.read("minmax"),)))
    paragraph, page = told(table, plan)
    places = [
        paragraph.index(words)
        for words in (
            "(3 cells) were replaced by half of the smallest positive value",
            "across a and b: each row divided by its sum, times 100.",
            ": learned from the data",
            "index is the mean of a, b (weight 2), where at least 1 are present",
            "It was then scaled by min-max",
            "index_rank is the rank of index, with 1 for the highest",
        )
    ]
    assert places == sorted(places)
    assert "left missing" not in paragraph
    for words in ("(2 cells)", "(1 cell)", "Learned: 0.75.", "<h3>index</h3>", "<h3>index_rank<"):
        assert words in page


def test_blanks_that_are_not_filled_are_said_to_stay(table):
    assert "Other missing values" in told(table, plan_of(table, fill=Fill("mean")))[0]


def test_an_empty_setting_reads_as_learned(table):
    paragraph, page = told(table, plan_of(table, "minmax:min=0"))
    assert "Lower goalpost: 0; Upper goalpost: learned from the data" in paragraph
    assert "Lower goalpost: 0; Upper goalpost: learned from the data" in page
    assert "learned from the data" not in told(table, plan_of(table))[0]


def test_each_groups_fill_is_listed(table):
    plan = plan_of(table, "none", fill=Fill("median")).with_rows(RowPlan(groups=(0,)))
    paragraph, page = told(table, plan)
    assert "the column's median, within each group" in paragraph
    assert "scaled by" not in paragraph
    assert "<th>Fill</th>" in page
    assert "<td>N</td><td>2.25</td>" in page


def test_a_recipe_in_use_names_the_rows_of_its_profile(table, tmp_path):
    step = RowStep("pqn", profile_rows=Values(0, ("S",)))
    recipe = learn(table, plan_of(table, fill=Fill("half"), row_step=step)).recipe
    plan = Pairing.of(table, Plan.default_for(table), RecipeUse(recipe, tmp_path)).plan()
    assert all("against the rows where site is S" in text for text in told(table, plan))
