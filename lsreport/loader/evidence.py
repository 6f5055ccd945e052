"""Step two of finding the data: the evidence on each way to take two columns of a block as X and Y."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from itertools import pairwise, permutations
from operator import eq

from lsreport.loader.blocks import Block, Column, is_a_list_of_results, name_results
from lsreport.loader.extent import find_extent
from lsreport.loader.headers import read_header
from lsreport.loader.lanes import DATA, EMPTY, WORD
from lsreport.loader.pairs import FITTED_ROWS, FOR, MARGIN, Pair
from lsreport.loader.pointers import Pointer, Pointers
from lsreport.loader.relations import Role
from lsreport.loader.roles import COUNTERS, find_roles
from lsreport.loader.stand_ins import with_readings_for_stand_ins
from lsreport.loader.vocabulary import is_customary, label_meanings, reading

_MOST_COLUMNS = 12


def weigh(block: Block, pointers: Pointers, named: Collection[int] = ()) -> list[list[Pair]]:
    """The pairs of each table in the block, best first. The user has `named` some lines, which are therefore data."""
    likely = [column for column in block.columns if column.header.meaning in ("", "x", "y")]
    leading = likely[:2] if len(likely) > 1 else block.columns[:2]
    rows = find_extent(block, leading[0].line, leading[1].line).rows
    rows = rows if len(rows) > 2 else sorted({*rows, *range(block.top, block.top + min(block.length, 6))})
    if not rows:
        return []
    if not named and (pair := _plainly_marked(block, pointers)):
        return [[pair]]
    roles = find_roles(block, rows)
    for line in named:
        roles[line].kind = ""
    if any(role.kind == "calendar" for role in roles.values()) and _asks_for_products(block):
        for role in roles.values():  # with working for one pair, a column of years beside two others is a label
            role.kind = "counter" if role.kind == "calendar" else role.kind
    for column, source in permutations(block.columns[: 5 * _MOST_COLUMNS], 2):
        sources = roles[column.line].deviation_of if roles[column.line].is_centred else set()
        own_table = (one.line for one in block.columns if one.group == column.group)
        if source.line in sources and sources.isdisjoint(own_table):
            block.join(column.group, source.group)  # a second "x" that heads deviations starts no table
    tables: dict[int, list[Pair]] = defaultdict(list)
    pairs = _Scales(block, roles, pointers, len(rows)).pairs(named)
    for pair in pairs:
        if pair.x.group != pair.y.group:
            block.join(pair.x.group, pair.y.group)
    for pair in sorted(pairs, key=lambda pair: -pair.score):
        tables[pair.x.group].append(pair)
    return [tables[group] for group in sorted(tables) if not _lists_results(block, group)]


def split_period(pair: Pair) -> tuple[str, str] | None:
    """The headers of "Year" and "Quarter", if X is one of them with nothing but its place to say so."""
    lanes, rows = pair.block.lanes, pair.extent.rows
    if pair.clues or "period" not in reading(pair.x.header.name).ideas:
        return None
    sample = range(rows[0], min(pair.extent.end, rows[0] + 60) + 1)
    following = read_header(lanes, pair.x.line + 1, pair.block.header_rows)
    if "period" in reading(following.name).ideas and lanes.kind(pair.x.line + 1, rows[0]) == WORD:
        numbers = [lanes.number(pair.x.line, row) or 0 for row in sample]
        if max(numbers) > 1800 and len(set(numbers)) < len(numbers) - 1:
            return pair.x.header.text, following.text
    for year, part in pairwise(pair.block.columns):
        if pair.x in (year, part) and all("period" in reading(each.header.name).ideas for each in (year, part)):
            years, parts = ([lanes.number(each.line, row) or 0 for row in sample] for each in (year, part))
            starts_again = any(later == 1 < earlier for earlier, later in pairwise(parts))
            if pair.y not in (year, part) and starts_again and max(years) > min(years):
                return year.header.text, part.header.text
    return None


def _plainly_marked(block: Block, pointers: Pointers) -> Pair | None:
    """One column is headed X, one Y, and all others as their working. Nothing is then left to weigh."""
    data = [column for column in block.columns if column.header.meaning in ("", "x", "y")]
    by_axis = {column.header.meaning: column for column in data}
    if len(data) != 2 or by_axis.keys() != {"x", "y"}:
        return None
    pair = Pair(block, by_axis["x"], by_axis["y"], {"header x", "header y"})
    pair.pointers = _pointers_at(block, pointers).get((pair.x.line, pair.y.line), [])
    pair.clues |= {pointer.kind for pointer in pair.pointers}
    pair.clues |= {"product" for column in block.columns if column.header.meaning in ("xy", "xy_dev")}
    for column in block.columns:
        column.group = 1
    return pair


def _pointers_at(block: Block, pointers: Pointers) -> dict[tuple[int, int], list[Pointer]]:
    """By the lines that they take as X and Y."""
    found = defaultdict(list)
    for pointer in pointers.at(block.lanes.sheet):
        (x, rows), (y, _) = block.lanes.spans(pointer.x), block.lanes.spans(pointer.y)
        if len(x) == len(y) == 1 and rows.start < block.top + block.length and rows.stop > block.top:
            found[x[0], y[0]].append(pointer)
            if pointer.kind == "correlation":
                found[y[0], x[0]].append(pointer)
    return found


def _asks_for_products(block: Block) -> bool:
    """Whether a column is headed XY, even one that is still empty."""
    lines = range(block.columns[0].line, block.columns[-1].line + 5)[: 2 * _MOST_COLUMNS]
    return any(read_header(block.lanes, line, block.header_rows).meaning in ("xy", "xy_dev") for line in lines)


def _is_measure(column: Column) -> bool:
    return column.header.name == "t" or "measure" in reading(column.header.name).ideas


def _is_time(column: Column) -> bool:
    return column.header.name == "t" or column.header.unit in ("s", "ms", "min", "sec")


def _is_own_symbol(column: Column, other: Column) -> bool:
    """In "Position, x" or "v_x" after a column of times, x is a symbol or a direction, and names no axis."""
    name, unit = column.header.name, column.header.unit
    is_spelled = "(x)" not in column.header.text.lower() and "independent" not in reading(name).ideas
    return _is_time(other) and other.line < column.line and is_spelled and bool(unit or "X" not in name)


def _lists_results(block: Block, group: int) -> bool:
    """Its items may be numbered, in a column before their labels. Seen across, it runs on into a table beside it."""
    columns = [column for column in block.columns if column.group == group]
    stands_apart = all(block.lanes.kind(column.line, block.top + 1) not in DATA for column in columns)
    headers = [column.header.text for column in columns]
    if block.lanes.across and name_results(headers) and (stands_apart or all(map(label_meanings, headers[:3]))):
        return True
    return any(is_a_list_of_results(block, column) for column in columns[:2])


def _doubt_contradicted_squares(pairs: list[Pair]) -> None:
    """Where the fitted values take one column as X, a column of the other's squares may be the mistake."""
    worked_on = {(pair.x, pair.y) for pair in pairs if "x in working" in pair.clues}
    for pair in pairs:
        if (pair.y, pair.x) in worked_on and "y in working" not in pair.clues:
            pair.clues.discard("square")


