SWAP = "Swap rows and columns (transpose)"
PROTEINS = (
    "Protein IDs,Score,Potential contaminant,WT_1,WT_2,KO_1\n"
    "P1,10.5,,1.5,2.5,3.5\nP2,20.5,+,10,30,20\nP3,30.5,,0,1,1\n"
)


def choose_omics(newcomer, write):
    newcomer.open(write(PROTEINS))
    newcomer.pick("For", "Omics")


def test_omics_offers_the_transposing_and_keeps_its_steps(newcomer, write):
    choose_omics(newcomer, write)
    steps = [planned.step for planned in newcomer.document.plan.steps]
    newcomer.click(SWAP)
    plan = newcomer.document.plan
    assert (plan.names, plan.job) == (("sample", "P1", "P2", "P3"), "omics")
    assert [list(plan.chain(position)) for position in plan.ticked] == [steps] * 3


def test_an_added_filter_starts_with_the_usual_limits_of_omics(newcomer, write):
    newcomer.open(write("gene,A,B,C\ng1,1.5,2.5,3.5\ng2,0,0,4\ng3,7,2,5\n"))
    newcomer.pick("For", "Omics")
    newcomer.click(SWAP)
    newcomer.add_step("Drop poor columns")
    assert newcomer.listed()["g2"] != newcomer.listed()["g1"]


def test_the_samples_and_a_rule_are_chosen_by_mouse(newcomer, write):
    def choose(_):
        newcomer.tick("Samples", "WT_2")
        newcomer.click("Drop features by a rule")
        newcomer.click(SWAP)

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
    newcomer.click(SWAP)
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
        newcomer.click(SWAP)

    rows = "P1,,,1.5,2.5,3.5\nP2,+,,10,30,20\nP3,,+,0,1,1\nP4,,,7,2,4\n"
    newcomer.open(write("Protein IDs,Reverse,Potential contaminant,WT_1,WT_2,KO_1\n" + rows))
    newcomer.pick("For", "Omics")
    newcomer.in_next_dialog(choose)
    newcomer.click("Choose the samples…")
    assert newcomer.document.table.names == ("sample", "P1", "P4")
