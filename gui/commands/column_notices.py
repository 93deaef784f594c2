"""Gathers the notices on columns, scores and steps, and keeps them in the notice line."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from core.base.arrays import Mask
from core.base.messages import Message, Severity, note
from core.base.progress import stop_if_cancelled
from core.pipeline.score_notices import unscored
from core.plan.step import Step
from core.preview.notice_rows import finder_for
from core.preview.table import Preview
from gui.commands.column_remedies import (
    alternatives_to_log,
    remedies_for,
    replace_step,
    with_stray_words,
)
from gui.kit.notice_line import NoticeLine
from gui.kit.notice_parts import Notice, Remedy
from gui.language.translate import tr
from gui.state.document import Document
from gui.state.score_remedies import score_remedies

_MOST_COLUMNS = 100  # of wide blocks that are looked into after a change, besides those that fail
_MOST_NOTICES = 50
_ALTERNATIVES = note("Or keep every value, with a step that takes zeros.")
_INCOMPLETE = note(
    "Other columns may have notices too. The list of columns marks them, and they show here when "
    "you pick one."
)


class _Found(NamedTuple):
    position: int
    message: Message
    find_rows: Callable[[], Mask] | None
    alternatives: list[tuple[Message, int, Step]]


class ColumnNotices(QObject):
    rows_requested = Signal()

    def __init__(self, parent: QObject, document: Document, line: NoticeLine) -> None:
        super().__init__(parent)
        self._document, self._line = document, line
        self._notices: list[Notice] = []
        self._dismissed: set[str] = set()
        self._current = 0
        self._known: set[str] | None = None  # none in a table just opened
        document.table_changed.connect(self._start_afresh)
        document.preview_changed.connect(self._gather)
        document.selection_changed.connect(self._follow_column)

    def _start_afresh(self) -> None:
        self._dismissed, self._current = set(), self._document.current
        self._known = None
        self._put([])
        self._gather()

    def _follow_column(self) -> None:
        if self._current != self._document.current:
            self._gather()

    def _gather(self) -> None:
        document, preview = self._document, self._document.preview
        document.notice_search.cancel()
        current = document.current

        def work(_progress: object) -> tuple[list[_Found], bool]:
            if not (scaling := preview.scaling):
                return [], True
            failed, (known, doubtful) = (
                [] if preview.pending else scaling.failed,
                preview.notice_candidates,
            )
            _, *others = dict.fromkeys(
                [current, *failed, *sorted(known + doubtful[:_MOST_COLUMNS])]
            )
            own, rest = _found_in(preview, [current]), _found_in(preview, others)
            found = list(islice(chain(own, _on_scores_and_steps(preview), rest), _MOST_NOTICES + 1))
            is_complete = len(doubtful) <= _MOST_COLUMNS and len(found) <= _MOST_NOTICES
            return found[:_MOST_NOTICES], is_complete

        def done(result: tuple[list[_Found], bool]) -> None:
            if preview.plan is document.plan:
                self._show(*result)

        document.notice_search.start("", work, done, lambda _: None)  # the fit reports any refusal

    def _show(self, found: list[_Found], is_complete: bool) -> None:
        current = self._document.current
        notices = [(each.position, self._notice(each)) for each in found]
        own = [n for p, n in notices if p == current and n.text not in self._dismissed]
        if current == self._current:  # then only what the last change has caused is brought forward
            gravest = max((n.severity for _, n in notices), default=Severity.NOTE)
            known = self._known
            own = [n for n in own if known is not None and n.text not in known]
            own = [n for n in own if n.severity == gravest > Severity.NOTE]
            if gravest < Severity.ERROR and any(n.is_prerequisite for n in self._line.notices):
                own = []
        front = max(own, key=lambda notice: notice.priority, default=None)
        self._current, self._known = current, {notice.text for _, notice in notices}
        # In the columns' order, so that picking a column does not shuffle them.
        ordered = [notice for _, notice in sorted(notices, key=lambda pair: pair[0])]
        if found and not is_complete:
            ordered.append(self._dismissable(Notice.of([_INCOMPLETE])))
        self._put(ordered, front)

    def _put(self, notices: list[Notice], front: Notice | None = None) -> None:
        self._notices = [notice for notice in notices if notice.text not in self._dismissed]
        self._line.put("columns", self._notices, front)

    def _notice(self, found: _Found) -> Notice:
        document, position = self._document, found.position
        table, plan = document.table, document.plan

        def in_its_column(act: Callable[[], object]) -> None:
            # A notice stays until the next fit is done, and may no longer be true.
            if document.table is table and document.plan is plan and not document.is_loading:
                if position != document.current:
                    document.move_to(position)
                act()

        remedies = remedies_for(document, position, found.message)
        remedies += [Remedy(*each) for each in score_remedies(document, position, found.message)]
        if found.message.option == "rows" and not plan.use:
            remedies.append(Remedy(tr("Choose the rows…"), self.rows_requested.emit))
        for wording, place, step in found.alternatives:
            remedies.append(Remedy(tr(wording), partial(replace_step, document, place, step)))
        if found.find_rows:
            pick = partial(document.selected_rows.select, found.find_rows, position)
            remedies.append(Remedy(tr("Show"), pick))
        elif position != document.current:
            remedies.append(Remedy(tr("Show"), lambda: None))
        notice = Notice.of(
            [found.message, _ALTERNATIVES] if found.alternatives else [found.message],
            [remedy._replace(action=partial(in_its_column, remedy.action)) for remedy in remedies],
        )
        return notice if found.message.is_error else self._dismissable(notice)

    def _dismissable(self, notice: Notice) -> Notice:
        def dismiss() -> None:
            self._dismissed.add(notice.text)
            self._put(self._notices)

        return replace(notice, dismiss=Remedy(tr("Dismiss the message"), dismiss))


def _on_scores_and_steps(preview: Preview) -> Iterator[_Found]:
    """A step's notes only say what it did, so they stay on its card."""
    for position, messages in preview.on_scores.items():
        assert preview.scaling
        find_rows = partial(unscored, preview.scaling.columns[position])
        for message in messages:
            yield _Found(position, message, find_rows if message.kind == "unscored" else None, [])
    for index, messages in preview.on_steps.items():
        grave = [message for message in messages if message.severity > Severity.NOTE]
        if grave and len(positions := preview.plan.columns_of(index)):
            yield from (_Found(int(positions[0]), message, None, []) for message in grave)


def _found_in(preview: Preview, positions: list[int]) -> Iterator[_Found]:
    assert preview.scaling
    for position in positions:
        stop_if_cancelled()
        if position in preview.columns and position not in preview.pending:
            result = preview.scaling.columns[position]
            for message in result.notices:
                is_cause = result.has_failed and message is result.notices[-1]
                ways = list(alternatives_to_log(result)) if is_cause and not result.stored else []
                finder = finder_for(message, result)
                yield _Found(position, with_stray_words(message, result), finder, ways)
