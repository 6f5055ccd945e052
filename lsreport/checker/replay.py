"""What each right route gives when it is run on the student's own earlier values."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from lsreport.calculator.expressions import Aggregate, Expr, Ref, substitute
from lsreport.checker.entries import CORRECT, REVIEW, WRONG, Finding
from lsreport.checker.floats import Floats, Way, leading_power, to_decimals, to_figures
from lsreport.checker.quantities import COUNTS, Quantity, Values

# Every further reading lets a few more wrong numbers pass by chance, so they are capped.
_MOST_READINGS, _MOST_COMBINATIONS = 10, 100
_HABITS = [*((False, places) for places in (2, 3, 1, 4, 5)), *((True, figures) for figures in (3, 4, 2, 5))]


class Reading(NamedTuple):
    """A value that the student may have carried forward. `rows` has the mistakes behind a column's cells."""

    value: Floats
    cause: Finding | None = None
    rows: Mapping[int, Finding] | None = None

    def cause_at(self, row: int) -> Finding | None:
        return self.cause if self.rows is None else self.rows.get(row)


class Outcome(NamedTuple):
    value: Floats
    way: Way
    inputs: Sequence[Reading]

    def cause(self, row: int | None = None) -> Finding | None:
        for reading in self.inputs:
            if cause := reading.cause if row is None else reading.cause_at(row):
                return cause
        return None

    def is_far_from(self, true: float) -> bool:
        """So far out that one more hidden figure in their working could give anything."""
        return self.value is not None and bool(abs(self.value - true) > abs(true) / 2)

    def as_reading(self) -> Reading:
        cause = self.cause()
        if not cause or type(self.value) is not list:
            return Reading(self.value, cause)
        return Reading(self.value, cause, {row: at for row in range(len(self.value)) if (at := self.cause(row))})


