"""Every quantity that a student might write down for a method, and every right route to each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
lazy from difflib import get_close_matches

from lsreport.calculator.expressions import Expr, substitute
from lsreport.calculator.plan import Kind, Plan, Step
from lsreport.calculator.solution import Solution
from lsreport.calculator.steps import plan_for
from lsreport.calculator.typesetting import plain
from lsreport.checker.alternatives import Alternative, alternatives
from lsreport.checker.coding import Coding, coded_routes
from lsreport.checker.floats import Floats, Way, to_figures
from lsreport.checker.remembered import for_the_same_solution
from lsreport.errors import Refusal

COUNTS = ("n", "degrees_of_freedom")
LINE = ("slope", "intercept")
PARTNERS = {f"{one}{ending}": f"{other}{ending}" for one, other in (LINE, LINE[::-1]) for ending in ("", "_error")}
_COMMON = ("covariance", "variance_x", "sd_x", "sd_y", "slope_numerator", "intercept_numerator")
_MOST_GRAPHS = 64


@dataclass(eq=False)
class Quantity:
    id: str
    kind: Kind
    name: str
    symbol: Expr
    ways: list[Way]  # the first gives the true value
    standard: bool  # a step of one of the course's tables, and not a stop on some other route
    marked_as: str = ""  # the quantity that this is another convention for
    remark: str = ""
    has_symbol: bool = True  # if not, its first formula stands for it
    order: int = 0
    users: set[str] = field(default_factory=set)

    @cached_property
    def is_column(self) -> bool:
        return self.kind in ("data", "column")

    @cached_property
    def is_common(self) -> bool:
        """Whether students write it down often enough for a short number to be taken as it."""
        return self.standard or self.id.removeprefix("sample_") in _COMMON

    @cached_property
    def is_error(self) -> bool:
        return "error" in self.id or self.id == "scatter"

    @cached_property
    def symbol_text(self) -> str:
        return plain(self.symbol)

    @cached_property
    def title(self) -> str:
        return self.name if self.name and (self.name != "Deviation") else self.symbol_text


class Graph(dict[str, Quantity]):
    """In working order. Only a quantity's first route is sure to read nothing that comes later."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def symbolic(self, expr: Expr) -> Expr:
        return substitute(expr, lambda id: self[id].symbol)

    def require(self, id: str, option: str) -> Quantity:
        if id not in self:
            known = [name for name, quantity in self.items() if quantity.standard and quantity.kind != "given"]
            near = get_close_matches(id, known, 1)
            advice = f'Did you mean "{near[0]}"?' if near else f"The quantities are: {', '.join(known)}."
            raise Refusal(f'{option} names "{id}", which is no quantity of this method. {advice}')
        return self[id]

    @cached_property
    def columns(self) -> list[Quantity]:
        return [quantity for quantity in self.values() if quantity.is_column]

    @cached_property
    def conventions(self) -> Mapping[str, list[str]]:
        """The other accepted forms of a quantity, such as residuals taken the other way round."""
        forms: dict[str, list[str]] = {}
        for quantity in self.values():
            if quantity.marked_as:
                forms.setdefault(quantity.marked_as, []).append(quantity.id)
        return forms

    def forms(self, id: str) -> list[str]:
        return [id, *self.conventions.get(id, ())]


_graphs: dict[object, Graph] = {}


def graph_for(solution: Solution, coding: Coding | None = None) -> Graph:
    """A whole class shares one graph: it depends on the data only through the formulas that they led to."""
    steps = solution.plan.steps
    particular = tuple(step.formula for id, step in steps.items() if "." in id or id.endswith(("_origin", "_shifted")))
    key = solution.method, solution.data.sigma is not None, particular, coding
    if key not in _graphs:
        if len(_graphs) >= _MOST_GRAPHS:
            _graphs.clear()
        _graphs[key] = _build(solution, coding)
    return _graphs[key]


