"""Files as offices, surveys and instruments give them."""

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from core.base.messages import Refusal
from core.reading.read import read_table
from core.table.area import Area
from core.table.read_options import ReadOptions

FIRST = "well,p,q\nA,0.11,0.15\nB,0.12,0.18\nC,0.16,0.2\n"
SECOND = "well,p,q\nA,5100,7200\nB,6100,9900\n"
ROWS = "a,6.5,10.5,7.1,11.5\nb,6.9,12.5,7.4,13.5\nc,7.2,11,7.9,12\n"
SAMPLES = "Sample,S1,S2,S3\nLabel,0,0,1\nalanine,10.5,20.5,50.5\nserine,7.5,3.5,5.5\n"


def numbers(table, position=1):
    return table.columns[position].sorted_values.tolist()


def said(table):
    return " ".join(map(str, table.notices))


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n{SECOND}",
        f"{FIRST}GFP\n{SECOND}",
        f"Label: OD\n{FIRST}\nLabel: GFP\nGain,100\n{SECOND}",
        f"{FIRST}\nGain,100\nFlashes,25\n\n{SECOND}",
        f"Mode,Absorbance\nWavelength,600,nm\nFlashes,25\n\n{FIRST}\n{SECOND}",
        f"Parameter,Value\nGain,100\nFlashes,25\n\n{FIRST}\n{SECOND}",
        f"{FIRST}\nshop,sales,staff,rent\nA,5100,3,9\nB,6100,4,7\n",
        f"{FIRST}well,x,y\nA,5100,3\nB,6100,4\n",
        "<>,1,2,3\nA,.11,.5,.2\nB,.12,.1,.7\nC,.16,.3,.3\n\n<>,1,2,3\nA,5100,9,4\nB,6100,2,8\n",
        "k,2020,2021\nA,.11,.5\nB,.12,.1\nC,.16,.3\n\nk,2020,2021\nA,5100,9.5\nB,6100,2\n",
        f"{FIRST}\n{SECOND}".replace(",", ";").replace(".", ","),
    ],
)
def test_several_tables_are_never_pooled(read, text):
    first = read(text)
    assert numbers(first) == [0.11, 0.12, 0.16]
    assert "2 tables" in said(first)
    assert numbers(read(text, table=2)) == [5100, 6100]
    with pytest.raises(Refusal, match="has 2 tables"):
        read(text, table=3)


def test_a_second_table_is_found_far_down(read):
    table = read("k,x,y\n" + "a,1.5,2\nb,3,7\n" * 3000 + "\nmean,sd\n2.25,0.75\n")
    assert (table.height, len(table.source.tables)) == (6000, 2)


@pytest.mark.parametrize(
    "between",
    [
        "\n",
        "\nGroup B\n",
        "\nX,Overflow,Overflow\n",
        "\nX,absent,\n",
        "well,p,q\n",
        "# new, probe\n",
    ],
)
def test_an_interruption_is_no_new_table(read, between):
    table = read(f"{FIRST}{between}D,0.5,0.9\nE,0.7,0.4\n")
    assert numbers(table) == [0.11, 0.12, 0.16, 0.5, 0.7]
    assert not table.source.tables


def test_a_second_table_is_found_below_many_missing_cells(read):
    table = read(
        "k,x,y\n" + "a,NA,2\nb,3,7\nc,,1\nd,4,4\ne,5,1\n" * 3100 + "k,u,v\na,50,60\nb,70,80\n"
    )
    assert (table.height, len(table.source.tables)) == (15_500, 2)


def test_a_second_table_with_one_column_of_other_numbers_is_not_pooled(read):
    table = read("name,height\nAnn,1.7\nBob,1.8\n\ncity,pop\nRome,2800000\nOslo,700000\n")
    assert (numbers(table), len(table.source.tables)) == ([1.7, 1.8], 2)


@pytest.mark.parametrize(
    "rows", ["Cy,1,2,3 Di,7,3,9", "Cy,1800,1810, Di,7,3,9", "Cy,late,, Di,7,,"]
)
def test_a_row_after_a_gap_that_could_be_a_header_is_kept_and_pointed_out(read, rows):
    table = read(f"name,a,b,c Ann,5,7,1 Bob,9,4,4  {rows} Ed,2,2,5".replace(" ", "\n"))
    assert table.height == 5
    assert "Row 5 is read as data, but may be the header" in said(table)


