"""The window's one line for notices. Its height is fixed, so that no notice moves a control."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QResizeEvent, QShortcut
from PySide6.QtWidgets import QFrame, QLayout, QSizePolicy, QWidget

from core.base.messages import Message, Severity
from gui.kit.notice_list import NoticeList
from gui.kit.notice_parts import Notice, NoticeControls, Remedy, TwoLineLabel
from gui.kit.widgets import (
    STRETCH,
    button,
    icon_button,
    label,
    named,
    row,
    tab_as_laid_out,
    tooltip,
    with_look,
)
from gui.language.translate import tr

_NEWS = "news"  # how a job went, as against what stays true of the table
_WORDS_SHARE = 0.4  # of the line, which no button takes from them


class NoticeLine(QFrame):
    """Shows the gravest notice, or the answer to what the user just did."""

    def __init__(self) -> None:
        super().__init__()
        named(self, tr("Notices"))
        self.notices: list[Notice] = []
        self._sources: dict[str, Sequence[Notice]] = {}
        self._held: Notice | None = None  # on show, although others may be graver
        self._shown: Notice | None = None
        self._placeholder = ""
        self._icon, self._words, self._controls = label(), TwoLineLabel(), NoticeControls()
        self._list = NoticeList(self)
        self._count = button("", self._open_list, "count")
        self._count.setAccessibleDescription(tr("Show every notice in full"))
        self._count.setToolTip(tooltip(self._count.accessibleDescription()))
        onward = "left" if self.isRightToLeft() else "right"
        self._next = icon_button(onward, tr("Next notice"), self._show_next)
        self._close = icon_button("close", "", self._dismiss)
        ends = row(self._count, self._next, self._close, spacing=0)
        self._box = row(self._icon, self._words, self._controls, STRETCH, ends, spacing=8)
        self._box.setContentsMargins(10, 1, 4, 1)
        self._box.setStretchFactor(self._words, 1000)
        self._box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._box)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for key, step in ((Qt.Key.Key_Left, -1), (Qt.Key.Key_Right, 1)):
            arrow = QShortcut(key, self, partial(self._move_focus, step))
            arrow.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self._show()

    def text(self) -> str:
        """Give every notice in full."""
        return "\n".join(notice.text for notice in self.notices)

    def set_placeholder(self, text: str) -> None:
        """Keep the line's room while it has no notice, and say this in it."""
        if text != self._placeholder:
            self._placeholder = text
            self._show()

    def show_messages(self, messages: Sequence[Message]) -> None:
        """Tell how a job went, in place of any earlier news."""
        self.show_news(Notice.of(messages) if messages else None)

    def show_news(self, answer: Notice | None = None, others: Sequence[Notice] = ()) -> None:
        news = [*filter(None, [answer]), *others]
        news = [
            replace(n, dismiss=Remedy(tr("Dismiss the message"), partial(self._drop_news, n.text)))
            for n in news
        ]
        self.put(_NEWS, news, answer)

    def offer(self, text: str, remedy: Callable[[], object]) -> None:
        """Add a button for the next step to the latest news."""
        first, *others = self._sources[_NEWS]
        first = replace(first, remedies=[*first.remedies, Remedy(text, remedy)])
        self.put(_NEWS, [first, *others])

    def put(
        self,
        source: str,
        notices: Sequence[Notice],
        front: Notice | None = None,
        *,
        may_displace: bool = True,
    ) -> None:
        """Replace the notices of one source, and show `front` if it is given."""
        had_some, self._sources[source] = self._sources.get(source), notices
        if notices or had_some:
            self._gather(front, may_displace)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _gather(self, front: Notice | None, may_displace: bool) -> None:
        known, found = {notice.key for notice in self.notices}, dict[str, Notice]()
        for notice in chain.from_iterable(self._sources.values()):
            if len(notice.remedies) >= len(found.setdefault(notice.key, notice).remedies):
                found[notice.key] = notice
        self.notices = sorted(found.values(), key=lambda notice: notice.priority, reverse=True)
        new = [notice for notice in self.notices if notice.key not in known]
        held = front or self._held
        if may_displace and held and not front and new and new[0].priority[:2] > held.priority[:2]:
            held = None
        self._held = found.get(held.key) if held else None
        self._show()
        if self._list.isVisible() and self.notices:
            self._open_list()
        else:
            self._list.hide()
        if new:
            self._announce(self._held if front and self._held else new[0])

    def _show(self) -> None:
        self._shown = shown = self._held or next(iter(self.notices), None)
        notice = shown or Notice(self._placeholder)
        with_look(self, notice.look if shown else "quiet")
        with_look(self._words, "" if shown else "muted").show_text(notice.text, notice.lead)
        self._icon.setPixmap(notice.icon.pixmap(16))
        self._icon.setVisible(shown is not None)
        self._controls.show_notice(notice)
        self._next.setVisible(len(self.notices) > 1)
        self._close.setVisible(shown is not None)
        self._close.setEnabled(notice.dismiss is not None)
        self._close.setAccessibleName(
            notice.dismiss.text if notice.dismiss else tr("Dismiss the message")
        )
        self._close.setToolTip(tooltip(self._close.accessibleName()))
        self._count.setText(
            tr("{place} of {count}", place=self.notices.index(shown) + 1, count=len(self.notices))
            if shown and len(self.notices) > 1
            else tr("Read all")
        )
        self.setVisible(bool(notice.text))
        self._fit()

    def _fit(self) -> None:
        """Show the buttons that leave the words their share. The list has the others."""
        controls, margins, gap = self._controls, self._box.contentsMargins(), self._box.spacing()
        fixed = (part for part in (self._icon, self._next, self._close) if not part.isHidden())
        room = self.width() - margins.left() - margins.right() - 3 * gap
        room -= sum(part.sizeHint().width() for part in fixed)
        wanted, count = self._words.sizeHint().width(), len(controls.in_use)
        least = min(wanted, int(_WORDS_SHARE * self.width()))
        left = room - controls.width_of(count)
        is_whole = len(self.notices) <= 1 and left > 0 and self._words.fits(left)
        if not is_whole:
            room -= self._count.sizeHint().width()
            while count and room - controls.width_of(count) < least:
                count -= 1
        self._count.setVisible(self._shown is not None and not is_whole)
        controls.show_first(count)
        self._words.setMaximumWidth(wanted)
        # The line is two stops for the Tab key, and the arrow keys reach the rest.
        reachable = self._reachable()
        stops = [*reachable[:1], self._count if self._count in reachable else self._close]
        for control in (*controls.in_use, self._count, self._next, self._close):
            policies = Qt.FocusPolicy
            control.setFocusPolicy(policies.TabFocus if control in stops else policies.NoFocus)
        tab_as_laid_out(self)

    def _reachable(self) -> list[QWidget]:
        controls = *self._controls.in_use, self._count, self._next, self._close
        return [each for each in controls if each.isVisibleTo(self) and each.isEnabled()]

    def _move_focus(self, step: int) -> None:
        controls, focus = self._reachable(), self.window().focusWidget()
        if focus in controls:
            place = controls.index(focus) + (-step if self.isRightToLeft() else step)
            controls[place % len(controls)].setFocus(Qt.FocusReason.TabFocusReason)

    def _announce(self, notice: Notice) -> None:
        event = QAccessibleAnnouncementEvent(self, notice.text)
        if notice.severity is Severity.ERROR:
            event.setPoliteness(QAccessible.AnnouncementPoliteness.Assertive)
        QAccessible.updateAccessibility(event)

    def _open_list(self) -> None:
        self._list.show_notices(self.notices)

    def _show_next(self) -> None:
        assert self._shown
        self._held = self.notices[(self.notices.index(self._shown) + 1) % len(self.notices)]
        self._show()
        self._announce(self._held)

    def _dismiss(self) -> None:
        assert self._shown
        assert self._shown.dismiss
        self._shown.dismiss.action()

    def _drop_news(self, text: str) -> None:
        self.put(_NEWS, [notice for notice in self._sources[_NEWS] if notice.text != text])
