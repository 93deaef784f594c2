"""The fastest script that we know. The files' endings give their formats."""

import sys

import polars as pl

source, target = sys.argv[1:]
readers = {"csv": pl.read_csv, "parquet": pl.read_parquet, "xlsx": pl.read_excel}
table = readers[source.rpartition(".")[2]](source)
columns = pl.col(table.columns[1:-1])
scaled = table.with_columns((columns - columns.mean()) / columns.std(ddof=0))
if target.endswith(".xlsx"):
    from rustpy_xlsxwriter import FastExcel

    FastExcel(target).sheet("Sheet1", scaled).save()
else:
    (scaled.write_parquet if target.endswith(".parquet") else scaled.write_csv)(target)
