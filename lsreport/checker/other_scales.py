"""A number in other units, or at another level of confidence. Only a person knows which was wanted."""

import math
import re
from collections.abc import Iterator

from lsreport.calculator.evaluation import FUNCTIONS
from lsreport.calculator.method import Method
from lsreport.checker.claims import Candidate
from lsreport.checker.labels import ONE_SIDED
from lsreport.checker.quantities import Quantity
from lsreport.checker.recognition import Recognition
from lsreport.loader.units import is_unit

_SAME_FIGURES = 0.01  # in the logarithm, which allows for rounding to two figures
_POWER_OF_TEN = re.compile(r"[*/]\(?(?:1000*|0?\.0+1|10\^\(?-?\d+|1E[-+]?\d+)\)*$", re.IGNORECASE)
_LEVEL = re.compile(r"\b([89]\d(?:[.,]\d)?) ?%|(?:α|alpha|alfa) ?= ?(0?[.,]\d+)", re.IGNORECASE)


def is_in_other_units(sheet: Recognition, candidate: Candidate, quantity: Quantity) -> bool:
    """Out by a power of ten, with a unit or a formula that shows it was meant."""
    if not (sheet.labels.is_in_other_units(candidate) or _POWER_OF_TEN.search(candidate.entry.formula or "")):
        return False
    ratios = (
        candidate.entry.written.value / one.value for one in sheet.judge.replay.readings(quantity.id) if one.value
    )
    powers = (math.log10(ratio) for ratio in ratios if 0 < ratio < math.inf)
    return any(abs(power) > 0.5 and abs(math.remainder(power, 1)) < _SAME_FIGURES for power in powers)


def is_a_physical_r(sheet: Recognition, candidate: Candidate, quantity: Quantity) -> bool:
    """A radius or a resistance, or the square of one: it has a unit, or is the slope over again."""
    power, slope = {"r": 1, "r_squared": 2}.get(quantity.id), sheet.judge.truth["slope"]
    if not power or len(candidate.label) > 3:
        return False
    written = candidate.entry.written
    is_the_slope = slope and written.agreement(math.copysign(math.prod([slope] * power), written.value), 2)
    return is_unit(candidate.unit.strip("%")) or bool(is_the_slope)


def is_at_another_level(sheet: Recognition, candidate: Candidate, quantity: Quantity) -> bool:
    """Whether it depends on the level of confidence, and their sheet names another than the course's."""
    if quantity.id != "critical_value" and not quantity.id.endswith(("_low", "_high", "_margin")):
        return False
    return any(not math.isclose(level, sheet.judge.truth["confidence"]) for level in _levels(candidate))


def must_be_the_courses_t(sheet: Recognition, candidate: Candidate) -> bool:
    """Whether its level is known, and it is no rule of thumb, nor the lower tail's, nor for a one-sided test."""
    level, written = sheet.judge.truth["confidence"], candidate.entry.written
    is_level_known = level != float(Method.confidence) or any(_levels(candidate))
    is_a_rule = written.figures < 3 or written.agreement(FUNCTIONS["normal_critical"].floating(level), 2)
    is_one_sided = any(map(ONE_SIDED.search, candidate.page.texts.values()))
    return is_level_known and written.value > 0 and not (is_a_rule or is_one_sided)


def _levels(candidate: Candidate) -> Iterator[float]:
    stated = (found.groups("") for text in candidate.page.texts.values() for found in _LEVEL.finditer(text))
    return (_number(percent) / 100 if percent else 1 - _number(alpha) for percent, alpha in stated)


def _number(text: str) -> float:
    return float(text.replace(",", "."))
