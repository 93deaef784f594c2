"""What ScaleLab assumes of a table's columns until the user says otherwise."""

from collections.abc import Hashable

import numpy as np

from core.plan.all_facts import AllFacts, by_keys
from core.plan.facts import ColumnFacts
from core.table.ratings import rating_of
from core.table.role_guessing import roles_of
from core.table.suspects import assumed_codes, could_be_codes
from core.table.table import Table


def default_facts(table: Table) -> AllFacts:
    """Guess each column's role, missing codes and rating scale."""
    options = table.source.options
    columns = table.columns.with_missing_codes(options.missing)
    may_have_codes = columns.is_numeric & could_be_codes(columns.lowest)
    judged = [] if options.keep_codes else np.flatnonzero(may_have_codes).tolist()
    found = assumed_codes(dict(zip(judged, columns.lines(judged), strict=True)))
    known = columns.replacing(
        {p: columns[p].with_missing_codes(codes) for p, codes in found.items()}
    )
    roles = roles_of(known, table.given_names)
    labelled = np.flatnonzero(columns.where(lambda column: column.value_labels)).tolist()
    ratings = {position: rating_of(columns[position]) for position in labelled}

    def facts(position: int) -> ColumnFacts:
        own = roles[position], found.get(position, ()), ratings.get(position, ())
        return ColumnFacts.default_for(*own, options)

    keys = list[Hashable](map(id, roles))  # an enum is slow to hash
    for position in (*found, *ratings):
        keys[position] = facts(position)
    return AllFacts.of_table(table, *by_keys(keys, facts))
