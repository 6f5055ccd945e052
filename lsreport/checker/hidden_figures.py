"""Numbers that follow only if the student carried figures that they did not write down."""

import math
from itertools import islice

from lsreport.checker.carrying import mixed_habits_give
from lsreport.checker.entries import ROUNDED, WRONG, Column, Entry, Finding, replayed_as
from lsreport.checker.excuses import Excuse, weighed
from lsreport.checker.leeway import Leeway
from lsreport.checker.precision import Precision, decimals_of
from lsreport.checker.quantities import Quantity
from lsreport.checker.replay import Outcome, Replay

_NEAR_UNITS = 4  # in the last place written
_MOST_WEIGHED = 20  # cells of one column
_UNAFFECTED = 0.005  # this near the truth, it was worked without the wrong value that comes before it
_BLUR = 2e-4  # as a share of a column's largest value


class HiddenFigures:
    def __init__(self, replay: Replay, precision: Precision) -> None:
        self.replay, self.truth, self.precision = replay, replay.truth, precision
        self._latest = -1, Leeway(replay), Leeway(replay)

    def with_guard_figures(
        self,
        quantity: Quantity,
        entries: Column,
        widest: float = math.inf,
        ways: int | None = None,
        is_wide: bool = False,
    ) -> list[Finding | None]:
        least, best = self.precision.least(quantity), list[Finding | None]([None] * len(entries))
        usual = decimals_of(quantity, entries) if quantity.is_column or quantity.kind == "total" else None
        for span in islice(self._leeway(is_wide).spans(quantity.id), ways):
            findings: list[Finding | None] = []
            for row, entry in enumerate(entries):
                centre, spread = (span.centre[row], span.spread[row]) if quantity.is_column else span[:2]
                nearest = min(max(entry.written.value, centre - spread), centre + spread) if entry else 0
                fits = entry and 0 < spread < widest and entry.written.agreement(nearest, least, usual)
                at = row if quantity.is_column else None
                findings.append(replayed_as(quantity.id, entry, at, nearest, span.cause) if entry and fits else None)
            best = max(best, findings, key=lambda one: sum(map(bool, one)))
        return best

    def by_mixed_habits(self, quantity: Quantity, entries: Column) -> list[Finding | None]:
        """The last resort for a near miss. One choice of hidden figures must serve a whole column."""
        own = next((one for one in self.replay.own(quantity.id) if one.value is not None), None)
        rows = range(len(entries)) if quantity.is_column else [None]
        findings = [
            replayed_as(quantity.id, entry, row, entry.written.value, own.cause(row)) if entry and own else None
            for row, entry in zip(rows, entries, strict=True)
        ]
        filled = list(filter(None, findings))
        is_given = filled and self.replay.has_rounded(quantity) and mixed_habits_give(self.replay, *filled)
        return findings if is_given else [None] * len(entries)

    def nearer_than_written(self, quantity: Quantity, entry: Entry) -> Finding | None:
        """Nearer the truth than their rounded working gives, so they kept figures that they did not write."""
        own, true = next(self.replay.own(quantity.id), None), self.truth[quantity.id]
        off = abs(entry.written.value - true)
        if not own or own.value is None or off >= abs(own.value - true):
            return None
        if own.cause() and off > min(_UNAFFECTED * abs(true), abs(own.value - true) / 10):
            return None
        return Finding(quantity.id, entry, ROUNDED, None, entry.written.value)

    def with_unwritten_figures(self, quantity: Quantity, entry: Entry, column: list[Finding]) -> Finding | None:
        """A sum of terms that were added to more figures than were written."""
        written = entry.written
        has_more = (written.places or 0) > min(cell.entry.written.places or 0 for cell in column)
        pairs = [
            (cell.entry.written.value, cell.replayed)
            for cell in column
            if cell.replayed is not None and cell.verdict != WRONG
        ]
        total = math.fsum(cell.entry.written.value for cell in column)
        low, high = (total + sum(end(0, full - shown) for shown, full in pairs) for end in (min, max))
        if has_more and low <= written.value <= high:
            return replayed_as(
                quantity.id, entry, None, written.value, next(filter(None, (cell.origin for cell in column)), None)
            )
        return self.with_guard_figures(quantity, [entry], ways=1)[0]

    def with_guarded_rows(
        self, quantity: Quantity, entries: Column, findings: list[Finding | None], replayed: Outcome | None
    ) -> list[Finding | None]:
        """A cell that alone needs unseen figures must not be far from what served for all the others."""
        guarded, wide = (self.with_guard_figures(quantity, entries, is_wide=is_wide) for is_wide in (False, True))
        failing = [row for row, entry in enumerate(entries) if entry and not findings[row]]
        excused, is_alone = list(findings), len(failing) == 1 and sum(map(bool, findings)) > 3
        with self.replay.supposing(quantity.id, findings):
            for row in failing:
                excused[row] = guarded[row] or wide[row]
                if (found := excused[row]) and len(failing) <= _MOST_WEIGHED and (is_alone or not guarded[row]):
                    excuse = Excuse.GUARD_FIGURES if guarded[row] else Excuse.ANY_FIGURES
                    excused[row] = weighed(self.replay, found, excuse)
        if is_alone and (found := excused[row := failing[0]]):
            written, spreads = found.entry.written, self._leeway(is_wide=True).row_spreads(quantity.id)
            outcomes = (replayed, *islice(self.replay.own(quantity.id), 1))
            columns = [one.value for one in outcomes if one and one.value] or [self.truth[quantity.id]]
            off = min(abs(written.value - column[row]) for column in columns)
            is_blurred = found.cause and off < _BLUR * max(map(abs, columns[0]))  # by a wrong value's figures
            if spreads and off > spreads[row] + _NEAR_UNITS * written.unit and not is_blurred:
                return findings
        return excused

    def _leeway(self, is_wide: bool = False) -> Leeway:
        if self._latest[0] != self.replay.version:
            self._latest = self.replay.version, Leeway(self.replay), Leeway(self.replay, is_wide=True)
        return self._latest[2] if is_wide else self._latest[1]
