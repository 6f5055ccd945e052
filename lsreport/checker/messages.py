"""Findings as marks, in a tutor's words. Under hints, no right value is ever put into one."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from lsreport.calculator.expressions import Aggregate, Ref
from lsreport.calculator.typesetting import number_text, plain
from lsreport.checker.catalogue import named, shown
from lsreport.checker.entries import BLANK, CARRIED, CORRECT, REVIEW, ROUNDED, WRONG, Finding
from lsreport.checker.floats import leading_power
from lsreport.checker.judge import Judge
from lsreport.checker.marks import Mark, Route, Rules
from lsreport.checker.own_routes import OwnRoutes, Reads
from lsreport.checker.quantities import COUNTS, Quantity, Values
from lsreport.checker.scores import is_result

_SPOILED = 0.01  # how far early rounding may move a result before that is pointed out
_NEVER_NEGATIVE = ("sse", "chi_squared", "sum_x2", "sum_y2", "sum_x2_dev", "sum_y2_dev", "sd_x", "sd_y", "d_y")
_NO_FORMULA_NEEDED = (*COUNTS, "critical_value")


class Tutor:
    def __init__(self, judge: Judge, rules: Rules, reads: Reads | None = None) -> None:
        """`reads` is for a sheet in their own layout."""
        self.routes = OwnRoutes(judge.replay, reads)
        self.judge, self.graph, self.truth, self.rules = judge, judge.graph, judge.truth, rules
        self._filled_down: set[Finding | None] = set()
        self._has_several = False

    def marks(self) -> list[Mark]:
        """In working order. The data are marked only where they were miscopied."""
        records = [
            (quantity, findings) for quantity, findings in self.judge.replay.records() if quantity.kind != "given"
        ]
        self._filled_down = {one.cause for _, findings in records for one in findings if one and one.repeats}
        for quantity, findings in records:
            self._withhold_credit(quantity, findings)
        mistakes = (one for _, findings in records for one in findings if one and one.verdict == WRONG)
        self._has_several = len([*islice(mistakes, 2)]) > 1
        marks = [mark for quantity, findings in records for mark in self._marks(quantity, findings)]
        wrong = [place for place, mark in enumerate(marks) if mark.verdict in (WRONG, REVIEW)]
        if len(wrong) == 1 and (first := marks[wrong[0]]).verdict == WRONG:
            later = [one for _, findings in records for one in findings if one and one.verdict == CARRIED]
            if any(not finding.repeats for finding in later):
                closing = " Everything after it follows correctly from this one slip."
                marks[wrong[0]] = first._replace(message=first.message + closing)
        return marks

    def _withhold_credit(self, quantity: Quantity, findings: Sequence[Finding | None]) -> None:
        first = None
        needs_formula = self.rules.require_formulas and quantity.ways and quantity.id not in _NO_FORMULA_NEEDED
        for finding in filter(None, findings):
            typed = not finding.entry.formula and finding.verdict not in (WRONG, REVIEW)
            if typed and needs_formula and finding.entry.address:
                finding.verdict, finding.cause = (CARRIED, first) if first else (WRONG, None)
                finding.diagnoses, finding.repeats = () if first else (named("typed-constant"),), bool(first)
                first = first or finding
            elif finding.verdict == CARRIED and not finding.repeats and self._is_invented(finding.cause):
                finding.verdict = WRONG

    def _is_invented(self, cause: Finding | None) -> bool:
        """A typed 0 or 1 that no slip explains, or a column of them, makes everything after it easy."""
        if not cause or cause.verdict != WRONG or cause.entry.formula or cause.entry.written.value not in (0, 1):
            return False
        if cause.row is not None:
            return cause in self._filled_down and not cause.diagnoses
        return not (cause.entry.written.value and cause.mistakes & {"too-few-figures", "decimal-point", "sign"})

    def _marks(self, quantity: Quantity, findings: Sequence[Finding | None]) -> Iterator[Mark]:
        shown_as = self.graph[quantity.marked_as or quantity.id]
        id, name, symbol, remark = shown_as.id, shown_as.title, shown_as.symbol_text, quantity.remark
        true = None if self.rules.hints else self.truth[quantity.id]
        first = next((one for one in findings if one and one.verdict == WRONG), None)
        first = first or (next(filter(None, findings), None) if self.routes.reads or quantity.marked_as else None)
        route = self.routes.of(first) if first else None
        for row, finding in enumerate(findings):
            expected = true[row] if quantity.is_column and true else true
            if quantity.kind == "data" and (not finding or finding.verdict == CORRECT):
                continue
            if not finding:
                yield Mark(id, BLANK, name, row=row, expected=expected, message="Not attempted.", symbol=symbol)
                continue
            entry, written = finding.entry, finding.entry.written
            asides = [remark, _impossible(shown_as, finding), self._spoiled(quantity, finding)]
            message = " ".join([self._message(quantity, finding, route), *filter(None, asides)])
            remark = ""
            yield Mark(
                id,
                finding.verdict,
                name,
                entry.sheet,
                entry.address,
                finding.row,
                written.value if written.is_number else None,
                number_text(written.text) if written.is_number else written.text,
                expected,
                tuple(diagnosis.id for diagnosis in finding.diagnoses) if finding.verdict == WRONG else (),
                message,
                entry.formula,
                symbol,
                any(asides),
                route,
            )

    def _place(self, finding: Finding) -> str:
        address, quantity = finding.entry.address, self.graph[finding.quantity]
        if address and not finding.entry.is_part:
            return str(address)
        name = quantity.title.lower() if quantity.kind == "result" else quantity.symbol_text
        if address:
            return f"the {name} in {address}"
        return f"your {name}" if finding.row is None else f"your {name} for point {finding.row + 1}"

    def _message(self, quantity: Quantity, finding: Finding, route: Route | None) -> str:
        if finding.verdict == CORRECT:
            return "Correct."
        if finding.verdict == ROUNDED:
            return "Right, allowing for your rounding."
        if finding.verdict == REVIEW:
            return self._review(quantity, finding)
        if finding.cause is None:
            return self._mistake(quantity, finding, route)
        cause = self._place(finding.cause)
        if finding.repeats:
            return f"The same mistake as in {cause}, which is counted once."
        if finding.verdict == WRONG:
            return f"It follows from {cause}, but that was not worked out, so this earns no credit."
        if finding.cause.verdict == REVIEW:
            return f"It goes with {cause}, which a person should look at."
        if finding.entry.is_error:
            return f"It shows {finding.entry.written.text} because of {cause}. Put that right first."
        again = "" if finding.entry.formula else " Work it out again once that is put right."
        return f"Right method. It is off {'because' if self._has_several else 'only because'} of {cause}.{again}"

    def _review(self, quantity: Quantity, finding: Finding) -> str:
        if finding.diagnoses:
            why = finding.diagnoses[0].advice
        elif not finding.entry.written.is_number:
            why = "lsreport could not work out this formula." if finding.entry.formula else "It is not a number."
        elif self.truth[quantity.id] is None:
            why = "This quantity has no value for these data."
        else:
            why = "lsreport cannot tell how this was worked out."
        return held(why)

    def _mistake(self, quantity: Quantity, finding: Finding, route: Route | None) -> str:
        place, written = self._place(finding), finding.entry.written
        place = place[0].upper() + place[1:]
        first = next(iter(finding.diagnoses), None)
        if not written.is_number:
            advice = first.advice if first else "Check what its formula points at."
            return f"{place} shows the error {written.text}. {advice}"
        opening = f"{place} is {number_text(written.text)}"
        if first and first.id == "typed-constant":
            return f"{opening}. {first.advice}"
        if not route:
            return self._miscopied(opening, finding)
        advice = first.advice if first else self._recipe(route)
        if self.rules.hints or finding.replayed is None or not math.isfinite(finding.replayed):
            return f"{opening}, which is not right. {advice}"
        if first and first.detail and (finding.row is not None or first.is_complete):
            return opening + first.detail
        right = shown(finding.replayed, _figures_to_show(finding))
        true = self.truth[quantity.id] if finding.row is None else self.truth[quantity.id][finding.row]
        should = "it should be" if right == shown(true, _figures_to_show(finding)) else "your earlier numbers give"
        if first and first.detail:
            return f"{opening}{first.detail} {should.capitalize()} {right}."
        return f"{opening}, but {should} {right}. {advice}"

    def _miscopied(self, opening: str, finding: Finding) -> str:
        if self.rules.hints or finding.replayed is None:
            return f"{opening}, which is not the value that was set. Compare it with your data."
        return f"{opening}, but the value that was set is {shown(finding.replayed)}."

    def _recipe(self, route: Route) -> str:
        match route.formula:
            case Aggregate("sum", Ref(id)) if columns := self.judge.replay.found.get(id):
                is_whole = all(columns[0])
                return "Add the column up again." if is_whole else "Its column is not finished. Fill that in first."
        return f"Work it out again as {plain(self.graph.symbolic(route.formula))}."

    def _spoiled(self, quantity: Quantity, finding: Finding) -> str:
        if finding.verdict != ROUNDED or not is_result(quantity.id):
            return ""
        true, written = self.truth[quantity.id], finding.entry.written
        if abs(written.value - true) <= _SPOILED * abs(true) or written.agreement(true, 1):
            return ""
        data = {id: self.truth[id] for id, one in self.graph.items() if one.kind in ("data", "given")}

        def suffices(figures: int) -> bool:
            value = Values(self.graph, data, figures)[quantity.id]
            return value is not None and abs(value - true) <= _SPOILED / 2 * abs(true)

        figures = next((count for count in range(3, 17) if suffices(count) and suffices(count + 1)), None)
        loss = "" if self.rules.hints else f": without it you would get {shown(true, 4)}"
        advice = f"Keep {figures} significant figures in the working" if figures else "Keep every figure in the working"
        return f"But rounding early has spoiled this result{loss}. {advice}, and round only at the end."


def held(why: str) -> str:
    return f"{why} It is not marked wrong; a person should look at it."


def _figures_to_show(finding: Finding) -> int:
    """An exact short value in full, and otherwise enough figures to tell it from theirs."""
    value, written = finding.replayed or 0.0, finding.entry.written
    if math.isclose(float(f"{value:.9g}"), value, rel_tol=1e-13):
        return 9
    apart = leading_power(value) - leading_power(value - written.value) + 2
    return max(4, min(12, apart), 0 if written.places is None else written.figures)


def _impossible(quantity: Quantity, finding: Finding) -> str:
    id, value = quantity.id, finding.entry.written.value
    if finding.verdict == CORRECT or finding.quantity != id:
        return ""
    if id == "d_x" and value <= 0:
        limit = "is always above zero"
    elif id == "r" and abs(value) > 1:
        limit = "always lies between −1 and 1"
    elif id in ("r_squared", "p") and (value < 0 or value > 1):
        limit = "always lies between 0 and 1"
    elif value < 0 and (quantity.is_error or id in _NEVER_NEGATIVE):
        limit = "can never be negative"
    else:
        return ""
    return f"This value is impossible: {quantity.symbol_text} {limit}, which is a sign to go back and check."
