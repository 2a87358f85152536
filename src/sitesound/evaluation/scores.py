"""Recall with a confidence interval, and confusion matrices, from tables of predictions."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sitesound.corpus.frames import run_numbers
from sitesound.evaluation.experiment import SHARE_PREFIX
from sitesound.names import UNKNOWN, name_key

BLOCK_S = 20
LEVEL = 0.95
CONFIDENCE_EDGES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def _shares(predictions: pd.DataFrame) -> pd.DataFrame:
    """How much of each window went to each class: all to one, unless the method labels single frames."""
    columns = [name for name in predictions if name.startswith(SHARE_PREFIX)]
    if columns:
        return predictions[columns].fillna(0).rename(columns=lambda name: name.removeprefix(SHARE_PREFIX))
    return pd.get_dummies(predictions["predicted"], dtype=float)


def confusion(predictions: pd.DataFrame) -> pd.DataFrame:
    """Windows of each true class (rows) that went to each class (columns)."""
    scored = predictions[predictions["label"] != ""]
    counts = _shares(scored).groupby(scored["label"]).sum()
    names = sorted({*counts.index, *counts.columns}, key=lambda name: (name == UNKNOWN, name_key(name)))
    return counts.reindex(index=[name for name in names if name in counts.index], columns=names, fill_value=0)


def clustered_interval(hits: np.ndarray, block: np.ndarray, extra_variance: float = 0) -> tuple[float, float]:
    """A Wilson interval for the mean of `hits` (0 to 1), which are correlated inside each block.

    The variance between blocks gives an effective number of independent windows (Kish's design effect),
    and the number of blocks gives the degrees of freedom.
    """
    mean, residuals = hits.mean(), np.bincount(block, hits - hits.mean())
    n_blocks = len(residuals)
    variance = np.square(residuals).sum() / len(hits) ** 2 * n_blocks / max(1, n_blocks - 1) + extra_variance
    # Blocks that all agree say nothing about the correlation inside them, so each then counts once.
    n = min(len(hits), mean * (1 - mean) / variance) if variance > 1e-12 and n_blocks > 1 else n_blocks
    n, t = max(n, 1), stdtrit(max(1, n_blocks - 1), 0.5 + LEVEL / 2)
    centre, half = mean + t * t / (2 * n), t * np.sqrt(mean * (1 - mean) / n + (t / (2 * n)) ** 2)
    low, high = (centre - half) / (1 + t * t / n), (centre + half) / (1 + t * t / n)
    return float(np.clip(low, 0, mean)), float(np.clip(high, mean, 1))


def _blocks(windows: pd.DataFrame) -> np.ndarray:
    """Cut each labelled stretch into blocks: of BLOCK_S, or shorter where that would give under five."""
    length_s = min(BLOCK_S, (windows["end"] - windows["start"]).sum() / 5)
    run = run_numbers(windows)
    elapsed = windows["start"] - windows["start"].groupby(run).transform("first")
    return windows.groupby([run, elapsed // length_s]).ngroup().to_numpy()


def recalls(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row an activity: its recall averaged over seeds, a 95% interval, and its distinct test windows."""
    scored = predictions[predictions["label"] != ""]
    shares, rows = _shares(scored), []
    for activity in sorted(set(scored["label"]), key=name_key):
        own = scored[scored["label"] == activity].assign(hit=shares.get(activity, 0.0))
        by_seed = own.groupby("seed")["hit"].mean()
        windows = own.groupby("window")[["recording", "start", "end", "hit"]].mean()
        seed_variance = by_seed.var() / len(by_seed) if len(by_seed) > 1 else 0
        low, high = clustered_interval(windows["hit"].to_numpy(), _blocks(windows), seed_variance)
        accuracy = by_seed.mean()
        rows.append((activity, accuracy, min(low, accuracy), max(high, accuracy), len(windows)))
    return pd.DataFrame(rows, columns=["activity", "accuracy", "ci_low", "ci_high", "n_windows"])


def mean_accuracy(predictions: pd.DataFrame) -> float:
    return float(recalls(predictions)["accuracy"].mean())


def reliability(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each range of confidence: its mean, the share of labels that are right, and its windows."""
    rows = predictions.assign(right=predictions["label"] == predictions["predicted"])
    bins = rows.groupby(np.digitize(rows["confidence"], CONFIDENCE_EDGES))
    return bins.agg(
        confidence=("confidence", "mean"), accuracy=("right", "mean"), n_windows=("right", "size")
    )


def calibration_error(bins: pd.DataFrame) -> float:
    """The expected calibration error of a `reliability` table."""
    return float(np.average((bins["confidence"] - bins["accuracy"]).abs(), weights=bins["n_windows"]))
