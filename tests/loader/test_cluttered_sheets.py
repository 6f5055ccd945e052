"""A table among the other things that students put on a sheet: lists of results, what-if copies, further working."""

import statistics
from random import Random

import pytest

from lsreport.errors import Ambiguous
from lsreport.loader.vocabulary import header_meanings
from tests.loader.sheets import delimited, points, table_in, xlsx
from tests.loader.test_finder import COUNT, XY, X, Y, squares, table

RESULTS = [("count", 6), ("mean of x", 3.7), ("mean of y", 9.9), ("Var x", 2.5), ("Var y", 7.5), ("slope", 2.25)]


def beside(*parts):
    """Tables side by side, an empty column apart."""
    widths, height = [max(map(len, part)) for part in parts], max(map(len, parts))
    padded = ([*part, *[[]] * (height - len(part))] for part in parts)
    return [
        [cell for row, width in zip(rows, widths, strict=True) for cell in (*row, *[None] * (width + 1 - len(row)))]
        for rows in zip(*padded, strict=True)
    ]


def centred(values):
    return [round(value - statistics.mean(values), 4) for value in values]


@pytest.mark.parametrize("gap", [0, 1])
def test_a_list_of_results_to_the_left_is_no_part_of_the_table(gap):
    assert points(table_in(xlsx(beside([[]] * gap + RESULTS, table("Age|Cost|XY", X, Y, XY))))) == (X, Y)


def test_a_grid_of_statistics_under_x_and_y_is_no_table():
    labels = "Mean", "Sample st dev", "r", "Slope", "a", "n", "s", "SSxx"
    grid = [[None, "x", "y"], *([label, 1.5 * row**2 + 7, 9.25 - row] for row, label in enumerate(labels))]
    assert points(table_in(xlsx(beside(table("Temperature|Cones", X, Y), grid)))) == (X, Y)


def test_lettered_points_over_their_results_are_a_table():
    rows = [*table("Flask|Added|Signal", list("ABCDEF"), X, Y), [], *RESULTS[1:3], RESULTS[-1], ("intercept", 0.5)]
    assert points(table_in(xlsx(rows))) == (X, Y)


@pytest.mark.parametrize(
    "neighbour",
    [
        [["Mark scheme", "Out of"], ["Table", 3], ["Units", 2], ["Σ", 5]],
        [["Given"], [], [], ["n", "Σ(a)"], [6, 82.0], ["b1", "b0"], [1.68, 29.3]],
        [["Rough", None], [1.5, 2.5], [3.5, 4.5], [5.0, 7.0, "Sum"]],
    ],
    ids=["a mark scheme", "captions over results", "a label on the right"],
)
def test_a_neighbours_sum_does_not_end_the_table(neighbour):
    assert points(table_in(xlsx(beside(neighbour, table("No.|Dose|Signal|XY", COUNT, X, Y, XY))))) == (X, Y)


def test_labels_to_the_right_of_their_numbers_name_no_rows_of_the_table():
    results = [(value, label) for label, value in (*RESULTS, ("intercept", -7.5))]
    rows = [[*pair, *row] for pair, row in zip(results, table("Age|Cost|XY", X, Y, XY), strict=True)]
    assert points(table_in(xlsx(rows))) == (X, Y)


@pytest.mark.parametrize("unit", ["$000", "£'000", "(000s)", "€000s"])
def test_a_unit_of_thousands_is_no_point(unit):
    header, *rows = table("Adverts|Sales", X, Y)
    for write in (xlsx, delimited):
        assert points(table_in(write([header, [unit, unit], *rows]))) == (X, Y)


def test_an_axis_that_is_named_twice_is_no_square():
    assert [header_meanings(text) for text in ("X: x (cm)", "y: yi")] == [("x",), ("y",)]


def test_a_neighbours_count_does_not_end_the_table():
    repeats = [["Trial", "Blank"], *([count, 1.5 + count % 2] for count in COUNT[:4]), ["Mean", 2.0], ["SD", 0.58]]
    rows = [[*pair, *row] for pair, row in zip(repeats, table("Height (x)|Span (y)|XY", X, Y, XY), strict=True)]
    assert points(table_in(xlsx(rows))) == (X, Y)


def test_numbered_answers_are_no_table():
    answers = [[number, *pair] for number, pair in enumerate(RESULTS, 1)]
    assert points(table_in(xlsx(sheets={"Answers": answers, "Working": table("Distance|Rent", X, Y)}))) == (X, Y)


