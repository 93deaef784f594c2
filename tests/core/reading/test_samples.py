import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from core.base.messages import Refusal, phrase
from core.pipeline.scaling import fit
from core.plan.plan import Plan
from core.reading.alternatives import other_readings
from core.reading.read import read_table
from core.reading.samples import has_samples_in_columns
from core.reading.transposing import offer_to_transpose
from core.table.origin import Paste
from core.table.read_options import ReadOptions
from core.writing.clipboard import copy_of_table
from core.writing.export import ExportOptions

PEAKS = (
    "id,m/z,flag,WT_1,WT_2,KO_1,note\n"
    "007,101.50,,1,2,3,=a\n"
    "008,202.250,+,10,30,20,\n"
    "009,303.1,,0,0,8,late\n"
)
LABELLED = (
    ",Class,a,a,b\n,Batch,1,2,1\nid,m/z,WT_1,WT_2,KO_1\nf0,101.5,1.5,2.5,3.5\nf1,99.1,9,5,7\n"
)


def samples_of(table):
    return table.columns[0].cells.tolist()


def with_header(header):
    numbers = np.random.default_rng(1).lognormal(8, 2, (12, header.count(","))).round(2)
    return header + "".join(f"\nf{n}," + ",".join(map(str, row)) for n, row in enumerate(numbers))


def test_describing_columns_come_back_untouched_in_their_places(read, export):
    assert export(read(PEAKS, transpose=True)).read_text().splitlines() == [
        "id,m/z,flag,WT_1,WT_2,KO_1,note",
        "007,101.50,,0,0.5,1,=a",
        "008,202.250,+,0,1,0.5,",
        "009,303.1,,0,0,1,late",
    ]


@pytest.mark.parametrize(
    ("header", "samples"),
    [
        ("Geneid,Start,End,Length,a.bam,b.bam", ["a.bam", "b.bam"]),
        ("name,mzmed,rtmed,npeaks,ko15,wt16,QC RSD,p-value", ["ko15", "wt16"]),
        ("id,Intensity,Intensity A,Intensity B,LFQ intensity A,LFQ intensity B", None),
        ("id,A1,A2,mean A,B1,B2,mean B", ["A1", "A2", "B1", "B2"]),
        ("id,SD_1,SD_2,HFD_1,HFD_2", ["SD_1", "SD_2", "HFD_1", "HFD_2"]),
        ("id,alpha,RT,WT_1,WT_2", ["WT_1", "WT_2"]),
        ("test,Anna,Max,Ben,Min Lee", ["Anna", "Max", "Ben", "Min Lee"]),
        ("item,Maine,Mass,Mich", ["Maine", "Mass", "Mich"]),
        ("id,mass,control,sd,treated,Min,Max", ["control", "treated"]),
        ("id,RT min,ctl,WT 5 min,Cu 10 ppm", ["ctl", "WT 5 min", "Cu 10 ppm"]),
        (
            "id,row m/z,network,links,a.mzML Peak area,b.mzML Peak area",
            ["a.mzML Peak area", "b.mzML Peak area"],
        ),
        ("id,mz,rt,a.mzXML,mass_b.mzXML,a.mzXML RT", ["a.mzXML", "mass_b.mzXML"]),
        ("item,HI,ID,IL", ["HI", "ID", "IL"]),
        ("item,Bay Area,Metro Area,Coast", ["Bay Area", "Metro Area", "Coast"]),
    ],
)
def test_the_samples_are_told_from_what_describes_the_features(read, header, samples):
    table = read(with_header(header), transpose=True)
    assert samples_of(table) == (samples or ["LFQ intensity A", "LFQ intensity B"])


def test_max_is_no_sample_where_it_is_the_largest(read):
    assert samples_of(read("id,Anna,Ben,Max\na,1,5,5\nb,7,2,7\n", transpose=True)) == [
        "Anna",
        "Ben",
    ]


def test_a_summary_is_known_by_its_values(read):
    rows = "".join(f"\nf{n},{n + 1},{n * n},{7 * n + 3},{n * n + 8 * n + 4}" for n in range(8))
    assert samples_of(read("id,a,b,c,gesamt" + rows, transpose=True)) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("patterns", "samples"),
    [
        (["wt_?"], ["WT_1", "WT_2"]),
        (["WT_2..note"], ["WT_2", "KO_1"]),
        (["m/z", "KO*"], ["m/z", "KO_1"]),
        (["!WT_2"], ["WT_1", "KO_1"]),
    ],
)
def test_the_user_chooses_the_samples(read, patterns, samples):
    assert samples_of(read(PEAKS, transpose=True, samples=tuple(patterns))) == samples


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"samples": ("QC*",)}, "names no column of numbers"),
        ({"samples": ("!*",)}, "No column is left"),
        ({"drop_features": ("WT_1=1",)}, "names no column that describes"),
        ({"drop_features": ("id=*",)}, "drop every feature"),
    ],
)
def test_a_choice_that_cannot_be_followed_is_refused(read, options, reason):
    with pytest.raises(Refusal, match=reason):
        read(PEAKS, transpose=True, **options)


