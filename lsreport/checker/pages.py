"""A student's sheet as numbers, texts, and runs of numbers that may be columns of working."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from lsreport.addresses import Address
from lsreport.checker.entries import Entry
from lsreport.checker.written import Written
from lsreport.loader.book import Cell, Error, Sheet
from lsreport.xlsx.formulas import Area, Reference, references

# A formula's result has been rounded if it says so, or merely repeats a cell or a number.
_MAY_BE_ROUNDED = re.compile(r"ROUND|TRUNC|FIXED|\bINT\(|^[-+]?(?:(?:'.*'|\w+)!)?[\w$.]+$", re.IGNORECASE)
_ONE_CELL = re.compile(r"\+?\$?[A-Z]{1,3}\$?\d+")
_LINEST = re.compile(r"\+?LINEST\(", re.IGNORECASE)


def entry_of(sheet: str, cell: Cell) -> Entry | None:
    """None for an empty cell, or for words."""
    if cell.number is not None:
        rounded = not cell.formula or bool(_MAY_BE_ROUNDED.search(cell.formula))
        written = Written.of(cell.number, rounded, padded=not isinstance(cell.value, str))
    elif isinstance(cell.value, Error):
        written = Written.not_a_number(cell.value.code)
    elif cell.formula and cell.value is None:
        written = Written.not_a_number("")
    else:
        return None
    return Entry(written, sheet, cell.address, cell.formula, cell.kind == "text")


@dataclass(eq=False)
class Run:
    """The cells of one column, or row, that stand where a table's points do."""

    page: Page
    across: bool
    line: int
    positions: Sequence[int]
    entries: list[Entry | None] = field(init=False)
    claims: tuple[str, ...] = ()  # what its header says that it is
    heard: bool = False

    def __post_init__(self) -> None:
        self.entries = [self.page.entries.get(self.address(position)) for position in self.positions]

    def address(self, position: int, lines_on: int = 0) -> Address:
        """Its own cell there, or the one so many lines to the side."""
        line = self.line + lines_on
        return Address(line, position) if self.across else Address(position, line)

    def is_followed_by(self, entry: Entry) -> bool:
        """As by its sum."""
        last = self.positions[-1]
        return entry.sheet == self.page.name and entry.address in (self.address(last + 1), self.address(last + 2))

    @cached_property
    def filled(self) -> list[tuple[int, Entry]]:
        return [(row, entry) for row, entry in enumerate(self.entries) if entry]

    @property
    def range(self) -> str:
        return f"{self.address(self.positions[0])}:{self.address(self.positions[-1])}"

    @property
    def values(self) -> list[float]:
        return [entry.written.value for _, entry in self.filled]

    def starts_like(self, values: Sequence[float] | None) -> bool:
        pairs = [(entry.written, values[row]) for row, entry in self.filled[:4] if values]
        close = sum(bool(value) and bool(written.agreement(value, 2)) for written, value in pairs)
        return close >= max(3, len(pairs) - 1)

    @cached_property
    def counts(self) -> bool:
        """Whether it only numbers the points."""
        return all(entry.written.value == row + 1 for row, entry in self.filled)

    @property
    def headers(self) -> list[str]:
        """The texts just before it, nearest first."""
        before = (self.page.texts.get(self.address(self.positions[0] - step)) for step in (1, 2, 3))
        return [text for text in before if text]


class Page:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.name = sheet, sheet.name
        self.entries: dict[Address, Entry] = {}
        self.texts: dict[Address, str] = {}
        for cell in sheet.cells():
            if entry := entry_of(sheet.name, cell):
                self.entries[cell.address] = entry
            elif cell.kind == "text" and isinstance(cell.value, str):
                self.texts[cell.address] = cell.value.strip()
        self.arrays = {address: entry for address, entry in self.entries.items() if _LINEST.match(entry.formula or "")}
        for address, entry in self.arrays.items():
            self._spread(address, entry)

    def _spread(self, corner: Address, first: Entry) -> None:
        """A file stores LINEST's formula in its first cell only, and bare results in the others."""
        for address in Area(*corner, corner.row + 4, corner.column + 1).addresses():
            entry = self.entries.get(address)
            if entry and not entry.formula and (entry.written.is_machine_made or address.row == corner.row):
                entry.formula = first.formula

    def is_counter(self, entry: Entry) -> bool:
        """Whether it is one of at least four whole numbers in a row that count up by one."""
        at, value = entry.address, entry.written.value
        if not (at and value.is_integer()):
            return False
        for down, right in ((1, 0), (0, 1)):
            near = (self.entries.get(Address(at.row + step * down, at.column + step * right)) for step in range(-3, 4))
            counts = bytes(bool(one and one.written.value == value + step) for step, one in enumerate(near, -3))
            if b"\1\1\1\1" in counts:
                return True
        return False

    def references(self, entry: Entry) -> list[Reference]:
        if not (entry.formula and entry.address):
            return []
        found = references(self.sheet.resolved(entry.formula, entry.address))
        return [Reference(reference.sheet or self.name, reference.area) for reference in found]

    def areas_read(self, entry: Entry) -> list[Area]:
        """On this page."""
        return [one.area for one in self.references(entry) if one.sheet == self.name]

    def original_of(self, entry: Entry) -> Entry | None:
        """The cell of this page that it merely repeats."""
        read = self.references(entry) if _ONE_CELL.fullmatch(entry.formula or "") else ()
        return self.entries.get(read[0].area.first) if read else None

    def within(self, area: Area) -> list[Entry]:
        if area.size > len(self.entries):
            return [entry for address, entry in self.entries.items() if area.holds(address)]
        return [entry for address in area.addresses() if (entry := self.entries.get(address))]

    def runs_at(self, across: bool, positions: Sequence[int]) -> list[Run]:
        """Every line with at least two numbers at those positions."""
        wanted, counts = set(positions), dict[int, int]()
        for address in self.entries:
            if address[across] in wanted:
                counts[address[not across]] = counts.get(address[not across], 0) + 1
        least = max(2, len(positions) // 10)
        return [Run(self, across, line, positions) for line in sorted(counts) if counts[line] >= least]

    def stretches(self, length: int) -> Iterator[tuple[bool, int, range]]:
        """Each unbroken stretch of at least that many numbers: whether it runs across, its line, and its positions."""
        for across in (False, True):
            lines: dict[int, list[int]] = {}
            for address in self.entries:
                lines.setdefault(address[not across], []).append(address[across])
            for line, positions in lines.items():
                if len(positions) >= length:
                    for _, group in groupby(enumerate(positions), key=lambda pair: pair[1] - pair[0]):
                        if len(stretch := list(group)) >= length:
                            yield across, line, range(stretch[0][1], stretch[-1][1] + 1)
