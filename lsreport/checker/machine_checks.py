"""Hand working beside a right SLOPE or ToolPak line: the sheet of a student who wonders why the two differ.

Once the right line is known, any other number with its name looks like a comparison. So the hand working is read again
with the machine's line out of sight.
"""

from itertools import chain

from lsreport.checker.catalogue import SLIPS
from lsreport.checker.claims import function_of
from lsreport.checker.entries import CARRIED, CORRECT, REVIEW, WRONG, Entry, Finding
from lsreport.checker.other_meanings import COMPARISONS, MIX_UPS, PART_WAY
from lsreport.checker.quantities import LINE
from lsreport.checker.recognition import Recognition
from lsreport.checker.tracing import has_hand_working

_IN_THE_LIST = 4


def is_by_machine(entry: Entry) -> bool:
    if entry.formula:
        return bool(function_of(entry)) or entry.formula.upper().startswith("INDEX(LINEST(")
    return entry.written.is_machine_made


def checks_on(sheet: Recognition) -> set[Entry]:
    """A machine's slope and intercept, if either is the only one that was found and hand working is left over."""
    line = [finding for finding in sheet.singles.values() if finding.quantity in LINE and not finding.entry.is_part]
    named = {id for one in sheet.candidates if _is_among_steps(sheet, one.entry) for id in one.claims if one.claims[id]}
    typed = (one for one in line if not one.entry.formula and one.quantity in named)
    copied = [one for one in typed if not _is_among_steps(sheet, one.entry)]  # as from a trendline or a calculator
    checks = [one for one in line if one.verdict == CORRECT and (is_by_machine(one.entry) or one in copied)]
    are_alone = {one.quantity for one in checks} - {one.quantity for one in line if one not in checks}
    in_doubt = chain(sheet.candidates, sheet.guesses, (one for one in sheet.singles if one.reads_an_empty_cell))
    is_needed = are_alone and has_hand_working(sheet) and any(not one.in_text for one in in_doubt)
    return {one.entry for one in checks} if is_needed else set()


def _is_among_steps(sheet: Recognition, entry: Entry) -> bool:
    steps = (one.entry for one in sheet.singles.values() if sheet.graph[one.quantity].kind == "working")
    return not entry.is_part and any(entry.distance(step) <= _IN_THE_LIST for step in steps)


def has_its_own_line(sheet: Recognition) -> bool:
    """With an intercept that follows from a slope gone astray, or a slope or intercept that is plainly misworked."""
    line = {one: finding for one, finding in sheet.singles.items() if finding.quantity in LINE}
    if any(one.verdict == REVIEW for one in line.values()):
        return False  # a line by another method, for comparison
    slopes = [one for one in line.values() if one.quantity == "slope" and one.origin]
    is_trial = any(one.verdict == WRONG and not (one.entry.formula or one.mistakes) for one in slopes)
    is_trial = is_trial and all(one.entry.written.figures < 4 for one in slopes)
    is_followed = any(one.quantity == "intercept" and one.verdict == CARRIED for one in line.values())
    named = (finding for one, finding in line.items() if one.claims.get(finding.quantity) or one.entry.formula)
    return bool(slopes and is_followed and not is_trial) or any(_is_misworked(sheet, one) for one in named)


def _is_misworked(sheet: Recognition, finding: Finding) -> bool:
    is_negated = finding.entry.written.agreement(-sheet.judge.truth[finding.quantity], 1)
    is_another = is_negated or finding.mistakes & (COMPARISONS | PART_WAY | MIX_UPS) - {"sign"}
    is_telling = finding.entry.formula or (finding.entry.written.figures > 2 and finding.mistakes - set(SLIPS))
    return bool(is_telling and finding.mistakes and not is_another)
