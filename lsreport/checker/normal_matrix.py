"""The normal equations as a matrix, with n and Σx² on its diagonal, and a column of Σy and Σxy beside it."""

from lsreport.addresses import Address
from lsreport.checker.claims import Candidate, Trust
from lsreport.checker.recognition import Recognition

_REACH = 5  # how far to the right the column may stand
_ORDERS = ((("n", "sum_x2"), ("sum_y", "sum_xy")), (("sum_x2", "n"), ("sum_xy", "sum_y")))


def claim_normal_matrix(sheet: Recognition) -> None:
    """It shows by Σx, which stands twice, in opposite corners."""
    truth = sheet.judge.truth
    if not {"sum_xy", "intercept"} <= sheet.graph.keys() or (sum_x := truth["sum_x"]) in (0, truth["sum_y"]):
        return
    cells = {(one.page, one.entry.address): one for one in sheet.candidates}
    for corner in [one for one in sheet.candidates if one.entry.written.agreement(sum_x, 4)]:
        at = corner.entry.address
        assert at
        rows = [
            [cells.get((corner.page, Address(at.row + down, at.column + right))) for right in range(-1, _REACH)]
            for down in (0, 1)
        ]
        (first, _, *upper), (mirror, last, *lower) = rows
        if first and last and mirror and mirror.entry.written.value == corner.entry.written.value:
            sides = next((pair for pair in zip(upper, lower, strict=True) if any(pair)), ())
            _claim(sheet, [first, last], list(filter(None, sides)))


def _claim(sheet: Recognition, diagonal: list[Candidate], sides: list[Candidate]) -> None:
    def has_one_right(cells: list[Candidate], ids: tuple[str, str]) -> bool:
        return any(sheet.judge.is_true(sheet.graph[id], one.entry) for one, id in zip(cells, ids, strict=True))

    for on_diagonal, beside in (ids for ids in _ORDERS if has_one_right(diagonal, ids[0])):
        places = dict(zip(diagonal, on_diagonal, strict=True))
        if len(sides) == 2 and (has_one_right(sides, beside) or _is_a_matrix_product(sides[0])):
            places.update(zip(sides, beside, strict=True))
        for candidate, id in places.items():
            if id in candidate.claims or Trust.SURE not in candidate.claims.values():
                candidate.tabulate(id)


def _is_a_matrix_product(candidate: Candidate) -> bool:
    return "MMULT(TRANSPOSE(" in (candidate.entry.formula or "").upper()
