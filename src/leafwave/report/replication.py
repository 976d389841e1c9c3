"""The write-up. Its prose gives the method; every result in it comes from the run's tables."""

from pathlib import Path

from leafwave.report.documents import claim_rows, render
from leafwave.report.tables import Block, as_markdown, escape_markdown, score_blocks
from leafwave.study.store import load_about, load_table, save_text

TEMPLATE = Path(__file__).parent / "templates/replication.md"


def write_replication(
    claims: str, metrics: str, scores: str, verdicts: list[str], fits: str, markdown: str
) -> None:
    rows, trials = claim_rows(claims), load_table(metrics)
    header = ["Claim", "Verdict", "Cases", "Our figure (95% interval)", "Rule", "Note"]
    lines = [
        [row["claim"], row["verdict"], row["cases"], _figure(row), row["rule"], row["note"]]
        for row in rows
    ]
    strongest = next(score_blocks(load_table(scores)))
    svm = trials[trials["method"] == "svm"]
    text = render(
        TEMPLATE,
        claims=rows,
        claims_table=as_markdown(Block("", [], header, lines)),
        scores_title=strongest.title,
        scores_table=as_markdown(strongest),
        images=", ".join(map(escape_markdown, trials["image"].unique())),
        sigmas=", ".join(f"{sigma:g}" for sigma in sorted(trials["sigma"].unique())),
        repeats=trials["repeat"].nunique(),
        widths=svm["width"].value_counts().sort_index().to_dict() if len(svm) else {},
        highpass=load_about(fits),
        showcase=escape_markdown(load_about(fits)["image"]),
        changes=[as_markdown(_changes(path)) for path in verdicts],
    )
    save_text(markdown, text)


def _figure(row: dict[str, str]) -> str:
    interval = f" ({row['interval']})" if row["interval"] else ""
    return f"{row['quantity']}: {row['figure']}{interval}" if row["figure"] else ""


def _changes(verdicts: str) -> Block:
    rows = load_table(verdicts)
    configured = rows.groupby("id")["verdict"].transform("first")
    changed = rows.assign(configured=configured)[rows["verdict"] != configured]
    lines = changed[["variant", "claim", "configured", "verdict"]].to_numpy().tolist()
    return Block("", [], ["Setting", "Claim", "As configured", "With this setting"], lines)
