"""`copied/` holds what LibreOffice Calc 7.4 put on the clipboard.

The forms of Excel and Google Sheets are written here after their published samples.
"""

import datetime as dt
import html
import json
import re
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from core.writing import clipboard as writing
from gui.state import clipboard

MIN_MAX = "0 to 1 (min-max, normalise)"
COPIED = Path(__file__).with_name("copied")
EXCEL_XML = 'application/x-qt-windows-mime;value="XML Spreadsheet"'
REPORT = [
    "\t\t",
    "Harvest in 2024\t\t",
    "farm\twheat\trye",
    "\t(kg)\t(kg)",
    "north\t10\t1",
    "\t\t",
    "south\t20\t9",
    "west\t50\t5",
    "Total\t80\t15",
    "\t\t",
    "Source: our own scales, read by hand.\t\t",
    "\t\t",
]


def paste(user, text, markup=None, kind="text/html"):
    data = QMimeData()
    data.setText(text if isinstance(text, str) else "".join(f"{line}\r\n" for line in text))
    if markup:
        data.setData(kind, markup.encode())
    QGuiApplication.clipboard().setMimeData(data)
    user.click("Paste cells")


def paste_from_calc(user, name="calc"):
    paste(user, *((COPIED / f"{name}.{end}").read_text("utf-8") for end in ("txt", "html")))


def export(user, *clicks):
    def copy(dialog):
        user.pick("Format", "Clipboard")
        user.clicking(*clicks, "Copy")(dialog)

    user.click(MIN_MAX)
    user.in_next_dialog(copy)
    user.menu("export")
    return copied_lines()


def copied_lines():
    return QGuiApplication.clipboard().text().splitlines()


def copied_cells():
    rows = re.findall(r"<tr>(.*?)</tr>", QGuiApplication.clipboard().mimeData().html())
    return [re.findall(r"<td.*?</td>", row) for row in rows]


def cells(user, position):
    column = user.document.table.columns[position].cells
    return column.dropna().tolist()


def numbers(user, position):
    return [value for value in user.document.table.columns[position].values if value == value]


def test_every_pasted_row_comes_back_in_its_place(newcomer):
    paste(newcomer, REPORT)
    results = {4: "north\t0\t0", 6: "south\t0.25\t1", 7: "west\t1\t0.5"}
    expected = [results.get(row, line) for row, line in enumerate(REPORT)]
    assert export(newcomer) == expected
    assert [len(row) for row in copied_cells()] == [3] * len(REPORT)
    QGuiApplication.clipboard().clear()
    newcomer.click("What the table shows")
    newcomer.choose("after")
    newcomer.menu("copy")
    assert copied_lines() == expected


def test_added_columns_are_named_in_the_header_and_blank_outside_the_table(newcomer):
    paste(newcomer, REPORT)
    newcomer.click(MIN_MAX)
    newcomer.menu("copy")
    lines = copied_lines()
    assert lines[2:5] == [
        "farm\twheat\twheat_scaled\trye\trye_scaled",
        "\t(kg)\t\t(kg)\t",
        "north\t10\t0\t1\t0",
    ]
    assert lines[8] == "Total\t80\t\t15\t"
    assert export(newcomer, "Beside the old ones") == lines


def test_one_column_of_results_lines_up_with_what_was_pasted(newcomer):
    paste(newcomer, REPORT)
    newcomer.click(MIN_MAX)
    newcomer.space.data.view.selectColumn(2)
    newcomer.menu("copy")
    texts = [re.sub("<.*?>", "", cell) for (cell,) in copied_cells()]
    assert texts == ["", "", "wheat_scaled", "", "0", "", "0.25", "1", "", "", "", ""]


def test_joined_header_rows_both_come_back(newcomer):
    header = ["\tQ1\tQ1\tQ2\tQ2", "shop\tsales\tcost\tsales\tcost"]
    paste(newcomer, [*header, "a\t1.5\t2\t30\t4", "b\t2.5\t7\t10\t9"])
    assert newcomer.document.table.names[1] == "Q1 sales"
    assert export(newcomer) == [*header, "a\t0\t0\t1\t0", "b\t1\t1\t0\t1"]


def test_cells_without_a_header_get_none(newcomer):
    paste(newcomer, ["a\t1.5", "b\t2.5", "c\t5.5"])
    newcomer.click(MIN_MAX)
    newcomer.menu("copy")
    assert copied_lines() == ["a\t1.5\t0", "b\t2.5\t0.25", "c\t5.5\t1"]


