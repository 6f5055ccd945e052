"""Which rows of two columns are points. Sums, means, results and forecasts often stand right under them."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import islice, takewhile

from lsreport.loader.blocks import Block
from lsreport.loader.lanes import DATA, EMPTY, NUMBER, READABLE, WORD, Lanes
from lsreport.loader.row_labels import RowLabels
from lsreport.loader.row_values import TAIL, RowValues
from lsreport.loader.series import listed
from lsreport.loader.vocabulary import label_meanings

_LONGEST_GAP, _MOST_CHANGES, _LONGEST_TEMPLATE, _MOST_ABOVE = 12, 12, 2000, 6
_HOLDS = {
    "sum": "totals",
    "mean": "means",
    "forecast": "a forecast",
    "result": "results",
    "numbering": "the columns' numbers",
}


@dataclass
class Extent:
    """The table runs from `first` to `last`. Its points are in `rows`; the others lack a reading or are `skipped`."""

    first: int
    last: int
    rows: list[int]
    end: int  # the last row of whatever stands under the points
    skipped: dict[int, str] = field(default_factory=dict)  # what each holds: a key of _HOLDS, or "unused"
    notes: list[str] = field(default_factory=list)
    # Set if the data may as well end at another row: why, and the other readings as (first, last).
    doubt: str = ""
    others: list[tuple[int, int]] = field(default_factory=list)

    @property
    def last_point(self) -> int:
        return self.rows[-1]


def find_extent(block: Block, x: int, y: int) -> Extent:
    if (x, y) not in block.extents:
        rows, end = _filled_rows(block.lanes, x, y, block.top)
        block.extents[x, y] = found = Extent(block.top, end, rows, end)
        if rows:
            _Trimming(block, x, y, found).trim()
    return block.extents[x, y]


def _filled_rows(lanes: Lanes, x: int, y: int, start: int) -> tuple[list[int], int]:
    """The rows with a reading in both columns, down to the next header, label or long gap; and the last row seen."""
    rows: list[int] = []
    end, size = start - 1, 64
    while True:
        kinds = [lanes.kinds(line, start, start + size - 1) for line in (x, y)]
        if not kinds[0].strip(READABLE) and not kinds[1].strip(READABLE):
            rows += range(start, start + size)
            end = start + size - 1
        else:
            for row, one, other in zip(range(start, start + size), *kinds, strict=True):
                if one in DATA and other in DATA:
                    rows.append(row)
                elif row - end > _LONGEST_GAP or (WORD in (one, other) and rows and _ends(lanes, x, y, row, end)):
                    return rows, end
                if one != EMPTY or other != EMPTY:
                    end = row
        start, size = start + size, min(2 * size, 2048)


def _ends(lanes: Lanes, x: int, y: int, row: int, before: int) -> bool:
    """Whether a word ends the table. It is a remark or a slip if the readings go on right after it."""
    kinds = lanes.kind(x, row) + lanes.kind(y, row)
    if kinds == WORD * 2 or any(len(text := lanes.text(line, row)) > 1 and label_meanings(text) for line in (x, y)):
        return True
    after = (lanes.kinds(line, row + 1, row + 3) for line in (x, y))
    goes_on = [one in READABLE and other in READABLE for one, other in zip(*after, strict=True)]
    is_last_point = NUMBER in kinds and all(lanes.kind(line, before) in READABLE for line in (x, y))
    return before < row - 1 or not (is_last_point or (any(goes_on) if NUMBER in kinds else goes_on[0]))


class _Trimming:
    """Takes the rows that are no points off an extent."""

    def __init__(self, block: Block, x: int, y: int, found: Extent) -> None:
        self.lanes, self.x, self.y, self.found, self.rows = block.lanes, x, y, found, found.rows
        self.has_header = bool(block.header_rows)
        group = next(column.group for column in block.columns if column.line == x)
        lines = [column.line for column in block.columns if column.group == group or column.line == y]
        self.labels = RowLabels(block, x, y, lines, len(self.rows))
        self.values = RowValues(
            block.lanes,
            x,
            y,
            [*lines, *(column.line for column in block.columns if column.group == group + 1)],
            self.rows,
            block.top,
        )

    def trim(self) -> None:
        rows, found = self.rows, self.found
        unused = dict.fromkeys(self.labels.unused(rows) if len(rows) <= _LONGEST_TEMPLATE else (), "unused")
        if unused:
            rows[:] = [row for row in rows if row not in unused]
            names = listed([self.lanes.name_position(row) for row in unused])
            found.notes.append(f"The formulas in {names} have no readings to work on, so they are not counted as data.")
        self._skip_first_rows()
        self._doubt_first_total()
        stop, holds = self._first_other_row()
        left_out = dict(found.skipped)
        if stop < len(rows):
            found.last, left_out[rows[stop]] = rows[stop] - 1, holds
            self._doubt_subtotal(stop, holds)
        else:
            self._doubt_last_row()
        self._doubt_forecasts(stop, holds)
        self._doubt_first_rows(rows[:stop])
        found.last = self._last_attempt(rows[stop - 1])
        for row, holds in left_out.items():
            name = self.lanes.name_position(row)
            rest = "it and what follows are" if row > found.last and stop < len(rows) - 1 else "it is"
            found.notes.append(f"{name[0].upper()}{name[1:]} holds {_HOLDS[holds]}, so {rest} not counted as data.")
        found.skipped |= unused
        found.rows = [row for row in rows[:stop] if row not in found.skipped] if found.skipped else rows[:stop]

    def _skip_first_rows(self) -> None:
        """Between the header and the points there may be a row that numbers the columns, or sums and means."""
        rows, skipped = self.rows, self.found.skipped
        if self.has_header and len(rows) > 3 and self.values.numbers_the_columns():
            skipped[rows[0]] = "numbering"
        usual = rows[min(len(rows) // 2 + 1, len(rows) - 1)]
        first = rows[len(skipped) : min(_MOST_ABOVE, len(rows) - 3)]
        said = list(takewhile(bool, (self.labels.says(row, usual) for row in first)))
        while said and said[-1] not in ("sum", "mean"):
            said.pop()
        skipped.update(zip(first, said, strict=False))
        del rows[: len(skipped)]
        self.values.forget()

    def _first_other_row(self) -> tuple[int, str]:
        rows = self.rows
        for index in self._suspects():
            holds = self._said(index) or self._worked_out(index) or self._after_gap(index)
            count = 0 if holds else self.values.forecasts(index)
            if count and self._points_end(index + count, index):
                return index, "forecast"
            if (
                holds == "forecast"
                and not self.labels.label(rows[index], rows[0])
                and not self._points_end(index + 1, index)
            ):
                self.found.skipped[rows[index]] = holds  # a gap in the readings, filled in from the line
            elif holds:
                return index, holds
        return len(rows), ""

    def _suspects(self) -> list[int]:
        """The last rows, and those near a gap, a label or the largest X, which a total would be."""
        rows = self.rows
        found = set(range(len(rows) - TAIL, len(rows)))
        if len(rows) > TAIL:
            xs = self.values.column(self.x)
            odd = [rows[xs.index(max(xs))]]
            for line in self.labels.label_lines:
                changes = re.finditer(r"n+|d+|w+| +|.", self.lanes.kinds(line, rows[0], rows[-1]))
                odd += [rows[0] + change.end() for change in islice(changes, _MOST_CHANGES)]
            found.update(bisect_left(rows, row) + step for row in odd for step in (-2, -1, 0))
        return sorted(index for index in found if 0 < index < len(rows))

    def _points_end(self, index: int, count: int) -> bool:
        """Whether a row is plainly not one more point after the first `count`."""
        rows = self.rows
        if index >= len(rows) or rows[index] > rows[index - 1] + 1 or self._said(index):
            return True
        values = self.values
        return (
            bool(values.summary(index, count, True))
            or values.are_statistics(index, count)
            or (values.is_far(self.x, index, 0.5) and not values.multiplies(index))
        )

    def _said(self, index: int) -> str:
        row = self.rows[index]
        holds = self.labels.says(row, self.rows[(index - 1) // 2])
        if not holds and index > 2 and len(self.rows) - index <= 4 and self.labels.ends_the_count(row):
            return self.values.summary(index, is_set_off=True) or "result"
        return holds

    def _worked_out(self, index: int) -> str:
        """Sums or means that no known label marks. A point can match them by chance, but then more points follow."""
        rows, values, row = self.rows, self.values, self.rows[index]
        captioned = index > 1 and self.labels.is_captioned(row)
        is_named = self.labels.has_new_word(row, rows[index - 1]) or self.labels.may_name_a_result(row)
        is_named = is_named and not self.labels.counts_on(row)
        is_set_off = captioned or is_named or row > rows[index - 1] + 1
        holds = values.summary(index, is_set_off=is_set_off and rows[index - 1] == rows[index - 2] + 1)
        # Totals leave out forecasts, and a student's may miss a row.
        is_far = index >= len(rows) - 2 and any(values.is_far(line, index, 1) for line in (self.x, self.y))
        counts = range(max(4, index - 3), index) if is_far else ()
        if not holds and any(values.summary(index, count) == "sum" for count in counts):
            return "sum"
        if not holds and is_named and index > 2 and (values.are_extremes(index) or values.are_statistics(index, index)):
            return "result"
        if not holds:
            return "sum" if captioned and index > 2 and values.near_sums(index) else ""
        if not is_set_off and not self.lanes.formula(self.y, row) and values.is_counted_in_totals(index):
            return ""
        follows = index + 1 < len(rows) and rows[index + 1] == row + 1 and not self._said(index + 1)
        is_sure = captioned or not follows or (holds == "sum" and index > 5) or values.breaks_pattern(index)
        if holds == "sum" and not is_sure and not self.found.doubt and values.stands_out(index):
            self.found.doubt = f"{self.lanes.name_position(row)} may be a point, or the totals of those before it"
            self.found.others = [(rows[0], rows[index - 1])]
        return (
            holds
            if is_sure or values.are_statistics(index + 1, index) or values.summary(index + 1, index, True)
            else ""
        )

    def _after_gap(self, index: int) -> str:
        """An empty row does not end a table, unless what follows it is unlike the points."""
        rows, values, lanes = self.rows, self.values, self.lanes
        row, before = rows[index], rows[index - 1]
        if row == before + 1 or index < 3 or before - rows[index - 2] == row - before:
            return ""
        if any(self.labels.says(between, before) for between in range(before + 1, min(row, before + TAIL))):
            return "result"
        kinds = (lanes.kinds(line, before + 1, row - 1) for line in (self.x, self.y))
        if not (gap := sum(one == other == EMPTY for one, other in zip(*kinds, strict=True))):
            return ""
        has_new_formula = any(lanes.formula(line, row) and not lanes.formula(line, before) for line in (self.x, self.y))
        if has_new_formula or values.are_statistics(index, index, True) or values.breaks_pattern(index):
            return "result"
        is_table = len(rows) - index > 2
        starts_again = is_table and values.starts_again(index)
        is_far = any(values.is_far(line, index, 2) for line in (self.x, self.y))
        if not self.found.doubt and (starts_again or is_far or gap > 2):
            self.found.doubt = f"the numbers from {lanes.name_position(row)} on may or may not belong to those before"
            self.found.others = [(rows[0], before), *([(row, rows[-1])] if is_table else [])]
        return ""

    def _last_attempt(self, last_point: int) -> int:
        """Half-filled rows right under the last point belong to the table, unless they hold a result."""
        kinds = (self.lanes.kinds(line, last_point + 1, self.found.last) for line in (self.x, self.y))
        for row, pair in enumerate(zip(*kinds, strict=True), last_point + 1):
            if not set(pair) & set(DATA) or (row < last_point + 4 and self.labels.says(row, last_point)):
                return row - 1
        return self.found.last

    def _doubt_first_rows(self, rows: list[int]) -> None:
        """With no header to mark the start, a row or two set apart at the top may be settings or a date."""
        start = next((at for at in (1, 2) if len(rows) > at + 2 and rows[at - 1] + 1 < rows[at] == rows[at + 2] - 2), 0)
        if (
            start
            and not self.has_header
            and all(self.lanes.kind(line, rows[start] - 1) == EMPTY for line in (self.x, self.y))
        ):
            self.found.doubt = f"the numbers before {self.lanes.name_position(rows[start])} may or may not be points"
            self.found.others = [(rows[start], rows[-1])]

    def _doubt_first_total(self) -> None:
        """Statistical tables often start with the whole, under a name such as "All regions" or "World"."""
        rows = self.rows
        if 4 < len(rows) <= _LONGEST_TEMPLATE and not self.found.doubt and self.values.first_is_total():
            self.found.doubt = f"{self.lanes.name_position(rows[0])} may be a point, or the totals of those after it"
            self.found.others = [(rows[1], rows[-1])]

    def _doubt_forecasts(self, stop: int, following: str) -> None:
        """Last points that look worked out from the line, but not beyond doubt, are asked about."""
        rows = self.rows
        for index in range(max(4, stop - 3), stop):
            is_likely = index + self.values.forecasts(index, leniency=15) >= stop or (
                all(map(self.values.is_on_line, range(stop - 1, index - 1, -1)))
                and (following == "forecast" or self.labels.states_count(index))
            )
            if is_likely and not self.found.doubt:
                self.found.doubt = f"{self.lanes.name_position(rows[index])} may be a point, or a forecast"
                self.found.others = [(rows[0], rows[index - 1])]

    def _doubt_subtotal(self, stop: int, holds: str) -> None:
        """More points right under a row of totals make it a subtotal, and the table two."""
        rows, lanes, usual = self.rows, self.lanes, self.rows[stop - 1]
        rest = rows[stop + 1 : stop + 4]
        if holds not in ("sum", "mean") or len(rest) < 3 or rest[-1] - rows[stop] > 4:
            return
        is_alike = all(
            lanes.kind(line, row) == lanes.kind(line, usual) for row in rest for line in self.labels.label_lines
        )
        if (
            is_alike
            and not any(self.labels.says(row, usual) for row in rest)
            and not self.values.are_statistics(stop + 1, stop)
        ):
            last = next((rows[at - 1] for at in range(stop + 2, len(rows)) if self._said(at)), rows[-1])
            self.found.doubt = f"more points follow the {_HOLDS[holds]} in {lanes.name_position(rows[stop])}"
            self.found.others = [(rest[0], last)]

    def _doubt_last_row(self) -> None:
        """Totals with a slip in them, or means rounded like the data, are asked about."""
        index, values = len(self.rows) - 1, self.values
        if index < 5 or self.found.doubt:
            return
        is_total = values.near_sums(index) and any(
            values.chance(line, index, "sum", index) < 1 for line in (self.x, self.y)
        )
        is_total = is_total and (index > 5 or not values.rises(index)) and values.is_far(self.x, index, 1)
        is_mean = values.rises(index) and not values.rises(index + 1) and values.summary(index, is_set_off=True)
        if is_total or is_mean:
            name = self.lanes.name_position(self.rows[-1])
            self.found.doubt = f"{name} may be a point, or the {'totals' if is_total else 'means'} of those before it"
            self.found.others = [(self.rows[0], self.rows[-2])]
