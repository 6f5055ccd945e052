"""The last look before a single number is marked wrong: is it this exercise's, and is the fault in this cell?"""

import math

from lsreport.checker.blame import blame, counted_once
from lsreport.checker.catalogue import named
from lsreport.checker.claims import Candidate, Trust, function_of
from lsreport.checker.entries import REVIEW, ROUNDED, WRONG, Finding
from lsreport.checker.mending import Mender
from lsreport.checker.other_data import is_of_other_data
from lsreport.checker.other_errors import is_another_error
from lsreport.checker.other_scales import is_at_another_level, is_in_other_units
from lsreport.checker.quantities import Quantity
from lsreport.checker.recognition import Recognition
from lsreport.checker.scores import is_result
from lsreport.checker.territory import Territory
from lsreport.checker.tracing import faulty_step, has_hand_working, is_a_trial
from lsreport.loader.vocabulary import reading

_NEAR = 0.02


class Conviction:
    def __init__(self, sheet: Recognition) -> None:
        self.sheet, self.judge, self.graph, self.found = sheet, sheet.judge, sheet.graph, sheet.found
        self.territory, self.mender = Territory(sheet), Mender(sheet)

    def convict(self, candidate: Candidate, finding: Finding) -> None:
        sheet, quantity = self.sheet, self.graph[finding.quantity]
        if not self.judge.has_a_value(quantity):
            return
        if finding.verdict != WRONG:
            sheet.take(candidate, finding)
        elif (
            (self.territory.is_disputed(candidate) and not self._is_too_like_it(candidate, finding))
            or is_another_error(sheet, candidate, finding)
            or is_of_other_data(sheet, candidate, quantity)
            or is_in_other_units(sheet, candidate, quantity)
            or is_at_another_level(sheet, candidate, quantity)
        ):
            return
        elif cell := self._cell_that_it_repeats(candidate, quantity):
            self.convict(cell, blame(self.judge.replay, quantity, cell.entry))
            candidate.heard = candidate.in_text or cell.entry not in sheet.known
        elif answer := self._answer_further_on(candidate, quantity):
            sheet.take(*answer)
        elif rightful := self._better_claim(candidate, quantity):
            sheet.take(*rightful)
            candidate.heard = False
        elif is_a_trial(sheet, candidate, finding):
            self._hold_trial(candidate, quantity)
        elif (step := faulty_step(sheet, candidate, quantity)) and not self._is_its_own_fault(
            candidate, quantity, step
        ):
            step[0].heard = True
            self.convict(*step)
            if step[0].entry in sheet.known and (carried := self.judge.follows(quantity, candidate.entry)):
                sheet.take(candidate, carried)
        else:
            sheet.take(candidate, counted_once(self.judge.replay, finding))

    def _is_too_like_it(self, candidate: Candidate, finding: Finding) -> bool:
        """Another exercise's slope would not be one slip from this one's, to four figures."""
        is_named = candidate.claims.get(finding.quantity) == Trust.SURE and finding.quantity == "slope"
        is_long = candidate.entry.written.figures > 3 and "mistyped-input" in finding.mistakes
        return is_named and is_long and "slope" not in self.found and has_hand_working(self.sheet)

    def _is_its_own_fault(self, candidate: Candidate, quantity: Quantity, step: tuple[Candidate, Finding]) -> bool:
        """A step that is right as it stands is not to blame for a formula that one change would mend."""
        is_right = step[0].entry in self.sheet.known and step[0].claims.get(step[1].quantity) != Trust.SURE
        return is_right and self.mender.has_a_cure(candidate.entry, quantity)

    def _cell_that_it_repeats(self, text: Candidate, quantity: Quantity) -> Candidate | None:
        """A closing equation copies a slope that went wrong in its own cell."""
        is_long = text.entry.written.figures > 2
        if not text.in_text:
            is_typed = text.entry.written.figures > 1 and not text.entry.formula and is_result(quantity.id)
            fuller = (one for one in self.sheet.candidates if one.entry.written.figures > text.entry.written.figures)
            named = (one for one in fuller if is_typed and quantity.id in one.claims and not one.in_text)
            return next((one for one in named if text.entry.written.agreement(one.entry.written.value, 2)), None)
        cells = (
            one
            for one in self.sheet.candidates
            if (not one.in_text and is_long and not any(one.claims.values()))
            or (one.claims.get(quantity.id) and (not one.in_text or (text.line and not one.line)))
        )
        return next((one for one in cells if text.entry.written.agreement(one.entry.written.value, 2)), None)

    def _answer_further_on(self, candidate: Candidate, quantity: Quantity) -> tuple[Candidate, Finding] | None:
        """In "a = | 261.7 | 8 | 32.71" the label is the last number's, and the first is only a step towards it."""
        at = candidate.entry.address
        for other in self.sheet.candidates if at and candidate.label and quantity.id not in self.found else ():
            to, is_free = other.entry.address, not any(other.claims.values())
            is_free = is_free and (other.entry.written.figures > 1 or bool(self.judge.is_true(quantity, other.entry)))
            is_further = at and to and other.page is candidate.page and to.row == at.row and to.column > at.column
            is_free = is_free and (other.is_bare or other.label == candidate.label)
            finding = is_free and is_further and self.judge.follows_loosely(quantity, other.entry)
            if finding and finding.verdict != REVIEW:
                return other, finding
        return None

    def _better_claim(self, candidate: Candidate, quantity: Quantity) -> tuple[Candidate, Finding] | None:
        """Another number that follows as that quantity, if this one's label could mean something else."""
        is_loose = candidate.claims.get(quantity.id) != Trust.SURE or "residual" in reading(candidate.label).ideas
        is_loose = is_loose or bool(function_of(candidate.entry) and has_hand_working(self.sheet))  # a comparison
        is_a_step = not (is_result(quantity.id) or candidate.under_column)
        right = [one.value for one in self.judge.replay.readings(quantity.id)]
        others = (*self.sheet.candidates, *self.sheet.guesses) if is_loose or is_a_step else ()
        for other in others if not self.sheet.is_settled(quantity.id) else ():
            written = other.entry.written
            is_unnamed = not any(other.claims.values()) and (other.is_bare or other.entry.formula)
            is_free = other.claims.get(quantity.id) or is_unnamed
            is_near = any(math.isclose(written.value, value, rel_tol=_NEAR) for value in right)
            is_taken = self.sheet.known.get(other.entry) == quantity.id or self.sheet.is_right_as_a_result(other)
            is_free = is_free and not other.reads(candidate)
            if is_free and is_near and written.figures > 2 and not (other is candidate or other.in_text or is_taken):
                finding = self.judge.follows_loosely(quantity, other.entry)
                if finding and finding.verdict != REVIEW:
                    return other, finding
        return None

    def _hold_trial(self, candidate: Candidate, quantity: Quantity) -> None:
        """Beside the best line, a trial one is a comparison. On its own, it may have been meant as the answer."""
        entry = candidate.entry
        if self.judge.is_where_a_search_stops(quantity.id, entry):
            self.sheet.take(candidate, Finding(quantity.id, entry, ROUNDED, None, entry.written.value))
        elif quantity.id not in self.found:
            self.sheet.take(candidate, Finding(quantity.id, entry, REVIEW, diagnoses=(named("trial-line"),)))
