"""The right working for a marked cell, by the route that the student took."""

from dataclasses import replace

from markupsafe import Markup

from lsreport.calculator.display import Display
from lsreport.calculator.expressions import Aggregate, Const, Expr, references
from lsreport.calculator.plan import Route as Formula
from lsreport.calculator.plan import Step
from lsreport.calculator.solution import Solution, work_steps
from lsreport.calculator.typesetting import plain
from lsreport.checker.catalogue import shown
from lsreport.checker.entries import WRONG
from lsreport.checker.marks import Mark, Route
from lsreport.checker.quantities import true_values
from lsreport.checker.remembered import for_the_same_solution
from lsreport.writer import mathml

type Sides = tuple[Expr | None, ...]  # each equals the next


class RightWorking:
    """`course` shows the course's own steps. Those of other routes are worked exactly when they are first needed."""

    def __init__(self, solution: Solution) -> None:
        self.course, self._graph = Display(solution), true_values(solution).graph
        self._steps, self._values = dict(solution.plan.steps), dict(solution.values)
        self._undefined = dict(solution.undefined)
        plan = replace(solution.plan, steps=self._steps)
        self._display = Display(replace(solution, plan=plan, values=self._values, undefined=self._undefined))
        self._shown: dict[object, Markup] = {}

    def maths(self, mark: Mark, hints: bool) -> Markup:
        """Under hints, the formula alone."""
        key = mark.quantity, mark.route, mark.row, mark.verdict == WRONG, mark.expected, hints
        if key not in self._shown:
            sides = self._formula(mark) if hints else self.sides(mark)
            number = "" if mark.expected is None else shown(mark.expected, 5)
            self._shown[key] = mathml.chain(*sides) if sides else Markup("{}").format(number)
        return self._shown[key]

    def words(self, mark: Mark) -> str:
        """As plain text, without the numbers put in."""
        route, result = self._route(mark), self._result(mark)
        if not route or not result:
            return ""
        value = self.course.text(route.id) if route.id in self.course.plan.steps else plain(result)
        sides = filter(None, (self._symbol(route), self._graph.symbolic(route.formula)))
        return " = ".join(dict.fromkeys((*map(plain, sides), value)))

    def _formula(self, mark: Mark) -> Sides:
        """Nothing, if it would say no more than the quantity's name."""
        route = self._route(mark)
        if not route or isinstance(route.formula, Const | Aggregate):
            return ()
        symbol, formula = self._symbol(route), self._graph.symbolic(route.formula)
        return () if formula == symbol else (symbol, formula)

    def _result(self, mark: Mark) -> Const | None:
        route = self._route(mark)
        if not route or mark.expected is None or not all(map(self._work, (route.id, *references(route.formula)))):
            return None
        if mark.row is None:
            return self._display.number(route.id)
        return self._display.cell(route.id, self._display.solution.column(route.id)[mark.row])

    def sides(self, mark: Mark) -> Sides:
        """The symbol, the formula, the numbers put in, and the result."""
        route, result = self._route(mark), self._result(mark)
        if not route or not result:
            return ()
        symbol, is_a_wrong_sum = self._symbol(route), self._graph[route.id].kind == "total" and mark.verdict == WRONG
        if isinstance(route.formula, Const | Aggregate) and not is_a_wrong_sum:
            return symbol, None, None, result
        formula, numbers, _ = self._display.worked(route.formula, result, mark.row)
        return symbol, None if formula == symbol else formula, numbers, result

    def _route(self, mark: Mark) -> Route | None:
        """Working on coded values is no part of any method's graph."""
        if mark.route:
            return mark.route if self._graph.keys() >= {mark.route.id, *references(mark.route.formula)} else None
        if (step := self.course.plan.steps.get(mark.quantity)) and step.routes:
            return Route(step.id, step.formula)
        quantity = self._graph.get(mark.quantity)
        return Route(quantity.id, quantity.ways[0].formula) if quantity and quantity.ways else None

    def _symbol(self, route: Route) -> Expr | None:
        quantity = self._graph[route.id]
        return quantity.symbol if quantity.has_symbol or isinstance(route.formula, Aggregate) else None

    def _work(self, id: str) -> bool:
        """Whether it has a value."""
        if id not in self._steps:
            quantity = self._graph[id]
            way = quantity.ways[0]
            for name in way.inputs:
                self._work(name)
            self._steps[id] = Step(id, quantity.kind, quantity.name, quantity.symbol, (Formula(way.formula),), "")
            work_steps([self._steps[id]], self._values, self._undefined)
        return id in self._values


@for_the_same_solution
def right_working(solution: Solution) -> RightWorking:
    """It is the same for every student who has these data."""
    return RightWorking(solution)
