"""One trial of the SVM's search: train on some examples, and give the margins of all.

It takes LIBSVM's steps (sequential minimal optimisation with the second-order choice of Fan, Chen and Lin,
2005). A search makes hundreds of small trials on one kernel, which LIBSVM would copy anew for each.
"""

import numpy as np

from sitesound.compiled import compiled, step

TOLERANCE = 1e-3  # LIBSVM's default.
BARRED = 1e30  # Far beyond any residual. Fast arithmetic allows no infinity.
ROUNDING = 1e-9
MAX_STEPS = 10_000_000


@step
def _argmax(values: np.ndarray) -> int:
    """Of equal values the last, as in LIBSVM."""
    place = 0
    largest = values[0]
    for k in range(len(values)):
        if values[k] >= largest:
            largest = values[k]
            place = k
    return place


@compiled("void(float32[:, ::1], float64[::1], float64[::1], float64[::1], float64[::1])")
def _optimise(
    kernel: np.ndarray, diagonal: np.ndarray, residual: np.ndarray, room_up: np.ndarray, room_down: np.ndarray
) -> None:
    """Move weight between the best pair of examples until no pair gains. The last three change in place."""
    n = len(residual)
    scores = np.empty(n)
    for _ in range(MAX_STEPS):
        for k in range(n):
            scores[k] = residual[k] if room_up[k] > 0 else -BARRED
        rising = _argmax(scores)
        highest = scores[rising]
        row = kernel[rising]
        own = diagonal[rising]
        n_violating = 0
        for k in range(n):
            gap = highest - residual[k] if room_down[k] > 0 else 0.0
            curvature = max(own + diagonal[k] - 2.0 * row[k], 1e-12)
            scores[k] = max(gap, 0.0) ** 2 / curvature
            n_violating += gap >= TOLERANCE
        if not n_violating:
            break
        falling = _argmax(scores)
        other = kernel[falling]
        curvature = max(own + diagonal[falling] - 2.0 * row[falling], 1e-12)
        change = min((highest - residual[falling]) / curvature, room_up[rising], room_down[falling])
        room_up[rising] -= change
        room_down[rising] += change
        room_up[falling] += change
        room_down[falling] -= change
        for k in range(n):
            residual[k] -= change * (np.float64(row[k]) - np.float64(other[k]))


def trial_margins(kernel: np.ndarray, sign: np.ndarray, limit: np.ndarray) -> np.ndarray:
    """`kernel` is float32 of shape (examples, examples), and `sign` is 1 or -1 by class.

    `limit` is each example's C. One with a limit of 0 is held out.
    """
    residual = sign.copy()  # The sign, less the margin so far.
    # How far each example's signed weight can still rise and fall.
    room_up = limit * (sign > 0)
    room_down = limit - room_up
    _optimise(kernel, kernel.diagonal().astype(np.float64), residual, room_up, room_down)
    can_rise = room_up > ROUNDING * limit
    can_fall = room_down > ROUNDING * limit
    # Examples that are at neither limit lie on the margin. With none, we take the middle of what fits.
    if (is_free := can_rise & can_fall).any():
        intercept = residual[is_free].mean()
    else:
        intercept = (residual[can_rise].max() + residual[can_fall].min()) / 2
    return sign - residual + intercept
