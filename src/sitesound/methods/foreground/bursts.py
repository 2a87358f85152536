"""Which activities come in bursts over a background that they share, and which are steady sounds.

Digging and swinging both pause, and the same engine idles in their pauses. A pump has no pauses, and all of
its sound is its own. The two need opposite treatment, so this is measured on the training audio.
"""

from typing import NamedTuple

import numpy as np

from sitesound.methods.foreground.features import GROUPS

DB = 10 / np.log(10)
QUIET_PERCENTILE = 15
LEAST_DIFFERENCE_DB = 1.0  # Two stretches of one background differ by about this much.
HIGHEST_BURST_DB = 8.0  # However high the bursts, backgrounds that differ by more are not the same.
# Within a recording the microphone and the site are the same, so a difference is likelier to be drift.
SAME_RECORDING = 0.5
# The backgrounds' difference over the bursts' height. It is under 0.6 for mixtures and simulated machines,
# and over 0.9 for steady real ones.
SHARED_BELOW = 0.6
OWN_ABOVE = 1.0


class Kinds(NamedTuple):
    """From 0 to 1, with an entry an activity."""

    shared: np.ndarray  # Its quiet moments sound like those of another, and one of the two has bursts.
    intermittent: np.ndarray  # The same, and it has bursts itself.


def activity_kinds(patches: np.ndarray, activity: np.ndarray, recording: np.ndarray) -> Kinds:
    """`activity` and `recording` have an entry a patch."""
    members = [activity == value for value in np.unique(activity)]
    levels_db = DB * patches[:, GROUPS["level"]]
    rise_db = DB * patches[:, GROUPS["salience"].start]
    quiet_db = np.array([np.percentile(levels_db[own], QUIET_PERCENTILE, axis=0) for own in members])
    bursts_db = np.array([np.ptp(np.percentile(rise_db[own], [20, 80])) for own in members]) + 1e-6
    bursts_db = np.minimum(bursts_db, HIGHEST_BURST_DB)
    squares = np.square(quiet_db[:, None] - quiet_db).mean(axis=-1)  # (activities, activities)
    in_recording = np.array(
        [np.bincount(recording[own], minlength=recording.max() + 1) > 0 for own in members]
    )
    squares = np.where(in_recording @ in_recording.T, SAME_RECORDING**2 * squares, squares)
    difference_db = np.sqrt(squares + LEAST_DIFFERENCE_DB**2)
    np.fill_diagonal(difference_db, np.inf)
    either_db = np.maximum(bursts_db[:, None], bursts_db)
    return Kinds(
        shared=_degree((difference_db / either_db).min(axis=1)),
        intermittent=_degree(difference_db.min(axis=1) / bursts_db),
    )


def _degree(ratio: np.ndarray) -> np.ndarray:
    return np.interp(ratio, (SHARED_BELOW, OWN_ABOVE), (1, 0))
