"""Evidence from whole windows, which carries sustained sounds and clips.

Kernel ridge regression classifies a summary of each window's patches. Blocked cross-validation inside the
training audio sets how far it is trusted.
"""

from collections.abc import Mapping

import numpy as np

from sitesound.dsp.mel import cosines
from sitesound.methods.base import Arrays
from sitesound.methods.folds import balanced_sample, held_out_masks
from sitesound.methods.foreground.features import GROUPS, SPECTRAL, TEXTURE
from sitesound.methods.foreground.network import softmax
from sitesound.methods.svm import rbf, squared_distances

LOUDNESS_EXPONENT = 0.4  # Patches weigh as this power of their energy.
GAMMA, RIDGE = 0.5, 0.1
MAX_WINDOWS, FOLDS = 1500, 5
SHARPNESS_GRID = np.array([0, *np.geomspace(0.5, 24, 16)])
_CEPSTRUM = cosines(32)[:, 1:20]  # Without the first coefficient, which holds the gain.
_VARYING = ("flux", "tonality", "roughness")


def summarise(patches: np.ndarray, starts: np.ndarray, settings: Mapping[str, bool]) -> list[np.ndarray]:
    """Groups of weighted means and spreads, each with a row for the window that begins at each start."""
    level = patches[:, GROUPS["level"]]
    energy = np.exp(level).sum(axis=1, keepdims=True)
    window = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(patches)))
    weights = np.zeros((len(starts), len(patches)), np.float32)
    weights[window, np.arange(len(patches))] = energy[:, 0] ** LOUDNESS_EXPONENT
    weights /= weights.sum(axis=1, keepdims=True)
    texture, varying = (TEXTURE, _VARYING) if settings["texture"] else ((), ())
    cepstrum = level @ _CEPSTRUM
    means = [cepstrum, *(patches[:, GROUPS[name]] for name in SPECTRAL + texture)]
    spreads = [cepstrum, np.log(energy), *(patches[:, GROUPS[name]] for name in varying)]
    return [weights @ values for values in means] + [
        np.sqrt(weights @ np.square(values - (weights @ values)[window])) for values in spreads
    ]


def _ridge(kernel: np.ndarray, activity: np.ndarray, n_activities: int) -> np.ndarray:
    """Dual weights, with every activity weighing the same."""
    counts = np.bincount(activity)[activity]
    return np.linalg.solve(
        kernel + np.diag(RIDGE * counts / counts.mean()), np.eye(n_activities)[activity] - 1 / n_activities
    )


def _sharpness(scores: np.ndarray, activity: np.ndarray) -> float:
    """The factor that makes held-out scores the likeliest log-probabilities: 0 if they are at chance."""
    rows, weights = np.arange(len(activity)), 1 / np.bincount(activity)[activity]
    fits = [weights @ np.log(softmax(factor * scores)[rows, activity] + 1e-2) for factor in SHARPNESS_GRID]
    return float(SHARPNESS_GRID[np.argmax(fits)])


def fit_summary(groups: list[np.ndarray], activity: np.ndarray, recording: np.ndarray) -> Arrays:
    kept, n_activities = balanced_sample(activity, MAX_WINDOWS), int(activity.max()) + 1
    features, activity = np.hstack(groups)[kept], activity[kept]
    widths = np.array([group.shape[1] for group in groups])
    # The fourth root keeps wide groups from drowning narrow ones.
    centre, scale = features.mean(axis=0), np.repeat(widths**-0.25, widths) / (features.std(axis=0) + 1e-2)
    scale /= np.sqrt(np.square((features - centre) * scale).sum(axis=1).mean()) + 1e-6
    examples = ((features - centre) * scale).astype(np.float32)
    kernel = rbf(squared_distances(examples, examples), GAMMA).astype(np.float64)
    held_out = np.zeros((len(kept), n_activities))
    for held in held_out_masks(activity, recording[kept], FOLDS):
        weights = _ridge(kernel[np.ix_(~held, ~held)], activity[~held], n_activities)
        held_out[held] = kernel[np.ix_(held, ~held)] @ weights
    # With so few windows there is nothing to hold out, and nothing speaks against the summary.
    sharpness = _sharpness(held_out, activity) if np.bincount(activity).min() >= FOLDS else SHARPNESS_GRID[-5]
    return {
        "summary_centre": centre,
        "summary_scale": scale.astype(np.float32),
        "summary_examples": examples,
        "summary_weights": (sharpness * _ridge(kernel, activity, n_activities)).astype(np.float32),
    }


def judge_windows(arrays: Arrays, groups: list[np.ndarray]) -> np.ndarray:
    """Log-likelihoods of shape (windows, activities)."""
    features = (np.hstack(groups) - arrays["summary_centre"]) * arrays["summary_scale"]
    return rbf(squared_distances(features, arrays["summary_examples"]), GAMMA) @ arrays["summary_weights"]
