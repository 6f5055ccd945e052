"""The mistakes that are a right formula misremembered or mistyped: each is the same step with another formula."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from lsreport.calculator.expressions import Aggregate, Binary, Call, Const, Expr, Ref, const, rewrite, sqrt
from lsreport.checker.floats import Way

N = Ref("n")


class Misreading(NamedTuple):
    mistake: str
    way: Way


def _variants(expr: Expr, change: Callable[[Expr], Iterator[Expr]]) -> Iterator[Expr]:
    """Copies with one node changed."""
    yield from change(expr)
    match expr:
        case Binary(sign, left, right):
            yield from (Binary(sign, changed, right) for changed in _variants(left, change))
            if sign != "^":
                yield from (Binary(sign, left, changed) for changed in _variants(right, change))
        case Call(function, (first, *rest)):
            yield from (Call(function, (changed, *rest)) for changed in _variants(first, change))


def _sum_of(node: Expr, *columns: str) -> tuple[str, str] | None:
    """The prefix and the column, if it is the plain or weighted sum of one of them."""
    found = ((prefix, column) for prefix in ("sum_", "sum_w") for column in columns if node == Ref(prefix + column))
    return next(found, None)


def _square_of_sum(node: Expr) -> Iterator[Expr]:
    if found := _sum_of(node, "x2", "y2"):
        yield Ref(found[0] + found[1][0]) ** 2
    match node:
        case Binary("^", base, Const(2)) if found := _sum_of(base, "x", "y"):
            yield Ref(f"{found[0]}{found[1]}2")
        case Aggregate("sum", Ref("x2" | "y2" as id)):
            yield Ref(f"sum_{id[0]}") ** 2


def _product_of_sums(node: Expr) -> Iterator[Expr]:
    if found := _sum_of(node, "xy"):
        yield Ref(found[0] + "x") * Ref(found[0] + "y")
    match node:
        case Binary("*", left, right) if (found := _sum_of(left, "x")) and _sum_of(right, "y"):
            yield Ref(found[0] + "xy")
        case Aggregate("sum", Ref("xy")):
            yield Ref("sum_x") * Ref("sum_y")


def _freedom(node: Expr) -> Iterator[Expr]:
    match node:
        case Ref("degrees_of_freedom") | Binary("-", Ref("n"), Const()):
            yield from (N, N - 1, N - 2)


def _missing_root(node: Expr) -> Iterator[Expr]:
    match node:
        case Call("sqrt", (of,)):
            yield of
        case Ref("sd_x" | "sd_y" | "scatter" | "slope_error" | "r"):
            yield node**2


def _sample_sd(node: Expr) -> Iterator[Expr]:
    match node:
        case Ref("sd_x" | "sd_y" | "variance_x" | "covariance" as id):
            yield Ref(f"sample_{id}")
        case Ref(id) if id.startswith("sample_"):
            yield Ref(id.removeprefix("sample_"))


def _one_tailed(node: Expr) -> Iterator[Expr]:
    match node:
        case Call("t_tail" | "normal_tail"):
            yield node / 2
        case Call("t_critical" | "normal_critical" as function, (level, *rest)):
            yield Call(function, (2 * level - 1, *rest))


def _normal_for_t(node: Expr) -> Iterator[Expr]:
    if node == Ref("critical_value"):
        yield Call("normal_critical", (Ref("confidence"),))


def _mean_for_fitted(node: Expr) -> Iterator[Expr]:
    if node == Ref("fitted"):
        yield Ref("mean_y")


def _raw_for_centred(node: Expr) -> Iterator[Expr]:
    match node:
        case Ref(id) if id.endswith("_dev"):
            yield Ref(id.removesuffix("_dev"))
        case Ref("d_x" | "d_y" as id):
            yield from (N * Ref(f"sum_{id[-1]}2"), Ref(f"sum_{id[-1]}2"))


def _sign(node: Expr) -> Iterator[Expr]:
    match node:
        case Binary("+" | "-" as sign, left, right):
            yield Binary("-" if sign == "+" else "+", left, right)
            yield Binary("-", right, left)
        case Ref("slope" | "intercept"):
            yield -node


def _missing_brackets(node: Expr) -> Iterator[Expr]:
    match node:
        case Binary("/", Binary("+" | "-" as above, a, b), Binary("+" | "-" as below, c, d)):
            yield Binary(below, Binary(above, a, b / c), d)
    match node:
        case Binary("/" | "*" | "^" as sign, Binary("+" | "-" as inner, a, b), c):
            yield Binary(inner, a, Binary(sign, b, c))
    match node:
        case Binary("/" | "*" | "-" as outer, a, Binary("+" | "-" as inner, b, c)):
            yield Binary(inner, Binary(outer, a, b), c)
        case Binary("/", a, Binary("*", b, c)):
            yield Binary("*", a / b, c)
        case Call("sqrt", (Binary("/" | "*" as sign, a, b),)):
            yield Binary(sign, sqrt(a), b)


def _missing_factor(node: Expr) -> Iterator[Expr]:
    match node:
        case Binary("*", left, right):
            yield from (left, right)
        case Binary("/", left, right):
            yield left
            if isinstance(left, Ref):
                yield const(1) / right


def _missing_term(node: Expr) -> Iterator[Expr]:
    match node:
        case Binary("+", left, right):
            yield from (left, right)
        case Binary("-", Const(1), Binary("/") as share):
            yield share
        case Binary("-", left, Ref() | Binary()):
            yield left


def _not_squared(node: Expr) -> Iterator[Expr]:
    match node:
        case Binary("^", base, Const(2)):
            yield from (base, 2 * base)
        case Ref("r_squared"):
            yield Ref("r")


def _wrong_logarithm(node: Expr) -> Iterator[Expr]:
    match node:
        case Call("ln" | "log10" as function, operands):
            yield Call("log10" if function == "ln" else "ln", operands)


def _upside_down(node: Expr) -> Iterator[Expr]:
    if isinstance(node, Binary) and node.operator == "/":
        yield node.right / node.left


def _swapped_axes(node: Expr) -> Iterator[Expr]:
    match node:
        case Ref("x" | "y" | "mean_x" | "mean_y" | "sd_x" | "sd_y" | "d_x" | "sum_x2" | "sum_x2_dev" as id):
            yield Ref(id.translate(_OTHER_AXIS))
        case Binary("/", Binary("-", reading, Ref("intercept") as intercept), Ref("slope") as slope):
            yield slope * reading + intercept  # an unknown's reading, put into the line as its X


_SUMS = [Ref(id) for id in ("sum_x", "sum_y", "sum_xy", "sum_x2", "sum_y2", "mean_x", "mean_y")]
_OTHER_AXIS = str.maketrans("xy", "yx")
_OTHER_RESULT = {Ref("slope"): Ref("intercept"), Ref("intercept"): Ref("slope")}
# The more particular a mistake, the earlier it is listed.
_CHANGES = {
    "square-of-sum": _square_of_sum,
    "product-of-sums": _product_of_sums,
    "degrees-of-freedom": _freedom,
    "missing-root": _missing_root,
    "sample-sd": _sample_sd,
    "one-tailed": _one_tailed,
    "normal-for-t": _normal_for_t,
    "mean-for-fitted": _mean_for_fitted,
    "wrong-logarithm": _wrong_logarithm,
    "sign": _sign,
    "missing-brackets": _missing_brackets,
    "raw-for-centred": _raw_for_centred,
    "swapped-x-y": _swapped_axes,
    "missing-factor": _missing_factor,
    "not-squared": _not_squared,
    "missing-term": _missing_term,
    "upside-down": _upside_down,
}
RANKS = {mistake: rank for rank, mistake in enumerate(_CHANGES)}


@lru_cache(maxsize=512)
def misreadings(formula: Expr) -> list[Misreading]:
    found = [(mistake, wrong) for mistake, change in _CHANGES.items() for wrong in _variants(formula, change)]
    swapped = rewrite(formula, _OTHER_RESULT.get)  # type: ignore[arg-type]
    mirrored = rewrite(formula, lambda node: Ref(node.id.translate(_OTHER_AXIS)) if _is_of_one_axis(node) else None)  # type: ignore[attr-defined]
    found += [("swapped-results", swapped), ("swapped-x-y", mirrored)]
    for off in (1, -1, 2):
        found.append(("wrong-n", rewrite(formula, {N: N + off}.get)))  # type: ignore[arg-type]
    return [Misreading(mistake, Way(wrong)) for mistake, wrong in found if wrong != formula]


def _another_sum(node: Expr) -> Iterator[Expr]:
    if node in _SUMS:
        yield from (other for other in _SUMS if other != node)


@lru_cache(maxsize=512)
def with_another_sum(formula: Expr) -> list[Way]:
    """As when the cell beside the right one is clicked. There are many of these, so they are tried last."""
    return [Way(wrong) for wrong in _variants(formula, _another_sum)]


def _is_of_one_axis(node: Expr) -> bool:
    return isinstance(node, Ref) and ("x" in node.id) != ("y" in node.id) and node.id != "ax"
