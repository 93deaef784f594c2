import pandas as pd
import pytest


@pytest.fixture
def exported(newcomer, tmp_path):
    def exported(name="out.csv"):
        def name_it(_):
            newcomer.type("Save as", str(tmp_path / name))
            newcomer.click("Export")

        newcomer.in_next_dialog(name_it)
        newcomer.menu("export")
        return pd.read_csv(tmp_path / name)

    return exported
