"""What a label or a header says that a number is, as a quantity of the course's method."""

import re
from collections.abc import Mapping
from functools import lru_cache
from string import ascii_lowercase

from lsreport.addresses import Address
from lsreport.calculator.solution import Solution
from lsreport.checker.claims import Candidate, Trust
from lsreport.checker.companions import RELATIVE
from lsreport.checker.label_places import NUMBER, leads_to_a_result, start_of_working, texts_around
from lsreport.checker.pages import Page, Run
from lsreport.checker.phrases import core, is_a_formula, last_letter
from lsreport.checker.qualifiers import is_qualified
from lsreport.checker.quantities import Graph
from lsreport.checker.typed import read_answer
from lsreport.loader.units import is_unit, split_unit
from lsreport.loader.vocabulary import TRANSFORM_SIGNS, header_meanings, label_meanings, reading

# The other quantities that honest sheets give the same label to.
_ALSO = {
    **{f"sd_{axis}": (f"sample_sd_{axis}",) for axis in "xy"},
    **{f"sum_{pair}": (f"sum_{pair}_dev",) for pair in ("x2", "y2", "xy")},  # where x stands for x − x̄
    **{id: (f"sample_{id}",) for id in ("covariance", "variance_x", "variance_y")},
    "d_x": ("sum_x2_dev", "variance_x"),
    "d_y": ("sum_y2_dev", "variance_y"),
    "sse": ("sum_fitted2_dev",),  # the R of SSR may be "regression"
    **{id: (f"coded_{id}",) for id in ("slope", "intercept")},
    "t": ("critical_value",),
    "correction_x2": ("mean_x2",),
    "correction_y2": ("mean_y2",),
    "n": ("intercept",),  # y = mx + n
}
_COUNTED_FROM_ONE = {
    "b1": ("intercept",),
    "beta1": ("intercept",),
    "beta2": ("slope",),
    "b2": ("slope",),
}  # y = b₁ + b₂x, as in econometrics
_POPULATION = re.compile(r"\bpop|pobla|генерал", re.IGNORECASE)
_ROOT_MEAN_SQUARE = re.compile(r"rms|root.mean|\brecm\b", re.IGNORECASE)
ONE_SIDED = re.compile(
    r"(?:one|1|left|right|upper|lower)[- ](?:tail|side)|un[ai] ?(?:cola|later|caud)|одностор|ensidig", re.I
)
WORKED_OUT = re.compile(r"(?:ln|log|lg|sqrt|sin|cos)(?![a-z]{2})|√|1 ?/", re.IGNORECASE)
_FROM_THE_T_TABLE = re.compile(r"^t(?![a-z])|^t.?(?:cr[ií]t|tab)|\bt$|\bt[- ]val|student", re.IGNORECASE)
_PARTS = {"other", "denominator"}  # as in "Numerator of the slope" and "Variance of the intercept"
_ANSWERS = {"slope", "intercept", "r", "r_squared"}
_MULTIPLE = re.compile(r"m[uú]ltip|множеств|ganda|重|다중", re.IGNORECASE)
_PREDICTED = ({"fitted"}, {"forecast"})
_Y_AT = re.compile(rf"[yŷ] ?(?:\((?:x ?= ?)?{NUMBER}\)|(?:at|when|for) (?:x ?= ?)?{NUMBER})", re.IGNORECASE)
_ENDS_IN_A_LETTER = re.compile(r"\w{3} [A-Za-z] ?[:=]?$")
_PART_OF_A_QUESTION = re.compile(r"\(?[a-h][.)]\)?")
_UNIT_PART = re.compile(r"([^\W\d²³¹]+?)(?:(?<=\w{3})s)?(?![^\W\d²³¹])")  # "days" and "day" are one unit


def _symbols(text: str) -> str:
    return re.sub(r"[()]", "", reading(text).symbols)


def names_a_transform(header: str, transform: str, name: str, *letters: str) -> bool:
    """As "ln N" does of N. A bare letter's square is a step of the working, so only a name's counts."""
    names = [re.escape(_symbols(one)) for one in (name, *name.split()[-1:])]  # "Counts N" is also N
    if transform == "square":
        pattern = f"(?![xy]2$)(?:{'|'.join(names)})2"
    else:
        pattern = f"(?:{TRANSFORM_SIGNS[transform]})(?:{'|'.join((*names, *letters))})"
    return any(re.fullmatch(pattern, _symbols(text)) for text in (header, split_unit(header)[0]))


