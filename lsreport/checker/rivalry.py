"""Whether one reading of the data explains a sheet better than another, and may take its place."""

import re

from lsreport.checker.claims import Trust, function_of
from lsreport.checker.entries import CARRIED, CORRECT, REVIEW, ROUNDED, WRONG
from lsreport.checker.marker import Marked
from lsreport.checker.marks import Marking
from lsreport.checker.quantities import LINE, true_values
from lsreport.checker.recognition import Recognition
from lsreport.loader.table import Series, Table
from lsreport.loader.vocabulary import header_meanings

ATTEMPTED = (CORRECT, ROUNDED, CARRIED, REVIEW, WRONG)
_ROWS_A_COLUMN = 3  # about how many rows are as far as one column, to the eye
_OF_X_ALONE = re.compile(r"n|(?:\w+_)?x2?(?:_dev)?")


def _has(id: str, marking: Marking, *verdicts: str) -> bool:
    """A right one, unless other verdicts are given."""
    return any(mark.quantity == id and mark.verdict in (verdicts or (CORRECT, ROUNDED)) for mark in marking.marks)


def has_slope(marking: Marking, *verdicts: str) -> bool:
    return _has("slope", marking, *verdicts)


def is_held(marking: Marking) -> bool:
    """As the slope of another method is."""
    return has_slope(marking, REVIEW) and not marking.has_mistake


def is_explained(marking: Marking) -> bool:
    return has_slope(marking) or is_held(marking)


def is_worked_through(marking: Marking) -> bool:
    """With a right slope, or enough right working beside a wrong one to show that these are the data."""
    right = {mark.quantity for mark in marking.marks if mark.verdict == CORRECT}
    is_carried = has_slope(marking, CARRIED) and bool(right & {"sum_x", "sum_y"})
    return has_slope(marking) or is_carried or {"sum_y", "sum_xy"} <= right or {"mean_x", "mean_y", "xy_dev"} <= right


def has_right_products(sheet: Recognition) -> bool:
    """Any cell of such a column that follows shows that the data were read as they were meant."""
    columns = (column for id in ("xy", "xy_dev", "wxy") for column in sheet.found.get(id, ()))
    return any(one and one.verdict != WRONG and not one.repeats for column in columns for one in column)


def has_worked_columns(sheet: Recognition) -> bool:
    return any(sheet.graph[id].ways for id in sheet.columns.values())


def has_every_sum(marking: Marking) -> bool:
    return all(_has(id, marking) for id in ("sum_x", "sum_y", "sum_xy"))


def has_every_point(marking: Marking) -> bool:
    """As the sums of X and Y show, where a slope was worked from them."""
    return (
        _has("sum_x", marking) and _has("sum_y", marking) and has_slope(marking, CARRIED) and len(marking.solution) > 2
    )


def lines_of(table: Table) -> tuple[object, ...]:
    return table.sheet, table.x.across, table.x.line, table.y.line


def are_apart(one: Table, other: Table) -> bool:
    return one.x.positions[0] > other.x.positions[-1] or other.x.positions[0] > one.x.positions[-1]


def is_an_excerpt(part: Table, whole: Table) -> bool:
    """Whether it is a separate table with some of the other's points, and no others."""
    own, others = (set(zip(one.x.values, one.y.values, strict=True)) for one in (part, whole))
    is_separate = lines_of(part) != lines_of(whole) or are_apart(part, whole)
    return is_separate and own < others


def standing(marked: Marked) -> tuple[int, ...]:
    """Of two tables with much the same points, the main one has more of them, or more working, or comes first."""
    table = marked.dataset.table
    columns = {id for run, id in marked.sheet.columns.items() if run.positions == tuple(table.x.positions)}
    row, column = table.x.address(0)
    return len(table.x.values), len(columns), -row - _ROWS_A_COLUMN * column


def merit(marking: Marking) -> int:
    """How much of the sheet this reading of the data explains."""
    credited = {mark.quantity for mark in marking.marks if mark.verdict in (CORRECT, ROUNDED, CARRIED)}
    flagged = {mark.quantity for mark in marking.marks if mark.verdict in (WRONG, REVIEW)}
    return len(credited) - len(flagged) + 2 * has_slope(marking) - 3 * bool(marking.changed_points)


