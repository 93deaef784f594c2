"""Start ScaleLab: the window, or one of its commands."""

from cli import main

if __name__ == "__main__":
    main(prog_name="scalelab")
