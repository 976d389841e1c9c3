"""The figures on the estimator's bias and on the true marginals, with their findings."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from leafwave.report.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, panels, plain, save
from leafwave.study.store import load_arrays, load_table, save_text

_TARGET_SETTING = {"size": 1024, "r_min": 1, "r_max": 2048}
_MOST_BIAS, _MOST_RMSE, _COVERAGE, _LEAST_GAIN = 0.03, 0.075, (0.85, 0.95), 0.35
_CAUSES = {
    "r_min": ("smallest radius", PURPLE, "////"),
    "r_max": ("largest radius", ORANGE, ""),
    "saturation": ("higher orders of eq. 2", GREEN, "...."),
    "pixels": ("pixel sampling", SKY, ""),
}
_DENOISERS = {
    "sdl": ("paper's MAP rule", RED, "s"),
    "sdl-posterior, local=False": ("posterior mean, one prior a band", SKY, "^"),
    "sdl-posterior": ("posterior mean, local priors", BLUE, "o"),
}
_SHOWN_LEVELS = (1, 3)
_SHOWN_ALPHAS = {2.5: GREEN, 2.8: BLUE}
# Magnitudes in standard deviations, at which laws of different contrast are compared.
_STANDARD = np.linspace(0.05, 10, 400)


def plot_bias(estimates: str, causes: str, png: str, findings: str) -> None:
    found, explained = load_table(estimates), load_table(causes).set_index("alpha")
    errors = found[["paper", "calibrated"]].sub(found["alpha"], axis=0).set_index(found["alpha"])
    covered = found["alpha"].between(found["low"], found["high"])
    drawing, (left, right) = panels(2, 2, 3.1)
    _draw_errors(left, errors)
    _draw_causes(right, explained, errors["paper"].groupby("alpha").median())
    save(drawing, png)
    save_text(findings, _bias_findings(found.iloc[0], errors, covered.mean(), explained))


def _draw_errors(axes: Axes, errors: pd.DataFrame) -> None:
    axes.axhspan(-_MOST_BIAS, _MOST_BIAS, color="0.9", lw=0, label="target for the median")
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
    _legend_below(axes)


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
    _legend_below(axes)


def _bias_findings(
    setting: pd.Series, errors: pd.DataFrame, coverage: float, explained: pd.DataFrame
) -> str:
    worst = errors.groupby("alpha").median().abs().max()
    rmse = (errors**2).mean() ** 0.5
    checks = {
        f"median bias within {_MOST_BIAS}": worst["calibrated"] <= _MOST_BIAS,
        f"RMSE at most {_MOST_RMSE}": rmse["calibrated"] <= _MOST_RMSE,
        "coverage of {:.0%} to {:.0%}".format(*_COVERAGE): _COVERAGE[0] <= coverage <= _COVERAGE[1],
    }
    if all(setting[key] == value for key, value in _TARGET_SETTING.items()):
        verdict = "Targets: " + "; ".join(f"{name}, {_met(met)}" for name, met in checks.items())
    else:
        verdict = "The targets are for side {size} and radii {r_min} to {r_max}, so none is judged"
        verdict = verdict.format(**_TARGET_SETTING)
    causes = ", ".join(
        f"{_CAUSES[cause][0]} {steps.iloc[0]:+.3f} and {steps.iloc[-1]:+.3f}"
        for cause, steps in explained.items()
    )
    return (
        f"On {len(errors)} simulations of side {setting['size']:g} at σ = {setting['sigma']:g}, "
        f"the calibrated estimator's median bias is at most {worst['calibrated']:.3f} at any α "
        f"(the paper's estimator: {worst['paper']:.3f}), its RMSE is {rmse['calibrated']:.3f} "
        f"({rmse['paper']:.3f}), and its 90% interval covers {coverage:.1%}. {verdict}. "
        f"At α = {explained.index[0]:g} and {explained.index[-1]:g}, the paper's bias divides "
        f"into {causes}.\n"
    )


def plot_marginals(laws: str, scores: str, png: str, findings: str) -> None:
    saved, table = load_arrays(laws), load_table(scores)
    psnr = table.pivot(index="image", columns="method", values="psnr")
    gains = psnr.sub(psnr["bayesshrink"], axis=0)
    drawing, axes = panels(4, 2, 2.8)
    for panel, letter, level in zip(axes, "ab", _SHOWN_LEVELS, strict=False):
        _draw_laws(panel, saved, level)
        panel.set_title(f"({letter}) Level {level}" + ", the finest" * (level == 1))
    axes[0].legend(loc="upper right", fontsize="small")
    _draw_rules(axes[2], saved)
    _draw_gains(axes[3], gains, table["sigma"].iloc[0])
    save(drawing, png)
    save_text(findings, _marginal_findings(saved, gains, table["sigma"].iloc[0]))


def _standardised(saved: dict[str, Any], family: str, level: int) -> np.ndarray:
    """P(|w| > t standard deviations) at each t of _STANDARD, one law a row."""
    m, laws = saved["magnitudes"], saved[family][:, level - 1]
    deviations = np.sqrt(np.trapezoid(2 * m * laws, m))
    return np.array([np.interp(_STANDARD * s, m, p) for p, s in zip(laws, deviations, strict=True)])


def _draw_laws(axes: Axes, saved: dict[str, Any], level: int) -> None:
    lines = axes.plot(_STANDARD, _standardised(saved, "photographs", level).T, color="0.72", lw=0.7)
    lines[0].set_label("photographs")
    for alpha, colour in _SHOWN_ALPHAS.items():
        row = saved["alphas"].tolist().index(alpha)
        width = 2.0 if colour == BLUE else 1.1
        for family, name, dashes in (("simulated", "true", "-"), ("mixture", "eq. 4", "--")):
            law = _standardised(saved, family, level)[row]
            axes.plot(_STANDARD, law, dashes, color=colour, lw=width, label=f"{name}, α = {alpha}")
    axes.set(yscale="log", ylim=(1e-4, 1), xlim=(0, _STANDARD[-1]))
    axes.set(xlabel="t (standard deviations)", ylabel="Share of coefficients with |w| > t")


def _draw_rules(axes: Axes, saved: dict[str, Any]) -> None:
    x = saved["x"]
    axes.plot(x, x, ":", color=GREY, label="identity")
    axes.plot(x, saved["map"], "--", color=RED, label="MAP under eq. 4")
    axes.plot(x, saved["posterior_mean"], color=BLUE, label="posterior mean, true law")
    axes.set_title(
        "(c) Rules at α = {alpha}, level {level}, σ = {sigma} M".format(**saved["about"])
    )
    axes.set(xlabel="Noisy coefficient (grey ranges M)", ylabel="Estimate (grey ranges M)")
    axes.legend(loc="upper left", fontsize="small")


def _draw_gains(axes: Axes, gains: pd.DataFrame, sigma: float) -> None:
    rows = pd.concat([gains, gains.mean().to_frame("mean").T])[::-1]
    names = [plain(name) for name in rows.index]
    axes.axvline(0, color="black", lw=0.6)
    axes.axhline(0.5, color=GREY, lw=0.4)
    for method, (label, colour, marker) in _DENOISERS.items():
        axes.plot(rows[method], names, marker, color=colour, label=label)
    axes.vlines(_LEAST_GAIN, -0.5, 0.5, "black", ":", label="target for the mean")
    axes.set(title=f"(d) Photographs at σ = {sigma:g}", xlabel="PSNR above BayesShrink (dB)")
    _legend_below(axes)


def _marginal_findings(saved: dict[str, Any], gains: pd.DataFrame, sigma: float) -> str:
    def distance(family: str) -> float:
        """Kolmogorov's, from a photograph to the family's nearest law, on average."""
        gaps = [
            _standardised(saved, family, level)
            - _standardised(saved, "photographs", level)[:, None]
            for level in _SHOWN_LEVELS
        ]
        return float(np.abs(gaps).max(axis=-1).min(axis=-1).mean())

    mean = gains.mean()
    return (
        f"At equal variance and the best α of the table, the law of a photograph's coefficients is "
        f"at a mean Kolmogorov distance of {distance('simulated'):.2f} from the true marginal and "
        f"{distance('mixture'):.2f} from the paper's mixture. On {len(gains)} free photographs at "
        f"σ = {sigma:g}, sdl-posterior is {mean['sdl-posterior']:+.2f} dB from BayesShrink "
        f"(target {_LEAST_GAIN:+}, {_met(mean['sdl-posterior'] >= _LEAST_GAIN)}); its settings "
        f"were tuned on these photographs. With one prior a band, which uses the marginal alone, "
        f"it is {mean['sdl-posterior, local=False']:+.2f} dB, and the paper's MAP rule is "
        f"{mean['sdl']:+.2f} dB.\n"
    )


def _legend_below(axes: Axes) -> None:
    axes.legend(loc="upper center", bbox_to_anchor=(0.45, -0.19), ncols=2, fontsize="small")


def _met(met: bool) -> str:
    return "met" if met else "missed"
