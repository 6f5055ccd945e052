"""A result that is written again, as in a box of answers, and is not what their working gave.

Beside a right value, another number of the same name is usually a comparison. So it is blamed only if it is a plain
miscopy, among answers that are otherwise theirs.
"""

import math
import re
from collections.abc import Iterator
from itertools import islice, product

from lsreport.addresses import Address
from lsreport.checker.catalogue import named, shown
from lsreport.checker.claims import Candidate
from lsreport.checker.companions import stands_as_an_error_of
from lsreport.checker.entries import CARRIED, REVIEW, WRONG, Entry, Finding
from lsreport.checker.floats import to_decimals
from lsreport.checker.label_places import texts_around
from lsreport.checker.miskeying import mistypings
from lsreport.checker.other_scales import is_in_other_units
from lsreport.checker.phrases import core, is_plain, last_letter
from lsreport.checker.quantities import LINE, PARTNERS
from lsreport.checker.recognition import Recognition
from lsreport.checker.scores import is_result
from lsreport.checker.written import Written
from lsreport.loader.units import split_unit
from lsreport.loader.vocabulary import label_meanings, reading
from lsreport.loader.words import ANSWER

_HEADING = re.compile(rf"\w{{0,8}}(?:{ANSWER})\w*", re.IGNORECASE)
_QUOTES_A_CELL = re.compile(r"\+?(?:ROUND\()?(?:(?:'.*'|\w+)!)?\$?[A-Z]{1,3}\$?\d+(?:,-?\d+\))?", re.IGNORECASE)
_IN_THE_LIST = 4  # cells between two of its numbers
_ROWS_UNDER, _COLUMNS_ALONG = 5, 4  # from its heading
_BEYOND_ROUNDING = 4.5  # in units of the last place written

type _Restated = dict[Candidate, list[Finding]]  # with the cells of their working that have the result it is named as


def hear_restatements(sheet: Recognition) -> None:
    unblamed = (one for one, finding in sheet.singles.items() if finding.verdict != WRONG and not finding.repeats)
    numbers = (*sheet.candidates, *unblamed) if sheet.found.keys() & set(LINE) else ()
    restated = {one: sources for one in numbers if (sources := _sources(sheet, one))}
    for first, second, source in islice(_exchanged(restated), 1):
        mistake = _miscopy(first, source, "swapped-results")
        sheet.retake(first, mistake)
        sheet.retake(second, Finding(PARTNERS[source.quantity], second.entry, CARRIED, cause=mistake, repeats=True))
        return  # their errors stand beside the wrong numbers now, and are no further mistake
    for candidate, sources in restated.items():
        is_right = any(_is_copy(candidate.entry, one.entry) for one in sources)
        is_loose = candidate.in_text and not any(candidate.claims.values())
        if is_right or is_loose or _is_of_another_fit(sheet, candidate, restated):
            continue
        if _is_among_their_answers(sheet, candidate, sources[0].quantity):
            slips = ((source, _slip(sheet, candidate, source)) for source in sources)
            if found := next((pair for pair in slips if pair[1]), None):
                sheet.retake(candidate, _miscopy(candidate, *found))


def _sources(sheet: Recognition, candidate: Candidate) -> list[Finding]:
    entry = candidate.entry
    if not entry.written.is_number or not (candidate.label or candidate.claims):
        return []
    if not (candidate.in_text or candidate.line or _has_its_label_nearest(candidate) or not candidate.label):
        return []
    if entry.formula and not _QUOTES_A_CELL.fullmatch(entry.formula):
        return []  # whatever it does to the result is meant
    plainly, names = _plainly_named(sheet, candidate), set() if candidate.in_text else _names(candidate)
    return [
        finding
        for other, finding in sheet.singles.items()
        if is_result(id := finding.quantity) and id != sheet.known.get(entry) and finding.verdict != REVIEW
        if id == plainly or (names & _names(other) and _has_its_label_nearest(other))
        if (id in other.claims or not other.claims) and _may_be_copied_into(other, candidate)
    ]


