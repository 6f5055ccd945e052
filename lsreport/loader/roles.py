"""What each column of a block is, by its header, its formulas and its numbers: data, a counter, or working."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate, combinations, islice, pairwise

from lsreport.loader import rough
from lsreport.loader.blocks import Block, Column
from lsreport.loader.lanes import DATE
from lsreport.loader.row_labels import PREDICTING
from lsreport.loader.step_deviations import code_between
from lsreport.loader.vocabulary import label_meanings, reading
from lsreport.xlsx.formulas import functions

COUNTERS = ("index", "counter", "calendar", "code")
_SAMPLED_ROWS, _MOST_COMPARED, _MOST_SUMMED = 12, 14, 2000
_ROUNDED_FACTORS = 0.005  # how far off a product may look when its factors are shown rounded
_ROUNDED_MEAN = 0.05  # how far a rounded mean may leave deviations from summing to nothing
_RULES: tuple[Callable[[float, float], float], ...] = (
    lambda a, b: a - b,
    lambda a, b: b - a,
    lambda a, b: a / b if b else 0,
    lambda a, b: b / a if a else 0,
)
Values = list[float | None]


@dataclass
class Role:
    """`kind` is empty for plain data, or a key of `pairs.AGAINST`. Two columns may be alike, hence sets of lines."""

    kind: str = ""
    product_of: list[set[int]] = field(default_factory=list)
    square_of: set[int] = field(default_factory=set)
    deviation_of: set[int] = field(default_factory=set)
    is_centred: bool = False  # whether it is a deviation from the mean, as against from any other value
    code_of: set[int] = field(default_factory=set)  # those that it is a step deviation of, as (x − 35)/5 is
    made_from: set[int] = field(default_factory=set)  # all that it is a function of
    line_of: set[int] = field(default_factory=set)  # those that it is an exact straight line of
    combines: bool = False  # whether it takes two of them at once


def find_roles(block: Block, rows: list[int]) -> dict[int, Role]:
    """By line. `rows` hold points, and no totals."""
    return _Casting(block, rows).cast()


def _holds(values: Values, rule: Callable[..., float], *inputs: Values, is_by_hand: bool = False) -> bool:
    """Whether the rule gives most of the values. A student's column has slips, and 0 and 1 prove nothing."""
    right: set[tuple[float | None, ...]] = set()
    wrong = 0
    for value, *given in zip(values, *inputs, strict=True):
        if value is not None and None not in given:
            true, has_decimals = rule(*given), bool(value % 1)
            is_near = is_by_hand and has_decimals and abs(value - true) < _ROUNDED_FACTORS * abs(true)
            is_short = is_by_hand and rough.figures(value) > 1 and rough.is_shortened(value, true)
            if is_near or is_short or rough.shows(value, true, 3 - has_decimals):
                right.update([] if value in (0, 1) else [tuple(given)])
            elif (wrong := wrong + 1) > len(values) // 3:
                return False
    return len(right) > max(1, 2 * wrong)


def _mean(*values: float) -> float:
    return sum(values) / len(values)


def _names_a_result(column: Column) -> bool:
    """In words: a letter, such as the c of a concentration, may stand for anything."""
    name = column.header.name
    is_worded = reading(name).ideas and len(name) > 3
    return bool(is_worded) and label_meanings(name) in (("slope",), ("intercept",), ("r_squared",))


