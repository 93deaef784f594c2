"""The report and its paragraph tell of every step."""

import datetime as dt
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest

from core.pipeline.scaling import fit
from core.plan.edits import with_chains
from core.plan.following import with_recipe_refitted
from core.plan.plan import Plan
from core.plan.recipe_use import RecipeUse
from core.plan.rules import RowPlan, Values, Wells
from core.plan.score import Score, Term
from core.plan.score_edits import with_rank, with_score
from core.plan.step import Step
from core.preview.summary import Histogram
from core.preview.table import preview_of
from core.reading.read import read_table
from core.report.chart import SvgChart
from core.report.page import COLUMNS_LISTED, report_pieces
from core.report.paragraph import methods_paragraph
from core.reuse.pairing import Pairing
from core.steps import METHODS, OtherColumn
from core.table.corrections import corrected
from core.table.read_options import ReadOptions

TEXT = "site,a,b\nN,1.5,<LOD\nN,,4\nN,3,2.5\nS,0,8\nS,6.5,1\nS,2,3\n"


@pytest.fixture
def table(read):
    return read(TEXT)


def plan_of(table, *steps):
    chain = tuple(Step.read(step) if isinstance(step, str) else step for step in steps)
    return with_chains(Plan.default_for(table), dict.fromkeys((1, 2), chain))


def reported(table, plan):
    preview = preview_of(table, plan)
    return str(methods_paragraph(preview, "1")), unescape("".join(report_pieces(preview)))


def test_the_steps_are_told_in_their_order(table):
    plan = plan_of(table, "fill:how=half", "rows-sum:times=100", "glog")
    plan = with_rank(with_score(plan, "index", Score("mean", (Term(1), Term(2, 2)), 1)), 3)
    plan = with_chains(plan, {3: (Step.read("minmax"),)})
    paragraph, page = reported(table, plan)
    places = [
        paragraph.index(words)
        for words in (
            "(3 cells) were replaced by half of the smallest positive value",
            "Across a and b, each row underwent normalisation by sum, defined as x ÷ its row's",
            "a tenth of the smallest non-zero",
            "index was computed as the mean of a and b (weight 2), where at least 1 is present",
            "The score index was min-max normalised to a range of 0 to 1.",
            "index_rank is the rank of index, with 1 for the highest",
        )
    ]
    assert places == sorted(places)
    assert "left missing" not in paragraph
    for words in ("(2 cells)", "(1 cell)", "Learned: 0.75.", "<h3>index</h3>", "<h3>index_rank<"):
        assert words in page


def test_blanks_that_are_not_filled_are_said_to_stay(table):
    assert "Other missing values" in reported(table, plan_of(table, "fill", "standard"))[0]


def test_only_changed_settings_are_listed(table):
    paragraph, page = reported(table, plan_of(table, "minmax:min=0,clip=true"))
    assert "any values beyond that range clipped. The ends of the scale were 0 and the" in paragraph
    assert "Settings: Lowest value: 0; Keep results within the range: yes." in page
    assert "Settings" not in reported(table, plan_of(table, "standard"))[1]


def test_each_groups_fill_is_listed(read):
    table = read(TEXT + "N,2.25,6\n")
    plan = plan_of(table, "fill:how=median").with_rows(RowPlan(groups=(0,)))
    paragraph, page = reported(table, plan)
    assert "the column's median, separately for each site" in paragraph
    assert "variables" not in paragraph
    assert "<th>Fill</th>" in page
    assert "<td>N</td><td>2.25</td>" in page


def test_a_recipe_in_use_names_the_rows_of_its_profile(table, tmp_path):
    step = replace(Step.read("rows-pqn"), reference=(Values(0, ("S",)),))
    recipe = fit(table, plan_of(table, "fill:how=half", step, "standard")).recipe
    plan = Pairing.of(table, Plan.default_for(table), RecipeUse(recipe, tmp_path)).plan()
    assert all("based on the rows where site is S" in text for text in reported(table, plan))


@pytest.mark.parametrize("groups", [(), (0,)])
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_method_is_told_of(read, method, groups):
    rows = (f"{'NS'[n % 2]},0.{n * 7 % 19 + 11},0.{n * 5 % 17 + 41},{n + 1}.5\n" for n in range(12))
    table = read("site,a,b,size\n" + "".join(rows))
    others = {p.key: 3 for p in method.parameters if isinstance(p, OtherColumn)}
    plan = plan_of(table, Step.of(method, **others)).with_ticks([3], False)
    paragraph, page = reported(table, plan.with_rows(RowPlan(groups=groups)))
    assert "a and b" in paragraph or method.id == "fill"  # which has nothing to fill here
    assert "[" not in paragraph
    assert str(method.label) in page or "were replaced by" in page
    assert ("size" in paragraph) == bool(others)
    assert "…" not in paragraph


