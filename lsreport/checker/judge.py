"""Verdicts. Given that an entry is a certain quantity, does it follow from what the student had before it?"""

import math
from collections.abc import Iterable
from itertools import chain, islice

from lsreport.checker.entries import CARRIED, CORRECT, REVIEW, ROUNDED, Column, Entry, Finding, replayed_as
from lsreport.checker.excuses import Excuse, weighed
from lsreport.checker.hidden_figures import HiddenFigures
from lsreport.checker.precision import Precision
from lsreport.checker.quantities import LINE, Quantity, Values
from lsreport.checker.replay import Outcome, Replay
from lsreport.checker.written import Agreement
from lsreport.xlsx.formulas import tokens

# A numerical search, such as Solver's, leaves many figures and stops within this share of the value, or its error.
_SEARCH_FIGURES, _SEARCH_TOLERANCE, _SEARCH_ERRORS = 8, 2e-4, 0.02
# With nothing else to say what a number is, a wider margin than this share of it would fit by chance.
_NARROW = 2e-3
_NEAR_MISS = 0.02


class Judge:
    def __init__(self, truth: Values, figures: int) -> None:
        self.truth, self.graph = truth, truth.graph
        self.replay, self.precision = Replay(truth), Precision(truth, figures)
        self.hidden = HiddenFigures(self.replay, self.precision)

    def has_a_value(self, quantity: Quantity) -> bool:
        return self.truth[quantity.id] is not None

    def is_true(self, quantity: Quantity, entry: Entry) -> Finding | None:
        """Its verdict, if it agrees with the true value."""
        if not self.has_a_value(quantity):
            return None
        true = self.truth[quantity.id]
        usual = 3 if quantity.id == "p" else None  # programs print a tiny p as 0.000
        agreement = entry.written.agreement(true, self.precision.least(quantity), usual, self.precision.slack(quantity))
        return _against_truth(quantity, entry, agreement, true, None)

    def follows(self, quantity: Quantity, entry: Entry) -> Finding | None:
        """Its verdict, if it is right or follows from their own values."""
        if not self.has_a_value(quantity):
            return None
        if (finding := self.is_true(quantity, entry)) and finding.verdict == CORRECT:
            return finding
        id, written = quantity.id, entry.written
        if not written.is_number:
            return self._passed_on(quantity, entry, None)
        is_a_sum = self._column_above(quantity, entry)
        # So many figures from the likeliest route are no chance, and the others need not be tried.
        own = next(self.replay.own(id), None) if written.is_machine_made and not (finding or is_a_sum) else None
        if own and own.value and math.isclose(written.value, own.value, rel_tol=1e-12):
            return replayed_as(quantity.id, entry, None, own.value, own.cause())
        outcomes = self.replay.outcomes(id)
        if is_a_sum:
            outcomes = [outcome for outcome in outcomes if outcome.way is quantity.ways[0]]
        elif id == "slope" and self._comes_before_the_intercept(entry):
            outcomes = [outcome for outcome in outcomes if "intercept" not in outcome.way.inputs]
        found = self._best(quantity, entry, outcomes, Agreement.NEARLY)
        if finding and (not found or found.cause is None):
            return finding
        if found and not (finding or found.cause or entry.formula) and self._is_far_fetched(quantity, entry, outcomes):
            found = weighed(self.replay, found, Excuse.GUARD_FIGURES)
            found = found if found and found.verdict != REVIEW else None
        found = found or self._repeated(quantity, entry)
        if not found and entry.formula:
            found = self._best(quantity, entry, self.replay.with_constants(id, _constants(entry)), Agreement.NEARLY)
        is_long = written.figures >= _SEARCH_FIGURES
        if not found and id in LINE and is_long and self.is_where_a_search_stops(id, entry):
            return Finding(id, entry, ROUNDED, None, written.value)
        return found

    def _comes_before_the_intercept(self, slope: Entry) -> bool:
        """Then the intercept was worked from it, and would give it back however wrong it is."""
        intercepts = (one.entry for (one,) in self.replay.found.get("intercept", ()) if one)
        at = slope.address
        return all(at and one.address and at < one.address and slope.distance(one) < math.inf for one in intercepts)

    def _is_far_fetched(self, quantity: Quantity, entry: Entry, outcomes: list[Outcome]) -> bool:
        """Whether only a route gives it that they show no sign of, beside one that they do."""
        likely = self.replay.likely_ways(quantity)
        is_narrowed = quantity.kind == "result" and len(likely) < len(self.replay.ways(quantity))
        return is_narrowed and not self._best(
            quantity, entry, (one for one in outcomes if one.way in likely), Agreement.NEARLY
        )

    def is_where_a_search_stops(self, id: str, entry: Entry) -> bool:
        if entry.formula:
            return False
        error = f"{id}_error" in self.graph and self.truth[f"{id}_error"]
        return math.isclose(
            entry.written.value, self.truth[id], rel_tol=_SEARCH_TOLERANCE, abs_tol=_SEARCH_ERRORS * (error or 0)
        )

    def follows_loosely(self, quantity: Quantity, entry: Entry, is_claimed: bool = True) -> Finding | None:
        """Allowing also for rounding that they did not write down; less of it, if only its value says what it is."""
        found, written = self.follows(quantity, entry), entry.written
        if found or written.places is None or not self.has_a_value(quantity):
            return found
        column = self._column_above(quantity, entry)
        if not column and written.figures > 1 and (is_claimed or quantity.kind == "result"):
            found = self._best(quantity, entry, self.replay.rounded_on_the_way(quantity.id), Agreement.ROUNDS)
            if found:
                return weighed(self.replay, found, Excuse.REPLAYED)
        if column:
            found = self.hidden.with_unwritten_figures(quantity, entry, column)
        else:
            found = self.hidden.with_guard_figures(
                quantity, [entry], math.inf if is_claimed else _NARROW * abs(written.value)
            )[0]
            found = found or (self.hidden.nearer_than_written(quantity, entry) if is_claimed else None)
        if found:
            return weighed(self.replay, found, Excuse.GUARD_FIGURES)
        if not is_claimed:
            return None
        if found := self.hidden.with_guard_figures(quantity, [entry], ways=1 + (not column), is_wide=True)[0]:
            return weighed(self.replay, found, Excuse.ANY_FIGURES)
        right = (one.value for one in islice(self.replay.own(quantity.id), 1) if one.value)
        is_a_near_miss = any(math.isclose(written.value, value, rel_tol=_NEAR_MISS) for value in right)
        return self.hidden.by_mixed_habits(quantity, [entry])[0] if is_a_near_miss else None

    def with_guard_figures(self, quantity: Quantity, entry: Entry) -> Finding | None:
        is_open = entry.written.places is not None and self.has_a_value(quantity)
        return self.hidden.with_guard_figures(quantity, [entry])[0] if is_open else None

    def _column_above(self, quantity: Quantity, entry: Entry) -> list[Finding]:
        """The column that a sum stands in line with. Such a sum was added up, and not reached some other way."""
        summed = self.replay.found.get(quantity.ways[0].inputs[0], ()) if quantity.kind == "total" else ()
        columns = ([finding for finding in column if finding] for column in summed if all(column))
        return next(
            (cells for cells in columns if entry.distance(cells[0].entry) < math.inf > entry.distance(cells[-1].entry)),
            [],
        )

    def _repeated(self, quantity: Quantity, entry: Entry) -> Finding | None:
        """A value that they copied to a second place, such as a list of answers."""
        least = self.precision.least(quantity)
        for (earlier,) in self.replay.found.get(quantity.id, ()):
            if earlier and entry.written.agreement(value := earlier.entry.written.value, least):
                return replayed_as(quantity.id, entry, None, value, earlier.origin)
        return None

    def _best(self, quantity: Quantity, entry: Entry, outcomes: Iterable[Outcome], bar: Agreement) -> Finding | None:
        least, slack = self.precision.least(quantity), self.precision.slack(quantity)
        agreement = entry.written.agreement
        # A sum keeps its column's decimals, however few figures that leaves.
        usual = entry.written.places if quantity.kind == "total" and entry.written.places else None
        fits = [(grade, one) for one in outcomes if (grade := agreement(one.value, least, usual, slack)) >= bar]
        if not fits:
            return None
        outcome = max(fits, key=lambda fit: (fit[1].cause() is None, fit[0]))[1]
        return replayed_as(quantity.id, entry, None, outcome.value, outcome.cause())

    def _passed_on(self, quantity: Quantity, entry: Entry, row: int | None) -> Finding | None:
        """An error value, such as #DIV/0!, that an earlier mistake leads to."""
        causes = (outcome.cause(row) for outcome in self.replay.own(quantity.id)) if entry.is_error else ()
        cause = next(filter(None, causes), None)
        return cause and Finding(quantity.id, entry, CARRIED, row, math.nan, cause)

    def column_is_true(self, quantity: Quantity, entries: Column) -> list[Finding | None]:
        least, usual, slack = self.precision.of_column(quantity, entries)
        return [
            _against_truth(quantity, entry, entry.written.agreement(true, least, usual, slack), true, row)
            if entry
            else None
            for row, (entry, true) in enumerate(zip(entries, self.truth[quantity.id], strict=True))
        ]

    def best_form(self, quantity: Quantity, entries: Column) -> tuple[Quantity, list[Finding | None]]:
        """A column under whichever convention suits it, such as residuals taken the other way round."""
        best = quantity, self.column_follows(quantity, entries)
        for id in self.graph.forms(quantity.id)[1:] if sum(map(bool, best[1])) < sum(map(bool, entries)) else ():
            best = max(
                best,
                (self.graph[id], self.column_follows(self.graph[id], entries)),
                key=lambda one: sum(map(bool, one[1])),
            )
        return best

    def column_follows(self, quantity: Quantity, entries: Column, loosely: bool = True) -> list[Finding | None]:
        """None for each cell that is blank or does not follow. One reading of the slope must serve every row."""
        findings = self.column_is_true(quantity, entries)
        filled = [(row, entry) for row, entry in enumerate(entries) if entry]
        open_rows = [(row, entry) for row, entry in filled if not (one := findings[row]) or one.verdict != CORRECT]
        if not open_rows or not quantity.ways:
            return findings
        least, usual, slack = self.precision.of_column(quantity, entries)
        sample = filled[:: len(filled) // 40 + 1]

        def fit(outcome: Outcome) -> tuple[int, int]:
            grades = [entry.written.agreement(outcome.value[row], least, usual, slack) for row, entry in sample]
            return len(grades) - grades.count(Agreement.NONE), sum(grades)

        def explain(outcomes: Iterable[Outcome]) -> None:
            for outcome in outcomes:
                for row, entry in open_rows:
                    known = findings[row]
                    if (not known or known.cause) and entry.written.agreement(outcome.value[row], least, usual, slack):
                        findings[row] = replayed_as(quantity.id, entry, row, outcome.value[row], outcome.cause(row))

        strict = sorted(self.replay.outcomes(quantity.id), key=fit, reverse=True)
        explain(strict[:1] if any(not self.graph[id].is_column for id in quantity.ways[0].inputs) else strict)
        best = None
        if any(not findings[row] for row, _ in open_rows):
            first = filled[0][1]
            looser: Iterable[Outcome] = self.replay.with_constants(quantity.id, _constants(first))
            if loosely and first.written.places is not None:
                looser = chain(looser, self.replay.rounded_on_the_way(quantity.id))
            bar = fit(strict[0]) if strict else (sum(bool(findings[row]) for row, _ in sample), 0)
            for outcome in looser:
                if (grade := fit(outcome))[0] > bar[0]:
                    best, bar = outcome, grade
                    if grade[0] == len(sample):
                        break
            explain(filter(None, [best, *strict[1:] * (bar[0] + 2 > len(sample))]))
        if loosely and filled[0][1].written.places is not None and any(not findings[row] for row, _ in open_rows):
            findings = self.hidden.with_guarded_rows(quantity, entries, findings, best or next(iter(strict), None))
            if len(filled) / 2 < sum(map(bool, findings)) < len(filled):
                mixed = self.hidden.by_mixed_habits(quantity, entries)
                findings = [one or other for one, other in zip(findings, mixed, strict=True)]
        for row, entry in open_rows:
            if not entry.written.is_number:
                findings[row] = self._passed_on(quantity, entry, row)
        return findings


def _against_truth(quantity: Quantity, entry: Entry, grade: Agreement, true: float, row: int | None) -> Finding | None:
    if not grade:
        return None
    verdict = ROUNDED if grade == Agreement.NEARLY else CORRECT
    return Finding(quantity.id, entry, verdict, row, None if grade == Agreement.EXACT else true)


def _constants(entry: Entry) -> list[float]:
    """A lone digit is part of the formula, as in ^2, and no rounded value."""
    return [float(token.text) for token in tokens(entry.formula or "") if token.kind == "number" and token.text[1:]]
