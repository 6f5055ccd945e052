"""Rough arithmetic on cells, for recognising what a number is. Results for the user come from the calculator."""

from collections.abc import Sequence
from functools import lru_cache
from math import floor, fsum, isfinite, log10, sqrt
from typing import NamedTuple


class Trend(NamedTuple):
    slope: float
    intercept: float
    scatter: float

    def at(self, x: float) -> float:
        return self.slope * x + self.intercept


def trend(xs: Sequence[float], ys: Sequence[float]) -> Trend | None:
    count = len(xs)
    if count < 2 or not sum(map(abs, (*xs, *ys))) < 1e100:
        return None
    mean_x, mean_y = fsum(xs) / count, fsum(ys) / count
    spread = fsum((x - mean_x) ** 2 for x in xs)
    if spread < 1e-200:
        return None
    slope = fsum((x - mean_x) * (y - mean_y) for x, y in zip(xs, ys, strict=True)) / spread
    squares = fsum((y - mean_y - slope * (x - mean_x)) ** 2 for x, y in zip(xs, ys, strict=True))
    return Trend(slope, mean_y - slope * mean_x, sqrt(squares / max(count - 2, 1)))


@lru_cache(maxsize=1024)
def places(value: float) -> int:
    """How many decimals it was written with, as far as its value shows."""
    digits, _, power = f"{value:.12g}".partition("e")
    return max(0, len(digits.partition(".")[2]) - int(power or 0))


def figures(value: float) -> int:
    return len(f"{abs(value):.11e}".partition("e")[0].replace(".", "").rstrip("0"))


def equal(one: float, other: float) -> bool:
    return abs(one - other) <= 1e-10 * max(abs(one), abs(other))


def shows(written: float, true: float, least_figures: int = 3) -> bool:
    """Whether it is the true value, or that value rounded to at least so many figures."""
    if equal(written, true):
        return True
    near = abs(written - true) <= 0.06 * abs(true)
    return near and abs(written - true) <= 0.51 * 10.0 ** -places(written) and figures(written) >= least_figures


def is_shortened(written: float, true: float) -> bool:
    """Whether it may be the true value, rounded or cut off: at its last decimal, or at two figures or more."""
    if not isfinite(written):
        return False
    last_figure = floor(log10(abs(written))) + 1 - max(2, figures(written)) if written else 0
    return equal(written, true) or abs(written - true) < 0.999 * 10.0 ** max(-places(written), last_figure)
