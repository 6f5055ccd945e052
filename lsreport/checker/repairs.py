"""Their own formulas, run again with right values put in.

If one cell or column, once mended, leads to a true result, that shows what it was meant to be, however it is
labelled and however strange the mistake.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from lsreport.checker.blame import blame, blame_column
from lsreport.checker.claims import Candidate
from lsreport.checker.conviction import Conviction
from lsreport.checker.dependents import readers_in, worked_from
from lsreport.checker.entries import Entry, Finding, replayed_as
from lsreport.checker.labels import WORKED_OUT
from lsreport.checker.pages import Run
from lsreport.checker.provenance import sources
from lsreport.checker.quantities import LINE, Quantity
from lsreport.checker.recognition import Recognition
from lsreport.checker.scores import is_result
lazy from lsreport.xlsx.dependents import Place
lazy from lsreport.xlsx.evaluate import evaluate_each

_MOST_SUSPECTS, _MOST_GOALS = 10, 60
_SAME = 1e-7  # with X in years, a spreadsheet loses the figures after these


def find_by_repair(sheet: Recognition, conviction: Conviction) -> bool:
    """Whether it found one."""
    before, goals = sheet.taken, _goals(sheet)
    if not (goals and sheet.can_be_run_again()):
        return False
    readers = readers_in(sheet.pages)
    for suspect in _suspects(sheet, readers)[:_MOST_SUSPECTS]:
        entries = [entry for _, entry in suspect.filled] if isinstance(suspect, Run) else [suspect.entry]
        later = {entry: goals.get(entry, []) for entry in worked_from(entries, readers)}
        quantity = _meant_as(sheet, entries, later) if 0 < sum(map(bool, later.values())) <= _MOST_GOALS else None
        if quantity and isinstance(suspect, Run):
            findings = sheet.judge.column_follows(quantity, entries)
            sheet.take_column(suspect, quantity.id, blame_column(sheet.judge.replay, quantity, entries, findings))
        elif quantity and isinstance(suspect, Candidate):
            finding = sheet.judge.follows_loosely(quantity, suspect.entry)
            conviction.convict(suspect, finding or blame(sheet.judge.replay, quantity, suspect.entry))
        if sheet.taken > before:
            return True
    return False


def follows_by_its_formula(sheet: Recognition, entry: Entry, quantity: Quantity, reads: set[str]) -> Finding | None:
    """A route that no textbook here has is still right, if it gives the true value from true inputs."""
    if not sheet.can_be_run_again():
        return None
    inputs = [one for id in sorted(reads) for findings in sheet.found.get(id, ()) for one in findings if one]
    off = [one for one in inputs if not _is_same(_true(sheet, one), one.entry.written.value)]
    if not off or any(one.entry.is_part or not one.entry.address for one in off):
        return None
    between = worked_from([one.entry for one in off], readers_in(sheet.pages))
    trial = {_place(one.entry): _true(sheet, one) for one in off}
    mended = next(_recalculated(sheet, between, [trial]), {}).get(_place(entry))
    if not _is_same(mended, sheet.judge.truth[quantity.id]):
        return None
    cause = next(filter(None, (one.origin for one in off)), None)
    return replayed_as(quantity.id, entry, None, entry.written.value, cause)


def _true(sheet: Recognition, finding: Finding) -> float:
    value = sheet.judge.truth[finding.quantity]
    return float(value if finding.row is None else value[finding.row]) if value is not None else math.nan


def _recalculated(
    sheet: Recognition, wanted: Iterable[Entry], trials: Sequence[Mapping[Place, float]]
) -> Iterator[Mapping[Place, object]]:
    """Their results for each trial; any other formula keeps its stored one. Nothing, if the file has no formulas."""
    if trials and (workbook := next(iter(sheet.pages.values())).sheet.book.workbook):
        yield from evaluate_each(workbook, set(map(_place, wanted)) - trials[0].keys(), trials)


def _goals(sheet: Recognition) -> dict[Entry, list[str]]:
    """The results that are missing, by the cell whose formula may be meant to give them."""
    answers = (one.id for one in sheet.scalars if is_result(one.id) or one.id == "chi_squared")
    missing = [id for id in answers if id not in sheet.found]
    loose = (*sheet.candidates, *sheet.reserve)
    goals = {one.entry: [id for id in missing if id in LINE or id in one.claims] for one in loose if not one.in_text}
    has_formulas = any(one.entry.formula for one in loose)
    return {entry: ids for entry, ids in goals.items() if ids and has_formulas}


def _suspects(sheet: Recognition, readers: Mapping[Entry, list[Entry]]) -> list[Run | Candidate]:
    """Whatever a formula that was not understood reads, if it is a column or is worked only from what was."""
    firsts: dict[Run | Candidate, Entry] = {run: run.filled[0][1] for run in sheet.runs if _is_whole(run)}
    firsts.update((one, one.entry) for one in (*sheet.candidates, *sheet.guesses))
    used = (one for one, entry in firsts.items() if any(cell not in sheet.known for cell in readers.get(entry, ())))
    return [one for one in used if isinstance(one, Run) or sources(sheet, one.entry) is not None]


def _is_whole(run: Run) -> bool:
    is_a_transform = any(WORKED_OUT.match(text) and {*text}.isdisjoint("*×·²^") for text in run.headers[:1])
    return all(run.entries) and not is_a_transform and bool(run.claims or run.filled[0][1].formula)


def _meant_as(sheet: Recognition, entries: Sequence[Entry], goals: Mapping[Entry, list[str]]) -> Quantity | None:
    truth = sheet.judge.truth
    quantities = [one for one in sheet.graph.values() if _could_be(sheet, entries, one)]
    changed = [_place(entry) for entry in entries]
    rights = (truth[one.id] if one.is_column else [truth[one.id]] for one in quantities)
    trials = [dict(zip(changed, right, strict=True)) for right in rights]
    for quantity, results in zip(quantities, _recalculated(sheet, goals, trials), strict=False):
        for entry, ids in goals.items():
            mended = results.get(_place(entry))
            is_right = any(_is_same(mended, truth[id]) for id in ids if id != quantity.id)
            if is_right and not _is_same(mended, entry.written.value):
                return quantity if quantity.ways else None  # in the place of X or Y, it is another series
    return None


def _is_same(result: object, value: float) -> bool:
    return isinstance(result, float) and math.isclose(result, value, rel_tol=_SAME)


def _could_be(sheet: Recognition, entries: Sequence[Entry], quantity: Quantity) -> bool:
    """A number that is typed, or owes nothing to their line, may be a stated error or a theory's value."""
    if quantity.is_column != (len(entries) > 1) or quantity.kind == "given" or quantity.marked_as:
        return False
    if quantity.kind == "data":
        return True
    if quantity.id.endswith("_two_errors") or sheet.is_settled(quantity.id) or not sheet.judge.truth[quantity.id]:
        return False  # a zero would mend any cell that a sum takes in by accident
    line, reads = sheet.graph["slope"].order, sources(sheet, entries[0]) or ()
    if quantity.order > line and quantity.id != "intercept":
        return any(sheet.graph[id].order >= line for id in reads)
    return bool(reads) or not is_result(quantity.id)


def _place(entry: Entry) -> Place:
    assert entry.address
    return entry.sheet, entry.address
