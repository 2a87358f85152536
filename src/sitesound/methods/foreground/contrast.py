"""What stands out from the background, and how it moves, about eleven times a second.

All but the last two groups are ratios, which no recorder's gain changes. Stored models rely on every value.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sitesound.dsp.mel import cosines
from sitesound.methods.foreground.rows import (
    around,
    delayed,
    detail,
    padded,
    pool_columns,
    pooling,
    running_mean,
)
from sitesound.methods.foreground.spectra import BANDS, FINE_BINS, STEP_FRAMES

BACKGROUND_STEPS = 25
BACKGROUND_STRIDE = 4
TONE_LAGS = (0, 2, 6)  # In frames.
VALUES_IN_CACHE = 2**16
RANGE = 1e-7  # Power further than this below the loudest band nearby counts as equal.

WIDTHS = {
    "salience": 4,
    "excess": 32,
    "peakiness": 16,
    "flux": 16,
    "attack": 8,
    "rhythm": 44,
    "ripple": 75,
    "tonality": 24,
    "roughness": 16,
    "level": 32,
    "background": 32,
}
f32 = np.float32


def power_floor(mel: np.ndarray) -> np.ndarray:
    """The least power that counts in each step, of shape (steps, 1), from (frames, BANDS)."""
    loudest = around(_steps(mel).max(axis=1), BACKGROUND_STEPS).max(axis=-1)
    return (RANGE * loudest + 1e-14)[:, None]


def describe(mel: np.ndarray, fine: np.ndarray, floor: np.ndarray) -> dict[str, np.ndarray]:
    """Each group, of shape (steps, its width), from the power in mel bands and in fine bins."""
    frame_floor = np.repeat(floor, STEP_FRAMES, axis=0)
    power = _steps(mel) + floor
    mel = mel + frame_floor
    background = _lower_quartile(power)
    relative = mel / np.repeat(background, STEP_FRAMES, axis=0)
    envelopes = np.log(pool_columns(relative, 8))
    level = np.log(power)
    log_mel = np.log(mel)
    change = log_mel - delayed(log_mel, 1)
    return {
        **_contrast(power, background),
        "peakiness": pool_columns(np.log(running_mean(power, 5)) - running_mean(_steps(log_mel), 5), 4),
        "flux": pool_columns(np.sqrt(running_mean(_step_products(change, change), 5)), 4),
        "attack": _attack(envelopes),
        "rhythm": _rhythm(pool_columns(envelopes, 2)),
        "ripple": _ripple(np.log(relative + 1)),
        "tonality": _tonality(np.log(fine + frame_floor)),
        "roughness": _roughness(level),
        "level": pool_columns(level, 2),
        "background": pool_columns(np.log(background), 2),
    }


def _steps(frames: np.ndarray) -> np.ndarray:
    """The mean of each step's frames."""
    return pooling(STEP_FRAMES, STEP_FRAMES)[:, 0] @ frames.reshape(-1, STEP_FRAMES, frames.shape[1])


