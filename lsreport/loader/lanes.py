"""A sheet seen down its columns or along its rows, with a letter for each cell that says what kind of thing it holds.

The finder works on these letters, so that it costs little a cell and is the same in both directions. A *line* is a
column and a *position* a row; when the data run across, it is the other way round.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import pairwise, product

from lsreport.addresses import Address, column_letters
from lsreport.loader.book import EMPTY_LINE, Error, Line, Sheet, Value
from lsreport.loader.dates import dated
from lsreport.loader.numbers import floats_at_once, marks_shown, spelling
from lsreport.loader.words import MISSING
from lsreport.xlsx.formulas import Area, references

NUMBER, DATE, WORD, ABSENT, MISTYPED, ERROR, EMPTY = "ndwa?e "
READABLE = NUMBER + DATE
DATA = READABLE + MISTYPED + ERROR  # meant as a reading, whether or not it can be read

_LARGEST = 1e100  # past this, squares overflow
_TEXT = "t"  # not yet looked at
_KINDS = {float: NUMBER, int: NUMBER, str: _TEXT, bool: WORD, Error: ERROR, type(None): EMPTY}
_KINDS |= dict.fromkeys((date, datetime, time, timedelta), DATE)
_SHAPE = str.maketrans("123456789", "0" * 9)
# As a unit under a header. Each could be read as a sum of money, or as a number, of 0.
_THOUSANDS = {
    bracket.format(f"{sign}{mark}000{ending}")
    for bracket, sign, mark, ending in product(("{}", "({})"), ("", *"$£€₹"), ("", "'", "’", " "), ("", "s", "'s"))
} - {"000", " 000"}
_RUN = re.compile(r"[nd?e](?:[nd?ea]++| {1,2}(?=[nd?ea]))*+")


def kind_of_text(text: str) -> str:
    text = text.strip()
    if not text or text.casefold() in MISSING:
        return ABSENT if text else EMPTY
    if re.fullmatch(r"#[A-ZА-Я/¡¿0_]{3,}[!?]?|Err:\d+|[-+]?[Ii]nf(inity)?", text):
        return ERROR
    if text in _THOUSANDS:
        return WORD
    if re.match(r"1 ?/ ?[(\[√]?[^\W\d]", text):
        return WORD  # a reciprocal's heading, such as 1/T
    digits = sum(map(str.isdecimal, text[:100]))
    if not digits:
        return WORD
    if spelling(text):
        return NUMBER
    if dated(text):
        return DATE
    if "=" in text:
        return WORD
    letters = sum(map(str.isalpha, text[:100]))
    return MISTYPED if letters <= digits and letters <= 3 and (not text[0].isalpha() or text[0] in "OolIО") else WORD


def _kinds(values: list[Value]) -> str:
    kinds = list(map(_KINDS.__getitem__, map(type, values)))
    by_shape: dict[str, str] = {}  # texts that differ only in their digits are of one kind
    for found in re.finditer(_TEXT + "+", "".join(kinds)):
        for index in range(*found.span()):
            text = str(values[index])
            shape = f"unit {text}" if text in _THOUSANDS else text.translate(_SHAPE)
            kind = by_shape.get(shape, MISTYPED)
            if kind == MISTYPED:
                kind = by_shape[shape] = kind_of_text(text)
            kinds[index] = kind
    return "".join(kinds)


class Lanes:
    def __init__(self, sheet: Sheet, lines: dict[int, Line] | None = None, across: bool = False) -> None:
        self.sheet, self.across = sheet, across
        self.lines = sheet.columns if lines is None else lines
        self._kinds: dict[int, str] = {}

    @classmethod
    def of_rows(cls, sheet: Sheet, rows: range) -> Lanes:
        return cls(sheet, {number: sheet.row(number) for number in rows}, across=True)

    def address(self, line: int, position: int) -> Address:
        return Address(line, position) if self.across else Address(position, line)

    def area(self, line: int, first: int, last: int, last_line: int | None = None) -> Area:
        return Area(*self.address(line, first), *self.address(last_line or line, last))

    def spans(self, area: Area) -> tuple[range, range]:
        """The lines and the positions that an area covers."""
        rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
        return (rows, columns) if self.across else (columns, rows)

    def name_line(self, line: int) -> str:
        return f"row {line}" if self.across else f"column {column_letters(line)}"

    def name_position(self, position: int) -> str:
        return f"column {column_letters(position)}" if self.across else f"row {position}"

    def line(self, line: int) -> Line:
        return self.lines.get(line, EMPTY_LINE)

    def value(self, line: int, position: int) -> Value:
        return self.line(line).at(position)

    def text(self, line: int, position: int) -> str:
        """Empty unless the cell holds words."""
        value = self.value(line, position)
        return " ".join(value.split()) if isinstance(value, str) and self.kind(line, position) != NUMBER else ""

    def number(self, line: int, position: int) -> float | None:
        """Good enough to weigh evidence with. The data themselves are read with more care."""
        value = self.value(line, position)
        if isinstance(value, str):
            found = spelling(value)
            exact = found and (self.sheet.number(self.address(line, position)) if found.ambiguous else found.read(None))
            return None if not found else float(found.point or 0) if exact is None else float(exact)
        is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST
        return float(value) if is_number else None  # type: ignore[arg-type]

    def numbers(self, line: int, positions: list[int]) -> list[float]:
        """The same for many cells at once, with 0 for any that holds none."""
        if self.kind(line, positions[0]) == DATE:
            return [0.0] * len(positions)
        values = self.line(line).between(positions[0], positions[-1])
        if len(values) != len(positions):
            values = [values[position - positions[0]] for position in positions]
        texts = [value for value in values if type(value) is str]
        if len(texts) == len(values) and (
            plain := floats_at_once(texts, self.sheet.book.plain_mark(marks_shown(texts[:50])))
        ):
            return plain[0]
        cells = zip(positions, values, strict=True)
        return [
            value if type(value) is float and -_LARGEST < value < _LARGEST else self.number(line, position) or 0.0
            for position, value in cells
        ]

    def formula(self, line: int, position: int) -> str:
        address = self.address(line, position)
        formula = self.sheet.formula(address)
        return self.sheet.resolved(formula, address) if formula else ""

    def used_by(self, formula: str) -> list[tuple[range, range]]:
        """The lines and positions of each range of this sheet that a formula names."""
        return [self.spans(area) for sheet, area in references(formula) if sheet in (None, self.sheet.name)]

    def covers(self, line: int, position: int, points: int) -> bool:
        """Whether a cell's formula uses much of its own line, as a sum does and "the two before, added" does not."""
        formula = self.formula(line, position)
        used = sum(len(rows) for lines, rows in set(self.used_by(formula)) if line in lines and position not in rows)
        return used >= max(2 if ":" in formula or points < 5 else 3, points // 3)

    def _all_kinds(self, line: int) -> str:
        if line not in self._kinds:
            self._kinds[line] = _kinds(self.line(line).values)
        return self._kinds[line]

    def kind(self, line: int, position: int) -> str:
        positions = self.line(line).positions
        index = bisect_left(positions, position)
        return self._all_kinds(line)[index] if index < len(positions) and positions[index] == position else EMPTY

    def kinds(self, line: int, first: int, last: int) -> str:
        """A letter for every position, ends included."""
        positions, kinds = self.line(line).positions, self._all_kinds(line)
        start, stop = bisect_left(positions, first), bisect_right(positions, last)
        if start >= stop:
            return EMPTY * (last - first + 1)
        low, high = positions[start], positions[stop - 1]
        inner = kinds[start:stop]
        if high - low >= stop - start:
            letters = [EMPTY] * (high - low + 1)
            for position, kind in zip(positions[start:stop], inner, strict=True):
                letters[position - low] = kind
            inner = "".join(letters)
        return EMPTY * (low - first) + inner + EMPTY * (last - high)

    def runs(self, line: int) -> Iterator[range]:
        """The stretches of readings in a line. A word ends one, and so do three empty cells."""
        positions = self.line(line).positions
        if not positions:
            return
        ends = [] if isinstance(positions, range) else [pair for pair in pairwise(positions) if pair[1] - pair[0] > 3]
        edges = [positions[0], *(edge for pair in ends for edge in pair), positions[-1]]
        for first, last in zip(edges[::2], edges[1::2], strict=True):
            for found in _RUN.finditer(self.kinds(line, first, last)):
                if NUMBER in found[0] or DATE in found[0]:
                    yield range(first + found.start(), first + found.end())
