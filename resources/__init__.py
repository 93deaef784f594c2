"""Icons, the style sheet, the examples and the translations."""

from pathlib import Path

FOLDER = Path(__file__).parent
MANUAL = FOLDER.parent / "docs"
