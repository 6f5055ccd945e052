"""Whatever a cell holds, the result is a marking or a refusal, and every output can be written."""

import json
from random import Random

import pytest

from lsreport.checker.sheets import mark_book
from lsreport.loader import read_book
from lsreport.writer.checked_workbook import checked_workbook
from lsreport.writer.feedback import feedback_page
from tests.checker.student_sheets import CLASS_SHEET, POINTS, checked, column, listed, workbook
from tests.samples import NINE_Y

ODD = [0, 1, -1, 1e300, -1e300, 1e-300, 12345678901234567, None, "?", "12,400", "7.26 ± 0.49", "y = 0x + 0", True]
ODD += ["=1/0", "=SQRT(-1)", "=B15", "=SUM(A:A)", "=Nowhere!A1", '=""', "=LINEST(C2:C10,B2:B10)", "=SUM(1)"]
SHEET = CLASS_SHEET | listed(
    ("r", "=CORREL(B2:B10,C2:C10)"), ("t", "=B15/B18"), ("p", "=TDIST(ABS(B20),B13-2,2)"), row=19
)
WORKING = sorted(address for address in SHEET.keys() - POINTS.keys() if address[0] != "A")
RESULTS = [address for address in WORKING if int(address[1:]) > 10]


@pytest.mark.parametrize("seed", range(60))
def test_odd_values_in_the_working(seed):
    random = Random(seed)
    changes = {random.choice(places): random.choice(ODD) for places in (WORKING, RESULTS, RESULTS)}
    book = read_book(workbook(SHEET | changes), "lab.xlsx")
    marking = mark_book(book)
    assert 0 <= marking.score.points <= marking.score.out_of
    assert json.loads(json.dumps(marking.as_json(), allow_nan=False))["marks"]
    assert "Feedback" in feedback_page(marking) and checked_workbook(marking, book).startswith(b"PK")


def test_a_huge_number_beside_a_column_with_no_header():
    deviations = [round(y - 24.1, 2) for y in NINE_Y]
    squares = column("E", None, [round(value * value, 2) + 9 * (row == 4) for row, value in enumerate(deviations)])
    assert checked(POINTS | column("D", None, [1e300, *NINE_Y[1:]]) | squares | listed(("Slope", 7.261))).marks
