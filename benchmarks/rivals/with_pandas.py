"""The script that most people would write."""

import sys

import pandas as pd
from sklearn.preprocessing import StandardScaler

table = pd.read_csv(sys.argv[1])
columns = list(table.columns[1:-1])
table[columns] = StandardScaler().fit_transform(table[columns])
if sys.argv[2].endswith(".xlsx"):
    table.to_excel(sys.argv[2], index=False, engine="xlsxwriter")
else:
    table.to_csv(sys.argv[2], index=False)
