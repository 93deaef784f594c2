import csv
import io
import re
import shutil
import subprocess

import pytest

from core.reading.read import read_table
from core.table.read_options import ReadOptions


@pytest.fixture
def calculate(write, tmp_path):
    """Have LibreOffice open tab-separated lines, and give the table that it shows."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")

    def calculate(rows, **options):
        buffer = io.StringIO()
        csv.writer(buffer, delimiter="\t").writerows(rows)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        reading = "--infilter=CSV:9,34,76,1,,1033,false,true,,,,,true"
        command = ["soffice", "--headless", profile, reading, "--convert-to", "xlsx", "--outdir"]
        sheet = write(buffer.getvalue(), "sheet.csv")
        subprocess.run([*command, tmp_path, sheet], check=True, capture_output=True)
        return read_table(tmp_path / "sheet.xlsx", ReadOptions(keep_blank_rows=True, **options))

    return calculate


@pytest.fixture
def filled_down():
    def filled_down(formulas, first_row, row):
        return re.sub(rf"\b([A-Z]+){first_row}\b", rf"\g<1>{row}", formulas).split("\t")

    return filled_down
