"""What a number's place under a recognised column, or its function of one, says that it is."""

import re
from collections.abc import Mapping
from itertools import islice

from lsreport.addresses import Address
from lsreport.checker.claims import Candidate, Trust, function_of
from lsreport.checker.judge import Judge
from lsreport.checker.labels import Labels
from lsreport.checker.pages import Run
from lsreport.loader.vocabulary import reading
from lsreport.xlsx.formulas import Area

_TOTALS = {"residual2": "sse", "wresidual2": "chi_squared"}
_ADDING = re.compile(r"(?:SUM\(|AVERAGE\(|MEDIAN\(|[$A-Z]{1,4}\$?\d+|[\d+/:,) ])*+")
_ONE_SUM = re.compile(r"[Σ∑][^Σ∑/]+")
# Where the label says one, the other's function is a mistake.
_MIXED_UP = {"r": "r_squared", "r_squared": "r", "slope": "intercept", "intercept": "slope"}
_MARGIN_OFFSETS, _LABEL_REACH = (1, 2, 3, 4), 30


class Places:
    """`columns` are those recognised so far, each with its quantity."""

    def __init__(self, judge: Judge, labels: Labels, columns: Mapping[Run, str]) -> None:
        self.judge, self.graph, self.labels, self.columns = judge, judge.graph, labels, columns

    def claim(self, candidates: list[Candidate], runs: list[Run]) -> None:
        """A number under a column may be its sum or its mean; a function of a column says what it is."""
        at = {(candidate.page, candidate.entry.address): candidate for candidate in candidates}
        for run in runs if at else ():
            id = self.columns[run]
            ids = {"sum": self._total_of(id), "mean": f"mean_{id}"}
            last, first = run.positions[-1], run.positions[0]
            for position in (*(last + step for step in _MARGIN_OFFSETS), first - 1, first - 2, first - 3):
                candidate = at.get((run.page, run.address(position)))
                if not candidate or any(candidate.claims.values()) or self._is_pushed_along(run, position):
                    continue
                is_headed = candidate.label == run.page.texts.get(run.address(position - 1))
                kind = "" if is_headed and not self.labels.margin(candidate.label) else self._margin_kind(run, position)
                ends_a_list = position < first and run.address(position - 1) in run.page.entries
                if ends_a_list and not self._votes(run, position):
                    continue
                is_plain = bool(_ADDING.fullmatch(candidate.entry.formula or ""))
                for margin, quantity in ids.items():
                    if quantity in self.graph and not (kind and is_plain and margin != kind):
                        candidate.claim(quantity, Trust.SURE if margin == kind and is_plain else Trust.HINT)
                        candidate.under_column = candidate.under_column or margin == kind
        headed = {reading(text).symbols: self.columns[run] for run in runs for text in run.headers[:1]}
        for candidate in candidates if runs else ():
            self._claim_by_header(candidate, headed)
            if function := function_of(candidate.entry):
                self._claim_by_function(candidate, function)

    def _claim_by_header(self, candidate: Candidate, headed: Mapping[str, str]) -> None:
        """ "ΣCA" is the sum of the column headed "C × A", whatever those letters may mean elsewhere."""
        said = reading(candidate.label)
        total = self._total_of(headed.get(said.symbols, "")) if said.ideas == {"sum"} and said.symbols else ""
        if total in self.graph and total not in candidate.claims and _ONE_SUM.fullmatch(candidate.label):
            candidate.claims = dict.fromkeys(candidate.claims, Trust.HINT) | {total: Trust.SURE}

    def _margin_kind(self, run: Run, position: int) -> str:
        """Whether that row is one of sums or of means, by its label or else by what its other cells are."""
        before = (run.address(position, -step) for step in range(1, run.line))
        named = self.labels.margin(next(filter(None, map(run.page.texts.get, islice(before, _LABEL_REACH))), ""))
        if named == "sum":
            return named
        if named:  # a row of sums is sometimes called the means
            is_misnamed = self._is_the_sum(run, position) and set(self._votes(run, position)) == {"sum"}
            return "sum" if is_misnamed else named
        votes = self._votes(run, position)
        return next((kind for kind in ("sum", "mean") if votes.count(kind) >= 2), "")

    def _is_pushed_along(self, run: Run, position: int) -> bool:
        """Whether the word "Total" stands under the first column, so that each sum is one place on."""
        first = min((one for one in self.columns if one.page is run.page), key=lambda one: one.line)
        if not self.labels.margin(run.page.texts.get(first.address(position), "")):
            return False
        entry = run.page.entries.get(first.address(position, 1))
        ids = self._total_of(self.columns[first]), f"mean_{self.columns[first]}"
        return bool(entry and any(self.judge.follows(self.graph[id], entry) for id in ids if id in self.graph))

    def _is_the_sum(self, run: Run, position: int) -> bool:
        entry, total = run.page.entries[run.address(position)], self._total_of(self.columns[run])
        return total in self.graph and bool(self.judge.follows(self.graph[total], entry))

    @staticmethod
    def _total_of(id: str) -> str:
        return _TOTALS.get(id, f"sum_{id}")

    def _votes(self, run: Run, position: int) -> list[str]:
        page, votes = run.page, []
        for other, id in self.columns.items():
            entry = page.entries.get(other.address(position))
            if entry and other is not run and other.page is page and other.positions == run.positions:
                for kind, quantity in (("sum", self._total_of(id)), ("mean", f"mean_{id}")):
                    if (
                        quantity in self.graph
                        and entry.written.value
                        and self.judge.follows_loosely(self.graph[quantity], entry, is_claimed=False)
                    ):
                        votes.append(kind)
        return votes

    def _claim_by_function(self, candidate: Candidate, function: str) -> None:
        columns = [
            self.column_in(reference.sheet, reference.area) for reference in candidate.page.references(candidate.entry)
        ]
        if not columns or None in columns or len(columns) > 2:
            return
        if function == "sum_xy":
            id = function if {*columns} == {"x", "y"} else ""
        elif "{}" in function:
            id = _TOTALS.get(columns[0] or "", "") if function == "sum_{}" else ""
            id = id or function.format(columns[0]) if len(columns) == 1 else ""
        else:
            id = function if function == "n" or {column and column[0] for column in columns} == {"x", "y"} else ""
        corner = candidate.entry.address
        if corner and "LINEST" in (candidate.entry.formula or "").upper() and corner not in candidate.page.arrays:
            id = "intercept" * (Address(corner.row, corner.column - 1) in candidate.page.arrays)
        is_ruled_out = id.removeprefix("sample_") in candidate.claims and id not in candidate.claims
        is_ruled_out = is_ruled_out or (
            bool(candidate.claims.get(_MIXED_UP.get(id, ""))) and id not in candidate.claims
        )
        if id in self.graph and not is_ruled_out:
            candidate.claim(
                id, Trust.SURE if not any(candidate.claims.values()) or id in candidate.claims else Trust.HINT
            )

    def column_in(self, sheet: str | None, area: Area) -> str | None:
        """The recognised column that a range mostly covers."""
        for run, id in self.columns.items():
            ends = (area.left, area.right) if run.across else (area.top, area.bottom)
            lines = (area.top, area.bottom) if run.across else (area.left, area.right)
            shared = min(ends[1], run.positions[-1]) - max(ends[0], run.positions[0]) + 1
            if run.page.name == sheet and lines == (run.line, run.line) and shared > 0.6 * len(run.positions):
                return id
        return None
