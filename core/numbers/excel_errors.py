"""A spreadsheet's error values, such as `#N/A`."""

# Those that a file may hold in a cell. Excel keeps its newer ones, such as #SPILL!, elsewhere.
STORABLE_ERRORS = frozenset(("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"))


class ErrorValue(str):
    """Reads as its text, but goes back into a workbook as an error, unlike text that spells one."""

    __slots__ = ()
