"""The feedback page. It leads with the first mistake, and sets the student's working beside the right working."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from lsreport.calculator.headline import source_in_words
from lsreport.calculator.typesetting import number_text, plain
from lsreport.checker.catalogue import TITLES, shown
from lsreport.checker.entries import BLANK, CORRECT, REVIEW, WRONG
from lsreport.checker.floats import to_decimals
from lsreport.checker.marks import Mark, Marking
from lsreport.writer.axes import Axis
from lsreport.writer.pages import render
from lsreport.writer.plots import Plot, add_points
from lsreport.writer.right_working import right_working
from lsreport.writer.verdicts import VERDICTS, score_in_words, verdict_on

_MOST_CARDS, _LONGEST_TABLE, _END_ROWS, _MOST_LISTED = 8, 60, 8, 12
_SIGNS = {
    id: Markup('<b role="img" aria-label="{}">{}</b>').format(one.title, one.sign) for id, one in VERDICTS.items()
}


class Card(NamedTuple):
    """A mistake, with the right working for that cell."""

    mark: Mark
    kinds: list[str]
    right: Markup


class Grid(NamedTuple):
    """The student's columns. A row is None where rows are left out."""

    headings: list[str]
    rows: list[tuple[int, list[str], list[Mark | None]] | None]
    sums: list[Mark | None]


class Line(NamedTuple):
    mark: Mark
    right: Markup


def feedback_page(marking: Marking, embedded: bool = False) -> str:
    """`embedded` gives a piece to put in another page."""
    page = _Page(marking)
    flagged = [mark for mark in marking.marks if mark.verdict == WRONG] + [
        m for m in marking.marks if m.verdict == REVIEW
    ]
    grid = page.grid()
    singles = [
        mark for mark in marking.marks if mark.row is None and not (grid and any(mark is one for one in grid.sums))
    ]
    used = {mark.verdict for mark in marking.marks}
    return render(
        "feedback.html",
        title=f"Feedback on {marking.name}" if marking.name else "Feedback",
        embedded=embedded,
        marking=marking,
        verdict=verdict_on(marking),
        score=score_in_words(marking),
        source=source_in_words(page.display, marking.source),
        hints=marking.rules.hints,
        cards=[Card(mark, [TITLES[id] for id in mark.mistakes], page.right(mark)) for mark in flagged[:_MOST_CARDS]],
        more=len(flagged) - _MOST_CARDS,
        remarks=[mark for mark in marking.marks if mark.noteworthy and mark.verdict not in (WRONG, REVIEW)][
            :_MOST_CARDS
        ],
        grid=grid,
        lines=[Line(mark, page.right(mark)) for mark in singles],
        plot=page.plot(),
        verdicts=VERDICTS,
        signs=_SIGNS,
        key=[id for id in VERDICTS if id in used],
        left_alone=left_alone(marking),
        true_value=page.true_value,
    )


def left_alone(marking: Marking) -> str:
    """The cells whose numbers were not recognised."""
    return _listed([cell.rpartition("!")[2] for cell in marking.unrecognised])


