"""The ways of other textbooks: coded values, the normal equations as a matrix, and the analysis of variance."""

import math
import statistics
from random import Random

import pytest
from scipy import stats

import lsreport
from tests.checker.student_sheets import (
    CLASS_SHEET,
    FITTED,
    LINE,
    POINTS,
    PRODUCTS,
    checked,
    column,
    flagged,
    listed,
    mark_at,
    sums,
    workbook,
)
from tests.samples import NINE_X, NINE_Y

FIT = stats.linregress(NINE_X, NINE_Y)
EXPLAINED = FIT.slope**2 * 9 * statistics.pvariance(NINE_X)
RAIN, CROP = [20, 25, 30, 35, 40, 45, 50, 55, 65], [140, 160, 150, 190, 200, 210, 240, 230, 280]
CODED = (
    column("B", "Rainfall", RAIN)
    | column("C", "Yield", CROP)
    | column("D", "u", "=(B#-35)/5")
    | column("E", "v", "=(C#-190)/10")
    | column("F", "u²", "=D#^2")
    | column("G", "uv", "=D#*E#")
    | sums("DEFG")
    | listed(
        ("b", "=(9*G11-D11*E11)/(9*F11-D11^2)"),
        ("Slope", "=B13*10/5"),
        ("Intercept", "=190+10*E11/9-B14*(35+5*D11/9)"),
    )
)
MATRIX = POINTS | {
    "E2": "=COUNT(B2:B10)", "F2": "=SUM(B2:B10)", "E3": "=F2", "F3": "=SUMSQ(B2:B10)",
    "H2": "=SUM(C2:C10)", "H3": "=SUMPRODUCT(B2:B10,C2:C10)", "E5": "=E2*F3-F2*E3",
    "E7": "=F3/E5", "F7": "=-F2/E5", "E8": "=-E3/E5", "F8": "=E2/E5",
    "G10": "a0", "H10": "=E7*H2+F7*H3", "G11": "a1", "H11": "=E8*H2+F8*H3",
}  # fmt: skip
CENTRED = PRODUCTS | listed(
    ("Sxx", "=E11-B11^2/9"), ("Sxy", "=D11-B11*C11/9"), ("Slope", "=B14/B13"), ("Intercept", "=(C11-B15*B11)/9")
)
# The vocabulary has no Hungarian, so only the table's shape says what it is.
VARIANCES = CENTRED | {
    "A19": "Forrás", "B19": "Szabadságfok", "C19": "Négyzetösszeg", "D19": "Átlagos", "E19": "Próba",
    "A20": "Egyenes", "B20": 1, "C20": "=B15*B14", "D20": "=C20/B20", "E20": "=D20/D21",
    "A21": "Maradék", "B21": 7, "C21": "=C22-C20", "D21": "=C21/B21",
    "A22": "Teljes", "B22": 8, "C22": "=F11-C11^2/9",
}  # fmt: skip
INTERVAL = CLASS_SHEET | listed(
    ("t (95%)", "=TINV(0.05,7)"), ("margin", "=B19*B18"), ("from", "=B15-B20"), ("to", "=B15+B20"), row=19
)
RESIDUALS = CLASS_SHEET | column("K", "y − ȳ", "=C#-AVERAGE($C$2:$C$10)")
REPLICATES = (
    column("A", "BSA", NINE_X)
    | column("B", "rep 1", [y - 0.4 * (-1) ** row for row, y in enumerate(NINE_Y)])
    | column("C", "rep 2", [y + 0.4 * (-1) ** row for row, y in enumerate(NINE_Y)])
    | column("D", "mean", "=AVERAGE(B#:C#)")
    | column("E", "x·y", "=A#*D#")
    | column("F", "x²", "=A#^2")
    | sums("ADEF")
    | listed(("slope", "=(9*E11-A11*D11)/(9*F11-A11^2)"), ("intercept", "=(D11-B13*A11)/9"))
)
IN_LETTERS = CLASS_SHEET | {"A13": "N", "A15": "m", "A16": "n", "A18": "Error de m"}
HONEST = {
    "step deviations": CODED,
    "a matrix": MATRIX,
    "an analysis of variance": VARIANCES,
    "an interval": INTERVAL,
    "Sxx for Σx², throughout": LINE | listed(("Sxx", "=E11"), ("Sxy", "=D11"), row=18),
    "replicates": REPLICATES,
    "a total that is the sum of its rounded parts": VARIANCES
    | {
        "C20": round(EXPLAINED / FIT.slope * 7.26, 2),
        "C21": round(EXPLAINED / FIT.rvalue**2 - EXPLAINED, 2),
        "C22": "=C20+C21",
    },
}
MISTAKES = {
    "a coded value": (CODED | {"D4": 1}, "D4", "sign"),
    "a product of coded values": (CODED | {"G3": 60}, "G3", "decimal-point"),
    "the coded slope": (CODED | {"B13": "=(9*G11-D11*E11)/(9*F11-F11)"}, "B13", None),
    "decoding upside down": (CODED | {"B14": "=B13*5/10"}, "B14", None),
    "the square of a sum in a matrix": (MATRIX | {"F3": "=F2^2"}, "F3", "square-of-sum"),
    "the product of sums beside a matrix": (MATRIX | {"H3": "=F2*H2"}, "H3", "product-of-sums"),
    "the explained sum of squares": (VARIANCES | {"C20": "=B15*B13"}, "C20", None),
    "the total sum of squares": (VARIANCES | {"C22": "=F11-C11/9"}, "C22", "not-squared"),
    "the residual degrees of freedom": (VARIANCES | {"B21": 8}, "B21", "degrees-of-freedom"),
    "the residual mean square": (VARIANCES | {"D21": "=C21/B22"}, "D21", "degrees-of-freedom"),
    "F from the sum of squares": (VARIANCES | {"E20": "=D20/C21"}, "E20", None),
    "Σx² as Sxx, beside a centred Sxy": (CENTRED | {"B13": "=E11"}, "B13", "missing-term"),
    "Qxy": (CENTRED | {"A13": "Qxx", "A14": "Qxy", "B14": round(FIT.slope * 8.8 + 3.1, 3)}, "B14", None),
    "Σx² as (Σx)²": (LINE | {"A18": "(Σx)²", "B18": "=E11", "B14": "=B13*E11-B18"}, "B18", "square-of-sum"),
    "1.96 beside their own t": (INTERVAL | {"B20": "=NORMSINV(0.975)*B18"}, "B20", "normal-for-t"),
    "one limit without t": (INTERVAL | {"B22": "=B15+B18"}, "B22", "missing-factor"),
    "a second sum that takes in the first": (
        CLASS_SHEET | listed(("SSE", "=SUM(J2:J11)"), row=20) | {"B17": "=SQRT(B20/7)"}, "B20", None
    ),
    "residuals from the mean": (
        RESIDUALS | column("I", "Residual", "=C#-AVERAGE($C$2:$C$10)"), "I2", "mean-for-fitted"
    ),
    "fitted values without the intercept": (CLASS_SHEET | column("H", "calculée", "=$B$15*B#"), "H2", "missing-term"),
    "products from one replicate": (REPLICATES | column("E", "x·y", "=A#*B#"), "E2", None),
    "the error of a letter": (IN_LETTERS | listed(("Error de n", "=B18*E11/B13"), row=19), "B19", "missing-root"),
    "t from the slope's variance": (CLASS_SHEET | listed(("t", "=B15/B18^2"), row=19), "B19", "missing-root"),
    "r² before the r that is its root": (
        CLASS_SHEET | listed(("r²", 0.7974), ("r", round(0.7974**0.5, 3)), row=19), "B19", None
    ),
    "explained squares that lose their mean": (
        CLASS_SHEET | column("K", "(ŷ-ȳ)²", [f"=(H{row}-C{row + 10})^2" for row in range(2, 11)])
        | {"A12": "Mean", "C12": "=AVERAGE(C2:C10)"},
        "K3", "unanchored-reference",
    ),
    "the median for the mean": (
        POINTS | listed(("Mean of x", "=MEDIAN(B2:B10)"), ("Mean of y", "=AVERAGE(C2:C10)"))
        | listed(("Slope", "=SLOPE(C2:C10,B2:B10)"), ("Intercept", "=B14-B15*B13"), row=15),
        "B13", None,
    ),
    "a determinant that adds": (MATRIX | {"D5": "determinante", "E5": "=E2*F3+F2*E3"}, "E5", "sign"),
    "a slipped point, per day": (
        PRODUCTS | {"B1": "t (days)", "C1": "dH (mm)"}
        | listed(("rate (mm/day)", 72.61), ("dH0 (mm)", round((sum(NINE_Y) - 72.61 * sum(NINE_X)) / 9, 2))),
        "B13", "decimal-point",
    ),
    "a sum named after its column": (
        FITTED | {"B1": "Conc. C", "C1": "O.D. (A)", "D1": "C × A", "D11": None, "A12": "ΣCA", "B12": "=SUM(D2:D9)"}
        | {"B15": "=(B13*B12-B11*C11)/B14", "B16": "=(C11-B15*B11)/B13"},
        "B12", "row-left-out",
    ),
}  # fmt: skip


