"""The fastest script that we know."""

import sys

import polars as pl

table = pl.read_csv(sys.argv[1])
columns = pl.col(table.columns[1:-1])
table.with_columns((columns - columns.mean()) / columns.std(ddof=0)).write_csv(sys.argv[2])
