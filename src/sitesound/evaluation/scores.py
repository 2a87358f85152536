"""Recall with a confidence interval, and confusion matrices, from tables of predictions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sitesound.corpus.frames import run_numbers
from sitesound.evaluation.experiment import SHARE_PREFIX
from sitesound.names import UNKNOWN, name_key

MIN_TAKES = 5  # From this many on, takes are the units of an interval, and not stretches.
LEVEL = 0.95
CONFIDENCE_EDGES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def _shares(predictions: pd.DataFrame) -> pd.DataFrame:
    """How much of each window went to each class: all to one, unless the method labels single frames."""
    columns = [name for name in predictions if name.startswith(SHARE_PREFIX)]
    if columns:
        return predictions[columns].fillna(0).rename(columns=lambda name: name.removeprefix(SHARE_PREFIX))
    return pd.get_dummies(predictions["predicted"], dtype=float)


def confusion(predictions: pd.DataFrame) -> pd.DataFrame:
    """Windows, or their weights, of each true class (rows) that went to each class (columns)."""
    scored = predictions[predictions["label"] != ""]
    counts = _shares(scored).mul(scored.get("weight", 1), axis=0).groupby(scored["label"]).sum()
    names = sorted({*counts.index, *counts.columns}, key=lambda name: (name == UNKNOWN, name_key(name)))
    return counts.reindex(index=[name for name in names if name in counts.index], columns=names, fill_value=0)


def clustered_interval(
    hits: np.ndarray, unit: np.ndarray, weights: np.ndarray, extra_variance: float = 0
) -> tuple[float, float]:
    """A Wilson interval for the weighted mean of `hits` (0 to 1), which are correlated inside each unit.

    The jackknife's variance between units gives an effective number of independent windows, and the units'
    sizes give the degrees of freedom. One unit says nothing about the next, so its interval is 0 to 1.
    """
    mean = float(np.average(hits, weights=weights))
    shares = np.bincount(unit, weights) / weights.sum()
    if len(shares) == 1:
        return 0.0, 1.0
    residuals = np.bincount(unit, weights * (hits - mean)) / weights.sum()
    variance = np.square(residuals / (1 - shares)).sum() * (1 - 1 / len(shares)) + extra_variance
    n_units = 1 / np.square(shares).sum()  # Kish's effective number: one long stretch outweighs short ones.
    # A few units may agree by luck. One imagined unit of the widest spread keeps that from passing as proof.
    dispersion = variance * n_units / (mean * (1 - mean)) if variance > 1e-12 else 0.0
    dispersion = ((n_units - 1) * dispersion + 1) / n_units
    n = np.clip(n_units / dispersion, 1, len(hits))
    t = stdtrit(max(1, n_units - 1), 0.5 + LEVEL / 2)
    centre = mean + t * t / (2 * n)
    half = t * np.sqrt(mean * (1 - mean) / n + (t / (2 * n)) ** 2)
    low, high = (centre + np.array([-half, half])) / (1 + t * t / n)
    return float(np.clip(low, 0, mean)), float(np.clip(high, mean, 1))


def _units(windows: pd.DataFrame) -> np.ndarray:
    """Numbers from 0 for what may be taken as independent: takes if there are enough, or else stretches."""
    if windows["take"].nunique() >= MIN_TAKES:
        return pd.factorize(windows["take"])[0]
    return run_numbers(windows)


def scored_windows(predictions: pd.DataFrame) -> pd.DataFrame:
    """The labelled rows, each with its `weight`, and the share of it that was a `hit`."""
    scored = predictions[predictions["label"] != ""]
    shares = _shares(scored).reindex(columns=scored["label"].unique(), fill_value=0.0)
    own_column = shares.columns.get_indexer(scored["label"])
    return scored.assign(
        weight=scored.get("weight", 1.0), hit=shares.to_numpy()[np.arange(len(scored)), own_column]
    )


def recalls(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row an activity: its recall averaged over seeds, a 95% interval, and its distinct test windows.

    Windows count alike, unless the table has a column `weight`.
    """
    scored = scored_windows(predictions)
    rows = []
    for activity in sorted(set(scored["label"]), key=name_key):
        own = scored[scored["label"] == activity]
        right = (own["hit"] * own["weight"]).groupby(own["seed"]).sum()
        by_seed = right / own.groupby("seed")["weight"].sum()
        seed_variance = by_seed.var() / len(by_seed) if len(by_seed) > 1 else 0
        windows = own.groupby("window")[["recording", "take", "weight", "hit"]].mean()
        low, high = clustered_interval(
            windows["hit"].to_numpy(), _units(windows), windows["weight"].to_numpy(), seed_variance
        )
        accuracy = by_seed.mean()
        rows.append((activity, accuracy, min(low, accuracy), max(high, accuracy), len(windows)))
    return pd.DataFrame(rows, columns=["activity", "accuracy", "ci_low", "ci_high", "n_windows"])


def mean_interval(scores: pd.DataFrame) -> tuple[float, float, float]:
    """The mean of independent accuracies and its interval, from their own (Zou and Donner's MOVER, 2008)."""
    mean = float(scores["accuracy"].mean())
    below = np.linalg.norm(scores["accuracy"] - scores["ci_low"]) / len(scores)
    above = np.linalg.norm(scores["ci_high"] - scores["accuracy"]) / len(scores)
    return mean, mean - float(below), mean + float(above)


def mean_intervals(predictions: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each method's predictions on one machine."""
    rows = [(method, *mean_interval(recalls(own))) for method, own in predictions.items()]
    return pd.DataFrame(rows, columns=["method", "accuracy", "ci_low", "ci_high"])


def mean_accuracy(predictions: pd.DataFrame) -> float:
    return float(recalls(predictions)["accuracy"].mean())


def reliability(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each range of confidence: its mean, the share of labels that are right, and its windows."""
    weight = predictions.get("weight", 1)
    right = predictions["label"] == predictions["predicted"]
    rows = pd.DataFrame({"confidence": predictions["confidence"] * weight, "accuracy": right * weight})
    sums = (
        rows.assign(n_windows=weight).groupby(np.digitize(predictions["confidence"], CONFIDENCE_EDGES)).sum()
    )
    return sums.assign(**{name: sums[name] / sums["n_windows"] for name in ("confidence", "accuracy")})


def calibration_error(bins: pd.DataFrame) -> float:
    """The expected calibration error of a `reliability` table."""
    return float(np.average((bins["confidence"] - bins["accuracy"]).abs(), weights=bins["n_windows"]))
