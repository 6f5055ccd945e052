"""Whether a single number that does not follow may be blamed. A false accusation is worse than a missed one."""

import math

from lsreport.checker.blame import blame
from lsreport.checker.by_value import equals
from lsreport.checker.catalogue import SLIPS, TELLTALES
from lsreport.checker.claims import Candidate, Trust, function_of
from lsreport.checker.companions import are_partners
from lsreport.checker.consequences import ENOUGH, consequences
from lsreport.checker.conviction import Conviction
from lsreport.checker.doubtful_equations import is_given_elsewhere, is_their_line
from lsreport.checker.entries import CORRECT, REVIEW, Finding
from lsreport.checker.lone_letters import is_a_correlation, is_an_impossible_r, is_next_in_the_list
from lsreport.checker.machine_checks import is_by_machine
from lsreport.checker.other_errors import is_another_error
from lsreport.checker.other_meanings import (
    COMPARISONS,
    MIX_UPS,
    PART_WAY,
    has_its_partner,
    is_something_else,
    may_be_another_mean,
    may_follow_from_another_model,
)
from lsreport.checker.other_scales import is_a_physical_r, must_be_the_courses_t
from lsreport.checker.phrases import is_plain
from lsreport.checker.provenance import sources
from lsreport.checker.quantities import LINE, PARTNERS, Quantity
from lsreport.checker.recognition import Recognition
from lsreport.checker.repairs import follows_by_its_formula
from lsreport.checker.scores import is_result
from lsreport.checker.tracing import has_hand_working


