"""Work that is cut into pieces gives what it would give whole."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from core.base.progress import Cancelled
from core.numbers.format import write_numbers, write_rows
from core.numbers.parse import read_numbers
from core.plan.plan import Plan
from core.plan.step import Step
from core.preview.summary import Summary
from core.reading.opening import read_grid
from core.reading.text import aligned, parser, quoting, reader
from core.steps import Samples
from core.table.read_options import ReadOptions

CELLS = ["", "1", "2,5", "é", "\ufeffx", '"a\nb"', '"a;""b"""', '5" nail', '"c\r\nd"']


@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), min_size=1, max_size=12),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-16"]),
    st.integers(1, 20),
)
def test_a_file_reads_the_same_wherever_it_is_cut(write, rows, line_end, encoding, size):
    path = write(line_end.join(map(";".join, [["a", "b"], *rows])), encoding=encoding)
    options = ReadOptions(delimiter=";", encoding=encoding)
    whole = read_grid(path, options).cells.objects().tolist()
    with pytest.MonkeyPatch.context() as patch:
        for module in (reader, parser, aligned):
            patch.setattr(module, "_PIECE_BYTES", size)
        patch.setattr(parser, "_BYTES_FOR_A_COLUMN", 0)
        assert read_grid(path, options).cells.objects().tolist() == whole


@given(st.text("0123456789.,+-/ '%eE", max_size=7), st.sampled_from(".,"))
def test_a_cell_reads_the_same_with_or_without_a_word_beside_it(cell, mark):
    alone, beside = (read_numbers(pa.array(own), mark)[0] for own in ([cell], [cell, "word"]))
    np.testing.assert_equal(alone, beside)


@pytest.mark.parametrize(
    ("method", "best"), [("box-cox", stats.boxcox), ("yeo-johnson", stats.yeojohnson)]
)
def test_a_long_column_gets_the_exponent_of_all_its_values(method, best):
    random = np.random.default_rng(3)
    values = np.sort(random.gamma(2, 5, 60_000) - 4 * (method == "yeo-johnson"))
    values[-1] = 5000
    step = Step.read(method)
    learned = step.method.fit(Samples.one(values), step.settings).learned
    assert learned["exponent"][0] == pytest.approx(best(values)[1], abs=1e-6)


def test_a_long_column_has_exact_figures():
    values = np.sort(np.random.default_rng(4).lognormal(size=300_000))
    step = Step.read("robust:low=12.3,high=90")
    learned = step.method.fit(Samples.one(values), step.settings).learned
    expected = (values - np.median(values)) / np.ptp(np.percentile(values, [12.3, 90]))
    summary = Summary.of(step.method.apply(values, step.settings, learned), len(values))
    assert (summary.mean, summary.sd, summary.skew) == pytest.approx(
        (expected.mean(), expected.std(), stats.skew(expected, bias=False)), rel=1e-12
    )


@pytest.mark.parametrize("share", [0.4, 0.86])
def test_a_workbook_can_be_cancelled_while_it_is_filled_or_packed(
    export_plan, read, tmp_path, share
):
    table = read("x\n" + "".join(f"{row}.5\n" for row in range(45_000)))
    plan = Plan.default_for(table)

    def progress(done):
        if done > share:
            raise Cancelled

    with pytest.raises(Cancelled):
        export_plan(table, plan, "out.xlsx", progress=progress)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_long_aligned_lines_are_judged_by_as_many_rows_as_short_ones(read):
    def line(row):
        cells = ["" if place == 1 and row < 600 else f"{place}.5" for place in range(40)]
        return "".join(cell.rjust(12) for cell in cells) + "\n"

    table = read(
        "".join(f"c{n}".rjust(12) for n in range(40)) + "\n" + "".join(map(line, range(1500)))
    )
    assert (table.columns[1].count, table.columns[2].values[0]) == (900, 2.5)


def test_infinities_are_written_as_such():
    values = np.array([1, np.inf, np.nan, -np.inf])
    assert write_numbers(values).to_pylist() == ["1", "inf", None, "-inf"]


@given(
    arrays(float, (3, 4), elements=st.floats(-1e6, 1e6).filter(lambda number: number % 1)),
    st.sampled_from([".,", ",;", ".\t", ", "]),
)
def test_a_row_of_numbers_is_its_cells_joined(rows, signs):
    decimal, delimiter = signs
    lines = [delimiter.join(write_numbers(row, decimal).to_pylist()) for row in rows]
    assert write_rows(rows, decimal, delimiter, pa.array([], pa.string())).to_pylist() == lines


@given(st.text('",a \n', max_size=12))
@settings(max_examples=1000)
def test_quotes_that_pass_at_a_glance_need_no_mending(text):
    glanced = quoting._mended(text.encode(), b",", has_more=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(quoting, "_are_plainly_valid", lambda *_: False)
        assert quoting._mended(text.encode(), b",", has_more=False) == glanced


@pytest.mark.parametrize("share_blank", [0, 0.1, 0.9])
def test_a_long_column_is_sorted_in_halves_as_it_would_be_whole(share_blank):
    random = np.random.default_rng(0)
    values = random.normal(size=300_001).round(3)
    values[random.random(len(values)) < share_blank] = np.nan
    expected = np.sort(values[~np.isnan(values)])
    np.testing.assert_array_equal(Samples.of_lines(values[None]).values, expected)