CELLS = st.sampled_from(["1", "2", "3", "7.5", "40", "1800", "1810", "", "NA", "absent"])
ODD_ROWS = st.sampled_from([["1", "2", "3"], ["1800", "1810", "1820"], ["absent", "", ""]])
ROW = st.tuples(st.booleans(), ODD_ROWS | st.lists(CELLS, min_size=3, max_size=3))


@given(width=st.integers(1, 3), rows=st.lists(ROW, min_size=1, max_size=8))
def test_blank_lines_never_lose_rows(read, width, rows):
    top = [["name", "a", "b", "c"], ["Ann", "5", "7", "1"], ["Bob", "9", "4", "4"]]
    lines = [",".join(cells[: width + 1]) for cells in top]
    for place, (has_gap, cells) in enumerate(rows):
        lines.append("\n" * has_gap + ",".join([f"p{place}", *cells[:width]]))
    lines += (",".join([f"q{n}", "6.5", "2", "8"][: width + 1]) for n in range(len(rows)))
    assert read("\n".join(lines)).height == 2 + 2 * len(rows)


@pytest.mark.parametrize(
    "rows",
    [
        "Total,700,52 A,100,10.5 B,200,20.5 C,150,12.5 D,250,8.5",
        "A,100,10.5 B,200,20.5 Subtotal,300,31 C,150,12.5 D,250,8.5 Subtotal,400,21 Total,700,52",
        "A,100,10.5 B,200,20.5 Total,300,31 C,150,12.5 D,250,8.5 Total,400,21 Total,1400,104",
        "All,700,52 Total_N,300,31 A,100,10.5 B,200,20.5 Total_S,400,21 C,150,12.5 D,250,8.5",
        "A,100,10.5 A_total,100,10.5 B,200,20.5 C,150,12.5 D,250,8.5 TOTAL_REST,600,13.8",
    ],
)
def test_totals_that_add_up_are_left_out_wherever_they_stand(read, rows):
    text = "region,people,area\n" + rows.replace(" ", "\n").replace("_", " ")
    table = read(text)
    assert numbers(table) == [100, 150, 200, 250]
    assert "total" in said(table)
    assert read(text, keep_totals=True).height == len(rows.split())


def test_a_firm_named_total_is_kept_and_pointed_out(read):
    table = read("firm,sales\nShell,380.5\nTotal,260.5\nEni,140.5\nRepsol,80.5\n")
    assert table.height == 4
    assert "Row 3 is named like a total" in said(table)


@pytest.mark.parametrize("name", ["All Saints", "Total Recall"])
@pytest.mark.parametrize("after", ["", "Ash,150,20\n"])
def test_one_chance_sum_does_not_make_a_name_a_total(read, name, after):
    table = read(f"k,a,b\nElm,100,12\nOak,200,31\n{name},300,25\n{after}")
    assert numbers(table)[-1] == 300
    assert "Row 4 is named like a total" in said(table)


@pytest.mark.parametrize("label", ["Total cost", "Total", "Total {}", "Total ({})"])
@pytest.mark.parametrize(("highest", "width"), [(5, 1), (5, 3), (20, 2), (20, 6), (9999, 6)])
def test_rows_that_are_named_alike_are_not_left_out_for_a_few_chance_sums(
    read, label, highest, width
):
    values = np.random.default_rng(highest + width).integers(1, highest + 1, (120, width))
    values[5] = values[3] + values[4]
    labels = [name for n in range(40) for name in ("Rent", "Staff", label.format(f"a{n}"))]
    rows = (",".join([name, *map(str, row)]) for name, row in zip(labels, values, strict=True))
    table = read("\n".join([",".join("kabcdef"[: width + 1]), *rows]))
    assert table.height == 120
    assert "named like" in said(table)


def test_rows_that_are_named_alike_are_left_out_if_they_all_add_up(read):
    group = "Rent,{0},21\nStaff,200,{0}\nTotal cost,{1},{2}\n"
    table = read("k,a,b\n" + "".join(group.format(n, n + 200, n + 21) for n in (15, 47, 82)))
    assert table.cells[0].tolist() == ["Rent", "Staff"] * 3


