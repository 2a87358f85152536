"""Evidence from single patches, learned as a multiple-instance problem.

A weak label says only that some of its patches hold the activity. Where the background is shared, the
salient patches train their activity's class, and the rest one background class. Made-up sound trains a
foreign class.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.methods.foreground.features import GROUPS
from sitesound.methods.foreground.network import fit_network, probabilities

SALIENT_RANKS = (0.45, 0.7)  # Between these, a patch's target goes from background to activity.
# Whatever its rank, a patch is not salient until it rises by these shares of the salience's whole range.
LEAST_RISE = (0.05, 0.15)
# Time without events speaks for the activities that have fewest, such as idling. This much, times their
# share of the patches, comes off each activity's log-likelihood.
SILENCE_COST = 0.5
DOUBT = 0.02  # No single patch rules an activity out.
FOREIGN_SHARE = 0.2  # Of the examples that the network is shown.
STEPS_PER_ROOT_PATCH = 11
STEP_RANGE = (200, 1200)
# The network's last two classes, after the activities.
BACKGROUND = -2
FOREIGN = -1


class Examples(NamedTuple):
    patches: np.ndarray  # (patches, features)
    activity: np.ndarray  # (patches,)
    copies: np.ndarray  # (copies, features): the same moments, altered.
    origin: np.ndarray  # (copies,): the row of `patches` that each was made from.
    foreign: np.ndarray  # (foreign patches, features)


class Heard(NamedTuple):
    """A row a patch."""

    scores: np.ndarray  # Each activity's log-likelihood.
    events: np.ndarray  # From 0 to 1: how clearly each activity's own sound is heard.
    sounds: np.ndarray  # From 0 to 1, in one column: how far anything stands out.
    foreign: np.ndarray  # In one column: the chance that the sound is not this machine's.


def _ranks(values: np.ndarray) -> np.ndarray:
    return (np.searchsorted(np.sort(values), values) + 0.5) / len(values)


def _salience(patches: np.ndarray) -> np.ndarray:
    return patches[:, GROUPS["salience"]][:, :2].sum(axis=1)


def _salient(patches: np.ndarray, activity: np.ndarray) -> np.ndarray:
    """For each patch, from 0 to 1. Ranks within an activity alone would find events in one that has none."""
    salience = _salience(patches)
    within = np.zeros(len(patches))
    for members in (activity == value for value in np.unique(activity)):
        within[members] = _ranks(salience[members])
    low, high = np.percentile(salience, [20, 95])
    rise = (salience - low) / (high - low + 1e-6)
    rank = (within + _ranks(salience)) / 2
    return np.interp(rank, SALIENT_RANKS, (0, 1)) * np.interp(rise, LEAST_RISE, (0, 1))


def _targets(examples: Examples, own: np.ndarray, source: np.ndarray, n_activities: int) -> np.ndarray:
    """Of shape (patches + copies + foreign, activities + 2). `own` is how far a patch holds its activity."""
    targets = np.zeros((len(source) + len(examples.foreign), n_activities + 2), np.float32)
    targets[np.arange(len(source)), examples.activity[source]] = own[source]
    targets[: len(source), BACKGROUND] = 1 - own[source]
    targets[len(source) :, FOREIGN] = 1
    return targets


def _draw_chances(activity: np.ndarray, n_foreign: int) -> np.ndarray:
    """For rows of these activities and then the foreign ones. Each activity is drawn as often."""
    own = 1 / np.bincount(activity)[activity]
    all_foreign = own.sum() * FOREIGN_SHARE / (1 - FOREIGN_SHARE)
    chances = np.append(own, np.full(n_foreign, all_foreign) / n_foreign)
    return chances / chances.sum()


def fit_events(examples: Examples, shared: np.ndarray, groups: Sequence[str], seed: int) -> Arrays:
    """`shared` says for each activity how far its quiet patches are background."""
    patches, activity, copies, origin, foreign = examples
    salient = _salient(patches, activity)
    own = 1 - shared[activity] * (1 - salient)
    source = np.append(np.arange(len(patches)), origin)  # For each patch and copy, its row of `patches`.
    spans = [np.arange(GROUPS[name].start, GROUPS[name].stop) for name in groups]
    columns = np.concatenate(spans)
    network = fit_network(
        np.concatenate([rows.take(columns, axis=1) for rows in (patches, copies, foreign)]),
        _targets(examples, own, source, len(shared)),
        chances=_draw_chances(activity[source], len(foreign)),
        group=np.repeat(range(len(spans)), list(map(len, spans))),
        steps=int(np.clip(STEPS_PER_ROOT_PATCH * np.sqrt(len(patches)), *STEP_RANGE)),
        seed=seed,
    )
    # Rows of zeros for the other columns spare picking columns out of every patch.
    weights = np.zeros((columns.max() + 1, len(network["hidden_bias"])), np.float32)
    weights[columns] = network["hidden_weights"]
    return network | {
        "hidden_weights": weights,
        "salient_range": np.quantile(_salience(patches), SALIENT_RANKS),
        "score_offsets": -SILENCE_COST * shared * np.bincount(activity, salient) / np.bincount(activity),
        "doubt": np.array(DOUBT, np.float32),
    }


def judge_patches(arrays: Arrays, patches: np.ndarray) -> Heard:
    """For patches of shape (patches, features)."""
    chances = probabilities(arrays, patches[:, : len(arrays["hidden_weights"])])
    events = chances[:, :BACKGROUND]
    background_each = (chances[:, [BACKGROUND]] + chances[:, [FOREIGN]]) / events.shape[1]
    return Heard(
        scores=np.log(events + background_each + arrays["doubt"]) + arrays["score_offsets"],
        events=np.square(events),  # The square passes over what is only half recognised.
        sounds=np.interp(_salience(patches), arrays["salient_range"], (0, 1))[:, None],
        foreign=chances[:, [FOREIGN]],
    )
