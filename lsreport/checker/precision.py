"""How closely a number must agree with the value that it stands for."""

import math
import re

from lsreport.checker.entries import Column
from lsreport.checker.quantities import COUNTS, Quantity, Values
from lsreport.checker.written import usual_places

# Programs approximate the t distribution, and some print more figures of it than they get right.
_FROM_A_DISTRIBUTION, _APPROXIMATED = re.compile(r"(?:intercept_)?p|critical_value|\w+_(?:low|high|margin)"), 1e-5


class Precision:
    def __init__(self, truth: Values, figures: int) -> None:
        self.truth, self.graph, self.figures = truth, truth.graph, figures
        self._slacks: dict[str, float] = {}

    def least(self, quantity: Quantity) -> int:
        """The fewest figures that it may be given to."""
        if quantity.id in COUNTS or quantity.kind == "data":
            return 12
        return 1 if quantity.is_error or quantity.id.endswith("p") else self.figures

    def slack(self, quantity: Quantity) -> float:
        """What a spreadsheet leaves of a value that should be zero."""
        if quantity.id not in self._slacks:
            true = self.truth[quantity.id]
            size = max(map(abs, true)) if quantity.is_column else abs(true)
            axis = "x" if "x_dev" in quantity.id else "y"
            noisy = not size or "residual" in (quantity.id, quantity.marked_as)
            floor = 1e-9 * max(map(abs, self.truth[axis])) * (1 if size else 30) if noisy else 0
            if quantity.id == "residual2":
                floor += 2 * math.sqrt(size) * self.slack(self.graph["residual"])
            if _FROM_A_DISTRIBUTION.fullmatch(quantity.id):
                floor += _APPROXIMATED * size
            if quantity.kind == "total" and (terms := self.truth[quantity.ways[0].inputs[0]]):
                floor += 1e-12 * (max(map(abs, terms)) if type(terms) is list else 0)
            self._slacks[quantity.id] = floor + 1e-11 * size * (quantity.is_column and quantity.kind != "data")
        return self._slacks[quantity.id]

    def of_column(self, quantity: Quantity, entries: Column) -> tuple[int, int | None, float]:
        """The terms on which each of its cells is compared."""
        return self.least(quantity), decimals_of(quantity, entries), self.slack(quantity)


def decimals_of(quantity: Quantity, entries: Column) -> int | None:
    return usual_places(entry.written for entry in entries if entry) if quantity.kind != "data" else None
