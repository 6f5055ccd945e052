"""On a sheet with several exercises, which typed numbers may belong to another one."""

import math

from lsreport.addresses import Address
from lsreport.checker.by_value import equals
from lsreport.checker.claims import Candidate, Trust, function_of
from lsreport.checker.entries import CORRECT, Entry
from lsreport.checker.pages import Page, Run
from lsreport.checker.quantities import COUNTS, LINE
from lsreport.checker.recognition import Recognition

_SHORTEST_TABLE = 4
_BLOCK = ((0, 1), (1, 0), (1, 1))
_BELOW, _ABOVE = 5, 1  # how far past its points a table's own sums and headers reach


class Territory:
    def __init__(self, sheet: Recognition) -> None:
        self.sheet = sheet
        self._stretches: dict[Page, list[tuple[bool, int, range]]] = {}
        self._rivals: list[Entry] = []

    def add_rival(self, slope: Candidate) -> None:
        """Another fit's slope, such as one with an outlier left out, has that fit's other results around it."""
        is_a_slope = slope.claims.get("slope") and slope.entry.written.figures > 2 and "slope" in self.sheet.found
        if is_a_slope and not equals(self.sheet, slope.entry):
            self._rivals.append(slope.entry)

    def _is_nearer_a_rival(self, entry: Entry) -> bool:
        own = [finding.entry for (finding,) in self.sheet.found.get("slope", ()) if finding]
        return any(all(_apart(entry, rival) < _apart(entry, one) for one in own) for rival in self._rivals)

    def _goes_with_a_rougher_slope(self, intercept: Candidate) -> bool:
        """As a first estimate's does, where another intercept stands beside the exact slope."""
        slopes = [finding for (finding,) in self.sheet.found.get("slope", ()) if finding]
        if len(slopes) < 2 or intercept.claims.get("intercept") != Trust.SURE:
            return False
        others = (one for one in self.sheet.candidates if one.claims.get("intercept") and one is not intercept)

        def is_exact(one: Candidate) -> bool:
            return min(slopes, key=lambda slope: _apart(one.entry, slope.entry)).verdict == CORRECT

        return not is_exact(intercept) and any(is_exact(one) for one in others if not one.in_text)

    def is_disputed(self, candidate: Candidate) -> bool:
        """A formula that reads their own working shows where it belongs. Any other number has only its place."""
        page, entry, sheet = candidate.page, candidate.entry, self.sheet
        if (not entry.formula or function_of(entry)) and not candidate.under_column and self._is_nearer_a_rival(entry):
            return True
        if candidate.under_column or page.references(entry) or not entry.address:
            return False
        if self._goes_with_a_rougher_slope(candidate):
            return True
        if any(_is_total_of(run, entry) for run in sheet.runs):
            return True
        is_shared = any(other.sheet == page.name and id not in COUNTS for other, id in sheet.known.items())
        if not is_shared and "slope" in sheet.found:
            return True  # the line was worked out elsewhere, and nothing ties this sheet to it
        row, tables = entry.address.row, self._other_tables(page)
        if any(entry in run.entries for run in tables):
            return True
        if not tables or any(sheet.known[other] not in COUNTS for other in sheet.neighbours(candidate, 2)):
            return False
        others = map(self._rows, tables)
        own = [self._rows(run) for run in sheet.columns if run.page is page]
        return not any(rows.start - _ABOVE <= row < rows.stop + _BELOW for rows in own) or any(
            rows.start - _BELOW <= row < rows.stop + _BELOW for rows in others
        )

    def is_at_home(self, candidate: Candidate) -> bool:
        """On a sheet with other work, a typed number counts only if it stands beside recognised working."""
        sheet, page = self.sheet, candidate.page
        if page.references(candidate.entry):
            return True
        if page is not next(iter(sheet.pages.values())) and not candidate.claims.keys() & set(LINE):
            return any(sheet.known[entry] not in COUNTS for entry in sheet.neighbours(candidate, 20))
        claimed = {one.entry for one in sheet.candidates if any(one.claims.values())}
        claimed.update(entry for run in sheet.runs if run.claims or run.counts for _, entry in run.filled)
        strange = {at for at, entry in page.entries.items() if entry not in sheet.known and entry not in claimed}
        # Two runs of unknown numbers side by side are another exercise's data.
        pairs = sum(
            all(Address(at.row + down, at.column + right) in strange for down, right in _BLOCK) for at in strange
        )
        has_working = any(sheet.graph[id].ways and id not in COUNTS for id in sheet.found)
        count = len(sheet.judge.truth["x"])
        is_quiet = pairs < 2 and len(strange) < (count + 7 if has_working else max(count, 4))
        return is_quiet or any(sheet.neighbours(candidate, 2))

    @staticmethod
    def _rows(run: Run) -> range:
        return range(run.line, run.line + 1) if run.across else range(run.positions[0], run.positions[-1] + 1)

    def _other_tables(self, page: Page) -> list[Run]:
        """Each line of numbers with another beside it, if they are no part of this exercise's tables."""
        if page not in self._stretches:
            self._stretches[page] = [*page.stretches(_SHORTEST_TABLE)]
        sheet = self.sheet
        frames = {(run.across, run.positions[0]) for run in sheet.columns if run.page is page}
        own = {entry for run in sheet.runs if (run.across, run.positions[0]) in frames for _, entry in run.filled}
        runs = (Run(page, across, line, positions) for across, line, positions in self._stretches[page])
        strange = {
            (run.across, run.line, run.positions[0]): run
            for run in runs
            if sum(entry in own or entry in sheet.known for entry in run.entries) * 4 <= len(run.entries)
        }
        return [
            run
            for (across, line, start), run in strange.items()
            if any((across, line + side, start) in strange for side in (-1, 1))
        ]


def _apart(one: Entry, other: Entry) -> float:
    if one.sheet != other.sheet or not (one.address and other.address):
        return math.inf
    return abs(one.address.row - other.address.row) + abs(one.address.column - other.address.column)


def _is_total_of(run: Run, entry: Entry) -> bool:
    last = run.entries[-1]
    if not last or not 0 < last.distance(entry) <= 2:
        return False
    return math.isclose(entry.written.value, sum(cell.written.value for _, cell in run.filled), rel_tol=1e-3)
