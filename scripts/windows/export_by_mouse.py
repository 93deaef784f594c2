"""Export the table that the window has open, and close it. Give the table's path."""

import os
import sys
from pathlib import Path

from scripts.screen import Screen, until

if __name__ == "__main__":
    table, screen = Path(sys.argv[1]), Screen(os.environ["DISPLAY"])
    window = screen.window(f"^{table.name}")
    screen.export(window)
    until(table.with_stem(f"{table.stem}_scaled").exists)
    screen.click(window, 0.5, -8)
    screen.xdotool("key", "ctrl+q")
    until(lambda: not screen.xdotool("search", "--onlyvisible", "--name", "ScaleLab$"))
