"""Step one of finding the data: the blocks of numbers on a sheet.

"Column" and "row" are meant as for a table that runs down the sheet. `Lanes` turns one that runs across.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import NamedTuple

from lsreport.loader.book import Sheet, lines_of
from lsreport.loader.headers import Header, header_rows, read_header
from lsreport.loader.lanes import ABSENT, DATA, DATE, EMPTY, MISTYPED, NUMBER, READABLE, WORD, Lanes
from lsreport.loader.vocabulary import label_meanings, reading
lazy from lsreport.loader.extent import Extent

# Bounds on the search, so that a huge or chaotic sheet costs no more than its size. Ranges reach what lies past them.
_MOST_RUNS_A_LINE, _MOST_BLOCKS, _LONG = 300, 300, 60


@dataclass(eq=False)
class Column:
    line: int
    run: range
    header: Header = field(default_factory=Header)
    group: int = 0  # tables side by side are told apart by this


@dataclass(eq=False)
class Block:
    """Columns of numbers that start together. `top` is the first row under the headers."""

    lanes: Lanes
    columns: list[Column]
    top: int
    header_rows: list[int] = field(default_factory=list)
    extents: dict[tuple[int, int], Extent] = field(default_factory=dict)  # those found so far, by X and Y

    @property
    def length(self) -> int:
        return sorted(column.run.stop for column in self.columns)[-2] - self.top

    def join(self, *groups: int) -> None:
        for column in self.columns:
            column.group = min(groups) if column.group in groups else column.group


class Found(NamedTuple):
    blocks: list[Block]
    stops: list[tuple[Lanes, int]]  # the row at which a search gave up, if one did


def find_blocks(sheet: Sheet) -> Found:
    """In both directions. A small block is found in each, and the evidence decides between them."""
    blocks, stops = _blocks(Lanes(sheet))
    # The rows of a table that plainly runs down, and those deep in any long one, are no lines of one that runs across.
    taken = [
        range(block.top + _LONG * (not _is_marked(block)), block.top + block.length)
        for block in blocks
        if block.length > _LONG or (_is_marked(block) and len(block.columns) + 2 >= len(sheet.columns))
    ]
    rows: set[int] = set()
    for line in islice(sheet.columns.values(), 4 * _LONG):
        start = 0
        for skipped in (*sorted(taken, key=lambda rows: rows.start), range(1 << 30, 0)):
            rows.update(row for row, _ in islice(line.items(start, skipped.start - 1), 10 * _LONG))
            start = max(start, skipped.stop)
    ordered = sorted(rows)
    cells = (
        (row, number, value)
        for number, line in sheet.columns.items()
        for row, value in (
            line.items() if len(line.values) <= 4 * len(rows) else ((row, line.at(row)) for row in ordered)
        )
        if row in rows
    )
    across, stops_across = _blocks(Lanes(sheet, lines_of(cells), across=True))
    # More rows than numbers in each, and no names for them: that is a table that runs down.
    across = [
        block for block in across if len(block.columns) <= block.length or (block.header_rows and block.length > 1)
    ]
    narrow = [block for block in blocks + across if len(block.columns) <= max(_LONG - 1, block.length)]
    return Found(narrow, stops + stops_across)


def _is_marked(block: Block) -> bool:
    return {"x", "y"} <= {column.header.meaning for column in block.columns}


def _blocks(lanes: Lanes) -> Found:
    unseen: list[int] = []
    starts: dict[int, list[Column]] = defaultdict(list)
    for line in lanes.lines:
        runs = lanes.runs(line)
        for run in islice(runs, _MOST_RUNS_A_LINE):
            starts[run.start].append(Column(line, run))
        unseen += (run.start for run in islice(runs, 1))
    blocks: dict[tuple[int, ...], Block] = {}
    for count, start in enumerate(sorted(starts)):
        if count == 10 * _MOST_BLOCKS or len(blocks) == _MOST_BLOCKS:
            unseen.append(start)
            break
        columns = _with_neighbours(lanes, starts[start])
        if len(columns) > 1:
            block = _block(lanes, columns)
            blocks.setdefault((block.top, *(column.line for column in columns)), block)
    return Found(list(blocks.values()), [(lanes, min(unseen))] if unseen else [])


def _with_neighbours(lanes: Lanes, columns: list[Column]) -> list[Column]:
    """A column belongs with those next to it even if its first readings are missing, or other numbers stand over it."""
    found = {column.line: column for column in columns}
    waiting = columns[:_LONG]
    while waiting and len(found) < _LONG:
        column = waiting.pop()
        rows = column.run[:_LONG]
        for line in (column.line - 1, column.line + 1, column.line - 2, column.line + 2):
            kinds = lanes.kinds(line, rows.start, rows.stop - 1) if line in lanes.lines and line not in found else ""
            readings = kinds.count(NUMBER) + kinds.count(DATE)
            if readings > 1 and (
                readings > 0.6 * len(rows) or (abs(line - column.line) == 1 and _is_headed(lanes, line, rows.start))
            ):
                unread = len(kinds) - len(kinds.lstrip(EMPTY + ABSENT + WORD))
                found[line] = Column(line, column.run[unread:])
                waiting.append(found[line])
    return [found[line] for line in sorted(found)]


def _is_headed(lanes: Lanes, line: int, start: int) -> bool:
    return lanes.kinds(line, start - 1, start) in (WORD + EMPTY, WORD + ABSENT)


def _mostly_shared(one: range, other: range) -> bool:
    return min(one.stop, other.stop) - max(one.start, other.start) > 0.6 * max(len(one), len(other))


def _block(lanes: Lanes, columns: list[Column]) -> Block:
    block = Block(lanes, columns, sorted(column.run.start for column in columns)[len(columns) // 2])
    if len(columns) > max(_LONG, block.length):
        return block
    lines = [column.line for column in columns]

    def kinds(position: int) -> str:
        return "".join(lanes.kind(line, position) for line in lines)

    def is_reading(position: int) -> bool:
        row = kinds(position)
        readings = row.count(NUMBER) + row.count(DATE)
        return readings > row.count(WORD) or (bool(readings or ABSENT in row) and WORD not in row)

    if not set(kinds(block.top)) & set(READABLE) and set(kinds(block.top - 1)) <= {EMPTY}:
        block.top += 1  # headers that look like numbers: 1/T, 2θ
    first = block.top
    while block.top > max(1, first - _LONG) and (
        is_reading(block.top - 1) or (NUMBER in kinds(block.top - 1) and set(kinds(block.top - 2)) == {WORD})
    ):
        block.top -= 1
    block.header_rows = header_rows(lanes, lines, block.top)
    if block.header_rows and _numbers_the_columns(block):
        block.top += 1
    for column in columns:
        column.header = read_header(lanes, column.line, block.header_rows)
    spelled = {reading(column.header.name).symbols for column in columns}
    for column in columns:
        header = column.header
        if header.meaning in ("x2", "y2") and f"{header.meaning[0]}1" in spelled and header.name[-2:].isalnum():
            column.header = replace(header, meanings=(header.meaning[0],))  # beside X1, X2 is no square
        elif reading(header.name).symbols in ("x3", "x4") and "x" in spelled:
            column.header = replace(header, meanings=("other",))  # beside X, X3 is a cube
    _group(block)
    return block


def _numbers_the_columns(block: Block) -> bool:
    """Whether the first row is 1, 2, 3... or (1), (2), (3)..., as printed tables have under their headers."""
    lanes, top = block.lanes, block.top
    lines = [column.line for column in block.columns if column.group == block.columns[0].group]
    if all(re.fullmatch(r"\(\d\d?\)", str(lanes.value(line, top))) for line in lines) and not any(
        str(lanes.value(line, top + 1)).startswith("(") for line in lines
    ):
        return True
    lines = [lines[0] - 1, *lines] if lanes.kind(lines[0] - 1, top) == NUMBER else lines
    if [lanes.number(line, top) for line in lines] != list(range(1, len(lines) + 1)):
        return False
    starts_again = lanes.number(lines[0], top + 1) == 1 or lanes.kind(lines[0], top + 1) not in DATA
    return len(lines) > 4 or (len(lines) > 2 and starts_again)


def is_a_list_of_results(block: Block, column: Column) -> bool:
    rows = range(block.top, min(column.run.stop, block.top + 12))
    labels = [block.lanes.text(column.line - 1, row) for row in rows]
    return name_results(labels) and not labels_point_left(block, column.line)


def labels_point_left(block: Block, line: int) -> bool:
    """Whether the words before that column stand to the right of their own numbers, and start and end with them."""
    first, last = max(1, block.top - 1), block.top + _LONG
    left, labels, own = (block.lanes.kinds(line - step, first, last) for step in (2, 1, 0))
    labelled = len(labels) - len(labels.lstrip(WORD))
    is_a_counter = block.lanes.number(line - 2, block.top) == 1
    return left[: labelled + 1] == NUMBER * labelled + EMPTY and own[0] == WORD and labelled > 2 and not is_a_counter


def name_results(labels: list[str]) -> bool:
    """Whether they are Slope, Intercept, Sum and so on. A lone letter may name a point or a result."""
    worded = [label for label in labels if len(label) > 1]
    known = [label for label in worded if label_meanings(label) and not reading(label).strange]
    count = len(worded) if len(set(known)) > 2 and labels[0] in known else len(labels)
    return len(set(known)) > 1 and 2 * len(known) > count and bool(labels[0])


def _group(block: Block) -> None:
    """A new table starts after an empty column, or where the headers start again."""
    groups: list[list[Column]] = []
    for column in block.columns:
        current = groups[-1] if groups else []
        between = range(current[-1].line + 1, column.line) if current else ()
        rows = (block.top, *block.header_rows[:1])
        gap = sum(all(block.lanes.kind(line, row) in EMPTY + MISTYPED for row in rows) for line in between[:9])
        marks = [other.header.meaning for other in current]
        measures = len(marks) - marks.count("sigma")
        again = column.header.text and (
            (column.header.text == current[0].header.text and measures > 1 if current else False)
            or (column.header.meaning == "x" and "x" in marks and "y" in marks)
        )
        # Merged cells space all the columns alike.
        spacing = 2 if len(current) < 2 else current[1].line - current[0].line - 1
        ends_a_list = current and (gap or column.run != current[-1].run) and is_a_list_of_results(block, current[0])
        if not current or again or gap > spacing or ends_a_list:
            groups.append([])
        groups[-1].append(column)
        column.group = len(groups)
    # A last column that stands a little apart, and is as long as the rest, has no table of its own to belong to.
    for before, group in pairwise(groups):
        lone, last = group[0], before[-1]
        if len(group) == 1 and lone.line - last.line == 2 and lone.header.text and _mostly_shared(lone.run, last.run):
            lone.group = last.group