@pytest.mark.parametrize("cells", HONEST.values(), ids=HONEST)
def test_honest_work_is_not_blamed(cells):
    marking = checked(cells)
    assert flagged(marking) == {}
    assert "slope" not in marking.missing


@pytest.mark.parametrize(("cells", "cell", "mistake"), MISTAKES.values(), ids=MISTAKES)
def test_the_mistake_is_found(cells, cell, mistake):
    marking = checked(cells)
    assert flagged(marking) == {cell: "wrong"}
    assert mistake is None or mistake in mark_at(marking, cell).mistakes


def test_a_result_worked_from_the_slope_is_no_missing_intercept():
    assert flagged(checked(PRODUCTS | listed(("Eğim", "=SLOPE(C2:C10,B2:B10)"), ("g", "=2*B13")))) == {}


@pytest.mark.parametrize("seed", range(20))
def test_coded_working_is_marked_and_filled_in_the_units_of_the_data(seed, tmp_path):
    random = Random(seed)
    origins, steps = (random.choice((35, 170, 2000)), random.choice((60, 190))), random.sample((0.1, 2, 5, 50), k=2)
    u = sorted(random.sample(range(-6, 8), 7))
    v = [2 * value + random.randint(-3, 3) for value in u]
    x, y = (
        [round(at + step * one, 6) for one in coded] for at, step, coded in zip(origins, steps, (u, v), strict=True)
    )
    line, coded = statistics.linear_regression(x, y), statistics.linear_regression(u, v)
    cells = column("A", "Load", x) | column("B", "Length", y) | column("C", "X", u) | column("D", "Y", v)
    cells |= column("E", "XY", [a * b for a, b in zip(u, v, strict=True)]) | column("F", "X²", [a * a for a in u])
    cells |= listed(("b", round(coded.slope, 6)), ("Gradient", line.slope), ("Intercept", line.intercept), at="HI")
    marking = checked(cells)
    assert (marking.source["x"], marking.score.points) == ("A2:A8", marking.score.out_of)
    assert [mark_at(marking, cell).quantity for cell in ("E2", "I13", "I15")] == ["uv", "coded_slope", "intercept"]
    (tmp_path / "lab.xlsx").write_bytes(workbook(cells))
    assert lsreport.fill(tmp_path / "lab.xlsx", tmp_path).values["intercept"] == pytest.approx(line.intercept)


