"""Marking a workbook against one reading of its data."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from lsreport.addresses import sheet_prefix
from lsreport.calculator.data import Data
from lsreport.calculator.fitting import fit_line
from lsreport.calculator.method import Method
from lsreport.calculator.solution import Solution
from lsreport.checker import set_data
from lsreport.checker.blame import blame_column
from lsreport.checker.changed_copies import cells_of
from lsreport.checker.coding import Coding, find_coding
from lsreport.checker.companions import notation_of
from lsreport.checker.datasets import Dataset
from lsreport.checker.entries import CORRECT, REVIEW, ROUNDED, Entry
from lsreport.checker.hearing import recognise
from lsreport.checker.judge import Judge
from lsreport.checker.labels import WORKED_OUT, Labels
from lsreport.checker.machine_checks import checks_on, has_its_own_line
from lsreport.checker.marks import Mark, Marking, Rules
from lsreport.checker.mending import Mender
from lsreport.checker.messages import Tutor, held
from lsreport.checker.odd_readings import odd_readings
from lsreport.checker.pages import Page
from lsreport.checker.provenance import sources
from lsreport.checker.quantities import graph_for, true_values, values_in
from lsreport.checker.recognition import Recognition
from lsreport.checker.survey import Survey
from lsreport.checker.written import Written
from lsreport.loader.table import Series, Table
from lsreport.tables import solve_table, source_of

_A_CHANGED_COPY = (
    "Another table is a changed copy of these data, so it is left alone. To check that one, give --x {x} --y {y}."
)


class Marked(NamedTuple):
    marking: Marking
    sheet: Recognition
    dataset: Dataset


class Marker:
    """`data` are those that were set, if they are known."""

    def __init__(self, survey: Survey, rules: Rules, data: Data | None) -> None:
        self.survey, self.name, self.rules, self.data = survey, survey.book.name, rules, data

    def mark(self, dataset: Dataset) -> Marked:
        compared = self.data and set_data.compare(dataset.table, self.data)
        if compared:
            dataset = dataset._replace(table=compared.table)
        if compared and compared.data and not dataset.parts:
            solution = fit_line(compared.data, dataset.method)
        else:
            solution = solve_table(self.name, dataset.table, dataset.method)
        marking, sheet = self._mark(dataset, solution)
        if not (compared or dataset.parts or dataset.method.transform_x or dataset.method.transform_y):
            odd = odd_readings(*self.survey.points_of(dataset.table))
            marking = replace(marking, marks=(*odd, *marking.marks)) if "slope" in sheet.found else marking
        if dataset.doubt:
            marking = replace(marking, marks=tuple(_doubted(mark, dataset.doubt) for mark in marking.marks))
        return Marked(set_data.noted(marking, compared) if compared else marking, sheet, dataset)

    def mark_working_alone(self, data: Data, method: Method) -> Marking:
        """For a workbook that does not hold the data."""
        return self._mark(None, fit_line(data, method))[0]

    def _mark(self, dataset: Dataset | None, solution: Solution) -> tuple[Marking, Recognition]:
        coding = self._coding(dataset, solution) if dataset else None
        truth = values_in(graph_for(solution, coding), solution) if coding else true_values(solution)
        labels = Labels(truth.graph, solution)

        def read(last: Collection[Entry] = ()) -> Recognition:
            sheet = self._with_its_data(Judge(truth, self.rules.figures), labels, dataset)
            recognise(sheet, last)
            return sheet

        sheet = read()
        notation = _other_notation(sheet, solution)
        if not notation and (checks := checks_on(sheet)) and has_its_own_line(by_hand := read(checks)):
            sheet, notation = by_hand, _other_notation(by_hand, solution)
        if notation:
            return self._mark(dataset, fit_line(solution.data, replace(solution.method, notation=notation)))
        Mender(sheet).explain()
        marks = tuple(Tutor(sheet.judge, self.rules, lambda entry: sources(sheet, entry) or set()).marks())
        names = [mark.sheet for mark in marks if mark.sheet]
        marking = Marking(
            self.name,
            max(dict.fromkeys(names), key=names.count, default=next(iter(sheet.pages), "")),
            marks,
            self.rules,
            solution,
            (*(self._notes(dataset) if dataset else ()), *self.survey.notes(sheet.pages)),
            tuple(dict.fromkeys(f"{sheet_prefix(entry.sheet)}{entry.address}" for entry in sheet.left_alone())),
            source=_source(dataset) if dataset else {},
        )
        return marking, sheet

    def _notes(self, dataset: Dataset) -> Iterator[str]:
        yield from filter(None, (*dataset.table.notes, dataset.note))
        for x, y in () if dataset.parts else self.survey.copies_of(dataset.table):
            yield _A_CHANGED_COPY.format(x=x.range, y=y.range)

    def _coding(self, dataset: Dataset, solution: Solution) -> Coding | None:
        table, method = dataset.table, solution.method
        if dataset.parts or table.sigma or method.through_origin or method.transform_x or method.transform_y:
            return None
        return None if self.survey.copies_of(table) else find_coding(*self.survey.points_of(table))

    def _with_its_data(self, judge: Judge, labels: Labels, dataset: Dataset | None) -> Recognition:
        survey, table = self.survey, dataset.table if dataset else None
        pages = survey.pages_for(table, judge)
        if not (dataset and table):
            return Recognition(judge, labels, pages, survey.runs(None, pages, judge, labels))
        if dataset.parts:
            unread = {entry for part in dataset.parts for entry in survey.cells_of(part, part.x.positions)}
            return Recognition(judge, labels, pages, [], unread)
        unread = set(survey.cells_of(table, dataset.left_out))
        runs = survey.runs(table, pages, judge, labels)
        for copy in survey.copies_of(table):
            cells = cells_of(copy, survey.points_of(table), judge.truth)
            unread |= cells
            runs = [run for run in runs if not (run.filled and run.filled[0][1] in cells)]
        sheet = Recognition(judge, labels, pages, runs, unread)
        given = [quantity for quantity in judge.graph.values() if quantity.kind == "data"]
        for quantity, series in zip(given, (table.x, table.y, table.sigma), strict=False):
            if series:
                if WORKED_OUT.match(series.name):
                    judge.replay.worked_data.add(quantity.id)
                entries = _as_read(pages[0], series)
                findings = blame_column(judge.replay, quantity, entries, judge.column_is_true(quantity, entries))
                sheet.take_column(survey.run_of(table, series), quantity.id, findings)
        return sheet


def _other_notation(sheet: Recognition, solution: Solution) -> str | None:
    """Feedback that called their intercept "b", when they call it "a", would only confuse."""
    letters = {sheet.known[entry]: label for entry, label in reversed(sheet.labelled.items())}
    notation = notation_of(letters.get("slope", ""), letters.get("intercept", ""))
    return notation if notation != solution.method.notation == Method.notation else None


def _source(dataset: Dataset) -> dict[str, str]:
    parts: tuple[Table, ...] = dataset.parts
    ranges = {"x": ",".join(one.x.range for one in parts), "y": ",".join(one.y.range for one in parts)}
    return source_of(dataset.table) | (ranges if parts else {})


def _doubted(mark: Mark, why: str) -> Mark:
    is_the_slope = mark.quantity == "slope" and mark.verdict in (CORRECT, ROUNDED)
    return mark._replace(verdict=REVIEW, message=held(why)) if is_the_slope else mark


def _as_read(page: Page, series: Series) -> list[Entry | None]:
    """With the values that the loader made of them, which for dates are not the cells' own."""
    entries: list[Entry | None] = []
    for index, value in enumerate(series.values):
        address = series.address(index)
        entry = page.entries.get(address)
        if not entry or entry.written.value != float(value):
            entry = Entry(Written.of(Decimal(str(value)), padded=True), page.name, address)
        entries.append(entry)
    return entries
