"""The shape of a file decides how it is read, whatever its words, width or separator."""

import pytest
import xlsxwriter

from core.base.messages import Refusal
from core.reading.alternatives import other_readings
from core.reading.read import read_table
from core.table.read_options import ReadOptions

MARKS = "Ann|12|31|40\nBob|18|22|63\nCy|9|45|52\nDi|20|28|35\nEd|14|39|47\n"
PEAKS = "ala|10.5|12.1|30.2|28.8\ngly|5.5|6.1|9.2|8.8\nser|2.5|2.1|4.2|4.9\n"
MONTHS = "".join(f"2021-0{n}-01|5{n}.5|6{9 - n}.2\n" for n in (1, 2, 3, 4))
VANS = "van|km|stops\nA|798|74\nB|397|24\nC|674|52\nD|725|71\n"


def typed(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


@pytest.fixture
def book(tmp_path):
    def write(**sheets):
        with xlsxwriter.Workbook(tmp_path / "in.xlsx") as workbook:
            for name, text in sheets.items():
                sheet = workbook.add_worksheet(name)
                for row, line in enumerate(text.splitlines()):
                    sheet.write_row(row, 0, list(map(typed, line.split("|"))))
        return tmp_path / "in.xlsx"

    return write


@pytest.fixture(params=[",", ";", "\t", "xlsx"])
def opened(request, read, book):
    """Read cells that are set apart by bars, as each kind of file."""

    def read_as(text, **options):
        if request.param == "xlsx":
            return read_table(book(Data=text), ReadOptions(**options))
        return read(text.replace("|", request.param), **options)

    return read_as


def said(table):
    return " ".join(map(str, table.notices))


@pytest.mark.parametrize(
    ("text", "name", "height"),
    [
        ("Élève|20%|30%|50%\n" + MARKS, "20%", 5),
        ("Pupil|0.2|0.3|Final\n" + MARKS, "0.2", 5),
        ("Name|a|b|c\nWeight|20%|30%|50%\n" + MARKS, "a", 5),
        ("Name|a|b|c\nPoints Possible|20|50|80\n" + MARKS, "a", 5),
        ("Name|a|b|c\nMax. Punkte|20|50|80\n" + MARKS, "a", 5),
        ("Name|a|b|c\nMax marks|20|50|80\n" + MARKS, "a", 5),
        ("Nom|a|b|c\nBarème|20|50|80\n" + MARKS, "a", 5),
        ("Name|a|b|c\nMaximilian|20|47|64\n" + MARKS, "a", 6),
        ("site|a|b|c\n15s|8n|14n|14n\n" + MARKS, "a", 5),
        ("site|a|b|c\nVARCHAR|INTEGER|BIGINT|INTEGER\n" + MARKS, "a", 5),
        ("site|a|b|c\nchr|dbl|dbl|dbl\n" + MARKS, "a", 5),
        ("|Wohnungen\nOrt|m|Miete|Miete\n" + MARKS, "m", 5),
        ("|Q1|Q1|Q2|Q2\nshop|in|out|in|out\n" + PEAKS, "Q1 in", 3),
        ("|Q1|Q1|Q2|Q2\nshop|sales|cost|sales|cost\n" + PEAKS, "Q1 sales", 3),
        ("||Flats\nArea|Size|Rent|Rent\n" + MARKS, "Size", 5),
        (
            "|Nord|Süd\nEinheit|Tsd|Tsd\nMonat|3|3\nAnzahl|4|4\nKennung|F1A|F2B\n" + MONTHS,
            "Nord",
            4,
        ),
        ("Série|Nord|Sud\nBase|2015|2015\nUnité|indice|indice\nNombre|4|4\n" + MONTHS, "Nord", 4),
        ("|North|South\nUnit|t|kg\nAdjusted|no|no\nCode|F1A|F2B\n" + MONTHS, "North", 4),
        ("|North|South\nFrequency|Month|Month\nCount|4|4\n" + MONTHS, "North", 4),
        ("Price|Close|High\nTicker|ABC|ABC\nDate||\n" + MONTHS, "Close", 4),
        ("Station|Oslo\nHeight|94\nCounty|Oslo\nDate|Rain|Sun\n" + MONTHS, "Rain", 4),
        ("Channel|left|right\nSerial|71|95\nDate|Rain|Sun\n" + MONTHS, "Rain", 4),
        ("Date|Rain|Sun\nBaseline|50.5|61.5\n" + MONTHS, "Rain", 5),
        ("Date|Rain|Sun\nOpening||\n" + MONTHS, "Rain", 4),
        (VANS + "\nHöchstwert|798|74\nSchnitt|648.5|55.25\n", "km", 4),
        (VANS + "\n最大|798|74\n平均|648.5|55.25\n合计|2594|221\n制表人 王\n", "km", 4),
        (VANS + "Mean|648.5|55.25\nMax|798|74\nSigned by the depot\n", "km", 4),
        (VANS + "\nMean|648.5|55.25\nCount|4|4\nSD|175.3|23\n", "km", 4),
        (VANS + "\nE|798|74\nF|500|60\n", "km", 6),
        (VANS + "Mínimo|397|24\nMedia|648.5|55.25\n", "km", 4),
        (VANS + "Average|648.5|55.25\nChecked by JS\n", "km", 4),
        ("k|t|p|q\na|36.5|990|7\nb|36.7|992|7\nc|36.4|991|7\n\nd|36.6|993|7\n", "t", 4),
        (VANS + "（注）速報値\n", "km", 4),
        (VANS + "出典：総務省\n", "km", 4),
        (VANS + "※ 速報値\n", "km", 4),
        (VANS + "주: 잠정치임\n", "km", 4),
        (VANS + "ارقام این جدول مقدماتی است و تغییر خواهد کرد\n", "km", 4),
        (VANS + "หมายเหตุ ข้อมูลเบื้องต้นอาจมีการเปลี่ยนแปลง\n", "km", 4),
        (VANS + "Данные за последний год предварительные.\n", "km", 4),
        (VANS + "内蒙古自治区||\n", "km", 5),
        ("nm|counts\n400.5|7.5\n401.5|3.5\n>>>End of the spectrum<<<\n", "counts", 2),
        ("[Wells]\nno|dye\n1|red\n2|red\n3|blue\n\n[Results]\n" + VANS, "km", 4),
    ],
)
def test_only_the_rows_of_data_are_read(opened, text, name, height):
    table = opened(text)
    assert (table.names[1], table.height) == (name, height)


@pytest.mark.parametrize(
    "classes",
    ["Genotyp|1|2|1|2", "分组|0|0|1|1", "Diet|low|low|high|high", "Arm|1|1|2|2\nRun|3|4|3|4"],
)
def test_a_row_of_classes_is_known_whatever_its_first_word(opened, classes):
    table = opened(f"Sample|S1|S2|S3|S4\n{classes}\n{PEAKS}")
    assert table.source.class_rows == classes.count("\n") + 1
    assert table.columns[3].sorted_values.tolist() == [4.2, 9.2, 30.2]


@pytest.mark.parametrize(
    "rows", ["x|1|1|2|3\n" + PEAKS, "x|1|1|2|2\ny|4|7|9|3\nz|5|2|8|6\nw|1|3|5|9\n"]
)
def test_whole_numbers_that_could_be_data_are_no_classes(opened, rows):
    assert opened(f"Sample|S1|S2|S3|S4\n{rows}").columns[1].count == 4


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Name|a|b|c\nZed|25|50|80\n" + MARKS, "highest possible marks"),
        ("Name|10|20|30\n" + MARKS, "may be the header"),
    ],
)
def test_a_row_that_could_be_data_is_kept_with_a_warning(opened, text, doubt):
    table = opened(text)
    assert (table.height, doubt in said(table)) == (6, True)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Annual report\nrate (kg)\n6.5\n3.5\n", ("rate (kg)",)),
        ("# made by\n# v 2\ncount\n6.5\n3.5\nFigures were checked by the owner\n", ("count",)),
        ("count\nm/s\n6.5\n3.5\n", ("count",)),
        ("Gain 100\nMode fast\n\nwell rate\nA 6.5\nB 3.5\n", ("well", "rate")),
    ],
)
def test_a_narrow_table_is_told_from_its_titles_and_notes(read, text, names):
    table = read(text)
    assert (table.names, table.height) == (names, 2)


