"""What one number says of the next: an error beside its result, or the two letters of a line."""

import re
from functools import lru_cache
from unicodedata import normalize

from lsreport.addresses import Address
from lsreport.calculator.notations import NOTATIONS
from lsreport.calculator.typesetting import plain
from lsreport.checker.claims import Candidate, Trust
from lsreport.checker.phrases import core, last_letter
from lsreport.loader.vocabulary import reading

RELATIVE = re.compile(r"(?<![\d ]) ?%|^%|relat[ií]|percent|por?cent|persen|относит", re.IGNORECASE)
_PARTNERS = ("a b", "b m", "c m", "b0 b1", "b1 bo", "a0 a1", "a1 ao", "k m", "b k", "m n", "α β", "β0 β1")
_ERROR = ({"error"}, {"uncertainty"}, {"standard", "error"}, {"standard error"})
_PLUS_OR_MINUS, _ERRORS = ("±", "+/-", "+-"), ("slope_error", "intercept_error")


@lru_cache(maxsize=1024)
def _letter(label: str) -> str:
    return re.sub(r"[\W_]|hat\W*$", "", normalize("NFKD", label)).replace("а", "a")


def is_standard_error_of(label: str, letter: str) -> bool:
    """As σb or S_b is of b. A Δ or a u may mean a difference, or another kind of error."""
    return bool(letter) and _letter(label).casefold() in (one + _letter(letter).casefold() for one in ("σ", "s", "se"))


def is_an_error_of(label: str, letter: str) -> bool:
    """Of any kind: Δb, u(b) or σb."""
    return len(_letter(label)) > len(_letter(letter)) > 0 and _letter(label).endswith(_letter(letter))


def says_error_of(label: str, letter: str) -> bool:
    """In words, of a letter that only its own sheet gives a meaning: "Error de n"."""
    *words, last = label.rstrip(" :=").split() or [""]
    return 0 < len(_letter(letter)) < 3 and last == letter.rstrip(" :=") and reading(" ".join(words)).ideas in _ERROR


def stands_as_an_error_of(error: Candidate, value: Candidate) -> Trust | None:
    """Just after it, past a ± or in a column that is headed as one of errors."""
    at, of, page = error.entry.address, value.entry.address, error.page
    if not (at and of and page is value.page and at.row == of.row) or error.in_text or value.in_text:
        return None
    if at.column == of.column + 2 and page.texts.get(Address(at.row, at.column - 1)) in _PLUS_OR_MINUS:
        return Trust.LIKELY
    above = (page.texts.get(Address(at.row - step, at.column)) for step in (1, 2, 3))
    header = next(filter(None, above), "") if at.column == of.column + 1 else ""
    if RELATIVE.search(header) or any(error.claims.get(id) == Trust.SURE for id in _ERRORS):
        return None
    ideas = reading(header).ideas
    is_headed = any(value.claims.values()) and page.texts.get(Address(of.row - 1, of.column)) == value.label
    if is_headed and error.claims.get("scatter"):
        return None  # in a row of results, each under its own name
    is_standard = "standard" in ideas and ideas & {"error", "deviation"}
    if is_standard or ideas & {"uncertainty", "standard error", "standard deviation"}:
        return Trust.SURE
    return Trust.LIKELY if "error" in ideas or header in _PLUS_OR_MINUS else None


def are_partners(*labels: str) -> bool:
    """Whether two letters are the pair that some course calls the slope and the intercept."""
    letters = (_letter(last_letter(label) or core(label)).casefold() for label in labels)
    return " ".join(sorted(letters)) in _PARTNERS


def notation_of(slope: str, intercept: str) -> str | None:
    """The notation that these two labels are written in."""
    letters = _letter(slope), _letter(intercept)
    return next(
        (id for id, one in NOTATIONS.items() if (_letter(plain(one.slope)), _letter(plain(one.intercept))) == letters),
        None,
    )
