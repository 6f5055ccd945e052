"""Working among comparisons, mark schemes and other lists, whose labels stand beside the wrong numbers."""

import math
import statistics

from lsreport.jobs.check import check_content
from lsreport.loader.vocabulary import label_meanings
from tests.checker.student_sheets import CLASS_SHEET, LINE, PRODUCTS, checked, column, flagged, listed
from tests.loader.sheets import Formula, xlsx
from tests.samples import NINE_X, NINE_Y

SLOPE, INTERCEPT = statistics.linear_regression(NINE_X, NINE_Y)


def test_a_label_to_the_right_of_its_own_number_names_no_other():
    cells = CLASS_SHEET | {"D14": "=B15", "E14": "Gradient", "F14": "Uncertainty", "G14": "=B18"}
    cells |= {"F15": "Intercept", "G15": "=B16"}
    assert flagged(checked(cells)) == {}


def test_the_mean_of_a_lettered_column_may_stand_under_another():
    means = {"A12": "Mean Q", "B12": round(statistics.mean(NINE_Y), 2)}
    cells = PRODUCTS | means | listed(("Slope", 7.26), ("Intercept", -81.4), row=14)
    assert flagged(checked(cells)) == {}


def test_labels_may_have_arrows():
    cells = LINE | {"D13": "=COUNT(B2:B10)+1", "E13": "← n", "B13": "=D13", "A13": None}
    assert flagged(checked(cells)) == {"D13": "wrong"}
    assert label_meanings("<-- sx") == label_meanings("sx →") == label_meanings("sx")


def test_a_trendline_that_is_typed_in_hides_no_mistake_in_the_formulas():
    cells = LINE | {"B15": "=B14/(B13*D11-B11*C11)", "B16": "=(C11-B15*B11)/B13"}
    cells |= {"D19": "Trendline"} | listed(("Slope", 7.2607), ("Intercept", -81.422), row=20, at="DE")
    assert flagged(checked(cells)) == {"B15": "wrong"}


def test_a_calculators_line_hides_no_mistake_in_typed_working():
    slope = statistics.correlation(NINE_X, NINE_Y) * statistics.stdev(NINE_X) / statistics.stdev(NINE_Y)
    own = ("Slope", round(slope, 5)), ("Intercept", round(statistics.mean(NINE_Y) - slope * statistics.mean(NINE_X), 3))
    spreads = ("sx", "=STDEV(B2:B10)"), ("sy", "=STDEV(C2:C10)"), ("r", "=CORREL(B2:B10,C2:C10)")
    cells = PRODUCTS | listed(*spreads, *own) | listed(("Slope", 7.2607), ("Intercept", -81.422), row=22, at="EF")
    assert flagged(checked(cells)) == {"B16": "wrong"}


def test_a_draft_beside_right_typed_working_is_no_mistake():
    cells = PRODUCTS | listed(("n", 9), ("Mean X", round(statistics.mean(NINE_X), 3)), ("m", 7.2607), ("b", -81.422))
    draft = statistics.linear_regression(NINE_X[:6], NINE_Y[:6])
    cells |= {"H12": "Draft"} | listed(("m", round(draft.slope, 3)), ("b", round(draft.intercept, 2)), at="HI")
    assert flagged(checked(cells | listed(("Slope", 7), row=20))) == {}


def test_a_small_table_of_forecasts_is_no_column_of_fitted_values():
    forecasts = {"H1": "Prediction", "H2": "Age", "H3": 12.3, "H4": 15.2, "H5": 31, "I2": "Price", "I3": 7.9, "I4": 29}
    assert flagged(checked(LINE | forecasts)) == {}


def test_a_calculators_intercept_hides_no_lost_sign():
    cells = PRODUCTS | listed(("Slope", 7.2607), ("Intercept", 81.422)) | listed(("Intercept", -81.4), row=20, at="FG")
    cells |= column("H", "Predicted", [round(7.2607 * x + 81.422, 2) for x in NINE_X])
    assert flagged(checked(cells)) == {"B14": "wrong"}


def test_a_slip_is_traced_through_formulas_that_have_stored_results():
    rows = [["X", "Y", "d", "d^2"]]
    for row, (x, y) in enumerate(zip(NINE_X, NINE_Y, strict=True), 2):
        off = y - SLOPE * x + INTERCEPT
        rows.append([x, y, Formula(f"=B{row}-$B$13*A{row}+$B$14", off), Formula(f"=C{row}^2", off**2)])
    total = sum(row[3].value for row in rows[1:])
    rows += [[None, None, None, Formula("=SUM(D2:D10)", total)], []]
    rows += [["Slope", Formula("=SLOPE(B2:B10,A2:A10)", SLOPE)]]
    rows += [["Intercept", Formula("=INTERCEPT(B2:B10,A2:A10)", INTERCEPT)]]
    rows += [["Scatter", Formula("=SQRT(D11/7)", math.sqrt(total / 7))]]
    assert flagged(check_content(xlsx(rows), "lab.xlsx")) == {"C2": "wrong"}
