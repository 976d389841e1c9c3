"""Which features of the leaves teach the network most."""

from io import StringIO

import pandas as pd
from matplotlib.axes import Axes

from leafwave.report import style
from leafwave.study.engine.store import save_text

_LABELS = {
    "shapes": "Varied shapes",
    "clusters": "Clusters",
    "contrast": "Mostly faint edges",
    "shading": "Shading",
    "shadows": "Shadows",
    "texture": "Irregular texture",
    "patterns": "Repeating patterns",
    "blur": "Blur",
    "grain": "Grain",
    "everything": "All of them",
    "nothing": "None: another seed",
}


def plot_leafnet_ablation(
    findings: str, figure: list[str], table: str, csv: str, shipped: bool
) -> None:
    """`csv` is the table's text, which is the run's own unless `shipped`."""
    save_text(table, csv)
    rows = pd.read_csv(StringIO(csv))
    plain, rich = (rows[rows["leaves"] == leaves] for leaves in ("plain", "rich"))
    added, removed = _changes(plain), _changes(rich)
    ranked = added.mean().sort_values(ascending=False)
    order = [*ranked.index, "everything", "nothing"]

    drawing = style.figure(3.7)
    left, right = drawing.subplots(1, 2, sharey=True)
    left.set_title(f"(a) Added to plain leaves, {plain['steps'].iloc[0]} steps")
    right.set_title(f"(b) Taken from rich leaves, {rich['steps'].iloc[0]} steps")
    for axes, changes in ((left, added), (right, removed)):
        _draw_changes(axes, changes, order)
        axes.set_xlabel(f"Change in PSNR at σ = {rows['sigma'][0]:g} (dB)")
    left.set_yticks(range(len(order)), [_LABELS[name] for name in order])
    left.invert_yaxis()
    right.legend(loc="upper left")
    origin = "The table that ships with the weights" if shipped else "This study's own table"
    drawing.suptitle(origin, x=0.01, ha="left", size="small", color=style.GREY)
    style.save(drawing, figure)

    gains = [f"{_LABELS[name].lower()} ({gain:+.2f} dB)" for name, gain in ranked[:3].items()]
    losses = -removed.mean()
    save_text(
        findings,
        f"From {origin.lower()}: "
        f"rich leaves gain {losses['everything']:.2f} dB over plain ones. Alone, the features "
        f"that add most are {', '.join(gains)}. Taking any one away from the rest costs at most "
        f"{losses[ranked.index].max():.2f} dB; another seed moves the mean by "
        f"{abs(losses['nothing']):.2f} dB.\n",
    )


def _changes(rows: pd.DataFrame) -> pd.DataFrame:
    """PSNR, by image and switched feature, less that of the first run with nothing switched."""
    is_reference = (rows["switched"] == "nothing") & (rows["seed"] == rows["seed"].min())
    scores = rows[~is_reference].pivot(index="image", columns="switched", values="psnr")
    return scores.sub(rows[is_reference].set_index("image")["psnr"], axis=0)


def _draw_changes(axes: Axes, changes: pd.DataFrame, order: list[str]) -> None:
    places, means = [order.index(name) for name in changes], changes.mean()
    axes.barh(places, means, 0.6, color=style.SKY, label=f"Mean of {len(changes)}")
    axes.plot(changes.to_numpy().ravel(), places * len(changes), "k.", label="One photograph")
    axes.axvline(0, color=style.GREY, linewidth=0.8)
    for place, mean in zip(places, means, strict=True):
        text = f"{mean:+z.2f}".replace("-", "−")
        axes.text(1.02, place, text, va="center", transform=axes.get_yaxis_transform())
