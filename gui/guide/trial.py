"""Try it on a model: scores with and without scaling, or the picture that k-means and PCA see."""

from functools import partial

from PySide6.QtWidgets import QSpinBox, QStackedWidget

from core.base.messages import phrase
from core.guidance.dataset import holds_classes
from core.guidance.structure import MODELS_WITHOUT_TARGET, Structure, look_at
from core.guidance.trials import MODELS, Trial, try_model
from core.table.groups import could_label
from core.table.table import Table
from gui.guide.page import GuidePage
from gui.guide.results import ScoresView, StructureView
from gui.kit.widgets import STRETCH, button, chooser, label, named, row, stack
from gui.language.translate import tr
from gui.state.document import Document

_INVITATION = phrase(
    "Choose what to predict and a model, then press Run. The ticked columns are its inputs."
)


class TrialPage(GuidePage):
    title = phrase("Try it on a model")

    def __init__(self, document: Document, table: Table) -> None:
        super().__init__(document, table)
        plan = document.plan
        # Tables most often end in what is to be predicted.
        last = table.width - 1
        likely = last if plan[last].can_be_scaled or could_label(table.columns[last]) else None
        self._target = self.column_chooser(
            tr("Predict"), [None, *range(table.width)], likely, tr("nothing")
        )
        self._task = chooser(tr("As"), [(tr("classes"), True), (tr("numbers"), False)])
        self._model = chooser(tr("Model"))
        self._clusters = named(
            QSpinBox(minimum=2, maximum=7, value=3, suffix=" " + tr("clusters")), tr("Clusters")
        )
        self.verdict = label(look="lead", wrap=True)
        self.scores, self.structure = ScoresView(), StructureView()
        self._views = QStackedWidget()
        self._views.addWidget(self.scores)
        self._views.addWidget(self.structure)
        for choice in (self._target, self._model):
            choice.setMinimumWidth(220)
        run = button(tr("Run"), self.start_again, "primary")
        top = row(
            label(tr("Predict")),
            self._target,
            self._task,
            label(tr("with")),
            self._model,
            self._clusters,
            run,
            STRETCH,
        )
        layout = stack(top, self.verdict, self._views, self.notices, spacing=10, margin=12)
        layout.setStretch(2, 1)
        self.setLayout(layout)

        self._target.activated.connect(self._offer_models)
        for signal in (self._task.activated, self._model.activated, self._clusters.valueChanged):
            signal.connect(self._clear)
        document.plan_changed.connect(self._clear)
        document.files.changed.connect(self._show_state)
        self._offer_models()

    def _offer_models(self) -> None:
        target, chosen = self._target.currentData(), self._model.currentData()
        self._model.clear()
        for model, name in (MODELS_WITHOUT_TARGET if target is None else MODELS).items():
            self._model.addItem(tr(name), model)
        self._model.setCurrentIndex(max(self._model.findData(chosen), 0))
        self._task.setVisible(target is not None)
        if target is not None:
            self._task.setCurrentIndex(
                0 if holds_classes(self.table, self.document.plan, target) else 1
            )
        self._clear()

    def _clear(self) -> None:
        """Drop a result, or the work on one, that no longer answers what is asked."""
        if self.isVisible():
            self.stop()
        self._clusters.setVisible(self._model.currentData() == "kmeans")
        self.verdict.setText("")
        self.notices.hide()
        self.scores.show_message(tr(_INVITATION))
        self._views.setCurrentWidget(self.scores)

    def _show_state(self) -> None:
        is_running = self.document.files.job is not None
        self.scores.message.setText(
            tr("Running. Leaving this page stops it.") if is_running else tr(_INVITATION)
        )

    def start_again(self) -> None:
        self._clear()
        target, model, plan = (
            self._target.currentData(),
            self._model.currentData(),
            self.document.plan,
        )
        if target is None:
            self.work(
                tr("Trying the model"),
                partial(look_at, self.table, plan, model, self._clusters.value()),
                self._show,
            )
        else:
            self.work(
                tr("Trying the model"),
                partial(try_model, self.table, plan, target, model, self._task.currentData()),
                self._show,
            )

    def _show(self, outcome: Trial | Structure) -> None:
        self.verdict.setText(" ".join(map(tr, outcome.verdict)))
        how = [outcome.how] if isinstance(outcome, Trial) else []
        self.notices.show_messages([*how, *outcome.notices])
        if isinstance(outcome, Trial):
            self.scores.draw(outcome)
        else:
            self._views.setCurrentWidget(self.structure)
            self.structure.draw(outcome)
