"""A block of columns gives what each of its columns would give alone."""

import numpy as np
import pytest

from core.base import pieces
from core.reading.read import read_table
from core.table.corrections import corrected
from core.table.role_guessing import role_of, roles_of
from core.table.roles import Role

ROWS = np.arange(40)
AMOUNTS = (ROWS * 37) % 101 + 2
COLUMNS = {
    "name": [f"s{row}" for row in ROWS],
    "weight": AMOUNTS / 8,
    "reads": AMOUNTS,
    "padded": [f"{amount:03}" for amount in AMOUNTS],
    "plain 1": ROWS + 5,
    "plain 2": ROWS % 2,
    "plain 3": ROWS % 3 + 4,
    "plain 4": ROWS % 7 + 1990,
    "plain 5": 20010601 + ROWS % 9,
    "plain 6": [f"{amount}E1" for amount in AMOUNTS],
    "farm id": AMOUNTS,
    "rank": AMOUNTS,
    "day": AMOUNTS,
    "region": ROWS % 6 + 2,
    "well": AMOUNTS,
    "load": [f"{amount} kg" for amount in AMOUNTS],
    "lead": ["<LOD" if row % 4 else row / 4 + 0.5 for row in ROWS],
    "answer": ["refused" if row == 9 else -99 if row == 7 else row % 11 for row in ROWS],
    "nothing": [""] * len(ROWS),
}


@pytest.fixture(params=[1, 4, 100])
def table(request, write, monkeypatch):
    monkeypatch.setattr(pieces, "_BLOCK_CELLS", request.param * len(ROWS))
    lines = [COLUMNS, *zip(*COLUMNS.values(), strict=True)]
    return read_table(write("\n".join(",".join(map(str, line)) for line in lines)))


def test_the_roles_of_all_are_those_of_each(table):
    roles = roles_of(table.columns, table.names)
    assert roles == list(map(role_of, table.columns, table.names))
    measured = [n for n, role in zip(table.names, roles, strict=True) if role is Role.MEASUREMENT]
    assert measured == ["weight", "reads", "load", "lead", "answer"]


def test_missing_codes_leave_all_as_they_leave_each(table):
    codes = "-99", "Refused", "39"
    together = table.columns.with_missing_codes(codes)
    for position, column in enumerate(table.columns):
        alone, found = column.with_missing_codes(codes), together[position]
        np.testing.assert_equal(
            (found.values, found.unparsed, found.user_missing),
            (alone.values, alone.unparsed, alone.user_missing),
        )
        assert together.counts[position] == alone.count
        assert together.is_numeric[position] == alone.is_numeric
    assert together.counts[table.names.index("answer")] == len(ROWS) - 2


def test_a_correction_changes_only_its_own_column_and_block(table):
    before, changed = table.columns[1], corrected(table, 3, 2, "7.5")
    assert changed.columns.values_at([2], np.array([3])).tolist() == [[7.5]]
    assert table.columns[2].values[3] == AMOUNTS[3]
    pairs = zip(changed.columns.templates, table.columns.templates, strict=True)
    assert [p for p, (new, old) in enumerate(pairs) if new is not old] == [2]
    assert changed.columns[1] is before
    pairs = zip(changed.columns.blocks, table.columns.blocks, strict=True)
    assert all((new is old) == (2 not in new.positions) for new, old in pairs)
