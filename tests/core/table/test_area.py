"""A spreadsheet's names for cells."""

from xlsxwriter.utility import xl_rowcol_to_cell

from core.table.area import cell_name, cell_place


def test_every_column_of_a_sheet_has_its_usual_name():
    for column in range(16_384):
        name = xl_rowcol_to_cell(column + 7, column)
        assert (cell_name(column + 7, column), cell_place(name)) == (name, (column + 7, column))
