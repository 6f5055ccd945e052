"""What the checker is told, and what it hands back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from lsreport.addresses import Address, sheet_prefix
from lsreport.calculator.data import Data
from lsreport.calculator.expressions import Expr
from lsreport.calculator.method import Method
from lsreport.calculator.solution import Solution
from lsreport.checker import scores
from lsreport.checker.entries import BLANK, REVIEW, WRONG
from lsreport.checker.scores import Ask, Score
from lsreport.errors import Refusal
lazy from lsreport.checker.quantities import true_values

NOT_FOUND = "It is asked for, but was not found."


@dataclass(frozen=True)
class Rules:
    figures: int = 2  # the fewest significant figures that an answer may have
    hints: bool = False  # say where and what kind, but give no right value
    require_formulas: bool = False
    ask: Ask = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 1 <= self.figures <= 10:
            raise Refusal("--figures must be from 1 to 10.")


@dataclass(frozen=True)
class Issued:
    """A worksheet whose layout is known. `cells` has each quantity's answer cell, or a cell for each row."""

    sheet: str
    method: Method
    data: Data
    cells: Mapping[str, Address | Sequence[Address]]
    ask: Ask = field(default_factory=dict)


class Route(NamedTuple):
    """How a student reached a quantity. `id` is the form that they took it in, such as fitted − Y for a residual."""

    id: str
    formula: Expr


class Mark(NamedTuple):
    quantity: str
    verdict: str
    name: str
    sheet: str = ""
    address: Address | None = None
    row: int | None = None  # in its column, from 0
    written: float | None = None
    text: str = ""
    expected: float | None = None  # the true value; None under hints
    mistakes: tuple[str, ...] = ()
    message: str = ""
    formula: str | None = None
    symbol: str = ""
    noteworthy: bool = False  # it earns its credit, but its message should be read
    route: Route | None = None  # if it may not be the course's own

    @property
    def cell(self) -> str | None:
        return f"{sheet_prefix(self.sheet)}{self.address}" if self.address else None

    def as_json(self) -> dict[str, Any]:
        return {
            "quantity": self.quantity,
            "cell": self.cell,
            "row": self.row,
            "verdict": self.verdict,
            "written": self.written,
            "expected": self.expected,
            "mistakes": list(self.mistakes),
            "message": self.message,
        }


@dataclass(frozen=True)
class Marking:
    """`solution` has every right value, so nothing of it but the data may be shown under hints."""

    name: str
    sheet: str
    marks: tuple[Mark, ...]  # in working order
    rules: Rules
    solution: Solution
    notes: tuple[str, ...] = ()
    unrecognised: tuple[str, ...] = ()  # the cells with numbers that were left alone
    changed_points: int = 0  # how many points differ from those that were set
    source: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def score(self) -> Score:
        return scores.score(self.marks, self.rules.ask, self._always)

    @property
    def _always(self) -> tuple[str, ...]:
        return ("slope",) if self.solution.method.through_origin else ("slope", "intercept")

    @cached_property
    def mistakes(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.verdict == WRONG]

    @property
    def first_mistake(self) -> Mark | None:
        return next(iter(self.mistakes), None)

    @property
    def has_mistake(self) -> bool:
        return bool(self.mistakes)

    @property
    def needs_review(self) -> bool:
        return any(mark.verdict == REVIEW for mark in self.marks)

    @property
    def missing(self) -> list[str]:
        """What was asked and not attempted."""
        attempted = {mark.quantity for mark in self.marks if mark.verdict != BLANK}
        return [id for id in dict.fromkeys((*self._always, *self.rules.ask)) if id not in attempted]

    def asking(self, ask: Ask) -> Marking:
        """The same marks against another list of what is wanted, with a blank one for each that is missing."""
        graph = true_values(self.solution).graph
        wanted = {*self._always, *ask, *(mark.quantity for mark in self.marks if mark.verdict != BLANK)}
        marks = [mark for mark in self.marks if mark.quantity in wanted]
        present = {mark.quantity for mark in marks}
        # What is undefined for this student's data cannot be asked of them.
        ask = {id: weight for id, weight in ask.items() if id in present or id not in self.solution.undefined}
        for id in dict.fromkeys((*self._always, *ask)):
            if id not in present:
                quantity = graph.require(id, "--ask")
                true = None if self.rules.hints else self.solution.number(id)
                expected = None if true is None else float(true)
                blank = Mark(
                    id, BLANK, quantity.title, expected=expected, message=NOT_FOUND, symbol=quantity.symbol_text
                )
                # The working on coded values is in no method's own graph, and comes first.
                orders = (graph[mark.quantity].order if mark.quantity in graph else 0 for mark in marks)
                later = (place for place, order in enumerate(orders) if order > quantity.order)
                marks.insert(next(later, len(marks)), blank)
        return replace(self, marks=tuple(marks), rules=replace(self.rules, ask=ask))

    def as_json(self) -> dict[str, Any]:
        return {
            "source": dict(self.source),
            "marks": [mark.as_json() for mark in self.marks],
            "score": self.score._asdict(),
            "hints": self.rules.hints,
            "unrecognised": list(self.unrecognised),
            "notes": list(self.notes),
        }
