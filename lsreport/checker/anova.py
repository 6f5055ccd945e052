"""A table of the analysis of variance. Its degrees of freedom give it away in any language: 1, n − 2 and n − 1."""

import math
from collections.abc import Iterator, Mapping

from lsreport.addresses import Address
from lsreport.checker.claims import Candidate
from lsreport.checker.pages import Page
from lsreport.checker.recognition import Recognition

_TOTAL = "sum_y2_dev"
_SUMS = ("sum_fitted2_dev", "sse", _TOTAL)
_NEAR = 0.01

type _Cells = Mapping[tuple[Page, Address | None], Candidate]


def claim_variances(sheet: Recognition) -> None:
    """Of several such tables, any may be another model's."""
    cells = {(one.page, one.entry.address): one for one in sheet.candidates}
    ones = (one for one in sheet.candidates if one.entry.written.value == 1 and "f" in sheet.graph)
    tables = [table for one in ones for table in _tables_at(sheet, cells, one)]
    for id, candidate in tables[0].items() if len(tables) == 1 else ():
        candidate.tabulate(id)


def _tables_at(sheet: Recognition, cells: _Cells, one: Candidate) -> Iterator[dict[str, Candidate]]:
    """`one` may be the regression's degree of freedom. The total comes last or first."""
    page, at, count = one.page, one.entry.address, sheet.judge.truth["n"]
    assert at

    def cell(rows: int, columns: int) -> Candidate | None:
        return cells.get((page, Address(at.row + rows, at.column + columns)))

    def is_near_the_count(rows: int) -> bool:
        return bool((found := cell(rows, 0)) and count - found.entry.written.value in (0, 1, 2, 3))

    total = next((rows for rows in (2, -1) if is_near_the_count(rows)), None)
    for side in (1, -1) if total and is_near_the_count(1) else ():
        sums = {id: found for id, rows in zip(_SUMS, (0, 1, total or 0), strict=True) if (found := cell(rows, side))}
        if len(sums) == len(_SUMS) and _are_this_fits(sheet, sums):
            means = max(side, 0) + 1
            places = {"degrees_of_freedom": cell(1, 0), "residual_variance": cell(1, means)}
            places["f"] = places["residual_variance"] and cell(0, means + 1)
            if math.isclose(sums[_TOTAL].entry.written.value, sheet.judge.truth[_TOTAL], rel_tol=_NEAR):
                del sums[_TOTAL]  # it may be the sum of the other two, with their rounding, and they are heard after it
            yield sums | {id: found for id, found in places.items() if found}


def _are_this_fits(sheet: Recognition, sums: Mapping[str, Candidate]) -> bool:
    """A program's output has no slips, and the total is the same against any other X."""
    if all(one.entry.written.is_machine_made and not one.entry.formula for one in map(sums.__getitem__, _SUMS[:2])):
        return False
    explained, residual, total = (sums[id].entry.written.value for id in _SUMS)
    right = {id for id, one in sums.items() if sheet.judge.is_true(sheet.graph[id], one.entry)}
    adds_up = math.isclose(explained + residual, total, rel_tol=_NEAR)
    return len(right) + adds_up > 1 and (right != {_TOTAL} or all(run.counts for run in sheet.runs))
