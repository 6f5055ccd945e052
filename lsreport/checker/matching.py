"""Recognising whatever follows from the student's own values: by its claim, as a column, or by its value alone."""

from lsreport.checker.by_value import match_values
from lsreport.checker.claims import Candidate, Trust
from lsreport.checker.entries import CORRECT, Finding
from lsreport.checker.pages import Run
from lsreport.checker.quantities import Quantity
from lsreport.checker.recognition import Recognition

_OPENERS = ("slope", "intercept", "r")  # any of these may have been worked first, and the others from it


def settle(sheet: Recognition) -> None:
    """Recognises all that follows from what is known."""
    while _match_claimed(sheet) or match_columns(sheet, claimed=False) or match_values(sheet):
        pass


def _match_claimed(sheet: Recognition) -> bool:
    claimants: dict[str, list[Candidate]] = {}
    for candidate in sheet.candidates:
        for id in candidate.claims if not candidate.in_text else ():
            claimants.setdefault(id, []).append(candidate)
    before = len(sheet.known)
    headed = {id for run in sheet.runs for id in run.claims}
    in_doubt = False  # past a doubtful number, replay is wasted until that has had its hearing
    for id, quantity in sheet.graph.items():
        if id in headed and not (in_doubt and quantity.order > sheet.graph["slope"].order):
            runs = [run for run in sheet.runs if id in run.claims]
            if _match_column(sheet, quantity, runs):
                return True  # it brings new claims with it
        for candidate in claimants.get(id, ()):
            may_follow = not in_doubt or id in _OPENERS or sheet.judge.is_true(quantity, candidate.entry)
            if candidate.entry in sheet.known or not may_follow or _must_wait(sheet, candidate, id):
                continue
            if finding := _as_claimed(sheet, candidate, quantity):
                sheet.take(candidate, finding)
            elif candidate.is_suspect and len(candidate.claims) == 1:
                in_doubt = True
    return len(sheet.known) > before


def _must_wait(sheet: Recognition, candidate: Candidate, id: str) -> bool:
    """A short "1/slope" can equal the slope by chance, so the number that is called the slope is heard first."""
    is_faint = id == "slope" and not candidate.claims[id] and candidate.label and candidate.entry.written.figures < 4
    named = (one for one in sheet.candidates if one.is_suspect and not one.in_text)
    return bool(is_faint) and id not in sheet.found and any(one.claims.get(id) == Trust.SURE for one in named)


def _as_claimed(sheet: Recognition, candidate: Candidate, quantity: Quantity) -> Finding | None:
    trust, best = candidate.claims[quantity.id], max(candidate.claims.values())
    finding = sheet.judge.follows(quantity, candidate.entry)
    if finding and (trust < best or quantity.id in sheet.found or finding.verdict != CORRECT):
        # Another of its claims may suit it better: a slope of 2 beside an intercept of 2.
        for id, other in candidate.claims.items():
            rival = id != quantity.id and other >= trust and id not in sheet.found
            if rival and (true := sheet.judge.is_true(sheet.graph[id], candidate.entry)) and true.verdict == CORRECT:
                return true
    return finding


def match_columns(sheet: Recognition, claimed: bool) -> bool:
    before = len(sheet.columns)
    for quantity in sheet.graph.columns:
        if sheet.runs:
            runs = [
                run for run in sheet.runs if (quantity.id in run.claims if claimed else run.heard or not run.claims)
            ]
            _match_column(sheet, quantity, [run for run in runs if claimed or resembles(sheet, run, quantity)])
    return len(sheet.columns) > before


def resembles(sheet: Recognition, run: Run, quantity: Quantity) -> bool:
    """A quick look at a few rows, to save replaying every column as every quantity."""
    if len(run.filled) < max(2, len(run.entries) // 3) or sheet.judge.truth[quantity.id] is None:
        return False
    sample = [run.filled[index] for index in {0, 1, len(run.filled) // 2, len(run.filled) - 1}]
    for reading in sheet.judge.replay.readings(quantity.id)[:3]:
        near = 0.03 * max(abs(reading.value[row]) for row, _ in sample)
        close = [abs(entry.written.value - reading.value[row]) <= near for row, entry in sample]
        if sum(close) * 2 >= len(sample) or (close[0] and sample[0][1].formula):
            return True
    return False


def _match_column(sheet: Recognition, quantity: Quantity, runs: list[Run]) -> bool:
    before = len(sheet.columns)
    for run in runs if sheet.judge.truth[quantity.id] is not None else ():
        if run in sheet.runs:
            findings = sheet.judge.column_follows(quantity, run.entries, loosely=False)
            # Fitted values, cut to one figure, can keep pace with a column that numbers the points.
            is_telling = len({entry.written.value for _, entry in run.filled}) > 1
            is_told = quantity.id in run.claims or (is_telling and not (run.counts and quantity.id in ("ax", "fitted")))
            if is_told and sum(map(bool, findings)) == len(run.filled):
                sheet.take_column(run, quantity.id, findings)
    return len(sheet.columns) > before
