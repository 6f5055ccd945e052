"""A second table with a point dropped or changed, or in other units. It is no mistake in the first."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, takewhile
from statistics import fmean
from typing import NamedTuple

from lsreport.calculator.data import Data, Variable
from lsreport.calculator.fitting import fit_line
from lsreport.calculator.numbers import Column
from lsreport.checker.dependents import readers_in, worked_from
from lsreport.checker.entries import Entry
from lsreport.checker.pages import Run
from lsreport.checker.quantities import Values, true_values
from lsreport.errors import Refusal
from lsreport.loader import rough
from lsreport.loader.vocabulary import header_meanings
from lsreport.xlsx.formulas import Area

_MOST_POINTS, _FEWEST_SHARED, _SHARE = 200, 3, 0.6
_SUM_ROWS = 2  # one of sums and one of means
_NEAR = 3e-3  # as a share: how far their rounding may move a number
_SAME = 1e-9
_ROUGHLY = 0.02  # how far rounding may move a product of deviations, as a share of the largest

type _Points = Counter[tuple[float, float]]


class Points(NamedTuple):
    """A table's two runs of data."""

    x: Run
    y: Run

    @property
    def pairs(self) -> _Points:
        return Counter(zip(self.x.values, self.y.values, strict=True))

    @property
    def area(self) -> Area:
        """With the columns that run on beside them, and their sums."""
        x, start = self.x, self.x.positions[0]
        first, last = sorted((0, self.y.line - x.line))
        last += len([*takewhile(lambda step: x.address(start, last + step) in x.page.entries, count(1))])
        return Area(*x.address(start, first), *x.address(x.positions[-1] + _SUM_ROWS, last))


def changed_copies(data: Points) -> list[Points]:
    """Only beside a table with working of its own. Otherwise the copy is where the work was done, slip and all."""
    x, y = data
    if len(x.entries) > _MOST_POINTS or x.positions != y.positions or not all((*x.entries, *y.entries)):
        return []
    copies = [one for one in _near_copies(data) if _has_products(one, []) or not _has_more_columns(one)]
    return copies if copies and _has_products(data, copies) else []


def _near_copies(data: Points) -> Iterator[Points]:
    x, points, values = data.x, data.pairs, [set(run.values) for run in data]
    least = max(_FEWEST_SHARED, math.ceil(_SHARE * len(x.entries)))
    for across, line, stretch in x.page.stretches(least):
        steps = dict.fromkeys((data.y.line - x.line, 1))
        is_own = line == x.line and stretch[0] <= x.positions[-1] and x.positions[0] <= stretch[-1]
        for step in steps if across == x.across and not is_own else ():
            starts = (x.page.entries.get(x.address(stretch[0], at - x.line)) for at in (line, line + step))
            if not any(one and one.written.value in known for one, known in zip(starts, values, strict=True)):
                continue  # most stretches are columns of working, and this is quick
            first, second = (Run(x.page, across, at, stretch[: 2 * least]) for at in (line, line + step))
            copy = _without_sums(first, second, points)
            is_changed = points != copy.pairs and second.entries[0] is not data.y.entries[0]
            if is_changed and ((points & copy.pairs).total() >= least or _is_rescaled(copy, data)):
                yield copy
                break


def _is_rescaled(copy: Points, data: Points) -> bool:
    """One column is the same, and the other has an offset or other units."""
    if len(copy.x.entries) != len(data.x.entries) or all(a.values != b.values for a, b in zip(copy, data, strict=True)):
        return False
    lines = (rough.trend(a.values, b.values) for a, b in zip(data, copy, strict=True))
    spreads = (max(run.values) - min(run.values) for run in copy)
    is_linear = all(one and one.scatter < 1e-9 * spread for one, spread in zip(lines, spreads, strict=True))
    return is_linear and _has_products(copy, [])


def _without_sums(x: Run, y: Run, points: _Points) -> Points:
    end = len([*takewhile(all, zip(x.entries, y.entries, strict=True))])
    xs, ys = x.values[:end], y.values[:end]
    for row in range(_FEWEST_SHARED, end):
        is_a_total = any(math.isclose(xs[row], of(xs[:row]), rel_tol=_NEAR) for of in (math.fsum, fmean))
        if is_a_total and (xs[row], ys[row]) not in points:
            end = row
            break
    return Points(*(Run(run.page, run.across, run.line, run.positions[:end]) for run in (x, y)))


def _has_more_columns(table: Points) -> bool:
    return table.area.size > (abs(table.y.line - table.x.line) + 1) * (len(table.x.entries) + _SUM_ROWS)


def _has_products(table: Points, others: list[Points]) -> bool:
    """Of its X and Y, or of their deviations, outside the `others`."""
    x, xs, ys = table.x, table.x.values, table.y.values
    origins = (0, 0), (fmean(xs), 0), (fmean(xs), fmean(ys))
    products = [[(a - left) * (b - low) for a, b in zip(xs, ys, strict=True)] for left, low in origins]
    return any(
        {"xy", "xy_dev"} & {id for text in run.headers[:1] for id in header_meanings(text)}
        or any(_is_roughly(run, one) for one in products)
        for run in x.page.runs_at(x.across, x.positions)
        if run.line > x.line and not any(one.area.holds(run.address(x.positions[0])) for one in others)
    )


def _is_roughly(run: Run, values: list[float]) -> bool:
    near = _ROUGHLY * max(map(abs, values))
    return sum(abs(entry.written.value - values[row]) <= near for row, entry in run.filled) >= 0.75 * len(values)


def cells_of(copy: Points, data: Points, truth: Values) -> set[Entry]:
    """Its own, and the results that were worked from it. `truth` is for the first table's `data`."""
    page, area, home = copy.x.page, copy.area, data.area
    cells = set(page.within(area))
    cells.update(worked_from(cells, readers_in({page.name: page})))
    with suppress(Refusal):
        own = true_values(fit_line(Data(*(Variable(Column.of(run.values)) for run in copy))))
        typed = (one for one in page.entries.values() if not one.formula)
        typed = (one for one in typed if _distance(area, one) < _distance(home, one))
        for entry in typed:
            # The two may share a value, and then only its place says whose it is.
            slack = _SAME if entry.address and area.left <= entry.address.column <= area.right else -_SAME
            if _offset(entry, own) < min(_NEAR, _offset(entry, truth) + slack):
                cells.add(entry)
    return cells


def _distance(area: Area, entry: Entry) -> int:
    """Results stand below a table or to its right, so other directions count for more."""
    assert entry.address
    row, column = entry.address
    return max(0, 3 * (area.top - row), row - area.bottom) + max(0, 3 * (area.left - 1 - column), column - area.right)


def _offset(entry: Entry, values: Values) -> float:
    """From the nearest quantity that students write down, as a share of it."""
    common = (id for id, one in values.graph.items() if one.is_common and not one.is_column)
    offsets = (abs(entry.written.value / true - 1) for id in common if (true := values[id]))
    return min(offsets, default=math.inf) if entry.written.figures > 1 else math.inf
