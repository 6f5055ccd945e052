"""A column such as u = (x − 35)/5, which keeps the arithmetic small."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from lsreport.loader import rough


class Code(NamedTuple):
    origin: float = 0
    step: float = 1


def code_between(values: Sequence[float], coded: Sequence[float]) -> Code | None:
    """Of at least three values. One cell may have a slip, so the code is tried from each end."""
    for code in filter(None, (_through(values, coded, *pair) for pair in ((0, 1), (-2, -1)))):
        if agreeing(coded, [(value - code.origin) / code.step for value in values]) >= max(3, len(values) - 1):
            return code
    return None


def agreeing(written: Sequence[float], meant: Sequence[float]) -> int:
    pairs = zip(written, meant, strict=True)
    return sum(math.isclose(one, other, rel_tol=1e-7, abs_tol=1e-9) for one, other in pairs)


def _through(values: Sequence[float], coded: Sequence[float], first: int, second: int) -> Code | None:
    """A step is chosen to be easy to divide by."""
    step = (values[second] - values[first]) / ((coded[second] - coded[first]) or math.inf)
    if not 1e-12 < step < 1e12 or rough.figures(float(f"{step:.9g}")) > 2:
        return None
    step = float(f"{step:.2g}")
    origin = values[first] - step * coded[first]
    return Code(0 if abs(origin) < 1e-9 * step else float(f"{origin:.10g}"), step)
