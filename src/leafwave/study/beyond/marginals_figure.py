"""The figure on the true marginals, with its findings."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from leafwave.report.style import BLUE, GREEN, GREY, RED, SKY, legend_below, panels, plain, save
from leafwave.study.engine.store import Arrays, load_arrays, load_table, save_text

_DENOISERS = {
    "sdl": ("paper's MAP rule", RED, "s"),
    "sdl-posterior, local=False": ("posterior mean, one prior a band", SKY, "^"),
    "sdl-posterior": ("posterior mean, local priors", BLUE, "o"),
}
_SHOWN_LEVELS = (1, 3)
_SHOWN_ALPHAS = {2.5: GREEN, 2.8: BLUE}
# Magnitudes in standard deviations, at which laws of different contrast are compared.
_STANDARD = np.linspace(0.05, 10, 400)


def plot_marginals(laws: str, scores: str, figure: list[str], findings: str) -> None:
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
    save(drawing, figure)
    save_text(findings, _marginal_findings(saved, gains, table["sigma"].iloc[0]))


def _standardised(saved: Arrays, family: str, level: int) -> np.ndarray:
    """P(|w| > t standard deviations) at each t of _STANDARD, one law a row."""
    m, laws = saved["magnitudes"], saved[family][:, level - 1]
    deviations = np.sqrt(np.trapezoid(2 * m * laws, m))
    return np.array([np.interp(_STANDARD * s, m, p) for p, s in zip(laws, deviations, strict=True)])


def _draw_laws(axes: Axes, saved: Arrays, level: int) -> None:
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


def _draw_rules(axes: Axes, saved: Arrays) -> None:
    x = saved["x"]
    axes.plot(x, x, ":", color=GREY, label="identity")
    axes.plot(x, saved["map"], "--", color=RED, label="MAP under eq. 4")
    axes.plot(x, saved["posterior_mean"], color=BLUE, label="posterior mean, true law")
    axes.set_title("(c) Rules at α = {alpha}, level {level}, σ = {sigma} M".format(**saved.about))
    axes.set(xlabel="Noisy coefficient (grey ranges M)", ylabel="Estimate (grey ranges M)")
    axes.legend(loc="upper left", fontsize="small")


def _draw_gains(axes: Axes, gains: pd.DataFrame, sigma: float) -> None:
    rows = pd.concat([gains, gains.mean().to_frame("mean").T])[::-1]
    names = [plain(name) for name in rows.index]
    axes.axvline(0, color="black", lw=0.6)
    axes.axhline(0.5, color=GREY, lw=0.4)
    for method, (label, colour, marker) in _DENOISERS.items():
        axes.plot(rows[method], names, marker, color=colour, label=label)
    axes.set(title=f"(d) Photographs at σ = {sigma:g}", xlabel="PSNR above BayesShrink (dB)")
    legend_below(axes)


def _marginal_findings(saved: Arrays, gains: pd.DataFrame, sigma: float) -> str:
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
        f"σ = {sigma:g}, sdl-posterior is {mean['sdl-posterior']:+.2f} dB from BayesShrink; "
        f"its settings "
        f"were tuned on these photographs. With one prior a band, which uses the marginal alone, "
        f"it is {mean['sdl-posterior, local=False']:+.2f} dB, and the paper's MAP rule is "
        f"{mean['sdl']:+.2f} dB.\n"
    )
