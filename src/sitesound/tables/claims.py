"""The claims of the paper's section 4.2, in our words, each with what a run found."""

import math
from collections.abc import Iterator

import pandas as pd

from sitesound.evaluation.comparison import mean_table
from sitesound.evaluation.scores import LEVEL
from sitesound.names import name_key

HOLDS = "holds"
REVERSED = "reversed"
FAILS = "does not hold"
UNCLEAR = "unclear"
UNTESTED = ("not tested", "This run lacks the data or the methods.")
PAPERS = "cluster_histogram"
FILTERED = "svm_filtered"
CLAIMED_RECALL = 0.75

Finding = tuple[str, str]  # A verdict, and the figures behind it.


def claims(accuracy: pd.DataFrame, comparison: pd.DataFrame, pauses: pd.DataFrame | None) -> pd.DataFrame:
    """From the tables accuracy.csv, comparison.csv and, for simulated machines, pauses.csv."""
    rows = [(claim, *finding) for claim, finding in _findings(accuracy, comparison, pauses)]
    return pd.DataFrame(rows, columns=["Claim", "Verdict", "This run"])


def _findings(
    accuracy: pd.DataFrame, comparison: pd.DataFrame, pauses: pd.DataFrame | None
) -> Iterator[tuple[str, Finding]]:
    synthetic = accuracy[accuracy["origin"] == "synthetic"]
    machines = accuracy[accuracy["origin"] != "synthetic"]
    is_synthetic = comparison["origin"] == "synthetic"
    yield "On synthetic data, the histogram far outdoes the filtered SVM.", _lead(comparison[is_synthetic])
    yield "On machines, it is better overall than the filtered SVM.", _lead(comparison[~is_synthetic])
    yield "It scores over 75% on each machine's major and minor activity.", _every_activity(machines)
    yield "The filtered SVM does better on machines than on synthetic data.", _gain(machines, synthetic)
    yield "The filtered SVM fails mainly on minor activities.", _minor_failures(machines, pauses)


def _verdict(support: float) -> str:
    """`support` is above 0 where the run agrees with the paper."""
    if not support:
        return UNCLEAR
    return HOLDS if support > 0 else REVERSED


def _lead(comparison: pd.DataFrame) -> Finding:
    for row in comparison.itertuples():
        if {row.method_a, row.method_b} == {PAPERS, FILTERED}:
            sign = 1 if row.method_a == PAPERS else -1
            lead = 100 * sign * row.difference
            low, high = sorted([100 * sign * row.ci_low, 100 * sign * row.ci_high])
            verdict = _verdict(lead) if row.p_value < 1 - LEVEL else UNCLEAR
            return verdict, f"The difference is {lead:+.1f} points (95% interval {low:+.1f} to {high:+.1f})."
    return UNTESTED


def _major_and_minor(machines: pd.DataFrame, method: str) -> pd.DataFrame:
    """Recalls in those two columns, with a row for each machine that has both."""
    own = machines[machines["method"] == method]
    recalls = own.assign(activity=own["activity"].map(name_key))
    table = recalls.pivot(index="machine", columns="activity", values="accuracy")
    return table.reindex(columns=["major", "minor"]).dropna()


def _every_activity(machines: pd.DataFrame) -> Finding:
    recalls = _major_and_minor(machines, PAPERS)
    if recalls.empty:
        return UNTESTED
    passes = (recalls > CLAIMED_RECALL).all(axis=1)
    means = f"{recalls['major'].mean():.1%} on major and {recalls['minor'].mean():.1%} on minor"
    found = f"It does on {passes.sum()} of {len(passes)} machines, with a mean of {means}."
    return HOLDS if passes.all() else FAILS, found


def _gain(machines: pd.DataFrame, synthetic: pd.DataFrame) -> Finding:
    if not all(FILTERED in set(rows["method"]) for rows in (machines, synthetic)):
        return UNTESTED
    on_machines, on_synthetic = (
        mean_table(rows).set_index("method").loc[FILTERED] for rows in (machines, synthetic)
    )
    gain = on_machines["accuracy"] - on_synthetic["accuracy"]
    higher, lower = (on_machines, on_synthetic) if gain > 0 else (on_synthetic, on_machines)
    doubt = math.hypot(higher["accuracy"] - higher["ci_low"], lower["ci_high"] - lower["accuracy"])
    found = f"It scores {on_machines['accuracy']:.1%} on machines"
    found += f" and {on_synthetic['accuracy']:.1%} on synthetic data."
    if set(machines["origin"]) == {"simulated"}:
        found += (
            " The paper puts its gain down to backgrounds that go with the labels. Simulated ones do not."
        )
    return _verdict(gain) if abs(gain) > doubt else UNCLEAR, found


def _minor_failures(machines: pd.DataFrame, pauses: pd.DataFrame | None) -> Finding:
    recalls = _major_and_minor(machines, FILTERED)
    if recalls.empty:
        return UNTESTED
    n_minor = (recalls["minor"] < recalls["major"]).sum()
    n_major = (recalls["major"] < recalls["minor"]).sum()
    verdict = _verdict(n_minor - n_major)
    found = f"It is worse on minor for {n_minor} of {len(recalls)} machines, and on major for {n_major}."
    return verdict, found if pauses is None else f"{found} {_cause(recalls, pauses)}".strip()


def _cause(recalls: pd.DataFrame, pauses: pd.DataFrame) -> str:
    measured = pauses.assign(distance=pd.to_numeric(pauses["distance_from_pauses"])).dropna()
    shares = measured.pivot(index="machine", columns="activity", values="share_of_pauses")
    distances = measured.pivot(index="machine", columns="activity", values="distance")
    if shares.empty:  # These machines never pause.
        return ""
    taker = shares.idxmax(axis=1)
    n_nearer = (taker == distances.idxmin(axis=1)).sum()
    in_training = measured.pivot(index="machine", columns="activity", values="pause_in_training")
    n_more_pause = (taker == in_training.idxmax(axis=1)).sum()
    n_other_fails = (taker != recalls.loc[taker.index].idxmin(axis=1)).sum()
    return (
        f"Pauses sound alike under both labels. It gives {shares.max(axis=1).mean():.0%} of them to one "
        f"activity, and on {n_other_fails} of {len(taker)} machines the other scores worse. The one that "
        f"gets them sounds more like a pause on {n_nearer}, and trained on more pause on {n_more_pause}."
    )
