"""Statistics of sound texture (after McDermott and Simoncelli, 2011), nearly three times a second.

The shape of a spectrum mostly tells which microphone stood where. How each band throbs, rattles and hums
tells what the machine is doing, and carries over to another take.
"""

from functools import cache
from itertools import pairwise

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from sitesound.methods.foreground.rows import detail, pooling, range_means
from sitesound.methods.foreground.spectra import ENVELOPE_BANDS, ENVELOPE_POINTS, LOW_BINS, STEP_FRAMES

STRIDE_STEPS = 4
STRIDE_FRAMES = STRIDE_STEPS * STEP_FRAMES
SPAN_POINTS = 2 * STRIDE_FRAMES * ENVELOPE_POINTS  # 0.74 s, so a modulation bin is 1.35 Hz wide.
COMPRESSION = 0.15  # Of power, as in the ear: amplitude to the power 0.3.
RATE_EDGES = (1, 3, 6, 10, 15, 22, 32, 48, 70, 100, 140, 193)  # In modulation bins, like the next.
PEAK_EDGES = (2, 12, 30, 70, 193)
PERIOD_EDGES = (2, 4, 8, 14, 24, 40, 70, 130)  # In points of 1.9 ms.
LINE_EDGES = (0, 2, 4, 7, 12, 20, 32, LOW_BINS)  # In bins of 43 Hz.

WIDTHS = {
    "depth": ENVELOPE_BANDS,
    "skew": ENVELOPE_BANDS,
    "kurtosis": ENVELOPE_BANDS,
    "correlation": 14,
    "modulation": 44,
    "modulation_peaks": 16,
    "comodulation": 11,
    "periodicity": 14,
    "lines": 14,
}
f32 = np.float32


def describe(envelopes: np.ndarray, low: np.ndarray, floor: np.ndarray) -> dict[str, np.ndarray]:
    """Each group, of shape (strides, its width), from a frame's columns and the floor of its step."""
    frame_floor = np.repeat(floor, STEP_FRAMES, axis=0)
    compressed = np.exp(f32(COMPRESSION) * np.log(envelopes + frame_floor))
    by_band = compressed.reshape(len(compressed), ENVELOPE_BANDS, ENVELOPE_POINTS).transpose(1, 0, 2)
    spans = _spans(by_band.reshape(ENVELOPE_BANDS, -1))
    swings = spans / _mean(spans)[..., None] - 1  # (strides, bands, points)
    return _moments(swings) | _modulation(swings) | {"lines": _lines(low, floor[::STRIDE_STEPS])}


def _mean(values: np.ndarray) -> np.ndarray:
    """Over the last axis. A matrix product is several times as fast as `mean`."""
    return values @ pooling(values.shape[-1], values.shape[-1])[:, 0]


