"""What keeps the window quick. The benchmarks hold the times; these tests hold the reasons."""

import gc
import subprocess
import sys
import threading
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from core.pipeline import fitters
from core.pipeline.consistency import Consistency
from core.plan.edits import with_scalers
from core.plan.score import Score, Term
from core.plan.score_edits import with_score
from core.plan.step import Step
from core.preview.column import ColumnPreview
from core.reading import glimpse
from core.reuse import reopening
from gui.kit.drop_down import DropDown
from gui.plots.tabs import VIEWS
from gui.shell import file_menus


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Long enough that each column is worked out by itself."""
    values = np.random.default_rng(0).lognormal(size=(130_000, 3))
    values[5, 0] = 9000
    path = tmp_path_factory.mktemp("large") / "large.csv"
    np.savetxt(path, values, "%.3f", ",", header="a,b,c", comments="")
    return path


@pytest.fixture
def fits(monkeypatch):
    """The ids of the methods that were fitted, once for each column."""
    seen, real = [], fitters.fitted

    def fitted(parent, step, *others):
        seen.extend([step.method.id] * parent.width)
        return real(parent, step, *others)

    monkeypatch.setattr(fitters, "fitted", fitted)
    return seen


@pytest.fixture
def geneticist(newcomer, write):
    """A user with 8 samples of 2,000 genes open, under Omics."""
    values = np.random.default_rng(0).lognormal(size=(8, 2000)).round(3)
    lines = [[f"gene {n}" for n in range(2000)], *values.astype(str)]
    newcomer.open(write("\n".join(map(",".join, lines))))
    newcomer.pick("For", "Omics")
    return newcomer


def use(user, *steps):
    plan, chain = user.document.plan, tuple(map(Step.read, steps))
    user.document.change_plan("method", with_scalers(plan, dict.fromkeys(plan.ticked, chain)))


def untick_second_column(user):
    view = user.space.columns.view
    spot = view.visualRect(view.model().index(1, 0))
    spot = QPoint(spot.left() + 10, spot.center().y())
    user.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    user.wait()
    user.window.grab()
    assert not user.document.plan[1].ticked


def test_undo_and_redo_of_an_untick_fit_nothing(geneticist, fits):
    untick_second_column(geneticist)
    assert fits.count("pareto") == 1999
    fits.clear()
    for action, count in (("undo", 2000), ("redo", 1999)):
        geneticist.menu(action)
        geneticist.window.grab()
        assert len(geneticist.document.preview.plan.ticked) == count
    assert fits == []


def test_the_window_itself_works_out_only_the_columns_on_show(geneticist, monkeypatch):
    threads, real = [], ColumnPreview.of

    def of(*given):
        threads.append(threading.current_thread())
        return real(*given)

    monkeypatch.setattr(ColumnPreview, "of", of)
    untick_second_column(geneticist)
    for name in VIEWS:
        geneticist.space.plots.show_view(name)
        geneticist.wait()
        geneticist.window.grab()
    assert threads
    assert threads.count(threading.main_thread()) < 200


def test_the_current_column_is_previewed_first(newcomer, large):
    document, left = newcomer.document, []
    document.table_changed.connect(lambda: left.append(document.preview.pending))
    newcomer.open(large)
    newcomer.click_column("c")
    document.preview_changed.connect(lambda: left.append(document.preview.pending))
    use(newcomer, "robust")
    newcomer.wait()
    assert left == [{1, 2}, {0, 1}, {1}, set()]


def test_a_dragged_column_does_not_wait_for_its_score(newcomer, large, qtbot, monkeypatch):
    newcomer.open(large)
    document, may_finish, real = newcomer.document, threading.Event(), Consistency.of
    document.change_plan("score", with_score(document.plan, "s", Score("mean", (Term(0), Term(1)))))
    newcomer.wait()
    monkeypatch.setattr(Consistency, "of", lambda *given: may_finish.wait() and real(*given))
    try:
        for high in (2, 3):
            plan = with_scalers(document.plan, {0: (Step.read(f"minmax:high={high}"),)})
            document.change_plan("drag", plan, continuing=True)
            qtbot.waitUntil(lambda high=high: document.shown.after.max == high)
            assert document.preview.pending == {3}
    finally:
        may_finish.set()
    newcomer.wait()
    a, b, _, score = (shown.results() for shown in document.preview.columns.values())
    np.testing.assert_allclose(score, (a + b) / 2)


def test_only_what_changed_is_fitted_again(user, fits, tmp_path):
    use(user, "yeo-johnson", "minmax")
    user.wait()
    fits.clear()
    use(user, "yeo-johnson", "minmax:high=2")
    user.wait()
    user.in_next_dialog(lambda dialog: (user.type("Rename column", "years"), dialog.accept()))
    user.menu("rename")
    user.in_next_dialog(user.clicking("Export"))
    user.click("Export data")
    assert "years" in (tmp_path / "staff_scaled.csv").read_text()
    assert fits == ["minmax", "minmax"]


def test_cancel_in_mid_fit_restores_every_column_without_fitting(newcomer, large, fits):
    newcomer.open(large)
    document, before = newcomer.document, newcomer.document.preview
    document.preview_changed.connect(lambda: document.preview.pending and document.cancel())
    fits.clear()
    use(newcomer, "robust")
    newcomer.wait()
    assert document.preview is before
    assert set(newcomer.listed().values()) == {"z-scores"}
    assert "standard" not in fits


def test_a_copy_is_scaled_even_where_the_table_still_shows_dots(newcomer, large, qtbot):
    document = newcomer.document
    document.fitting.changed.connect(lambda: document.fitting.task and document.fitting.cancel())
    newcomer.open(large)
    view = newcomer.space.data.view
    assert view.model().index(0, 5).data() == "…"
    view.selectColumn(5)
    view.setFocus()
    newcomer.menu("copy")
    title, *cells = QGuiApplication.clipboard().text().split()
    assert title == "c_scaled"
    assert np.array(cells, float).std() == pytest.approx(1)


def test_cancel_does_not_wait_for_a_call_that_cannot_be_stopped(user):
    release, table = threading.Event(), user.document.table
    user.document.load(lambda _: release.wait(60), user.document.refuse)
    user.document.cancel()
    assert user.find("Export data").isEnabled()
    release.set()
    user.click("Robust (median and IQR)")
    assert user.document.table is table


def test_a_large_scatter_is_a_density_picture_with_its_outlier(newcomer, large):
    newcomer.open(large)
    newcomer.menu("scatter")
    view = newcomer.space.plots.views[3]
    assert view.after.chart.marks[-2].pixels.any()
    assert 9000 in view.before.chart.marks[-1].xs
    assert "130,000 rows" in newcomer.reads()


def test_a_table_is_freed_as_soon_as_another_opens(qtbot, newcomer, large, write):
    newcomer.open(large)
    for plot in ("overview", "scatter", "qq", "histograms"):
        newcomer.menu(plot)
    newcomer.click("Robust (median and IQR)")
    newcomer.document.history.setClean()
    values = weakref.ref(newcomer.document.table.columns[0].values)
    gc.disable()  # the window seldom collects, so a cycle would hold the table for long
    try:
        newcomer.open(write("x\n1.5\n2\n"))
        qtbot.waitUntil(lambda: values() is None)
    finally:
        gc.enable()


def test_the_start_page_needs_none_of_the_slow_libraries():
    code = (
        "import sys, cli, gui.app\n"
        "print(*{'numpy', 'pandas', 'pyarrow', 'pyqtgraph', 'pydantic'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_code_declared_in_the_advice_holds_though_the_advice_closes_at_once(newcomer, write):
    newcomer.open(write("x\n-999\n1.5\n2\n3\n4\n6\n"))
    newcomer.click("Which method?")
    newcomer.find("Treat -999 as missing").click()
    newcomer.window.bench.advice.close_advice()
    newcomer.wait()
    assert newcomer.document.plan[0].missing_codes == (-999,)


def test_cancel_before_the_first_whole_preview_leaves_no_stale_numbers(newcomer, large, qtbot):
    document = newcomer.document
    with qtbot.waitSignal(document.table_changed):
        document.table_changed.connect(
            lambda: QTimer.singleShot(0, lambda: (use(newcomer, "minmax"), document.cancel()))
        )
        newcomer.window.open_file(large)
    qtbot.waitUntil(lambda: document.history.count() == 1)
    assert document.preview.plan is document.plan
    assert set(newcomer.listed().values()) == {"z-scores"}


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_a_large_file_shows_its_first_rows_while_it_opens(
    newcomer, large, qtbot, monkeypatch, is_cancelled
):
    may_finish, real = threading.Event(), reopening.read_table
    monkeypatch.setattr(glimpse, "_LARGE_BYTES", 10**6)
    monkeypatch.setattr(reopening, "read_table", lambda *given: may_finish.wait() and real(*given))
    page = newcomer.window.bench.opening
    try:
        newcomer.window.open_file(large)
        qtbot.waitUntil(page.isVisible)
        assert "first rows of large.csv" in newcomer.reads()
        model = page.view.model()
        assert model.index(5, 0).data() == "9000.000"
        if is_cancelled:
            newcomer.document.cancel()
    finally:
        may_finish.set()
    newcomer.wait()
    qtbot.waitUntil((newcomer.window.start if is_cancelled else newcomer.space).isVisible)


def test_home_and_end_move_along_the_list_of_columns_and_space_ticks(user, qtbot):
    view, last = user.space.columns.view, user.document.plan.width - 1
    qtbot.keyClick(view, Qt.Key.Key_End)
    assert user.document.current == last
    qtbot.keyClick(view, Qt.Key.Key_Home)
    was_ticked = user.document.plan[0].ticked
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Space):
        qtbot.keyClick(view, key)
    assert user.document.plan[0].ticked != was_ticked


def test_the_map_and_the_dialogs_make_no_object_for_each_column(geneticist):
    geneticist.set_rows()
    document = geneticist.document
    assert "PCA of 2,000 columns" in geneticist.reads()
    assert len(document.preview.computed) < 200
    assert sum(len(block._made) for block in document.table.columns.blocks) < 400


def test_the_open_menu_lists_the_folder_on_a_worker(newcomer, write, monkeypatch, qtbot):
    threads, real = [], file_menus.files_beside

    def files_beside(recent):
        threads.append(threading.current_thread())
        return real(recent)

    monkeypatch.setattr(file_menus, "files_beside", files_beside)
    newcomer.open(path := write("a,b\n1,2\n3,5\n"))
    path.with_stem("next").write_text("a,b\n2,2\n4,5\n")
    menu = newcomer.window.menus.files
    menu.popup(QPoint())
    qtbot.waitUntil(lambda: f"next{path.suffix}" in [entry.text() for entry in menu.actions()])
    menu.close()
    assert threading.main_thread() not in threads


def test_a_long_list_of_columns_opens_at_the_chosen_one(geneticist):
    geneticist.space.plots.show_view("scatter")
    geneticist.wait()
    choice = next(c for c in geneticist.space.plots.findChildren(DropDown) if c.count() == 2000)
    choice.setCurrentIndex(1500)
    choice.showPopup()
    view = choice.view()
    assert view.viewport().rect().contains(view.visualRect(view.currentIndex()).center())
    assert view.visualRect(view.currentIndex()).isValid()
    choice.hidePopup()


def test_a_change_paints_each_plot_once(user, qtbot):
    painted = []

    class Watch(QObject):
        def eventFilter(self, watched, event):
            painted.extend([plot] * (event.type() == QEvent.Type.Paint))
            return False

    user.click_column("pay")
    plot = user.space.plots.views[0].after.view
    for _ in range(5):
        QGuiApplication.processEvents()
    plot.viewport().installEventFilter(Watch(plot))
    plot.show_chart(replace(plot.chart, marks=plot.chart.marks[:1]))
    qtbot.waitUntil(lambda: plot in painted)
    for _ in range(5):
        QGuiApplication.processEvents()
    assert painted == [plot]


def test_the_picker_opens_no_window_but_its_own(user, qapp):
    shown = []

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                shown.append(watched.windowTitle())
            return False

    qapp.installEventFilter(watch := Watch())
    try:
        user.add_step("Square root")
    finally:
        qapp.removeEventFilter(watch)
    assert shown == ["Add a step"]
