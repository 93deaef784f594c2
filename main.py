"""Start ScaleLab: the window, or one of its commands."""

from cli import main

if __name__ == "__main__":
    from multiprocessing import freeze_support

    freeze_support()  # the standalone app starts itself as the child of core/base/child.py
    main(prog_name="scalelab")