def test_each_step_tells_its_own_groups_and_rows(read):
    rows = (f"{'NS'[n % 2]},{n * 7 % 11}.5,{n}.25,{'uv'[n // 6]}\n" for n in range(12))
    table = read("site,a,b,batch\n" + "".join(rows))
    by_batch = replace(Step.read("subtract:of=median"), groups=(3,))
    by_site = replace(Step.read("maxabs"), groups=(0,))
    from_north = replace(Step.read("minmax"), reference=(Values(0, ("N",)),))
    paragraph, page = reported(table, plan_of(table, by_batch, by_site, from_north))
    rows = (
        "separately for each batch",
        "separately for each site",
        "based on the rows where site is N",
    )
    for text in (paragraph, page[page.index("<h3>a<") :]):
        places = list(map(text.index, rows))
        assert places == sorted(places)
    assert "<th>batch</th><th>Subtract</th>" in page
    assert "<th>site</th><th>−1 to 1: max_abs</th>" in page


def test_dropped_and_made_columns_are_listed(read):
    table = read("site,a,b\nN,1.5,\nS,2.5,\n,4,1.5\nN,7,2.5\n")
    plan = plan_of(table, "filter:blanks=0.5", "standard")
    plan = with_chains(plan, {0: (Step.read("fill:how=commonest"), Step.read("encode"))})
    paragraph, page = reported(table, plan)
    for words in (
        "That dropped 1 variable: b.",
        "The variable a was converted",
        "(1 cell in site)",
    ):
        assert words in paragraph
    for words in ("Dropped: b.", "site became 2 columns: site_N, site_S.", "Learned: N."):
        assert words in page
    assert "<h3>b<" not in page
    assert "left missing" not in paragraph


def test_a_prorated_score_and_a_rank_within_groups_are_spelled_out(table):
    plan = with_score(plan_of(table, "standard"), "total", Score("prorated", (Term(1), Term(2)), 1))
    plan = with_score(plan, "place", Score("rank", (Term(3),), groups=(0,), places=2))
    for text in reported(table, plan):
        assert "the prorated sum of a and b, where at least 1 is present" in text
        assert "A prorated sum is" in text
        assert "the rank of total, rounded to 2 decimal places, within each site" in text


def test_turning_back_tells_only_of_the_steps_that_are_undone(table, tmp_path):
    recipe = fit(table, plan_of(table, "fill", "subtract", "minmax")).recipe
    use = RecipeUse(recipe, tmp_path, backwards=True)
    paragraph, _ = reported(table, Pairing.of(table, Plan.default_for(table), use).plan())
    assert "by reversing baseline subtraction" in paragraph
    assert "were replaced" not in paragraph


PEOPLE = "patient_id,a,b\n" + "".join(f"P{n // 3},{n}.5,{n // 3}.25\n" for n in range(12))


@pytest.mark.parametrize("for_one_step", [False, True])
def test_groups_of_people_keep_their_corrections_and_names_out(read, for_one_step):
    table = corrected(read(PEOPLE), 0, 1, "77.75")
    assert "<td>0.5</td><td>77.75</td></tr>" in reported(table, plan_of(table, "standard"))[1]
    plan = plan_of(table, "standard").with_rows(RowPlan(groups=(0,)))
    if for_one_step:
        plan = plan_of(table, replace(Step.read("standard"), groups=(0,)))
    _, page = reported(table, plan)
    assert "One value was corrected" in page
    assert "in these groups: some people or IDs" in page
    for words in ("Corrected to", "P1", "…"):
        assert words not in page


def test_a_rule_that_a_recipe_could_not_keep_is_not_claimed(read, tmp_path):
    table = read(PEOPLE)
    plan = Plan.default_for(table).with_rows(RowPlan(left_out=(Values(0, ("P1",)),)))
    assert "has certain values were excluded (3 of 12)" in reported(table, plan)[0]
    use = RecipeUse(fit(table, plan).recipe, tmp_path)
    again = with_recipe_refitted(Pairing.of(table, Plan.default_for(table), use).plan(), table)
    _, page = reported(table, again)
    assert "A rule is missing" in page
    for words in ("certain values", "excluded", "remaining"):
        assert words not in page


