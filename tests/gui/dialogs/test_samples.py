from PySide6.QtWidgets import QComboBox

SWAP = "Swap rows and columns (transpose)"
PROTEINS = (
    "Protein IDs,Score,Potential contaminant,WT_1,WT_2,KO_1\n"
    "P1,10.5,,1.5,2.5,3.5\nP2,20.5,+,10,30,20\nP3,30.5,,0,1,1\n"
)
PEAKS = "ID,m/z,WT_1,WT_2,KO_1\n" + "".join(
    f"P{n},{100 + 7 * n}.25,{3**n + 1}.5,{3**n + n}.75,{3**n + 9}.5\n" for n in range(1, 9)
)


def choose_omics(newcomer, write):
    newcomer.open(write(PROTEINS))
    newcomer.pick("For", "Omics")


def test_omics_transposes_in_one_step_for_undo(newcomer, write):
    choose_omics(newcomer, write)
    plan = newcomer.document.plan
    assert (plan.names, plan.job) == (("sample", "P1", "P2", "P3"), "omics")
    chains = [[step.method.id for step in plan.chain(position)] for position in plan.ticked]
    assert chains == [["fill", "rows-sum", "glog", "pareto"]] * 3
    assert "The 3 samples are “WT_1”" in newcomer.reads()
    newcomer.menu("undo")
    plan = newcomer.document.plan
    assert (plan.names[0], plan.job) == ("Protein IDs", None)
    assert newcomer.find("For", QComboBox).currentText() == "Anything"


def test_swapped_back_only_the_samples_are_ticked(newcomer, write):
    choose_omics(newcomer, write)
    newcomer.click("Swap back")
    plan = newcomer.document.plan
    assert ([plan.names[p] for p in plan.ticked], plan.job) == (["WT_1", "WT_2", "KO_1"], "omics")


def test_samples_in_rows_are_not_transposed(newcomer, write):
    rows = "".join(f"drug {n},{n + 1}.5,{900 + 7 * n}.5,{50_000 - 90 * n}.5\n" for n in range(9))
    newcomer.open(write("compound,alanine,citrate,urea\n" + rows))
    assert not newcomer.window.banner.text()
    newcomer.pick("For", "Omics")
    assert newcomer.document.plan.names == ("compound", "alanine", "citrate", "urea")


def test_a_clear_peak_table_gets_one_offer_under_any_job(newcomer, write):
    newcomer.open(write(PEAKS))
    assert newcomer.window.banner.text().count("a column for each sample") == 1
    newcomer.click(SWAP)
    assert newcomer.document.table.columns[0].cells.tolist() == ["WT_1", "WT_2", "KO_1"]


def test_the_export_counts_rows_or_columns_as_the_file_will_have_them(newcomer, write):
    def look(dialog):
        assert "8 rows are scaled. 1 row is dropped." in newcomer.reads()
        assert "1 feature is dropped: “P9”" in newcomer.reads()
        newcomer.click("Swap it back, the way round that it came")
        assert "8 columns are scaled. 1 column is dropped." in newcomer.reads()
        dialog.reject()

    newcomer.open(write(PEAKS + "P9,300.5,0,0,7.5\n"))
    newcomer.pick("For", "Omics")
    newcomer.add_step("Drop poor columns")
    newcomer.in_next_dialog(look)
    newcomer.click("Export data")


def test_an_added_filter_starts_with_the_usual_limits_of_omics(newcomer, write):
    newcomer.open(write("gene,A,B,C\ng1,1.5,2.5,3.5\ng2,0,0,4\ng3,7,2,5\n"))
    newcomer.pick("For", "Omics")
    newcomer.add_step("Drop poor columns")
    assert newcomer.listed()["g2"] != newcomer.listed()["g1"]


def test_the_samples_and_a_rule_are_chosen_by_mouse(newcomer, write):
    def choose(_):
        newcomer.tick("Samples", "WT_2")
        newcomer.click("Drop features by a rule")
        newcomer.click("Use these samples")

    choose_omics(newcomer, write)
    newcomer.in_next_dialog(choose)
    newcomer.click("Choose the samples…")
    table = newcomer.document.table
    assert table.names == ("sample", "P1", "P3")
    assert table.columns[0].cells.tolist() == ["WT_1", "KO_1"]


def test_the_samples_are_typed_under_change(newcomer, write):
    def type_them(dialog):
        newcomer.type("Pattern", "QC*")
        assert not dialog.confirm.isEnabled()
        newcomer.type("Pattern", "WT*")
        newcomer.click("Use these samples")

    def choose(dialog):
        newcomer.click("Set it by hand…")
        newcomer.qtbot.waitUntil(dialog.confirm.isEnabled)
        newcomer.in_next_dialog(type_them)
        newcomer.click("Choose the samples…")
        newcomer.qtbot.waitUntil(dialog.confirm.isEnabled)
        newcomer.click("Use this reading")

    choose_omics(newcomer, write)
    newcomer.in_next_dialog(choose)
    newcomer.click("Change how the file is read")
    assert newcomer.document.table.columns[0].cells.tolist() == ["WT_1", "WT_2"]


def test_a_recipe_transposes_the_next_file(newcomer, write, run, tmp_path):
    path = write(PROTEINS)
    run("scale in.csv --drop-features Potential\\ contaminant=+ -o o.csv --save-recipe r.json")
    newcomer.open(path)
    newcomer.in_next_dialog(
        lambda dialog: newcomer.qtbot.waitUntil(dialog.confirm.isEnabled) or dialog.accept()
    )
    newcomer.drop(tmp_path / "r.json")
    newcomer.qtbot.waitUntil(lambda: newcomer.document.plan.use is not None)
    assert newcomer.document.plan.names == ("sample", "P1", "P3")


def test_each_further_rule_proposes_the_next_flag(newcomer, write):
    def choose(_):
        newcomer.click("Drop features by a rule")
        newcomer.click("Drop features by a rule")
        newcomer.click("Use these samples")

    rows = "P1,,,1.5,2.5,3.5\nP2,+,,10,30,20\nP3,,+,0,1,1\nP4,,,7,2,4\n"
    newcomer.open(write("Protein IDs,Reverse,Potential contaminant,WT_1,WT_2,KO_1\n" + rows))
    newcomer.pick("For", "Omics")
    newcomer.in_next_dialog(choose)
    newcomer.click("Choose the samples…")
    assert newcomer.document.table.names == ("sample", "P1", "P4")
