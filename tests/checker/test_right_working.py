"""Feedback sets the right working beside a mistake by the student's own route, with numbers that give its result."""

import re
import statistics

import pytest

from benchmarks.simulation.student import draw_student
from lsreport.calculator.evaluation import evaluate_number
from lsreport.jobs.check import check_content
from lsreport.writer.right_working import right_working
from tests.checker.student_sheets import LINE, POINTS, PRODUCTS, checked, column, listed, mark_at, sums
from tests.samples import NINE_X, NINE_Y

DEVIATIONS = (
    POINTS
    | column("D", "x-mean", "=B#-$B$13")
    | column("E", "y-mean", "=C#-$B$14")
    | column("F", "dx*dy", "=D#*E#")
    | column("G", "dx^2", "=D#^2")
    | sums("FG")
    | listed(("Mean x", "=AVERAGE(B2:B10)"), ("Mean y", "=AVERAGE(C2:C10)"))
)
SPREADS = ("sx", "=STDEV(B2:B10)"), ("sy", "=STDEV(C2:C10)"), ("r", "=CORREL(B2:B10,C2:C10)")
MEANS = ("n", 9), ("Mean x", "=B11/9"), ("Mean y", "=C11/9"), ("Slope", "=(B13*D11-B11*C11)/(B13*E11-B11^2)")


@pytest.mark.parametrize(
    ("cells", "cell", "expected"),
    [
        (DEVIATIONS | listed(("Slope", "=G11/F11"), row=15), "B15", "a = Σ(x − x̄)(y − ȳ) / Σ(x − x̄)²"),
        (POINTS | listed(*SPREADS, ("Slope", "=B15*B13/B14")), "B16", "a = r·sy / sx"),
        (PRODUCTS | listed(*MEANS, ("Intercept", "=B15+B16*B14")), "B17", "b = ȳ − a·x̄"),
        (PRODUCTS | listed(*MEANS, ("Intercept", "=(C11+B16*B11)/B13")), "B17", "b = (Σy − a·Σx) / n"),
        (PRODUCTS | listed(("Slope", 6.1), ("Intercept", 0.3)), "B13", "a = (n·Σxy − Σx·Σy) / (n·Σx² − (Σx)²)"),
        (LINE | {"B15": "=(D11-B11*C11)/B14"}, "B15", "a = (n·Σxy − Σx·Σy) / Dx"),
    ],
)
def test_the_right_working_takes_their_route(cells, cell, expected):
    marking = checked(cells)
    mark = mark_at(marking, cell)
    assert mark.verdict == "wrong"
    assert right_working(marking.solution).words(mark).rpartition(" = ")[0] == expected


def numbers_of(maths):
    return [float(one) for one in re.findall(r"<mn>([\d.]+)</mn>", maths)]


def test_a_column_of_another_route_has_its_numbers_put_in():
    cells = DEVIATIONS | {"F4": 99.9} | listed(("Slope", "=F11/G11"), row=15)
    dx, dy = NINE_X[2] - statistics.fmean(NINE_X), NINE_Y[2] - statistics.fmean(NINE_Y)
    for hints, expected in ((False, [abs(dx), abs(dy), abs(dx * dy)]), (True, [])):
        marking = checked(cells, hints=hints)
        maths = right_working(marking.solution).maths(mark_at(marking, "F4"), hints)
        assert numbers_of(maths) == pytest.approx(expected, rel=1e-3)


def test_residuals_taken_the_other_way_round_are_shown_that_way():
    cells = LINE | column("H", "Predicted", "=$B$15*B#+$B$16") | column("I", "Residual", "=H#-C#") | {"I4": 77.7}
    marking = checked(cells)
    line = statistics.linear_regression(NINE_X, NINE_Y)
    shown = numbers_of(right_working(marking.solution).maths(mark_at(marking, "I4"), False))
    assert shown[:2] == pytest.approx([line.slope * NINE_X[2] + line.intercept, NINE_Y[2]], rel=1e-3)


@pytest.mark.parametrize("seed", range(30))
def test_the_numbers_put_in_give_the_true_value(seed):
    student = draw_student(seed, honest=seed % 3 == 0)
    marking = check_content(student.workbook, "student.xlsx", **student.options)
    working = right_working(marking.solution)
    for mark in (one for one in marking.marks if one.route and one.row is None):
        *_, numbers, result = working.sides(mark)
        assert float(result.value) == pytest.approx(mark.expected, rel=1e-3, abs=1e-9)
        if numbers:
            assert float(evaluate_number(numbers, {})) == pytest.approx(mark.expected, rel=1e-3, abs=1e-9)