class DoubtfulNumbers:
    def __init__(self, sheet: Recognition, conviction: Conviction) -> None:
        self.sheet, self.judge, self.graph, self.found = sheet, sheet.judge, sheet.graph, sheet.found
        self.truth, self.replay = sheet.judge.truth, sheet.judge.replay
        self.conviction = conviction

    def likeliest(self, candidate: Candidate) -> Quantity:
        """Of what it claims to be, the nearest in size that is still missing."""

        def doubt(id: str) -> tuple[bool, int, float]:
            true, value = self.truth[id], candidate.entry.written.value
            distance = abs(math.log(abs(value / true))) if true and value and math.isfinite(value) else 99
            return (
                id in self.found or not self.judge.has_a_value(self.graph[id]),
                -candidate.claims[id],
                distance,
            )

        id = min((id for id, trust in candidate.claims.items() if trust), key=doubt)
        if self._could_be_either(candidate) and not self.is_unsettled(candidate):
            id = "slope"
        if f"sample_{id}" in candidate.claims and self._is_of_a_sample(candidate, id):
            candidate.claim(f"sample_{id}", candidate.claims[id])
            id = f"sample_{id}"
        if (coded := f"coded_{id}") in candidate.claims and doubt(coded)[::2] < doubt(id)[::2]:
            candidate.claim(coded, candidate.claims[id])
            id = coded
        return self.graph[id]

    def _is_of_a_sample(self, candidate: Candidate, id: str) -> bool:
        """Whether they divide by n − 1: elsewhere, or by the look of this number."""
        population, sample = (abs(candidate.entry.written.value - self.truth[one]) for one in (id, f"sample_{id}"))
        return any(one.startswith("sample_") for one in self.found) or sample < population / 10

    def _could_be_either(self, candidate: Candidate) -> bool:
        return all(candidate.claims.get(id) and id not in self.found for id in LINE)

    def is_unsettled(self, candidate: Candidate) -> bool:
        """Whether it may be the slope or the intercept, and nothing follows from taking it as the slope."""
        return self._could_be_either(candidate) and not self._has_witness(candidate, self.graph["slope"])

    def hear(self, candidate: Candidate, likeliest: Quantity) -> None:
        candidate.heard = True
        for id in sorted(candidate.claims, key=lambda id: id != likeliest.id):
            is_claimed = bool(candidate.claims[id]) or id.startswith("sample_")
            is_the_other_letter = id in LINE and any(candidate.claims.get(one) for one in set(LINE) - self.found.keys())
            is_needed = not (id in self.found and (candidate.in_text or is_the_other_letter))
            is_needed = is_needed and not (id in LINE and self._is_nearer_the_other(candidate, id))
            finding = is_needed and self.judge.follows_loosely(self.graph[id], candidate.entry, is_claimed)
            is_held = finding and finding.verdict == REVIEW
            if finding and (not is_held or (id == likeliest.id and not self._is_sound_as_another(candidate, finding))):
                self.sheet.take(candidate, finding)
                return
        others = [self.graph[id] for id, trust in candidate.claims.items() if trust and id not in self.found]
        if len(others) > 1 and not likeliest.id.startswith("sample_"):
            # A letter may be the slope or the intercept. Whichever the rest of the sheet follows from settles it.
            borne_out = (one for one in dict.fromkeys((likeliest, *others)) if self._has_witness(candidate, one))
            explained = (one for one in (likeliest, *others) if blame(self.replay, one, candidate.entry).diagnoses)
            likeliest = next(borne_out, None) or next(explained, likeliest)
        if not self.judge.has_a_value(likeliest) or likeliest.kind == "given":
            return
        if (candidate.in_text or candidate.line) and is_given_elsewhere(self.sheet, likeliest):
            return  # it is heard last, when all that it may repeat is known
        if (reads := sources(self.sheet, candidate.entry)) is None and likeliest.id in self.found:
            self.conviction.territory.add_rival(candidate)
            return
        if reads and (by_their_route := follows_by_its_formula(self.sheet, candidate.entry, likeliest, reads)):
            self.sheet.take(candidate, by_their_route)
            return
        finding = blame(self.replay, likeliest, candidate.entry)
        if self._is_proven(candidate, likeliest, finding.mistakes, reads):
            self.conviction.convict(candidate, finding)
        else:
            self.conviction.territory.add_rival(candidate)

    def _is_sound_as_another(self, candidate: Candidate, finding: Finding) -> bool:
        other = equals(self.sheet, candidate.entry, least=4) if Trust.SURE not in candidate.claims.values() else None
        return bool(other and other.verdict == CORRECT) or is_another_error(self.sheet, candidate, finding)

    def _is_nearer_the_other(self, candidate: Candidate, id: str) -> bool:
        """Where X is large, rounding could take an intercept anywhere, even to the size of the slope."""
        (other,) = set(LINE) - {id}
        if not (candidate.claims.get(other) and other not in self.found):
            return False
        value, readings = candidate.entry.written.value, self.replay.readings(id)
        is_far = all(abs(value - one.value) > abs(one.value) / 2 for one in readings)
        return is_far and self._is_near(candidate, self.graph[other])

    def _is_beside_a_right_text(self, candidate: Candidate, quantity: Quantity, mistakes: set[str]) -> bool:
        """Where a text has the right value, only a plain attempt at the same thing is a mistake."""
        texts = (one.entry for one in self.sheet.candidates if one.in_text and quantity.id in one.claims)
        if not any(entry.written.figures > 2 and self.judge.is_true(quantity, entry) for entry in texts):
            return False
        return not (is_plain(candidate.label) and (self._is_near(candidate, quantity) or mistakes - COMPARISONS))

    def _is_near(self, candidate: Candidate, quantity: Quantity) -> bool:
        true = self.truth[quantity.id]
        return bool(abs(candidate.entry.written.value - true) <= 0.35 * abs(true))

    def _is_proven(self, candidate: Candidate, quantity: Quantity, mistakes: set[str], reads: set[str] | None) -> bool:
        written, is_sure = candidate.entry.written, candidate.claims[quantity.id] == Trust.SURE
        if not written.is_number:
            return is_sure and quantity.id not in self.found and reads is not None
        if candidate.is_tabulated:
            return True
        if is_a_physical_r(self.sheet, candidate, quantity):
            return False
        if quantity.id == "r" and reads is not None and is_an_impossible_r(self.sheet, candidate, mistakes):
            return True
        # A right one may stand beside it under another name, as the residuals' deviation or a "multiple R" does.
        is_open = quantity.id not in self.found or (quantity.id in ("scatter", "r") and bool(mistakes - set(SLIPS)))
        if quantity.id == "intercept":  # the right one may be a calculator's, and their fitted values go with this
            is_open = is_open or bool(mistakes & {"sign", "mistyped-input"})
        if quantity.kind == "total":
            is_open = is_open or bool(reads) or any(one.reads(candidate) for one in self.sheet.candidates)
        is_borne_out = is_open and self._has_witness(candidate, quantity)
        if quantity.id == "critical_value":
            return is_borne_out and must_be_the_courses_t(self.sheet, candidate)
        if quantity.id == "residual_variance":
            # By itself it may honestly be divided by n, and any variance may have its root beside it.
            is_of_residuals = bool(mistakes - set(SLIPS)) or (
                "sse" in self.found and not equals(self.sheet, candidate.entry)
            )
            return is_borne_out and is_of_residuals
        if candidate.line:
            return is_borne_out or is_their_line(self.sheet, candidate, candidate.line, mistakes)
        if self._is_from_the_wrong_cell(candidate, quantity):
            return True
        if not is_borne_out and is_something_else(self.sheet, candidate, quantity, mistakes):
            return False
        if not is_borne_out and self._is_beside_a_right_text(candidate, quantity, mistakes):
            return False
        if reads is None and is_sure and is_borne_out and self._may_take_in_other_cells(candidate, quantity):
            return True  # such as the median, a count of a template's rows, or a sum with a point that was left out
        if reads is None:
            return written.figures > 3 and bool(mistakes & TELLTALES - set(SLIPS))
        if candidate.under_column and is_sure and not self._is_summed_above(candidate, quantity):
            return quantity.standard or bool(mistakes - set(SLIPS) or (mistakes and written.figures > 2))
        if quantity.id in self.found and not is_borne_out:
            return quantity.id not in reads and self._is_beside_a_check(candidate, quantity, mistakes)
        if quantity.id == "n":
            is_near = abs(written.value - self.truth["n"]) <= 2 and written.value.is_integer()
            is_unused = "intercept" in self.found and (candidate.in_text or has_hand_working(self.sheet))
            return is_near and (bool(reads) or not is_unused) and self.conviction.territory.is_at_home(candidate)
        gave_the_slope = is_borne_out and quantity.id == "r" and "slope" not in self.found
        if not mistakes and not gave_the_slope and may_follow_from_another_model(self.sheet, quantity):
            return False
        if is_borne_out:
            return True
        if quantity.id == "degrees_of_freedom":
            return False  # a table of variances has three different ones
        is_a_step = not is_result(quantity.id) and quantity.order < self.graph["slope"].order
        is_an_attempt = is_sure and bool(mistakes or reads or self._is_near(candidate, quantity))
        is_an_attempt = is_an_attempt or (written.figures > 4 and "mistyped-input" in mistakes)
        if may_be_another_mean(self.sheet, candidate, quantity) and not (
            mistakes - set(SLIPS) or (written.figures > 4 and mistakes)
        ):
            is_an_attempt = False
        if is_a_step and not is_an_attempt and set(LINE) <= self.found.keys():
            return False  # the line came out without it, as it does when a determinant is taken the other way round
        if mistakes and (written.figures > 3 or (is_sure and self.conviction.territory.is_at_home(candidate))):
            return True
        if reads and all(map(is_result, reads)) and not mistakes:
            return False  # something worked out from the results, such as a spring constant
        if is_sure:
            return self.conviction.territory.is_at_home(candidate) and (
                bool(reads) or quantity.id in LINE or self._was_within_reach(candidate, quantity)
            )
        return self._is_borne_out_by_neighbours(candidate, quantity, mistakes)

    def _may_take_in_other_cells(self, candidate: Candidate, quantity: Quantity) -> bool:
        """A sum of some other column altogether shows rather that the data were misread."""
        columns = (
            self.sheet.places.column_in(one.sheet, one.area) for one in candidate.page.references(candidate.entry)
        )
        return quantity.id in ("mean_x", "mean_y", "n") or (quantity.kind == "total" and any(columns))

    def _is_from_the_wrong_cell(self, candidate: Candidate, quantity: Quantity) -> bool:
        """An answer that repeats another number of LINEST's or the ToolPak's, in a list whose other half is right."""
        entry, known, partner = candidate.entry, self.sheet.known, PARTNERS.get(quantity.id)
        other = partner and quantity.id in self.found and not candidate.in_text and equals(self.sheet, entry, 2)
        if not (other and other.verdict == CORRECT and other.quantity in self.found):
            return False
        # Under a heading such as "Errors", the word "slope" may honestly stand beside the slope's error.
        beside = (one for one in self.sheet.neighbours(candidate, 1 + quantity.is_error) if known[one] == partner)
        labels = (self.sheet.labelled[one] for one in beside if one.is_in_column_with(entry))
        is_sure = candidate.claims[quantity.id] == Trust.SURE
        return any(label and (is_sure or are_partners(label, candidate.label)) for label in labels)

    def _is_summed_above(self, candidate: Candidate, quantity: Quantity) -> bool:
        """A list of results may stand in a row under the sums."""
        sums = (finding.entry for (finding,) in self.found.get(quantity.id, ()) if finding)
        return any(candidate.entry.distance(one) < math.inf for one in sums)

    def _is_beside_a_check(self, candidate: Candidate, quantity: Quantity, mistakes: set[str]) -> bool:
        """Hand working that disagrees with the SLOPE or ToolPak value beside it."""
        right = [finding.entry for (finding,) in self.found[quantity.id] if finding]
        by_machine = all(map(is_by_machine, right))
        if not by_machine or function_of(candidate.entry) or mistakes & (COMPARISONS | MIX_UPS | PART_WAY):
            return False
        is_worked = bool(candidate.entry.formula) or has_hand_working(self.sheet) or not mistakes <= set(SLIPS)
        return is_worked and bool(mistakes) and candidate.entry.written.figures > 3

    def _was_within_reach(self, candidate: Candidate, quantity: Quantity) -> bool:
        """Whether they had what it is worked from, or came near. If not, it may come from another method altogether."""
        has_inputs = self.sheet.has_inputs_of(quantity)
        is_next = quantity.is_error and quantity.id != "scatter" and "scatter" in self.found and "sse" in self.found
        is_their_r = quantity.id == "r" and abs(candidate.entry.written.value) <= 1
        is_their_r = is_their_r and not self.sheet.has_unknown_columns()
        return has_inputs or is_next or is_their_r or self._is_near(candidate, quantity)

    def _is_borne_out_by_neighbours(self, candidate: Candidate, quantity: Quantity, mistakes: set[str]) -> bool:
        """Where "a" is the intercept, the "b" beside it is the slope. Any other letter must be near the mark."""
        written, true = candidate.entry.written, self.truth[quantity.id]
        near = list(self.sheet.neighbours(candidate, 8 if mistakes & MIX_UPS and written.figures > 2 else 4))
        if has_its_partner(self.sheet, candidate, quantity):
            return True
        if quantity.id == "slope" and mistakes - set(SLIPS) and has_hand_working(self.sheet):
            beside = (one for one in self.sheet.candidates if one.entry.distance(candidate.entry) <= 4)
            if any(are_partners(one.label, candidate.label) for one in beside):
                return True
        if (candidate.in_text and quantity.id != "r") or not any(is_result(self.sheet.known[entry]) for entry in near):
            return False
        is_explained = bool(mistakes & MIX_UPS) or (bool(mistakes) and written.figures > 2)
        if quantity.id == "r" and is_a_correlation(self.sheet, candidate):
            return True
        if "decimal-point" in mistakes and written.figures > 1 and is_next_in_the_list(self.sheet, candidate, quantity):
            return True
        if quantity.id == "scatter" and "sse" in self.found and written.figures > 2 and not candidate.in_text:
            is_explained = is_explained or self._is_near(candidate, quantity)
        return is_explained or (written.figures > 2 and abs(written.value - true) <= 0.1 * abs(true))

    def _has_witness(self, candidate: Candidate, quantity: Quantity) -> bool:
        """Whether other working follows once this number is taken as that quantity."""
        return consequences(self.sheet, candidate, quantity) >= ENOUGH