def _step_products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The same as `_steps(first * second)`, with no array the size of either."""
    shape = (-1, STEP_FRAMES, first.shape[1])
    return np.einsum("sfc,sfc->sc", first.reshape(shape), second.reshape(shape)) / f32(STEP_FRAMES)


def _lower_quartile(power: np.ndarray) -> np.ndarray:
    """The background: each band's running 25th percentile over 2.3 s."""
    half = BACKGROUND_STEPS // 2
    padded = np.pad(power, ((half - 1, half + 1), (0, 0)), "reflect")
    spans = sliding_window_view(padded, BACKGROUND_STEPS, axis=0)[::BACKGROUND_STRIDE]
    quartile = np.sort(np.ascontiguousarray(spans))[..., BACKGROUND_STEPS // 4]
    return np.repeat(quartile, BACKGROUND_STRIDE, axis=0)[: len(power)]


def _contrast(power: np.ndarray, background: np.ndarray) -> dict[str, np.ndarray]:
    """How far the sound rises over the background, and the spectral shape of what it adds."""
    near = running_mean(power, 3)
    total = background.sum(axis=1)
    ratio = near / background
    excess = np.maximum(near - 1.2 * background, 0.1 * background)
    rises = np.log([ratio.mean(axis=1), near.sum(axis=1) / total, power.sum(axis=1) / total])
    return {
        "salience": np.column_stack([*rises, np.log(ratio).mean(axis=1)]),
        "excess": pool_columns(np.log(excess / excess.mean(axis=1, keepdims=True)), 2),
    }


def _attack(envelopes: np.ndarray) -> np.ndarray:
    """The skew of changes in level: positive where sounds start faster than they fade."""
    change = envelopes - delayed(envelopes, 1)
    squares = np.square(change)
    return np.cbrt(running_mean(_steps(squares * change), 5)) / np.sqrt(
        running_mean(_steps(squares), 5) + 1e-4
    )


def _rhythm(envelopes: np.ndarray) -> np.ndarray:
    """The modulation spectrum over 1.1 s, from 1 to 43 Hz, in four wide bands."""
    power = _modulation(envelopes, 96, (1, 3, 5, 9, 13, 19, 27, 37, 49, 63, 79))
    return np.log(power.reshape(len(power), -1) + 1e-4)


def _ripple(relative: np.ndarray) -> np.ndarray:
    """Joint modulation along time and frequency: five rates by five scales, in three ranges of bands."""
    basis, sums = _tapered_cosines(32, (0, 2, 6, 14, 22))
    ranges = np.hstack([relative[:, first : first + 32] @ basis.T for first in (0, 16, 32)])
    power = _modulation(ranges, 32, (0, 1, 3, 7, 15))
    return np.log(power.reshape(-1, 32) @ sums.T + 1e-2).reshape(len(power), -1)


def _tonality(log_fine: np.ndarray) -> np.ndarray:
    """How much narrow peaks stand out, and how well they last for 23 and 70 ms."""
    peaks = log_fine @ detail(FINE_BINS, 9)
    longer = padded(peaks, max(TONE_LAGS), 0)
    earlier = [longer[max(TONE_LAGS) - lag :][: len(peaks)] for lag in TONE_LAGS]
    return running_mean(np.hstack([pool_columns(_step_products(peaks, rows), 16) for rows in earlier]), 3)


def _roughness(level: np.ndarray) -> np.ndarray:
    """The same for mel bands, from one step to the next."""
    peaks = level @ detail(BANDS, 5)
    strength, lasting = (running_mean(pool_columns(peaks * delayed(peaks, lag), 8), 3) for lag in (0, 1))
    return np.hstack([np.log(strength + 1e-3), lasting / (strength + 1e-3)])


def _modulation(frames: np.ndarray, length: int, edges: Sequence[int]) -> np.ndarray:
    """Power in ranges of modulation rate around each step, of shape (steps, ranges, columns)."""
    basis, sums = _tapered_cosines(length, edges)
    margin = (length - STEP_FRAMES) // 2
    spans = sliding_window_view(padded(frames, margin, margin), length, axis=0)[::STEP_FRAMES]
    n_steps, n_columns, _ = spans.shape
    # One large product is far quicker than one for each step, as long as it fits in the processor's cache.
    at_once = max(1, VALUES_IN_CACHE // (length * n_columns))
    parts = []
    for first in range(0, n_steps, at_once):
        coefficients = basis @ spans[first : first + at_once].transpose(2, 0, 1).reshape(length, -1)
        parts.append(sums @ np.square(coefficients, out=coefficients))
    return np.hstack(parts).reshape(len(edges), n_steps, n_columns).transpose(1, 0, 2)


@cache
def _tapered_cosines(length: int, edges: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Rows of cosines under a Hann window, and the matrix that sums their power between edges."""
    window = np.hanning(length + 2)[1:-1, None].astype(f32)
    basis = cosines(length) * window
    basis[:, 1:] -= window * basis[:, 1:].sum(axis=0) / window.sum()  # Only the first hears the mean.
    sums = np.digitize(np.arange(length), edges) == 1 + np.arange(len(edges))[:, None]
    return np.ascontiguousarray(basis.T), sums.astype(f32)