@pytest.mark.parametrize("label", ["Subtotal", "{} Total"])
def test_a_group_of_one_row_does_not_disprove_the_subtotals(read, label):
    groups = {"North": [120, 345], "South": [271], "East": [88, 412, 97], "West": [530]}
    rows = ["k,a"]
    for name, values in groups.items():
        rows += [*(f"{name},{value}" for value in values), f"{label.format(name)},{sum(values)}"]
    assert read("\n".join(rows)).columns[1].values.tolist() == [120, 345, 271, 88, 412, 97, 530]


@pytest.mark.parametrize(
    "end", ["Total,480\nTotal (%),100\n", "Total (kg),480\nTotal (%),100\n", "<<< page 1\n"]
)
def test_a_second_total_or_a_numbered_mark_at_the_end_is_left_out(read, end):
    assert read("k,a\nElm,100\nOak,230\nAsh,150\n" + end).height == 3


@pytest.mark.parametrize("again", ["k,a,b\n", "k,a,b\n,kg,cm\n"])
def test_a_header_with_units_is_left_out_where_it_is_repeated(read, again):
    rows = "Elm,100,7.5\nOak,230,8.5\nAsh,150,6.5\n"
    table = read("k,a,b\n,kg,cm\n" + rows + again + rows)
    assert table.columns[1].values.tolist() == [100, 230, 150] * 2


@pytest.mark.parametrize(
    ("first", "last", "is_units"),
    [
        (",-,-", "Ash,150,6.5", True),
        ("-,–,", "Ash,150,6.5", True),
        (",-,-", "Ash,-,6.5", False),
        (",-,-", ",150,6.5", False),
        ("Fir,-,-", "Ash,150,6.5", False),
    ],
)
def test_dashes_under_the_header_are_units_unless_they_could_be_data(read, first, last, is_units):
    table = read(f"k,a,b\n{first}\nElm,100,7.5\nOak,230,8.5\n{last}\n")
    assert (table.height, "holds units" in said(table)) == (4 - is_units, is_units)


@pytest.mark.parametrize("rows", ["-,-,\n1.5,7,Elm\n2.5,9,Oak", ",-,-\n1,7.5,3\n2,9.5,4"])
def test_dashes_are_units_wherever_the_labels_are(read, rows):
    assert read(f"a,b,c\n{rows}\n").height == 2


@pytest.mark.parametrize("first", ["-,-", "NA,NA", ",", "NA,NA\nNA,NA"])
def test_a_first_row_of_blanks_does_not_make_two_columns_one_of_decimals(read, first):
    assert list(read(f"a,b\n{first}\n1,2\n3,4\n5,7\n").names) == ["a", "b"]


def test_ratings_that_add_up_do_not_make_a_name_a_total(read):
    table = read("k,a,b\nTaste,1,2\nService,2,1\nSpeed,2,1\nTotal cost,5,4\n")
    assert table.height == 4
    assert "Row 5 is named like a total" in said(table)


def test_a_last_row_that_opens_like_a_note_and_fits_the_table_is_kept_and_pointed_out(read):
    text = "k,a\nElm,100\nOak,230\nAsh,150\n"
    assert "The last row, 5, is read as data" in said(read(text + "Other:,40\n"))
    for end in ("\nCount:,3\n", "Mean:,160\n", "Source:,the tills\n"):
        assert read(text + end).height == 3


def test_a_row_that_is_nearly_the_total_is_pointed_out(read):
    table = read("k,a,b\nAll regions,620,63\nNorth,100,10.5\nSouth,200,20.5\nEast,300,30.5\n")
    assert (table.height, "Row 2 is named like a total" in said(table)) == (4, True)


@pytest.mark.parametrize(
    ("rows", "subtotals"),
    [
        ("East,300 Ann,100 Bob,200 West,420 Cy,150 Di,250 Ed,20 Total,720", "2, 5"),
        ("Total:,700 Male:,300 young,100 old,200 Female:,400 young,150 old,250", "3, 6"),
        ("Ann,100 Bob,200 ,300 Cy,150 Di,250 ,400 Total,700", "4, 7"),
    ],
)
def test_subtotals_without_a_label_are_pointed_out(read, rows, subtotals):
    table = read("k,sales\n" + rows.replace(" ", "\n"))
    assert numbers(table)[-1] < 700
    assert f"not named as totals, so they are kept: {subtotals}." in said(table)


