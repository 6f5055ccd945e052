"""A quick sample of the simulation in benchmarks/students.py."""

import pytest

from benchmarks.simulation.student import draw_student
from benchmarks.students import outcomes, simulate
from lsreport.jobs.check import check_content


def test_honest_sheets_pass_and_planted_mistakes_are_found():
    counts = simulate(range(160))

    def share(measure, *labelled):
        held, tried = map(sum, zip(*(counts[measure, kind] for kind in labelled), strict=True))
        return held / tried

    assert share("honest: marked wrong", True, False) == share("honest: sent to review", True, False) == 0
    assert share("honest: slope found", True) == 1
    # Of about 60 sheets, two may hold a slip that their own rounding could also give.
    assert share("planted: found at its own cell", True) >= 0.96
    assert share("planted: named", True) >= 0.95
    assert share("planted: another cell blamed", True) <= 0.02


def _marks(seed):
    student = draw_student(seed, honest=seed % 2 == 0)
    marks = check_content(student.workbook, "student.xlsx", **student.options).marks
    return student, {mark.cell: mark for mark in marks if mark.verdict in ("wrong", "review")}


HONEST = {
    52138: "a guard figure in one large product",
    54434: "a sum of terms with guard figures",
    65666: "guard figures in both the slope and the intercept",
    65518: "a sum in full among numbers carried as written",
    85866: "guard figures that are cut off",
    82616: "cut weights, and a slope with no label",
    52010: "a list of results beside the table",
    52056: "fitted values that are not understood",
    64088: "the residuals' deviation before the scatter",
    66206: "an aside under a letter",
    54056: "an r that would pass for t",
    80700: "a slope that is also the law's exponent",
    90386: "a deviation that is near r",
    105588: "guard figures after a dropped zero",
    106878: "a result that a point left out would nearly give",
    93520: "small squares that could pass for residuals",
    96744: "an r beside a slope that is cut off",
    121856: "an aside that has the figures of r",
    123018: "the deviation of X, worked from rounded squares",
    114388: "guard figures in a slope worked from r",
    137070: "a short slope that is one off",
    229252: "a short error where r might stand",
    236388: "an aside just after the intercept",
    401668: "a guard figure in large whole numbers",
    403698: "a named result in line with the sums",
    409240: "a deviation that is near a critical value",
    604530: "the residuals' deviation, which rounding would make the scatter",
    626744: "an X that keeps pace with the counter, but for its last point",
    803070: "a reciprocal of two figures after the scatter",
    900806: "a guard figure in a slope whose last zero is dropped",
    83990: "a slope that is near a deviation",
}
MISTAKEN = {
    54793: "an intercept so wrong that its fitted values look like data",
    53823: "a slope that wild rounding of the means would give",
    50087: "a letter that is heard before its partner",
    51895: "both letters wrong",
    54611: "a tiny slope before its intercept",
    52005: "results in a row, with a reciprocal further on",
    50583: "beside an r of one figure",
    51631: "the sign of an r that the slope is worked from",
    52309: "a tiny error, through the origin",
    71593: "a sample covariance",
    70889: "a deviation under an ambiguous label",
    75163: "a numerator",
    73697: "results in a row under the sums",
    97481: "beside an aside that is near the right value",
    72423: "an error that is also near a percentage",
    96709: "with guard figures in the wrong value",
    134935: "a short sum that another route's rounding would give",
    135993: "unsquared weights of one figure",
    232361: "a sum with a slip, in a row that could be a point",
    228879: "a wrong slope whose hidden figures show in a small fitted value",
    215439: "an error whose letter is settled late",
    231063: "the sign of r, beside its size",
    210811: "a Dx in a row of results",
    214719: "a variance under its symbol",
    228179: "a scatter beside the intercept, in a row of results",
    75095: "a slope from two points, which no habit of rounding gives",
    235287: "a miscopied slope that nothing was worked from",
    401987: "the sign of a short slope with no label",
    400901: "a short slope that could be a sum",
    406281: "an intercept after the means",
    407549: "a short error without its root",
    407781: "a letter that wild rounding would make the intercept",
    408687: "an intercept that an aside is worked from",
    409319: "a forecast after the slope, which is no Dx",
    400189: "a sign in one letter, where rounding has lost the other",
    401387: "a numerator, named so",
    402779: "a scatter without its root, after several asides",
    403673: "an error that is also a share of the slope, times t",
    408401: "a mean of Y, just after that of X",
    600939: "an r a little beyond −1",
    605085: "an r with its point slipped",
    604389: "a negative r with no label",
    611005: "Σxy/Σx² after a Dx",
    610265: "beside a slope that some weighting would give",
    607225: "a scatter by n, from a sum that is written",
    609145: "beside a sum with terms that are written as 0",
    604567: "beside an r that several wrong formulas come near",
    625743: "beside a sum with one tiny term",
    805675: "a slope so tiny that no rounding of the intercept would give it",
    801649: "beside an equal number that nothing reads",
    801733: "a deviation that the slope was worked from with a hidden figure",
    802159: "a correlation that was rounded, and then lost its point",
    803821: "an r of two figures with its point slipped",
    805533: "a σ of two figures with its point slipped",
    802005: "a scatter without its brackets, after the intercept",
    805785: "a scatter with its point slipped, after an aside",
    904217: "after a rounded sample deviation",
    1001171: "a slope that its own intercept would give back",
    1001667: "an impossible r after two asides",
    1103257: "a slope beside a variance that has the right value by chance",
    1104617: "a mean of Y that their rounded fitted values share",
    50245: "a slipped point in a value with guard figures",
}


@pytest.mark.parametrize("seed", HONEST, ids=HONEST.values())
def test_honest_work_is_not_blamed(seed):
    assert _marks(seed)[1] == {}


def test_a_slope_that_passes_for_a_coded_one_is_found():
    assert dict(outcomes(draw_student(803992, honest=True)))["honest: slope found"]


@pytest.mark.parametrize("seed", MISTAKEN, ids=MISTAKEN.values())
def test_a_mistake_is_found_where_it_was_made(seed):
    student, flagged = _marks(seed)
    assert [(cell, mark.verdict) for cell, mark in flagged.items()] == [(student.planted, "wrong")]


@pytest.mark.parametrize("seed", [59748, 232595], ids=["honest", "mistaken"])
def test_a_result_that_rounding_or_a_mistake_would_give_is_held(seed):
    student, flagged = _marks(seed)
    assert [(cell, mark.verdict) for cell, mark in flagged.items()] == [(student.slope_cell, "review")]
    assert "A slope from two points" in flagged[student.slope_cell].message


def test_a_value_that_rounding_has_ruined_is_not_quoted_as_the_right_one():
    student, flagged = _marks(400189)
    assert "it should be 1.087" in flagged[student.planted].message
