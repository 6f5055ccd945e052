"""Where in a workbook the working for a table may be: which sheets, which runs of cells, and which other data."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product, takewhile

from lsreport.addresses import Address
from lsreport.calculator.transforms import TRANSFORMS
from lsreport.checker.changed_copies import Points, changed_copies
from lsreport.checker.claims import function_of
from lsreport.checker.datasets import FORWARD
from lsreport.checker.entries import CORRECT, Entry
from lsreport.checker.judge import Judge
from lsreport.checker.labels import Labels, names_a_transform
from lsreport.checker.pages import Page, Run
from lsreport.checker.recognition import Recognition
from lsreport.checker.unfinished import set_aside_waiting
from lsreport.checker.written import Written
from lsreport.loader.book import Book, Sheet
from lsreport.loader.series import listed
from lsreport.loader.table import Selection, Series, Table
from lsreport.loader.units import is_unit, split_unit
from lsreport.loader.vocabulary import header_meanings, reading
from lsreport.tables import source_of
from lsreport.xlsx.formulas import Area

# Another exercise may share its X with this one, so only what depends on Y shows that a sheet belongs.
_TELLING = ("slope", "intercept", "sum_xy", "sum_y2", "sum_xy_dev", "sum_y", "mean_y", "r", "r_squared", "scatter")
_FROM_THE_LINE = ("ax", "fitted", "residual")
_MOST_TABLES = 12
_A_FUNCTION = re.compile(r"^(?:ln|log|lg|sqrt|√|1 ?/)|²|\^2", re.IGNORECASE)
_SUM_OF_PRODUCTS = re.compile(r"SUMPRODUCT\([$A-Z\d:]+[,*][$A-Z\d:]+\)", re.IGNORECASE)
_SLIP = 0.02  # a reading that is shown rounded can move its square or its logarithm by less
_ON_A_LINE = 1 - 1e-5
_MOST_COLUMNS, _FEW_NUMBERS = 16, 40


class Survey:
    def __init__(self, book: Book) -> None:
        self.book = book
        self._pages: dict[str, Page] = {}
        self._copies: dict[tuple[object, ...], list[Points]] = {}
        self._awaited: dict[str, list[Address]] = {}

    def page(self, sheet: Sheet | str) -> Page:
        found = self.book.sheet(sheet) if isinstance(sheet, str) else sheet
        assert found
        if found.name not in self._pages:
            self._pages[found.name] = page = Page(found)
            self._awaited[found.name] = set_aside_waiting(page)
        return self._pages[found.name]

    def notes(self, sheets: Iterable[str]) -> Iterator[str]:
        for cells in filter(None, map(self._awaited.get, sheets)):
            verb, them = ("is", "it") if len(cells) == 1 else ("are", "them")
            yield f"{listed(cells)} {verb} still empty, so the formulas that depend on {them} are not marked yet."

    def has_table(self) -> bool:
        """Whether any sheet has two columns of numbers side by side."""
        pages = (self.page(sheet) for sheet in self.book.sheets if sheet.visible)
        return any(sum(not across for across, _, _ in page.stretches(4)) > 1 for page in pages)

    def pages_for(self, table: Table | None, judge: Judge) -> list[Page]:
        """The table's sheet, and any other that holds working on the same data."""
        others = [sheet for sheet in self.book.sheets if sheet.visible and not (table and sheet.name == table.sheet)]
        if table is None:
            return [self.page(sheet) for sheet in others]
        home = self.page(table.sheet)
        pages = (self.page(sheet) for sheet in others if sheet.last_row <= _longest(table))
        return [home, *(page for page in pages if _belongs(page, home, judge))]

    def run_of(self, table: Table, series: Series) -> Run:
        return Run(self.page(table.sheet), series.across, series.line, tuple(series.positions))

    def points_of(self, table: Table) -> Points:
        return Points(self.run_of(table, table.x), self.run_of(table, table.y))

    def copies_of(self, table: Table) -> list[Points]:
        key = *source_of(table).values(), len(table.x.values)
        if key not in self._copies:
            self._copies[key] = changed_copies(self.points_of(table))
        return self._copies[key]

    def cells_of(self, table: Table, positions: Iterable[int]) -> Iterator[Entry]:
        """The numbers of those points: X, Y, and any working that runs on beside them."""
        page = self.page(table.sheet)
        for position, series, step in product(positions, (table.x, table.y), (1, -1)):
            line = Run(page, not series.across, position, ())
            yield from takewhile(
                bool, (page.entries.get(line.address(at)) for at in itertools.count(series.line, step))
            )

    def numbers(self, table: Table, sheet: Recognition) -> Iterator[Written]:
        """Those on any sheet that are not right for this table, and could be for other data."""
        yield from (one.entry.written for one in sheet.candidates)
        singles = (one for _, (one, *more) in sheet.judge.replay.records() if one and not more)
        yield from (finding.entry.written for finding in singles if finding.verdict != CORRECT)
        for other in self.book.sheets:
            if other.visible and other.name not in sheet.pages and other.last_row <= _longest(table):
                yield from (entry.written for entry in self.page(other).entries.values())

    def runs(self, table: Table | None, pages: Sequence[Page], judge: Judge, labels: Labels) -> list[Run]:
        """Beside the table, and beside any run of numbers elsewhere that looks like a column of its working."""
        count = len(judge.truth["x"])
        frames = {(pages[0], table.x.across, tuple(table.x.positions)): None} if table else {}
        inside = set(table.x.positions if table else ())
        columns = [quantity for quantity in judge.graph.values() if quantity.is_column and quantity.standard]
        for page in pages if count > 2 else ():
            for across, line, stretch in page.stretches(count):
                # A sum or a counter may stand first.
                for start in stretch[: min(2, len(stretch) - count + 1)]:
                    frame = page, across, tuple(range(start, start + count))
                    beside = table and page is pages[0] and across == table.x.across and table.x.positions[0] in stretch
                    crosses = table and page is pages[0] and across != table.x.across and line in inside
                    if frame in frames or beside or (crosses and table and table.x.line in stretch):
                        continue
                    run = Run(page, across, line, frame[2])
                    is_headed = start == stretch[0] and len(stretch) <= count + 2 and labels.header(run)
                    if is_headed or any(run.starts_like(judge.truth[one.id]) for one in columns):
                        frames[frame] = None
        return [
            run for page, across, positions in islice(frames, _MOST_TABLES) for run in page.runs_at(across, positions)
        ]

    def misworked(self, table: Table) -> tuple[Selection, str, str] | None:
        """The readings behind a column such as "T²" or "ln N", if it has a slip in it. Also its axis and transform."""
        ranges = {"x": table.x.range, "y": table.y.range}
        for axis, series in (("x", table.x), ("y", table.y)):
            own = self.run_of(table, series)
            if not (own.headers and _A_FUNCTION.search(own.headers[0]) and all(own.entries)):
                continue
            for run, id in product(own.page.runs_at(series.across, series.positions), TRANSFORMS):
                name = split_unit(run.headers[0])[0] if run.headers and all(run.entries) else ""
                if name and names_a_transform(own.headers[0], id, name) and _has_a_slip(own, run, id):
                    return Selection(table.sheet, **ranges | {axis: run.range}), axis, id
        return None

    def passed_over_x(self, table: Table) -> Selection | None:
        """If X only numbers the readings, the one steadily rising or falling measure between it and Y."""
        own = self.run_of(table, table.x)
        if not (own.counts and header_meanings(table.x.name) == ("index",)):
            return None
        between = (run for run in own.page.runs_at(own.across, own.positions) if own.line < run.line < table.y.line)
        measures = [run for run in between if _is_a_steady_measure(run)]
        return Selection(table.sheet, measures[0].range, table.y.range) if len(measures) == 1 else None

    def other_readings(self, table: Table, sheet: Recognition) -> list[Selection]:
        """Other pairs of columns, or more or fewer rows, that the student may have fitted."""
        found = [*_named_in_formulas(table, sheet), *_by_slope(table, sheet), *_run_on(table, self.page(table.sheet))]
        found += _summed_instead(table, sheet)
        return [one for one in dict.fromkeys(found) if (one.x, one.y) != (table.x.range, table.y.range)]


