"""A query in layers, each of which works out values from those of the one before."""

import re
from collections.abc import Sequence

from core.codegen.sql_engines import Engine

ROW = "scalelab_row"  # carries the table's own columns through, whatever they are
_NAME = re.compile(r"\bx\d+\b")


class Layers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._expressions: dict[str, str] = {}
        self._layer: dict[str, int] = {}  # that works each name out, from 1
        self._last_use: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._layer

    def from_table(self, expression: str) -> str:
        """Name something that is read from the table's own columns."""
        return self._added(expression, 1)

    def from_names(self, expression: str) -> str:
        """Name something that is made of earlier names alone."""
        used = _NAME.findall(expression)
        layer = 1 + max((self._layer[name] for name in used), default=0)
        self._keep(used, layer)
        return self._added(expression, layer)

    def selections(self, results: Sequence[str]) -> list[list[str]]:
        """Give what each layer selects, so that the last has these names."""
        if not self._layer:
            return []
        depth = max(self._layer.values())
        self._keep(results, depth + 1)
        layers = [[f"{self._engine.packed.format(table=ROW)} AS {ROW}"]]
        layers += [[ROW] for _ in range(1, depth)]
        for name, last_use in self._last_use.items():
            first = self._layer[name]
            layers[first - 1].append(f"{self._expressions[name]} AS {name}")
            for layer in layers[first : last_use - 1]:
                layer.append(name)
        return layers

    def _keep(self, names: Sequence[str], layer: int) -> None:
        for name in names:
            self._last_use[name] = max(self._last_use[name], layer)

    def _added(self, expression: str, layer: int) -> str:
        name = f"x{len(self._layer) + 1}"
        self._expressions[name], self._layer[name], self._last_use[name] = expression, layer, layer
        return name
