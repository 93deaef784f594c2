"""A recipe is offered for the next file in the way that gives the right numbers."""

from html import unescape

import pytest
from PySide6.QtWidgets import QComboBox, QPushButton, QScrollArea

from core.table.corrections import corrected
from core.table.read_options import ReadOptions


def plates(start):
    kinds = ["control"] * 3 + ["sample"] * 3
    rows = (f"Plate {1 + n // 6},{kinds[n % 6]},{start + n}.5\n" for n in range(12))
    return "plate,type,signal\n" + "".join(rows)


def export(user, *clicks):
    user.in_next_dialog(user.clicking(*clicks, "Export"))
    user.menu("export")


def offered(user, path):
    user.open(path)
    return user.reads()


def visible_buttons(user):
    return {b.text() for b in user.window.banner.findChildren(QPushButton) if b.isVisible()}


def test_plates_with_their_own_controls_are_learned_again(newcomer, write, tmp_path):
    user = newcomer
    user.open(write(plates(10), "week1.csv"))
    user.set_rows(("Separately for each", "plate"), ("Against", "the rows where type", "control"))
    export(user)
    assert "reference rows of its own" in offered(user, write(plates(14), "week2.csv"))
    assert user.find("Learn again").property("look") == "primary"
    assert "Use and export" not in visible_buttons(user)
    user.click("Learn again")
    assert not user.document.is_limited_to_selection  # so a method is still chosen for all ticked
    export(user)
    assert (tmp_path / "week2_scaled.csv").read_text() == (
        tmp_path / "week1_scaled.csv"
    ).read_text()


def test_learning_again_brings_the_job_back(newcomer, write):
    user = newcomer
    user.open(write(plates(10), "week1.csv"))
    user.pick("For", "Lab plates")
    user.set_rows(("Against", "the rows where type", "control"))
    export(user)
    user.open(write(plates(14), "week2.csv"))
    assert user.find("For", QComboBox).currentText() == "Anything"
    user.click("Learn again")
    assert user.find("For", QComboBox).currentText() == "Lab plates"


@pytest.mark.parametrize("count", [3, 400], ids=["small recipe", "large recipe"])
def test_a_transposed_tables_recipe_is_offered_before_transposing(newcomer, write, tmp_path, count):
    user = newcomer
    rows = "".join(f"g{n},{n}.5,{n + 7}.25,{3 * n + 2}.5,{n + 4}.75\n" for n in range(count))
    user.open(write("ID,s1,s2,s3,s4\n" + rows, "run1.csv"))
    user.window.bench.commands.read_with(ReadOptions(transpose=True))
    user.wait()
    export(user)
    assert "Scale it with" not in offered(user, tmp_path / "run1_scaled.csv")
    assert "Scale it with the recipe" in offered(user, write("ID,a,b,c,d\n" + rows, "run2.csv"))
    user.click("Use and export")
    user.qtbot.waitUntil((result := tmp_path / "run2_scaled.csv").exists)
    first = (tmp_path / "run1_scaled.csv").read_text()
    assert result.read_text() == first.replace("s1,s2,s3,s4", "a,b,c,d")


def test_the_samples_that_omics_has_found_are_seen_before_the_earlier_offer(newcomer, write):
    user = newcomer
    rows = "".join(f"g{n},{3**n}.5,{3**n + n}.25,{3**n + 2}.5\n" for n in range(1, 9))
    user.open(write("Gene,s1,s2,s3\n" + rows, "run1.csv"))
    user.pick("For", "Omics")
    export(user)
    assert "Scale it with the recipe" in offered(user, write("Gene,a,b,c\n" + rows, "run2.csv"))
    user.pick("For", "Omics")
    user.qtbot.waitUntil(lambda: "Scale it with the recipe" in user.window.banner.text())
    assert "The 3 samples are" in user.reads()


def test_use_and_export_repeats_the_first_exports_layout(newcomer, write, tmp_path):
    user = newcomer
    user.open(write("n,A1\na,1.5\nb,2.5\nc,5.5\n", "wave1.csv"))
    export(user, "Beside the old ones", "Round them to")
    offered(user, write("n,A1\nd,2.5\ne,1.5\nf,5.5\n", "wave2.csv"))
    user.click("Use and export")
    lines = (tmp_path / "wave2_scaled.csv").read_text().splitlines()
    assert lines[:2] == ["n,A1,A1_scaled", "d,2.5,-0.3922"]


def test_a_recipe_from_before_a_correction_is_called_outdated(newcomer, write):
    user = newcomer
    user.open(write("x\n15.5\n2.5\n3.5\n", "may.csv"))
    export(user)
    user.document.change_table("", lambda table, plan: (corrected(table, 0, 0, "1.5"), plan))
    user.wait()
    june = write("x\n3.5\n2.5\n2.75\n", "june.csv")
    assert "outdated" in offered(user, june)

    user.open(june.with_name("may.csv"))
    user.in_next_dialog(user.choosing(june.with_name("mended.json")))
    user.menu("recipe")
    user.window.bench.recipes._remember(june.with_name("may_scaled_recipe.json"))
    assert "outdated" not in offered(user, june)
    choice = user.find("Recipe", QComboBox)
    assert [choice.itemText(n) for n in range(2)] == [
        "mended.json",
        "Outdated: may_scaled_recipe.json",
    ]