@pytest.mark.parametrize(
    "text",
    [
        "item,qty,,kind,sum\na,1,,x,4\nb,3,,y,5\nc,5,,Grand Total,9\n",
        "item,qty,,kind,sum\na,1,,x,4\nb,3,,y,5\nc,5,,Grand Total,9\nd,7,,,\n",
        "kind,sum,,qty\nx,4,,1\ny,5,,3\nGrand Total,9,,5\n,,,7\n",
    ],
)
def test_the_total_of_a_table_beside_another_takes_no_row_of_that(read, text):
    table = read(text)
    assert table.height == text.count("\n") - 1
    assert "Another table seems to start" in said(table)


def test_the_aggregates_under_a_ranking_are_left_out(read):
    ranked = "".join(f"{n},land {n},0.{99 - n}\n" for n in range(1, 9))
    table = read(f"rank,name,hdi\n{ranked}\n,Regions,\n,North,0.5\n\n,World,0.7\n")
    assert table.height == 8
    assert "totals of other rows and are left out: 11, 12, 14" in said(table)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Site,Before,,After,\n,pH,Temp,pH,Temp", "Site|Before pH|Before Temp|After pH|After Temp"),
        (",Q1,,Q2,\nSite,In,Out,In,Out\n,kg,kg,kg,kg", "Site|Q1 In|Q1 Out|Q2 In|Q2 Out"),
        ("Title\n,2021,,2022,\nSite,a,b,a,b", "Site|2021 a|2021 b|2022 a|2022 b"),
        (",Water,,Air,\nSite,pH,Salt,Wind,Temp", "Site|pH|Salt|Wind|Temp"),
        ("id,Q1,Q2,Q3,Q4\nName,Age,Height,Weight,Pulse", "id|Q1|Q2|Q3|Q4"),
        ("k,x,x,y,y\nstring,float,float,float,float", "k|x|x|y|y"),
    ],
)
def test_a_header_of_several_rows_gives_one_name_each(read, header, names):
    table = read(f"{header}\n{ROWS}")
    assert (table.names, table.height) == (tuple(names.split("|")), 3)


def test_a_setting_above_two_columns_is_no_header(read):
    assert read("Operator,Ann\ntime,od\n0,0.5\n5,0.75\n").names == ("time", "od")


@pytest.mark.parametrize("facts", ["Operator,Ann,Lab3", "Prepared by,Ann,May\nInstrument,M2,new"])
def test_facts_about_the_file_are_no_header(read, facts):
    assert read(f"{facts}\ntime,a,b\n0,1.5,2\n5,2.5,7\n").names == ("time", "a", "b")


def test_a_series_is_named_by_its_title_among_the_facts_above_it(read):
    facts = "Title,Output £m\nCDID,ABCD\nSource dataset ID,QNA\nUnit,m\nRelease date,30-09-2026\n"
    table = read(f"{facts}Important notes,\n1948,10.5\n1949,12.5\n1955 Q1,3.5\n")
    assert (table.names, table.height) == (("Title", "Output £m"), 3)


def test_a_short_line_of_numbers_above_long_rows_is_no_row(read):
    rows = "".join(f" 2016  1  1  {n}  0.{n}  91.65 -1.8  0  4.4\n" for n in range(3))
    table = read(f" Pier\n 37.70 105.92 2317\n{rows}")
    assert (numbers(table, 0), "Rows 1 to 2, above" in said(table)) == ([2016] * 3, True)
    assert read("7,,,,\n1,2,9,4,5\n3,1,4,1,5\n").height == 3


@pytest.mark.parametrize(
    ("text", "height"),
    [
        ("id,a,b\n100,1,2\n101,3,9\n#102,5,6\n103,2,2\n", 4),
        ("id,a,b\n100,1,2\n101,3,9\n#102,5,6\n", 3),
        ("k,a,b\nAnn,1,2\nBob,3,9\n# of cases,5,6\n", 3),
        ("k,a,b\nAnn,1,2\nBob,3,9\n# second day\nCy,,\nDi,NA,NA\n", 4),
    ],
)
def test_a_hash_takes_no_row_of_data(read, text, height):
    assert read(text).height == height


def test_a_row_that_only_says_response_is_no_answer(read):
    assert read("id,Smoke?,Drink?\n,Response,Response\n71,Yes,No\n95,No,No\n").height == 2
    assert read("id,Smoke?,Drink?\n,No,No\n71,Yes,No\n95,No,No\n").height == 3