def test_a_shared_step_is_told_once_and_each_column_keeps_its_order(read):
    table = read("a,b,c,size\n1.5,2.5,1.25,2.5\n3,1,2.5,4.5\n7,4,9,1.5\n")
    log, scale, per = Step.read("sqrt"), Step.read("minmax"), Step.read("per:column=3")
    turned = scale.with_setting("reverse", True)
    plan = Plan.default_for(table).with_ticks([3], False)
    paragraph, _ = reported(
        table, with_chains(plan, {0: (log, scale), 1: (per, log, turned), 2: (log, scale)})
    )
    assert paragraph.partition("1. ")[2] == (
        "The variable b was divided by size. The variables a, b and c underwent a square-root "
        "transformation, defined as √(x). Next, they were min-max normalised to a range of 0 to 1. "
        "The direction was reversed for b, where lower values are better."
    )
    paragraph, _ = reported(
        table, with_chains(plan.with_ticks([2], False), {0: (log, scale), 1: (scale, log)})
    )
    assert re.findall(r"square-root|min-max|\b[ab](?= were| and| und)", paragraph) == [
        *("a", "square-root"),
        *("a", "b", "min-max"),
        *("b", "square-root"),
    ]


def test_a_scale_gets_its_alpha_its_table_and_t_scores(read):
    table = read("id,a,b\nAda,1.5,2.5\nBo,2.5,2.5\nCy,3.5,4.5\nDi,4.5,4.5\n")
    plan = with_score(
        Plan.default_for(table).with_ticks([1, 2], False), "<i>", Score("sum", (Term(1), Term(2)))
    )
    preview = preview_of(
        table, with_chains(plan, {3: (Step.read("standard:to_mean=50,to_sd=10,sd=sample"),)})
    )
    page = "".join(report_pieces(preview))
    assert "<i>" not in page
    assert dt.date.today().isoformat() in page
    # The items' variances are 5/3 and 4/3, and their sum's is 17/3.
    for words in (
        "the sum of a and b (Cronbach's alpha = 0.94)",
        "converted to T-scores (mean 50, SD 10), using the sample SD (N − 1).",
        "<td>2</td><td>4</td><td>6.50</td><td>2.38</td><td>0.941</td>",
    ):
        assert words in unescape(page)
    assert "Ranking" not in page


def test_a_ranking_names_its_top_rows_only_if_allowed(read):
    table = read("name,a,b\n" + "".join(f"<b>Ada {chr(65 + n)},{n}.5,{n}.25\n" for n in range(15)))
    plan = with_rank(
        with_score(plan_of(table, "minmax"), "index", Score("mean", (Term(1), Term(2)))), 3
    )
    preview = preview_of(table, plan)
    page = "".join(report_pieces(preview))
    assert "Ada" not in page
    assert "<tr><td>1</td><td>16</td><td>1.0000</td></tr>" in page
    page = "".join(report_pieces(preview, names_rows=True))
    assert re.findall("&lt;b&gt;Ada (.)", page) == list("ONMLKJIHGFEDCBA")


def ranked_page(table, how="mean", least=None):
    plan = with_chains(plan_of(table, "minmax"), {2: (Step.read("minmax:reverse=true"),)})
    plan = with_rank(with_score(plan, "index", Score(how, (Term(1), Term(2)), least)), 3)
    return unescape("".join(report_pieces(preview_of(table, plan), names_rows=True)))


def test_a_long_ranking_is_cut_and_says_where(read):
    page = ranked_page(read("name,a,b\n" + "".join(f"p{n}x,{n}.5,-{n}.25\n" for n in range(350))))
    assert re.findall(r">p(\d+)x<", page) == [str(n) for n in range(349, 49, -1)]
    assert "Ranks 1 to 300 are listed." in page


def test_the_summary_says_what_is_reversed_and_has_no_line_for_a_rank(table):
    summary = ranked_page(table).partition("Methods paragraph")[0]
    lines = re.findall('<tr><td class="words">(.*?)</td><td class="words">(.*?)<', summary)
    assert lines == [("a", "0 to 1"), ("b", "0 to 1, reversed"), ("index", "mean")]


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("mean", "its weight is shared"),
        ("geometric", "its weight is shared"),
        ("sum", "counts as 0"),
    ],
)
def test_the_paragraph_says_what_becomes_of_a_missing_part(table, how, words):
    assert words in ranked_page(table, how, 1).partition("</blockquote>")[0]
    assert words not in ranked_page(table, how)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (f"{TEXT}\n\nSecret source\nSecret date\n", {}, "2 rows are no part of the table"),
        (f"Secret title\n\n{TEXT}", {}, "Row 1 is no part of the table"),
        (
            "gene,Secret1,Secret2\ng1,1.5,2.5\ng2,3.5,1.5\n",
            {"transpose": True},
            "are not quoted here.",
        ),
    ],
)
def test_a_sentence_that_may_not_quote_a_cell_stays_whole(write, text, options, words):
    table = read_table(write(text), ReadOptions(**options))
    source = reported(table, plan_of(table, "minmax"))[1].partition("<h2>Source")[2]
    assert words in source
    assert not re.search("Secret|…", source)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("maxabs", "a and b were each divided by their largest absolute value."),
        ("standard:to_mean=100,to_sd=15", "(mean 100, SD 15), using the population SD (N)."),
        ("rows-center", "each row underwent median centring, defined as x − its row's median."),
        ("rows-clr", "each row underwent a centred log-ratio transformation."),
        ("rows-quantile", "each row underwent quantile normalisation."),
    ],
)
def test_a_step_is_told_as_a_paper_would(read, step, words):
    table = read("site,a,b\nN,1.5,2.5\nN,3.5,4.25\nS,2.5,8.5\n")
    assert reported(table, plan_of(table, step))[0].endswith(words)


