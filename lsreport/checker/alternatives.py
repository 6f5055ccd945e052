"""The routes that textbooks teach besides the course's own, and the quantities that they stop at on the way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsreport.calculator.expressions import Expr, Letter, Ref, call, letter, sqrt, total
from lsreport.calculator.method import Method
from lsreport.calculator.plan import Kind

N, SLOPE, INTERCEPT, R, R2 = (Ref(id) for id in ("n", "slope", "intercept", "r", "r_squared"))
SSE, SCATTER, DEGREES, SLOPE_ERROR = (Ref(id) for id in ("sse", "scatter", "degrees_of_freedom", "slope_error"))
_REVERSED = "Your {} are taken the other way round throughout. That is only a convention: their squares are the same."


class Alternative(NamedTuple):
    """More routes to a known quantity, or a new one. A new one's first route reads only what is already known."""

    id: str
    routes: tuple[Expr, ...]
    name: str = ""
    symbol: Expr | None = None
    kind: Kind = "working"
    marked_as: str = ""
    remark: str = ""
    standard: bool = False


def _by(id: str, *routes: Expr, name: str = "", symbol: Expr | None = None, kind: Kind = "working") -> Alternative:
    return Alternative(id, routes, name, symbol, kind)


class _Sums:
    """The sums of a fit under their weighted or plain ids."""

    def __init__(self, weighted: bool) -> None:
        self.prefix = "sum_w" if weighted else "sum_"
        self.count = Ref("sum_w") if weighted else N

    def __getitem__(self, column: str) -> Ref:
        return Ref(self.prefix + column)


def alternatives(ids: Sequence[str], method: Method, weighted: bool) -> Iterator[Alternative]:
    sums = _Sums(weighted)
    yield from _residuals(weighted)
    if method.through_origin:
        yield from _through_origin(sums, weighted)
    else:
        yield from _moments(sums)
        yield from _line(sums)
        yield from _correlation(sums)
        if weighted:
            yield _by("intercept_error", SLOPE_ERROR * sqrt(sums["x2"] / sums.count))
            for id, top in (("slope", sums.count), ("intercept", sums["x2"])):
                yield _by(f"{id}_variance", top / Ref("d_x"), name=f"Variance of the {id}")
                yield _by(f"{id}_error", sqrt(Ref(f"{id}_variance")))
        else:
            yield from _sample_forms()
            yield from _variation()
            yield from _errors()
    yield from _inference(method.through_origin, weighted)
    for column in ("x", "y", "ax", "fitted", "residual", "residual2"):
        if column in ids and f"sum_{column}" not in ids and column != "residual2":
            yield _by(f"sum_{column}", total(Ref(column)), kind="total")
        if column in ids and f"mean_{column}" not in ids:
            yield _by(f"mean_{column}", total(Ref(column)) / N)


def _residuals(weighted: bool) -> Iterator[Alternative]:
    reverse, remark = Ref("residual_reversed"), _REVERSED.format("residuals (fitted − Y)")
    yield Alternative(reverse.id, (Ref("fitted") - Ref("y"),), "Residual", Letter("e"), "column", "residual", remark)
    yield Alternative(
        "residual_size", (call("abs", Ref("residual")),), "Residual", call("abs", Letter("e")), "column", "residual"
    )
    if weighted:
        yield _by("residual2", Ref("residual") ** 2, kind="column")
        yield _by("scaled_residual", Ref("residual") / Ref("sigma"), kind="column")
        yield _by("wresidual2", Ref("w") * reverse**2, Ref("scaled_residual") ** 2, Ref("w") * Ref("residual2"))
        yield _by("reduced_chi_squared", Ref("chi_squared") / DEGREES)
    else:
        yield _by("residual2", reverse**2, Ref("residual_size") ** 2)
        name = "Sum of the residuals"
        yield Alternative("sum_residual_reversed", (total(reverse),), name, None, "total", "sum_residual")
        yield _by(
            "residual_variance", SSE / DEGREES, SCATTER**2, name="Variance about the line", symbol=Letter("σ") ** 2
        )
        yield _by("rms_residual", sqrt(SSE / N), name="Root mean square residual")
        yield _by("scatter", sqrt(SSE / DEGREES), sqrt(Ref("residual_variance")))


