"""The fastest script that we know."""

import sys

import polars as pl

is_parquet = sys.argv[1].endswith(".parquet")
table = (pl.read_parquet if is_parquet else pl.read_csv)(sys.argv[1])
columns = pl.col(table.columns[1:-1])
scaled = table.with_columns((columns - columns.mean()) / columns.std(ddof=0))
(scaled.write_parquet if is_parquet else scaled.write_csv)(sys.argv[2])