def test_an_outdated_recipe_is_called_so_beside_learn_again_in_the_check_up_and_at_export(
    newcomer, write
):
    user, outdated = newcomer, "is outdated: its table was corrected"

    def warned_before(action):
        def look(_):
            user.wait()
            assert outdated in user.reads()
            user.click(action)

        return look

    user.open(write(plates(10), "week1.csv"))
    user.set_rows(("Separately for each", "plate"), ("Against", "the rows where type", "control"))
    export(user)
    user.document.change_table("", lambda table, plan: (corrected(table, 0, 2, "9.5"), plan))
    user.wait()
    said = offered(user, write(plates(14), "week2.csv"))
    assert outdated in said
    assert "reference rows of its own" in said
    user.in_next_dialog(warned_before("Use the recipe"))
    user.click("Use the recipe")
    user.in_next_dialog(warned_before("Export"))
    user.menu("export")


def test_the_check_up_gives_its_spare_height_to_the_columns(newcomer, write):
    text = "who,a,b,c,d\nAnn,1.5,,2.5,4.5\nBo,,2.5,3.5,1.5\nCy,3.5,4.5,1.5,\nDi,2.5,1.5,7.5,2.5\n"
    newcomer.open(write(text, "week1.csv"))
    export(newcomer)
    newcomer.open(write(text, "week2.csv"))
    newcomer.click("Use the recipe")

    def look(dialog):
        newcomer.wait()
        newcomer.qtbot.wait(50)
        assert dialog.findChild(QScrollArea).verticalScrollBar().maximum() == 0
        newcomer.click("Cancel")

    newcomer.in_next_dialog(look)
    newcomer.click("Check-up…")


PATIENTS = "patient,count\n" + "".join(f"P-0{417 + n // 3},{400 + n**2}.25\n" for n in range(12))


def test_an_export_by_patient_saves_only_steps_which_serve_to_learn_again(
    newcomer, write, tmp_path
):
    user = newcomer
    user.open(write(PATIENTS, "a.csv"))
    user.set_rows(
        ("Separately for each", "patient"), ("Leave out", "the rows where patient", "P-0418")
    )
    export(user)
    assert "P-04" not in (tmp_path / "a_scaled_recipe.json").read_text()
    assert "without their numbers" in offered(user, write(PATIENTS, "b.csv"))
    assert visible_buttons(user) == {"Learn again", "Use the recipe"}
    assert user.find("Learn again").property("look") == "primary"
    user.click("Learn again")
    assert "A rule is missing" in user.window.banner.text()
    assert user.document.plan.rows.groups == (0,)


def test_a_recipe_of_steps_offers_to_learn_again_each_time_that_it_is_chosen(
    newcomer, write, tmp_path
):
    user = newcomer
    user.open(write(PATIENTS, "a.csv"))
    user.set_rows(("Separately for each", "patient"))
    export(user)
    user.open(write(PATIENTS, "b.csv"))
    for _ in range(2):
        user.click("Robust (median and IQR)")
        user.in_next_dialog(user.choosing(tmp_path / "a_scaled_recipe.json"))
        user.menu("use")
        assert "without their numbers" in user.window.banner.text()
        user.click("Learn again")
        assert (user.listed()["count"], user.document.plan.rows.groups) == ("z-scores", (0,))


def test_a_missing_rule_is_made_again_from_its_notice(newcomer, write):
    def choose(_):
        newcomer.tick("Values for Leave out", "P-0419")
        newcomer.click("OK")

    user = newcomer
    user.open(write(PATIENTS, "a.csv"))
    user.set_rows(("Leave out", "the rows where patient", "P-0418"))
    export(user)
    offered(user, write(PATIENTS, "b.csv"))
    user.click("Learn again")
    assert "A rule is missing" in user.window.banner.text()
    user.in_next_dialog(choose)
    user.click("Choose the rows…")
    assert user.document.preview.rows.kept.tolist() == [True] * 6 + [False] * 3 + [True] * 3


def test_the_numbers_are_saved_if_the_box_is_ticked(newcomer, write, tmp_path):
    newcomer.open(write(PATIENTS, "a.csv"))
    newcomer.set_rows(("Separately for each", "patient"))
    export(newcomer, "With its numbers, which give away values from your data")
    assert "P-0417" in (tmp_path / "a_scaled_recipe.json").read_text()


def test_the_report_names_nobody_and_quotes_no_cell(newcomer, write, tmp_path):
    user = newcomer
    user.open(write(PATIENTS + "P-0421,ask Ada\nP-0422,1.5\n# Bo moved away\n", "a.csv"))
    user.set_rows(
        ("Separately for each", "patient"), ("Leave out", "the rows where patient", "P-0418")
    )
    user.document.change_table("", lambda table, plan: (corrected(table, 0, 0, "P-0419"), plan))
    user.wait()
    user.in_next_dialog(user.choosing(tmp_path / "report.html"))
    user.menu("report")
    report = unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert not [word for word in ("P-04", "Ada", "moved away") if word in report]
    assert "patient has certain values" in report
    assert "not a number: row 14" in report


def test_labels_can_be_kept_apart_in_the_rows_dialog(newcomer, write):
    user = newcomer
    user.open(write("g,x\nWeek,1.5\nWEEK,2.5\nother,3.5\n"))
    user.set_rows(("Separately for each", "g"))
    assert len(user.document.preview.rows.groups) == 2

    def keep_apart(_):
        user.wait()
        assert "“Week” / “WEEK”" in user.reads()
        user.click("Capitals and zeros make another label")
        user.wait()
        user.click("OK")

    user.in_next_dialog(keep_apart)
    user.click("Change the rows")
    assert len(user.document.preview.rows.groups) == 3