def rests_on_chance(marking: Marking) -> bool:
    """It finds a fault that it cannot name, and little that is right. Of many numbers, some follow from any data."""
    return _has_little_right(marking) and not all(mark.mistakes for mark in marking.mistakes)


def _has_little_right(marking: Marking) -> bool:
    return len({mark.quantity for mark in marking.marks if mark.verdict == CORRECT} - {"n"}) < 2


def is_another_exercise(one: Marking, other: Marking) -> bool:
    """As against another reading of the same one: it has a slope of its own, and no marked cell in common."""
    cells = {mark.cell for mark in other.marks if not _OF_X_ALONE.fullmatch(mark.quantity)}  # two runs may share an X
    is_apart = not any(mark.cell in cells for mark in one.marks)
    is_chance = _has_little_right(one) and not one.has_mistake and "intercept" in one.missing
    return is_apart and merit(one) > 0 and has_slope(one, *ATTEMPTED) and not is_chance


def may_replace(rival: Marking, first: Marking, table: Table, named_axes: int) -> bool:
    """Swapped axes, row numbers as X and rows left out are also mistakes, so are believed only of a flawless sheet."""
    mirrored = (rival.source["x"], rival.source["y"]) == (first.source["y"], first.source["x"])
    # In economics Y is income, and is the X of a consumption function. Their fitted values show what they meant.
    is_overruled = named_axes == 1 and mirrored and any(mark.quantity == "fitted" for mark in rival.marks)
    if named_axes and not is_overruled and (mirrored or any("swapped-x-y" in one.mistakes for one in first.marks)):
        return False
    if is_another_exercise(first, rival):
        return False
    same_sheet = rival.source["sheet"] == table.sheet
    is_anchored = bool(named_axes) or _has("intercept", first)
    counts_rows = is_anchored and true_values(rival.solution)["x"] == list(range(1, len(rival.solution) + 1))
    if (mirrored and not is_overruled) or counts_rows or (same_sheet and len(rival.solution) != len(first.solution)):
        return has_slope(rival) and not (rival.has_mistake or rival.needs_review)
    is_in_doubt = is_held(first) or (not same_sheet and merit(first) < 0)  # as a rough draft is
    return has_slope(rival) or not has_slope(first, *ATTEMPTED) or (is_in_doubt and is_worked_through(rival))


def has_the_only_line(rival: Marking, first: Marking) -> bool:
    """With a right intercept and a wrong slope, or a slope that was never decoded, where the first finds neither."""
    is_coded = _has("coded_slope", first, *ATTEMPTED) and has_slope(rival, *ATTEMPTED)
    return set(LINE) <= set(first.missing) and (is_coded or (not rival.missing and _has("intercept", rival)))


def passes_over_their_slope(rival: Marked) -> bool:
    """It takes a short number as the slope, such as an accepted value, and leaves the one that is called so."""
    slopes = [finding.entry for (finding,) in rival.sheet.found.get("slope", ()) if finding]
    is_called_so = any(one.claims.get("slope") == Trust.SURE and not one.in_text for one in rival.sheet.candidates)
    is_short = all(entry.written.figures < 4 and not entry.formula for entry in slopes)
    return is_called_so and is_short and "intercept" not in rival.sheet.found


def may_be_swapped(table: Table, sheet: Recognition) -> bool:
    """Whether Y stands before X, and nothing but the order of a function's arguments says that it should."""
    if table.y.line > table.x.line or is_named(table.x, "x") or is_named(table.y, "y"):
        return False
    page = sheet.pages[table.sheet]
    if page.sheet.formula(table.x.address(0)) and not page.sheet.formula(table.y.address(0)):
        return False  # X is worked out after the readings, as a concentration is from a volume
    slopes = [finding.entry for (finding,) in sheet.found.get("slope", ()) if finding]
    return bool(slopes) and all(map(function_of, slopes))


def is_named(series: Series, axis: str) -> bool:
    return header_meanings(series.name) == (axis,) or series.unit.lower() == axis
