"""The report and its paragraph tell of every step."""

from dataclasses import replace
from html import unescape

import pytest

from core.pipeline.scaling import fit
from core.plan.edits import with_chains
from core.plan.following import learning_again
from core.plan.plan import Plan, RecipeUse
from core.plan.rules import RowPlan, Values
from core.plan.score import Score, Term
from core.plan.score_edits import with_rank, with_score
from core.plan.step import Step
from core.preview.table import preview_of
from core.report.page import report_pieces
from core.report.paragraph import methods_paragraph
from core.reuse.pairing import Pairing
from core.steps import METHODS, OtherColumn
from core.table.corrections import corrected

TEXT = "site,a,b\nN,1.5,<LOD\nN,,4\nN,3,2.5\nS,0,8\nS,6.5,1\nS,2,3\n"


@pytest.fixture
def table(read):
    return read(TEXT)


def plan_of(table, *steps):
    chain = tuple(Step.read(step) if isinstance(step, str) else step for step in steps)
    return with_chains(Plan.default_for(table), dict.fromkeys((1, 2), chain))


def told(table, plan):
    preview = preview_of(table, plan)
    return str(methods_paragraph(preview, "1")), unescape("".join(report_pieces(preview)))


def test_the_steps_are_told_in_their_order(table):
    plan = plan_of(table, "fill:how=half", "rows-sum:times=100", "glog")
    plan = with_rank(with_score(plan, "index", Score("mean", (Term(1), Term(2, 2)), 1)), 3)
    plan = with_chains(plan, {3: (Step.read("minmax"),)})
    paragraph, page = told(table, plan)
    places = [
        paragraph.index(words)
        for words in (
            "(3 cells) were replaced by half of the smallest positive value",
            "across a and b: normalisation by sum [x ÷ its row's sum",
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
    assert "Other missing values" in told(table, plan_of(table, "fill", "standard"))[0]


def test_an_empty_setting_reads_as_learned(table):
    paragraph, page = told(table, plan_of(table, "minmax:min=0"))
    assert "Lowest value: 0; Highest value: learned from the data" in paragraph
    assert "Lowest value: 0; Highest value: learned from the data" in page
    assert "learned from the data" not in told(table, plan_of(table, "standard"))[0]


def test_each_groups_fill_is_listed(read):
    table = read(TEXT + "N,2.25,6\n")
    plan = plan_of(table, "fill:how=median").with_rows(RowPlan(groups=(0,)))
    paragraph, page = told(table, plan)
    assert "the column's median, within each group" in paragraph
    assert "scaled by" not in paragraph
    assert "<th>Fill</th>" in page
    assert "<td>N</td><td>2.25</td>" in page


def test_a_recipe_in_use_names_the_rows_of_its_profile(table, tmp_path):
    step = replace(Step.read("rows-pqn"), reference=(Values(0, ("S",)),))
    recipe = fit(table, plan_of(table, "fill:how=half", step, "standard")).recipe
    plan = Pairing.of(table, Plan.default_for(table), RecipeUse(recipe, tmp_path)).plan()
    assert all("against the rows where site is S" in text for text in told(table, plan))


@pytest.mark.parametrize("groups", [(), (0,)])
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_method_is_told_of(read, method, groups):
    rows = (f"{'NS'[n % 2]},0.{n * 7 % 19 + 11},0.{n * 5 % 17 + 41},{n + 1}.5\n" for n in range(12))
    table = read("site,a,b,size\n" + "".join(rows))
    others = {p.key: 3 for p in method.parameters if isinstance(p, OtherColumn)}
    plan = plan_of(table, Step.of(method, **others)).ticking([3], False)
    paragraph, page = told(table, plan.with_rows(RowPlan(groups=groups)))
    assert str(method.technical_name) in paragraph or "were replaced by" in paragraph
    assert str(method.label) in page or "were replaced by" in page
    assert ("size" in paragraph.replace("largest size", "")) == bool(others)
    assert "…" not in paragraph


def test_each_step_tells_its_own_groups_and_rows(read):
    rows = (f"{'NS'[n % 2]},{n * 7 % 11}.5,{n}.25,{'uv'[n // 6]}\n" for n in range(12))
    table = read("site,a,b,batch\n" + "".join(rows))
    by_batch = replace(Step.read("subtract:of=median"), groups=(3,))
    by_site = replace(Step.read("maxabs"), groups=(0,))
    from_north = replace(Step.read("minmax"), reference=(Values(0, ("N",)),))
    paragraph, page = told(table, plan_of(table, by_batch, by_site, from_north))
    rows = (
        "separately for each batch",
        "separately for each site",
        "against the rows where site is N",
    )
    for text in (paragraph, page[page.index("<h3>a<") :]):
        places = list(map(text.index, rows))
        assert places == sorted(places)
    assert "estimated from all rows" not in paragraph
    assert "<th>batch</th><th>Subtract</th>" in page
    assert "<th>site</th><th>Max-abs: max_abs</th>" in page


def test_dropped_and_made_columns_are_listed(read):
    table = read("site,a,b\nN,1.5,\nS,2.5,\n,4,1.5\nN,7,2.5\n")
    plan = plan_of(table, "filter:blanks=0.5", "standard")
    plan = with_chains(plan, {0: (Step.read("fill:how=commonest"), Step.read("encode"))})
    paragraph, page = told(table, plan)
    for words in ("That dropped 1 variable: b.", "The variable a was scaled", "For site: Missing"):
        assert words in paragraph
    for words in ("Dropped: b.", "site became 2 columns: site_N, site_S.", "Learned: N."):
        assert words in page
    assert "<h3>b<" not in page
    assert "left missing" not in paragraph


def test_a_prorated_score_and_a_rank_within_groups_are_spelled_out(table):
    plan = with_score(plan_of(table, "standard"), "total", Score("prorated", (Term(1), Term(2)), 1))
    plan = with_score(plan, "place", Score("rank", (Term(3),), groups=(0,), places=2))
    for text in told(table, plan):
        assert "the prorated sum of a, b, where at least 1 are present. A prorated sum is" in text
        assert "the rank of total, rounded to 2 decimal places, within each site" in text


def test_turning_back_tells_only_of_the_steps_that_are_undone(table, tmp_path):
    recipe = fit(table, plan_of(table, "fill", "subtract", "minmax")).recipe
    use = RecipeUse(recipe, tmp_path, backwards=True)
    paragraph, _ = told(table, Pairing.of(table, Plan.default_for(table), use).plan())
    assert "by reversing baseline subtraction" in paragraph
    assert "were replaced" not in paragraph


PEOPLE = "patient_id,a,b\n" + "".join(f"P{n // 3},{n}.5,{n // 3}.25\n" for n in range(12))


@pytest.mark.parametrize("for_one_step", [False, True])
def test_groups_of_people_keep_their_corrections_and_names_out(read, for_one_step):
    table = corrected(read(PEOPLE), 0, 1, "77.75")
    assert (
        "<td>77.75</td></tr>" in told(table, plan_of(table, "standard"))[1].split("<blockquote")[0]
    )
    plan = plan_of(table, "standard").with_rows(RowPlan(groups=(0,)))
    if for_one_step:
        plan = plan_of(table, replace(Step.read("standard"), groups=(0,)))
    _, page = told(table, plan)
    assert "One value was corrected" in page
    assert "in these groups: some people or IDs" in page
    for words in ("Corrected to", "P1", "…"):
        assert words not in page


def test_a_rule_that_a_recipe_could_not_keep_is_not_claimed(read, tmp_path):
    table = read(PEOPLE)
    plan = Plan.default_for(table).with_rows(RowPlan(left_out=(Values(0, ("P1",)),)))
    assert "has certain values were excluded (3 of 12)" in told(table, plan)[0]
    use = RecipeUse(fit(table, plan).recipe, tmp_path)
    again = learning_again(Pairing.of(table, Plan.default_for(table), use).plan(), table)
    _, page = told(table, again)
    assert "A rule is missing" in page
    for words in ("certain values", "excluded", "remaining"):
        assert words not in page
