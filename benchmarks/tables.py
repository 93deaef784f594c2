"""The generated tables. The same seed gives the same files on every machine."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv, parquet

from core.base.arrays import Floats

_Labels = NDArray[np.str_]
MILLION = 1_000_000
SMALL, WORKBOOK_SIZED, LARGE, LARGEST = "1e3.csv", "1e5.csv", "1e6.csv", "1e7.csv"
EUROPEAN, WIDE, GROUPED = "european.csv", "wide.csv", "grouped.csv"
GENES, FEATURES, GENES_SHAPE = "genes.csv", "features.csv", (8, 60_000)
TALL, PARQUET, WORKBOOK = "5e6.csv", "1e6.parquet", "1e5.xlsx"
SPARSE, MARKED, WORDY, QUOTED = "sparse.csv", "marked.csv", "wordy.csv", "quoted.csv"
LONG_CHAIN = "cap", "arcsinh", "robust", "yeo-johnson", "minmax"  # suits every column
_LABELS = np.array(["north", "south", "east", "west"])
# Drawn from evenly, these give 10,000 groups of about 20 to 180 rows.
_MANY_LABELS = np.repeat([f"site {n}" for n in range(10_000)], np.arange(10_000) % 9 + 1)


def measurements(rows: int, seed: int = 0) -> dict[str, Floats]:
    """Give 18 columns of mixed shapes, with as many digits as instruments and tills give."""
    random = np.random.default_rng(seed)
    columns: dict[str, Floats] = {}
    for size in (1, 10, 100):
        columns |= {
            f"bell_{size}": random.normal(50 * size, 10 * size, rows).round(2),
            f"tail_{size}": (random.lognormal(3, 1, rows) * size + 0.01).round(2),
            f"even_{size}": random.uniform(0, size, rows).round(4),
            f"count_{size}": random.poisson(8 * size, rows).astype(float),
            f"wild_{size}": (random.standard_t(2, rows) * size).round(4),
            f"humps_{size}": random.normal(random.choice([-3, 3], rows) * size, size).round(2),
        }
    return columns


def write_all(folder: Path) -> None:
    for name in (SMALL, WORKBOOK_SIZED, LARGE, TALL, LARGEST):
        _write_tall(folder / name, int(float(Path(name).stem)))
    _write_tall(folder / EUROPEAN, MILLION, european=True)
    _write_tall(folder / GROUPED, MILLION, labels=_MANY_LABELS)
    _write_wide(folder / WIDE, 100, 20_000)
    _write_wide(folder / GENES, *GENES_SHAPE)
    _write_features(folder / FEATURES, *GENES_SHAPE)
    large = csv.read_csv(folder / LARGE)
    parquet.write_table(large, folder / PARQUET)
    csv.read_csv(folder / WORKBOOK_SIZED).to_pandas().to_excel(folder / WORKBOOK, index=False)
    _write_shapes(folder, large)


def _write_shapes(folder: Path, table: pa.Table) -> None:
    """Write the large table mostly blank, with some NA, with more text, and all in quotes."""
    random, (ids, *numbers, labels) = np.random.default_rng(1), table.columns
    sparse = [pc.if_else(random.random(len(table)) < 0.8, None, column) for column in numbers]
    words = [pa.array(random.choice(_MANY_LABELS, len(table))) for _ in numbers[6:]]
    texts = (column.cast(pa.string()) for column in numbers)
    marked = [pc.if_else(random.random(len(table)) < 0.03, "NA", column) for column in texts]
    for name, columns, quoting in (
        (SPARSE, sparse, "none"),
        (MARKED, marked, "none"),
        (WORDY, numbers[:6] + words, "none"),
        (QUOTED, numbers, "all_valid"),
    ):
        shaped = pa.table([ids, *columns, labels], table.column_names)
        csv.write_csv(shaped, folder / name, csv.WriteOptions(quoting_style=quoting))


def _write_tall(
    path: Path, rows: int, *, european: bool = False, labels: _Labels = _LABELS
) -> None:
    """Write an ID, the measurements and a label. A European file has a title above them."""
    delimiter = ";" if european else ","
    with path.open("w", encoding="utf-8") as file:
        file.write("Relevé des mesures\n\n" * european)
        file.write(delimiter.join(["id", *measurements(1), "region"]) + "\n")
        for cells in _cells(rows, labels):
            lines = "\n".join(pc.binary_join_element_wise(*cells, delimiter).to_pylist()) + "\n"
            file.write(lines.replace(".", ",") if european else lines)


def _write_wide(path: Path, rows: int, columns: int) -> None:
    values = np.random.default_rng(0).lognormal(2, 1, (rows, columns))
    names = ",".join(f"gene_{place}" for place in range(columns))
    np.savetxt(path, values, "%.4f", ",", header=names, comments="")


def _write_features(path: Path, samples: int, features: int) -> None:
    """Write a row for each gene, with its name and a column for each sample."""
    values = np.random.default_rng(0).lognormal(2, 1, (samples, features)).round(4)
    columns = {f"sample_{place + 1}": column for place, column in enumerate(values)}
    table = pa.table({"gene": [f"gene_{place}" for place in range(features)], **columns})
    csv.write_csv(table, path, csv.WriteOptions(quoting_style="none"))


def _cells(rows: int, labels: _Labels) -> Iterator[list[pa.Array]]:
    for start in range(0, rows, MILLION):
        count = min(MILLION, rows - start)
        drawn = labels[np.random.default_rng(start).integers(len(labels), size=count)]
        columns = [
            np.arange(start, start + count) + 1,
            *measurements(count, start).values(),
            drawn,
        ]
        yield [pa.array(column).cast(pa.string()) for column in columns]
