"""Which formulas are worked from which cells."""

from collections.abc import Iterable, Mapping

from lsreport.checker.entries import Entry
from lsreport.checker.pages import Page


def readers_in(pages: Mapping[str, Page]) -> dict[Entry, list[Entry]]:
    """For each cell, the formulas that name it."""
    readers: dict[Entry, list[Entry]] = {}
    for page in pages.values():
        for entry in page.entries.values():
            for one in page.references(entry):
                for cell in pages[one.sheet].within(one.area) if one.sheet is not None and one.sheet in pages else ():
                    readers.setdefault(cell, []).append(entry)
    return readers


def worked_from(entries: Iterable[Entry], readers: Mapping[Entry, list[Entry]]) -> Iterable[Entry]:
    found, waiting = dict[Entry, None](), list(entries)
    while waiting:
        new = [entry for entry in readers.get(waiting.pop(), ()) if entry not in found]
        found.update(dict.fromkeys(new))
        waiting += new
    return found