def _through_origin(sums: _Sums, weighted: bool) -> Iterator[Alternative]:
    yield _by("r_squared", sums["xy"] ** 2 / (sums["x2"] * sums["y2"]))
    if not weighted:
        yield _by("sse", sums["y2"] - SLOPE * sums["xy"])


def _moments(sums: _Sums) -> Iterator[Alternative]:
    """How x and y vary, alone and together, by sums, by means and by deviations."""
    n = sums.count
    for axis in "xy":
        remark = _REVERSED.format(f"deviations (mean − {axis})")
        formula, id = Ref(f"mean_{axis}") - Ref(axis), f"{axis}_dev"
        yield Alternative(f"{id}_reversed", (formula,), "", None, "column", id, remark)
        yield Alternative(f"{id}_size", (call("abs", Ref(id)),), "", None, "column", id)
    for pair, u, v in (("x2", "x", "x"), ("y2", "y", "y"), ("xy", "x", "y")):
        same, raw, centred = u == v, sums[pair], sums[f"{pair}_dev"]
        of_sums = sums[u] ** 2 if same else sums[u] * sums[v]
        of_means = Ref(f"mean_{u}") ** 2 if same else Ref(f"mean_{u}") * Ref(f"mean_{v}")
        sums_product, means_product = Ref(f"sum_{u}_sum_{v}"), Ref(f"mean_{u}_mean_{v}")
        scaled, mean, correction = Ref(f"n_sum_{pair}"), Ref(f"mean_{pair}"), Ref(f"correction_{pair}")
        spread = Ref(f"d_{u}" if same else "slope_numerator")
        moment = Ref(f"variance_{u}" if same else "covariance")
        yield _by(sums_product.id, of_sums)
        yield _by(means_product.id, of_means)
        yield _by(scaled.id, n * raw)
        yield _by(mean.id, raw / n, name=f"Mean of {u}²" if same else "Mean of x·y")
        yield _by(correction.id, of_sums / n, n * of_means, sums_product / n, n * means_product)
        yield _by(spread.id, n * centred, n * raw - of_sums, scaled - sums_product, name="Numerator of the slope")
        yield _by(centred.id, raw - of_sums / n, raw - n * of_means, raw - correction, spread / n)
        yield _by(centred.id, raw - Ref(f"mean_{u}") * sums[v])
        name, symbol = (f"Variance of {u}", letter("σ", u) ** 2) if same else ("Covariance", letter("σ", "xy"))
        yield _by(moment.id, centred / n, mean - of_means, mean - means_product, name=name, symbol=symbol)
        if same:
            yield _by(f"sd_{u}", sqrt(moment), sqrt(mean - of_means))
        if sums.prefix == "sum_":
            first, second = Ref(f"{u}_dev_reversed"), Ref(f"{v}_dev_reversed")
            yield _by(f"{pair}_dev", first**2 if same else first * second)


