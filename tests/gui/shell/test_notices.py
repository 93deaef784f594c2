from functools import partial

from PySide6.QtWidgets import QPushButton

from core.base.messages import note
from gui.kit.notices import NoticeBox


def test_a_notice_takes_any_number_of_buttons(qtbot):
    box, taken = NoticeBox(), []
    qtbot.addWidget(box)
    for count in (9, 2):
        box.show_messages([note("No header")])
        for number in range(count):
            box.offer(str(number), partial(taken.append, number))
        for button in box.findChildren(QPushButton):
            if button.isVisible():
                button.click()
    assert taken == [*range(9), 0, 1]
