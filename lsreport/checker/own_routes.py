"""Which of the right routes a student took, so that feedback can show the right working in their own terms."""

import math
from collections.abc import Callable, Set
from functools import cache, partial

from lsreport.calculator.expressions import Aggregate, Expr, Ref, substitute
from lsreport.checker.attempt import Attempt
from lsreport.checker.entries import Entry, Finding
from lsreport.checker.floats import Way
from lsreport.checker.marks import Route
from lsreport.checker.misreadings import misreadings
from lsreport.checker.quantities import COUNTS, Quantity
from lsreport.checker.replay import Replay

type Reads = Callable[[Entry], Set[str]]  # the quantities that a cell's formula reads


class OwnRoutes:
    """Without `reads` the layout is not their own, so of several open routes the course's is taken."""

    def __init__(self, replay: Replay, reads: Reads | None) -> None:
        self.replay, self.graph, self.found = replay, replay.graph, replay.found
        self.reads = cache(reads) if reads else None

    def of(self, finding: Finding) -> Route | None:
        quantity = self.graph[finding.quantity]
        return Route(quantity.id, self._formula(quantity, finding, {quantity.id})) if quantity.ways else None

    def _formula(self, quantity: Quantity, finding: Finding | None, outer: Set[str]) -> Expr:
        def inner(id: str) -> Expr:
            step = self.graph[id]
            return self._formula(step, self._first(id), outer | {id}) if self._is_strange(step) else Ref(id)

        open_ways = self.replay.ways(quantity)
        ways = [way for way in quantity.ways if way in open_ways and outer.isdisjoint(way.inputs)]
        way = min(ways, key=partial(self._doubt, quantity, finding)) if len(ways) > 1 else (ways or quantity.ways)[0]
        return substitute(way.formula, inner)

    def _is_strange(self, step: Quantity) -> bool:
        """A step with no symbol, or with one that they may never have met, is written out."""
        is_familiar = step.id in self.found or (step.standard and not step.id.startswith(("d_", "degrees")))
        return step.kind == "working" and not (step.has_symbol and is_familiar)

    def _doubt(self, quantity: Quantity, finding: Finding | None, way: Way) -> tuple[int, ...]:
        entry, inputs = finding.entry if finding else None, [self.graph[id] for id in way.inputs if id not in COUNTS]
        needs = {id for step in inputs for id in self._written_behind(step.id)}
        had = {id for id in needs if id in self.found and not self._comes_after(id, quantity, entry)}
        unused = self.reads(entry) - {*COUNTS, *needs} if entry and entry.formula and self.reads else ()
        unwritten = [step for step in inputs if step.id not in self.found]
        if had != needs:  # they went by no route that shows, so the plainest is taken
            steps = sum(self.graph[id].kind != "result" for id in had)
            results = sum(step.kind == "result" for step in inputs)
            is_strange = any(self._is_strange(step) or not step.standard for step in unwritten)
            return len(unused), True, -steps, is_strange, len(unwritten) + results, results
        # Whoever works out a step goes on to use it.
        steps = sum(step.kind == "working" and step.id in had for step in inputs)
        steps *= bool(self.reads) and not any(step.is_column for step in inputs)
        return len(unused), False, not (finding and self._is_misread(way, finding)), len(unwritten), -steps

    def _written_behind(self, id: str) -> Set[str]:
        """Itself, unless it is an unwritten step whose own inputs are all written."""
        step = self.graph[id]
        for way in step.ways if id not in self.found and step.kind == "working" else ():
            if not isinstance(way.formula, Aggregate) and all(one in self.found or one in COUNTS for one in way.inputs):
                return set(way.inputs) - set(COUNTS)
        return {id}

    def _comes_after(self, id: str, quantity: Quantity, entry: Entry | None) -> bool:
        """By its place if the two are in one list, and otherwise by the usual order of working."""
        step, other = self.graph[id], self._first(id)
        is_listed = step.kind in ("working", "result") and entry and other and entry.distance(other.entry) < math.inf
        if is_listed and entry and entry.address and other and other.entry.address:
            return other.entry.address > entry.address
        return step.order > quantity.order

    def _is_misread(self, way: Way, finding: Finding) -> bool:
        """Whether their mistake, made on that route, gives their number."""
        if not finding.diagnoses:
            return False
        attempt = Attempt(self.replay, self.graph[finding.quantity], finding.entry, finding.row)
        misread = (pair for formula in attempt.formulas(way) for pair in misreadings(formula))
        return any(attempt.gives(attempt.run(one)) for id, one in misread if id in finding.mistakes)

    def _first(self, id: str) -> Finding | None:
        return self.found[id][0][0] if id in self.found else None
