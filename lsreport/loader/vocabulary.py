"""Which quantity a header or a label may mean. Each answer is a tuple of ids, the likeliest first.

A text is read twice: as symbols ("Σx²", "(y − ŷ)²") and as words ("Suma", "Наклон"). Words become ideas through
`words.WORDS`, so the rules here hold for every language.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from lsreport.loader.units import is_unit, split_unit
from lsreport.loader.words import CUSTOMS, WORDS

Meanings = tuple[str, ...]
_LONGEST = 90  # anything longer is a sentence

_SIGNS = str.maketrans(
    dict.fromkeys("Σ∑Ʃ⅀", " sum ") | dict.fromkeys("−–—‐", "-") | dict.fromkeys("·×∙⋅•∗", "*")
    | dict.fromkeys("’′´`", "'") | dict.fromkeys("▒〖〗", "")
    | {"[": "(", "]": ")", "{": "(", "}": ")", "№": " no ", "#": " no ", "º": "o", "√": " sqrt "}
)  # fmt: skip
_LOOK_ALIKES = str.maketrans("хуаеβαɑ", "xyaebaa")


def _table(entries: dict[str, str]) -> dict[str, Meanings]:
    return {spelling: tuple(ids.split()) for ids, spellings in entries.items() for spelling in spellings.split()}


# In these, X and Y stand for the means, and F for the fitted value.
_COLUMNS = _table({
    "x": "x", "y": "y f(x) y(x)", "xy": "xy yx", "x2": "x2 xx", "y2": "y2 yy", "ax": "ax mx bx kx b1x",
    "fitted": "F F(x) ax+b mx+b mx+c a+bx b0+b1x kx+m kx+b bx+a a0+a1x b+ax mx+n",
    "residual": "e y-F F-y y-f(x) y-y",
    "residual2": "e2 (y-F)2 (F-y)2 (y-f(x))2",
    "x_dev": "x-X x-x", "y_dev": "y-Y", "xy_dev": "(x-X)(y-Y) (y-Y)(x-X) (x-x)(y-y) dxdy",
    "x2_dev": "(x-X)2 (x-x)2 dx2", "y2_dev": "(y-Y)2 dy2", "y2_dev residual2": "(y-y)2",
    "sigma": "σ σy δy δ ±", "sigma y_dev": "dy", "other x_dev": "dx δx σx", "index": "i n",
    "w": "w 1/σ2", "wx": "wx x/σ2", "wy": "wy y/σ2", "wxy": "wxy xy/σ2", "wx2": "wx2 x2/σ2", "wy2": "wy2 y2/σ2",
    "wresidual2": "we2 w(y-F)2", "other fitted2_dev": "(F-Y)2",
    "other": "F-Y |e| |y-F| X Y ss ms sq mq kvs mkv zx zy zxzy zyzx",
})  # fmt: skip
_NUMBERS = _table({
    "n": "n", "mean_x": "X", "mean_y": "Y", "d_x": "dx d δ δx delta det determinant determinante", "d_y": "dy",
    "slope intercept": "a m", "intercept slope": "b", "slope": "b1 a1 beta1 k byx",
    "intercept": "b0 a0 beta0 bo ao c",
    "sum_x2_dev sum_x2": "sxx ssxx ssx", "sum_y2_dev sum_y2": "syy ssyy ssy", "sum_xy_dev sum_xy": "sxy ssxy spxy sp",
    "sum_x2_dev": "qxx lxx sqdx ss(x) devianzax", "sum_y2_dev": "qyy lyy sqdy ss(y) devianzay",
    "sum_xy_dev": "qxy lxy spdxy sp(xy) codevianza",
    "other residual_variance": "mse msres mserror σ2 s2 s2e σ2e σe2 su2 σu2",
    "sd_x sum_x": "sx", "sd_y sum_y scatter": "sy", "sd_x": "σx", "sd_y scatter": "σy",
    "sse": "sse rss ssres sce sqe sqr jkg", "sse other": "ssr", "scatter": "σ s se syx sy/x s(y/x) sy,x sr σe see ser",
    "slope_error intercept_error": "σa sa δa da ua sea σm sm δm dm um se(a) se(m) u(a) u(m) s(a) σ(a) σ(m)",
    "intercept_error slope_error": "σb sb δb db ub seb se(b) u(b) s(b) σ(b)",
    "slope_error": "sb1 σb1 seb1 se(b1) σ(b1) se(b2) se(beta1) σk δk sk",
    "intercept_error": "sb0 σb0 seb0 se(b0) se(beta0) σ(b0) σc σ(c) δc sc", "degrees_of_freedom": "ν",
    "r": "r rxy ryx r(x,y) ρ multipler rmultiple rmultiplo", "r_squared": "r2 r2xy rxy2",
    "t": "t tstat tstatistic teststatistict tcalc thitung tobs tobt tobtained",
    "p": "p p- -p pvalue", "chi_squared": "χ2 chi2 chi-2",
    "reduced_chi_squared": "reducedχ2 reducedchi2 χ2/ν χ2/dof chi2/dof χ2/df chi2/df χ2/ndf chi2/ndf",
    "other f": "f f0 fcal fcalc fstat fhitung fфaкт fнaбл",
    "other": "min max var cov ttabel tcrit bxy", "other covariance": "cov(x,y) covxy",
    "other variance_x": "varx var(x) v(x)", "other variance_y": "vary var(y) v(y)",
})  # fmt: skip
# Anywhere else they are unknown words: a "slope through the origin" is of another line.
_IN_AN_INTERCEPTS_NAME = {"origen", "origine", "origem", "axis", "vertical", "titik"}
_THE_LINE = {
    "line",
    "calibration",
    "best",
    "recta",
    "reta",
    "retta",
    "droite",
    "gerade",
    "geraden",
    "linje",
    "linjen",
    "garis",
    "прямой",
}
TRANSFORM_SIGNS = {"ln": "ln", "log10": "log ?10|log₁₀|log|lg", "sqrt": "√|sqrt", "inverse": "1 ?/"}
_OF_SUMS = _table({
    "sum_x_sum_y": "sumxsumy sumysumx", "n_sum_xy": "nsumxy", "n_sum_x2": "nsumx2", "n_sum_y2": "nsumy2",
    "sum_x_sum_x": "sumx2", "sum_y_sum_y": "sumy2", "correction_x2": "sumx2/n", "correction_y2": "sumy2/n",
})  # fmt: skip
_SUM_OF = {"residual2": "sse", "wresidual2": "chi_squared"}
# The ideas that can be spelled in symbols.
_AS_SYMBOL = {"square": "2", "mean": "~", "fitted": "^", "forecast": "^", "residual": "e", "error": "e", "product": ""}
_MARKS = {"bar": "~", "barra": "~", "m": "~", "med": "~", "cp": "~", "c": "^", "p": "^", "e": "^", "r": "^", "'": "^"}


class Reading(NamedTuple):
    ideas: frozenset[str]
    symbols: str  # the text with no sum sign or filler, in the spelling of the tables above
    strange: int  # how many of its words are unknown


def _fold(text: str) -> str:
    """In lower case and with no accents, except that a bar becomes ~ and a hat ^."""
    text = (
        unicodedata.normalize("NFKD", re.sub(r"\^(?= *[-\d(])", "", text.translate(_SIGNS)))
        .translate(_SIGNS)
        .casefold()
    )
    if text.isascii():
        return text
    text = re.sub("(?<=[xyху]) *[\u0304\u0305]", "~", re.sub("(?<=[yу]) *[\u0302\u0303]", "^", text))
    return "".join(letter for letter in text if not unicodedata.combining(letter))


@cache
def _dictionary() -> dict[str, str]:
    return {word: idea for idea, words in WORDS.items() for word in _fold(words).split()}


def _idea(word: str) -> str | None:
    return next(filter(None, map(_dictionary().get, _forms(word))), None)


def _forms(word: str) -> list[str]:
    """Itself, and then each stem that it may have, the longest first."""
    return [word, *(word[:length] + "*" for length in range(len(word), 3, -1))]


def is_customary(x: str, y: str) -> bool:
    """Whether columns with these names are usually fitted this way round, as absorbance is against concentration."""
    return bool(_customs(x, 0) & _customs(y, 1))


@cache
def _custom_words(side: int) -> dict[str, int]:
    return {word: number for number, custom in enumerate(CUSTOMS) for word in _fold(custom[side]).split()}


@lru_cache(maxsize=4096)
def _customs(name: str, side: int) -> set[int]:
    known = _custom_words(side)
    return {known[form] for word in _words(_fold(name)) for form in _forms(word) if form in known}


@cache
def _unspaced_words() -> re.Pattern[str]:
    """Chinese and Japanese run their words together."""
    words = (word for word in _dictionary() if "\u4e00" <= word[0] <= "\u9fff")
    return re.compile("|".join(sorted(words, key=len, reverse=True)))


def _words(text: str) -> list[str]:
    """A symbol that is run into a word is set apart: sumxy, yрасч, xbar."""
    found = []
    if not text.isascii():
        text = _unspaced_words().sub(r" \g<0> ", text).replace("的 ", " ")
    for word in re.findall(r"[^\W\d_]+|\d+|[^\s_]", text):
        parts = None if _idea(word) else re.fullmatch(r"([xyху]i?)(.+)|(.{3,}?)([xyху]{1,2})", word)
        pieces = [part for part in parts.groups() if part] if parts else []
        found += pieces if any(_idea(piece) in (*_AS_SYMBOL, "sum") or piece in _MARKS for piece in pieces) else [word]
    return found


_LESS_THE_LINE = re.compile(r"y-(?:L-Lx|Lx-L|\(L\+Lx\)|\(Lx\+L\))(?![a-z])".replace("L", "[abckmnq][012]?"))
_SUM_OF_Y = re.compile(r"\b[Ss]um(?=Y)|(?i:\bsum(?=y\^?[2²]))")  # as against the Polish "sumy", which is "sums"


@lru_cache(maxsize=4096)
def reading(text: str) -> Reading:
    words = _words(_fold(_SUM_OF_Y.sub("sum ", text)))
    ideas, symbols, strange = set(), "", 0
    for index, word in enumerate(words):
        idea = _idea(word) if len(word) > 1 else None
        ideas.add(idea or "filler")
        if word in _MARKS and symbols.rstrip("i-")[-1:] in ("x", "y") and word not in words[index + 1 : index + 2]:
            is_suffix = symbols[-1] != "-" or len(word) > 1
            symbols = symbols.rstrip("-") + _MARKS[word] if is_suffix else symbols + word
        elif idea in _AS_SYMBOL:
            symbols += _AS_SYMBOL[idea]
        elif idea not in ("sum", "filler") or (idea == "filler" and len(words) == 1):
            symbols += word.translate(_LOOK_ALIKES)
            strange += not idea and len(word) > 3 and word.isalpha()
    if ideas & {"variance", "covariance", "numerator"}:
        ideas.add("other")
    if "intercept" in ideas:
        strange -= sum(word in _IN_AN_INTERCEPTS_NAME and not _idea(word) for word in words)
    if ideas & {"slope", "intercept"} and not re.search(r"\d", symbols):
        strange -= sum(word in _THE_LINE and not _idea(word) for word in words)
    return Reading(frozenset(ideas - {"filler"}), _tidied(symbols), strange)


def _tidied(symbols: str) -> str:
    symbols = re.sub(r"(?<=[xyeσw~^])i|[:=.]", "", symbols)
    symbols = re.sub(r"([xy])-(?:[mμ]\1|[mμe]\(\1\)|<\1>)(?![a-z]|[-+][bcn])", r"\1-\1~", symbols)  # X − Mx
    symbols = (
        re.sub(r"([xy])-~(?:\(\1\)|\1)?", r"\1-\1~", symbols)
        if "x-x" not in symbols and "y-y" not in symbols
        else symbols
    )
    symbols = re.sub(r"y\*(?![xy(*])|y-?\^|\^\(?y\)?(?<!\(y)|\^y|^\^$|(?<=y-)\^", "F", symbols).replace("*", "")
    symbols = re.sub(
        r"([xy])-?~|~\(([xy])\)|~([xy])(?![xy2])", lambda found: found[found.lastindex or 0].upper(), symbols
    )
    symbols = re.sub(r"(?<![a-z])\(([xyeF]{1,2}2?)\)", r"\1", symbols)
    symbols = _LESS_THE_LINE.sub("y-F", symbols)
    symbols = re.sub(r"^([ab][01]?)-?\^$", r"\1", symbols)  # "b1-hat"
    symbols = re.sub(r"^2(.+)", r"\g<1>2", symbols)
    whole = re.fullmatch(r"\(((?:[^()]|\([^()]*\))*)\)", symbols)
    return whole[1] if whole else symbols


def _pieces(text: str, x: str, y: str) -> list[str]:
    """The text, and the parts of it that may each say what it is: "Fitted, ŷ = a·x + b" has three."""
    text = re.sub(r"(?<=\w \(([xyXY])\)) \1$", "", " ".join(text.split()).rstrip(" :="))  # "Sales (Y) Y" is no Y·Y
    text = re.sub(r"(?i)^([xy]) ?: ?(?=\1(?:i\b|\b))", "", text)  # nor is "X: x (cm)" an X·X
    text = re.sub(r"^(?:[←⇐]|<-+|<=) ?| ?(?:[→⇒]|-+>)$", "", text)
    if not text or len(text) > _LONGEST:
        return []
    name, unit = split_unit(text)
    pieces = [text, name, *re.split(r"=|, |:|;", name), *([] if is_unit(unit) else [unit])]
    if x and y and x != y and not {x.casefold(), y.casefold()} & {"x", "y"}:
        # Case tells t from T, but not "Market" from "market".
        letters = {x.lower(): "x", y.lower(): "y"} if min(len(x), len(y)) > 2 else {}
        letters |= {x: "x", y: "y"}
        own = "|".join(map(re.escape, sorted(letters, key=len, reverse=True)))
        pattern = rf"(?:(?<![^\W\dΣ_])(?:{own})+|(?<=^S)(?:{own}){{2}})(?![^\W\d_²])"
        apart = (re.sub(rf"^[Ss]um(?=(?:{own})+[2²]?$)", "sum ", piece) for piece in pieces)
        spelled = (
            re.sub(pattern, lambda run: re.sub(own, lambda one: letters[one[0]], run[0]), piece) for piece in apart
        )
        pieces = [*spelled, *pieces]
    return [piece for piece in dict.fromkeys(pieces) if piece.strip()]


@lru_cache(maxsize=4096)
def header_meanings(text: str, x: str = "", y: str = "") -> Meanings:
    """What a column with this header may hold. `x` and `y` are the names of the data, so that "t²" is understood."""
    pieces = _pieces(text, x, y)
    if not pieces:
        return ()
    readings = [reading(piece) for piece in pieces]
    if re.fullmatch(r"x[2-6]y|yx[2-6]|xy2" + "|[xy][3-6]" * bool(re.search("[\\^³⁴⁵⁶]", text)), readings[0].symbols):
        return ("other",)  # the working for a parabola
    spelled = [ids for each in readings if (ids := _COLUMNS.get(each.symbols))]
    if reading(text).symbols not in _COLUMNS:  # "Force, n" is no counter, and "Charge (e)" no residual
        spelled = [ids for ids in spelled if ids != ("index",) and (ids != ("residual",) or "=" in text)]
    working = [ids for ids in spelled if ids not in (("x",), ("y",))]
    return (
        next(iter(working), ())
        or _header_by_words(reading(split_unit(text)[0]))
        or next(iter(spelled), ())
        or _marked(text)
    )


def _header_by_words(found: Reading) -> Meanings:
    ideas, squared = found.ideas, "square" in found.ideas or found.symbols.endswith("2")
    axis = _axis(found.symbols)
    if found.strange > 1:
        return ()
    if (
        ideas & {"other", "denominator", "freedom"} or (ideas & {"lower", "upper"} and "%" in found.symbols)
    ) and not found.strange:
        return ("other",)
    if "residual" in ideas:
        return ("other",) if "standard" in ideas or found.strange else ("residual2",) if squared else ("residual",)
    if ideas & {"uncertainty", "standard error", "standard deviation"} or {"standard", "deviation"} <= ideas:
        return ("other",) if axis == "x" else ("sigma",)
    if "error" in ideas:
        return ("residual2",) if squared else ("sigma", "residual")
    if "deviation" in ideas and not found.strange:
        by_axis = f"{axis}{'2' * squared}_dev" if axis else "xy_dev" if "product" in ideas else ""
        return (by_axis,) if by_axis else ("residual2",) if squared else ("residual",)
    if ideas & {"fitted", "forecast"} and "measure" not in ideas and "period" not in ideas and axis != "x":
        return ("fitted",)
    if ideas == {"product"} and not found.strange:
        return ("xy",)
    if (
        "index" in ideas
        and ideas <= {"index", "amount", "points"}
        and not (found.strange or axis or found.symbols[-1].isdecimal())
    ):
        return ("index",)
    return ("x",) if "independent" in ideas else ("y",) if "dependent" in ideas else ()


def _axis(symbols: str) -> str:
    found = re.search(r"([xy])\)?2?$|^([xy])", symbols.replace("X", "x").replace("Y", "y"))
    return found[found.lastindex or 0] if found else ""


def _marked(text: str) -> Meanings:
    """From "Load (x)", "X: Load" or "Ventas Y". In the middle of a phrase, x is "times" and y is "and"."""
    letter = r"([xyху])(?:_?[it1-9])?"
    text = re.sub(r"²|\^2", "§", text)  # or a square would be folded into a subscript
    for candidate in (_fold(text).strip(), _fold(split_unit(text)[0])):
        found = re.search(
            rf"\( ?{letter} ?\)|^{letter}(?:$| *[:=,(_]| +(?!\d)|-(?:val|ax|var|v[aä]r|w|d))|[ ,=_/-]{letter}$",
            candidate,
        )
        if found and not re.search(r"\b(ln|log\d*|lg|sqrt|exp|sin|cos)\b|1 ?/|[xy] ?[-+/*] ?[xy\d]", candidate):
            return (found[found.lastindex or 0].translate(_LOOK_ALIKES),)
    return ()


@lru_cache(maxsize=4096)
def label_meanings(text: str, x: str = "", y: str = "") -> Meanings:
    """What a single number with this label may be. A bare "sum" or "mean" is of the column that it lines up with."""
    if re.match(
        r"(?i)[trz](?: ?[*∗]|\.0\d|[\W_\d][^=]*(?:%|α|alpha|0[.,]\d|\.0\d|n ?[-−] ?2))", text.partition("=")[0]
    ):
        return ("other",)  # a critical value: "t*", "t (95%)"
    text = re.sub(r"^[<⟨]([^<>⟨⟩]+)[>⟩](?= *(?:[=:]|$))", r"mean \1", text)  # as physicists write it
    answers = [ids for piece in _pieces(text, x, y) if (ids := _label(piece))]
    # "Slope (b)" is settled by its word, and "Sum, Σxy" by its symbol.
    return min(answers, key=lambda ids: (len(ids) > 1, ids[0] in ("sum", "mean")), default=())


def _label(text: str) -> Meanings:
    found = reading(text)
    ideas, symbols = found.ideas, found.symbols
    if "sum" in ideas:
        return _sum(text, found)
    if (symbols in _NUMBERS and not ideas & {"mean", "error", "residual"}) or symbols in ("X", "Y"):
        return _NUMBERS[symbols]
    if "intercept" in ideas and (re.match(r"x-?[a-z]", symbols) or re.search(r"(?i)\bx[- ]int", text)):
        return ("other",)  # where the line cuts the other axis
    if found.strange > 2:
        return ()
    spaced = re.sub(r"_(?!\d)", " ", _fold(text)).translate(_LOOK_ALIKES)  # sigma_b
    letters = [_NUMBERS[word] for word in re.findall(r"\b(?:[ab][01]?|[mkc])\b(?! \w)", spaced)]
    named: list[str] = [id for id in ("slope", "intercept") if id in ideas] or (
        ["intercept"] if {"coefficient", "linear"} == ideas else []
    )
    if not named and "coefficient" in ideas and not ideas & {"correlation", "determination"}:
        named = list(letters[-1]) if letters else ["slope"] if "regression" in ideas or _axis(symbols) == "x" else []
    of = tuple(named) or (letters[-1] if letters else ())
    is_error = (
        ideas & {"error", "uncertainty", "standard error", "standard deviation"} or {"standard", "deviation"} <= ideas
    )
    if of and ideas & {"lower", "upper"}:
        return tuple(f"{id}_{'low' if 'lower' in ideas else 'high'}" for id in of)
    if of and (is_error or (named and (re.match(r"[σδ±]", symbols) or re.match(r"(?i)[su][_(]", text)))):
        return tuple(f"{id}_error" for id in of)
    return tuple(named) or _label_by_words(found, bool(is_error))


def _label_by_words(found: Reading, is_error: bool) -> Meanings:
    ideas, axis = found.ideas, _axis(found.symbols)
    if ideas == {"covariance", "other"} or (ideas == {"variance", "other"} and axis):
        return ("other", "covariance" if "covariance" in ideas else f"variance_{axis}")
    if ideas == {"numerator", "other"} and not found.strange:
        return ("other", "slope_numerator")
    if ideas & {"other", "adjusted"} or ("determination" in ideas and "fitted" in ideas):
        return ("other",)
    if "denominator" in ideas:
        return ("other", "d_x")
    is_squared = "square" in ideas or found.symbols.rstrip(")").endswith("r2")
    if "determination" in ideas or ("correlation" in ideas and is_squared) or found.symbols == "r-2":
        return ("r_squared",)
    if "correlation" in ideas:
        return ("r",)
    if "scatter" in ideas:
        return ("scatter",)
    if is_error:
        if ideas & {"deviation", "standard deviation"} and not ideas & {"residual", "regression", "fitted"}:
            return (f"sd_{axis}",) if axis else ("other", "scatter")
        return ("sse", "other") if "square" in ideas else ("scatter",) if ideas != {"error"} else ("other",)
    if "freedom" in ideas:
        return ("degrees_of_freedom",)
    if "count" in ideas or {"amount", "points"} <= ideas:
        return ("n",)
    if "mean" in ideas:
        column = found.symbols.replace("~", "").replace("xY", "xy")
        if column in ("xy", "x2", "y2") and "square" not in ideas:
            return ("other", f"mean_{column}")
        if re.search(r"[xy].*[-+].*[xy]", column, re.IGNORECASE) and column not in _COLUMNS:
            return ()  # a formula with means in it
        return (
            ("other",)
            if column in _COLUMNS or "square" in ideas
            else (f"mean_{axis}",)
            if axis and not found.strange
            else ("mean",)
        )
    if ideas & {"forecast", "fitted", "unknown", "regression", "residual"} or found.symbols == "F":
        return ("other",)
    return ()


def _sum(text: str, found: Reading) -> Meanings:
    folded = _fold(text)
    if found.ideas == {"sum"} and not found.symbols.strip("(),/"):
        return ("sum",)  # said twice: "Total (Σ)"
    if len(re.findall(r"\bsum", folded)) > 1 or re.search(r"\( *sum|^n *\*? *sum|/", folded):
        return ("other", *_OF_SUMS.get(re.sub(r"[\s*()]|(?<=[xy])_?i", "", folded), ()))
    if columns := _COLUMNS.get(found.symbols) or (found.ideas - {"sum"} and _header_by_words(found)):
        ids = tuple(_SUM_OF.get(id, f"sum_{id}") for id in columns if id not in ("other", "index", "sigma"))
        return ids or ("other",)
    if "square" in found.ideas:
        return ("other", "sse")
    return ("n",) if "points" in found.ideas else ("sum",) if found.strange <= 1 else ()


def _equation(text: str) -> str:
    return re.sub(r"[\s*._()]", "", _fold(text[:300])).translate(_LOOK_ALIKES) if "=" in text else ""


def is_curve(text: str) -> bool:
    """Whether the text holds an equation such as "y = a + bx + cx²"."""
    return bool(re.search(r"y\^?=(?:[^=]*[-+])?[a-d]\d?xi?[23](?![a-z])", _equation(text)))


def equation_letters(text: str) -> dict[str, str]:
    """Which letter is which, if the text holds an equation such as "y = a + bx"."""
    folded = "" if is_curve(text) else _equation(text)
    letter = r"([abckmnq][01]?)"
    if found := re.search(rf"={letter}xi?[-+]{letter}(?!x)", folded):
        return {found[1]: "slope", found[2]: "intercept"}
    if found := re.search(rf"={letter}[-+]{letter}x", folded):
        return {found[1]: "intercept", found[2]: "slope"}
    return {}
