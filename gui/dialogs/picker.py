"""Add a step: every method under its family's heading, with a picture of what it would do."""

import re
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QListWidget, QWidget

from core.base.messages import Refusal, excerpt, note, phrase
from core.guidance.advice import Advice
from core.plan.adding import index_for
from core.plan.jobs import job_of
from core.plan.step import Step
from core.preview.sketch import Sketch
from core.steps import METHODS, Family, Method
from core.steps.families import leading_choice
from core.steps.parameters import Choice
from gui.dialogs.base import BackgroundDialog
from gui.dialogs.picker_tiles import GAP, MOST_ACROSS, Tile, TileGroup
from gui.kit.fitted_area import FittedArea
from gui.kit.widgets import (
    STRETCH,
    combo_box,
    container,
    for_search,
    label,
    named,
    row,
    scroll_area,
    stack,
    tab_as_laid_out,
    with_look,
)
from gui.language.translate import tr
from gui.state.document import Document
from gui.state.step_edits import StepEdits

_SELECTED, _ALL = range(2)  # the places in the list for columns
_SCORE = phrase(
    "A score is a new column: the mean or the sum of others, such as a scale or an index."
)
_FOOTER_LINES = 3
_GAP = 12  # pixels


class StepPicker(BackgroundDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, tr("Add a step"), tr("Add"), document.files)
        self._document, edits = document, StepEdits(document)
        self._selected, self._is_narrowed = edits.selected, edits.is_narrowed
        self._has_chosen_columns = False
        self._search = for_search(QLineEdit(), tr("Search the steps"))
        self._search.setPlaceholderText(tr("Search by name or by aim: normalise, log, percent…"))
        self._sections = list(self._make_sections())
        self._tiles = [tile for section in self._sections for tile in section.tiles]
        self._contents = with_look(named(QListWidget(), tr("Kinds of step")), "contents")
        self._contents.addItems([section.title for section in self._sections])
        self._nothing = label(tr("No step has these words. Try fewer."), "muted", wrap=True)
        self._scroller = scroll_area(stack(*self._sections, self._nothing, STRETCH, spacing=14))
        self._about, self._where = label(wrap=True), label(look="muted", wrap=True)
        selected = note(("this column", "the {count:,} selected"), count=len(self._selected))
        self._for = combo_box(tr("For"), [(selected, None), (phrase("all ticked"), None)])
        self._group = QButtonGroup(self)
        for tile in self._tiles:
            self._group.addButton(tile)
            tile.double_clicked.connect(self.accept)
        self._lay_out()

        self._search.textChanged.connect(self._filter)
        self._contents.currentRowChanged.connect(self._go_to)
        self._group.buttonToggled.connect(self._show_choice)
        self._for.activated.connect(self._choose_columns)
        self._mark_suggestion()
        self._filter("")
        tab_as_laid_out(self)
        self._search.setFocus()
        self._sketch_next()

    @property
    def step(self) -> Step | None:
        """None stands for a score."""
        return self._tile.step

    @property
    def columns(self) -> frozenset[int] | None:
        """None stands for all ticked."""
        return self._selected if self._for.currentIndex() == _SELECTED else None

    @property
    def _tile(self) -> Tile:
        return next(tile for tile in self._tiles if tile.isChecked())

    def _make_sections(self) -> Iterator[TileGroup]:
        plan, current = self._document.plan, self._document.current
        column, job = plan[current], job_of(plan)
        presets = {step.method.id: step for step in job.presets} if job else {}

        def suits(step: Step) -> bool:
            method = step.method
            if column.score:
                return not (column.is_rank or method.works_across_columns or method.makes_columns)
            if current in plan.grouping:  # it keeps its cells
                return method.makes_columns
            return column.can_be_scaled or method.admits_labels(step.settings)

        for family in dict.fromkeys(method.family for method in METHODS.values()):
            entries = [(step, name) for step, name in _entries_of(family) if suits(step)]
            if job and job.starts_from_first_row:  # a column's mean is a poor fill for a series
                entries.sort(key=lambda entry: not entry[0].follows_time)
            tiles = [_tile_of(presets.get(step.method.id, step), name) for step, name in entries]
            tiles += [tile for step, _ in entries for tile in _presets_of(step)]
            if tiles:
                yield TileGroup(tr(family.label), tr(family.purpose), tiles)
        score = Tile(None, tr("A score"), tr(_SCORE), tr("rank"))
        yield TileGroup(tr("Combine into a score"), tr("A new column, made of others"), [score])

    def _lay_out(self) -> None:
        self._contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._contents.setFixedWidth(self._contents.sizeHintForColumn(0) + 20)
        self._for.setMinimumContentsLength(12)
        words = FittedArea(container(stack(self._about, self._where, STRETCH, spacing=1)))
        # Or the tiles would jump under the pointer.
        words.setFixedHeight(_FOOTER_LINES * (self.fontMetrics().lineSpacing() + 2))
        self.buttons.insertWidget(1, label(tr("For")))
        self.buttons.insertWidget(2, self._for)
        middle = row(self._contents, self._scroller, spacing=_GAP)
        layout = stack(self._search, middle, words, self.buttons, spacing=8, margin=_GAP)
        layout.setStretchFactor(middle, 1)
        self.setLayout(layout)
        self.resize(840, 620)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Without room for four tiles across, the contents give way, and then there are two."""
        super().resizeEvent(event)
        room = self.width() - 2 * _GAP - self._scroller.verticalScrollBar().sizeHint().width()
        needed = MOST_ACROSS * (max(tile.least_width for tile in self._tiles) + GAP)
        beside = room - self._contents.width() - _GAP
        across = MOST_ACROSS if room >= needed else MOST_ACROSS // 2
        self._contents.setVisible(beside * MOST_ACROSS >= needed * across)
        for section in self._sections:
            section.set_across(across)

    def _mark_suggestion(self) -> None:
        advice: Advice | None = self._document.findings.suggestion.answer
        for tile in self._tiles:
            method = tile.step and not tile.is_preset and tile.step.method
            if advice and advice.step and method is advice.step.method:
                tile.suggest(advice.step, advice.reason)

    def _filter(self, text: str) -> None:
        words, shown = text.casefold().split(), list[Tile]()
        wanted = [
            tile for section in self._sections for tile in section.matching(list(map(_stem, words)))
        ]
        wanted = wanted or _nearest(self._tiles, words)
        for line, section in enumerate(self._sections):
            shown += (found := section.show_tiles(wanted, in_full=bool(words)))
            self._contents.setRowHidden(line, not found)
        self._nothing.setVisible(not shown)
        self.confirm.setEnabled(bool(shown))

        def rank(tile: Tile) -> tuple[bool, ...]:
            name = tile.accessibleName().casefold()
            is_inside = not all(re.search(rf"(?<!\w){re.escape(word)}", name) for word in words)
            return not all(word in name for word in words), is_inside, tile.reason is None

        if shown:
            min(shown, key=rank).setChecked(True)
            self._show_choice(self._tile)
        else:
            self._about.clear()
            self._where.clear()

    def _go_to(self, line: int) -> None:
        if line >= 0:  # Add must not add a step that is out of view
            next(t for t in self._sections[line].tiles if not t.isHidden()).setChecked(True)
            self._scroller.verticalScrollBar().setValue(self._sections[line].y())

    def _choose_columns(self) -> None:
        self._has_chosen_columns = True

    def _show_choice(self, tile: Tile, is_checked: bool = True) -> None:
        if not is_checked:
            return
        self._scroller.ensureWidgetVisible(tile, 0, 8)
        with QSignalBlocker(self._contents):
            self._contents.setCurrentRow(
                next(n for n, s in enumerate(self._sections) if tile in s.tiles)
            )
        sketch, step = tile.picture.sketch, tile.step
        about = (sketch and sketch.obstacle) or tile.reason
        text = tr(about) if about else tile.summary
        self._about.setText(tr("{method}: {detail}", method=tile.accessibleName(), detail=text))
        self._where.setText(self._place_in_words(step) if step else "")
        column = self._document.plan[self._document.current]
        is_alone = bool(column.score or not column.can_be_scaled)
        self._for.setEnabled(step is not None and not is_alone)
        if step and not self._has_chosen_columns:
            is_alone = is_alone or self._is_usually_alone(step.method)
            self._for.setCurrentIndex(_SELECTED if is_alone else _ALL)

    def _is_usually_alone(self, method: Method) -> bool:
        if method.works_across_columns or method.family is Family.DROP:
            return False
        return self._is_narrowed or method.makes_columns

    def _place_in_words(self, step: Step) -> str:
        plan, current = self._document.plan, self._document.current
        index = index_for(plan, step, [current])
        own = plan.steps_of(current) if plan[current].ticked else []
        place = sum(other < index for other in own)
        pictures = tr("The pictures show {column}.", column=excerpt(plan[current].name, 24))
        if place == len(own):
            return pictures
        later = excerpt(tr(plan.steps[own[place]].step.method.label))
        where = tr("It goes before {later}, as step {place}.", later=later, place=place + 1)
        return f"{where} {pictures}"

    def _sketch_next(self) -> None:
        """Work out one picture at a time, so that a slow one holds up only those after it."""
        document = self._document
        table, plan, current = document.table, document.plan, document.current
        waiting = [tile for tile in self._tiles if tile.step and tile.picture.sketch is None]
        tile = min(waiting, key=lambda tile: (tile.isHidden(), _is_slow(tile.step)), default=None)
        if table is None or tile is None or (step := tile.step) is None:
            return

        def refused(refusal: Refusal) -> None:
            self._show_sketch(tile, Sketch(obstacle=refusal.message))

        self.requests.make(
            tr("Working"),
            lambda _: Sketch.of(table, plan, current, step),
            partial(self._show_sketch, tile),
            refused,
        )

    def _show_sketch(self, tile: Tile, sketch: Sketch) -> None:
        tile.picture.sketch = sketch
        tile.picture.update()
        if sketch.obstacle and tile.isChecked() and not tile.isHidden():
            self._show_choice(tile)
        self._sketch_next()


def _is_slow(step: Step | None) -> bool:
    """Its picture needs all the ticked columns."""
    return bool(step and step.method.works_across_columns)


def _stem(word: str) -> str:
    """Let “winsorise” and “winsorize” find “winsorising”."""
    return re.sub(r"(?<=\w{4})i[sz](e|ing|ation)$", "i", word)


def _nearest(tiles: list[Tile], words: list[str]) -> list[Tile]:
    """Give those with the most of the words, if that is half. Words in a name settle a tie."""

    def count(text: str) -> int:
        return len(set(re.findall(r"\w+", text.casefold())).intersection(words))

    counts = [(count(tile.words), count(tile.accessibleName())) for tile in tiles]
    if 2 * (best := max(counts))[0] < len(words):
        return []
    return [tile for tile, own in zip(tiles, counts, strict=True) if own == best]


def _entries_of(family: Family) -> Iterator[tuple[Step, str]]:
    """Give its methods or, where a choice stands in for those, a step for each option."""
    for method in METHODS.values():
        if method.family is not family:
            continue
        if choice := leading_choice(method):
            for value, words in choice.options.items():
                yield Step.of(method, **{choice.key: value}), tr(words)
        else:
            yield Step.of(method), tr(method.label)


def _tile_of(step: Step, name: str) -> Tile:
    method = step.method
    texts = [method.label, method.technical_name, method.when_to_use]
    if not leading_choice(method):  # else each option has a tile of its own
        choices = (own for own in method.parameters if isinstance(own, Choice))
        texts += [words for choice in choices for words in choice.options.values()]
    keywords = " ".join([method.id, *map(tr, texts)])
    return Tile(step, name, tr(method.summary), keywords)


def _presets_of(step: Step) -> Iterator[Tile]:
    method = step.method
    for preset in (preset for preset in method.presets if not preset.matches(step.settings)):
        own = step.with_settings(preset.settings)
        name = f"{tr(preset.label)} ({tr(method.technical_name)})"
        yield Tile(own, name, tr(method.summary_for(own.settings)), is_preset=True)