def test_a_title_with_a_number_does_not_turn_tabs_into_spaces(read):
    assert read("Report 2024\n\nt\tx\n343\t0\n389\t1\n478\t2\n").source.dialect.delimiter == "\t"


def test_a_near_tie_of_separators_is_pointed_out(read):
    assert "commas fit as well" in said(read("Mon 2,5\nTue 3,5\n"))


def test_every_column_is_looked_at(opened):
    def table(name, value):
        rows = (f"{'yes|no|' * 200}{value + n * n}.5\n" for n in range(3))
        return "".join(f"q{n}|" for n in range(400)) + f"{name}\n" + "".join(rows)

    first = opened(f"{table('mass', 1)}\n{table('dose', 500)}")
    assert (first.names[-1], first.height, len(first.source.tables)) == ("mass", 3, 2)


def test_helper_blocks_beside_the_table_are_passed_over(opened):
    table = opened("x|y|||\n1.5|7||k|mean\n2.5|9||a|3.5\n4.5|2||b|6.5\n|||c|7.5\n")
    assert (table.names, table.height) == (("x", "y"), 3)
    assert "their own headings" in said(table)


def test_a_wider_header_among_the_rows_is_not_blamed_on_the_separator(read):
    text = "k,x\na,1.5\nb,2.5\nshop,sales,rent,staff\nc,5,7,1\nd,6,9,2\ne,1,3,8\n"
    assert read(text, table=2).names == ("shop", "sales", "rent", "staff")
    with pytest.raises(Refusal, match="seems to be the header of another"):
        read(text, header_row=1, last_row=7)


