"""One column as plates: each well's numbers and role, and each plate's Z′."""

from dataclasses import dataclass

import numpy as np

from core.base.arrays import Floats, Indices, Mask, spaced_indices
from core.pipeline.scaling import Scaling
from core.pipeline.z_prime import LOWEST_GOOD, z_primes
from core.plan.well_roles import WellRole, step_for
from core.preview.colour_scale import ColourScale
from core.preview.column import ColumnPreview
from core.table.plate_list import PlateList

_VALUES_TRIED = 20_000
_BEYOND = 0.01  # the share of wells past each end of the scale


@dataclass(frozen=True, eq=False)
class Plate:
    """Each array has the plate's shape."""

    counts: Indices  # of the table's rows in each well
    rows: Indices  # the first of those
    sides: tuple[Floats, Floats]  # their mean, before and after
    roles: dict[WellRole, Mask]


@dataclass(frozen=True, eq=False)
class Plates:
    listed: PlateList
    shown: ColumnPreview
    kept: Mask | None
    roles: dict[WellRole, Mask]  # the rows that its steps learn from
    scales: tuple[ColourScale | None, ColourScale | None]  # shared, so that plates compare
    z_primes: Floats | None  # for each plate, once there are blanks and controls

    @classmethod
    def of(cls, scaling: Scaling, shown: ColumnPreview) -> "Plates":
        assert shown.result
        listed, plan, roles = PlateList.of(scaling.table), scaling.plan, {}
        position, kept = shown.result.position, scaling.rows.kept
        indices = {r: step_for(plan, r, position) for r in (WellRole.BLANK, WellRole.CONTROL)}
        for role, index in indices.items():
            rows = None if index is None or plan.use else scaling.layout.step_rows.get(index)
            if rows and rows.picked is not None:
                roles[role] = rows.picked
        found = None
        if len(roles) == len(indices) and shown.after:
            place = plan.steps_of(position).index(indices[WellRole.CONTROL] or 0)
            found = z_primes(shown.result.chain.after(place).values, listed.groups, *roles.values())
        tried = spaced_indices(scaling.table.height, _VALUES_TRIED)
        tried = tried if kept is None else tried[kept[tried]]
        before, after = (ColourScale.of(shown.values_on(side, tried), _BEYOND) for side in (0, 1))
        scales = before, after if shown.after else None
        return cls(listed, shown, kept, roles, scales, None if found is None else found[0])

    @property
    def poor(self) -> Indices:
        """The plates whose Z′ is too low."""
        return np.flatnonzero([] if self.z_primes is None else self.z_primes < LOWEST_GOOD)

    def plate(self, index: int) -> Plate:
        shape, rows = self.listed.shape, self.listed.rows_of(index)
        rows = rows if self.kept is None else rows[self.kept[rows]]
        wells = self.listed.well_indices(rows)

        def summed(weights: Floats | Mask | None) -> Floats:
            return np.bincount(wells, weights, shape[0] * shape[1]).astype(float).reshape(shape)

        def means(side: int) -> Floats:
            values = self.shown.values_on(side, rows)
            with np.errstate(invalid="ignore"):
                return summed(np.nan_to_num(values)) / summed(~np.isnan(values))

        firsts = np.zeros(shape, np.intp)
        firsts.flat[wells[::-1]] = rows[::-1]
        roles = {role: summed(flags[rows]) > 0 for role, flags in self.roles.items()}
        return Plate(summed(None).astype(np.intp), firsts, (means(0), means(1)), roles)