class _Scales:
    def __init__(self, block: Block, roles: dict[int, Role], pointers: Pointers, size: int) -> None:
        self.block, self.roles, self.book_pointers, self.size = block, roles, pointers, size
        self.pointers = _pointers_at(block, pointers)

    def pairs(self, named: Collection[int]) -> list[Pair]:
        pointed = {line for lines in self.pointers for line in lines}.union(named)
        usable = [
            each for each in self.block.columns if self.roles[each.line].kind != "working" or each.line in pointed
        ]
        sizes: dict[int, int] = defaultdict(int)
        columns = []
        for column in usable:
            sizes[column.group] += 1
            if sizes[column.group] <= _MOST_COLUMNS or column.line in pointed or column.header.meaning in ("x", "y"):
                columns.append(column)
        pairs = []
        for x, y in permutations(columns[: 5 * _MOST_COLUMNS], 2):
            pair = Pair(self.block, x, y, pointers=self.pointers.get((x.line, y.line), []))
            pair.clues = {pointer.kind for pointer in pair.pointers} | self._working(x, y)
            is_multiplied = "product" in pair.clues and not self._has_a_copy_at_home(x, y)
            tied = pair.pointers or is_multiplied or self._belong_together(x, y, sizes)
            if (x.group == y.group or tied) and not self._lacks_its_y(x, y):
                pair.clues |= self._marks(x, y) | self._custom(x, y)
                pair.objections = self._objections(x, y)
                counters = (each for each in columns if each.group == x.group and each.line < x.line)
                pair.passed_over = next(
                    (each for each in counters if self.roles[each.line].kind in ("counter", "calendar")), None
                )
                pairs.append(pair)
        _doubt_contradicted_squares(pairs)
        pairs = pairs if named else with_readings_for_stand_ins(pairs, self.roles)
        if self.block.length <= FITTED_ROWS and not any({"header x", "header y"} <= pair.clues for pair in pairs):
            ranked = sorted(pairs, key=lambda pair: -pair.score)
            for pair in ranked[:24]:
                if ranked[0].score - pair.score < FOR["function"] + MARGIN:  # else it could not catch up
                    self._look_for_line(pair, pairs)
        return pairs

    def _has_a_copy_at_home(self, x: Column, y: Column) -> bool:
        """Beside a copy of a table, each one's products are also those of its X and the other's Y."""

        def start(column: Column) -> list[float | None]:
            return [self.block.lanes.number(column.line, row) for row in range(self.block.top, self.block.top + 4)]

        return any(
            sum(map(eq, start(copy), start(away))) > 2
            for home, away in ((x, y), (y, x))
            for copy in self.block.columns[: 5 * _MOST_COLUMNS]
            if copy.group == home.group != away.group
        )

    def _belong_together(self, x: Column, y: Column, sizes: dict[int, int]) -> bool:
        """Of columns that stand apart: each may be all that there is of its table, or the only X and the only Y."""
        marked = {column for column in self.block.columns if column.header.meaning in ("x", "y")}
        return (sizes[x.group] == sizes[y.group] == 1 and x.run == y.run) or marked == {x, y}

    def _marks(self, x: Column, y: Column) -> set[str]:
        clues, first = set(), self.block.columns[0]
        marks = {column.header.meaning for column in self.block.columns if column.group in (x.group, y.group)}
        for axis, column, other in (("x", x, y), ("y", y, x)):
            header = column.header
            if header.meaning != axis:
                continue
            is_worded, against_time = len(header.name) > 2, _is_measure(other)
            if axis == "x" and "y" not in marks and any(_is_own_symbol(column, each) for each in (other, first)):
                continue
            is_direction = self._are_coordinates and {"x", "y"} <= marks and f"({axis})" not in header.text.lower()
            is_in_years = axis == "y" and "measure" in reading(header.name).ideas  # Age (y)
            if ({"x", "y"} <= marks and not self._are_coordinates) or (
                is_worded and not is_in_years and not is_direction
            ):
                clues.add(f"header {axis}")
            elif not is_worded and not self._are_coordinates and (axis == "y" if against_time else not header.unit):
                clues.add("lone letter")
        return clues

    @cached_property
    def _are_coordinates(self) -> bool:
        """After a column of times, as a motion tracker writes them, x and y are both readings."""
        first = self.block.columns[0]
        has_fractions = (self.block.lanes.number(first.line, first.run.start + 1) or 0) % 1
        return _is_time(first) and not first.header.meaning and bool(first.header.unit or has_fractions)

    def _custom(self, x: Column, y: Column) -> set[str]:
        """Names can settle the order, or which form of a reading is meant. They never set another measure aside."""
        if not is_customary(x.header.name, y.header.name):
            return set()
        own = {x.line, y.line} | self.roles[x.line].made_from | self.roles[y.line].made_from
        others = (
            self.roles[each.line] for each in self.block.columns if each.group == x.group and each.line not in own
        )
        return {"custom"} if all(role.kind or role.made_from & own for role in others) else set()

    def _working(self, x: Column, y: Column) -> set[str]:
        clues, roles = set(), self.roles
        squared = {line for role in roles.values() for line in role.square_of}
        xs, ys = ({line for line in roles if axis.line in roles[line].deviation_of} for axis in (x, y))
        for column in self.block.columns:
            role, meaning = roles[column.line], column.header.meaning
            for factors in role.product_of:
                is_theirs = factors == {x.line, y.line} or (factors & xs and factors & ys)
                if is_theirs and (meaning in ("xy", "xy_dev") or squared & factors):
                    clues |= {"product", "square"} if {x.line, *xs} & squared else {"product"}
            for axis, line in (("x", x.line), ("y", y.line)):
                if line in {f"{axis}2": role.square_of, f"{axis}_dev": role.deviation_of}.get(meaning, ()):
                    clues.add(f"{axis} in working")
            if meaning == "fitted" and x.line in role.line_of and column is not y:
                clues.add("x in working")  # even if its slope is wrong
        return clues

    def _objections(self, x: Column, y: Column) -> list[str]:
        of_x, of_y = self.roles[x.line], self.roles[y.line]
        found = [of_x.kind, of_y.kind]
        if of_y.kind in COUNTERS and (
            y.line < x.line
            or of_y.kind == "code"
            or y.header.meaning
            or reading(y.header.name).ideas
            or self.block.lanes.number(y.line, y.run.start) is None
        ):
            found.append("counter as y")
        if x.line in of_y.made_from or y.line in of_x.made_from:
            found.append("one from the other")
        marked = (column for column in self.block.columns if column.header.meaning == "y" and column.group == y.group)
        if x.line in of_y.line_of and any(x.line not in self.roles[other.line].line_of for other in marked):
            found.append("model")
        stems = [re.sub(r"\W*(\d+|\b[A-D]|\bI+)\W*$", "", column.header.name) for column in (x, y)]
        if stems[0] and stems[0] == stems[1] and x.header.unit == y.header.unit:
            found.append("twins")
        return [objection for objection in (*found, "y before x" * (y.line < x.line)) if objection]

    def _lacks_its_y(self, x: Column, y: Column) -> bool:
        """A counter and a column are no pair if the next column's readings are absent or unreadable."""
        lanes, line = self.block.lanes, max(x.line, y.line) + 1
        first = self.roles[min(x.line, y.line)].kind
        if line in self.roles or first not in COUNTERS or self.pointers.get((x.line, y.line)):
            return False
        header, kinds = (
            read_header(lanes, line, self.block.header_rows),
            lanes.kinds(line, self.block.top, self.block.top + 2),
        )
        unreadable = WORD in kinds and all(
            re.match(r"\W*\d", lanes.text(line, self.block.top + step)) for step in (0, 1)
        )
        unread = kinds == EMPTY * 3 and (
            header.meaning == "y" or (first == "index" and "remark" not in reading(header.name).ideas)
        )
        return bool(header.text) and header.meaning in ("", "y") and (unreadable or unread)

    @cached_property
    def _own_numbers(self) -> set[float]:
        rows = range(self.block.top, self.block.top + min(self.block.length, 200))
        long = [
            column.line
            for column in self.block.columns
            if self.block.lanes.kind(column.line - 1, rows.start + 1) != WORD
        ]
        return {self.block.lanes.number(line, row) or 0 for line in long for row in rows[: self.size]}

    def _look_for_line(self, pair: Pair, pairs: list[Pair]) -> None:
        """The pair's own line may be on the sheet as bare numbers, from a ToolPak or a calculator."""
        line, rows = pair.trend, pair.extent.rows
        if not line or len(pair.points) != len(rows) or len(rows) < 3 or line.scatter <= 1e-9 * abs(line.slope):
            return
        if pair.x.line in self.roles[pair.y.line].line_of or pair.y.line in self.roles[pair.x.line].deviation_of:
            return  # fitted values give the same line as the data that they came from
        if self.book_pointers.shows_line(line, self._own_numbers):
            pair.clues.add("function")
        for column in self.block.columns[: 2 * _MOST_COLUMNS]:
            values = (self.block.lanes.number(column.line, row) for row in rows)
            if (
                column.line not in pair.lines
                and column.header.meaning not in ("x", "y")
                and all(
                    value is not None and abs(value - line.at(x)) < line.scatter / 25
                    for value, (x, _) in zip(values, pair.points, strict=True)
                )
            ):
                pair.clues.add("function")
                for other in pairs:
                    if column.line in other.lines and "estimate" not in other.objections:
                        other.objections.append("estimate")