class Replay:
    """Holds what is known of the student's working so far. A column is a list with None for each blank cell."""

    def __init__(self, truth: Values) -> None:
        self.truth, self.graph = truth, truth.graph
        self.found: dict[str, list[Sequence[Finding | None]]] = {}
        self.worked_data: set[str] = set()  # an X or Y that is itself rounded from a calculation, such as ln T
        self.version = 0  # it rises with every change
        self._strayed = False  # whether any value differs from the true one
        self._readings: dict[str, list[Reading]] = {}
        self._outcomes: dict[str, list[Outcome]] = {}
        self._ways: dict[str, list[Way]] = {}

    def record(self, id: str, findings: Sequence[Finding | None]) -> None:
        self.found.setdefault(id, []).append(findings)
        if not self._strayed and any(finding and not self._is_true(finding) for finding in findings):
            # Nothing was replayed until now, so there is no trail by which to forget what depends on this.
            self._strayed = True
            self._readings.clear()
            self._outcomes.clear()
        self._changed(id)
        self._forget(id)

    def retract(self, finding: Finding) -> None:
        id = finding.quantity
        self.found[id].remove([finding])
        if not self.found[id]:
            del self.found[id]
        self._changed(id)
        self._forget(id)

    def records(self) -> Iterator[tuple[Quantity, Sequence[Finding | None]]]:
        """In working order."""
        return ((quantity, findings) for id, quantity in self.graph.items() for findings in self.found.get(id, ()))

    @contextmanager
    def supposing(self, id: str, findings: Sequence[Finding | None]) -> Iterator[None]:
        """Afterwards all is as it was, with nothing to replay again."""
        before = self._strayed, self._readings, self._outcomes
        self._readings, self._outcomes = self._readings.copy(), self._outcomes.copy()
        self.record(id, findings)
        try:
            yield
        finally:
            self.found[id].pop()
            if not self.found[id]:
                del self.found[id]
            self._strayed, self._readings, self._outcomes = before
            self._changed(id)

    def _changed(self, id: str) -> None:
        self.version += 1
        for user in self.graph[id].users:
            self._ways.pop(user, None)

    def _forget(self, id: str) -> None:
        self._readings.pop(id, None)
        for user in self.graph[id].users:
            self._outcomes.pop(user, None)
            if user in self._readings:
                self._forget(user)

    @staticmethod
    def _is_true(finding: Finding) -> bool:
        return finding.verdict == CORRECT and finding.replayed is None

    def has_rounded(self, quantity: Quantity) -> bool:
        """Whether anything before that quantity was written to fewer figures than it has."""
        earlier = (records[0] for id, records in self.found.items() if self.graph[id].order < quantity.order)
        return any(one and one.replayed not in (None, one.entry.written.value) for row in earlier for one in row[:10])

    def readings(self, id: str) -> list[Reading]:
        """The likeliest first, and the true value last."""
        if id not in self._readings:
            readings = []
            if self._strayed:
                readings = [*self._as_written(id), *self._unrounded(id)] if id in self.found else self._derived(id)
            true = [] if self.truth[id] is None else [Reading(self.truth[id])]
            self._readings[id] = _distinct(readings, true)
        return self._readings[id]

    def _as_written(self, id: str) -> list[Reading]:
        records = sorted(self.found[id], key=lambda findings: not any(one and one.origin for one in findings))
        return [self._reading(id, findings, lambda finding: finding.entry.written.value) for findings in records]

    def _reading(self, id: str, findings: Sequence[Finding | None], value: Callable[[Finding], float]) -> Reading:
        true = self.truth[id]
        if not self.graph[id].is_column:
            assert findings[0]
            return Reading(true if self._is_true(findings[0]) else value(findings[0]), findings[0].origin)
        filler = next((outcome.value for outcome in self.outcomes(id)), true) if None in findings else true
        # Among cells that differ from the true ones, one that agrees to seven figures does so by chance.
        is_off = any(one and one.entry.written.places is None and not self._is_true(one) for one in findings)
        values = [
            filler[row] if not finding else true[row] if self._is_true(finding) and not is_off else value(finding)
            for row, finding in enumerate(findings)
        ]
        rows = {row: origin for row, finding in enumerate(findings) if finding and (origin := finding.origin)}
        return Reading(values, next(iter(rows.values()), None), rows)

    def _unrounded(self, id: str) -> Iterator[Reading]:
        """What their calculator still held when they wrote the rounded value down."""
        for findings in self.found[id]:
            rounded = [one for one in findings if one and one.replayed is not None and one.verdict != WRONG]
            if not rounded or all(one.entry.written.places is None for one in rounded):
                continue
            yield self._reading(id, findings, _before_rounding)
            # A value can look right and still have come from rounded inputs.
            for outcome in self.outcomes(id)[:_MOST_READINGS]:
                if all(
                    one.entry.written.agreement(outcome.value if one.row is None else outcome.value[one.row], 1, 0)
                    for one in rounded
                ):
                    yield outcome.as_reading()

    def _derived(self, id: str) -> list[Reading]:
        """For a step that they did not write down: each route on their values as written, and unrounded."""
        readings = []
        for way in self.ways(self.graph[id]):
            options = self.options(self.graph[id], way)
            readings += [outcome.as_reading() for outcome in _run(way, _in_step(options, 2))]
        return readings

    def ways(self, quantity: Quantity) -> list[Way]:
        """The routes open to this student, those whose inputs they wrote down first.

        A route from a later quantity, such as the slope from r, is open only once that has been found.
        """
        if quantity.id not in self._ways:
            open_ways = [
                way
                for way in quantity.ways
                if all(id in self.found or self.graph[id].order < quantity.order for id in way.inputs)
            ]
            self._ways[quantity.id] = sorted(open_ways, key=lambda way: self._distance(quantity, way))
        return self._ways[quantity.id]

    def likely_ways(self, quantity: Quantity) -> list[Way]:
        """If they wrote down all that a route needs, they did not go by one whose steps are missing."""
        ways = self.ways(quantity)
        direct = [way for way in ways if self._distance(quantity, way) < 2]
        return direct if direct and not self._distance(quantity, direct[0]) else ways

    def spelled_out(self, quantity: Quantity, way: Way) -> Expr:
        """With the formulas of the steps that they did not write down, where a mistake may be hiding."""

        def inner(id: str) -> Expr:
            step = self.graph[id]
            hidden = id not in self.found and id != "n" and step.ways and step.order < quantity.order
            ways = [one for one in self.ways(step) if not isinstance(one.formula, Aggregate)] if hidden else []
            if not ways or (step.kind == "total" and not id.endswith("_dev")):
                return Ref(id)
            return self.spelled_out(step, ways[0]) if step.is_column else ways[0].formula

        return substitute(way.formula, inner)

    def _distance(self, quantity: Quantity, way: Way) -> int:
        unwritten = sum(id not in self.found and id not in COUNTS for id in way.inputs)
        return 2 * unwritten + any(self.graph[id].order > quantity.order for id in way.inputs)

    def options(self, quantity: Quantity, way: Way) -> list[list[Reading]]:
        """The readings of each input."""
        return [self.readings_for(quantity, id) for id in way.inputs]

    def readings_for(self, quantity: Quantity, id: str) -> list[Reading]:
        """A later quantity may have been worked from this one, so counts only as it is written."""
        return self.readings(id) if self.graph[id].order < quantity.order else self._as_written(id)

    def outcomes(self, id: str) -> list[Outcome]:
        if id not in self._outcomes:
            quantity = self.graph[id]
            self._outcomes[id] = [
                outcome
                for way in (self.ways(quantity) if self._strayed else ())
                for outcome in _run(way, _combinations(self.options(quantity, way)))
            ]
        return self._outcomes[id]

    def own(self, id: str, reading: int = 0) -> Iterator[Outcome]:
        """Each route once, on the likeliest readings or on the next. The first is what they should have got."""
        quantity = self.graph[id]
        for way in self.ways(quantity):
            if all(options := self.options(quantity, way)):
                inputs = [readings[min(reading, len(readings) - 1)] for readings in options]
                value = way.run({id: one.value for id, one in zip(way.inputs, inputs, strict=True)})
                yield Outcome(value, way, inputs)

    def with_constants(self, id: str, constants: Sequence[float]) -> Iterator[Outcome]:
        """As when a formula has `7.26` typed into it where the slope is 7.2607."""
        quantity = self.graph[id]
        for way in self.ways(quantity) if constants else ():
            options = self.options(quantity, way)
            typed = [list(_typed_for(readings, constants)) for readings in options]
            if any(typed):
                merged = [[*extra, *readings[:1]] for extra, readings in zip(typed, options, strict=True)]
                yield from _run(way, _combinations(merged))

    def rounded_on_the_way(self, id: str) -> Iterator[Outcome]:
        """With means, slopes and the like keyed in to other figures than were written down, if any were."""
        quantity = self.graph[id]
        ways = self.likely_ways(quantity)
        has_direct_way = bool(ways) and not self._distance(quantity, ways[0])
        for way in ways:
            options = self.options(quantity, way)
            loose = [place for place, name in enumerate(way.inputs) if _is_keyed_in(self.graph[name])]
            if not loose or not all(options) or self._distance(quantity, way) > self._distance(quantity, ways[0]) + 4:
                continue
            if quantity.is_column:
                varied = [
                    _distinct([*_roundings(readings, 2, True)], readings[:1], 30) if place in loose else readings[:2]
                    for place, readings in enumerate(options)
                ]
                if len(loose) == 1:
                    varied[loose[0]] += self._with_a_guard_figure(way.inputs[loose[0]])
                yield from _run(way, product(*varied) if len(loose) < 3 else _in_step(varied, 30))
                continue
            written = [self.graph[name] for name in way.inputs if name in self.found and name not in COUNTS]
            has_gaps = any(
                name not in self.found and name.startswith("sum_x") and name != "sum_x" for name in way.inputs
            )
            if not written or (has_direct_way and (has_gaps or not any(map(_is_keyed_in, written)))):
                continue  # nothing suggests that they went this way
            unwritten = [place for place in loose if way.inputs[place] not in self.found]
            groups = {tuple(loose), tuple(unwritten), tuple(place for place in loose if place not in unwritten)}
            for group, inputs, habit in product(sorted(filter(None, groups)), _in_step(options, 2), _HABITS):
                keyed = [_rounded(one, habit, 3) if place in group else one for place, one in enumerate(inputs)]
                if keyed != inputs:
                    yield from _run(way, [keyed])

    def _with_a_guard_figure(self, id: str) -> list[Reading]:
        finding = self.found[id][0][0] if id in self.found else None
        if not finding or (places := finding.entry.written.places) is None:
            return []
        value = finding.entry.written.value
        return [Reading(value + tenths * 10.0 ** -(places + 1), finding.origin) for tenths in range(-9, 10)]


