"""A solution as people read it: figures, units, sentences, and formulas with the numbers put in."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial, reduce
from typing import NamedTuple

from lsreport.calculator import rounding
from lsreport.calculator.evaluation import evaluate_number
from lsreport.calculator.expressions import Aggregate, Binary, Const, Expr, Letter, Ref, rewrite, substitute, walk
from lsreport.calculator.numbers import Column, Undefined, is_exact
from lsreport.calculator.plan import Equation
from lsreport.calculator.solution import Solution
from lsreport.calculator.typesetting import plain
from lsreport.calculator.units import units_of

DEFAULT_FIGURES = 4
_IN_FULL = 12  # a step of working that is no longer than this is not rounded
_MOST_FIGURES = 32
_MOST_TERMS = 12
_SMALLEST_P = "less than 10⁻³⁰⁰"


class Worked(NamedTuple):
    """formula = numbers = result. `numbers` is None where it would say nothing new, or would be a very long sum."""

    formula: Expr
    numbers: Expr | None
    result: Const | None


class Display:
    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.plan = solution.plan
        self.figures = solution.method.digits or DEFAULT_FIGURES
        self._numbers: dict[str, Const | None] = {}
        self._formats: dict[str, tuple[int, int]] = {}

    @cached_property
    def units(self) -> dict[str, str]:
        return units_of(self.plan, self.solution.data.x.unit, self.solution.data.y.unit)

    def name(self, axis: str) -> str:
        """What the line's "x" or "y" is called: the user's header, inside its transform if it has one."""
        variable = self.solution.data.x if axis == "x" else self.solution.data.y
        step, name = self.plan.steps[axis], variable.name or axis
        if not step.routes:
            return name
        inner = name if name.isalnum() or self.solution.method.transform(axis) in ("ln", "log10") else f"({name})"
        return plain(substitute(step.formula, lambda _: Letter(inner)))

    def label(self, axis: str) -> str:
        return with_unit(self.name(axis), self.units[axis])

    def heading(self, column: str) -> str:
        """A column's name and unit: the user's own for their data."""
        step = self.plan.steps[column]
        if step.kind != "data":
            return step.name
        variable = getattr(self.solution.data, column.removesuffix("_raw"))
        return with_unit(variable.name or step.name, variable.unit)

    def number(self, id: str) -> Const | None:
        if id not in self._numbers:
            self._numbers[id] = self._rounded(id)
        return self._numbers[id]

    def _rounded(self, id: str) -> Const | None:
        value = self.solution.number(id)
        if value is None:
            return None
        if id in ("slope", "intercept"):
            return rounding.to_figures(value, self.line_figures)
        if id.endswith(("low", "high")) or "." in id:
            return self._beside_neighbours(id, value)
        if id in ("r", "r_squared") and abs(value) != 1 and not self.solution.method.digits:
            # 0.99999 must not read as a perfect 1.000.
            return rounding.to_figures(value, min(15, max(self.figures, 1 - rounding.magnitude(1 - abs(value)))))
        return rounding.to_figures(value, self.figures, 0 if self.plan.steps[id].kind == "result" else _IN_FULL)

    def _beside_neighbours(self, id: str, value: Fraction) -> Const:
        """An estimate or an interval's end, with enough figures to tell it from the values around it."""
        if self.plan.steps[id].kind == "given":
            return rounding.to_figures(value, 17)
        stem = re.sub(r"(low|high|[xy])(_transformed)?$", "", id)
        low, high = self.solution.number(f"{stem}low"), self.solution.number(f"{stem}high")
        width = high - low if low is not None and high is not None else self.solution.number(f"{id}_error")
        needed = rounding.magnitude(value) - rounding.magnitude(width) + 2 if width else 0
        return rounding.to_figures(value, self.solution.method.digits or min(15, max(self.figures, needed)))

    def text(self, id: str, unit: bool = True) -> str:
        number = self.number(id)
        if number is None:
            return "undefined"
        if id == "p" and not number.value:
            return _SMALLEST_P
        return f"{plain(number)} {self.units[id] if unit else ''}".rstrip()

    def with_error(self, id: str) -> str:
        """`7.26 ± 0.49 mm/N`, or the value alone if it has no error."""
        value, error = self.solution.number(id), self.solution.number(self.plan.steps[id].error or "")
        if value is None or not error:
            return self.text(id)
        shown, spread = rounding.with_error(value, error, self.solution.method.error_digits)
        mantissa, _, exponent = spread.text.partition("e")
        pair = f"{shown.text.partition('e')[0]} ± {mantissa}"
        return f"{plain(Const(value, f'({pair})e{exponent}' if exponent else pair))} {self.units[id]}".rstrip()

    def sentence(self, template: str) -> str:
        """Fills in [id] with a value and its unit, [id!] with the value alone and [id%] as a percentage."""

        def filled(match: re.Match[str]) -> str:
            id, style = match.groups()
            if id in ("x", "y"):
                return self.name(id)
            number = self.number(id)
            if style == "%" and number:
                figures = max(1, len(number.text.partition("e")[0].lstrip("-0.").replace(".", "")))
                return plain(rounding.to_figures(number.value * 100, figures)) + "%"
            return self.text(id, unit=not style)

        return re.sub(r"\[([\w.]+)([!%]?)\]", filled, template)

    def equation(self, title: str = "Line", exact: bool = False) -> Equation | None:
        """With the fitted numbers put in; with `exact`, as fractions, if they are all short ones."""
        left, right = self.plan.equations[title]
        numbers: dict[str, Const] = {}
        for id in (node.id for node in walk(right) if isinstance(node, Ref)):
            value, number = self.solution.number(id), self.number(id)
            if exact and value is not None:
                whole = is_exact(value) and value.denominator == 1
                number = rounding.as_fraction(value) if whole else rounding.short_fraction(value)
            if number is None:
                return None
            numbers[id] = number
        return Equation(left, signs_merged(substitute(right, numbers.__getitem__)))

    def equation_text(self, title: str = "Line") -> str:
        equation = self.equation(title)
        return f"{plain(equation.left)} = {plain(equation.right)}" if equation else ""

    @cached_property
    def line_figures(self) -> int:
        """With X in years, four figures in the slope and intercept can put the printed line off the data."""
        if self.solution.method.digits:
            return self.figures
        slope, intercept = (self.solution.evaluate(Ref(id)) or Fraction(0) for id in ("slope", "intercept"))
        low, high = self.solution.column("y").bounds()
        ends = self.solution.column("x").bounds()
        for figures in range(self.figures, 17):
            off_slope, off_intercept = (rounding.to_figures(v, figures).value - v for v in (slope, intercept))
            if low == high or all(abs(off_slope * x + off_intercept) * 500 <= high - low for x in ends):
                break
        return figures

    def column_format(self, id: str) -> tuple[int, int]:
        """The decimal places and the power of ten that a whole column is written with."""
        if id not in self._formats:
            column = self.solution.column(id)
            low, high = column.bounds()
            largest = max(-low, high)
            leading = rounding.magnitude(largest)
            # Rounded columns keep their figures in the part that varies.
            varying = min(leading, rounding.magnitude(high - low) + 1) if high > low else leading
            places = min(self.figures - 1 - varying, 14 - leading)
            if id.startswith(("ax", "fitted")) and self.solution.column("residual").largest():
                # Y less the fitted value is to give the residual as it is shown.
                places = min(max(places, self.column_format("residual")[0]), places + 4, 14 - leading)
            in_full = _places_in_full(column, (17 if self.plan.steps[id].kind == "data" else _IN_FULL) - 1 - leading)
            derived_from_line = id.startswith(("ax", "fitted", "residual", "wresidual"))
            if in_full is not None and (in_full <= places + 1 or not derived_from_line):
                places = in_full
            power = 0 if rounding.is_plain(leading) else leading
            self._formats[id] = (places if power else max(0, places), power)
        return self._formats[id]

    def cell(self, id: str, value: Fraction) -> Const:
        """A value in a column, or the sum under it."""
        places, power = self.column_format(id)
        return rounding.to_places(value, places, power) if value else rounding.to_places(value, 0 if power else places)

    def worked(self, formula: Expr, result: Const | None, row: int | None = None) -> Worked:
        """Operands get the figures they need for a calculator to give the printed result. Columns give their `row`."""
        symbolic = self.plan.symbolic(formula)
        too_long = len(self.solution) > _MOST_TERMS and isinstance(formula, Aggregate)
        inputs_exist = all(node.id in self.solution.values for node in walk(formula) if isinstance(node, Ref))
        if result is None or too_long or not inputs_exist or isinstance(formula, Const | Ref):
            return Worked(symbolic, None, result)
        if isinstance(formula, Aggregate) and formula.kind == "count":
            return Worked(symbolic, None, result)
        mantissa, _, exponent = result.text.partition("e")
        places: int | None = len(mantissa.partition(".")[2]) - int(exponent or 0)
        if row is None and result.value:
            places = max(places or 0, rounding.places_for(result.value, self.figures))  # 0.25 stands for 0.2500
        elif not result.value and not places:
            places = None
        for figures in range(self.figures, self.figures + 1 if places is None else _MOST_FIGURES):
            numbers = self._put_in(formula, row, partial(rounding.to_figures, figures=figures, in_full_up_to=_IN_FULL))
            if _gives(numbers, result, places):
                return Worked(symbolic, numbers, result)
        # A result of exactly zero, or exactly on a rounding boundary, may need the fractions themselves.
        numbers = self._put_in(formula, row, _simple_fraction)
        return Worked(symbolic, numbers if _gives(numbers, result, places) else None, result)

    def _put_in(self, formula: Expr, row: int | None, written: Callable[[Fraction], Const]) -> Expr:
        def number(node: Expr) -> Expr | None:
            match node:
                case Aggregate() if node is not formula:
                    return written(evaluate_number(node, self.solution.values))
                case Aggregate("sum", of):
                    terms = (self._put_in(of, index, written) for index in range(len(self.solution)))
                    return reduce(lambda left, right: Binary("+", left, right), terms)
                case Ref(id):
                    value = self.solution.values[id]
                    if isinstance(value, Fraction):
                        return self.number(id) if self.plan.steps[id].kind == "given" else written(value)
                    own = value[row or 0]
                    return as_in_table if (as_in_table := self.cell(id, own)).value == own else written(own)
            return None

        return rewrite(formula, number)


