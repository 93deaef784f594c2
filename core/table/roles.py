"""What a column may hold, and the kind that follows from it."""

from enum import Enum

from core.base.messages import Message, phrase
from core.table.kinds import Kind


class Role(Enum):
    """What a column seems to hold, as a short label and the reason for thinking so."""

    MEASUREMENT = phrase("measurement"), phrase("It holds measurements.")
    CALENDAR = phrase("dates"), phrase("Its numbers look like years, months, days or hours.")
    UNIX_TIME = phrase("dates"), phrase("Its numbers look like times, counted from 1970.")
    SCORE = phrase("score"), phrase("It is worked out from other columns.")
    TEXT = phrase("text"), phrase("It holds text, not numbers, so it cannot be scaled.")
    NAMES = phrase("text"), phrase("Its texts all differ, as IDs, names or free text do.")
    MIXED = (
        phrase("code"),
        phrase("Many of its cells are texts among the numbers, as ticket numbers are."),
    )
    DURATION = (
        phrase("durations"),
        phrase("Its cells are read as seconds, but they may be times of day."),
    )
    CLOCK = phrase("dates"), phrase("Its times follow at even steps, like those of a clock.")
    ANSWERS = (
        phrase("answers"),
        phrase("Its cells have numbers and words, which may be ratings or categories."),
    )
    NAMED_CLASS = phrase("categories"), phrase("Its name suggests that its numbers are categories.")
    WRITTEN_DATE = phrase("dates"), phrase("It holds dates or times, so it cannot be scaled.")
    EMPTY = phrase("empty"), phrase("It holds no values, so there is nothing to scale.")
    FLAG = phrase("yes or no"), phrase("It holds only 0 and 1, like answers of yes or no.")
    COUNT = (
        phrase("numbering"),
        phrase("Its numbers go up by one each row, like row numbers or years."),
    )
    DATE = phrase("dates"), phrase("Its numbers look like dates, such as 20010601.")
    PERIOD = phrase("dates"), phrase("The file says that its numbers are months or other periods.")
    PADDED_CODE = (
        phrase("code"),
        phrase("Some of its numbers start with a zero, as codes like 007 do."),
    )
    LETTER_CODE = phrase("code"), phrase("Its cells look like codes with an E, such as 1E2.")
    INDEX = phrase("index"), phrase("The file says that it labels the rows.")
    LONG_CODE = phrase("ID"), phrase("Its long numbers look like IDs.")
    NAMED_CODE = phrase("ID or code"), phrase("Its name suggests IDs or codes.")
    BAR_CODE = phrase("bar code"), phrase("Its numbers end in the check digit of a bar code.")
    SERIAL = phrase("numbering"), phrase("Its name, and its rising numbers, suggest a numbering.")
    RANK = phrase("rank"), phrase("Its name and its numbers suggest places in a ranking.")
    WELL = phrase("position"), phrase("Its name and its numbers suggest positions on a plate.")
    LAYOUT = phrase("layout"), phrase("Its name suggests a plate's layout or doses, not readings.")
    LABELLED = phrase("categories"), phrase("The file says that its numbers stand for categories.")
    HIDDEN = phrase("hidden"), phrase("It is hidden in the workbook.")
    ATTACHED = phrase("attached"), phrase("It comes from the attached sheet.")
    ATTACHED_EMPTY = phrase("empty"), phrase("It comes from the attached sheet.")
    CONSTANT = phrase("constant"), phrase("All its values are the same.")
    CLASSES = (
        phrase("groups"),
        phrase("It has at most three different whole numbers, like labels of groups."),
    )

    def __init__(self, label: Message, reason: Message) -> None:
        self.label = label
        self.reason = reason

    @property
    def kind(self) -> Kind:
        if self is Role.MEASUREMENT:  # far quicker, among thousands
            return Kind.NUMBER
        return next((kind for kind, roles in _ROLES.items() if self in roles), Kind.NUMBER)

    @property
    def identifies(self) -> bool:
        """Whether its numbers name things, so that scaling them is nearly always a slip."""
        return self is Role.WELL or (self.kind in (Kind.ID, Kind.TIME) and not self.is_text)

    @property
    def is_text(self) -> bool:
        return self in (Role.TEXT, Role.NAMES, Role.WRITTEN_DATE)

    @property
    def is_empty(self) -> bool:
        return self in (Role.EMPTY, Role.ATTACHED_EMPTY)

    @property
    def keeps_text(self) -> bool:
        """Whether its cells would lose something as numbers."""
        return self in (*_SPELLED_CODES, Role.DURATION, Role.CLOCK, Role.ANSWERS)


_SPELLED_CODES = Role.PADDED_CODE, Role.LETTER_CODE, Role.LONG_CODE, Role.BAR_CODE
_ROLES = {
    Kind.TIME: (
        Role.WRITTEN_DATE,
        Role.DATE,
        Role.PERIOD,
        Role.CALENDAR,
        Role.UNIX_TIME,
        Role.CLOCK,
    ),
    Kind.LABEL: (
        Role.TEXT,
        Role.MIXED,
        Role.FLAG,
        Role.LABELLED,
        Role.CLASSES,
        Role.NAMED_CLASS,
        Role.WELL,
    ),
    Kind.ID: (*_SPELLED_CODES, Role.NAMES, Role.NAMED_CODE, Role.INDEX, Role.COUNT, Role.SERIAL),
}