def _listed(cells: Sequence[str]) -> str:
    rest = len(cells) - _MOST_LISTED
    return ", ".join(cells[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


class _Page:
    """Under hints it reads only the data and the formulas from the solution."""

    def __init__(self, marking: Marking) -> None:
        self.marking, self.solution, self.hints = marking, marking.solution, marking.rules.hints
        self.working = right_working(marking.solution)
        self.display, self.plan = self.working.course, marking.solution.plan

    def right(self, mark: Mark) -> Markup:
        return self.working.maths(mark, self.hints)

    def true_value(self, mark: Mark) -> str:
        """For a cell of the table, to the decimals that suit its column."""
        assert mark.expected is not None
        if mark.row is None or mark.quantity not in self.solution.values:
            return shown(mark.expected, 7)
        places, power = self.display.column_format(mark.quantity)
        return shown(mark.expected, 4) if power else number_text(f"{to_decimals(mark.expected, places):.{places}f}")

    def grid(self) -> Grid | None:
        given = [step for step in self.plan.columns if step.kind == "data"]
        columns: dict[tuple[str, str, int], dict[int, Mark]] = {}
        seen: dict[tuple[str, int], int] = {}
        for mark in self.marking.marks:
            if mark.row is not None:
                # The same column may be worked twice.
                copy = seen[mark.quantity, mark.row] = seen.get((mark.quantity, mark.row), -1) + 1
                columns.setdefault((mark.quantity, mark.symbol, copy), {})[mark.row] = mark
        if not columns:
            return None
        miscopied = [columns.pop((step.id, plain(step.symbol), 0), {}) for step in given]
        count = len(self.solution)
        wanted = set(range(count))
        if count > _LONGEST_TABLE:
            flagged = [mark.row for mark in self.marking.mistakes if mark.row is not None][:_LONGEST_TABLE]
            wanted = {*range(_END_ROWS), *range(count - _END_ROWS, count), *flagged}
        values = [self.solution.column(step.id) for step in given]
        rows: list[tuple[int, list[str], list[Mark | None]] | None] = []
        for row in sorted(wanted):
            if row and row - 1 not in wanted:
                rows.append(None)
            data = [shown(column.numerators[row] / column.denominator, 12) for column in values]
            rows.append((row + 1, data, [column.get(row) for column in (*miscopied, *columns.values())]))
        singles = {mark.quantity: mark for mark in reversed(self.marking.marks) if mark.row is None}
        totals = {id: step.id for id, step in self.plan.totals.items()}
        ids = [*(step.id for step in given), *(id for id, _, _ in columns)]
        sums = [singles.pop(totals.get(id, f"sum_{id}"), None) for id in ids]
        headings = [*(self.display.heading(step.id) for step in given), *(symbol for _, symbol, _ in columns)]
        return Grid(headings, rows, sums)

    def plot(self) -> Plot | None:
        """Their line on the data. It shows at a glance what a wrong slope does."""
        own = {mark.quantity: mark for mark in reversed(self.marking.marks) if mark.verdict != BLANK}
        slope, intercept = (own[id].written if id in own else None for id in ("slope", "intercept"))
        if self.solution.method.through_origin:
            intercept = 0
        lines: dict[str, tuple[str, Fraction, Fraction]] = {}
        if not self.hints:
            rise, start = (self.solution.number(id) or Fraction(0) for id in ("slope", "intercept"))
            lines["line"] = (f"Right line: {self.display.equation_text()}", rise, start)
        if slope is not None and intercept is not None:
            is_right = all(own[id].verdict == CORRECT for id in ("slope", "intercept") if id in own)
            if self.hints or not is_right:
                lines["yours"] = ("Your line", Fraction(slope), Fraction(intercept))
        return self._drawn(lines) if lines else None

    def _drawn(self, lines: dict[str, tuple[str, Fraction, Fraction]]) -> Plot:
        """The frame grows a little for a line that misses the points, and the line is cut off at its edge."""
        display, (left, right), (low, high) = self.display, *(self.solution.column(id).bounds() for id in "xy")
        room = (high - low) / 2
        ends = [rise * x + start for _, rise, start in lines.values() for x in (left, right)]
        heights = [low, high, *(min(max(end, low - room), high + room) for end in ends)]
        plot = Plot(
            Axis(left, right, display.name("x"), display.units["x"]),
            Axis(min(heights), max(heights), display.name("y"), display.units["y"]),
            f"{display.name('y')} against {display.name('x')}. {'. '.join(name for name, _, _ in lines.values())}",
            legend={"point": "Data"},
        )
        add_points(plot, self.solution, "y")
        for kind, (name, rise, start) in lines.items():
            crossings = [(edge - start) / rise for edge in (plot.y.low, plot.y.high) if rise]
            xs = sorted(
                x
                for x in (left, right, *crossings)
                if left <= x <= right and plot.y.low <= rise * x + start <= plot.y.high
            )
            if xs:
                plot.add_segment(xs[0], rise * xs[0] + start, xs[-1], rise * xs[-1] + start, kind)
                plot.legend[kind] = name
            else:
                plot.caption = "Your line passes too far from the points to be drawn here."
        return plot