def _names_the_scatter(ideas: frozenset[str], text: str) -> bool:
    """As against "Uncertainty" or "Standard error", which could be of anything."""
    return bool(ideas & {"fitted", "residual", "regression"}) or ("scatter" in ideas and "isper" not in text)


def _as_meant(label: str, page: Page) -> str:
    """ "Sumy" is Polish for "sums", unless there is a "sumx" too."""
    is_of_y = label.lower().startswith("sumy") and any(text.lower().startswith("sumx") for text in page.texts.values())
    return f"sum {label[3:]}" if is_of_y else label


class Labels:
    """Reads labels and headers as the quantities of one method."""

    def __init__(self, graph: Graph, solution: Solution) -> None:
        self.graph, self.data = graph, solution.data
        self._own, self._predict = _own_names(graph), solution.method.predict
        self._transforms = {axis: id for axis in "xy" if (id := solution.method.transform(axis))}

    def header(self, run: Run) -> tuple[str, ...]:
        if run.address(run.positions[0]) in run.page.texts and not all(run.entries[1:]):
            return ()  # a small table of its own starts here, under a title
        for text in run.headers:
            for axis, transform in self._transforms.items():
                if self._is_transformed(text, axis, transform):
                    return (axis,)
            if ids := header_meanings(text, self.data.x.name, self.data.y.name):
                return tuple(form for id in ids if id in self.graph for form in self.graph.forms(id))
        return ()

    def _is_transformed(self, header: str, axis: str, transform: str) -> bool:
        """The readings may be "Counts" and their logarithm "ln N", where no other column is transformed."""
        names = {one: getattr(self.data, one).name or one for one in "xy"}
        named = [one for one, name in names.items() if names_a_transform(header, transform, name, one)]
        is_any = (
            not named and len(self._transforms) == 1 and names_a_transform(header, transform, axis, *ascii_lowercase)
        )
        return axis in named or is_any

    def margin(self, text: str) -> str:
        """ "sum" or "mean", if that is all that a row's label says."""
        ids = label_meanings(text)
        is_of_a_part = ids == ("mean",) and reading(text).strange > 1  # "First half mean"
        is_of_a_letter = _ENDS_IN_A_LETTER.search(text)  # "Mean Q" has one number, wherever that stands
        return ids[0] if ids in (("sum",), ("mean",)) and not (is_of_a_part or is_of_a_letter) else ""

    def names_something_else(self, label: str) -> bool:
        return label_meanings(label, self.data.x.name, self.data.y.name)[:1] == ("other",)

    def is_in_other_units(self, candidate: Candidate) -> bool:
        own = set(_UNIT_PART.findall(f"{self.data.x.unit} {self.data.y.unit}"))
        units = (candidate.unit, split_unit(candidate.label.rstrip(" :="))[1])
        return bool(own) and any(is_unit(unit) and not own.issuperset(_UNIT_PART.findall(unit)) for unit in units)

    def _prediction(self, text: str) -> str | None:
        """As "Predicted y at 10" or "y(10)" names, where the course asks for that X."""
        numbers = re.findall(NUMBER, text) if self._predict else []
        if len(numbers) != 1 or not (reading(text).ideas in _PREDICTED or _Y_AT.fullmatch(text.strip(" :="))):
            return None
        value = read_answer(numbers[0].replace(" ", "").lstrip("+"), "comma" if "," in numbers[0] else "point").value
        return next((f"predictions.{at}.y" for at, x in enumerate(self._predict) if float(x) == value), None)

    def _meanings(self, text: str) -> dict[str, Trust]:
        if own := self._own.get(text):
            return {own: Trust.SURE}
        if predicted := self._prediction(text):
            return {predicted: Trust.SURE}
        meanings = self._as_worded(text)
        if _PART_OF_A_QUESTION.fullmatch(text):
            return dict.fromkeys(meanings, Trust.HINT)
        if Trust.SURE in meanings.values() or (meanings.keys() & self.graph.keys() and not any(meanings.values())):
            return meanings
        # A phrase is trusted as far as the name inside it.
        for name in (core(text), last_letter(text)):
            inner = self._as_worded(name) if name and name != text else {}
            if inner.keys() & _ANSWERS and (not meanings or "other" in meanings or inner.keys() <= meanings.keys()):
                return dict.fromkeys(inner, Trust.HINT) if is_qualified(text, tuple(inner)) else inner
        return meanings

    def _as_worded(self, text: str) -> dict[str, Trust]:
        ids = label_meanings(text, self.data.x.name, self.data.y.name)
        if ids == ("other",) and _FROM_THE_T_TABLE.search(text):
            ids = ("other", "critical_value")
        name, unit = split_unit(text.rstrip(" :="))
        found = reading(name)
        is_letter = not found.ideas and len(name) < 3 and ids not in (("r_squared",), ("mean_x",), ("mean_y",))
        is_letter = is_letter and name.lower() not in ("dx", "n") and not reading(unit).ideas & set(ids)
        trust = Trust.LIKELY if len(ids) > 1 or is_letter or found.strange or "other" in ids else Trust.SURE
        if "slope" in ids and unit and not all(one.unit in unit for one in self.data if one) and "/" in unit:
            trust = Trust.HINT  # converted to other units
        if (found.ideas & _PARTS and {"slope", "intercept"} & set(ids)) or ONE_SIDED.search(text):
            trust = Trust.HINT
        if ids and is_qualified(text, ids):
            trust = Trust.HINT
        if RELATIVE.search(text) and any(id.endswith("_error") or id == "scatter" for id in ids):
            trust = Trust.HINT
        if ids == ("sd_y",) and not _POPULATION.search(text):
            return {"sd_y": trust, "scatter": Trust.LIKELY}  # the deviation of y about the line
        if ids == ("scatter",) and not _names_the_scatter(found.ideas, name):
            trust = min(trust, Trust.LIKELY)
        if ids == ("scatter",) and "2" in found.symbols and not _ROOT_MEAN_SQUARE.search(text):
            return {"scatter": Trust.HINT, "residual_variance": Trust.LIKELY}
        if ids == ("scatter",) and _ROOT_MEAN_SQUARE.search(text):
            return {"scatter": Trust.HINT, "rms_residual": Trust.HINT}
        if ids in (("sd_x",), ("sd_y",)) and _POPULATION.search(text):
            trust = Trust.SURE
        if ids == ("r",) and _MULTIPLE.search(text):
            ids = ("multiple_r",)
        return dict.fromkeys(_COUNTED_FROM_ONE.get(found.symbols, ()), Trust.HINT) | dict.fromkeys(ids, trust)

    def name(self, candidate: Candidate, label: str) -> None:
        """By the label that stands before it in the same text."""
        candidate.label = label.strip()
        self._apply(candidate, label, self._meanings(label), Trust.SURE if len(candidate.label) > 2 else Trust.LIKELY)

    def _apply(self, candidate: Candidate, text: str, meanings: Mapping[str, Trust], most: Trust) -> None:
        for id, trust in meanings.items():
            if id in self.graph and not self.graph[id].is_column:
                candidate.claim(id, min(trust, most))
                others = [*self.graph.forms(id), *(() if _POPULATION.search(text) else _ALSO.get(id, ()))]
                for other in filter(self.graph.__contains__, others):
                    candidate.claim(other, Trust.HINT)

    def read(self, candidate: Candidate) -> None:
        """The first label that is found is its own. Any further one may be a neighbour's, so is only a hint."""
        page, address, owned = candidate.page, candidate.entry.address, False
        assert address
        candidate.unit = page.texts.get(Address(address.row, address.column + 1), "")
        is_a_step = leads_to_a_result(page, address)
        for texts, trust in texts_around(page, start_of_working(page, address)):
            most = Trust.HINT if is_a_step else trust
            candidate.is_bare = candidate.is_bare and not (texts and trust == Trust.SURE)
            known = [(text, meanings) for text in texts if (meanings := self._meanings(_as_meant(text, page)))]
            if known:
                # In "Slope | a | 7.26" the word settles the letter.
                text, meanings = max(known, key=lambda one: (max(one[1].values()), not is_a_formula(one[0])))
                self._apply(candidate, text, meanings, Trust.HINT if owned else most)
            if texts and not owned and most and (known or any(len(text) > 3 for text in texts)):
                owned, candidate.label = True, known[0][0] if known else texts[0]


@lru_cache(maxsize=8)
def _own_names(graph: Graph) -> dict[str, str]:
    """The names that lsreport's own sheets use, where they name one quantity."""
    named: dict[str, list[str]] = {}
    for id, quantity in graph.items():
        if quantity.standard and not quantity.is_column and (" " in quantity.name or quantity.kind == "result"):
            named.setdefault(quantity.name, []).append(id)
    return {name: ids[0] for name, ids in named.items() if len(ids) == 1 and not ids[0].startswith(("sd_", "sum_"))}