def test_a_line_that_is_never_decoded_is_marked_on_the_coded_values():
    marking = checked({cell: value for cell, value in CODED.items() if cell not in ("A14", "B14", "A15", "B15")})
    assert (marking.source["x"], mark_at(marking, "B13").quantity, flagged(marking)) == ("D2:D10", "slope", {})


def test_rounded_working_on_a_second_sheet_is_marked():
    fitted = column("B", "Predicted", [round(FIT.slope * x + FIT.intercept, 2) for x in NINE_X])
    residuals = column(
        "C", "Error", [round(y - FIT.slope * x - FIT.intercept, 2) for x, y in zip(NINE_X, NINE_Y, strict=True)]
    )
    assert "residual" in {mark.quantity for mark in checked(LINE, {"Inference": fitted | residuals}).marks}


def test_coded_working_gets_its_feedback(tmp_path):
    (tmp_path / "lab.xlsx").write_bytes(workbook(CODED | {"G3": 60}))
    lsreport.check(tmp_path / "lab.xlsx", tmp_path, ask={"r": 1})
    assert "G3 is 60" in (tmp_path / "lab.feedback.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["X Variable 1", "Income"])
def test_a_programs_row_of_coefficients_may_be_as_long_as_the_data(name):
    x, y = NINE_X[:8], NINE_Y[:8]
    fit, t = stats.linregress(x, y), stats.t.ppf(0.975, 6)
    output = dict(zip(("B1", "C1", "D1", "E1"), ("Coefficients", "Standard Error", "t Stat", "P-value"), strict=True))
    rows = ("Intercept", fit.intercept, fit.intercept_stderr), (name, fit.slope, fit.stderr)
    for row, (label, value, error) in enumerate(rows, 2):
        p = 2 * stats.t.sf(abs(value / error), 6) * (1 + 3e-7)  # as an approximation leaves it
        numbers = value, error, value / error, p, *(value - t * error, value + t * error) * 2
        output |= {f"{letter}{row}": one for letter, one in zip("ABCDEFGHI", (label, *numbers), strict=True)}
    marking = checked(column("B", "X", x) | column("C", "Y", y), {"Output": output})
    assert (flagged(marking), marking.missing) == ({}, [])
    assert math.isclose(mark_at(marking, "E3").written, fit.pvalue, rel_tol=1e-6)


def test_a_list_of_results_under_x_may_be_as_long_as_the_data():
    numbers = [14.1, 1.21, 0.984, 7.261, -81.42, 63.8, 9, 2.4, 55]
    assert not checked(
        POINTS | column("E", None, list("אבגדהוזחט"), top=13) | column("F", "X", numbers, top=13)
    ).missing
