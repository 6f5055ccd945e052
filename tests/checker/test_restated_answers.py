"""Results that are written again, in a box of answers or a conclusion. The line is y = 7.2607x − 81.422."""

import pytest

from tests.checker.student_sheets import CLASS_SHEET, LINE, checked, flagged, listed, mark_at


def box(*pairs, heading="Final answer"):
    return {"A21": heading} | listed(*pairs, row=22)


@pytest.mark.parametrize(
    ("slope", "intercept", "cell", "mistake"),
    [
        (7.26, 81.4, "B23", "sign"),
        (7.62, -81.4, "B22", "mistyped-input"),
        (7.26, -18.4, "B23", "mistyped-input"),
        (7.26, -8.14, "B23", "decimal-point"),
        (-81.4, 7.26, "B22", "swapped-results"),
        ("=B16", "=B15", "B22", "swapped-results"),
        ("=ROUND(B15,2)", "=B13", "B23", "wrong-cell"),
    ],
)
def test_a_miscopied_answer_is_the_one_mistake(slope, intercept, cell, mistake):
    marking = checked(LINE | box(("Slope", slope), ("Intercept", intercept)))
    assert flagged(marking) == {cell: "wrong"}
    assert mark_at(marking, cell).mistakes == (mistake,) and "your working gives" in mark_at(marking, cell).message
    assert marking.score.points == marking.score.out_of - 3


def test_hints_do_not_quote_their_right_working():
    message = mark_at(checked(LINE | box(("Slope", 7.62), ("Intercept", -81.4)), hints=True), "B22").message
    assert "7.26" not in message


def test_answers_are_compared_with_their_own_working_even_if_that_is_wrong():
    cells = LINE | {"B14": 100} | box(("Slope", "=B16"), ("Intercept", "=B15"))
    assert flagged(checked(cells)) == {"B14": "wrong", "B22": "wrong"}


def test_r_given_as_its_square():
    cells = LINE | listed(("r", "=CORREL(B2:B10,C2:C10)"), ("R²", "=B17^2"), row=17)
    assert flagged(checked(cells | box(("Slope", 7.26), ("R²", "=B17")))) == {"B23": "wrong"}


def test_errors_that_change_places():
    cells = CLASS_SHEET | listed(("Intercept error", "=B17*SQRT(E11/B14)"), row=19)
    answers = box(("Slope", 7.26), ("Intercept", -81.4)) | {"C22": "±", "C23": "±"}
    right = {one.quantity: float(f"{one.written:.2g}") for one in checked(cells).marks}
    errors = right["slope_error"], right["intercept_error"]
    assert flagged(checked(cells | answers | {"D22": errors[0], "D23": errors[1]})) == {}
    assert flagged(checked(cells | answers | {"D22": errors[1], "D23": errors[0]})) == {"D22": "wrong"}


@pytest.mark.parametrize(
    "text",
    [
        "y = -81.4x + 7.26",
        "Therefore y = 7.26x + 81.4",
        "Conclusion: the slope is -81.4 and the intercept is 7.26.",
        "So the slope is 7.26 and the intercept is -18.4.",
    ],
)
def test_a_miscopied_conclusion(text):
    assert flagged(checked(LINE | {"A21": text})) == {"A21": "wrong"}


@pytest.mark.parametrize(
    "cells",
    [
        box(("Slope", 7), ("Intercept", -80)),
        box(("Slope", 7.26), ("Intercept (magnitude)", 81.4)),
        box(("Slope", 7.26), ("Intercept", "=ABS(B16)")),
        box(("Slope", 7.26), ("Intercept", -8.14)) | {"C23": "cm"},
        box(("Slope", 7.62), ("Intercept", -86.4), heading="My partner's results"),
        box(("Slope", 7.26), ("Intercept", -81.4), ("Slope from the graph", 7.56)),
        box(("Slope", 7.26), ("Intercept", -84.4), heading="With the blank taken off"),
        {"A15": "a", "A16": "b"} | box(("a", -81.4), ("b", 7.26), heading="On my calculator"),
    ],
    ids=["rounded", "a size", "by a formula", "other units", "another's", "a graph", "no answer", "other letters"],
)
def test_other_numbers_of_the_same_name_are_left_alone(cells):
    assert flagged(checked(LINE | cells)) == {}


@pytest.mark.parametrize("answers", [(7.46, -84.4), ("=F15", "=F16"), ("=ROUND(F15,2)", "=ROUND(F16,1)")])
def test_an_answer_may_come_from_a_second_fit(answers):
    second = {"F15": "=SLOPE(C2:C9,B2:B9)", "F16": "=INTERCEPT(C2:C9,B2:B9)"}
    second |= listed(("r", "=CORREL(B2:B10,C2:C10)"), row=17)
    assert flagged(checked(LINE | second | box(("Slope", answers[0]), ("Intercept", answers[1]), ("r", "=B17")))) == {}


def test_a_wrong_result_is_blamed_where_it_was_worked_and_not_where_it_is_quoted():
    cells = LINE | {"A15": "Gradient (b1)", "B15": 7.8607, "B16": "=(C11-B15*B11)/B13", "D12": "b1", "E12": 7.86}
    assert flagged(checked(cells)) == {"B15": "wrong"}
