"""A number that is right for other points on the same sheet, such as a second series against the same X."""

from collections.abc import Iterator

from lsreport.checker.claims import Candidate
from lsreport.checker.pages import Run
from lsreport.checker.quantities import Quantity, Values
from lsreport.checker.recognition import Recognition
from lsreport.loader import rough

_MOST_SERIES = 6
_STRAIGHT = 0.005  # as a share of the range


def is_of_other_data(sheet: Recognition, candidate: Candidate, quantity: Quantity) -> bool:
    written = candidate.entry.written
    if written.figures < 3 or candidate.under_column or "w" in sheet.graph:
        return False
    values = (one[quantity.id] for one in _other_fits(sheet, quantity) if quantity.ways)
    return any(value is not None and written.agreement(value, 3) for value in values)


def _other_fits(sheet: Recognition, quantity: Quantity) -> Iterator[Values]:
    truth = sheet.judge.truth
    given = {id: truth[id] for id, one in sheet.graph.items() if one.kind == "given"}
    series = [run for run in sheet.runs if _may_be_data(run)][:_MOST_SERIES]
    # Fitted values have the mean that they were worked from, right or wrong.
    columns = {run: run.values for run in series if not (quantity.id == "mean_y" and "fitted" in run.claims)}
    for run, values in columns.items():
        if not _is_on_a_line(run, truth["x"], values):
            yield Values(sheet.graph, given | {"x": truth["x"], "y": values})
        for other, ys in columns.items():
            if (run.claims, other.claims) == (("x",), ("y",)):  # a long table, set in two halves
                yield Values(sheet.graph, given | {"x": truth["x"] + values, "y": truth["y"] + ys})


def _is_on_a_line(run: Run, xs: list[float], ys: list[float]) -> bool:
    """As far as its rounding allows. Fitted values give back whichever line they came from, right or wrong."""
    unit = min(entry.written.unit for _, entry in run.filled) if run.claims == ("fitted",) else 0
    line = rough.trend(xs, ys)
    return not line or line.scatter <= max(unit, _STRAIGHT * (max(ys) - min(ys)))


def _may_be_data(run: Run) -> bool:
    is_typed = len(run.filled) == len(run.entries) and not run.filled[0][1].formula
    return is_typed and bool(run.headers) and set(run.claims) <= {"x", "y", "fitted"} and not run.counts