SALES = "shop|price|units\n" + "".join(f"s{n % 3}|{n * 7 % 11}.5|{n % 5}\n" for n in range(30))


@pytest.mark.parametrize(
    ("first", "sheet"),
    [
        ("Zeilen|Summe\ns0|51.5\ns1|47.5\ns2|60.5\nGesamtergebnis|159.5\n", "Data"),
        ("Series|Rows\nprice|30\nunits|29\n", "Data"),
        ("No|Title\n1|Prices\n2|Wages\n3|Rents\n", "Data"),
        ("Title|Page\nPrices|2\nWages|5\nRents|9\n", "Data"),
        (VANS, "First"),
        ("name|height\nAnn|1.7\nBob|1.8\n", "First"),
    ],
)
def test_contents_and_pivots_give_way_to_a_far_larger_table(book, first, sheet):
    assert read_table(book(First=first, Data=SALES)).source.sheet == sheet


def test_the_runners_up_are_offered_and_can_be_read(write):
    path = write("day level\nMon 2,5\nTue 3,5\n\nsite flow rain\nA 7,5 2\nB 9,5 6\n")
    others = {str(words): options for options, words in other_readings(path, ReadOptions())}
    assert {"No header", "Separated by commas"} < others.keys()
    assert read_table(path, others["Table 2, in rows 5 to 7"]).names == ("site", "flow", "rain")


def test_a_sign_within_cells_is_not_offered_as_a_separator(write):
    path = write("protein\tarea\tpeptides\nP1\t2.5\t1;2;3\nP2\t3.5\t4\nP3\t4.5\t5;6\nP4\t1.5\t7\n")
    assert not [
        words for _, words in other_readings(path, ReadOptions()) if "Separated" in str(words)
    ]


def test_a_row_of_words_is_no_typing_slip(opened):
    table = opened("Depot|North|South\n" + VANS, header_row=1)
    notice = str(table.columns[1].unparsed_notice("North"))
    assert "Row 2 has words" in notice
    assert "Change…" in notice
    assert "slip" in str(opened(VANS + "E|lots|3\n").columns[1].unparsed_notice("km"))


def test_years_with_a_footnote_mark_head_their_columns(opened):
    rows = "a|7610|1020|1109|1111|9862\nb|6782|2739|1332|9862|8194\nc|1271|1157|4399|1139|5000\n"
    assert opened("fare|2017|2016|2015 *|2014|2013\n" + rows).names[1] == "2017"


def test_tabs_that_pad_cells_do_not_separate_them(read):
    rows = "".join(f"2024-12-0{n}\t,shop,{n}0.25,100{n}\t,200{n}\t,x\n" for n in range(1, 6))
    assert read("day,seller,paid,order,receipt,note\n" + rows).width == 6


@pytest.mark.parametrize("end", [">>>>> Fin <<<<<", "人民币合计|5|6"])
def test_an_end_mark_or_a_total_in_any_language_is_left_out(opened, end):
    assert opened(f"{VANS}{end}\n").height == 4


def test_ratings_that_equal_their_mean_or_their_ends_are_no_summary(read):
    for height in range(6, 31):
        rows = "".join(f"0.5,{n % 3 + 1},{n % 3 / 2 + 1}\n" for n in range(height))
        assert read("dose,x,y\n" + rows).height == height
