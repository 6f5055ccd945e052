"""When a lone "r" or "σ" is a result. It could as well be a radius, a resistance or an instrument's error."""

import math

from lsreport.checker.claims import Candidate
from lsreport.checker.quantities import LINE, Quantity
from lsreport.checker.recognition import Recognition
from lsreport.checker.scores import is_result

_FAR_BEYOND_ONE = 1.4


def is_an_impossible_r(sheet: Recognition, candidate: Candidate, mistakes: set[str]) -> bool:
    """A little beyond ±1, or with its point slipped, just after the line."""
    value, beside = candidate.entry.written.value, map(sheet.known.get, sheet.neighbours(candidate, 3))
    is_like_r = 1 < value / (sheet.judge.truth["r"] or math.inf) < _FAR_BEYOND_ONE or "decimal-point" in mistakes
    is_bare = _is_a_bare_r(candidate)
    return is_bare and abs(value) > 1 and is_like_r and "r" not in sheet.found and any(id in LINE for id in beside)


def is_a_correlation(sheet: Recognition, candidate: Candidate) -> bool:
    """An "r" may also be a radius or a resistance, but that has a unit, or is worked from the line."""
    written = candidate.entry.written
    line = [abs(sheet.judge.truth[id]) for id in LINE if sheet.judge.truth[id]]
    from_the_line = (math.copysign(value**power, written.value) for value in line for power in (1, -1))
    is_bare = _is_a_bare_r(candidate)
    return is_bare and 0.3 < abs(written.value) <= 1 and not any(written.agreement(one, 1) for one in from_the_line)


def is_next_in_the_list(sheet: Recognition, candidate: Candidate, quantity: Quantity) -> bool:
    """After a result, where a radius or a stated error would be given before them."""
    at, known = candidate.entry.address, sheet.known
    before = (one for one in sheet.neighbours(candidate, 1) if at and one.address and one.address < at)
    is_due = _is_a_bare_r(candidate) or (quantity.id == "scatter" and "sse" in sheet.found)
    return is_due and any(is_result(known[one]) for one in before)


def _is_a_bare_r(candidate: Candidate) -> bool:
    return candidate.label.rstrip(" =:") == "r" and not (candidate.unit or candidate.in_text)
