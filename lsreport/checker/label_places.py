"""Which of the texts around a number may be its label."""

import re
from collections.abc import Iterator

from lsreport.addresses import Address
from lsreport.checker.claims import Trust
from lsreport.checker.pages import Page
from lsreport.loader.vocabulary import reading

NUMBER = r"[-+−–]? ?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"
_HAS_ITS_NUMBER = re.compile(rf"^[^\W\d][^=(]*= ?{NUMBER}$")
_EQUALS = {"=", "≈"}
_OPERATORS = {*_EQUALS, *"+-−–*×·/÷"}
_NAMES_OF_THEIR_OWN = {"slope", "intercept", "error", "uncertainty", "correlation", "determination"}
_REACH = 6  # how many cells may lie between a number and its label on the left


def leads_to_a_result(page: Page, address: Address) -> bool:
    """Whether it is a number before the last equals sign of "b =" | 261 | "/" | 8 | "=" | 32.6."""
    row, column = address
    while (sign := page.texts.get(Address(row, column + 1))) in _OPERATORS and Address(row, column + 2) in page.entries:
        if sign in _EQUALS:
            return True
        column += 2
    return False


def start_of_working(page: Page, address: Address) -> Address:
    """The first number of such a row, if this is its result. The label there is the result's."""
    row, column = address
    if page.texts.get(Address(row, column - 1)) in _EQUALS:
        while page.texts.get(Address(row, column - 1)) in _OPERATORS and Address(row, column - 2) in page.entries:
            column -= 2
    return Address(row, column)


def texts_around(page: Page, address: Address) -> Iterator[tuple[list[str], Trust]]:
    """The texts to the left, above, to the right and below, each with the most trust that its place deserves."""
    row, column = address

    def walk(rows: int, columns: int, reach: int) -> list[Address]:
        found: list[Address] = []
        for step in range(1, reach + 1):
            at = Address(row + rows * step, column + columns * step)
            if at in page.entries:
                break
            text = page.texts.get(at, "")
            if columns >= 0 and _HAS_ITS_NUMBER.search(text):
                break
            if not text and found and page.texts[found[-1]].endswith("="):
                break  # "a =" is a whole label, and what stands apart from it is another's
            if text.strip("=:→ "):
                found.append(at)
        return found

    def has_number(at: Address, rows: int, columns: int) -> bool:
        return Address(at.row + rows, at.column + columns) in page.entries

    left = walk(0, -1, _REACH)[:3]
    if len(left) > 1 and has_number(left[1], 0, -1) and reading(page.texts[left[0]]).ideas & _NAMES_OF_THEIR_OWN:
        left = left[:1]  # the other stands to the right of a number of its own
    yield [page.texts[at] for at in left], Trust.SURE
    for at in walk(-1, 0, 2)[:1]:
        yield (
            [page.texts[at]],
            Trust.HINT if has_number(at, 0, 1) else Trust.SURE if at.row == row - 1 else Trust.LIKELY,
        )
    for at in walk(0, 1, 2):
        yield [page.texts[at]], Trust.HINT if has_number(at, 0, 1) else Trust.SURE
    for at in walk(1, 0, 1):
        yield [page.texts[at]], Trust.HINT if has_number(at, 0, 1) or has_number(at, 1, 0) else Trust.SURE
