"""The sensitivity panel: claims down, settings across."""

from matplotlib.patches import Patch, Rectangle

from leafwave.report import style
from leafwave.report.verdicts import claim_labels
from leafwave.study.engine.store import load_table

_LOOKS = {
    "holds": ("#BFE3F7", "✓"),
    "partly": ("#FBE7B2", "~"),
    "does not hold": ("#F2A477", "✗"),
    "inconclusive": ("#E4E4E4", "?"),
}


def plot_sensitivity(verdicts: str, figure: list[str]) -> None:
    rows = load_table(verdicts)
    rows["claim"] = claim_labels(rows)
    claims, variants = list(rows["claim"].unique()), list(rows["variant"].unique())
    configured = rows[rows["variant"] == variants[0]].set_index("claim")["verdict"]
    drawing = style.figure(0.33 * len(claims) + 1.6, 1.4 * style.PAGE_WIDTH)
    axes = drawing.add_subplot(xlim=(-0.5, len(variants) - 0.5), ylim=(len(claims) - 0.5, -0.5))
    for row in rows.itertuples():
        x, y = variants.index(row.variant), claims.index(row.claim)
        colour, mark = _LOOKS[row.verdict]
        edge = "none" if row.verdict == configured.get(row.claim) else "black"
        axes.add_patch(
            Rectangle((x - 0.46, y - 0.44), 0.92, 0.88, facecolor=colour, edgecolor=edge)
        )
        axes.text(
            x, y, f"{mark}\n{row.cases.replace(' of ', '/')}", ha="center", va="center", size=6.5
        )
    axes.set_xticks(range(len(variants)), variants, rotation=35, ha="left", rotation_mode="anchor")
    axes.set_yticks(range(len(claims)), claims)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set_frame_on(False)
    axes.hlines(
        [y + 0.5 for y in range(len(claims))], -0.5, len(variants), "#E5E5E5", linewidth=0.5
    )
    keys = [
        Patch(facecolor=colour, label=f"{mark} {name}") for name, (colour, mark) in _LOOKS.items()
    ]
    keys.append(Patch(facecolor="white", edgecolor="black", label="verdict changes"))
    drawing.legend(handles=keys, loc="outside lower right", ncols=5)
    style.save(drawing, figure)
