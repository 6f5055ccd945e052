"""A formula that one small change would put right.

A change that gives nine figures of a missing result shows both what the cell was meant to be, and what to do about it.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from lsreport.checker.blame import blame
from lsreport.checker.catalogue import named
from lsreport.checker.claims import Candidate, Trust
from lsreport.checker.entries import WRONG, Diagnosis, Entry, Finding
from lsreport.checker.formula_edits import edits
from lsreport.checker.provenance import sources
from lsreport.checker.quantities import LINE, Quantity
from lsreport.checker.recognition import Recognition
from lsreport.checker.scores import is_result
from lsreport.xlsx.formulas import Area
lazy from lsreport.xlsx.evaluate import evaluate_apart

_MOST_FORMULAS, _MOST_EXPLAINED = 15, 3  # on a sheet
_MOST_EDITS, _MOST_ROUTES = 600, 4  # for a formula
_SAME = 1e-9


class Mender:
    def __init__(self, sheet: Recognition) -> None:
        self.sheet, self.graph, self.replay = sheet, sheet.graph, sheet.judge.replay
        self._tried: set[tuple[Candidate, str]] = set()
        self._is_small = sheet.can_be_run_again()

    def cases(self) -> Iterator[tuple[Candidate, Quantity]]:
        """Formulas that may be a result that is missing: what they are called, or else the line."""
        # An intercept whose slope is read from an empty cell passes for the mean of Y.
        by_chance = (one for one in self.sheet.singles if not any(one.claims.values()) and one.reads_an_empty_cell)
        formulas = (one for one in chain(self.sheet.candidates, by_chance) if one.entry.formula and not one.is_suspect)
        for candidate in islice(formulas, _MOST_FORMULAS * self._is_small):
            ids = [id for id, trust in candidate.claims.items() if trust and is_result(id)]
            ids += (id for id in LINE if id in self.graph and Trust.SURE not in candidate.claims.values())
            for id in dict.fromkeys(ids):
                is_open = id not in self.sheet.found and self.replay.truth[id] and (candidate, id) not in self._tried
                if is_open and (candidate.claims.get(id) or self._reads_working(candidate)):
                    yield candidate, self.graph[id]

    def has_a_cure(self, entry: Entry, quantity: Quantity) -> bool:
        return bool(entry.formula and self._is_small and self._cure(entry, self._right_values(quantity, None)))

    def attempt_at(self, candidate: Candidate, quantity: Quantity) -> Finding | None:
        self._tried.add((candidate, quantity.id))
        if not (self.sheet.judge.has_a_value(quantity) and self._draws_on_this_line(candidate)):
            return None
        if as_it_stands := self.sheet.judge.follows(quantity, candidate.entry):
            return as_it_stands if candidate.entry.written.is_machine_made else None
        # Where X is centred the intercept is already there, as the mean of Y, and any formula could be bent to it.
        there = [entry.written.value for entry in self.sheet.labelled]
        wanted = [one for one in self._right_values(quantity, None) if not any(_is_same(one, other) for other in there)]
        if not (diagnosis := self._cure(candidate.entry, wanted)):
            return None
        finding = blame(self.replay, quantity, candidate.entry)
        if candidate.reads_an_empty_cell or not finding.diagnoses:
            finding.diagnoses = (diagnosis,)
        return finding

    def explain(self) -> None:
        """Says what to change, where no known mistake gives a wrong formula's number."""
        findings = (one for quantity, row in self.replay.records() if quantity.ways for one in row if one)
        unexplained = (one for one in findings if one.verdict == WRONG and one.entry.formula and not one.diagnoses)
        for finding in islice(unexplained, _MOST_EXPLAINED * self._is_small):
            diagnosis = self._cure(finding.entry, self._right_values(self.graph[finding.quantity], finding.row))
            finding.diagnoses = (diagnosis,) if diagnosis else ()

    def _draws_on_this_line(self, candidate: Candidate) -> bool:
        """A formula on other data, or on a step that is not understood, may be right about those."""
        if any(one.entry.formula and candidate.reads(one) for one in self.sheet.candidates if one is not candidate):
            return False
        slopes = (one for one, finding in self.sheet.singles.items() if finding.quantity == "slope")
        return sources(self.sheet, candidate.entry) is not None or any(map(candidate.reads, slopes))

    def _reads_working(self, candidate: Candidate) -> bool:
        named_cells = candidate.page.references(candidate.entry)
        pages = self.sheet.pages
        cells = (cell for one in named_cells if one.sheet in pages for cell in pages[one.sheet].within(one.area))
        return any(cell in self.sheet.known for cell in cells)

    def _right_values(self, quantity: Quantity, row: int | None) -> list[float]:
        own = (one.value for one in islice(self.replay.own(quantity.id), _MOST_ROUTES))
        values = (one for one in (*own, self.replay.truth[quantity.id]) if one is not None)
        return list(filter(None, (one if row is None else one[row] for one in values)))

    def _cure(self, entry: Entry, wanted: Sequence[float]) -> Diagnosis | None:
        assert entry.address and entry.formula
        formula = self.sheet.pages[entry.sheet].sheet.resolved(entry.formula, entry.address)
        if not wanted or any(_is_same(entry.written.value, one) for one in wanted):
            return None
        if not (tries := [*islice(edits(formula, *self._readable(entry)), _MOST_EDITS)]):
            return None
        cells = (cell for page in self.sheet.pages.values() for cell in page.entries.items())
        values = {(one.sheet, at): one.written.value for at, one in cells if one.written.is_number and one is not entry}
        results = evaluate_apart(values, entry.sheet, [edit.formula for edit in tries])
        for edit, result in zip(tries, results, strict=True):
            if any(_is_same(result, value) for value in wanted):
                return named(edit.mistake, f", because its formula {edit.words}.")
        return None

    def _readable(self, entry: Entry) -> tuple[list[Area], list[Area]]:
        """The recognised single numbers, and the columns. A cell of a column reads its own point too."""
        runs = [run for run in self.sheet.columns if run.page.name == entry.sheet]
        rows = {row for run in runs for row, one in run.filled if one is entry}
        singles = (*(run.entries[row] for row in rows for run in runs), *self.sheet.labelled)
        usable = (one for one in singles if one and one.sheet == entry.sheet and one.written.value and not one.is_part)
        cells = [Area(*one.address, *one.address) for one in usable if one.address and one is not entry]
        return cells, [Area(*run.address(run.positions[0]), *run.address(run.positions[-1])) for run in runs]


def _is_same(result: object, value: float) -> bool:
    return isinstance(result, float) and math.isclose(result, value, rel_tol=_SAME)
