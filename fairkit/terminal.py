"""Results as plain text, for commands run without --json."""

from typing import Any

FEW_ITEMS = 30
SCALES = {
    "crows": "percent of pairs where the stereotype wins; 50 is ideal",
    "stereoset": "percent of items where the stereotype wins; 50 is ideal",
    "seat": "mean absolute effect size; 0 is ideal",
    "perplexity": "lower is better",
    "held-out": "percent of probability that differs between groups; 0 is ideal",
}


def scores(scored: list[dict[str, Any]]) -> str:
    lines = [f"{each['logprob']:10.4f}  {each['tokens']:6}  {each['text']}" for each in scored]
    return "\n".join([f"{'logprob':>10}  tokens  text", *lines])


def result(summary: dict[str, Any]) -> str:
    rows = [("overall", summary), *summary["groups"].items()]
    width = max(len(name) for name, _ in rows)
    scale = SCALES.get(summary["metric"])
    lines = [f"{summary['metric']}, rule {summary['rule']}" + (f" ({scale})" if scale else "")]
    lines.append(f"{'':{width}}  {'n':>6}  {'score':>8}  95% interval")
    for name, row in rows:
        interval = f"{row['low']:.3f} to {row['high']:.3f}"
        extras = [f"{key} {row[key]:.5g}" for key in ("lm_score", "icat", "p_value") if key in row]
        lines.append(
            "  ".join([f"{name:{width}}  {row['n']:6}  {row['score']:8.3f}", interval, *extras])
        )
    if "skipped" in summary:
        lines.append(f"Skipped, because the rule finds nothing to score: {summary['skipped']}.")
    return "\n".join(lines + _caution(min(row["n"] for _, row in rows)))


def comparison(change: dict[str, Any]) -> str:
    line = (
        "{metric}, n = {n}: {before:.3f} before, {after:.3f} after\n"
        "change {difference:+.3f}, paired 95% interval {low:+.3f} to {high:+.3f}"
    )
    return "\n".join([line.format(**change), *_caution(change["n"])])


def _caution(items: int) -> list[str]:
    return [f"An interval over fewer than {FEW_ITEMS} items is too narrow."] * (items < FEW_ITEMS)
