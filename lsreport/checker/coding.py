"""Working by assumed means and step deviations: u = (x − 35)/5 stands in for X, and the line is decoded at the end."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from lsreport.calculator.expressions import Const, Expr, Letter, Ref, letter, sqrt, total
from lsreport.checker.alternatives import INTERCEPT, SLOPE, Alternative, N
from lsreport.checker.pages import Run
from lsreport.loader import rough
from lsreport.loader.step_deviations import Code, agreeing, code_between

_MOST_POINTS, _MOST_COLUMNS = 200, 16
_NEAR_THE_MEAN = 0.002  # as a share of the range


type Coding = tuple[Code, Code]  # of X, and of Y


def find_coding(x: Run, y: Run) -> Coding | None:
    """It takes a column of the coded values' products to show that they are what was worked with."""
    if not (2 < len(x.entries) <= _MOST_POINTS and all(x.entries) and all(y.entries)):
        return None
    beside = x.page.runs_at(x.across, x.positions)[:_MOST_COLUMNS]
    runs = [run for run in beside if all(run.entries) and run.line not in (x.line, y.line)]
    for (of_x, u), (of_y, v) in product(_codes(x, runs), _codes(y, runs)):
        products = [one * other for one, other in zip(u, v, strict=True)] if of_x.origin or of_y.origin else []
        if products and any(agreeing(run.values, products) > max(2, len(u) - 3) for run in runs):
            return of_x, of_y
    return None


def _codes(data: Run, runs: Sequence[Run]) -> list[tuple[Code, list[float]]]:
    """Each with its column. The data themselves come last."""
    codes = ((code_between(data.values, run.values), run) for run in runs)
    found = [(code, run.values) for code, run in codes if code and not _is_from_the_mean(code, data, run)]
    return [*found, (Code(), data.values)]


def _is_from_the_mean(code: Code, data: Run, run: Run) -> bool:
    """Deviations from the mean are a route of their own, and those from a wrong mean are no code."""
    values, origin = data.values, code.origin
    if code.step != 1:
        return False
    mean = math.fsum(values) / len(values)
    if abs(origin - mean) <= _NEAR_THE_MEAN * (max(values) - min(values)):
        return True
    if not origin.is_integer() and rough.is_shortened(origin, mean):
        return True
    is_spelled_out = any(f"{origin:g}" in header.replace(",", ".") for header in run.headers[:1])
    others = (entry for entry in data.page.entries.values() if entry not in data.entries)
    return not is_spelled_out and (rough.figures(origin) > 3 or any(one.written.value == origin for one in others))


def coded_routes(coding: Coding) -> Iterator[Alternative]:
    """The working on u and v, and the ways back from it to the data's own quantities."""
    (origin_x, step_x), (origin_y, step_y) = ([Const(Fraction(one), f"{one:g}") for one in code] for code in coding)
    u, v, mean_u, mean_v = (Ref(id) for id in ("u", "v", "mean_u", "mean_v"))
    columns = {
        "u": _coded("x", origin_x, step_x),
        "v": _coded("y", origin_y, step_y),
        "uv": u * v,
        "u2": u**2,
        "v2": v**2,
    }
    for id, formula in columns.items():
        yield Alternative(id, (formula,), symbol=Letter(id) if len(id) == 1 else None, kind="column", standard=True)
        yield Alternative(f"sum_{id}", (total(Ref(id)),), kind="total", standard=True)
    for id, axis, origin, step in (("u", "x", origin_x, step_x), ("v", "y", origin_y, step_y)):
        yield Alternative(f"mean_{id}", (Ref(f"sum_{id}") / N,), f"Mean of {id}")
        yield Alternative(f"mean_{axis}", (origin + step * Ref(f"mean_{id}"),))
    for id, own, first, second, steps in (
        ("uv", "xy", "u", "v", step_x * step_y),
        ("u2", "x2", "u", "u", step_x**2),
        ("v2", "y2", "v", "v", step_y**2),
    ):
        raw, of_sums = Ref(f"sum_{id}"), Ref(f"sum_{first}") * Ref(f"sum_{second}")
        of_means = N * Ref(f"mean_{first}") * Ref(f"mean_{second}")
        yield Alternative(f"sum_{id}_dev", (raw - of_sums / N, raw - of_means), symbol=letter("S", first + second))
        yield Alternative(f"d_{id}", (N * raw - of_sums,))
        yield Alternative(f"sum_{own}_dev", (steps * Ref(f"sum_{id}_dev"),))
    ratios = Ref("d_uv") / Ref("d_u2"), Ref("sum_uv_dev") / Ref("sum_u2_dev")
    slope, intercept = Ref("coded_slope"), Ref("coded_intercept")
    yield Alternative(slope.id, ratios, "Coded slope", Letter("coded slope"))
    yield Alternative(intercept.id, (mean_v - slope * mean_u,), "Coded intercept", Letter("coded intercept"))
    yield Alternative("slope", tuple(one * step_y / step_x for one in (slope, *ratios)))
    yield Alternative(INTERCEPT.id, (origin_y + step_y * intercept - SLOPE * origin_x,))
    yield Alternative("r", (Ref("d_uv") / sqrt(Ref("d_u2") * Ref("d_v2")),))


def _coded(axis: str, origin: Const, step: Const) -> Expr:
    shifted = Ref(axis) - origin if origin.value else Ref(axis)
    return shifted if step.value == 1 else shifted / step
