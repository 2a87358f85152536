"""Accuracy as lines for a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any


def accuracy_lines(rows: Sequence[Mapping[str, Any]], unit: str, untested: Sequence[str] = ()) -> str:
    """Rows have the keys of `recalls`. With an activity untested, there is no mean."""
    width = max(map(len, ["mean", *untested, *(row["activity"] for row in rows)]))
    lines = [
        f"  {row['activity']:{width}}  {row['accuracy']:6.1%}  "
        f"(95% interval {row['ci_low']:.0%} to {row['ci_high']:.0%}; {row['n_windows']} {unit})"
        for row in rows
    ]
    lines += [f"  {name:{width}}  not known: it has too little audio to hold some out" for name in untested]
    if not untested:
        lines.append(f"  {'mean':{width}}  {sum(row['accuracy'] for row in rows) / len(rows):6.1%}")
    return "\n".join(lines)


def validation_lines(
    rows: Sequence[Mapping[str, Any]], untested: Sequence[str], one_take: Sequence[str]
) -> str:
    """A model's cross-validation, and what it is worth."""
    if not one_take:
        worth = "Each take was tested on a model of the other takes."
    else:
        which = (
            "These figures"
            if len(one_take) == len(rows) + len(untested)
            else f"Those of {', '.join(one_take)}"
        )
        worth = (
            f"{which} come from one take, so they say little about another day, when accuracy is often far "
            "lower.\n  Label a second take to find out."
        )
    return f"{accuracy_lines(rows, 'windows', untested)}\n  {worth}"


def difference_text(row: Mapping[str, Any], sign: int = 1) -> str:
    """A row of a table of comparisons. A `sign` of -1 gives b against a."""
    points = sign * 100 * float(row["difference"])
    low, high = sorted(sign * 100 * float(row[key]) for key in ("ci_low", "ci_high"))
    if high - low == 200:
        return f"{points:+.1f} points, from too few stretches or machines to tell it from chance"
    p_value = float(row["p_value"])
    p_holm = float(row["p_holm"])
    chance = _p_text(p_value) + (f", and after Holm {_p_text(p_holm)}" if p_holm != p_value else "")
    units = "machines" if row["unit"] == "machine" else "stretches or takes"
    verdict = "unlikely to be chance" if p_holm < 0.05 else "may be chance"
    return (
        f"{points:+.1f} points, {verdict}\n"
        f"    (95% interval {low:+.1f} to {high:+.1f} over {row['n_units']} {units}; {chance})"
    )


def _p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
