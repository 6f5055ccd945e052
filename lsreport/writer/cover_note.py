"""What the feedback page says that the cells' own notes do not, for a workbook that is sent without the page."""

from lsreport.checker.entries import BLANK, CORRECT
from lsreport.checker.marks import Marking
from lsreport.writer.right_working import right_working
from lsreport.writer.verdicts import score_in_words

_MOST_LINES = 8


def cover_note(marking: Marking, from_instructor: str) -> str:
    lines = [f"{score_in_words(marking)}. {from_instructor}".strip()]
    if first := marking.first_mistake:
        lines.append(f"Start at {first.address or first.name}, and read the note on each coloured cell.")
    if blanks := list(dict.fromkeys(mark.name for mark in marking.marks if mark.verdict == BLANK)):
        lines.append(f"Not attempted: {', '.join(blanks[:_MOST_LINES])}{' and more' * (len(blanks) > _MOST_LINES)}.")
    if marking.rules.hints:
        return "\n".join(lines)
    amiss = {mark.quantity: mark for mark in marking.marks if mark.verdict != CORRECT and mark.row is None}
    working = right_working(marking.solution)
    if worked := [line for mark in amiss.values() if (line := working.words(mark))]:
        lines += ["The right working:", *worked[:_MOST_LINES]]
    return "\n".join(lines)
