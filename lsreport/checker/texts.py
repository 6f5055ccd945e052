"""Answers that stand inside a text, or in an equation that is spread over several cells."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping

from lsreport.addresses import Address
from lsreport.checker.claims import Candidate, Trust
from lsreport.checker.entries import Entry
from lsreport.checker.label_places import texts_around
from lsreport.checker.labels import Labels
from lsreport.checker.pages import Page
from lsreport.checker.phrases import is_plain
from lsreport.checker.quantities import Values
from lsreport.checker.statements import Line, Term, Value, clauses, line_in, mentions, values_in
from lsreport.checker.typed import read_answer
from lsreport.checker.written import Written

_LONGEST = 400
_MOST_LINES = 6
_WIDEST = 8  # cells after the one with the equals sign
_DIGIT = re.compile(r"\d")
_WORKED = re.compile(r"= ?[-−–(]?\d[\d.,]")
_Y = r"f\(x\)|[yŷу]\u0302?(?:['’^*]|_?[tic]|[-_ ]?hat|\(x\))?"


def worked_texts(page: Page) -> Iterator[Entry]:
    """Those with a number after an equals sign. Any may hold an answer, in a form that is not read."""
    for address, text in page.texts.items():
        if _WORKED.search(text):
            yield Entry(Written.not_a_number(text), page.name, address, is_part=True)


def _symbols(name: str) -> list[str]:
    """A column's name, and the symbol that it may end in, as "Consumption C" does."""
    return [one for one in (name, *re.findall(r"(?<= )\w{1,2}$", name)) if one]