def _line(sums: _Sums) -> Iterator[Alternative]:
    n, mean_x, mean_y, d_x = sums.count, Ref("mean_x"), Ref("mean_y"), Ref("d_x")
    first, second, numerator = Ref("sum_x2_sum_y"), Ref("sum_x_sum_xy"), Ref("intercept_numerator")
    yield _by(first.id, sums["x2"] * sums["y"])
    yield _by(second.id, sums["x"] * sums["xy"])
    crossed = sums["x2"] * sums["y"] - sums["x"] * sums["xy"]
    yield _by(numerator.id, crossed, first - second, name="Numerator of the intercept")
    yield _by(
        "slope",
        Ref("slope_numerator") / d_x,
        Ref("covariance") / Ref("variance_x"),
        Ref("covariance") / Ref("sd_x") ** 2,
        (sums["xy"] - n * mean_x * mean_y) / (sums["x2"] - n * mean_x**2),
        (Ref("mean_xy") - mean_x * mean_y) / (Ref("mean_x2") - mean_x**2),
        (sums["y"] - n * INTERCEPT) / sums["x"],
        (sums["xy"] - INTERCEPT * sums["x"]) / sums["x2"],
    )
    yield _by("slope_mean_x", SLOPE * mean_x)
    yield _by("intercept", numerator / d_x, mean_y - Ref("slope_mean_x"), (sums["xy"] - SLOPE * sums["x2"]) / sums["x"])
    yield _by("fitted", SLOPE * Ref("x") + INTERCEPT, mean_y + SLOPE * (Ref("x") - mean_x))
    remark = "It is the slope of X against Y, which is another line. For Y against X, SLOPE takes Y first."
    reverse = (sums["xy_dev"] / sums["y2_dev"],)
    yield Alternative("slope_x_on_y", reverse, "Slope of x on y", Letter("slope of x on y"), remark=remark)
    yield _by("intercept_x_on_y", mean_x - Ref("slope_x_on_y") * mean_y, name="Intercept of x on y")


def _correlation(sums: _Sums) -> Iterator[Alternative]:
    xx, xy, yy, root = sums["x2_dev"], sums["xy_dev"], sums["y2_dev"], Ref("r_denominator")
    yield _by(root.id, sqrt(Ref("d_x") * Ref("d_y")), name="Denominator of r")
    yield _by("r_denominator_dev", sqrt(xx * yy), name="Denominator of r")
    yield _by(
        "r",
        Ref("slope_numerator") / root,
        xy / Ref("r_denominator_dev"),
        Ref("covariance") / (Ref("sd_x") * Ref("sd_y")),
        SLOPE * sqrt(xx / yy),
        SLOPE / call("abs", SLOPE) * sqrt(R2),
        SLOPE / call("abs", SLOPE) * sqrt(SLOPE * Ref("slope_x_on_y")),
    )
    yield _by("r_squared", xy**2 / (xx * yy), SLOPE * xy / yy)
    yield _by("r_squared", Ref("covariance") ** 2 / (Ref("variance_x") * Ref("variance_y")))
    yield _by("multiple_r", call("abs", R), sqrt(R2), name="Size of the correlation")


def _sample_forms() -> Iterator[Alternative]:
    """Dividing by n − 1 is as right as dividing by n, so long as it is done throughout."""
    for axis in "xy":
        variance, sd = Ref(f"sample_variance_{axis}"), Ref(f"sample_sd_{axis}")
        routes = Ref(f"sum_{axis}2_dev") / (N - 1), Ref(f"d_{axis}") / (N * (N - 1))
        yield _by(variance.id, *routes, name=f"Sample variance of {axis}", symbol=letter("s", axis) ** 2)
        yield _by(sd.id, sqrt(variance), name=f"Sample standard deviation of {axis}", symbol=letter("s", axis))
        yield _by(f"mean_{axis}_error", sd / sqrt(N), name=f"Standard error of the mean of {axis}")
        yield _by(f"mean_{axis}_dev", Ref(f"sum_{axis}_dev") / N)
    covariance, sd_x, sd_y = Ref("sample_covariance"), Ref("sample_sd_x"), Ref("sample_sd_y")
    yield _by(covariance.id, Ref("sum_xy_dev") / (N - 1), name="Sample covariance", symbol=letter("s", "xy"))
    yield _by("slope", covariance / Ref("sample_variance_x"), covariance / sd_x**2, R * sd_y / sd_x)
    yield _by("r", covariance / (sd_x * sd_y), SLOPE * sd_x / sd_y, Ref("sum_xy_dev") / ((N - 1) * sd_x * sd_y))
    yield _by("slope_error", SCATTER / (sd_x * sqrt(N - 1)))
    for axis, sd in (("x", sd_x), ("y", sd_y)):
        yield _by(
            f"z_{axis}",
            Ref(f"{axis}_dev") / sd,
            name=f"Standard score of {axis}",
            symbol=letter("z", axis),
            kind="column",
        )
    yield _by("z_xy", Ref("z_x") * Ref("z_y"), kind="column")
    yield _by("sum_z_xy", total(Ref("z_xy")), kind="total")
    yield _by("r", Ref("sum_z_xy") / (N - 1))


