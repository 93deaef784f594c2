"""The Help menu's two pages."""

from PySide6.QtWidgets import QMessageBox, QWidget

_GUIDE = """
<h3>The whole job</h3>
<ol>
<li><b>Open</b> a table. Its measurements are ticked and standardised at once.</li>
<li>To use another method, select a column on the left and choose one on the right.
<i>Use for all ticked</i> gives it to the others. <b>Which method?</b> helps you choose.</li>
<li>Look at the plots. <i>All columns</i> shows whether the scales now match.</li>
<li><b>Export data</b> writes a new file. Your own file is never changed.</li>
<li><b>Save recipe</b> records the methods and the numbers that they learned. With it, the
Recipe menu scales new data the same way, or undoes the scaling.</li>
</ol>
<p>Right-click a column to rename it, or to say which of its values mean “missing”.</p>
"""
_ABOUT = """
<h3>ScaleLab {version}</h3>
<p>Puts a table's numeric columns on a common scale. It works offline, and sends nothing
anywhere.</p>
<p>Built with Qt for Python, pyqtgraph, pandas, Apache Arrow and scikit-learn.</p>
"""


def show_guide(parent: QWidget) -> None:
    QMessageBox.about(parent, "Quick guide", _GUIDE.strip())


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version  # slow, and the start page has no need of it

    QMessageBox.about(parent, "About ScaleLab", _ABOUT.format(version=version("scalelab")).strip())