def _spans(envelopes: np.ndarray) -> np.ndarray:
    """From (bands, points) to half-overlapping spans of shape (strides, bands, SPAN_POINTS)."""
    stride = SPAN_POINTS // 2
    margins = (stride // 2, stride // 2 + -envelopes.shape[1] % stride)
    by_band = np.pad(envelopes, ((0, 0), margins), "reflect")
    return sliding_window_view(by_band, SPAN_POINTS, axis=1)[:, ::stride].transpose(1, 0, 2).copy()


def _moments(swings: np.ndarray) -> dict[str, np.ndarray]:
    """How deep, lopsided and spiky each band's envelope is, and how far bands move together.

    `swings` is (strides, bands, points), and each result has a row a stride.
    """
    squares = np.square(swings)
    variance = _mean(squares) + 1e-6
    spread = np.sqrt(variance)
    covariance = np.vecdot(swings[:, :, None], swings[:, None]) / SPAN_POINTS
    correlation = covariance / (spread[:, :, None] * spread[:, None])
    return {
        "depth": np.log(variance),
        "skew": np.arcsinh(np.vecdot(squares, swings) / SPAN_POINTS / (variance * spread)),
        "kurtosis": np.log(np.vecdot(squares, squares) / SPAN_POINTS / np.square(variance) + 0.1),
        "correlation": correlation.reshape(len(swings), -1) @ _band_pairs(),
    }


@cache
def _band_pairs() -> np.ndarray:
    """The matrix that averages a table of correlations over pairs of bands 1, 2, 4 and 6 apart."""
    columns = []
    for apart, n_ranges in ((1, 7), (2, 3), (4, 2), (6, 2)):
        for lower in np.array_split(np.arange(ENVELOPE_BANDS - apart), n_ranges):
            column = np.zeros((ENVELOPE_BANDS, ENVELOPE_BANDS), f32)
            column[lower, lower + apart] = 1 / len(lower)
            columns.append(column.ravel())
    return np.column_stack(columns)


def _modulation(swings: np.ndarray) -> dict[str, np.ndarray]:
    """The rates, up to 258 Hz, at which pairs of bands throb, and how regularly they do.

    `swings` is (strides, bands, points), and each result has a row a stride.
    """
    spectra = scipy.fft.rfft(swings * (np.hanning(SPAN_POINTS) / SPAN_POINTS).astype(f32))
    n_strides, _, n_bins = spectra.shape
    power = pooling(ENVELOPE_BANDS, 2).T @ _power(spectra)  # (strides, pairs, bins)
    power = power.reshape(-1, n_bins) + 1e-9
    rates = range_means(RATE_EDGES, n_bins)
    by_rate = (power @ rates).reshape(n_strides, ENVELOPE_BANDS // 2, -1)
    peaks = np.square(np.log(power) @ detail(n_bins, 11)) @ range_means(PEAK_EDGES, n_bins)
    # Blows and firing strokes move all bands at once, and noise does not. The lowest two follow too slowly.
    common = _power(spectra[:, 2:].mean(axis=1)) + 1e-9
    return {
        "modulation": np.log(by_rate).reshape(n_strides, -1),
        "modulation_peaks": np.log(peaks + 0.01).reshape(n_strides, -1),
        "comodulation": np.log(common @ rates / by_rate[:, 1:].mean(axis=1)),
        "periodicity": _periodicity(common),
    }


def _power(spectra: np.ndarray) -> np.ndarray:
    return np.square(np.abs(spectra))


def _periodicity(power: np.ndarray) -> np.ndarray:
    """The highest and the lowest autocorrelation in each range of periods."""
    autocorrelation = scipy.fft.irfft(power)
    autocorrelation = autocorrelation[:, : PERIOD_EDGES[-1]] / autocorrelation[:, :1]
    ranges = [autocorrelation[:, first:stop] for first, stop in pairwise(PERIOD_EDGES)]
    return np.column_stack([extreme(lags, axis=1) for lags in ranges for extreme in (np.max, np.min)])


def _lines(low: np.ndarray, floor: np.ndarray) -> np.ndarray:
    """How much of each low bin is one steady line. A DFT across frames resolves it to 2.7 Hz.

    `low` is (frames, 2 LOW_BINS), with real and imaginary parts in turn. The result has a row a stride.
    """
    missing = -len(low) % STRIDE_FRAMES
    whole = np.pad(low, ((0, missing), (0, 0)), "reflect") if missing else low
    series = whole.view(np.complex64).reshape(-1, STRIDE_FRAMES, LOW_BINS)
    power = _power(_zoom() @ series) + floor[:, :, None]  # (strides, lines, bins)
    average = pooling(STRIDE_FRAMES, STRIDE_FRAMES)[:, 0]
    mean = average @ power
    unevenness = np.log(mean) - average @ np.log(power)
    crest = np.log(power.max(axis=1) / mean)
    ranges = range_means(LINE_EDGES, LOW_BINS)
    return np.hstack([unevenness @ ranges, crest @ ranges])


@cache
def _zoom() -> np.ndarray:
    """The matrix of a DFT under a Hann window."""
    window = np.hanning(STRIDE_FRAMES + 2)[1:-1]
    return scipy.fft.fft(np.diag(window), axis=0).astype(np.complex64)
