"""Pairs of columns against one another: which lead, which are the same data, and which need no asking about."""

from lsreport.loader import rough
from lsreport.loader.blocks import Block
from lsreport.loader.pairs import MARGIN, Pair

_WORKED = {"function", "product"}
_MOST_LEADERS = 24


def leaders(ranked: list[Pair]) -> list[Pair]:
    """Each pair of columns once, in its likelier order."""
    best: dict[frozenset[int], Pair] = {}
    for pair in ranked:
        if best and next(iter(best.values())).score - pair.score >= MARGIN:
            break
        if pair.lines not in best and len(best) < _MOST_LEADERS and pair.extent.rows:
            best[pair.lines] = pair
    # Headers can say one thing and the working another, as when the line is fitted to ln X.
    if best and not next(iter(best.values())).clues & {*_WORKED, "worked before"}:
        for pair in ranked:
            if pair.clues & _WORKED and pair.extent.rows and pair.score > 0:
                best.setdefault(pair.lines, pair)
    longest = max((len(pair.extent.rows) for pair in best.values()), default=0)
    # A few stray numbers beside a table are not a column of it.
    return [pair for pair in best.values() if len(pair.extent.rows) > min(3, longest // 2) or pair.support]


def continues(block: Block, earlier: Pair) -> bool:
    """A gap or a remark starts a new block in the middle of a table."""
    if block.lanes is not earlier.block.lanes or not earlier.extent.first < block.top <= earlier.extent.end:
        return False
    own = {column.line for column in earlier.block.columns if column.group == earlier.x.group}
    shared = sum(column.line in own for column in block.columns)
    return len(earlier.extent.rows) > 2 and shared >= max(1 + bool(block.header_rows), len(block.columns) - 1)


def one_way_each(tables: list[list[Pair]]) -> list[list[Pair]]:
    """A small table is seen both down and across. The likelier reading is kept."""
    return [
        table
        for table in tables
        if not any(_crosses(table[0], other[0]) and _standing(other[0]) > _standing(table[0]) for other in tables)
    ]


def _crosses(pair: Pair, other: Pair) -> bool:
    def reaches(one: Pair, two: Pair) -> bool:
        return any(
            one.extent.first <= column.line <= one.extent.end
            for column in two.block.columns
            if column.group == two.x.group
        )

    return pair.block.lanes.across != other.block.lanes.across and reaches(pair, other) and reaches(other, pair)


def _standing(pair: Pair) -> tuple[int, ...]:
    name_points = "twins" in pair.objections  # "Point 1" and "Point 2"
    size, named = len(pair.extent.rows), pair.is_named and not (pair.is_of_totals or name_points)
    is_supported = pair.support > 3 and pair.score > 0 and size > 1
    shape = named or size > 4, named and size > 2, size, not pair.block.lanes.across
    return pair.has_sigma, is_supported, not _runs_into_formulas(pair), *shape


def _runs_into_formulas(pair: Pair) -> bool:
    """Both begin with typed readings and end in working, as two rows of a table that runs down do."""
    formula, rows = pair.block.lanes.formula, pair.extent.rows
    return all(not formula(line, rows[0]) and formula(line, rows[-1]) for line in pair.lines)


def is_credible(pair: Pair) -> bool:
    worked_out = sum(objection in ("derived", "deviation") for objection in pair.objections)
    if worked_out > 1 or {"working", "estimate", "constant"}.intersection(pair.objections):
        return pair.score > 0
    return len(pair.extent.rows) > 2 or (len(pair.extent.rows) == 2 and pair.support >= 12)


def stands_alone(pair: Pair, table: list[Pair], chosen: list[Pair]) -> bool:
    """Whether a table that lost to the chosen ones still looks like data of its own."""
    is_other = bool(chosen) and not any(
        other in table or same_points(pair, other) or _follows_from(pair, other) or _is_centred_copy(pair, other)
        for other in chosen
    )
    return is_other and is_credible(pair) and len(pair.extent.rows) > (2 if pair.is_named else 5)


def outweighs(pair: Pair, other: Pair) -> bool:
    """Whether one table is so plainly the data that the user need not be asked about the other."""
    size, other_size = len(pair.extent.rows), len(other.extent.rows)
    if "worked before" in pair.clues | other.clues:
        return "worked before" not in other.clues
    if is_credible(pair) != is_credible(other) or min(size, other_size) < 3:
        return (is_credible(pair), size > 2, pair.support, size) > (
            is_credible(other),
            other_size > 2,
            other.support,
            other_size,
        )
    if _is_part_of(other, pair) or _is_part_of(pair, other):
        return size > other_size
    if _is_summary_of(other, pair) or _is_summary_of(pair, other):
        return _is_summary_of(other, pair)
    if _is_another_model(other, pair) or _is_another_model(pair, other):
        return _is_another_model(other, pair)
    if _follows_from(other, pair) or _follows_from(pair, other):
        return _follows_from(other, pair)
    if same_points(pair, other):
        return pair.support > other.support
    if _is_centred_copy(other, pair) or _is_centred_copy(pair, other):
        return _is_centred_copy(other, pair)
    if pair.is_named and (pair.x.header.name, pair.y.header.name) == (other.x.header.name, other.y.header.name):
        return other_size <= 3 < size - 2 and pair.support > other.support  # else two runs of one experiment
    is_open = pair.extent.end == pair.extent.last_point and not pair.pointers
    if is_open and pair.lines == other.lines and not other.is_named and pair.block.lanes is other.block.lanes:
        return False  # it may be the rest of the same table
    if other.extent.end > other.extent.last_point and set(pair.points) < set(other.points):
        return False  # a second fit to some of the points, beside a whole table with sums of its own
    if pair.support >= 3 > other.support:
        return True
    is_slight = other_size < 5 and 2 * other_size < size
    return pair.support >= other.support and (
        (is_slight and pair.is_named >= other.is_named)
        or (pair.is_named > other.is_named and size > other_size and pair.lines != other.lines)
    )


def _is_part_of(pair: Pair, whole: Pair) -> bool:
    """A small table beside the data starts a block of its own, which takes in the rest of their rows."""
    is_same = pair.block.lanes is whole.block.lanes and (pair.x.line, pair.y.line) == (whole.x.line, whole.y.line)
    return is_same and whole.extent.rows[0] < pair.extent.rows[0] and pair.extent.last_point == whole.extent.last_point


def _is_summary_of(pair: Pair, data: Pair) -> bool:
    """Whether it is a short list of statistics that opens with the other's sums."""
    if not 0 < len(pair.points) < len(data.points):
        return False
    return all(map(rough.shows, pair.points[0], map(sum, zip(*data.points, strict=True))))


def _is_another_model(pair: Pair, data: Pair) -> bool:
    """Whether it is worked out, row by row, from data that have a line of their own, as ln x and ln y may be."""
    lanes, row = pair.block.lanes, pair.extent.rows[0]
    if lanes is not data.block.lanes or not data.clues & _WORKED or pair.lines == data.lines:
        return False
    return all(
        own.line == source.line
        or (range(source.line, source.line + 1), range(row, row + 1)) in lanes.used_by(lanes.formula(own.line, row))
        for own, source in ((pair.x, data.x), (pair.y, data.y))
    )


def _is_centred_copy(pair: Pair, data: Pair) -> bool:
    """Whether it is a table of the other's deviations from their means, which has their slope but no intercept."""
    if not pair.points or len(pair.points) != len(data.points) or pair.points == data.points:
        return False
    for own, theirs in zip(zip(*pair.points, strict=True), zip(*data.points, strict=True), strict=True):
        mean, near = sum(theirs) / len(theirs), (max(theirs) - min(theirs)) / 100
        if any(abs(value - mean - deviation) > near for deviation, value in zip(own, theirs, strict=True)):
            return False
    return True


def _follows_from(pair: Pair, data: Pair) -> bool:
    """Whether its points lie on the other's line, as a table of forecasts or one for drawing the line does."""
    line = data.trend
    if not line or not pair.points or line.scatter <= 1e-9 * abs(line.slope):
        return False
    if "product" in pair.clues and not data.clues:
        return False  # any points lie near a line that is scattered enough
    is_linest = all(map(rough.shows, pair.points[0], (line.slope, line.intercept)))
    if is_linest or all(abs(y - line.at(x)) < line.scatter / 5 for x, y in pair.points):
        return True
    own, lanes = pair.trend, pair.block.lanes
    is_straight = own and own.scatter < line.scatter * 1e-6 and abs(own.slope - line.slope) < 0.05 * abs(line.slope)
    return bool(is_straight and lanes.formula(pair.y.line, pair.extent.rows[0]))


def same_points(pair: Pair, other: Pair) -> bool:
    if not pair.points or len(pair.extent.rows) != len(other.extent.rows):
        return False
    return sorted(other.points) in (sorted(pair.points), sorted((y, x) for x, y in pair.points))


def distinct(pairs: list[Pair]) -> list[Pair]:
    """Data that were copied twice count once."""
    kept: list[Pair] = []
    for pair in pairs:
        if not any(same_points(pair, other) for other in kept):
            kept.append(pair)
    return kept