def test_a_rule_or_a_filter_drops_a_features_whole_row(run, write, tmp_path):
    write(PEAKS)
    said = run("scale in.csv --drop-features flag=+ -m filter:blanks=0.5,zeros=true -o o.csv")
    assert "1 feature is dropped" in said.output
    assert (tmp_path / "o.csv").read_text().splitlines()[1:] == ["007,101.50,,1,2,3,=a"]


def test_staying_turned_says_what_is_left_out(run, write, tmp_path):
    write(PEAKS)
    assert "left out" in run("scale in.csv --transpose --stay-turned -o o.csv").output
    assert (tmp_path / "o.csv").read_text().startswith("sample,007,008,009\nWT_1,")


def test_rows_above_the_names_are_labels_and_go_back_there(read, export):
    assert offer_to_transpose(read(LABELLED))
    table = read(LABELLED, transpose=True)
    assert table.names == ("sample", "Class", "Batch", "f0", "f1")
    assert list(Plan.default_for(table).ticked) == [3, 4]
    lines = export(table).read_text().splitlines()
    assert lines == [*LABELLED.splitlines()[:3], "f0,101.5,0,0.5,1", "f1,99.1,1,0,0.5"]
    assert list(pd.read_parquet(export(table, "out.parquet"))["m/z"]) == [101.5, 99.1]


@pytest.mark.parametrize(
    "titles", [["class", "batch"], ["batch", "class"], ["class", "order"], ["batch"]]
)
@pytest.mark.parametrize("mass", ["", ",mz"])
def test_the_titles_of_labels_may_stand_in_the_first_column(read, export, titles, mass):
    labels = {"class": ",a,a,b,b", "batch": ",1,2,1,2", "order": ",4,1,3,2"}
    above = [title + mass[:1] + labels[title] for title in titles]
    rows = (f"f{n}{mass and f',10{n}.5'},{n},0.5,{n + 7},3" for n in range(3))
    table = read("\n".join([*above, f"id{mass},S1,S2,S3,S4", *rows]), transpose=True)
    assert samples_of(table) == ["S1", "S2", "S3", "S4"]
    assert table.names[1:] == (*titles, "f0", "f1", "f2")
    assert export(table).read_text().splitlines()[: len(above)] == above


def test_samples_under_labels_may_be_numbered(read):
    table = read(LABELLED.replace("WT_1,WT_2,KO_1", "101,102,207"), transpose=True)
    assert samples_of(table) == ["101", "102", "207"]
    assert table.names == ("sample", "Class", "Batch", "f0", "f1")


def test_a_describing_column_settles_the_decimal_mark(read):
    table = read("id;mz;S1;S2\nf0;100,5;1,250;2,500\nf1;99,25;3,125;4,750\n", transpose=True)
    assert table.columns[1].values.tolist() == [1.25, 2.5]


def test_labels_need_no_title_and_those_over_a_summary_come_back(read, export):
    text = ",,a,a,b,Average\nid,x,S1,S2,S3,a\nf0,101.5,0,0.5,1,0.25\nf1,99.1,1,0,0.5,0.5\n"
    table = read("Peaks\n" + text, transpose=True)
    assert table.names == ("sample", "class", "f0", "f1")
    assert str(table.notices[0]).startswith("Row 1, above the table, is left out")
    assert export(table).read_text() == text


@pytest.mark.parametrize("titles", [(",,", ",,"), ("Class,Class,Class", "Batch,Batch,Batch")])
def test_rows_of_labels_may_lack_their_titles_or_repeat_them(read, export, titles):
    text = "{},a,a,b,b\n{},1,2,1,2\nid,m/z,rt,W1,W2,K1,K2\n".format(*titles)
    text += "f0,624.5,4.21,0,0.5,1,0.25\nf1,677.1,3.16,1,0,0.5,0.5\nf2,172.7,4.06,0.5,1,0,0.75\n"
    table = read(text, transpose=True)
    assert (samples_of(table), table.names[3:]) == (["W1", "W2", "K1", "K2"], ("f0", "f1", "f2"))
    assert export(table).read_text() == text


