"""What a student put in one place, and what was found of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lsreport.addresses import Address
from lsreport.checker.written import Written

CORRECT, ROUNDED, CARRIED, WRONG, REVIEW, BLANK = "correct", "rounded", "carried", "wrong", "review", "blank"
# Any other, such as #NAME?, may come from a function that only lsreport lacks.
_THEIR_ERRORS = ("#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#N/A", "#NULL!")


@dataclass(slots=True, eq=False)
class Entry:
    """A cell, or a typed answer, which has no address."""

    written: Written
    sheet: str = ""
    address: Address | None = None
    formula: str | None = None
    is_text: bool = False  # a number stored as text, which SUM and its like skip
    is_part: bool = False  # of a longer text, such as an equation

    @property
    def is_error(self) -> bool:
        return self.written.text in _THEIR_ERRORS

    def is_in_column_with(self, other: Entry) -> bool:
        at, to = self.address, other.address
        return bool(at and to and self.sheet == other.sheet and at.column == to.column)

    def distance(self, other: Entry) -> float:
        """In cells, along a row or a column. Infinite if they are not in line."""
        if self.sheet != other.sheet or not (self.address and other.address):
            return math.inf
        rows, columns = abs(self.address.row - other.address.row), abs(self.address.column - other.address.column)
        return math.inf if rows and columns else rows + columns


type Column = Sequence[Entry | None]


class Diagnosis(NamedTuple):
    """A known mistake that gives the student's number. `detail` holds values, so hints leave it out."""

    id: str
    advice: str
    detail: str = ""
    is_complete: bool = False  # its detail says what the number should have been


@dataclass(slots=True, eq=False)
class Finding:
    quantity: str
    entry: Entry
    verdict: str
    row: int | None = None
    replayed: float | None = None  # what their own earlier values give, before they rounded it
    cause: Finding | None = None  # the wrong value that it was worked from, or the first cell with the same mistake
    diagnoses: tuple[Diagnosis, ...] = ()
    repeats: bool = False  # it is the mistake of `cause` again, as when a formula is filled down

    @property
    def mistakes(self) -> set[str]:
        return {diagnosis.id for diagnosis in self.diagnoses}

    @property
    def origin(self) -> Finding | None:
        """The mistake that anything worked from this value inherits."""
        return self if self.verdict in (WRONG, REVIEW) else self.cause


def replayed_as(id: str, entry: Entry, row: int | None, value: float, cause: Finding | None) -> Finding:
    """A number that their own earlier values give."""
    return Finding(id, entry, CARRIED if cause else ROUNDED, row, value, cause)