def _plainly_named(sheet: Recognition, candidate: Candidate) -> str:
    """By a word and no more, by the lone equation that it stands in, or by the result that it is the error of."""
    claimed = [id for id, trust in candidate.claims.items() if trust or candidate.in_text]
    if candidate.line or not claimed:
        return claimed[0] if claimed else ""
    for other, finding in sheet.singles.items():
        if f"{finding.quantity}_error" in claimed and stands_as_an_error_of(candidate, other):
            return f"{finding.quantity}_error"
    name = _HEADING.sub("", split_unit(candidate.label)[0])
    is_worded = reading(name).ideas or label_meanings(name) == ("r_squared",)
    is_worded = is_worded and not reading(split_unit(candidate.label)[1]).strange  # "Slope (corrected)" has no unit
    return claimed[0] if len(claimed) == 1 and is_worded and is_plain(name) else ""


def _names(candidate: Candidate) -> set[str]:
    """Both of "a (intercept)"."""
    name = core(candidate.label)
    return {name, last_letter(candidate.label), *re.findall(r"^(\w\d?) \(", name)} - {""}


def _has_its_label_nearest(candidate: Candidate) -> bool:
    """One that stands further off may be a neighbour's. So may one on its left, if another is on its right."""
    page, at = candidate.page, candidate.entry.address
    assert at
    left, _ = next(texts_around(page, at))
    above, right = (page.texts.get(Address(*one), "") for one in ((at.row - 1, at.column), (at.row, at.column + 1)))
    if left and any(map(is_result, label_meanings(right))) and Address(at.row, at.column + 2) not in page.entries:
        return False
    return candidate.label in (left[:1] or (above, right))


def _may_be_copied_into(working: Candidate, answer: Candidate) -> bool:
    if working.in_text or _QUOTES_A_CELL.fullmatch(working.entry.formula or ""):
        return False
    is_fuller = working.entry.written.figures > answer.entry.written.figures
    is_set_apart = answer.in_text or (_is_under_a_heading(answer) and not _is_under_a_heading(working))
    return is_fuller or is_set_apart or bool(working.entry.formula)


def _is_copy(entry: Entry, source: Entry) -> bool:
    return bool(entry.written.agreement(source.written.value, 1))


def _exchanged(restated: _Restated) -> Iterator[tuple[Candidate, Candidate, Finding]]:
    """Each pair with one another's values, and the source of the first."""
    named_as = [(one, source) for one, sources in restated.items() for source in sources]
    firsts = [pair for id in ("slope", "slope_error") for pair in named_as if pair[1].quantity == id]
    for (first, source), (second, other) in product(firsts, named_as):
        pair = first.entry, second.entry
        if other.quantity != PARTNERS[source.quantity] or pair[0].distance(pair[1]) > _IN_THE_LIST:
            continue
        is_crossed = _is_copy(pair[0], other.entry) and _is_copy(pair[1], source.entry)
        low, high = sorted(abs(one.written.value) for one in pair)
        is_telling = (sum(one.written.figures for one in pair) > 3 or high > 10 * low > 0) and not _is_copy(*pair)
        # A calculator's a and b may honestly be the other way round from the working's.
        is_lettered = {name.casefold() for name in _names(first) | _names(second)} >= {"a", "b"}
        if is_crossed and is_telling and (not is_lettered or _is_under_a_heading(first)):
            yield first, second, source


def _is_of_another_fit(sheet: Recognition, candidate: Candidate, restated: _Restated) -> bool:
    """As an answer may be, with an outlier left out: it repeats some other number, or its partner differs too."""
    entry, partner = candidate.entry, PARTNERS.get(restated[candidate][0].quantity)
    fuller = (one.entry for one in sheet.candidates if one.entry.written.figures > entry.written.figures > 1)
    read = candidate.page.references(entry)
    return (
        any(_is_copy(entry, one) for one in fuller if one.distance(entry) > 0)
        or any(candidate.reads(one) for one in sheet.candidates if read)
        or any(
            sources[0].quantity == partner and not any(_is_copy(other.entry, one.entry) for one in sources)
            for other, sources in restated.items()
            if other.entry.distance(entry) <= _IN_THE_LIST
        )
    )


