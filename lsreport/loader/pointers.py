"""What in a workbook points at its data: charts, regression functions, printed results, and our own sheet."""

from bisect import bisect_left
from collections.abc import Container, Iterator
from functools import cached_property
from typing import NamedTuple

from lsreport.addresses import Address
from lsreport.loader import rough
from lsreport.loader.book import Book, Sheet
from lsreport.xlsx.formulas import Area, Reference, references, tokens

# Which of a function's arguments hold X and Y.
_ARGUMENTS = dict.fromkeys(("SLOPE", "INTERCEPT", "LINEST", "TREND", "STEYX"), (1, 0))
_ARGUMENTS |= dict.fromkeys(("FORECAST", "FORECAST.LINEAR"), (2, 1))
_EITHER_WAY = ("CORREL", "PEARSON", "RSQ", "SUMPRODUCT", "COVAR", "COVARIANCE.P", "COVARIANCE.S")
_SMALL_SHEET = 2000
_MANY_FIGURES = 4


class Pointer(NamedTuple):
    kind: str  # a key of `pairs.FOR`
    sheet: str
    x: Area
    y: Area


def is_worked_sheet(sheet: Sheet) -> bool:
    """Whether `fill` wrote it."""
    return sheet.name.startswith("Least squares") and sheet.peek(Address(1, 1)) == "Point"


def linked_data(sheet: Sheet) -> Pointer | None:
    """The cells of another sheet that our sheet takes its first point from."""
    if not is_worked_sheet(sheet):
        return None
    x, y = (references(sheet.formula(Address(2, column)) or "") for column in (2, 3))
    source = sheet.book.sheet(x[0].sheet) if x and y and x[0].sheet else None
    return Pointer("worked before", source.name, x[0].area, y[0].area) if source else None


class Pointers:
    def __init__(self, book: Book) -> None:
        self.book = book
        links = {sheet: linked_data(sheet) for sheet in book.sheets}
        self.links = [link for link in links.values() if link]
        self.sheets = [sheet for sheet in book.sheets if not links[sheet]]  # those with numbers of their own

    @cached_property
    def _all(self) -> list[Pointer]:
        found = [*self.links]
        for series in self.book.plotted:
            found += self._pointer("chart" if series.is_scatter else "other chart", "", series.x, series.y)
        for sheet in self.sheets:
            if is_worked_sheet(sheet):
                found.append(Pointer("worked before", sheet.name, Area(2, 2, 2, 2), Area(2, 3, 2, 3)))
                continue
            for address, formula in sheet.formulas_calling((*_ARGUMENTS, *_EITHER_WAY)):
                for name, arguments in _calls(sheet.resolved(formula, address)):
                    places = _ARGUMENTS.get(name, (0, 1))
                    x, y = (arguments[place] if place < len(arguments) else None for place in places)
                    kind = "function" if name in _ARGUMENTS else "correlation" if name in _EITHER_WAY else ""
                    found += self._pointer(kind, sheet.name, x, y) if kind and x and y else ()
        return list(dict.fromkeys(found))

    def _pointer(self, kind: str, home: str, x: Reference, y: Reference) -> list[Pointer]:
        sheet = self.book.sheet(x.sheet or home)
        return (
            [Pointer(kind, sheet.name, x.area, y.area)] if sheet and sheet is self.book.sheet(y.sheet or home) else []
        )

    def at(self, sheet: Sheet) -> list[Pointer]:
        return [pointer for pointer in self._all if pointer.sheet == sheet.name]

    @cached_property
    def _numbers(self) -> list[float]:
        small = (sheet for sheet in self.sheets if sheet.last_row <= _SMALL_SHEET and len(sheet.columns) <= 100)
        numbers = (sheet.number(address) for sheet in small for address, _ in sheet.values())
        return sorted({float(number) for number in numbers if number and number.is_finite()})

    def shows_line(self, line: rough.Trend, in_table: Container[float]) -> bool:
        """Whether this slope and intercept are both printed somewhere, to more figures than chance would give."""
        found = []
        for true in (line.slope, line.intercept):
            index = bisect_left(self._numbers, true)
            near = self._numbers[max(index - 1, 0) : index + 1]
            found.append(max((_figures_right(number, true) for number in near if number not in in_table), default=0))
        return all(found) and sum(found) >= 7


def _figures_right(number: float, true: float) -> int:
    """A long one may be out in its last places, if it was worked from rounded numbers."""
    if rough.shows(number, true):
        return rough.figures(number)
    return _MANY_FIGURES if abs(number - true) < 10**-_MANY_FIGURES * abs(true) else 0


def _calls(formula: str) -> Iterator[tuple[str, list[Reference | None]]]:
    """Each function with its arguments. One that is not just a range is None."""
    open_calls: list[tuple[str, list[list[str]]]] = []
    name = ""
    for token in tokens(formula):
        if token.text == "(":
            open_calls.append((name, [[]]))
        elif token.text == ")" and open_calls:
            called, arguments = open_calls.pop()
            found = (references(argument[0]) if len(argument) == 1 else [] for argument in arguments)
            yield called, [each[0] if each and each[0].area.size > 1 else None for each in found]
        elif token.text == "," and open_calls:
            open_calls[-1][1].append([])
        elif open_calls and token.kind != "space":
            open_calls[-1][1][-1].append(token.text)
        name = token.text.upper().removeprefix("_XLFN.") if token.kind == "function" else ""
