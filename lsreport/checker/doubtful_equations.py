"""Whether a number in an equation or a text may be blamed. Most only repeat the working, or quote another line."""

from collections.abc import Mapping

from lsreport.checker.catalogue import SLIPS
from lsreport.checker.claims import Candidate
from lsreport.checker.entries import Entry
from lsreport.checker.quantities import Quantity
from lsreport.checker.recognition import Recognition
from lsreport.checker.tracing import has_hand_working
from lsreport.loader.vocabulary import reading


def is_their_line(sheet: Recognition, candidate: Candidate, line: Mapping[str, Entry], mistakes: set[str]) -> bool:
    """As against an equation that the question quotes, or that they compare with."""
    (other,) = (id for id, entry in line.items() if entry is not candidate.entry)
    if line[other] in sheet.known or sheet.judge.follows(sheet.graph[other], line[other]):
        return True
    if other in sheet.found:
        return False
    if candidate.label:
        return bool(reading(candidate.label).ideas & {"regression", "fitted"})
    return has_hand_working(sheet) or bool(mistakes - set(SLIPS))


def is_given_elsewhere(sheet: Recognition, quantity: Quantity) -> bool:
    claimants = (one.entry for one in sheet.candidates if quantity.id in one.claims)
    is_found = not sheet.found.keys().isdisjoint(sheet.graph.forms(quantity.id))
    return is_found or any(sheet.judge.is_true(quantity, entry) for entry in claimants)