def _variation() -> Iterator[Alternative]:
    """The analysis of variance, and the short cuts to the squared residuals' sum."""
    xy, yy, explained = Ref("sum_xy_dev"), Ref("sum_y2_dev"), Ref("sum_fitted2_dev")
    yield _by("fitted_dev", Ref("fitted") - Ref("mean_y"), kind="column")
    yield _by("fitted2_dev", Ref("fitted_dev") ** 2, kind="column")
    routes = total(Ref("fitted2_dev")), SLOPE * xy, xy**2 / Ref("sum_x2_dev"), SLOPE**2 * Ref("sum_x2_dev"), yy - SSE
    yield _by(explained.id, *routes, name="Sum of squares that the line explains", kind="total")
    short_cut = Ref("sum_y2") - INTERCEPT * Ref("sum_y") - SLOPE * Ref("sum_xy")
    yield _by("sse", yy - SLOPE * xy, short_cut, yy * (1 - R2), yy - explained, yy - xy**2 / Ref("sum_x2_dev"))
    yield _by(yy.id, explained + SSE)
    yield _by("r_squared", explained / yy)
    yield _by("adjusted_r_squared", 1 - (1 - R2) * (N - 1) / DEGREES, name="Adjusted r squared")
    ratios = explained / Ref("residual_variance"), Ref("t") ** 2, R2 / (1 - R2) * DEGREES
    yield _by("f", *ratios, name="F statistic", symbol=Letter("F"))


def _errors() -> Iterator[Alternative]:
    variance, xx = Ref("residual_variance"), Ref("sum_x2_dev")
    yield _by("slope_variance", variance / xx, N * variance / Ref("d_x"), name="Variance of the slope")
    yield _by("intercept_variance", variance * Ref("sum_x2") / Ref("d_x"), name="Variance of the intercept")
    yield _by("slope_error", sqrt(Ref("slope_variance")), call("abs", SLOPE) * sqrt((1 / R2 - 1) / (N - 2)))
    yield _by(
        "intercept_error",
        SLOPE_ERROR * sqrt(Ref("sum_x2") / N),
        SCATTER * sqrt(Ref("sum_x2") / (N * xx)),
        sqrt(Ref("intercept_variance")),
    )
    yield _by("t", R * sqrt((N - 2) / (1 - R**2)), R * sqrt((N - 2) / (1 - R2)), R * sqrt(N - 2) / sqrt(1 - R2))


def _inference(through_origin: bool, weighted: bool) -> Iterator[Alternative]:
    yield Alternative("r_squared_percent", (100 * R2,), "r squared", Letter("r²"), "result", "r_squared")
    yield Alternative("r_percent", (100 * R,), "Correlation", Letter("r"), "result", "r")
    yield Alternative("t_size", (call("abs", Ref("t")),), "t statistic", call("abs", Letter("t")), "result", "t")
    for id in ("slope",) if through_origin else ("slope", "intercept"):
        margin = Ref(f"{id}_margin")
        yield _by(margin.id, Ref("critical_value") * Ref(f"{id}_error"), name=f"Margin of the {id}'s interval")
        yield _by(f"{id}_two_errors", 2 * Ref(f"{id}_error"), name=f"Twice the {id}'s error")
        yield _by(f"{id}_low", Ref(id) - margin)
        yield _by(f"{id}_high", Ref(id) + margin)
    if not (through_origin or weighted):
        yield _by("intercept_t", INTERCEPT / Ref("intercept_error"), name="t statistic of the intercept")
        yield _by("intercept_p", call("t_tail", Ref("intercept_t"), DEGREES), name="p-value of the intercept")
