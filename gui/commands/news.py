"""Puts what the document reports into the notice line, each message with its next steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.base.messages import Message, error, phrase
from core.pipeline.scaling import NOTHING_TICKED
from core.plan.jobs import JOBS, job_of, next_step_of
from core.reuse.reopening import AFRESH
from core.table.table import Table
from core.table.wells import PLACE_NAMES
from gui.commands.export import Exporter
from gui.commands.table import CHANGE_READING, TableCommands
from gui.kit.notice_line import NoticeLine
from gui.kit.notice_parts import Notice, Remedy
from gui.language.translate import tr
from gui.state.document import Document

# By a message's option: the menu entry of that name, or another way to read the file.
_ENTRIES = {
    AFRESH: phrase("Start afresh"),
    "attach": phrase("Attach a sheet…"),
    "job_manual": phrase("Show me how"),
    "rows": phrase("Choose the rows…"),
    "score": phrase("Add a score…"),
    "step": phrase("Add a step…"),
    "words": phrase("Give them numbers…"),
}
_READINGS: dict[str | None, tuple[Message, dict[str, Any]]] = {
    "plates": (phrase("Read as plates"), {"plates": True}),
    "grids plates": (phrase("Read as separate plates"), {"grids": "plates"}),
    "grids readings": (phrase("Read as one plate"), {"grids": "readings"}),
    "skip_hidden_rows": (phrase("Leave hidden rows out"), {"skip_hidden_rows": True}),
    "transpose": (phrase("Swap rows and columns (transpose)"), {"transpose": True}),
}
_NOTHING_YET = error("There are no results to save yet.")


class News(QObject):
    action_requested = Signal(str)  # a menu entry's id
    job_requested = Signal(object)

    def __init__(
        self, document: Document, line: NoticeLine, commands: TableCommands, exporter: Exporter
    ) -> None:
        super().__init__(commands)
        self._document, self._line = document, line
        self._commands, self._exporter = commands, exporter
        self._needs: list[Message] = []  # what must be settled before the job's own next step
        self._guidance: list[Message] = []
        self._dismissed: list[Message] = []
        self._job: str | None = None
        self._offers: list[Message] = []  # the reader's, which outlast a change of job
        document.reported.connect(self._show)
        document.plan_changed.connect(self._clear)
        document.table_changed.connect(self._start_afresh)

    def _clear(self) -> None:
        table, old, self._job = self._document.table, self._job, self._document.plan.job
        notices = table.notices if table and self._job != old else ()
        self._offers = [notice for notice in notices if notice.option in _READINGS]
        self._show(())

    def _start_afresh(self) -> None:
        self._job, self._offers = self._document.plan.job, []
        self._needs, self._guidance, self._dismissed = [], [], []
        self._line.show_news()
        self._line.put("job", [])
        self._show_next_step()

    def _show_next_step(self) -> None:
        """Keep the job's next step in the line through every edit, until it is taken."""
        table, plan = self._document.table, self._document.plan
        needs = [message for message in self._needs if self._is_needed(message)]
        step = next_step_of(plan, table) if table else None
        steps = [*self._on_samples(), step] if step else []
        messages = [message for message in needs or steps if message not in self._dismissed]
        if messages != self._guidance:
            self._guidance = messages
            notice = self._job_notice(messages) if messages else None
            self._line.put("job", [notice] if notice else [], notice)

    def _on_samples(self) -> list[Message]:
        """A job that transposes shows its choice of samples, until a sheet bears that out."""
        table, job = self._document.table, job_of(self._document.plan)
        if not (table and job and job.compares_columns) or table.source.attached:
            return []
        return [notice for notice in table.notices if notice.option == "samples"]

    def _job_notice(self, messages: Sequence[Message]) -> Notice:
        notice = self._notice(messages)
        dismiss = Remedy(tr("Dismiss the message"), self._dismiss_guidance)
        return replace(
            notice, remedies=[*notice.remedies, self._entry("job_manual")], dismiss=dismiss
        )

    def _dismiss_guidance(self) -> None:
        self._dismissed += self._guidance
        self._show_next_step()

    def _is_needed(self, message: Message) -> bool:
        table, plan = self._document.table, self._document.plan
        if not (table and (job := job_of(plan))) or plan.use:
            return False
        if message.option == "words":
            return job.has_scores and not plan.columns.where(lambda facts: facts.words)
        if message.option == "plates":
            return job.uses_plates and message in table.notices
        is_on_samples = message.option in ("transpose", "samples") or message.kind == "describing"
        return is_on_samples and job.compares_columns and not table.source.transposed

    def _show(self, messages: tuple[Message, ...]) -> None:
        """What a job has to say is one answer. What was found in the file is a notice each."""
        table = self._document.table
        messages += tuple(offer for offer in self._offers if offer not in messages)
        self._needs = [message for message in messages if self._is_needed(message)] or self._needs
        messages = tuple(message for message in messages if not self._is_needed(message))
        self._show_next_step()
        messages = tuple(message for message in messages if message not in self._guidance)
        findings = [m for m in messages if table and (m in table.notices or m.option == "words")]
        findings = [m for m in findings if m.kind != "urgent"]  # it must be read before any edit
        if self._guidance:  # the next step says more than that this one is done
            findings = [*(m for m in messages if m.kind == "attached"), *findings]
        said = [message for message in messages if message not in findings]
        job = job_of(self._document.plan)
        if said == [NOTHING_TICKED] and self._guidance and job and not job.scales_columns:
            said = [_NOTHING_YET, *self._guidance]  # as ticking is no part of this job
        self._line.show_news(
            self._notice(said) if said else None, [self._notice([message]) for message in findings]
        )
        for message in said:
            if message.kind == "saved":
                self._exporter.offer_to_open([Path(str(message.values["path"]))])

    def _notice(self, messages: Sequence[Message]) -> Notice:
        remedies = {remedy.text: remedy for m in messages for remedy in self._remedies(m)}
        transposes = any(message.option == "transpose" for message in messages)
        return replace(Notice.of(messages, list(remedies.values())), is_prerequisite=transposes)

    def _remedies(self, message: Message) -> Iterator[Remedy]:
        table, option, commands = self._document.table, message.option, self._commands
        if table is None:
            return
        source, is_on_reading = table.source, message in table.notices
        if option in _ENTRIES:
            yield self._entry(option)
        if option in _READINGS and (
            not source.transposed if option == "transpose" else is_on_reading
        ):
            text, changes = _READINGS[option]
            yield Remedy(tr(text), partial(commands.read_with, replace(source.options, **changes)))
        if option == "samples":
            yield from self._for_samples(table)
        if option == "survey":
            choose = partial(self.job_requested.emit, JOBS["survey"])
            yield Remedy(tr("Set up for a survey"), choose)
        if is_on_reading and option != "samples":
            if _lacks_plate_map(table):
                yield Remedy(tr("Attach a plate map…"), commands.attach_sheet)
            yield Remedy(tr(CHANGE_READING), commands.change_reading)

    def _for_samples(self, table: Table) -> list[Remedy]:
        source, commands = table.source, self._commands
        choose = Remedy(tr("Choose the samples…"), commands.choose_samples)
        if source.attached or not source.transposed:  # a sheet's keys are the samples' names
            return [choose]
        plain = replace(
            source.options, transpose=False, samples=(), drop_features=(), turns_all=False
        )
        back = Remedy(tr("Swap back"), partial(commands.read_with, plain))
        return [self._entry("attach"), choose, back]

    def _entry(self, name: str) -> Remedy:
        return Remedy(tr(_ENTRIES[name]), partial(self.action_requested.emit, name))


def _lacks_plate_map(table: Table) -> bool:
    """Whether it is plates of readings alone, with nothing that says what the wells hold."""
    readings = range(len(PLACE_NAMES), table.width)
    has_no_sheet = table.source.plates and not table.source.attached
    return bool(has_no_sheet) and all(map(table.has_numbers, readings))