class _Casting:
    def __init__(self, block: Block, rows: list[int]) -> None:
        self.lanes, self.columns, self.rows = block.lanes, block.columns, rows
        self.roles = {column.line: Role() for column in self.columns}
        self.sample = {line: [self.lanes.number(line, row) for row in rows[:_SAMPLED_ROWS]] for line in self.roles}

    def cast(self) -> dict[int, Role]:
        for column in self.columns[: 10 * _MOST_COMPARED]:
            # Working is made from the data, which come early in their table or in the one before.
            near = [other for other in self.columns if other is not column and abs(other.group - column.group) < 3]
            near = sorted(near, key=lambda other: abs(other.group - column.group + 0.1))[:_MOST_COMPARED]
            self._compare_with_each(column, [other.line for other in near])
            self._compare_with_pairs(column, [other.line for other in near])
            self._read_formula(column)
        for column in self.columns:
            role = self.roles[column.line]
            role.made_from.update(*[self.roles[line].made_from - {column.line} for line in role.made_from])
            role.kind = role.kind or self._counter(column) or self._working(column)
        for column, following in pairwise(self.columns):
            self._find_residuals(column, following)
            self._find_uncertainties(column, following)
        for column in self.columns:
            self._find_repeats(column)
            self._find_code(column)
        return self.roles

    def _compare_with_each(self, column: Column, others: list[int]) -> None:
        values, role = self.sample[column.line], self.roles[column.line]
        for other in others:
            if _holds(values, lambda value: value * value, self.sample[other], is_by_hand=True):
                role.square_of.add(other)
                role.made_from.add(other)
            pairs = [(x, y) for x, y in zip(self.sample[other], values, strict=True) if x is not None and y is not None]
            xs, ys = [x for x, _ in pairs], [y for _, y in pairs]
            if other > column.line:
                continue
            if self._runs_along(values, self.sample[other]):
                role.made_from.add(other)
                role.combines = True
            if len(pairs) < 3 or not (line := rough.trend(xs, ys)):
                continue
            # Straight to its last decimal, which must be far finer than readings could be.
            grain, spread = 10.0 ** -max(map(rough.places, ys)), max(ys) - min(ys)
            shifts = [y - x for x, y in pairs]
            is_shifted = max(shifts) - min(shifts) < max(min(1.01 * grain, spread / 200), 1e-9 * spread)
            if is_shifted and min(self.lanes.numbers(column.line, self.rows[:_MOST_SUMMED])) < 0:
                role.deviation_of.add(other)
            if min(ys) < 0 < max(ys) and self._is_less_its_mean(values, other):
                role.deviation_of.add(other)
                role.is_centred = True
            if len(pairs) > 3 and line.scatter < min(grain, 0.01) and self._holds_scores(column):
                role.deviation_of.add(other)
            is_straight = len(pairs) > 3 and line.scatter < max(min(grain / 2, spread / 10_000), 1e-9 * spread)
            code = None if column.header.unit else code_between(xs, ys)
            if code and code.origin and (min(ys) < 0 or code.step != 1):
                role.code_of.add(other)
            if other in role.deviation_of or is_straight:
                role.made_from.add(other)
                role.line_of.add(other)
        role.is_centred |= bool(role.deviation_of) and self._is_centred(column)

    def _is_less_its_mean(self, values: Values, line: int) -> bool:
        """Unless it is a column of residuals, whose own mean is nothing."""
        readings = self.lanes.numbers(line, self.rows[:_MOST_SUMMED])
        mean = _mean(*readings)
        is_off_centre = abs(mean) > _ROUNDED_MEAN * max(map(abs, readings))
        return is_off_centre and _holds(values, lambda value: value - mean, self.sample[line], is_by_hand=True)

    def _is_centred(self, column: Column) -> bool:
        values = self.lanes.numbers(column.line, self.rows)
        return abs(sum(values)) < _ROUNDED_MEAN * sum(map(abs, values))

    def _holds_scores(self, column: Column) -> bool:
        """Standard scores have a mean of 0 and a deviation of 1, by n or by n − 1."""
        values = self.lanes.numbers(column.line, self.rows[:_MOST_SUMMED])
        squares, count = math.sumprod(values, values), len(values)
        return abs(sum(values)) < 0.01 * count and 0.98 * (count - 1) < squares < 1.02 * count

    def _runs_along(self, values: Values, source: Values) -> bool:
        """Whether it is the other's running total, change or moving average."""

        def earlier(column: Values, steps: int) -> Values:
            return [None] * min(steps, len(column)) + column[: max(0, len(column) - steps)]

        if _holds(values, float.__add__, earlier(values, 1), source) or _holds(
            values, float.__sub__, source, earlier(source, 1)
        ):
            return True
        windows = (range(lag, lag + width) for width in (2, 3, 4, 5) for lag in (0, 1)) if values[0] is None else ()
        return any(_holds(values, _mean, *(earlier(source, step) for step in window)) for window in windows)

    def _compare_with_pairs(self, column: Column, others: list[int]) -> None:
        values, role = self.sample[column.line], self.roles[column.line]
        for lines in combinations(() if role.square_of else others, 2):
            inputs = [self.sample[line] for line in lines]
            # Of three columns bound by one rule, the last was worked out from the others.
            is_last = column.line > max(lines)
            if (is_last or column.header.meaning == "xy") and _holds(values, float.__mul__, *inputs, is_by_hand=True):
                role.product_of.append({*lines})
            elif not (is_last and any(_holds(values, rule, *inputs) for rule in _RULES)):
                continue
            role.made_from.update(lines)
            role.combines = True

    def _read_formula(self, column: Column) -> None:
        role, row = self.roles[column.line], self.rows[:2][-1]
        formula = self.lanes.formula(column.line, row)
        spans = [lines for lines, rows in self.lanes.used_by(formula) if row in rows]
        used = {line for lines in spans for line in self.roles if line in lines and line != column.line}
        # A moving average or a forecast may look only at earlier rows.
        late = self.lanes.used_by(self.lanes.formula(column.line, self.rows[:_SAMPLED_ROWS][-1]))
        before = {
            line for lines, rows in late for line in self.roles if line in lines and 1 < len(rows) < len(self.rows) - 1
        }
        role.made_from |= used | (before - {column.line})
        role.combines |= len(used) > 1 or bool(before - {column.line})
        if PREDICTING.intersection(functions(formula)):
            role.kind = "estimate"

    def _counter(self, column: Column) -> str:
        header, sample = column.header, self.sample[column.line]
        known = [(row, value) for row, value in zip(self.rows, sample, strict=False) if value is not None]
        values = [value for _, value in known]
        if header.meaning in ("x", "y") or "freedom" in reading(header.name).ideas:
            return ""
        if self.lanes.kind(column.line, self.rows[0]) == DATE:
            return "calendar"
        if len(values) > 2 and {*values} == {self.lanes.number(column.line, self.rows[-1])}:
            return "constant"
        if len(values) < 2 or any(value % 1 for value in values):
            return ""
        steps = {later - earlier for earlier, later in pairwise(values)}
        # A row that lacks a reading still has its number.
        counts = all(1 <= b - a <= q - p for (p, a), (q, b) in pairwise(known))
        is_first = all(other.line >= column.line or other.group != column.group for other in self.columns)
        ideas = reading(header.name).ideas
        if header.meaning == "index":
            lists = is_first and len(header.name) > 1 and (min(steps) > 0 or values[0] == 1 or "ID" in header.name)
            return "index" if counts or lists else ""
        is_measure = header.unit or "measure" in ideas
        are_years = min(steps) > 0 and values[0] > 1800 and values[-1] < 2200
        if are_years and ("period" in ideas or (is_first and not is_measure)):
            return "calendar"
        goes_round = all(later in (earlier + 1, 1) for earlier, later in pairwise(values))  # quarters, year after year
        if "period" in ideas and (counts or len(steps) == 1 or goes_round or (min(steps) > 0 and values[0] > 1800)):
            return "counter"
        return "counter" if counts and is_first and not is_measure and not 1 < values[0] < 1800 else ""

    def _working(self, column: Column) -> str:
        role, header = self.roles[column.line], column.header
        if header.meaning in ("x", "y"):
            return ""
        if "error" in reading(header.name).ideas and self._is_worked_on(column):
            return "derived" if role.made_from else ""
        if header.meaning in ("fitted", "residual"):
            # Words alone can mislead: "Estimated cost" and "E" may well be data.
            values = [value for value in self.sample[column.line] if value] or [0]
            is_residual = header.meaning == "residual" and (min(values) < 0 < max(values) or len(header.name) > 1)
            return "estimate" if role.made_from or is_residual else "derived"
        if header.meaning not in ("", "index", "w"):
            is_own_symbol = (
                len(header.name.replace("_", "")) <= 2 and header.unit and not role.made_from
            )  # dx (cm), a_x (m/s²)
            if header.meaning in ("sigma", "other"):
                return "derived" if is_own_symbol else "estimate"
            return "" if is_own_symbol else "working"
        if _names_a_result(column) and not self._is_a_reading(column):
            return "estimate"
        if role.made_from and any(self.roles[line].deviation_of for line in role.made_from):
            return "deviation"
        if role.square_of:
            has_products = any(other.product_of or other.deviation_of for other in self.roles.values())
            return "derived" if has_products else "transform"
        first, second, *_ = *self.sample[column.line], None
        is_change = "%" in header.text or "change" in reading(header.name).ideas
        if first is None and (is_change or second is None) and column not in self.columns[:2]:
            return "derived"  # it needs earlier rows, as a rate of growth or a moving average does
        is_long = any(value and rough.figures(value) > 7 for value in self.sample[column.line])
        if is_long and not role.deviation_of and self._sums_to_nothing(column):
            return "estimate"
        return "deviation" if role.deviation_of else "derived" if role.combines else ""

    def _is_worked_on(self, column: Column) -> bool:
        """An instrument's error may be the Y. Residuals sum to nothing, and have no deviations or products."""
        roles = self.roles.values()
        squared = {line for role in roles for line in role.square_of} - {column.line}
        has_deviations = any(role.is_centred and column.line in role.deviation_of for role in roles)
        has_products = any(column.line in one and one & squared for role in roles for one in role.product_of)
        return (has_deviations or has_products) and not self._is_centred(column)

    def _is_a_reading(self, column: Column) -> bool:
        """Though its header names a result: a hillside's slope, a hydraulic gradient, a staff's intercept."""
        values = self.sample[column.line]
        sources = [line for line in self.roles[column.line].made_from if self.roles[line].kind not in COUNTERS]
        is_typed = None not in values and len(set(values)) > 2 and not sources
        return is_typed and sum(map(_names_a_result, self.columns)) == 1

    def _sums_to_nothing(self, column: Column, weights: Column | None = None) -> bool:
        if not 2 < len(self.rows) <= _MOST_SUMMED or not any(value and value < 0 for value in self.sample[column.line]):
            return False
        # A last residual near zero lies on the line, and may have been set aside as a forecast.
        rows = [*self.rows, *range(self.rows[-1] + 1, min(column.run.stop, self.rows[-1] + 4))]
        values = self.lanes.numbers(column.line, rows)
        if weights:
            values = [a * b for a, b in zip(values, self.lanes.numbers(weights.line, rows), strict=True)]
        sums = islice(accumulate(values), len(self.rows) - 1, None)
        return min(map(abs, sums)) < 1e-8 * sum(map(abs, values))

    def _find_residuals(self, column: Column, following: Column) -> None:
        """Residuals sum to nothing, and owe nothing to the fitted values before them."""
        if {column.header.meaning, following.header.meaning} & {"x", "y"}:
            return
        is_named = column.header.meaning == "fitted" and self.roles[following.line].kind == "estimate"
        if is_named or (self._sums_to_nothing(following) and self._sums_to_nothing(following, column)):
            self.roles[column.line].kind = self.roles[following.line].kind = "estimate"

    def _find_uncertainties(self, column: Column, following: Column) -> None:
        """ "ΔV" after "V" is its uncertainty if it is small and rough, and not V less a starting value."""
        name, role = column.header.name, self.roles[following.line]
        if name and re.fullmatch(rf"[Δ∆δσdus±][ _(]?{re.escape(name)}\)?", following.header.name) and not role.line_of:
            largest = max(abs(value or 0) for value in self.sample[column.line])
            errors = [value for value in self.sample[following.line] if value is not None]
            if all(0 < error < largest / 4 and rough.figures(error) <= 2 for error in errors):
                role.kind = "estimate"

    def _find_code(self, column: Column) -> None:
        """Periods are numbered 1, 2, 3 or -2, -1, 0, 1, 2 so as to be X, wherever that column stands."""
        header, values = column.header, [value for value in self.sample[column.line] if value is not None]
        steps = {later - earlier for earlier, later in pairwise(values)}
        before = [other for other in self.columns if other.line < column.line and other.group == column.group]
        if len(values) < 4 or not before or header.unit or header.meaning in ("x", "y"):
            return
        periods = [other for other in before if self.roles[other.line].kind == "calendar"]
        is_centred = steps in ({1}, {2}) and values[0] == -(len(self.rows) - 1) * min(steps) / 2
        counts = values[0] in (0, 1) and steps == {1}
        follows_years = any(other.line in self.roles[column.line].line_of for other in periods)  # "Years since 1990"
        is_named = header.name == "t" or reading(header.name).ideas & {"period", "code"}
        if (is_centred or counts or follows_years) if is_named else periods and (is_centred or (counts and before[1:])):
            self.roles[column.line].kind = "code"
            for other in periods:
                self.roles[other.line].kind = "counter"

    def _find_repeats(self, column: Column) -> None:
        """If it is the mean of the columns just before it, it is the reading and they are its repeats."""
        before = [other.line for other in self.columns if other.line < column.line and other.group == column.group]
        for start in range(max(1, len(before) - 10), len(before) - 1):
            repeats = [self.sample[line] for line in before[start:]]
            if _holds(self.sample[column.line], _mean, *repeats):
                for line in before[start:]:
                    self.roles[line].kind = "repeat"
                self.roles[column.line] = Role()
                return