def test_a_row_that_is_left_out_keeps_its_place_without_a_result(newcomer):
    paste(newcomer, ["name\tx", "a\t1.5", "b\t900", "c\t2.5", "d\t5.5"])
    newcomer.set_rows(("Leave out", "the rows where name", "b"))
    assert export(newcomer) == ["name\tx", "a\t0", "b\t", "c\t0.25", "d\t1"]


def test_a_turned_table_goes_back_into_its_rows(newcomer):
    top = ["Peak areas\t\t\t\t", "\t\t\t\t", "peak\ts1\ts2\ts3\ts4", "Label\t0\t0\t1\t1"]
    paste(newcomer, [*top, "p1\t1.5\t2.5\t5.5\t3.5", "\t\t\t\t", "p2\t9.5\t1.5\t5.5\t3.5"])
    newcomer.click(f"1 of {len(newcomer.window.banner.notices)}")
    newcomer.click("Swap rows and columns (transpose)")
    assert export(newcomer) == [*top, "p1\t0\t0.25\t1\t0.5", "\t\t\t\t", "p2\t1\t0\t0.5\t0.25"]


@pytest.mark.parametrize("name", ["calc", "calc_german", "calc_1904"])
def test_calc_gives_the_values_behind_its_formats(newcomer, name):
    paste_from_calc(newcomer, name)
    assert [cells(newcomer, position) for position in range(8)] == [
        ["00201", "00305", "1E5"],
        [501, 7, 12345],
        [0.5625, 0.125, 1],
        [1234.5678, 10.004, -3.5],
        [dt.date(2024, 3, day) for day in (1, 2, 3)],
        [dt.timedelta(hours=hours) for hours in (30, 12, -6)],
        [False, True, False],
        ["=1+1", " a  <b>&\nçé", "#N/A"],
    ]
    assert newcomer.document.plan.ticked == (2, 3)
    shown = newcomer.rows_of(newcomer.space.data.view)[0]
    assert {"00501", "56%", "$1,234.57", "FALSE"} <= set(shown)


def test_the_copy_marks_text_as_text_and_numbers_as_numbers(newcomer):
    paste_from_calc(newcomer)
    export(newcomer)
    rows = copied_cells()
    code, padded, _, _, day, hours, truth, formula = rows[4]
    assert len(rows) == 11
    for cell, text in ((code, "00201"), (formula, "=1+1")):
        assert cell == f"""<td sdnum="1033;0;@" style='mso-number-format:"\\@"'>{text}</td>"""
    assert re.fullmatch(r'<td sdnum="1033;0;@" x:num="501.0" .*"00000".>00501</td>', padded)
    assert 'sdval="45352.0" sdnum="1033;0;YYYY-MM-DD"' in day
    assert 'sdval="1.25" sdnum="1033;0;[HH]:MM:SS"' in hours
    assert 'sdval="0" sdnum="1033;1033;BOOLEAN"' in truth
    assert 'sdval="0.5" sdnum="1033;0;General" x:num="0.5"' in rows[4][2]
    assert "<pre> a  &lt;b&gt;&amp;<br>çé</pre>" in rows[5][7]
    assert 'sdval="1241.0718" sdnum="1033;0;#,##0.00"' in rows[8][3]


def test_an_unscaled_share_goes_back_as_a_percentage(newcomer):
    paste_from_calc(newcomer)
    newcomer.menu("copy")
    assert 'sdval="0.5625" sdnum="1033;1033;0%" x:num="0.5625"' in copied_cells()[4][2]


def test_a_text_files_codes_are_marked_as_text_but_not_its_dates(newcomer, write):
    newcomer.open(write("id,day,x,note\n007,2024-01-05,1.5,=A1\n012,2024-01-06,2.5,1-2\n"))
    export(newcomer)
    _, first, second = copied_cells()
    assert [";@" in cell for cell in first] == [True, False, False, True]
    assert ";@" in second[3]


def test_a_row_that_calc_hides_from_its_html_is_not_lost(newcomer):
    paste_from_calc(newcomer, "calc_hidden_row")
    assert numbers(newcomer, 1) == [0.56, 0.13, 1, 0.3]
    assert "may be rounded" in newcomer.window.banner.text()