def _is_a_steady_measure(run: Run) -> bool:
    name, unit = split_unit(run.headers[0]) if run.headers else ("", "")
    is_a_measure = all(run.entries) and (is_unit(unit) or "measure" in reading(name).ideas)
    return bool(is_a_measure) and sorted(set(run.values)) in (run.values, run.values[::-1])


def _has_a_slip(worked: Run, raw: Run, transform: str) -> bool:
    """In a few cells, or in the base of every logarithm. Anything else may be a change of units."""
    readings = {"x": raw.values}
    if not (values := FORWARD[transform].run(readings)):
        return False

    def misses(values: list[float]) -> int:
        return sum(_is_far_from(entry.written, true) for (_, entry), true in zip(worked.filled, values, strict=True))

    is_to_base_ten = transform == "ln" and misses(values) > 2 and not misses(FORWARD["log10"].run(readings) or [])
    return is_to_base_ten or 0 < misses(values) <= len(values) // 4


def _is_far_from(written: Written, true: float) -> bool:
    return not abs(written.value - true) <= max(2 * written.unit if written.places else 0, _SLIP * abs(true))


def _longest(table: Table) -> int:
    """The most rows that a sheet of its working could have."""
    return 3 * len(table.x.values) + 2000


def _belongs(page: Page, home: Page, judge: Judge) -> bool:
    entries = list(page.entries.values())
    formulas = [entry for entry in entries if entry.formula and home.name.replace("'", "''") in entry.formula]
    if any(reference.sheet == home.name for entry in formulas[:20] for reference in page.references(entry)):
        return True
    count, given = len(judge.truth["y"]), judge.truth["y_raw" if "y_raw" in judge.graph else "y"]
    runs = (Run(page, across, line, span[:count]) for across, line, span in page.stretches(count))
    if any(run.starts_like(values) for run in runs for values in (given, judge.truth["fitted"])):
        return True
    telling = [judge.graph[id] for id in _TELLING if id in judge.graph]
    long = [entry for entry in entries[:2000] if entry.written.figures >= 3]
    if sum(any(judge.is_true(quantity, entry) for entry in long) for quantity in telling) >= 2:
        return True
    # A short list of answers with no data of its own. Early rounding or a slip may have moved all of them.
    return 0 < len(entries) <= _FEW_NUMBERS and sum(not across for across, _, _ in page.stretches(3)) < 2