def test_merged_cells_are_spread(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:A2", "Site")
        sheet.merge_range("B1:C1", "Q1")
        sheet.write_row("B2", ["In", "Out", "In"])
        sheet.write_row("A3", ["a", 1.5, 2, 3])
        sheet.write_row("A4", ["b", 4.5, 1, 9])
    assert read_table(tmp_path / "in.xlsx").names == ("Site", "Q1 In", "Q1 Out", "In")


def test_the_user_can_mark_the_cells_and_the_header(read):
    text = "x,notes,,\n1,Pay,,see below\n2,low,high,\n3,1.5,4,\n4,2.5,9,\n5,99,99,\n"
    table = read(text, area=Area.read("B2:C5"), header_row=2, header_height=2)
    assert (table.names, numbers(table)) == (("low", "high"), [4, 9])
    with pytest.raises(Refusal, match="no cells in K1:L3"):
        read(text, area=Area.read("k1:l3"))


@pytest.mark.parametrize(
    "text",
    [
        "# Free for public use\n# Checked by hand at the pier\n 7  1.5  3  4\n 8  2.5  9  1\n",
        "k,x\n7,1.5\n# restarted, new probe, same site\n8,2.5\n",
        "k,x\n7,1.5\n# 9,99\n8,2.5\nEND\n",
        "k,x\n#ff0000,1.5\nblue,2.5\n\x1a",
        "!Sample_title\tliver\n!Sample_taxid\t9606\n!Sample_rows\t2\nID_REF\tx\na\t1.5\nb\t2.5\n",
        '!series_title\t"a"\n"k"\t"x"\na\t1.5\nb\t2.5\n!series_matrix_table_end\n',
    ],
)
def test_comments_and_end_marks_are_no_data(read, text):
    table = read(text)
    assert (table.height, numbers(table)) == (2, [1.5, 2.5])


def test_a_remark_after_a_row_is_kept_in_an_added_column(read, export):
    table = read("year  rain\n2019  90.5\n2020  70.5\n2022  80.5  Not yet checked\n")
    assert "Row 4 has a remark" in said(table)
    assert export(table, only=[1]).read_text().splitlines()[-1] == '2022 0.5 "Not yet checked"'
    with pytest.raises(Refusal, match="Row 3"):
        read("x,note\n1.5,a\n2.5,b,c\n3.5,d\n")


@pytest.mark.parametrize("labels", ["0,0,1", "ctl,ctl,ill"])
def test_class_labels_are_never_fitted_and_come_out_as_they_were(read, export, labels):
    table = read(SAMPLES.replace("0,0,1", labels))
    assert "swap rows and columns" in said(table)
    assert export(table).read_text().splitlines()[1:3] == [f"Label,{labels}", "alanine,1,1,1"]
    with pytest.raises(Refusal, match="class labels"):
        export(table, "out.parquet")


def test_a_turned_table_goes_out_the_way_round_that_it_came(read, export):
    table = read(SAMPLES, transpose=True)
    assert table.names == ("Sample", "Label", "alanine", "serine")
    expected = "Sample,S1,S2,S3\nLabel,0,0,1\nalanine,0,0.25,1\nserine,1,0,0.5\n"
    assert export(table).read_text() == expected
    assert export(table, stays_transposed=True).read_text().splitlines()[2] == "S2,0,0.25,0"
    book = read_table(export(table, "out.xlsx"), ReadOptions(transpose=True))
    assert book.cells.objects()[1].tolist() == ["S2", 0, 0.25, 0]
    assert export(book, "again.csv").read_text() == expected


def test_a_recipe_for_a_turned_table_refuses_formulas(run, write):
    write(SAMPLES)
    run("scale in.csv --transpose -o out.csv --save-recipe r.json")
    assert "turned" in run("code r.json --as formulas").stderr


@pytest.mark.parametrize(("last", "is_doubted"), [("3.5,22", True), ("3.5,22,", False)])
def test_a_last_row_that_may_be_cut_off_is_named(read, last, is_doubted):
    table = read("a,b,c\n" + "1.5,227,x\n" * 20 + last)
    assert table.height == 21
    assert any("last row, 22, has fewer" in str(notice) for notice in table.notices) == is_doubted
