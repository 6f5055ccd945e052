"""What-if copies and rough attempts are no mistakes, and hide none."""

import statistics

import pytest

from tests.checker.student_sheets import LINE, checked, column, flagged, listed, mark_at
from tests.samples import NINE_X, NINE_Y

CHANGES = {
    "a point dropped": (NINE_X[:-1], NINE_Y[:-1]),
    "a point changed": (NINE_X, [*NINE_Y[:6], NINE_Y[6] + 4, *NINE_Y[7:]]),
    "an offset": (NINE_X, [round(y - 0.5, 6) for y in NINE_Y]),
    "other units": ([round(10 * x, 6) for x in NINE_X], NINE_Y),
}


def what_if(xs, ys, typed):
    """In columns K to N, with its results under it."""
    last, line = len(xs) + 1, statistics.linear_regression(xs, ys)
    products, squares = [round(x * y, 6) for x, y in zip(xs, ys, strict=True)], [round(x * x, 6) for x in xs]
    cells = column("K", "X", list(xs)) | column("L", "Y", list(ys))
    cells |= column("M", "X*Y", products if typed else "=K#*L#", count=len(xs))
    cells |= column("N", "X^2", squares if typed else "=K#^2", count=len(xs))
    for letter, values in zip("KLMN", (xs, ys, products, squares), strict=True):
        cells[f"{letter}{last + 1}"] = round(sum(values), 6) if typed else f"=SUM({letter}2:{letter}{last})"
    functions = [f"={name}(L2:L{last},K2:K{last})" for name in ("SLOPE", "INTERCEPT")]
    results = [round(one, 4) for one in line] if typed else functions
    return cells | {f"J{last + 1}": "Sum"} | listed(("Slope", results[0]), ("Intercept", results[1]), at="KL")


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_copy_is_left_alone_and_hides_no_mistake(change, typed):
    copy = what_if(*CHANGES[change], typed)
    honest = checked(LINE | copy)
    assert flagged(honest) == {} and mark_at(honest, "B15").quantity == "slope"
    assert any("--x K2:K" in note for note in honest.notes)
    mistaken = LINE | copy | {"B15": "=(D11-B11*C11)/B14", "B16": "=C11-B15*B11/B13"}
    assert flagged(checked(mistaken)) == {"B15": "wrong", "B16": "wrong"}


def test_the_copy_is_marked_if_it_is_asked_for():
    marking = checked(LINE | what_if(*CHANGES["a point dropped"], True) | {"L13": 9.99}, x="K2:K9", y="L2:L9")
    assert flagged(marking) == {"L13": "wrong"}


def test_a_rough_attempt_on_the_first_sheet_hides_no_mistake():
    rough = column("A", "X", NINE_X[1::2]) | column("B", "Y", NINE_Y[1::2])
    rough |= listed(("Slope", "=SLOPE(B2:B5,A2:A5)"), ("Intercept", "=INTERCEPT(B2:B5,A2:A5)"), row=7)
    marking = checked(rough, {"Working": LINE | {"E4": 234.09}})
    assert [mark.cell for mark in marking.mistakes] == ["Working!E4"]


def test_a_mark_schemes_total_is_no_sum_of_the_column_under_it():
    scheme = {"D1": "Marks", "C2": "Table", "D2": 3, "C3": "Line", "D3": 5, "C4": "Sum", "D4": 8}
    table = column("B", "X", NINE_X, 6) | column("C", "Y", NINE_Y, 6) | column("D", "X*Y", "=B#*C#", 6)
    assert flagged(checked(scheme | table | listed(("Slope", "=SLOPE(C7:C15,B7:B15)"), row=18))) == {}
