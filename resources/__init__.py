"""Icons, the style sheet and the examples."""

from pathlib import Path

FOLDER = Path(__file__).parent
