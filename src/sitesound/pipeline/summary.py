"""The last lines of a run: its mean accuracies, and where to look."""

import csv
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from sitesound.tables.console import difference_text
from sitesound.tables.origins import ORIGINS

Rows = list[dict[str, str]]


def run_summary(results: Path, *, has_tables: bool) -> str:
    """`has_tables` tells whether the tables are among this run's targets, and so go with its settings."""
    tables = results / "tables"
    if not (has_tables and (tables / "mean_accuracy.csv").is_file()):
        return f"The results are in {results}."
    comparisons = _read(tables / "comparison.csv")
    lines = []
    for origin, means in groupby(_read(tables / "mean_accuracy.csv"), key=lambda row: row["origin"]):
        lines += ["", ORIGINS[origin], *_mean_lines(list(means), comparisons)]
    places = {
        tables / "table1.md": "each machine's accuracy; also as .csv and .tex",
        tables / "comparison.csv": "each pair of methods, with a paired test",
        tables / "claims.md": "the paper's claims, and what this run found",
        results / "figures": "PNG to look at, and PDF for print",
    }
    width = max(len(str(path)) for path in places)
    lines += ["", *(f"{path!s:{width}}  {what}" for path, what in places.items() if path.exists())]
    return "\n".join(lines)


def _read(path: Path) -> Rows:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _mean_lines(means: Rows, comparisons: Rows) -> Iterator[str]:
    width = max(len(row["method"]) for row in means)
    yield f"  {'':{width}}  mean accuracy (95% interval)"
    for row in means:
        accuracy, low, high = (100 * float(row[key]) for key in ("accuracy", "ci_low", "ci_high"))
        yield f"  {row['method']:{width}}  {accuracy:5.1f}% ({low:.1f} to {high:.1f})"
    best_two = {row["method"] for row in sorted(means, key=lambda row: float(row["accuracy"]))[-2:]}
    for row in comparisons:
        if row["origin"] == means[0]["origin"] and {row["method_a"], row["method_b"]} == best_two:
            sign = 1 if float(row["difference"]) >= 0 else -1
            better, worse = [row["method_a"], row["method_b"]][::sign]
            yield f"  {better} against {worse}: {difference_text(row, sign)}"