def _before_rounding(finding: Finding) -> float:
    unusable = finding.replayed is None or finding.verdict in (WRONG, REVIEW) or finding.repeats
    return finding.entry.written.value if unusable else finding.replayed  # type: ignore[return-value]


def _is_keyed_in(quantity: Quantity) -> bool:
    """Sums, and differences of their products, are copied in full; quotients and roots get shortened."""
    exact = quantity.id in COUNTS or quantity.id.startswith(("sum_", "n_", "d_")) or "numerator" in quantity.id
    return quantity.kind in ("working", "result") and not exact


def _rounded(reading: Reading, habit: tuple[bool, int], least: int, cut: bool = False) -> Reading:
    in_figures, count = habit
    if (count if in_figures else count + leading_power(reading.value) + 1) < least:
        return reading
    return Reading((to_figures if in_figures else to_decimals)(reading.value, count, cut), reading.cause)


def _roundings(readings: list[Reading], least: int, cut_too: bool) -> Iterator[Reading]:
    for cut, reading, habit in product((False, cut_too), readings[:2], _HABITS):
        yield _rounded(reading, habit, least, cut)


def _typed_for(readings: list[Reading], constants: Sequence[float]) -> Iterator[Reading]:
    for constant in constants:
        for reading in readings:
            is_near = type(value := reading.value) is not list and math.isclose(abs(value), constant, rel_tol=0.1)
            if is_near and any(
                abs(to_figures(value, figures, cut)) == constant for figures in range(2, 12) for cut in (False, True)
            ):
                yield Reading(math.copysign(constant, value), reading.cause)
                break