def test_a_class_under_an_empty_corner_is_no_row_of_names(read):
    table = read(",S1,S2,S3\nLabel,ctl,ctl,ill\na,1.5,2.5,3.5\nb,4.5,2.5,1.5\n", transpose=True)
    assert samples_of(table) == ["S1", "S2", "S3"]


def test_a_workbook_keeps_its_types_with_results_beside(workbook, export):
    rows = [["", "Batch", 1, 2], ["id", "mass", "A", "B"], [5, 1.25, 1.5, 3], [7, 2.5, 8, 4.5]]
    table = read_table(workbook(Peaks=rows), ReadOptions(transpose=True))
    with CalamineWorkbook.from_path(export(table, "out.xlsx", beside=True)) as book:
        written = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert written == [*rows[:3], ["5_scaled", "", 0, 1], rows[3], ["7_scaled", "", 1, 0]]


def test_pasted_cells_go_back_without_the_dropped_feature():
    cells = Paste(PEAKS.replace(",", "\t").replace("=a", "a"), phrase("Pasted cells"))
    table = read_table(cells, ReadOptions(transpose=True, drop_features=("flag=+",)))
    copied = copy_of_table(fit(table, Plan.default_for(table)), ExportOptions(places=1), ".")
    assert copied.text.splitlines()[1:] == [
        "007\t101.50\t\t-1.2\t0\t1.2\ta",
        "009\t303.1\t\t-0.7\t-0.7\t1.4\tlate",
    ]


def test_a_recipe_finds_repeated_and_blank_names_in_another_order(run, write, tmp_path):
    rows = ["Unknown,101.5,0,10", "Unknown,202.5,0,100", ",303.5,0,1000", "serine,404.5,0,2"]
    write("\n".join(["name,x,S1,S2", *rows]))
    write("\n".join(["name,x,T1,T2", *rows[::-1]]), "next.csv")
    run("scale in.csv --samples S1..S2 -m minmax -o o.csv --save-recipe r.json")
    assert "S1" not in (tmp_path / "r.json").read_text()
    assert run("apply r.json next.csv -o n.csv").exit_code == 0
    expected = [row.rsplit(",", 1)[0] + ",1" for row in rows[::-1]]
    assert (tmp_path / "n.csv").read_text().splitlines()[1:] == expected


@pytest.mark.parametrize("stays", ["", "--stay-turned"])
def test_either_export_is_inverted_without_options(run, write, tmp_path, stays):
    write(PEAKS)
    run(f"scale in.csv --transpose {stays} -o o.csv --save-recipe r.json")
    assert run("invert r.json o.csv -o back.csv").exit_code == 0
    back = pd.read_csv(tmp_path / "back.csv")
    assert list(back["008"] if stays else back.iloc[1, 3:6]) == [10, 30, 20]


def test_change_offers_the_other_way_round_where_it_is_likely(write):
    def ways(text, **options):
        found = other_readings(write(text), ReadOptions(**options))
        return {other.options.transpose for other in found}

    assert ways(PEAKS) == ways(PEAKS, transpose=True) == {True, False}
    assert ways("patient,age,weight\np1,50,70.5\np2,61,80.5\n") == {False}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("features", "samples"), [(60, 8), (200, 90), (8, 60), (2000, 6)])
@pytest.mark.parametrize("corner", ["", "ID", "compound"])
def test_only_samples_in_columns_are_sure_to_be(read, seed, features, samples, corner):
    random = np.random.default_rng(seed)
    logs = random.normal(9, 1.5, (features, 1)) + random.normal(0, 0.3, (1, samples))
    peaks = pd.DataFrame(np.exp(logs + random.normal(0, 0.4, logs.shape)).round(1))
    peaks = peaks.rename(index="F{}".format, columns="S{}".format)
    assert not has_samples_in_columns(read(peaks.T.to_csv(index_label=corner)))
    is_sure = has_samples_in_columns(read(peaks.to_csv(index_label=corner)))
    assert is_sure == (features > 8 or corner == "compound")


def test_columns_of_one_size_are_not_taken_for_samples_by_chance(read):
    noise = pd.DataFrame(np.random.default_rng(0).lognormal(5, 1, (100, 6)), columns=list("abcdef"))
    assert not has_samples_in_columns(read(noise.to_csv(index_label="ID")))
