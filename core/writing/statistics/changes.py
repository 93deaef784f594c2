"""What is said when SPSS or Stata cannot hold a column as it is."""

from core.base.messages import note, warning

RENAMED = note(
    "{program} does not allow some of the names, so they are changed: {columns}. Each column's "
    "label keeps its name as it was."
)
AS_TEXT = note(
    "{program} cannot hold the values of {columns} exactly as numbers or dates, so they are "
    "written as text."
)
AS_PLAIN_NUMBERS = note(
    "The cells of {columns} are written as plain numbers, without their units or other signs."
)
TRIMMED = note("SPSS does not keep the spaces at the end of the texts in {columns}.")
LABELS_CUT = warning("Labels of {columns} are too long for {program}, and are cut short.")
LABELS_LOST = warning("{program} cannot hold some value labels of {columns}. They are left out.")
CODES_AS_LETTERS = note(
    "Stata has no missing codes, so those in {columns} become its missing values .a to .z, each "
    "labelled with the code that it was."
)
REASONS_LOST = warning(
    "{program} cannot tell the kinds of missing value in {columns} apart. They are all written "
    "as plainly missing."
)
TEXTS_NOT_MISSING = warning(
    "{program} cannot declare the missing codes of {columns}. They are written as ordinary text."
)