def test_excel_gives_the_values_behind_its_formats(newcomer):
    def cell(kind, value, marks=""):
        return f'<Cell {marks}><Data ss:Type="{kind}">{value}</Data></Cell>'

    def row(code, share, day, hours, marks=""):
        return (
            f"<Row {marks}>{cell('String', code)}{cell('Number', share)}"
            + cell("DateTime", day, 'ss:Index="4" ss:StyleID="day"')
            + cell("DateTime", hours, 'ss:StyleID="hours"')
            + "</Row>"
        )

    formats = {"share": "Percent", "day": "Short Date", "hours": "[h]:mm"}
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    xml = (
        f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}"><Styles>'
        + "".join(
            f'<Style ss:ID="{key}"><NumberFormat ss:Format="{code}"/></Style>'
            for key, code in formats.items()
        )
        + '</Styles><Worksheet ss:Name="A"><Table ss:ExpandedColumnCount="5" '
        + 'ss:ExpandedRowCount="5"><Column ss:Index="2" ss:StyleID="share"/><Row>'
        + cell("String", "code")
        + cell("String", "share", 'ss:MergeAcross="1"')
        + f"{cell('String', 'day')}{cell('String', 'hours')}</Row>"
        + row("00201", "0.56251", "2024-03-01T00:00:00.000", "1900-01-01T06:00:00.000")
        + row(
            "00305", "0.125", "2024-03-02T00:00:00.000", "1899-12-31T12:00:00.000", 'ss:Index="4"'
        )
        + "</Table></Worksheet></Workbook>\0"
    )
    lines = ["code\tshare\t\tday\thours", "00201\t56.25%\t\t3/1/2024\t30:00", "\t\t\t\t"]
    paste(newcomer, [*lines, "00305\t12.50%\t\t3/2/2024\t12:00", "\t\t\t\t"], xml, EXCEL_XML)
    assert numbers(newcomer, 1) == [0.56251, 0.125]
    assert "56.25%" in newcomer.rows_of(newcomer.space.data.view)[0]
    assert export(newcomer)[1:] == [
        "00201\t1\t\t2024-03-01\t30:00:00",
        "\t\t\t\t",
        "00305\t0\t\t2024-03-02\t12:00:00",
        "\t\t\t\t",
    ]


def test_google_sheets_gives_the_values_behind_its_formats(newcomer):
    def cell(shown, number, style):
        value, style = (html.escape(json.dumps(facts)) for facts in ({1: 3, 3: number}, style))
        return f'<td data-sheets-value="{value}" data-sheets-numberformat="{style}">{shown}</td>'

    percent, day = {1: 3, 2: "0%", 3: 1}, {1: 5}
    markup = (
        "<google-sheets-html-origin><table><tr><td>team</td><td>share</td><td>day</td></tr>"
        f'<tr><td rowspan="2">a</td>{cell("56%", 0.5625, percent)}{cell("3/1", 45352, day)}</tr>'
        f"<tr>{cell('13%', 0.125, percent)}{cell('3/2', 45353, day)}</tr></table>"
    )
    paste(newcomer, ["team\tshare\tday", "a\t56%\t3/1", "\t13%\t3/2"], markup)
    assert numbers(newcomer, 1) == [0.5625, 0.125]
    assert cells(newcomer, 2) == [dt.date(2024, 3, 1), dt.date(2024, 3, 2)]


@pytest.mark.parametrize(
    ("markup", "first"),
    [
        ("<table><tr><td>a</td><td>56%</td></tr></table>", 56),
        ("<meta name=ProgId content=Excel.Sheet><table><tr><td>56%</td></tr></table>", 0.56),
        ('<table><tr><td sdval="broken" sdnum="1033;">56%</td></tr></table>', 0.56),
    ],
    ids=["web page", "Excel for Mac", "damaged"],
)
def test_html_without_values_is_read_from_its_text(newcomer, markup, first):
    paste(newcomer, ["name\tshare", "a\t56%", "b\t13%"], markup)
    assert numbers(newcomer, 1)[0] == first


def test_very_many_cells_go_as_plain_text_with_a_warning(newcomer, monkeypatch):
    monkeypatch.setattr(clipboard, "MAX_RICH_CELLS", 50)
    monkeypatch.setattr(writing, "MAX_HTML_CELLS", 50)
    paste_from_calc(newcomer)
    assert numbers(newcomer, 2) == [0.56, 0.13, 1]
    assert "may be rounded" in newcomer.window.banner.text()
    assert len(export(newcomer)) == 10
    assert not QGuiApplication.clipboard().mimeData().hasHtml()
    assert "plain text" in newcomer.window.banner.text()
