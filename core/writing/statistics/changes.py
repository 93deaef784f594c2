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
WIDENED = warning(
    "The text in {columns} needs more room than the original file gave it, so it is wider in the "
    "export. To stack the two files in SPSS, first give those columns the same width in both."
)
WEIGHT_LOST = warning(
    "{column} is the file's case weight, but the export lacks its original numbers, so SPSS will "
    "not weight the rows. To keep the weight, export that column unscaled."
)
NO_WEIGHT_IN_STATA = warning(
    "A Stata file cannot declare a case weight. Name {column} as the weight in each Stata command."
)
FILE_LABEL_CUT = warning("The file's label is too long for {program}, and is cut short.")
NOT_CARRIED = warning(
    "The export lacks these parts of the original file: {parts}. If you need them, define them "
    "again in the exported file."
)
