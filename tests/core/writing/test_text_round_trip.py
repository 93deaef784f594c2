import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.messages import Refusal
from core.reading.read import read_table
from core.table.read_options import ReadOptions
from core.table.source import Dialect

words = st.text(' abcé,;|\t"\n=<-', max_size=8).map(lambda rest: "w" + rest)
amounts = st.integers(-(10**8), 10**8).map(lambda cents: cents / 100)


@settings(max_examples=150)
@given(
    rows=st.lists(st.tuples(words, amounts, amounts), min_size=2, max_size=12),
    delimiter=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    thousands=st.sampled_from(["", " ", "'", "other"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    header=st.booleans(),
    title=st.sampled_from(["", "Results\n\n"]),
)
def test_random_tables_in_random_dialects_come_back(
    write, export, rows, delimiter, decimal, thousands, line_end, encoding, quoting, header, title
):
    mark = {".": ",", ",": "."}[decimal] if thousands == "other" else thousands
    spelling = str.maketrans({",": mark, ".": decimal})
    cells = [[word, *(f"{own:,.2f}".translate(spelling) for own in rest)] for word, *rest in rows]
    lines = [["name", "x", "y"]] * header + cells
    text = title.replace("\n", line_end)
    for line in lines:
        buffer = io.StringIO()
        needs_all = delimiter == " " and "\t" in line[0]  # a bare tab is a gap too
        own = csv.QUOTE_ALL if needs_all else quoting
        csv.writer(buffer, delimiter=delimiter, quoting=own).writerow(line)
        text += buffer.getvalue().removesuffix("\r\n") + line_end

    table = read_table(write(text, encoding=encoding))
    assert table.cells.objects().tolist() == cells
    assert table.columns[1].values.tolist() == [row[1] for row in rows]

    written = export(table, only=[2]).read_bytes().decode(encoding)
    assert written.endswith(line_end)
    returned = list(csv.reader(io.StringIO(written, newline=""), delimiter=delimiter))
    assert [line[:2] for line in returned] == [line[:2] for line in lines]


@pytest.mark.parametrize(
    ("template", "encoding"),
    [
        ("nom;prix\r\nété;{}\r\nhiver;{}\r\nAoût;{}\r\n", "cp1252"),
        ("Име;Заплата\nа;{}\nб;{}\nв;{}\n", "cp1251"),
        ("\ufeffTên\tLương\r\na\t{}\r\nb\t{}\r\nc\t{}\r\n", "utf-16-be"),
        ("\ufeffsep=|\nx|x|\n007|{}|\n1,10|{}|\n3e2|{}|\n", "utf-8"),
        (";a; b \n=1+1;{};\nNA;{};x\n;{};\n", "utf-8"),
        ("poids\n{}\n{}\n{}\n", "utf-8"),
        ('a {}\n"b c" {}\n"" {}\n', "utf-8"),
    ],
)
def test_the_export_is_the_source_with_new_numbers(write, export, template, encoding):
    table = read_table(write(template.format("10,5", "20,5", "50,5"), encoding=encoding))
    written = export(table, only=[min(1, table.width - 1)]).read_bytes()
    assert written == template.format("0", "0,25", "1").encode(encoding)


def test_missing_marks_and_strays_stay_and_numeric_codes_go_blank(read, export):
    table = read("n,x,y\na,1,-9\nb,NA,2\nc,-9,3\nd,oops,4\ne,5,5\nf,2,6\n", missing=("-9",))
    expected = "n,x,y\na,0,-9\nb,NA,2\nc,,3\nd,oops,4\ne,1,5\nf,0.25,6\n"
    assert export(table, only=[1]).read_text() == expected


def test_scaled_columns_can_stand_beside_the_originals_rounded(read, export):
    table = read("x,x_scaled\n1.0,a\n2.0,b\n4.0,c\n")
    written = export(table, beside=True, places=2).read_text()
    assert written == "x,x_scaled (2),x_scaled\n1.0,0,a\n2.0,0.33,b\n4.0,1,c\n"


def test_another_dialect_converts_the_unscaled_numbers_too(read, export):
    table = read("n;x;y\na,b;1,5;1.200,50\nv1.2;2,5;7\nc;5,5;n.d.\n")
    written = export(table, only=[1], dialect=Dialect(), decimal=".", header=False).read_text()
    assert written == '"a,b",0,"1,200.50"\nv1.2,0.25,7\nc,1,n.d.\n'


def test_a_letter_that_the_encoding_lacks_is_refused(read, export, tmp_path):
    with pytest.raises(Refusal, match=r"“ế”.*UTF-8"):
        export(read("n,x\nHuế,1.5\nb,2\n"), dialect=Dialect(encoding="cp1252"))
    assert not (tmp_path / "out.csv").exists()


def test_a_guessed_encoding_shows_a_word_and_can_be_corrected(write):
    path = write("mois;x\nAoût;1,5\nmai;2\n", encoding="cp1252")
    assert read_table(path).source.accented_word.startswith("Ao")
    assert read_table(path, ReadOptions(encoding="windows-1252")).cells[0].iloc[0] == "Août"
    with pytest.raises(Refusal, match="Line 2"):
        read_table(path, ReadOptions(encoding="utf-8"))
    with pytest.raises(Refusal, match="no encoding named"):
        read_table(path, ReadOptions(encoding="rot13"))


def test_names_match_however_their_accents_are_stored(read):
    assert read("Gia\u0301,y\n1.5,2\n3,7\n").positions_of(" GIÁ") == [0]