@pytest.mark.parametrize("by_deviations", [False, True])
def test_a_what_if_copy_is_asked_about_and_never_mixed_with_the_table(by_deviations):
    def worked(names, x, y):
        u, v = (centred(x), centred(y)) if by_deviations else (x, y)
        products = [round(a * b, 6) for a, b in zip(u, v, strict=True)]
        if by_deviations:
            return table(f"{names}|dev x|dev y|product|dev x sq", x, y, u, v, products, squares(u))
        return table(f"{names}|xy|x^2", x, y, products, squares(x))

    with pytest.raises(Ambiguous) as asked:
        table_in(xlsx(beside(worked("Dose|Signal", X, Y), worked("x|y", X, [*Y[:-1], Y[-1] + 0.1]))))
    assert {(one.x[0], one.y[0]) for one in asked.value.choices} == {
        ("A", "B"),
        (("F", "G"), ("H", "I"))[by_deviations],
    }


def test_standard_scores_are_working():
    zx, zy = ([round(value / statistics.stdev(one), 4) for value in centred(one)] for one in (X, Y))
    products = [round(a * b, 4) for a, b in zip(zx, zy, strict=True)]
    assert points(table_in(xlsx(table("Person|Height|Span|z_x|z_y|z_x*z_y", COUNT, X, Y, zx, zy, products)))) == (X, Y)


def test_a_weight_times_y_is_not_y():
    weights = [round(value / sum(squares(centred(X))), 5) for value in centred(X)]
    products = [round(w * y, 5) for w, y in zip(weights, Y, strict=True)]
    rows = table("Jobless|Inflation|x - xbar|w_t|w_t y_t", X, Y, centred(X), weights, products)
    assert points(table_in(xlsx(rows))) == (X, Y)


def test_squares_of_the_wrong_column_do_not_turn_the_line_round():
    rows = table("I / A|V / V|x2|xy|best fit y", X, Y, squares(Y), XY, [12.5 - 1.75 * x for x in X])
    assert points(table_in(xlsx(rows))) == (X, Y)


def test_squared_residuals_are_not_asked_about():
    fitted = [round(1.3 * x + 0.4, 2) for x in X]
    residuals = [round(y - one, 2) for y, one in zip(Y, fitted, strict=True)]
    rows = table("Temperature|Cones|fitted|residual|squared", X, Y, fitted, residuals, squares(residuals))
    assert points(table_in(xlsx(rows))) == (X, Y)


def crowded(random):
    """A table, and a shorter one beside it that ends in a row of its own totals or means."""
    xs = sorted(value / 10 for value in random.sample(range(10, 300), random.randint(6, 16)))
    ys = [round(4 + 2.3 * x + random.gauss(0, 2), 1) for x in xs]
    columns = {"No.": list(range(1, len(xs) + 1))} if random.random() < 0.5 else {}
    columns |= {"Dose (x)": xs, "Signal (y)": ys}
    if random.random() < 0.7:
        columns |= {"XY": [round(x * y, 2) for x, y in zip(xs, ys, strict=True)], "X²": squares(xs)}
    own = table("|".join(columns), *columns.values())
    width, height = random.randint(1, 3), random.randint(2, len(xs) - 1)
    numbers = [[random.randint(2, 60) for _ in range(width)] for _ in range(height)]
    label, total = random.choice((("Total", sum), ("Σ", sum), ("Mean", statistics.fmean)))
    totals = [total(column) for column in zip(*numbers, strict=True)]
    totals = random.choice((totals, [None] * (width - 1) + totals[-1:]))
    names = random.choice((["Printing", "Bus fare", "Paper", "Postage"] * 4, list("ABCDEFGHIJKLMNOP")))
    items = ([name, *row] for name, row in zip(names, numbers, strict=False))
    other = [["Item", *["Qty", "Price", "Cost"][:width]], *items, [label, *totals]]
    left, right = random.sample((own, other), 2)
    rows, split = beside(left, right), max(map(len, left))
    return (xs, ys), rows if random.random() < 0.4 else [row[:split] + row[split + 1 :] for row in rows]


@pytest.mark.parametrize("seed", range(60))
def test_a_table_beside_the_data_takes_no_points_away(seed):
    expected, rows = crowded(Random(seed))
    assert points(table_in(xlsx(rows))) == expected
