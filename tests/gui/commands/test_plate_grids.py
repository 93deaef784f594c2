import pytest
from PySide6.QtWidgets import QApplication


def plate(first, letters="ABCDEFGH"):
    rows = (
        ",".join([letter, *(str(first + row * 12 + n + 0.5) for n in range(12))])
        for row, letter in enumerate(letters)
    )
    return "\n".join([",1,2,3,4,5,6,7,8,9,10,11,12", *rows, "", ""])


def test_the_notices_change_how_grids_are_read(newcomer, write):
    newcomer.open(write(plate(0, " " * 8) + plate(100, " " * 8)))
    newcomer.click("Read as plates")
    assert "2 plates of 96 wells" in newcomer.window.bench.status.text()
    assert newcomer.listed()["value"] == "z-scores"
    newcomer.click("Read as one plate")
    assert newcomer.document.table.names[4:] == ("value 1", "value 2")


def test_use_and_export_reads_and_writes_next_weeks_grids_alike(newcomer, write, qtbot, tmp_path):
    newcomer.open(write(plate(0, " " * 8), "week1.csv"))
    newcomer.click("Read as plates")
    newcomer.click("0 to 1 (min-max, normalise)")
    newcomer.in_next_dialog(newcomer.clicking("As grids, laid out like the plates", "Export"))
    newcomer.click("Export data")
    newcomer.open(write(plate(0, " " * 8), "week2.csv"))
    assert "Scale it with the recipe" in newcomer.window.banner.text()
    newcomer.click("Use and export")
    qtbot.waitUntil((tmp_path / "week2_scaled.csv").exists)
    text = (tmp_path / "week2_scaled.csv").read_text()
    assert text == (tmp_path / "week1_scaled.csv").read_text()
    assert text.startswith("value,1,2,3,4,5,6,7,8,9,10,11,12\nA,0,")


@pytest.mark.parametrize("clicks", [(), ("More settings",)])
@pytest.mark.parametrize("kind", ["Text", "Excel"])
def test_asking_for_grids_keeps_export_under_the_pointer(newcomer, write, qtbot, kind, clicks):
    def tick(dialog):
        newcomer.pick("Format", kind)
        spots = []
        for name in (*clicks, *["As grids, laid out like the plates"] * 2):
            newcomer.click(name)
            QApplication.processEvents()
            spots.append(dialog.confirm.geometry())
        dialog.reject()
        assert all(spot.contains(spots[0].center()) for spot in spots)

    newcomer.open(write(plate(0)))
    newcomer.in_next_dialog(tick)
    newcomer.click("Export data")


def test_choosing_lab_plates_reads_as_plates_in_one_step_for_undo(newcomer, write):
    newcomer.open(write(plate(0, " " * 8) + plate(100, " " * 8)))
    before = newcomer.document.plan
    newcomer.pick("For", "Lab plates")
    plan = newcomer.document.plan
    assert (plan.job, plan.names[4:], plan.ticked) == ("plates", ("value",), (4,))
    assert (plan.rows.groups, plan.scalers(4)[0].method.id) == ((0,), "ratio")
    newcomer.menu("undo")
    assert newcomer.document.plan == before
    assert newcomer.find("Read as plates")


def test_the_readers_offer_outlasts_a_change_of_job_and_its_undo(newcomer, write):
    newcomer.open(write(plate(0, " " * 8)))
    newcomer.pick("For", "An index")
    assert "read them as plates" in newcomer.window.banner.text()
    newcomer.menu("undo")
    newcomer.click("Read as plates")
    assert newcomer.document.table.source.plates


@pytest.mark.parametrize("title", ["Layout Conc/Dil", "Plate map", "Dose (µM)", "Dilution"])
def test_a_grid_of_the_layout_starts_unticked_and_a_reading_is_shown(newcomer, write, title):
    grids = zip((title, "MAP kinase", "Dose response"), map(plate, (0, 100, 200)), strict=True)
    newcomer.open(write("".join(name + grid for name, grid in grids)))
    assert newcomer.document.plan.names[4] == title
    assert (newcomer.document.plan.ticked, newcomer.document.current) == ((5, 6), 5)