def _simple_fraction(value: Fraction) -> Const:
    return (value.denominator < 1000 and rounding.short_fraction(value)) or rounding.to_figures(value, _IN_FULL)


def _gives(numbers: Expr, result: Const, places: int | None) -> bool:
    """Whether a calculator would give the result to that many places, or exactly."""
    try:
        value = evaluate_number(numbers, {})
    except Undefined:
        return False
    return (value if places is None else rounding.rounded(value, places)) == result.value


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def signs_merged(expr: Expr) -> Expr:
    """`7.26x + (−81.4)` as `7.26x − 81.4`."""

    def positive(term: Expr) -> Expr | None:
        match term:
            case Const(value, text) if value < 0:
                return Const(-value, text[1:])
            case Binary("*", left, right) if flipped := positive(left):
                return Binary("*", flipped, right)
        return None

    if isinstance(expr, Binary) and expr.operator == "+":
        left, flipped = signs_merged(expr.left), positive(expr.right)
        return Binary("-", left, flipped) if flipped else Binary("+", left, expr.right)
    return expr


def _places_in_full(column: Column, most: int) -> int | None:
    """The fewest decimal places that write every value exactly, unless that is more than `most`."""
    if not column.exact:
        return None
    denominator = column.lowest_denominator()
    return next((places for places in range(most + 1) if 10**places % denominator == 0), None)
