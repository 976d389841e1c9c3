"""The figure on the estimator's bias, with its findings."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from leafwave.report.style import BLUE, GREEN, ORANGE, PURPLE, RED, SKY, legend_below, panels, save
from leafwave.study.engine.store import load_table, save_text

_CAUSES = {
    "r_min": ("smallest radius", PURPLE, "////"),
    "r_max": ("largest radius", ORANGE, ""),
    "saturation": ("higher orders of eq. 2", GREEN, "...."),
    "pixels": ("pixel sampling", SKY, ""),
}


def plot_bias(estimates: str, causes: str, figure: list[str], findings: str) -> None:
    found, explained = load_table(estimates), load_table(causes).set_index("alpha")
    errors = found[["paper", "calibrated"]].sub(found["alpha"], axis=0).set_index(found["alpha"])
    covered = found["alpha"].between(found["low"], found["high"])
    drawing, (left, right) = panels(2, 2, 3.1)
    _draw_errors(left, errors)
    _draw_causes(right, explained, errors["paper"].groupby("alpha").median())
    save(drawing, figure)
    save_text(findings, _bias_findings(found.iloc[0], errors, covered.mean(), explained))


def _draw_errors(axes: Axes, errors: pd.DataFrame) -> None:
    axes.axhline(0, color="black", lw=0.6)
    for name, colour, marker, shift in (
        ("paper", RED, "s", -0.012),
        ("calibrated", BLUE, "o", 0.012),
    ):
        spread = errors[name].groupby("alpha").quantile(np.array([0.05, 0.25, 0.5, 0.75, 0.95]))
        low, lower, median, upper, high = spread.unstack().to_numpy().T
        x = errors.index.unique().to_numpy() + shift
        axes.vlines(x, low, high, colour, lw=0.8)
        axes.vlines(x, lower, upper, colour, lw=3)
        axes.plot(x, median, marker, color=colour, mfc="white", ms=5, label=name)
    axes.set(title="(a) Error of each estimator", xlabel="True α", ylabel="Estimated α − true α")
    legend_below(axes)


def _draw_causes(axes: Axes, explained: pd.DataFrame, simulated: pd.Series) -> None:
    axes.axhline(0, color="black", lw=0.6)
    above, below = np.zeros((2, len(explained)))
    for cause, (label, colour, hatch) in _CAUSES.items():
        step = explained[cause].to_numpy()
        base = np.where(step > 0, above, below)
        axes.bar(
            explained.index, step, 0.06, base, color=colour, hatch=hatch, ec="white", label=label
        )
        above, below = above + np.maximum(step, 0), below + np.minimum(step, 0)
    axes.plot(explained.sum(axis=1), "k.-", label="sum of the four")
    axes.plot(simulated, "s", color=RED, mfc="white", ms=5, label="median in simulations")
    axes.use_sticky_edges = False
    axes.set(title="(b) Causes of the paper's bias", xlabel="True α", ylabel="Bias of α")
    legend_below(axes)


def _bias_findings(
    setting: pd.Series, errors: pd.DataFrame, coverage: float, explained: pd.DataFrame
) -> str:
    worst = errors.groupby("alpha").median().abs().max()
    rmse = (errors**2).mean() ** 0.5
    causes = ", ".join(
        f"{_CAUSES[cause][0]} {steps.iloc[0]:+.3f} and {steps.iloc[-1]:+.3f}"
        for cause, steps in explained.items()
    )
    return (
        f"On {len(errors)} simulations of side {setting['size']:g} at σ = {setting['sigma']:g}, "
        f"the calibrated estimator's median bias is at most {worst['calibrated']:.3f} at any α "
        f"(the paper's estimator: {worst['paper']:.3f}), its RMSE is {rmse['calibrated']:.3f} "
        f"({rmse['paper']:.3f}), and its 90% interval covers {coverage:.1%}. "
        f"At α = {explained.index[0]:g} and {explained.index[-1]:g}, the paper's bias divides "
        f"into {causes}.\n"
    )
