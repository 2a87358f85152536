"""What stands out from the background, and its texture, about eleven times a second.

A patch describes the half second around one step of eight spectrogram frames. All but its last two
groups are ratios, which no recorder's gain changes. Lengths are fixed in seconds and bands in hertz, so
every rate from 16 kHz up gives the same patches without resampling.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from sitesound.dsp.framing import FrameStream, frame_blocks, with_context
from sitesound.dsp.mel import cosines, mel_filters
from sitesound.dsp.stft import Fourier, hann
from sitesound.sound import Sound

FULL_BAND_RATE_HZ = 16000
HOP_S = 512 / 44100
LOW_HZ, TOP_HZ, BANDS = 40, 7600, 64
FINE_BINS = 128  # Of 43 Hz each, narrow enough to part harmonics.
STEP_FRAMES = 8
BACKGROUND_STEPS, BACKGROUND_STRIDE = 25, 4
RANGE = 1e-7  # Power further than this below the loudest band nearby counts as equal.
CHUNK_STEPS, CONTEXT_STEPS = 384, 32

_WIDTHS = {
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
GROUPS = {
    name: slice(end - _WIDTHS[name], end)
    for name, end in zip(_WIDTHS, accumulate(_WIDTHS.values()), strict=True)
}
SPECTRAL = ("salience", "excess")
TEXTURE = ("peakiness", "flux", "attack", "rhythm", "ripple", "tonality", "roughness")
f32 = np.float32


def patches(sound: Sound) -> FrameStream:
    hop = round(HOP_S * sound.rate)
    chunks = with_context(
        _spectra(sound, hop), size=CHUNK_STEPS * STEP_FRAMES, context=CONTEXT_STEPS * STEP_FRAMES
    )
    blocks = (_describe(chunk)[before // STEP_FRAMES :][:CHUNK_STEPS] for chunk, before in chunks)
    return FrameStream(blocks, sound.rate / (hop * STEP_FRAMES))


@cache
def _filters(rate: int, dft_samples: int) -> np.ndarray:
    """They average the bins below TOP_HZ into mel bands."""
    frequencies = np.arange(dft_samples // 2 + 1) * rate / dft_samples
    filters = mel_filters(frequencies[frequencies < TOP_HZ], bands=BANDS, low_hz=LOW_HZ, top_hz=TOP_HZ)
    return filters / np.maximum(filters.sum(axis=0), 1e-9)


def _spectra(sound: Sound, hop: int) -> Iterator[np.ndarray]:
    """Each frame's power in the mel bands, and then in the fine bins. A full-scale tone has about 1."""
    dft_samples = scipy.fft.next_fast_len(2 * hop, real=True)
    filters = _filters(sound.rate, dft_samples)
    n_bins = len(filters)
    fourier, n_fine = Fourier(hann(2 * hop) * (2 / hop), dft_samples), min(FINE_BINS, n_bins - 1)
    remaining = max(1, sound.n_samples // hop - 1)  # Frames past the end would hear a click there.
    for frames in frame_blocks(sound.blocks(), length=2 * hop, hop=hop):
        if remaining > 0:
            squares = np.square(fourier(frames[:remaining])[:, :n_bins].view(f32))
            power = squares[:, ::2] + squares[:, 1::2]
            block = np.zeros((len(power), BANDS + FINE_BINS), f32)
            block[:, :BANDS], block[:, BANDS : BANDS + n_fine] = power @ filters, power[:, 1 : n_fine + 1]
            yield block
        remaining -= len(frames)


def _describe(spectra: np.ndarray) -> np.ndarray:
    if len(spectra) % STEP_FRAMES:
        spectra = _padded(spectra, 0, -len(spectra) % STEP_FRAMES)
    power = _steps(spectra[:, :BANDS])
    floor = (RANGE * _around(power.max(axis=1), BACKGROUND_STEPS).max(axis=-1) + 1e-14)[:, None]
    frame_floor = np.repeat(floor, STEP_FRAMES, axis=0)
    mel, power = spectra[:, :BANDS] + frame_floor, power + floor
    background = _lower_quartile(power)
    relative = mel / np.repeat(background, STEP_FRAMES, axis=0)
    level, log_mel = np.log(power), np.log(mel)
    groups = {
        **_contrast(power, background),
        "peakiness": _pool(np.log(_smooth(power, 5)) - _smooth(_steps(log_mel), 5), 4),
        "flux": _pool(np.sqrt(_smooth(_steps(np.square(log_mel - _delayed(log_mel, 1))), 5)), 4),
        "attack": _attack(np.log(_pool(relative, 8))),
        "rhythm": _rhythm(_pool(np.log(_pool(relative, 8)), 2)),
        "ripple": _ripple(np.log(relative + 1)),
        "tonality": _tonality(np.log(spectra[:, BANDS:] + frame_floor)),
        "roughness": _roughness(level),
        "level": _pool(level, 2),
        "background": _pool(np.log(background), 2),
    }
    return np.hstack([groups[name] for name in GROUPS], dtype=f32)


def _lower_quartile(power: np.ndarray) -> np.ndarray:
    """The background: each band's running 25th percentile over 2.3 s."""
    half = BACKGROUND_STEPS // 2
    padded = np.pad(power, ((half - 1, half + 1), (0, 0)), "reflect")
    spans = sliding_window_view(padded, BACKGROUND_STEPS, axis=0)[::BACKGROUND_STRIDE]
    quartile = np.sort(np.ascontiguousarray(spans))[..., BACKGROUND_STEPS // 4]
    return np.repeat(quartile, BACKGROUND_STRIDE, axis=0)[: len(power)]


def _contrast(power: np.ndarray, background: np.ndarray) -> dict[str, np.ndarray]:
    """How far the sound rises over the background, and the spectral shape of what it adds."""
    near, total = _smooth(power, 3), background.sum(axis=1)
    ratio, excess = near / background, np.maximum(near - 1.2 * background, 0.1 * background)
    rises = np.log([ratio.mean(axis=1), near.sum(axis=1) / total, power.sum(axis=1) / total])
    return {
        "salience": np.column_stack([*rises, np.log(ratio).mean(axis=1)]),
        "excess": _pool(np.log(excess / excess.mean(axis=1, keepdims=True)), 2),
    }


def _attack(envelopes: np.ndarray) -> np.ndarray:
    """The skew of changes in level: positive where sounds start faster than they fade."""
    change = envelopes - _delayed(envelopes, 1)
    squares = np.square(change)
    return np.cbrt(_smooth(_steps(squares * change), 5)) / np.sqrt(_smooth(_steps(squares), 5) + 1e-4)


def _rhythm(envelopes: np.ndarray) -> np.ndarray:
    """The modulation spectrum over 1.1 s, from 1 to 43 Hz, in four wide bands."""
    power = _modulation(envelopes, 96, (1, 3, 5, 9, 13, 19, 27, 37, 49, 63, 79))
    return np.log(power.reshape(len(power), -1) + 1e-4)


def _ripple(relative: np.ndarray) -> np.ndarray:
    """Joint modulation along time and frequency: five rates by five scales, in three ranges of bands."""
    basis, sums = _tapered_cosines(32, (0, 2, 6, 14, 22))
    ranges = np.hstack([relative[:, first : first + 32] @ basis for first in (0, 16, 32)])
    power = _modulation(ranges, 32, (0, 1, 3, 7, 15))
    return np.log(power.reshape(-1, 32) @ sums + 1e-2).reshape(len(power), -1)


def _tonality(log_fine: np.ndarray) -> np.ndarray:
    """How much narrow peaks stand out, and how well they last for 23 and 70 ms."""
    peaks = log_fine @ _detail(FINE_BINS, 9)
    products = (_pool(peaks * _delayed(peaks, lag), 16) for lag in (0, 2, 6))
    return _smooth(_steps(np.hstack(list(products))), 3)


def _roughness(level: np.ndarray) -> np.ndarray:
    """The same for mel bands, from one step to the next."""
    peaks = level @ _detail(BANDS, 5)
    strength, lasting = (_smooth(_pool(peaks * _delayed(peaks, lag), 8), 3) for lag in (0, 1))
    return np.hstack([np.log(strength + 1e-3), lasting / (strength + 1e-3)])


def _modulation(frames: np.ndarray, length: int, edges: Sequence[int]) -> np.ndarray:
    """Power in ranges of modulation rate around each step, of shape (steps, ranges, columns)."""
    basis, sums = _tapered_cosines(length, edges)
    margin = (length - STEP_FRAMES) // 2
    spans = sliding_window_view(_padded(frames, margin, margin), length, axis=0)[::STEP_FRAMES]
    coefficients = basis.T @ spans.transpose(0, 2, 1)
    return sums.T @ np.square(coefficients, out=coefficients)


@cache
def _tapered_cosines(length: int, edges: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Cosines under a Hann window, and the matrix that sums their power from each edge to the next."""
    window = np.hanning(length + 2)[1:-1, None].astype(f32)
    basis = cosines(length) * window
    basis[:, 1:] -= window * basis[:, 1:].sum(axis=0) / window.sum()  # Only the first hears the mean.
    return basis, (np.digitize(np.arange(length), edges)[:, None] == 1 + np.arange(len(edges))).astype(f32)


@cache
def _detail(length: int, width: int) -> np.ndarray:
    """The matrix that takes the mean of its neighbours from each bin."""
    near = np.abs(np.subtract.outer(np.arange(length), np.arange(length))) <= width // 2
    return (np.eye(length) - near / near.sum(axis=0)).astype(f32)


@cache
def _pooling(length: int, width: int) -> np.ndarray:
    return np.repeat(np.eye(length // width, dtype=f32) / width, width, axis=0)


def _pool(rows: np.ndarray, width: int) -> np.ndarray:
    """Means of neighbouring columns. A matrix product is several times as fast as `mean` here."""
    return rows @ _pooling(rows.shape[1], width)


def _steps(frames: np.ndarray) -> np.ndarray:
    return _pooling(STEP_FRAMES, STEP_FRAMES)[:, 0] @ frames.reshape(-1, STEP_FRAMES, frames.shape[1])


def _padded(rows: np.ndarray, before: int, after: int) -> np.ndarray:
    return np.concatenate([rows[:1].repeat(before, axis=0), rows, rows[-1:].repeat(after, axis=0)])


def _delayed(rows: np.ndarray, lag: int) -> np.ndarray:
    return _padded(rows, lag, 0)[: len(rows)] if lag else rows


def _around(rows: np.ndarray, width: int) -> np.ndarray:
    return sliding_window_view(_padded(rows, width // 2, width // 2), width, axis=0)


def _smooth(rows: np.ndarray, width: int) -> np.ndarray:
    padded = _padded(rows, width // 2, width // 2)
    return sum((padded[at : at + len(rows)] for at in range(1, width)), padded[: len(rows)]) / width
