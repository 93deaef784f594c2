"""Start ScaleLab: the window, or one of its commands."""

import sys
from functools import partial

import cli
from core.base.memory import caps, reserve_little


def main() -> None:
    start = partial(cli.main, prog_name="scalelab")
    if sys.platform == "linux" and caps():
        from cli.capped import run_watched

        reserve_little()
        # A window is never ended for standing still.
        if not cli.opens_window(sys.argv[1:]) and sys.argv[1] != "window":
            run_watched(start)
    start()


if __name__ == "__main__":
    if getattr(sys, "frozen", False):
        from multiprocessing import freeze_support

        freeze_support()  # the standalone app starts itself as the child of core/base/child.py
    main()