def _is_among_their_answers(sheet: Recognition, candidate: Candidate, id: str) -> bool:
    """Beside another result that is rightly written again: in one text, or under a heading such as "Answer"."""
    is_in_a_line = candidate.in_text or bool(candidate.line)
    reach = 0 if is_in_a_line else _IN_THE_LIST
    beside = candidate.line.values() if candidate.line else sheet.neighbours(candidate, reach)
    siblings = [one for one in beside if one is not candidate.entry and one.written.figures > 1]
    theirs = [finding for finding in sheet.singles.values() if is_result(finding.quantity) and finding.quantity != id]
    if is_in_a_line and not candidate.line:
        siblings += (one.entry for one in sheet.candidates if one.entry.distance(candidate.entry) == 0)
    equal = ((one, own.entry) for one, own in product(siblings, theirs) if _is_copy(one, own.entry))
    if is_in_a_line:
        return any(equal)
    return any(one is not own for one, own in equal) and _is_under_a_heading(candidate)


def _is_under_a_heading(candidate: Candidate) -> bool:
    assert candidate.entry.address
    row, column = candidate.entry.address
    around = product(range(row - _ROWS_UNDER, row + 1), range(column - _COLUMNS_ALONG, column + 1))
    return any(_HEADING.search(candidate.page.texts.get(Address(*at), "")) for at in around)


def _slip(sheet: Recognition, candidate: Candidate, source: Finding) -> str:
    entry, meant = candidate.entry, source.entry.written.value
    written, is_a_ratio = entry.written, source.quantity in ("r", "r_squared")
    if written.places is not None and abs(written.value - meant) < _BEYOND_ROUNDING * written.unit:
        return ""
    if entry.formula:
        return "wrong-cell"
    if written.agreement(-meant, 1):
        is_a_size = "R" in candidate.label if is_a_ratio else candidate.in_text and not candidate.line
        return "" if is_a_size else "sign"
    if written.figures < 2 or candidate in sheet.singles.keys() - sheet.guesses.keys():
        return ""
    if source.quantity == "r_squared" and written.figures > 2 and sheet.known.get(entry) == "r":
        return "not-squared"
    if any(written.agreement(meant * 10.0**power, 2) for power in (-2, -1, 1, 2)):
        is_converted = is_in_other_units(sheet, candidate, sheet.graph[source.quantity])
        is_converted = is_converted or candidate.unit not in ("", "±", candidate.label)
        is_converted = is_converted or (source.quantity == "slope" and candidate.in_text)  # X may be in other units
        return "" if is_converted or is_a_ratio else "decimal-point"
    return "mistyped-input" if any(math.isclose(written.value, one) for one in _typos(written, meant)) else ""


def _typos(written: Written, meant: float) -> Iterator[float]:
    """One changed digit of two would fit a fifth of all numbers, so then only a swap counts."""
    for places in range(written.places or 0, (written.places or 0) + 2):
        short = to_decimals(meant, places)
        is_swap = sorted(f"{short:g}") == sorted(f"{written.value:g}")
        yield from mistypings(short) if written.figures > 2 or is_swap else ()


def _miscopy(candidate: Candidate, source: Finding, mistake: str) -> Finding:
    value = source.entry.written.value
    detail = f", but your working gives {shown(value, 5)}, in {source.entry.address}. {named(mistake).advice}"
    diagnosis = named(mistake, detail)._replace(is_complete=True)
    return Finding(source.quantity, candidate.entry, WRONG, replayed=value, diagnoses=(diagnosis,))
