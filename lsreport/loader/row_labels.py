"""What a sheet says that a row holds, in labels and formulas: "sum", "mean", "forecast", "result", or "" for a point.

`usual` is always a row of data, to compare with.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from lsreport.loader import rough
from lsreport.loader.blocks import Block, labels_point_left
from lsreport.loader.lanes import DATA, EMPTY, NUMBER, WORD
from lsreport.loader.vocabulary import label_meanings, reading
from lsreport.xlsx.formulas import Reference, functions, moved, references

PREDICTING = frozenset({"FORECAST", "FORECAST.LINEAR", "TREND", "GROWTH"})
_MARGINS = ("sum", "mean")
_MOST_REPEATS, _AHEAD, _LONGEST_BESIDE = 20, 12, 200


class RowLabels:
    """`lines` are the table's columns of numbers, and `size` is about how many rows it has."""

    def __init__(self, block: Block, x: int, y: int, lines: list[int], size: int) -> None:
        self.block, self.lanes, self.x, self.y, self.lines, self.size = block, block.lanes, x, y, lines, size

    def says(self, row: int, usual: int) -> str:
        return self.label(row, usual) or self.formula(row, usual)

    @cached_property
    def label_lines(self) -> list[int]:
        low, high = min(self.lines), max(self.lines)
        others = {column.line for column in self.block.columns} - set(self.lines)
        left = [line for line in range(low - 1, max(low - 4, 0), -1) if not others & set(range(line, low))]
        near = (*left, *range(low, min(high, low + 30) + 1), high + 1)
        beside = min(self.x, self.y) - 1
        taken = beside if beside > 1 and labels_point_left(self.block, beside + 1) else None
        return [line for line in near if line in self.lanes.lines and line != taken]

    def label(self, row: int, usual: int) -> str:
        lanes = self.lanes
        for line in self.label_lines:
            text = lanes.text(line, row) if lanes.kind(line, row) == WORD else ""
            meanings = label_meanings(text) if text else ()
            if not meanings:
                continue
            kind, found = meanings[0].partition("_")[0], reading(text)
            # A label may belong to a list of results beside the table.
            is_outside = not min(self.lines) - 1 <= line <= max(self.x, self.y) or self._stands_apart(line, row)
            is_over_its_number = line < min(self.x, self.y) and lanes.kind(line, row + 1) == NUMBER
            if is_outside and (lanes.kind(line + 1, row) in DATA or is_over_its_number or self._goes_on(line, row)):
                continue
            if self._is_a_neighbours(line, row, kind):
                continue
            # Or it may have its own number next along the table, as in a stack of results down the margin.
            if is_over_its_number and meanings[0] not in _MARGINS:
                continue
            # A remark to the right marks a forecast only if it goes on to the end of the table.
            goes_on = lanes.text(line, row + 1) == text or lanes.kind(self.y, row + 1) not in DATA
            is_remark = found.ideas == {"forecast"} and goes_on and text[-1] not in ":="
            if line > max(self.x, self.y) and (
                not (is_remark or meanings[0] in _MARGINS) or self._heads_a_list(line, row)
            ):
                continue
            # Among the names of the rows, "Max" and "B" are no labels.
            if lanes.text(line, usual) and (found.strange or not found.ideas & {*_MARGINS, "forecast", "unknown"}):
                continue
            return kind if kind in _MARGINS else "forecast" if found.ideas & {"forecast", "fitted"} else "result"
        return ""

    def _is_a_neighbours(self, line: int, row: int, kind: str) -> bool:
        """With numbers that are not the data on its far side or between, in a row that is plainly one more point."""
        lanes, low, high = self.lanes, min(self.x, self.y), max(self.x, self.y)
        ends_a_list = lanes.kinds(line, row - 2, row - 1) == WORD * 2
        if line > high and ends_a_list and lanes.kinds(line + 1, row - 2, row - 1) == NUMBER * 2:
            return True
        between = range(line + 1, low) if line < low else range(high + 1, line)
        if not any(lanes.kind(one, row) in DATA for one in between):
            return False
        is_in_a_list = lanes.kinds(line, row - 1, row + 1).count(WORD) > 1 or lanes.kind(line, row - 1) == NUMBER
        is_a_point = self.counts_on(row) or self._multiplies(row) or (is_in_a_list and self._goes_on(line, row))
        return is_a_point or (ends_a_list and kind in _MARGINS and self._is_far_from_both_margins(row))

    def _is_far_from_both_margins(self, row: int) -> bool:
        """In X and in Y, by more than a slip in a sum or a mean would explain. "Total" may stand over either."""
        rows = range(self.block.top, row + 1)
        if not 3 < len(rows) < _LONGEST_BESIDE:
            return False
        for line in (self.x, self.y):
            *above, own = self.lanes.numbers(line, [*rows])
            total, spread = sum(above), max(above) - min(above)
            if abs(own) > 0.7 * abs(total) or abs(own - total / len(above)) < spread / 20:
                return False
        return True

    def _goes_on(self, line: int, row: int) -> bool:
        """Whether more points follow it, with no label in that line."""
        cells = zip(*(self.lanes.kinds(one, row + 1, row + _AHEAD) for one in (self.x, self.y, line)), strict=True)
        return sum(label != WORD for _, _, label in takewhile(lambda kinds: kinds[0] == kinds[1] == NUMBER, cells)) > 1

    def counts_on(self, row: int) -> bool:
        """Whether the column before the data numbers it as it does the points."""
        line, count = min(self.x, self.y) - 1, row - self.block.top + 1
        return count > 2 and all(self.lanes.number(line, row - step) == count - step for step in range(3))

    def _multiplies(self, row: int) -> bool:
        x, y = (self.lanes.number(line, row) or 0 for line in (self.x, self.y))
        others = (self.lanes.number(line, row) for line in self.lines if line > max(self.x, self.y))
        return not {x, y} & {0, 1} and any(one and rough.shows(one, x * y, 3) for one in others)

    def _stands_apart(self, line: int, row: int) -> bool:
        """Left of the data, beyond an empty column, at the foot of a shorter list than theirs."""
        lanes = self.lanes
        gaps = (not lanes.kinds(one, self.block.top, row).strip(EMPTY) for one in range(line + 2, min(self.x, self.y)))
        return lanes.kind(line + 1, row + 1) not in DATA and lanes.kind(self.y, row + 1) in DATA and any(gaps)

    def _heads_a_list(self, line: int, row: int) -> bool:
        return self.lanes.kind(line, row + 1) == NUMBER or self.lanes.kind(line + 1, row) != EMPTY

    def has_new_word(self, row: int, before: int) -> bool:
        """Whether words, in any language, stand to the left of the data where the row before had none."""
        return any(self.lanes.kind(line, row) == WORD != self.lanes.kind(line, before) for line in self._left_of(row))

    def may_name_a_result(self, row: int) -> bool:
        """Even among the names of the rows, where `label` does not believe it."""
        return any(len(text := self.lanes.text(line, row)) > 1 and label_meanings(text) for line in self._left_of(row))

    def _left_of(self, row: int) -> Iterator[int]:
        """The lines where its name may be. One that stands over a number of its own is another list's."""
        low = min(self.x, self.y)
        left = (line for line in self.label_lines if line < low)
        return (line for line in left if line == low - 1 or self.lanes.kind(line, row + 1) != NUMBER)

    def ends_the_count(self, row: int) -> bool:
        """Whether words stand where the counter was."""
        line = self.lines[0]
        is_ended = line not in (self.x, self.y) and self.lanes.kinds(line, row - 2, row) == NUMBER * 2 + WORD
        return is_ended and not self._multiplies(row)

    def is_captioned(self, row: int) -> bool:
        """Whether "Σx" and the like stand under it, and not over numbers of their own."""
        meanings = [label_meanings(self.lanes.text(line, row + 1)) for line in (self.x, self.y)]
        is_header = self.lanes.kind(self.y, row + 2) == NUMBER
        return all(ids and ids[0].startswith(_MARGINS) for ids in meanings) and not is_header

    def states_count(self, count: int) -> bool:
        """Whether a cell near the table is labelled as the number of points, and holds this one."""
        lanes, top = self.lanes, self.block.top
        return any(
            value and lanes.number(line, row) == count and label_meanings(lanes.text(line - 1, row)) == ("n",)
            for line in range(max(2, self.lines[0] - 10), self.lines[-1] + 10)
            for row, value in lanes.line(line).items(top - 10, top + count + 20)
        )

    def unused(self, rows: list[int]) -> list[int]:
        """The rows of a template whose X or Y is a formula that is still waiting for its reading."""
        lines = [line for line in (self.x, self.y) if self.lanes.formula(line, rows[0])]
        return [row for row in rows[1:] if any(self._waits(line, row, rows[0]) for line in lines)] if lines else []

    def _waits(self, line: int, row: int, usual: int, depth: int = 4) -> bool:
        """Whether all the cells that its formula takes for this row alone are empty, or waiting too."""
        lanes = self.lanes
        formula, pattern = lanes.formula(line, row), lanes.formula(line, usual)
        offset = (0, row - usual) if lanes.across else (row - usual, 0)
        if not (depth and formula and pattern) or moved(pattern, *offset) != formula:
            return False

        def is_unread(reference: Reference) -> bool:
            sheet = lanes.sheet.book.sheet(reference.sheet or lanes.sheet.name)
            lines, rows = lanes.spans(reference.area)
            if not sheet or reference.area.size > _MOST_REPEATS:
                return False
            if (
                sheet is lanes.sheet
                and len(lines) == 1
                and row in rows
                and self._waits(lines[0], row, usual, depth - 1)
            ):
                return True
            return all(sheet.value(cell) in (None, "") for cell in reference.area.addresses())

        own = [reference for reference in references(formula) if reference not in references(pattern)]
        return bool(own) and all(map(is_unread, own))

    def formula(self, row: int, usual: int) -> str:
        lanes = self.lanes
        for line, partner in ((self.x, self.y), (self.y, self.x)):
            if not (formula := lanes.formula(line, row)):
                continue
            pattern, called = lanes.formula(line, usual), functions(formula)
            covers = lanes.covers(line, row, self.size)
            offset = (0, row - usual) if lanes.across else (row - usual, 0)
            if pattern and (moved(pattern, *offset) == formula or (called == functions(pattern) and not covers)):
                continue
            if PREDICTING.intersection(called):
                return "forecast"
            if covers:
                is_mean = "AVERAGE" in called or "/" in formula
                return "mean" if is_mean else "sum" if set(called) <= {"SUM", "SUBTOTAL"} else "result"
            of_partner = [rows for lines, rows in lanes.used_by(formula) if partner in lines]
            if any(len(rows) > 1 for rows in of_partner):
                return "result"
            if not pattern and any(row in rows for rows in of_partner):
                return "forecast"
            factors = re.findall(r"(?<=\*)[\d.]+|(?<![\w$.])[\d.]+(?=\*)", formula)
            if not pattern and line == self.y and f"{lanes.number(self.x, row) or 0:g}" in factors and "+" in formula:
                return "forecast"  # X is typed into it: =$F$1+$F$2*7
        return ""