def _named_in_formulas(table: Table, sheet: Recognition) -> Iterator[Selection]:
    """The ranges that SLOPE, LINEST and SUMPRODUCT are given, and the rows that the sum of X covers."""
    page = sheet.pages[table.sheet]
    for entry in page.entries.values():
        function = function_of(entry) if entry.formula and "(" in entry.formula else ""
        areas = [one.area for one in page.references(entry) if one.sheet == table.sheet] if function else []
        if products := _products_summed(page, entry):
            yield Selection(table.sheet, *map(str, sorted(products)))
        elif function == "slope" and len(areas) == 2:
            yield Selection(table.sheet, str(areas[1]), str(areas[0]))
        elif (
            function in ("sum_{}", "mean_{}")
            and len(areas) == 1
            and sheet.places.column_in(table.sheet, areas[0]) == "x"
        ):
            area, across = areas[0], table.x.across
            ends = (area.left, area.right) if across else (area.top, area.bottom)
            first, last = (Address(table.y.line, end) if across else Address(end, table.y.line) for end in ends)
            yield Selection(table.sheet, str(area), f"{first}:{last}")


def _products_summed(page: Page, entry: Entry) -> list[Area]:
    """The two ranges of a plain SUMPRODUCT."""
    areas = [one.area for one in page.references(entry)] if _SUM_OF_PRODUCTS.fullmatch(entry.formula or "") else []
    return areas if len(set(areas)) == 2 else []


def _by_slope(table: Table, sheet: Recognition) -> Iterator[Selection]:
    """The pairs of columns beside the table whose slope is somewhere on the sheet."""
    page, count = sheet.pages[table.sheet], len(table.x.values)
    worked = {run.line for run, id in sheet.columns.items() if id.startswith(_FROM_THE_LINE)}
    runs = [run for run in page.runs_at(table.x.across, table.x.positions) if len(run.filled) == count]
    runs = [run for run in runs if run.line not in worked][:_MOST_COLUMNS]
    in_runs = {entry for run in runs for entry in run.entries}
    numbers = [entry.written for one in sheet.pages.values() for entry in one.entries.values() if entry not in in_runs]
    numbers += [entry.written for entry in (*sheet.labelled, *(one.entry for one in sheet.candidates)) if entry.is_part]
    numbers = [written for written in numbers if written.figures >= 3 or written.places is None][:500]
    centred = {}
    for run in runs:
        values = run.values
        mean = sum(values) / count
        centred[run] = [value - mean for value in values]
    spread = {run: sum(value * value for value in values) for run, values in centred.items()}
    found = []
    for one, other in combinations(runs, 2):
        together = sum(a * b for a, b in zip(centred[one], centred[other], strict=True))
        if together * together > _ON_A_LINE * spread[one] * spread[other]:
            continue  # one is worked from the other, as fitted values are
        for x, y in ((one, other), (other, one)):
            slope = together / spread[x] if spread[x] else math.nan
            if figures := [
                written.figures for written in numbers if written.agreement(math.copysign(slope, written.value), 2)
            ]:
                found.append((max(figures), Selection(table.sheet, x.range, y.range)))
    return (selection for _, selection in sorted(found, key=lambda one: -one[0]))


def _summed_instead(table: Table, sheet: Recognition) -> Iterator[Selection]:
    """A column that is summed where X or Y is not. Their products may have been worked from the wrong one."""
    ranges = {"x": table.x.range, "y": table.y.range}
    unsummed = [axis for axis in ranges if sheet.found.keys().isdisjoint({f"sum_{axis}", f"mean_{axis}"})]
    numbers = [one.entry.written for one in sheet.candidates]
    for run in sheet.runs[:_MOST_COLUMNS] if len(unsummed) == 1 and "sum_xy" in sheet.found else ():
        is_beside = run.page.name == table.sheet and run.positions == tuple(table.x.positions) and all(run.entries)
        if is_beside and not run.counts and any(one.agreement(sum(run.values), 3) for one in numbers):
            yield Selection(table.sheet, **ranges | {unsummed[0]: run.range})


def _run_on(table: Table, page: Page) -> Iterator[Selection]:
    """With the pairs that follow the table too, if there are more than sums and means would make."""
    across, first, last = table.x.across, table.x.positions[0], table.x.positions[-1]
    ends = [Run(page, across, series.line, ()) for series in (table.x, table.y)]
    end = last
    while all(run.address(end + 1) in page.entries for run in ends):
        end += 1
    for stop in (end, end - 1) if end - last > 2 else ():
        x, y = (f"{run.address(first)}:{run.address(stop)}" for run in ends)
        yield Selection(table.sheet, x, y)