def test_a_short_ranking_is_not_said_to_be_cut(table):
    plan = with_score(plan_of(table, "minmax"), "index", Score("mean", (Term(1), Term(2)), 1))
    page = reported(table, with_rank(plan, 3))[1]
    assert "index, highest first" in page
    assert "Ranks 1 to" not in page


def test_t_scores_are_called_so_in_a_columns_section(table):
    page = reported(table, plan_of(table, "standard:to_mean=50,to_sd=10"))[1]
    assert re.findall("<figcaption>(.*)<", page) == ["a", "T-score of a", "b", "T-score of b"]
    assert "<p>T-scores: (x − 2.6)" in page
    assert "z-score" not in page


def test_far_values_do_not_fill_the_summary_with_digits(read):
    table = read("n,a\n" + "".join(f"x,{n}.5\n" for n in [*range(20), 90_000]))
    page = reported(table, Plan.default_for(table))[1]
    assert "<td>0.000</td><td>1.000</td>" in page


def test_wells_marked_plate_by_plate_are_mentioned(read):
    rows = (f"P{n // 6},A{n % 6 + 1},{n}.5,{n}.25\n" for n in range(12))
    table = read("plate,well,a,b\n" + "".join(rows))
    for marked, words in (
        (Wells(1, ("A1", "A2")), "at A1 and A2"),
        (Wells(1, ("A1",), 0, (("P1", ("A2",)),)), "marked plate by plate"),
    ):
        step = replace(Step.read("ratio"), groups=(0,), reference=(marked,))
        paragraph, _ = reported(table, with_chains(Plan.default_for(table), {2: (step,)}))
        assert f"the mean of the control wells {words}, separately for each plate." in paragraph


def test_a_wide_table_gets_sections_for_its_first_columns_only(read):
    lines = [
        [f"m{n}" for n in range(150)],
        *([f"{n * k}.5" for n in range(1, 151)] for k in (1, 2, 4)),
    ]
    table = read("".join(",".join(line) + "\n" for line in lines))
    paragraph, page = reported(table, Plan.default_for(table))
    assert "All 150 variables were converted to z-scores" in paragraph
    assert page.count("<h3>") == COLUMNS_LISTED
    assert "The first 100 of 150 are listed." in page


@pytest.mark.parametrize(
    ("ends", "ticks"),
    [
        ((-1.3, 1.7), ["-1", "-0.5", "0", "0.5", "1", "1.5"]),
        ((120, 61_000), ["20,000", "40,000", "60,000"]),
        ((1000.01, 1000.05), ["1,000.02", "1,000.04"]),
    ],
)
def test_an_axis_has_round_numbers_at_their_places(ends, ticks):
    chart = SvgChart.of(Histogram(np.linspace(*ends, 3), np.array([1, 7])))
    assert [text for _, text in chart.x_ticks] == ticks
    shares = [(x - chart.left) / (chart.right - chart.left) for x, _ in chart.x_ticks]
    values = [float(text.replace(",", "")) for text in ticks]
    assert shares == pytest.approx((np.array(values) - ends[0]) / np.ptp(ends), abs=0.001)
    assert [text for _, text in chart.y_ticks] == ["0", "2", "4", "6"]


@pytest.mark.parametrize(
    "cells", ["1e-320 2e-320 3e-320", "-1e299 0 1e299", "1 1.0000000000000002 1", "5.5 5.5 5.5"]
)
def test_extreme_numbers_are_drawn(read, cells):
    table = read("n,a\n" + "".join(f"x,{cell}\n" for cell in cells.split()))
    _, page = reported(table, with_chains(Plan.default_for(table), {1: (Step.read("maxabs"),)}))
    assert page.count("<svg") == 2
    assert not re.search(r"\b(nan|inf)\b", page)
