"""Evidence from single patches, learned as a multiple-instance problem.

A weak label says only that some of its patches hold the activity. The salient ones train their activity's
class, and the rest train one background class that all activities share.
"""

from collections.abc import Mapping

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.methods.foreground.features import GROUPS, SPECTRAL, TEXTURE
from sitesound.methods.foreground.network import fit_network, probabilities

SALIENT_RANKS = (0.55, 0.75)  # Between these, a patch's target goes from background to activity.
DOUBT = 0.05  # No single patch rules an activity out.
STEPS_PER_ROOT_PATCH, STEP_RANGE = 4.5, (150, 900)


def _ranks(values: np.ndarray) -> np.ndarray:
    return (np.searchsorted(np.sort(values), values) + 0.5) / len(values)


def _salience(patches: np.ndarray) -> np.ndarray:
    return patches[:, GROUPS["salience"]][:, :2].sum(axis=1)


def _salient(patches: np.ndarray, activity: np.ndarray) -> np.ndarray:
    """From 0 to 1. Ranks within an activity alone would find events even in one that has none."""
    salience, within = _salience(patches), np.zeros(len(patches))
    for members in (activity == value for value in np.unique(activity)):
        within[members] = _ranks(salience[members])
    return np.interp((within + _ranks(salience)) / 2, SALIENT_RANKS, (0, 1))


def fit_events(patches: np.ndarray, activity: np.ndarray, settings: Mapping[str, bool], seed: int) -> Arrays:
    """`activity` has an entry a patch."""
    names = SPECTRAL + TEXTURE if settings["texture"] else SPECTRAL
    group = np.repeat(range(len(names)), [GROUPS[name].stop - GROUPS[name].start for name in names])
    counts = np.bincount(activity)
    salient = _salient(patches, activity) if settings["background_class"] else np.ones(len(patches))
    targets = np.column_stack([np.eye(len(counts))[activity] * salient[:, None], 1 - salient])
    return {"salient_range": np.quantile(_salience(patches), SALIENT_RANKS)} | fit_network(
        patches[:, : len(group)],
        targets.astype(np.float32),
        chances=1 / (len(counts) * counts[activity]),
        group=group,
        steps=int(np.clip(STEPS_PER_ROOT_PATCH * np.sqrt(len(patches)), *STEP_RANGE)),
        seed=seed,
    )


def judge_patches(arrays: Arrays, patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With a row a patch: log-likelihoods, and how clearly each activity's event and any sound are heard."""
    chances = probabilities(arrays, patches[:, : len(arrays["hidden_weights"])])
    events, background = chances[:, :-1], chances[:, -1:]
    heard = np.column_stack(
        [np.square(events), np.interp(_salience(patches), arrays["salient_range"], (0, 1))]
    )
    return np.log(events + background / events.shape[1] + DOUBT), heard
