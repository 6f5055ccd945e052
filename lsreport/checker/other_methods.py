"""A line that is right by a method that was not named. Only a person knows what was set, so it is not blamed."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsreport.checker.catalogue import named
from lsreport.checker.claims import Candidate
from lsreport.checker.entries import CARRIED, REVIEW, Finding
from lsreport.checker.matching import resembles
from lsreport.checker.pages import Run
from lsreport.checker.recognition import Recognition

_MOST_WEIGHTINGS = 12
_FIGURES_ALONE = 5  # a weighted slope with fewer needs its intercept too: there are many weightings to try
_ROUNDED_WEIGHTS = 2e-4


class _Line(NamedTuple):
    slope: float
    intercept: float


def hold_other_method(sheet: Recognition) -> bool:
    """Whether the slope is another method's. If so it goes to review, and its intercept with it."""
    if "slope" in sheet.found or "intercept" in sheet.found or "w" in sheet.graph or sheet.judge.truth["slope"] is None:
        return False
    numbers = [one for one in sheet.candidates if one.entry.written.is_number]
    stated = (one.entry for one in numbers if one.in_text and "slope" in one.claims)
    if any(sheet.judge.is_true(sheet.graph["slope"], entry) for entry in stated):
        return False
    numbers.sort(key=lambda one: "slope" not in one.claims)
    if not (found := _not_transformed(sheet, numbers) or _through_origin(sheet, numbers) or _weighted(sheet, numbers)):
        return False
    method, slope, intercept = found
    held = Finding("slope", slope.entry, REVIEW, diagnoses=(named(method),))
    sheet.take(slope, held)
    if intercept in sheet.candidates:
        sheet.take(intercept, Finding("intercept", intercept.entry, CARRIED, cause=held))
    return True


def _not_transformed(sheet: Recognition, numbers: list[Candidate]) -> tuple[str, Candidate, Candidate | None] | None:
    raw = {axis: f"{axis}_raw" for axis in "xy" if f"{axis}_raw" in sheet.graph}
    x, y = (sheet.judge.truth[raw.get(axis, axis)] for axis in "xy")
    for line in _fitted(x, y, [1] * len(x)) if raw else ():
        if (slope := _holding(numbers, line.slope)) and (intercept := _holding(numbers, line.intercept)):
            return ("not-transformed", slope, intercept) if intercept is not slope else None
    return None


def _through_origin(sheet: Recognition, numbers: list[Candidate]) -> tuple[str, Candidate, Candidate | None] | None:
    """With an intercept or a Dx worked out beside it, Σxy/Σx² is a mistake instead."""
    if "d_x" not in sheet.graph or "d_x" in sheet.found:
        return None
    readings, truth = sheet.judge.replay.readings, sheet.judge.truth
    slopes = [xy.value / x2.value for xy in readings("sum_xy") for x2 in readings("sum_x2") if x2.value]
    for one in numbers:
        written = one.entry.written
        is_telling = written.figures > 3 or (written.figures > 1 and one.claims.get("slope"))
        if is_telling and any(written.agreement(slope, 2) for slope in slopes):
            if sheet.judge.follows_loosely(sheet.graph["slope"], one.entry):
                return None
            worked = truth["mean_y"] - written.value * truth["mean_x"]
            others = [other for other in numbers if other is not one]
            intercepts = [other for other in others if other.claims.get("intercept")]
            loose = [other for other in others if not _is_under_a_run(sheet, other)]  # the mean residual equals it too
            if any(other.entry.written.value for other in intercepts) or _holding(loose, worked):
                return None
            return "through-origin", one, next(iter(intercepts), None)
    return None


def _is_under_a_run(sheet: Recognition, candidate: Candidate) -> bool:
    ends = (run.entries[-1] for run in sheet.runs)
    return any(end and end.distance(candidate.entry) <= 2 for end in ends)


def _weighted(sheet: Recognition, numbers: list[Candidate]) -> tuple[str, Candidate, Candidate | None] | None:
    true = sheet.judge.truth["slope"]
    for line in _weighted_lines(sheet):
        slope = _holding(numbers, line.slope) if abs(line.slope - true) > _ROUNDED_WEIGHTS * abs(true) else None
        if slope and not slope.entry.written.agreement(true, 2):
            intercept = _holding([one for one in numbers if one is not slope], line.intercept)
            if slope.entry.written.figures < 4 and sheet.judge.follows_loosely(sheet.graph["slope"], slope.entry):
                continue
            if any(_says_otherwise(one, line.slope) for one in numbers):
                continue
            if intercept or (slope.entry.written.figures >= _FIGURES_ALONE and "slope" in slope.claims):
                return "weighted", slope, intercept
    return None


def _says_otherwise(number: Candidate, slope: float) -> bool:
    """Whether it is their slope in full, and shows that a shorter copy agrees with that one only by chance."""
    written = number.entry.written
    is_near = number.claims.get("slope") and written.figures > 3 and math.isclose(written.value, slope, rel_tol=0.02)
    return bool(is_near) and not math.isclose(written.value, slope, rel_tol=10 * _ROUNDED_WEIGHTS)


def _holding(numbers: list[Candidate], value: float) -> Candidate | None:
    for one in numbers:
        written = one.entry.written
        if written.figures >= 3 - bool(one.claims) and written.agreement(value, 2):
            return one
    return None


def _weighted_lines(sheet: Recognition) -> Iterator[_Line]:
    """Any column that is not yet explained may be each point's error, its weight, or how often it occurs."""
    x, y = sheet.judge.truth["x"], sheet.judge.truth["y"]
    columns = (run.values for run in sheet.runs if _may_weigh(sheet, run))
    usable = [one for one in columns if len(one) == len(x) and all(1e-30 < value < 1e30 for value in one)]
    for column in usable[:_MOST_WEIGHTINGS]:
        for weights in ([value**-2 for value in column], column):
            yield from _fitted(x, y, weights)


def _may_weigh(sheet: Recognition, run: Run) -> bool:
    working = (
        sheet.graph[id]
        for id in ("xy", "x2", "y2", "ax", "fitted", "residual2", "x2_dev", "y2_dev", "xy_dev")
        if id in sheet.graph
    )
    return not run.counts and not any(one.id in run.claims or resembles(sheet, run, one) for one in working)


def _fitted(x: Sequence[float], y: Sequence[float], weights: Sequence[float]) -> Iterator[_Line]:
    def mean(values: Iterator[float]) -> float:
        return math.sumprod(weights, values) / math.fsum(weights)

    mean_x, mean_y = mean(iter(x)), mean(iter(y))
    if spread := mean((one - mean_x) * (one - mean_x) for one in x):
        slope = mean((u - mean_x) * (v - mean_y) for u, v in zip(x, y, strict=True)) / spread
        yield _Line(slope, mean_y - slope * mean_x)
