"""What a score is called, what it is made of, and how they are added up."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QButtonGroup,
    QFormLayout,
    QLineEdit,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from core.base.messages import Message, error, excerpt, note, phrase, truncated_list
from core.plan.jobs import is_index
from core.plan.plan import Plan
from core.plan.score import MOST_PLACES, Score, ScoreKind, Term
from core.plan.score_edits import (
    possible_terms,
    rank_of,
    with_rank,
    with_score,
    with_score_at,
    without_ranks_of_parts,
)
from core.table.names import unique_names
from core.table.table import Table
from gui.dialogs.base import Dialog
from gui.dialogs.groups_editor import GroupsEditor
from gui.kit.column_ticks import ColumnTicks
from gui.kit.flow import FlowLayout
from gui.kit.notices import NoticeBox
from gui.kit.tables import each_on_one_line
from gui.kit.widgets import container, label, named, one_line, row, stack
from gui.kit.wrapping import CheckBox
from gui.language.translate import tr

_KINDS: dict[ScoreKind, Message] = {
    "mean": phrase("Mean"),
    "sum": phrase("Sum"),
    "prorated": phrase("Prorated sum"),
    "geometric": phrase("Geometric mean"),
}
_HOW_IT_WORKS = phrase("It takes each column's results, or its own numbers if it is not scaled.")
_USUAL_PLACES = 3
_TERMS_NAMED = 8


class ScoreDialog(Dialog):
    def __init__(
        self, parent: QWidget, table: Table, plan: Plan, position: int, terms: Collection[int] = ()
    ) -> None:
        """A `position` after the last column's makes a new score, which starts with `terms`."""
        is_new = position == len(plan.columns)
        super().__init__(parent, tr("Add a score") if is_new else tr("Change the score"), tr("OK"))
        self._plan, self._position, self._is_new = plan, position, is_new
        score = Score("mean", ()) if is_new else plan[position].score
        assert score
        self._weights = dict.fromkeys(terms if is_new else (), 1.0)
        self._weights |= {term.position: term.weight for term in score.terms}
        self._others = plan.names[:position] + plan.names[position + 1 :]
        name = unique_names([*plan.names, tr("score")])[-1] if is_new else plan[position].name
        self._name = named(QLineEdit(name), tr("Name"))
        self._name.selectAll()
        self._kinds = QButtonGroup(self)
        for place, (kind, title) in enumerate(_KINDS.items()):
            self._kinds.addButton(QRadioButton(tr(title)), place)
            self._kinds.button(place).setChecked(kind == score.how)
        self._choices = possible_terms(plan, position)
        self._list = self._list_of_terms(table)
        self._allows_blanks = CheckBox(tr("Also where some are blank, if at least"))
        earlier = (s for s in plan.score_definitions.values() if s.how != "rank" and s.terms)
        shares = [(s.least or 0) / len(s.terms) for s in earlier]
        self._last_share = shares[-1] if is_new and shares else 0.0
        self._allows_blanks.setChecked(bool(score.least or self._last_share))
        self._least = named(QSpinBox(minimum=1, maximum=max(len(self._choices), 1)), tr("At least"))
        self._least.setValue(score.least or 1)
        self._ranked = CheckBox(tr("Add its rank too, with 1 for the highest"))
        self._rank_settings = self._settings_of_rank()
        self._tally, self._verdict = one_line(), NoticeBox()
        self._lay_out()

        self._follow_last_score()
        self._list.changed.connect(self._follow_last_score)
        self._least.valueChanged.connect(self._forget_last_score)
        self._allows_blanks.clicked.connect(self._forget_last_score)
        self._allows_blanks.clicked.connect(self._allow_one_blank)
        self._kinds.idClicked.connect(self._follow_kind)
        changes = self._name.textChanged, self._list.changed, self._least.valueChanged
        for signal in (*changes, self._allows_blanks.toggled):
            signal.connect(self._check)
        self._check()

    @property
    def name(self) -> str:
        return self._name.text().strip()

    @property
    def plan(self) -> Plan:
        score, plan = self._score, self._plan
        if not self._is_new:
            plan = with_score_at(plan, self._position, self.name, score)
        else:
            plan = with_score(plan, self.name, score)
            if is_index(plan) and self._ranked.isChecked():  # the rank moves to the top score
                plan = without_ranks_of_parts(plan, self._position)
        places = self._places.value() if self._rounds.isChecked() else None
        position = plan.names.index(self.name) if self._is_new else self._position
        return with_rank(plan, position, self._ranked.isChecked(), self._within.positions, places)

    def allow_blanks(self) -> None:
        if not self._allows_blanks.isChecked():
            self._allows_blanks.click()

    @property
    def _score(self) -> Score:
        return self._of(Term(p, self._weights.get(p, 1.0)) for p in sorted(self._list.ticked))

    def _of(self, terms: Iterable[Term]) -> Score:
        least = self._least.value() if self._allows_blanks.isChecked() else None
        return Score(list(_KINDS)[self._kinds.checkedId()], tuple(terms), least)

    def _list_of_terms(self, table: Table) -> ColumnTicks:
        titles = list(self._plan.names)
        for position, meaning in enumerate(table.columns.map(lambda column: column.label)):
            if meaning and meaning != titles[position]:
                titles[position] += f" · {meaning}"
        ticked = frozenset(self._weights).intersection(self._choices)
        return ColumnTicks(tr("Made of"), self._plan, self._choices, ticked, titles)

    def _settings_of_rank(self) -> QWidget:
        plan, rank = self._plan, rank_of(self._plan, self._position)
        score = None if rank is None else plan[rank].score
        names = each_on_one_line(plan.names[: plan.width])
        self._within = GroupsEditor(tr("Rank within each"), [phrase("no groups")], names)
        self._within.show_groups(score.groups if score else ())
        self._rounds = CheckBox(tr("First round it to"))
        self._rounds.setChecked(bool(score and score.places is not None))
        self._places = named(QSpinBox(maximum=MOST_PLACES), tr("Decimal places"))
        self._places.setValue(_USUAL_PLACES if not score or score.places is None else score.places)
        self._places.setEnabled(self._rounds.isChecked())
        self._rounds.toggled.connect(self._places.setEnabled)
        within = row(label(tr("Rank within each")), self._within)
        within.setStretch(1, 1)
        rounding = FlowLayout(self._rounds, self._places, label(tr("decimal places")))
        settings = container(stack(within, rounding))
        self._ranked.setChecked(score is not None or (self._is_new and is_index(plan)))
        self._ranked.toggled.connect(settings.setVisible)
        if not self._ranked.isChecked():
            settings.hide()
        return settings

    def _lay_out(self) -> None:
        form = QFormLayout(verticalSpacing=8)
        form.addRow(tr("Name"), self._name)
        form.addRow(
            tr("Made of"),
            stack(
                self._list,
                self._verdict,
                self._tally,
                label(tr(_HOW_IT_WORKS), "muted", wrap=True),
            ),
        )
        kinds = FlowLayout(label(tr("As their")), *self._kinds.buttons())
        blanks = FlowLayout(self._allows_blanks, self._least, label(tr("are present")))
        parts = form, kinds, blanks, self._ranked, self._rank_settings, self.buttons
        self.setLayout(layout := stack(*parts, spacing=8, margin=16))
        layout.setStretch(0, 1)
        self.resize(560, 520)

    def _follow_kind(self) -> None:
        """Without blanks, a prorated sum would only be a sum."""
        if self._score.how == "prorated":
            self.allow_blanks()

    def _follow_last_score(self) -> None:
        """Ask for the same share of the parts as the last score does, but allow a blank."""
        if self._last_share:
            count = len(self._list.ticked)
            with QSignalBlocker(self._least):
                self._least.setValue(min(round(self._last_share * count), count - 1))

    def _forget_last_score(self) -> None:
        self._last_share = 0.0

    def _allow_one_blank(self) -> None:
        self._least.setValue(len(self._score.terms) - 1)

    def _check(self) -> None:
        name, ticked = self.name, sorted(self._list.ticked)
        # Its weights are not judged here, where they could not be mended. So only their count is.
        score = self._of([Term(0)] * len(ticked))
        self._least.setEnabled(score.least is not None)
        # Earlier scores start ticked at the list's far end, where they would go unseen.
        ticked.sort(key=set(self._plan.scores).__contains__, reverse=True)
        names = truncated_list(
            [excerpt(self._plan.names[p]) for p in ticked[: _TERMS_NAMED + 1]],
            _TERMS_NAMED,
        )
        tally = note("{count:,} ticked: {columns}", count=len(score.terms), columns=names)
        self._tally.setText(
            tr(tally) if score.terms else tr("Tick the columns that it is made of.")
        )
        trouble = score.objection if score.terms else None
        if not name:
            trouble = error("Type a name for the score.")
        elif name in self._others:
            trouble = error(
                "Another column is named {name}. Choose another name.", name=excerpt(name)
            )
        self._verdict.show_messages([trouble.with_values(column=excerpt(name))] if trouble else [])
        self.confirm.setEnabled(bool(score.terms) and trouble is None)
