"""A slip in a column that was worked out and then fitted, such as 1/T or a reading less its blank.

The column is the data, so the line is right for it. Only a person can say what the cell should have been.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from lsreport.checker.entries import REVIEW, Entry
from lsreport.checker.marks import Mark
from lsreport.checker.messages import held
from lsreport.checker.pages import Run
from lsreport.loader import rough
from lsreport.xlsx.formulas import moved

_FEWEST, _MOST = 5, 200  # points
_MOST_REPEATS = 6
_OFF_THE_LINE = 4  # times the scatter of the other points


def odd_readings(x: Run, y: Run) -> Iterator[Mark]:
    if not (_FEWEST <= len(x.entries) <= _MOST and all(x.entries) and all(y.entries)):
        return
    for axis, run in (("x", x), ("y", y)):
        for row, why in (*_by_formula(run), *_by_value(run, (x.line, y.line)), *_by_mean(run))[:1]:
            entry = run.filled[row][1]
            if _is_off_the_line(x, y, row):
                message = held(f"{entry.address} {why}, and its point is far from the line of the others.")
                written = entry.written
                mark = Mark(axis, REVIEW, axis.upper(), entry.sheet, entry.address, row, written.value, written.text)
                yield mark._replace(message=message, formula=entry.formula, symbol=axis)


def _by_formula(run: Run) -> Iterator[tuple[int, str]]:
    """The first row is often worked differently on purpose."""
    shapes = [_as_in_the_last(entry, run.filled[-1][1]) for _, entry in run.filled]
    yield from ((row, "is not worked out as the other readings are") for row in _odd_one_out(shapes) if row)


def _odd_one_out(values: Sequence[object]) -> list[int]:
    """The row that alone differs from the rest, unless they are all empty or zero."""
    ((usual, count),) = Counter(values).most_common(1)
    return [row for row, value in enumerate(values) if value != usual] if usual and count == len(values) - 1 else []


def _as_in_the_last(entry: Entry, last: Entry) -> str:
    at, to = entry.address, last.address
    return moved(entry.formula, to.row - at.row, to.column - at.column) if entry.formula and at and to else ""


def _by_value(run: Run, data_lines: tuple[int, int]) -> Iterator[tuple[int, str]]:
    """Typed values that are those of the column before, less one constant, in every row but one."""
    before = Run(run.page, run.across, run.line - 1, run.positions)
    if before.line in data_lines or not all(before.entries) or before.counts:
        return
    steps = [round(one - other, 9) for one, other in zip(run.values, before.values, strict=True)]
    yield from ((row, "is not corrected as the other readings are") for row in _odd_one_out(steps))


def _by_mean(run: Run) -> Iterator[tuple[int, str]]:
    """Typed values that are the mean of the few columns before, in every row but one."""
    repeats: list[list[float]] = []
    for line in range(run.line - 1, run.line - 1 - _MOST_REPEATS, -1):
        if not all((before := Run(run.page, run.across, line, run.positions)).entries):
            return
        repeats.append(before.values)
        means = (sum(readings) / len(repeats) for readings in zip(*repeats, strict=True))
        odd = [row for (row, one), mean in zip(run.filled, means, strict=True) if not one.written.agreement(mean, 2)]
        if len(odd) == 1 < len(repeats):
            yield odd[0], "is not the mean of its readings"


def _is_off_the_line(x: Run, y: Run, row: int) -> bool:
    xs, ys = (run.values for run in (x, y))
    line = rough.trend(*([*values[:row], *values[row + 1 :]] for values in (xs, ys)))
    return bool(line and abs(ys[row] - line.at(xs[row])) > _OFF_THE_LINE * line.scatter)
