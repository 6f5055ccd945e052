"""The order in which numbers are considered.

Whatever follows from the student's own values is recognised first. Then the earliest number that claims to be a
quantity, but does not follow, gets a hearing; if it is blamed, what was worked from it now follows, and so on.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from lsreport.checker.blame import blame
from lsreport.checker.by_value import faint_matches
from lsreport.checker.catalogue import named
from lsreport.checker.claims import Candidate, function_of
from lsreport.checker.conviction import Conviction
from lsreport.checker.doubtful_columns import DoubtfulColumns
from lsreport.checker.doubtful_numbers import DoubtfulNumbers
from lsreport.checker.entries import REVIEW, Entry
from lsreport.checker.gathering import call_up_reserve, gather
from lsreport.checker.leftovers import hold_leftovers
from lsreport.checker.matching import settle
from lsreport.checker.missing_estimates import find_estimate
from lsreport.checker.missing_line import find_missing_line
from lsreport.checker.other_methods import hold_other_method
from lsreport.checker.quantities import Quantity
from lsreport.checker.recognition import Recognition
from lsreport.checker.repairs import find_by_repair
from lsreport.checker.restatements import hear_restatements
from lsreport.checker.unlabelled_numbers import UnlabelledNumbers

_MOST_HEARINGS = 300


class Case(NamedTuple):
    order: float
    decide: Callable[[], object]


def recognise(sheet: Recognition, last: Collection[Entry] = ()) -> None:
    """The `last` cells stay out of sight until all the others have been heard."""
    gather(sheet)
    waiting = [one for one in sheet.candidates if one.entry in last]
    sheet.candidates = [one for one in sheet.candidates if one.entry not in last]
    settle(sheet)
    if hold_other_method(sheet):
        settle(sheet)
        return  # what does not follow by this method may be right by theirs
    hearing = _Hearing(sheet)
    for _ in range(_MOST_HEARINGS):
        if not (hearing.hear_next() or hearing.search_again()):
            break
        settle(sheet)
    if waiting:
        sheet.candidates += waiting
        settle(sheet)
    hear_restatements(sheet)
    hold_leftovers(sheet, hearing.conviction.territory)
    _blame_a_reversed_slope(sheet)
    # With no intercept anywhere, Σxy/Σx² may be just what the course asked for.
    for (slope,) in sheet.found.get("slope", ()) if "intercept" not in sheet.found else ():
        if slope and "raw-for-centred" in slope.mistakes:
            slope.verdict, slope.diagnoses = REVIEW, (named("through-origin"),)


def _blame_a_reversed_slope(sheet: Recognition) -> None:
    """The slope of X on Y is right work, but not in a pair whose INTERCEPT has its ranges the other way round."""
    for candidate, guess in list(sheet.guesses.items()) if "intercept_x_on_y" not in sheet.found else ():
        if guess.quantity == "slope_x_on_y" and candidate.claims.get("slope") and function_of(candidate.entry):
            beside = (one for one in sheet.neighbours(candidate, 1) if sheet.known[one] == "intercept")
            is_partnered = any(function_of(one) and not _has_a_slope_beside(sheet, one) for one in beside)
            if is_partnered:
                sheet.take(candidate, blame(sheet.judge.replay, sheet.graph["slope"], candidate.entry))


def _has_a_slope_beside(sheet: Recognition, intercept: Entry) -> bool:
    return any(one and one.entry.distance(intercept) == 1 for (one,) in sheet.found.get("slope", ()))


class _Hearing:
    def __init__(self, sheet: Recognition) -> None:
        self.sheet, self.graph = sheet, sheet.graph
        self.conviction = conviction = Conviction(sheet)
        self.numbers, self.unlabelled = DoubtfulNumbers(sheet, conviction), UnlabelledNumbers(sheet, conviction)
        self.columns, self.mender = DoubtfulColumns(sheet), conviction.mender

    def hear_next(self) -> bool:
        """Takes cases in working order until one changes what is known. False if there were none."""
        before, cases = self.sheet.taken, sorted(self._cases(), key=lambda case: case.order)
        headed = self._headed()
        for case in cases:
            case.decide()
            # A column whose header has been ruled out may now be something earlier than the cases that are left.
            if self.sheet.taken > before or self._headed() != headed:
                break
        return bool(cases)

    def search_again(self) -> bool:
        sheet, conviction = self.sheet, self.conviction
        searches = find_missing_line, find_estimate, find_by_repair
        return call_up_reserve(sheet) or any(search(sheet, conviction) for search in searches)

    def _mend(self, candidate: Candidate, quantity: Quantity) -> None:
        if finding := self.mender.attempt_at(candidate, quantity):
            self.conviction.convict(candidate, finding)

    def _headed(self) -> int:
        return sum(not run.heard for run in self.sheet.runs if run.claims)

    def _cases(self) -> Iterator[Case]:
        sheet = self.sheet
        suspects = {one: self.numbers.likeliest(one) for one in sheet.candidates if one.is_suspect}
        for candidate, quantity in suspects.items():
            # Of two letters, the one that the other follows from goes first.
            yield Case(
                _turn(candidate, suspects) + 0.05 * self.numbers.is_unsettled(candidate) + 0.35 * bool(candidate.line),
                partial(self.numbers.hear, candidate, quantity),
            )
        for run, quantity in self.columns.cases():
            yield Case(quantity.order, partial(self.columns.hear, run, quantity))
        for candidate, finding in faint_matches(sheet):
            # The slope may have been worked from a rounded r.
            order = self.graph["slope"].order - 0.5 if finding.quantity == "r" else self.graph[finding.quantity].order
            yield Case(order + 0.3, partial(sheet.take_by_value, candidate, finding))
        for candidate, quantity in self.mender.cases():
            yield Case(quantity.order - 0.2, partial(self._mend, candidate, quantity))
        for candidate, quantity in self.unlabelled.cases():
            yield Case(quantity.order + 0.6, partial(self.unlabelled.hear, candidate, quantity))
            if quantity.id == "r":
                yield Case(self.graph["slope"].order - 0.4, partial(self.unlabelled.hear_r_before_the_slope, candidate))


def _turn(candidate: Candidate, suspects: dict[Candidate, Quantity]) -> float:
    """Working order, except that it goes before whatever was worked from it: by a formula, or as r from r² may be."""
    order, address = float(suspects[candidate].order), candidate.entry.address
    for other, quantity in suspects.items():
        if address and (at := other.entry.address) and quantity.order < order:
            r_first = (suspects[candidate].id, quantity.id) in (("r", "slope"), ("r_squared", "r")) and address < at
            if r_first or other.reads(candidate):
                order = quantity.order - 0.1
    return order