class Texts:
    def __init__(self, labels: Labels, truth: Values, page: Page) -> None:
        self.labels, self.truth, self.page = labels, truth, page

    def with_answers(self, cells: list[Candidate]) -> list[Candidate]:
        """The numbers in cells, and after them those in this page's texts."""
        cells, stated = list(cells), dict[Address, list[Candidate]]()
        for address, text in self.page.texts.items():
            if text.endswith("="):
                self._spread_line(address, cells)
            elif len(text) < _LONGEST and _DIGIT.search(text):
                own = [one for clause in clauses(self._continued(address)) for one in self._of_clause(address, clause)]
                values = {one.entry.written.value for one in own if one.claims}
                mentioned = (one for value in mentions(text) for one in self._of_value(address, value))
                stated[address] = [
                    *own,
                    *(one for one in mentioned if one.claims and one.entry.written.value not in values),
                ]
        for (row, column), own in stated.items():
            below = stated.get(Address(row + 1, column), ())
            cells += (one for one in own if not any(self._hands_on(one, answer) for answer in below))
        return cells

    def _hands_on(self, step: Candidate, answer: Candidate) -> bool:
        """As "m = 89/336" does to "m = 0.251" on the next line, which is then known to be the same quantity."""
        if not ("/" in step.entry.written.text and step.label == answer.label != ""):
            return False
        for id in step.claims:
            if (true := self.truth[id]) and step.entry.written.agreement(true, 3):
                answer.claims = {id: Trust.SURE}
        return True

    def _continued(self, address: Address) -> str:
        """A line that opens with an equals sign takes its name from the line where the chain began."""
        text = first = self.page.texts[address]
        for step in range(1, _MOST_LINES):
            if first.startswith(("=", "≈")):
                first = self.page.texts.get(Address(address.row - step, address.column), "")
        return first.partition("=")[0] + text if first is not text and "=" in first else text

    def _of_clause(self, address: Address, clause: str) -> Iterable[Candidate]:
        if line := line_in(clause):
            parts = {id: self._part(address, term, [id]) for id, term in line.terms.items()}
            return self._of_line(address, line, parts)
        return (one for value in values_in(clause) for one in self._of_value(address, value))

    def _part(self, address: Address, term: Term, ids: Iterable[str]) -> Candidate:
        number = "".join(term.number.split()).lstrip("+")
        if term.is_negated:
            number = number[1:] if number[0] in "-−–" else f"-{number}"
        return Candidate(self.page, Entry(self._read(number, ids), self.page.name, address, is_part=True))

    def _read(self, number: str, ids: Iterable[str]) -> Written:
        """The mark in "1,250" may part the thousands, so it is read whichever way is nearer the true value."""
        marks = ("comma", "point") if number.rfind(",") > number.rfind(".") else ("point", "comma")
        usual, other = (read_answer(number, mark) for mark in marks)
        sizes = [abs(true) for id in ids if id in self.labels.graph and (true := self.truth[id])]
        if not (sizes and usual.value and other.value and other.is_number):
            return usual
        return min(usual, other, key=lambda one: min(abs(math.log(abs(one.value)) - math.log(size)) for size in sizes))

    def _of_value(self, address: Address, value: Value) -> Iterator[Candidate]:
        named = self._part(address, Term(value.number, 0), ())
        if value.label:
            self.labels.name(named, value.label)
        else:
            self.labels.read(named)
        named.unit = value.unit
        if value.is_rough or (value.is_sentence and not is_plain(value.label)):
            named.claims = dict.fromkeys(named.claims, Trust.HINT)
        named.entry = self._part(address, Term(value.number, 0), named.claims).entry
        if named.claims or not value.is_sentence:
            yield named
        if value.error:
            errors = [f"{id}_error" for id in named.claims if f"{id}_error" in self.labels.graph]
            error = self._part(address, Term(value.error, 0), errors)
            error.claims = dict.fromkeys(errors, Trust.HINT)
            yield error

    def _of_line(self, address: Address, line: Line, parts: Mapping[str, Candidate]) -> Iterable[Candidate]:
        title = self._title(address, line)
        for id, found in parts.items():
            found.claims = {id: Trust.HINT} if id in self.labels.graph else {}
            if title is not None and id in ("slope", "intercept"):
                found.label, found.line = title, {id: parts[id].entry for id in ("slope", "intercept")}
        return parts.values()

    def _title(self, address: Address, line: Line) -> str | None:
        """The words before an equation, if it gives Y in terms of X."""
        x, y = self.labels.data.x.name, self.labels.data.y.name
        before = line.before.partition("=")[0]
        subject = re.search(rf"(?<![\w/])(?:{'|'.join((_Y, *map(re.escape, _symbols(y))))})\s*$", before, re.IGNORECASE)
        if not subject or line.x.casefold() not in ("x", "х", "xi", *_symbols(x.casefold())):
            return None
        return before[: subject.start()].strip() or "".join(next(texts_around(self.page, address))[0][:1])

    def _spread_line(self, equals: Address, cells: list[Candidate]) -> None:
        """As in "y =" | 7.26 | "x −" | 81.4."""
        page, (row, column) = self.page, equals
        if page.texts[equals] == "=" and Address(row, column - 1) in page.texts:
            column -= 1
        text, numbers = "", {}
        for at in (Address(row, column + step) for step in range(_WIDEST)):
            if at in page.entries:
                numbers[len(text)] = page.entries[at]
            elif at not in page.texts:
                return
            text += "1" if at in page.entries else page.texts[at]
            if len(numbers) == 2 and (line := line_in(text)):
                break
        else:
            return
        if page.texts.get(Address(row, at.column + 1), "").startswith(("+", "-", "−", "–")):
            return  # a third term follows, as in a parabola
        own = {one.entry: one for one in cells if one.entry in numbers.values()}
        parts = {id: own.get(numbers.get(term.at)) for id, term in line.terms.items()}  # type: ignore[arg-type]
        whole = {id: part for id, part in parts.items() if part and part.entry.written.is_number}
        if len(whole) == len(parts) == 2:
            for id, part in whole.items():
                if line.terms[id].is_negated:
                    part.entry = Entry(part.entry.written.negated(), page.name, part.entry.address, is_part=True)
            self._of_line(Address(row, column), line, whole)
