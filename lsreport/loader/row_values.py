"""What a row's numbers show: that they were worked out from the rows above. A row is given by its index in `rows`."""

from collections.abc import Iterator
from itertools import pairwise
from math import fsum, prod

from lsreport.loader import rough
from lsreport.loader.lanes import NUMBER, WORD, Lanes

TAIL = 40  # only so many rows at the end of a long table are looked at one by one
_FITTED_ROWS = 2000
_EXACT = 0.01  # the chance that is allowed for an exact match
_REACH = 30


class RowValues:
    def __init__(self, lanes: Lanes, x: int, y: int, lines: list[int], rows: list[int], top: int) -> None:
        self.lanes, self.x, self.y, self.rows, self.top = lanes, x, y, rows, top
        self.others = [line for line in lines if line not in (x, y)][:10] if len(rows) <= _FITTED_ROWS else []
        self._columns: dict[int, list[float]] = {}
        self._head_sums: dict[int, float] = {}
        self._extras: dict[int, list[float]] = {}

    def column(self, line: int) -> list[float]:
        if line not in self._columns:
            self._columns[line] = values = self.lanes.numbers(line, self.rows)
            self._head_sums[line] = sum(values[:-TAIL])
        return self._columns[line]

    def forget(self) -> None:
        """After rows have been taken off the top."""
        self._columns.clear()
        self._extras.clear()

    def _sum_above(self, line: int, index: int) -> float:
        values = self.column(line)
        head = max(0, len(values) - TAIL)
        return self._head_sums[line] + sum(values[head:index]) if index >= head else sum(values[:index])

    def _unpaired(self, line: int) -> list[float]:
        """Readings whose partner is missing. A spreadsheet's SUM takes them in."""
        if line not in self._extras:
            lacking = (
                sorted({*range(self.top, self.rows[-1])} - {*self.rows})
                if self.rows[-1] - self.top >= len(self.rows)
                else []
            )
            self._extras[line] = [
                value for row in lacking[:TAIL] if (value := self.lanes.number(line, row)) is not None
            ]
        return self._extras[line]

    def chance(self, line: int, index: int, kind: str, count: int) -> float:
        """The chance that a reading would be this near the sum or mean of the first `count`; 1 if it is not near."""
        values, written = self.column(line), self.column(line)[index]
        if self.lanes.kind(line, self.rows[index]) != NUMBER:
            return 1
        chance = 1.0
        for extras in ([], self._unpaired(line)):
            true = (self._sum_above(line, count) + sum(extras)) / (count + len(extras) if kind == "mean" else 1)
            if rough.equal(written, true) or abs(written - true) < 1e-12 * abs(values[0]):
                return _EXACT
            if rough.shows(written, true, 2):
                above = values[max(0, count - TAIL) : count]
                grain = 10.0 ** -max(map(rough.places, (written, *above)))
                if kind == "mean" and abs(written - true) > 0.51 * grain:
                    continue  # 153.9 among readings like 153.91
                is_finer = rough.places(written) > max(map(rough.places, above))
                chance = min(
                    chance, 0.5, grain / (max(above) - min(above) or grain) * (0.02 if is_finer or kind == "sum" else 4)
                )
        return chance

    def summary(self, index: int, count: int = 0, is_set_off: bool = False) -> str:
        """Either "sum" or "mean" if it holds those of the three or more points above, and else nothing."""
        count = count or index
        for kind in ("sum", "mean") if count >= 3 else ():
            holds = self._holds(kind, index, count, is_set_off)
            if holds and (kind == "mean" or is_set_off or not self._is_worked_as_a_point(index)):
                return kind
        return ""

    def _holds(self, kind: str, index: int, count: int, is_set_off: bool) -> bool:
        x, y = (self.chance(line, index, kind, count) for line in (self.x, self.y))
        is_unlikely = max(x, y) < 1 and (is_set_off or x * y <= 2 * _EXACT**2)
        if is_unlikely and len(set(self.column(self.x)[: min(count, TAIL)])) > 1:
            return True
        # A student's sums may have slips. The other columns then tell.
        if min(x, y) == 1 and not self.near_sums(index):
            return False
        agreeing = (x < 1) + (y < 1) + sum(self.chance(line, index, kind, count) < 1 for line in self.others)
        if agreeing >= 2 and self.breaks_pattern(index):
            return True
        if kind == "sum" and self.near_sums(index) and self._adds_up_the_working(index):
            return True
        return kind == "sum" and min(x, y) < 1 and (agreeing >= 4 or (count >= 5 and self._is_no_point(index)))

    def _is_no_point(self, index: int) -> bool:
        """Near the sums, but far off the line. On a line through the origin, a far point is near the sums too."""
        xs, ys = self.column(self.x), self.column(self.y)
        is_far_out = index <= _FITTED_ROWS and self.near_sums(index) and self.is_far(self.x, index, 2)
        line = rough.trend(xs[:index], ys[:index]) if is_far_out else None
        return bool(line and abs(ys[index] - line.at(xs[index])) > abs(ys[index]) / 2)

    def near_sums(self, index: int) -> bool:
        return all(self._is_near_its_sum(line, index) for line in (self.x, self.y))

    def _is_near_its_sum(self, line: int, index: int) -> bool:
        true = self._sum_above(line, index)
        return abs(self.column(line)[index] - true) <= 0.25 * abs(true)

    def numbers_the_columns(self) -> bool:
        """Whether the first row counts 1, 2, 3… across the table, and is plainly no point."""
        lines = sorted({self.x, self.y, *self.others})
        numbered = [line for line in lines if self.lanes.kind(line, self.rows[0]) == NUMBER]
        counts = [self.lanes.number(line, self.rows[0]) for line in numbered]
        if len(counts) < 3 or not any(counts == [*range(start, start + len(counts))] for start in (1, 2)):
            return False
        restarts = any(self.column(line)[1:4] == [1, 2, 3] for line in numbered)
        worked = (line for line in self.others if self._rules(line, 1) & self._rules(line, 2))
        return restarts or any(not self._rules(line, 0) for line in worked) or self._is_unlike_the_rest()

    def _is_unlike_the_rest(self) -> bool:
        columns = [self.column(line)[:TAIL] for line in (self.x, self.y, *self.others)]
        return sum(min(rest) - first > 2 * (max(rest) - min(rest)) for first, *rest in columns) > 1

    def _rules(self, line: int, index: int) -> set[int]:
        """Which of x·y, x² and y² a cell holds."""
        value = self.column(line)[index]
        return {rule for rule, true in enumerate(self._products(index)) if value and rough.shows(value, true)}

    def _products(self, index: int) -> tuple[float, ...]:
        x, y = (self.column(line)[index] for line in (self.x, self.y))
        return x * y, x * x, y * y

    def first_is_total(self) -> bool:
        columns = [self.column(line) for line in (self.x, self.y)]
        return all(min(values) >= 0 < values[0] and rough.equal(values[0], fsum(values[1:])) for values in columns)

    def stands_out(self, index: int) -> bool:
        """Whether both its numbers are well above those of the next rows, as a subtotal's are."""
        columns = [self.column(line)[index : index + 3] for line in (self.x, self.y)]
        return all(len(values) == 3 and values[0] > 1.5 * max(values[1:]) > 0 for values in columns)

    def breaks_pattern(self, index: int) -> bool:
        """Whether most of the columns that were x·y or a square in the rows above stop being so."""
        kept = [rough.is_shortened(self.column(line)[index], product) for line, product in self._working(index)]
        return 2 * sum(kept) < len(kept)

    def _is_worked_as_a_point(self, index: int) -> bool:
        """A formula that was filled down into the totals shows nothing."""
        if self._has_exact_sums(index) or any(self.lanes.formula(line, self.rows[index]) for line in (self.x, self.y)):
            return False
        return any(self._working(index)) and not self.breaks_pattern(index)

    def is_counted_in_totals(self, index: int) -> bool:
        return any(map(self._has_exact_sums, range(index + 1, min(index + TAIL, len(self.rows)))))

    def _has_exact_sums(self, index: int) -> bool:
        return all(rough.equal(self.column(line)[index], self._sum_above(line, index)) for line in (self.x, self.y))

    def _adds_up_the_working(self, index: int) -> bool:
        """Where X doubles from row to row, each point is near the sums. Its products are not, even with a slip."""
        votes = 0
        for line, product in self._working(index):
            value = self.column(line)[index]
            is_nearer = abs(value - self._sum_above(line, index)) < abs(value - product)
            votes += (is_nearer and self._is_near_its_sum(line, index)) - rough.is_shortened(value, product)
        return votes > 0

    def _working(self, index: int) -> Iterator[tuple[int, float]]:
        """Each column that is x·y or a square in most rows above, and what it would hold if this were a point."""
        above = sorted({at for at in (0, 1, 2, index - 3, index - 2, index - 1) if 0 <= at < index})
        products = [self._products(at) for at in above]
        for line in (line for line in self.others if self.lanes.kind(line, self.rows[index]) == NUMBER):
            cells = [(value, row) for at, row in zip(above, products, strict=True) if (value := self.column(line)[at])]
            held = [sum(rough.is_shortened(value, row[rule]) for value, row in cells) for rule in range(3)]
            if max(held) >= max(2, len(cells) / 2):
                yield line, self._products(index)[held.index(max(held))]

    def are_statistics(self, index: int, count: int, is_set_off: bool = False) -> bool:
        """Whether both numbers in a row can be worked out from the first `count` points."""
        if count > _FITTED_ROWS:
            return False
        xs, ys = self.column(self.x)[:count], self.column(self.y)[:count]
        if not (line := rough.trend(xs, ys)):
            return False
        known = [count, line.slope, line.intercept, fsum(x * y for x, y in zip(xs, ys, strict=True))]
        for values in (xs, ys):
            total, squares = fsum(values), fsum(value * value for value in values)
            spread = max(squares - total * total / count, 0)
            known += [total, total / count, squares, total * total]
            known += [(spread / divisor) ** power for divisor in (count, count - 1) for power in (1, 0.5)]
        pair = [self.column(each)[index] for each in (self.x, self.y)]
        is_telling = is_set_off or max(map(rough.figures, pair)) > 2  # small whole numbers match something by chance
        return is_telling and all(any(rough.shows(written, true) for true in known) for written in pair)

    def are_extremes(self, index: int) -> bool:
        """Whether it holds the largest of both columns, or the smallest, or their medians."""
        columns = [(self.column(line)[index], sorted(self.column(line)[:index])) for line in (self.x, self.y)]
        places = ((0, 0), (-1, -1), ((index - 1) // 2, index // 2))
        return any(
            all(rough.equal(value, (above[low] + above[high]) / 2) for value, above in columns) for low, high in places
        )

    def forecasts(self, index: int, leniency: float = 1) -> int:
        """How many rows from here on lie on the line of those above, more closely than readings would by chance."""
        xs, ys = self.column(self.x), self.column(self.y)
        if not 3 <= index <= _FITTED_ROWS:
            return 0
        is_bare = self._lacks_working(index) or (leniency > 1 and self._is_left_out_of_totals(index))
        # An unknown's X, read off the line, has the extra decimals where a forecast's Y does.
        is_finer, is_unknown = (
            rough.places(values[index]) > more + max(map(rough.places, values[max(0, index - TAIL) : index]))
            for values, more in ((ys, 0), (xs, 1))
        )
        is_finer |= is_unknown
        line = rough.trend(xs[:index], ys[:index]) if is_bare or is_finer or index < TAIL else None
        if not line or line.scatter <= 1e-9 * max(map(abs, ys)):
            return int(leniency > 1 and is_bare and line is not None and rough.equal(ys[index], line.at(xs[index])))
        grain = max(10.0 ** -max(map(rough.places, ys[index - 2 : index + 2])), 1e-9 * line.scatter)
        grain = abs(line.slope) * 10.0 ** -rough.places(xs[index]) if is_unknown else grain
        # A forecast from a rounded slope is a little off the line.
        tolerance = max(grain, line.scatter / 30) if is_finer or is_bare else grain / 2
        count = 0
        while index + count < len(xs) and abs(ys[index + count] - line.at(xs[index + count])) <= tolerance:
            count += 1
        is_plain = not (is_finer or is_bare)
        if is_plain and (
            self.others or max(map(rough.places, ys[index : index + count]), default=0) > rough.places(ys[index])
        ):
            return 0  # a reading that happens to lie on the line, with true forecasts after it
        misses = (max(abs(ys[at] - line.at(xs[at])), grain / 2) for at in range(index, index + count))
        chance = prod(miss / line.scatter for miss in misses)
        # Means lie on the line too, so with no other sign it takes three rows.
        return count if chance < leniency * (0.1 if is_bare else 0.01 if is_finer else 1e-5 * (count > 2)) else 0

    def is_on_line(self, index: int) -> bool:
        """Whether it is exactly on the line of the scattered points above."""
        xs, ys = self.column(self.x), self.column(self.y)
        line = rough.trend(xs[:index], ys[:index]) if index <= _FITTED_ROWS else None
        return bool(line and abs(ys[index] - line.at(xs[index])) < 1e-7 * line.scatter - 1e-13 * abs(ys[index]))

    def _is_left_out_of_totals(self, index: int) -> bool:
        """Totals that are merely near would be as near with the row counted."""
        return any(
            any(self.chance(line, later, kind, index) < 1 for line in (self.x, self.y) for kind in ("sum", "mean"))
            and self.summary(later, index)
            for later in range(index + 1, min(index + 4, len(self.rows)))
        )

    def _lacks_working(self, index: int) -> bool:
        """Columns further left than a counter, or past a column of names, are another table's and end where it does."""
        lanes, row, high = self.lanes, self.rows[index], max(self.x, self.y)
        own = (line for line in self.others if line >= min(self.x, self.y) - 1)
        own = (line for line in own if all(lanes.kind(one, row - 1) != WORD for one in range(high + 1, line)[:_REACH]))
        return [lanes.kinds(line, row - 1, row) for line in own].count(NUMBER + " ") > 1

    def rises(self, stop: int) -> bool:
        return all(one < other for one, other in pairwise(self.column(self.x)[max(0, stop - TAIL) : stop]))

    def multiplies(self, index: int) -> bool:
        """Whether X has about doubled at each of the last steps, as in a series of dilutions."""
        steps = pairwise(self.column(self.x)[max(0, index - 3) : index + 1])
        return all(0 < 1.5 * before <= after <= 3.5 * before for before, after in steps)

    def starts_again(self, index: int) -> bool:
        xs = self.column(self.x)
        return xs[index : index + 3] == xs[:3] or (self.rises(index) and xs[index] <= xs[1])

    def is_far(self, line: int, index: int, spans: float) -> bool:
        """Whether it lies further from the values above than so many times their range."""
        above = self.column(line)[:index]
        low, high = min(above), max(above)
        return high > low and not low - spans * (high - low) <= self.column(line)[index] <= high + spans * (high - low)
