"""Turn a method's confidence into the chance that its label is right (Platt's scaling)."""

from collections.abc import Sequence

import numpy as np

LOGIT_LIMIT = 7
# Neighbouring windows err together, so about this much time counts as one observation.
OBSERVATION_S = 5
# A take errs as a whole too. The takes share this many observations, but each may count as one.
MAX_OBSERVATIONS = 40
UNCHANGED = (1.0, 0.0)


def _logit(confidence: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.clip(np.log(confidence) - np.log1p(-np.minimum(confidence, 1)), -LOGIT_LIMIT, LOGIT_LIMIT)


def calibrated(confidence: np.ndarray, calibration: Sequence[float]) -> np.ndarray:
    slope, intercept = calibration
    return 1 / (1 + np.exp(-slope * _logit(confidence) - intercept))


def fit_calibration(
    confidence: np.ndarray, right: np.ndarray, *, seconds: np.ndarray, take: np.ndarray
) -> tuple[float, float]:
    """The slope and intercept, from held-out windows. Each array has an entry a window."""
    from scipy.optimize import minimize

    weights = np.minimum(seconds / OBSERVATION_S, 1)
    _, take = np.unique(take, return_inverse=True)
    by_take = np.bincount(take, weights)
    weights *= np.minimum(1, max(1, MAX_OBSERVATIONS / len(by_take)) / by_take)[take]
    # As Platt advises, a run without errors must not teach that errors are impossible.
    target = np.where(right, 1 - 1 / (weights[right].sum() + 2), 0)

    def loss(calibration: np.ndarray) -> float:
        chance = np.clip(calibrated(confidence, calibration.tolist()), 1e-9, 1 - 1e-9)
        misfit = -weights @ (target * np.log(chance) + (1 - target) * np.log1p(-chance))
        return float(misfit + np.square(calibration - UNCHANGED).sum())

    slope, intercept = minimize(loss, UNCHANGED, bounds=[(0.05, 5), (-10, 10)]).x
    return float(slope), float(intercept)
