"""Which data a student fitted. Where they could be read in several ways, the student's own working decides."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from lsreport.calculator.method import Method
from lsreport.checker import datasets
from lsreport.checker.datasets import Dataset, Witnesses
from lsreport.checker.entries import CARRIED, CORRECT, REVIEW, ROUNDED, WRONG
from lsreport.checker.marker import Marked, Marker
from lsreport.checker.marks import Marking
from lsreport.checker.rivalry import (
    ATTEMPTED,
    are_apart,
    has_every_point,
    has_every_sum,
    has_right_products,
    has_slope,
    has_the_only_line,
    has_worked_columns,
    is_an_excerpt,
    is_another_exercise,
    is_explained,
    is_held,
    is_named,
    is_worked_through,
    lines_of,
    may_be_swapped,
    may_replace,
    merit,
    passes_over_their_slope,
    rests_on_chance,
    standing,
)
from lsreport.checker.tracing import has_hand_working
from lsreport.errors import Ambiguous, Refusal
from lsreport.loader import find_table, find_tables
from lsreport.loader.table import Selection, Table
from lsreport.loader.vocabulary import header_meanings
from lsreport.readings import AlreadyTransformed, untransformed
from lsreport.tables import source_of

_MOST_READINGS, _LONGEST_EXCERPT, _CROWDED = 8, 60, 150
_FITTED = "Your working fits Y in {y} against X in {x}, so those were taken as the data."
_SEVERAL_READINGS = f"{_FITTED} To check another exercise in this file, choose it with --x and --y."
_ONE_OF_SEVERAL = (
    "This file has more than one exercise. Only one is marked{which}, with X in {{x}} and Y in {{y}}. To check "
    "another, give --x {x} --y {y}."
)
_Y_FIRST = (
    "SLOPE takes Y first and X second, so your formula makes {y} the Y and {x} the X. If they were meant the other way "
    "round, swap the two ranges."
)


class Choice:
    def __init__(self, marker: Marker, method: Method, selection: Selection) -> None:
        self.marker, self.method, self.selection = marker, method, selection
        self.survey, self.book, self.data = marker.survey, marker.survey.book, marker.data
        self.is_told = bool(selection.x or selection.y)
        self._marked: dict[tuple[object, ...], Marked] = {}

    def best(self) -> Marking:
        try:
            table = find_table(self.book, self.selection)
        except Ambiguous as unclear:
            if marking := self._among([Selection(one.sheet, one.x, one.y) for one in unclear.choices]):
                return marking
            raise
        except Refusal:
            if self.data is None or self.survey.has_table():
                raise
            return self.marker.mark_working_alone(self.data, self.method)
        first = self._mark(table)
        return self._improved(first if self.is_told or self.data else self._instead_of_an_excerpt(first))

    def _among(self, choices: list[Selection]) -> Marking | None:
        """None if the working does not tell them apart."""
        marked = [*self._each(choices)]
        marked = [one for one in marked if not any(self._is_a_side_line(one, main) for main in marked)]
        if not marked:
            return None
        with_a_slope = [one for one in marked if has_slope(one.marking, *ATTEMPTED)]
        is_by_another_method = len(with_a_slope) == 1 and is_held(with_a_slope[0].marking)
        best = max(with_a_slope if is_by_another_method else marked, key=lambda one: merit(one.marking))
        if whole := self._joined(best, [one.dataset.table for one in marked]):
            return whole
        exercises = [one.marking for one in marked if one is best or is_another_exercise(one.marking, best.marking)]
        is_weak = merit(best.marking) <= 1 or rests_on_chance(best.marking)
        if is_weak and len(marked) > 1 and not (self.data or is_by_another_method):
            improved = (one for first in marked[:2] if (one := self._improved(first)).source != first.marking.source)
            return next((one for one in improved if has_slope(one, *ATTEMPTED)), None)
        if len(exercises) > 1:
            return self._one_of(exercises)
        if has_slope(best.marking) and not (best.marking.has_mistake or best.marking.missing):
            return _noted(best.marking, _SEVERAL_READINGS) if len(marked) > 1 else best.marking
        return self._improved(best)

    def _is_a_side_line(self, one: Marked, main: Marked) -> bool:
        """A rough attempt on a few points, or a changed copy. If right, it must not hide a mistake in the main one."""
        if not has_worked_columns(main.sheet) or standing(main) < standing(one) or one is main:
            return False
        table, own = main.dataset.table, one.dataset.table
        copies = self.survey.copies_of(table) if own.sheet == table.sheet else ()
        is_in_a_copy = any(copy.area.holds(series.address(0)) for copy in copies for series in (own.x, own.y))
        return is_in_a_copy or is_an_excerpt(own, table)

    def _instead_of_an_excerpt(self, first: Marked) -> Marked:
        table = first.dataset.table
        may_be_one = len(table.x.values) <= _LONGEST_EXCERPT and len(self.book.sheets) > 1
        wholes = (one for one in self._other_tables(table) if is_an_excerpt(table, one)) if may_be_one else ()
        return next((one for one in self._each(wholes) if self._is_a_side_line(first, one)), first)

    def _one_of(self, exercises: list[Marking]) -> Marking:
        """A right exercise must not hide a mistake in another."""
        mistaken = (one for one in exercises if one.has_mistake and not (self.data or rests_on_chance(one)))
        chosen = exercises[0] if exercises[0].has_mistake else next(mistaken, exercises[0])
        other = next(one for one in exercises if one is not chosen)
        which = "" if chosen is exercises[0] else ", the first with a mistake"
        return _noted(chosen, _ONE_OF_SEVERAL.format(which=which, **other.source))

    def _improved(self, first: Marked) -> Marking:
        marking, table = first.marking, first.dataset.table
        if not (self.is_told or self.data) and (measured := self._with_measured_x(first)):
            return measured
        if may_be_swapped(table, first.sheet) and not (self.is_told or self.data):
            if (usual := self._in_the_usual_order(first)) is not first:
                return usual.marking
            marking = _noted(marking, _Y_FIRST)
        if self.is_told or (has_slope(marking) and not marking.has_mistake and not marking.missing):
            return marking
        if whole := self._joined(first):
            return whole
        best = self._in_other_columns(first)
        if not (self.data or (has_slope(best.marking) and not best.marking.has_mistake and best is not first)):
            best = self._with_other_points(first, best)
        return marking if best is first else best.marking

    def _with_measured_x(self, first: Marked) -> Marking | None:
        """A line against "Reading 1, 2, 3" is a mistake where the times that they were taken at stand beside it."""
        measured = None if has_hand_working(first.sheet) else self.survey.passed_over_x(first.dataset.table)
        rivals = (one.marking for one in self._each([measured] if measured else []))
        return next((one for one in rivals if any("row-number-as-x" in mark.mistakes for mark in one.marks)), None)

    def _joined(self, first: Marked, others: Iterable[Table] = ()) -> Marking | None:
        """Its parts have the same headers, or stand in the same two columns."""
        table = first.dataset.table
        parts = datasets.later_parts(self.book, table, self.survey.page(table.sheet))
        stacked = (one for one in others if lines_of(one) == lines_of(table) and are_apart(one, table))
        whole = datasets.joined([table, *(parts or stacked)], self.method)
        for rival in (one.marking for one in self._each([whole] if whole else [])):
            if is_worked_through(rival) and merit(rival) > merit(first.marking) and not rival.changed_points:
                return rival
        return None

    def _in_other_columns(self, first: Marked) -> Marked:
        marking, sheet, table = first.marking, first.sheet, first.dataset.table
        # Columns that differ by a constant have the same slope, and another intercept.
        is_settled = has_slope(marking) and "intercept" not in marking.missing
        is_carried = has_slope(marking, CARRIED)
        if is_settled or (self.data and not marking.needs_review) or (is_carried and has_right_products(sheet)):
            return first
        named = self._named_axes(first)
        others = self.survey.other_readings(table, sheet)
        readings: list[Selection | Table] = [
            one for one in others if not (named > 1 and (one.x == table.y.range or one.y == table.x.range))
        ]
        has_more = marking.unrecognised or len(self.book.sheets) > len(sheet.pages) or sheet.runs
        if has_more and not is_carried:
            readings += self._other_tables(table)
        is_crowded = sum(bool(one.entry.formula) for one in sheet.candidates) > _CROWDED  # each reading is then slow
        best = first
        for rival in self._each(readings[: 2 if is_crowded else None]):
            if self._with_measured_x(rival) or self._is_a_side_line(rival, first):
                continue
            is_better = merit(rival.marking) > merit(best.marking) or has_the_only_line(rival.marking, best.marking)
            if is_better and not passes_over_their_slope(rival) and may_replace(rival.marking, marking, table, named):
                best = rival
        if best is first:
            return first
        other, best = best.dataset.table, self._in_the_usual_order(best)
        if lines_of(other) == lines_of(table) and set(other.x.positions) < set(table.x.positions):
            return self.marker.mark(datasets.with_fewer_points(first.dataset, other, self.survey.page(table.sheet)))
        return best._replace(marking=_noted(best.marking, _FITTED))

    def _in_the_usual_order(self, marked: Marked) -> Marked:
        """If half of the working has the axes each way, X is the column that comes first."""
        table = marked.dataset.table
        if table.y.line < table.x.line and any("swapped-x-y" in mark.mistakes for mark in marked.marking.mistakes):
            return next(self._each([replace(table, x=table.y, y=table.x)]), marked)
        return marked

    def _with_other_points(self, first: Marked, best: Marked) -> Marked:
        """A row left out is also a mistake, so with no reason given it is believed only of a flawless sheet."""
        if has_every_point(first.marking):
            return best
        table, page = first.dataset.table, self.survey.page(first.dataset.table.sheet)
        witnesses = Witnesses(self.survey.numbers(table, first.sheet), table)
        rivals = [*datasets.other_points(first.dataset, page, witnesses)]
        if best is first and not has_slope(first.marking, CORRECT, ROUNDED, CARRIED, REVIEW):
            rivals += datasets.other_laws(first.dataset, witnesses)
        if not (has_slope(first.marking, *ATTEMPTED) or self._named_axes(first)):
            mirrored = first.dataset._replace(table=replace(table, x=table.y, y=table.x))
            rivals += datasets.other_points(mirrored, page, witnesses)
        for rival in self._each(rivals):
            flagged = {mark.quantity for mark in rival.marking.marks if mark.verdict in (WRONG, REVIEW)}
            is_flawless = is_explained(rival.marking) and flagged <= {"slope"}
            is_doubtful = rival.dataset.doubt or has_every_sum(first.marking)
            is_believed = is_flawless or (is_worked_through(rival.marking) and not is_doubtful)
            if is_believed and merit(rival.marking) + 4 * bool(rival.dataset.doubt) > merit(best.marking):
                best = rival
        return best

    def _named_axes(self, marked: Marked) -> int:
        """How many are called x or y: in any row of the header, or over a column such as x − x̄."""
        table, columns = marked.dataset.table, marked.sheet.columns
        headed = (id for run, id in columns.items() for text in run.headers[:1] if id in header_meanings(text))
        spelled = {id[0] for id in headed if id in ("x_dev", "y_dev")}
        return sum(
            is_named(series, axis) or axis in (*map(str.lower, self.survey.run_of(table, series).headers), *spelled)
            for series, axis in ((table.x, "x"), (table.y, "y"))
        )

    def _other_tables(self, first: Table) -> list[Table]:
        with suppress(Refusal):
            tables = find_tables(self.book, self.selection)
            return [table for table in tables if source_of(table) != source_of(first)]
        return []

    def _each(self, readings: Iterable[Selection | Table | Dataset]) -> Iterator[Marked]:
        for reading in islice(readings, _MOST_READINGS):
            with suppress(Refusal):
                if isinstance(reading, Selection):
                    reading = find_table(self.book, replace(reading, sigma=self.selection.sigma))
                yield self._mark(reading) if isinstance(reading, Table) else self.marker.mark(reading)

    def _mark(self, table: Table) -> Marked:
        key = *source_of(table).values(), len(table.x.values)
        if key not in self._marked:
            self._marked[key] = self.marker.mark(self._as_worked(table))
        return self._marked[key]

    def _as_worked(self, table: Table) -> Dataset:
        """A column that was worked from another, such as ln Y, is traced back to its readings if need be."""
        if self.method.transform_x or self.method.transform_y:
            return self._transformed_once(table, self.method)
        if not (self.is_told or self.data) and (slip := self.survey.misworked(table)):
            readings, axis, transform = slip
            method = replace(self.method, **{f"transform_{axis}": transform})  # type: ignore[arg-type]
            with suppress(Refusal):
                return Dataset(find_table(self.book, replace(readings, sigma=self.selection.sigma)), method)
        return Dataset(table, self.method)

    def _transformed_once(self, table: Table, method: Method) -> Dataset:
        told = self.selection if self.selection.x and self.selection.y else Selection(sigma=self.selection.sigma)
        try:
            return Dataset(untransformed(self.book, table, told, method), method)
        except AlreadyTransformed as column:
            if table.sigma or method.predict or method.unknown or self.data:
                raise  # these are in the readings' own terms
            rest = replace(method, **{f"transform_{column.axis}": None})  # type: ignore[arg-type]
            note = f"Your {column.axis.upper()} is already transformed, so it is taken as it stands."
            return self._transformed_once(table, rest)._replace(note=note)


def _noted(marking: Marking, note: str) -> Marking:
    return replace(marking, notes=(*marking.notes, note.format_map(marking.source)))
