import re
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "dist/scalelab"


def test_it_is_under_500_mb():
    files = (path for path in FOLDER.rglob("*") if path.is_file() and not path.is_symlink())
    assert 100e6 < sum(path.stat().st_size for path in files) < 500e6


def test_it_holds_nothing_that_is_only_under_the_gpl():
    gpl_only = re.compile(
        r"(?i)readline|gdbm|virtualkeyboard|Qt6?(Lottie|Bodymovin|Quick|WaylandCompositor|Charts|Graphs)"
    )
    assert [path for path in FOLDER.rglob("*") if gpl_only.search(path.name)] == []


def test_it_holds_the_licences_of_its_parts():
    have = {path.name.lower() for path in (FOLDER / "licences").iterdir()}
    assert have >= {
        "scalelab",
        "python",
        "qt",
        "numpy",
        "pandas",
        "pyarrow",
        "scikit-learn",
        "scipy",
    }
