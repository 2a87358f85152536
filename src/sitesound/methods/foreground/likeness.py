"""How like the training audio a summary is, and how like plain noise."""

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.methods.foreground.copies import foreign_scenes
from sitesound.methods.foreground.summaries import summarise
from sitesound.methods.novelty import fit_novelty, judge_novelty, nearest_distance


def likeness_scale(weights: np.ndarray, rate_hz: int, span_steps: int) -> Arrays:
    """Features are scaled by how much foreign sounds differ in them, so a distance means the same anywhere.

    With the scale come examples of plain noise. Their summaries cover `span_steps` patches.
    """
    plain, busy = (
        _scene_summaries(scenes, span_steps)[:, : len(weights)] for scenes in foreign_scenes(rate_hz)
    )
    foreign = np.concatenate([plain, busy])
    arrays = {
        "likeness_centre": foreign.mean(axis=0),
        "likeness_scale": weights / (foreign.std(axis=0) + np.float32(1e-2)),
    }
    return arrays | {"plain_examples": scaled(arrays, plain)}


def fit_likeness(
    summaries: np.ndarray,
    activity: np.ndarray,
    take: np.ndarray,
    *,
    weights: np.ndarray,
    rate_hz: int,
    span_steps: int,
) -> Arrays:
    """Examples of the training audio and of plain noise, from summaries of shape (examples, columns)."""
    arrays = likeness_scale(weights, rate_hz, span_steps)
    return arrays | fit_novelty(scaled(arrays, summaries), activity, take)


def _scene_summaries(scenes: np.ndarray, span_steps: int) -> np.ndarray:
    n_scenes, n_steps, _ = scenes.shape
    span_steps = min(span_steps, n_steps)
    firsts = np.arange(n_scenes) * n_steps + (n_steps - span_steps) // 2
    return summarise(np.concatenate(scenes), firsts, firsts + span_steps)


def scaled(arrays: Arrays, summaries: np.ndarray) -> np.ndarray:
    centre = arrays["likeness_centre"]
    return (summaries[:, : len(centre)] - centre) * arrays["likeness_scale"]


def judge_likeness(arrays: Arrays, summaries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each summary's plainness and novelty. Plainness is over 0 if plain noise is nearer than any example."""
    rows = scaled(arrays, summaries)
    distance, novelty = judge_novelty(arrays, rows)
    return np.log(distance / nearest_distance(rows, arrays["plain_examples"])), novelty
