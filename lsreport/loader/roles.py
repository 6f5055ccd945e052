"""What each column of a block is, by its header, its formulas and its numbers: data, a counter, or working."""

import re
from itertools import accumulate, islice, pairwise

from lsreport.loader import rough
from lsreport.loader.blocks import Block, Column
from lsreport.loader.lanes import DATE
from lsreport.loader.relations import MOST_SUMMED, Relations, Role, holds, mean_of
from lsreport.loader.vocabulary import label_meanings, reading

COUNTERS = ("index", "counter", "calendar", "code")


def find_roles(block: Block, rows: list[int]) -> dict[int, Role]:
    """By line. `rows` hold points, and no totals."""
    return _Casting(block, rows).cast()


def are_years(values: list[float]) -> bool:
    return all(1800 < earlier < later < 2200 for earlier, later in pairwise(values))


def _names_a_result(column: Column) -> bool:
    """In words: a letter, such as the c of a concentration, may stand for anything."""
    name = column.header.name
    is_worded = reading(name).ideas and len(name) > 3
    return bool(is_worded) and label_meanings(name) in (("slope",), ("intercept",), ("r_squared",))


class _Casting:
    def __init__(self, block: Block, rows: list[int]) -> None:
        self.lanes, self.columns, self.rows = block.lanes, block.columns, rows
        self.relations = Relations(block, rows)
        self.roles, self.sample = self.relations.find(), self.relations.sample

    def cast(self) -> dict[int, Role]:
        for column in self.columns:
            role = self.roles[column.line]
            role.kind = role.kind or self._counter(column) or self._working(column)
        for column, following in pairwise(self.columns):
            self._find_residuals(column, following)
            self._find_uncertainties(column, following)
        for column in self.columns:
            self._find_repeats(column)
            self._find_code(column)
        return self.roles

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
        if are_years(values) and ("period" in ideas or (is_first and not is_measure)):
            return "calendar"
        goes_round = all(later in (earlier + 1, 1) for earlier, later in pairwise(values))  # quarters, year after year
        if "period" in ideas and (counts or len(steps) == 1 or goes_round or (min(steps) > 0 and values[0] > 1800)):
            return "counter"
        return "counter" if counts and is_first and not is_measure and not 1 < values[0] < 1800 else ""

    def _working(self, column: Column) -> str:
        role, header = self.roles[column.line], column.header
        if header.meaning in ("x", "y"):
            # "X" and an unknown word for "squared".
            squared = (one.header for one in self.columns if one.line in role.square_of and one.line < column.line)
            is_square = any(one.meaning == header.meaning and one.name != header.name for one in squared)
            earlier = (one for one in self.columns if one.line < column.line and one.group == column.group)
            is_a_moment = role.product_of and len(header.name) > 1  # "weight · y"
            is_a_moment = is_a_moment and any(one.header.meaning == "x_dev" for one in earlier)
            return "working" if is_square or is_a_moment else ""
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
        if any(self.roles[line].kind == "estimate" for line in role.square_of):
            return "estimate"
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
        return (has_deviations or has_products) and not self.relations.is_centred(column)

    def _is_a_reading(self, column: Column) -> bool:
        """Though its header names a result: a hillside's slope, a hydraulic gradient, a staff's intercept."""
        values = self.sample[column.line]
        sources = [line for line in self.roles[column.line].made_from if self.roles[line].kind not in COUNTERS]
        is_typed = None not in values and len(set(values)) > 2 and not sources
        return is_typed and sum(map(_names_a_result, self.columns)) == 1

    def _sums_to_nothing(self, column: Column, weights: Column | None = None) -> bool:
        if not 2 < len(self.rows) <= MOST_SUMMED or not any(value and value < 0 for value in self.sample[column.line]):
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
            if holds(self.sample[column.line], mean_of, *repeats):
                for line in before[start:]:
                    self.roles[line].kind = "repeat"
                self.roles[column.line] = Role()
                return