def _build(solution: Solution, coding: Coding | None) -> Graph:
    method = replace(solution.method, omit=frozenset())
    tables = ("sums",) if method.through_origin else ("sums", "deviations")
    shifted = any(id.endswith("_origin") for id in solution.plan.steps)
    plans = [
        solution.plan if replace(method, table=table) == solution.method and not shifted else None for table in tables
    ]
    known = [plan or plan_for(solution.data, replace(method, table=t)) for plan, t in zip(plans, tables, strict=True)]
    quantities: list[Quantity] = []
    for plan in (*known, *[solution.plan] * shifted):
        _merge(quantities, plan)
    graph = Graph((quantity.id, quantity) for quantity in quantities)
    for alternative in alternatives([*graph], method, solution.data.sigma is not None):
        _add(graph, quantities, alternative)
    for alternative in coded_routes(coding) if coding else ():
        _add(graph, quantities, alternative)
    graph = Graph((quantity.id, quantity) for quantity in _reordered(quantities))
    for order, quantity in enumerate(graph.values()):
        quantity.order = order
        for id in {id for way in quantity.ways for id in way.inputs}:
            graph[id].users.add(quantity.id)
    return graph


def _merge(quantities: list[Quantity], plan: Plan) -> None:
    """A new step goes before the next one of its plan that is already known."""
    known = {quantity.id: quantity for quantity in quantities}
    waiting: list[Quantity] = []
    for step in plan.steps.values():
        if quantity := known.get(step.id):
            _extend(quantity, (route.formula for route in step.routes))
            place = quantities.index(quantity)
            quantities[place:place], waiting = waiting, []
        else:
            waiting.append(_from_step(step))
    quantities += waiting


def _from_step(step: Step) -> Quantity:
    return Quantity(step.id, step.kind, step.name, step.symbol, [Way(route.formula) for route in step.routes], True)


def _extend(quantity: Quantity, formulas: Iterable[Expr]) -> None:
    quantity.ways += [Way(formula) for formula in formulas if all(formula != way.formula for way in quantity.ways)]


def _add(graph: Graph, quantities: list[Quantity], new: Alternative) -> None:
    if new.id in graph:
        _extend(graph[new.id], new.routes)
        return
    ways = [Way(route) for route in new.routes]
    symbol = new.symbol or graph.symbolic(new.routes[0])
    graph[new.id] = Quantity(
        new.id, new.kind, new.name, symbol, ways, new.standard, new.marked_as, new.remark, bool(new.symbol)
    )
    quantities.insert(max(quantities.index(graph[id]) for id in ways[0].inputs) + 1, graph[new.id])


def _reordered(quantities: list[Quantity]) -> list[Quantity]:
    """Whatever needs only the data comes before the slope, since a student may work the slope from any of it."""
    late = {"slope", "intercept", "intercept_shifted"}
    for quantity in quantities:
        if quantity.ways and late.intersection(quantity.ways[0].inputs):
            late.add(quantity.id)
    return sorted(quantities, key=lambda quantity: quantity.id in late)


class Values(dict[str, Floats]):
    """Each quantity's value by its first route, worked out when it is asked for. None if it is undefined.

    With `figures`, every step is rounded to that many, as a student would round.
    """

    def __init__(self, graph: Graph, given: Mapping[str, Floats], figures: int | None = None) -> None:
        super().__init__(given)
        self.graph, self._figures = graph, figures

    def __missing__(self, id: str) -> Floats | None:
        way = self.graph[id].ways[0]
        value = None if any(self[name] is None for name in way.inputs) else way.run(self)
        if (figures := self._figures) and value is not None and id not in COUNTS:
            value = [to_figures(one, figures) for one in value] if type(value) is list else to_figures(value, figures)
        self[id] = value
        return value


@for_the_same_solution
def true_values(solution: Solution) -> Values:
    """From the exact solution wherever it has the quantity."""
    return values_in(graph_for(solution), solution)


def values_in(graph: Graph, solution: Solution) -> Values:
    given: dict[str, Floats] = dict.fromkeys(solution.undefined)
    for id in solution.values:
        given[id] = solution.column(id).floats() if graph[id].is_column else float(solution.values[id])  # type: ignore[arg-type]
    return Values(graph, given)