def _distinct(readings: list[Reading], last: list[Reading], most: int = _MOST_READINGS) -> list[Reading]:
    """Without repeats. A value that equals one of `last` is no mistake's doing, but keeps its place."""
    kept: list[Reading] = []
    for reading in readings:
        for true in last:
            if _same(true.value, reading.value):
                reading = true
        for other in kept:
            if other is reading or _same(reading.value, other.value):
                break
        else:
            kept.append(reading)
            if len(kept) == most:
                break
    return kept + [true for true in last if not any(true is other for other in kept)]


def _same(one: Floats, other: Floats) -> bool:
    if type(one) is list:
        return one is other or all(map(_same, one, other))
    return bool(abs(one - other) <= 1e-13 * abs(one))


def _in_step(options: list[list[Reading]], count: int) -> list[list[Reading]]:
    """Every input's first reading together, then every second one, and so on."""
    if not all(options):
        return []
    depth = min(count, max(map(len, options), default=1))
    return [[readings[min(index, len(readings) - 1)] for readings in options] for index in range(depth)]


def _combinations(options: list[list[Reading]]) -> Iterator[Sequence[Reading]]:
    if math.prod(map(len, options)) <= _MOST_COMBINATIONS:
        yield from product(*options)
    else:
        yield from _in_step(options, _MOST_READINGS)
        yield from product(*(readings[:2] for readings in options))


def _run(way: Way, combinations: Iterator[Sequence[Reading]] | list[list[Reading]]) -> Iterator[Outcome]:
    for inputs in combinations:
        value = way.run({id: reading.value for id, reading in zip(way.inputs, inputs, strict=True)})
        if value is not None:
            yield Outcome(value, way, inputs)
