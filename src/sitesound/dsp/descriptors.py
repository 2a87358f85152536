"""The lecture's features of a frame, and their summary over time."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from sitesound.dsp.framing import FrameStream, frame_blocks
from sitesound.dsp.mel import cosines, mel_filters
from sitesound.dsp.stft import Fourier, hann
from sitesound.sound import Sound

MEL_BANDS = 64
SPECTRUM_BANDS = 12
N_MFCC = 20
LOWEST_POWER = 1e-10


def zero_crossing_rate(frames: np.ndarray) -> np.ndarray:
    """Changes of sign per sample. Zero counts as positive."""
    negative = frames < 0
    return np.count_nonzero(negative[:, 1:] != negative[:, :-1], axis=1) / frames.shape[1]


def spectral_centroid(magnitudes: np.ndarray, frequencies_hz: np.ndarray) -> np.ndarray:
    """The mean frequency, weighted by magnitude. It is 0 in silence."""
    return magnitudes @ frequencies_hz / np.maximum(magnitudes.sum(axis=1), 1e-30)


def _decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(np.maximum(power, LOWEST_POWER))


@cache
def _matrices(rate_hz: int, window_samples: int) -> tuple[np.ndarray, ...]:
    frequencies = np.fft.rfftfreq(window_samples, 1 / rate_hz).astype(np.float32)
    filters = (
        mel_filters(frequencies, bands=n, low_hz=0, top_hz=rate_hz / 2) for n in (MEL_BANDS, SPECTRUM_BANDS)
    )
    return frequencies, *filters, cosines(MEL_BANDS)[:, :N_MFCC]


def descriptors(
    sound: Sound, names: Sequence[str], *, rate_hz: int, window_samples: int, hop_samples: int
) -> FrameStream:
    """Frames with the columns of each name in turn: level (dB), zcr, centroid (Hz), bands (dB) or mfcc."""
    frequencies, mel, bands, cepstrum = _matrices(rate_hz, window_samples)
    fourier = Fourier(hann(window_samples), window_samples)

    def describe(frames: np.ndarray) -> np.ndarray:
        magnitudes = np.abs(fourier(frames))
        power = np.square(magnitudes)
        features = {
            "level": lambda: _decibels(power.sum(axis=1)),
            "zcr": lambda: zero_crossing_rate(frames),
            "centroid": lambda: spectral_centroid(magnitudes, frequencies),
            "bands": lambda: _decibels(power @ bands),
            "mfcc": lambda: _decibels(power @ mel) @ cepstrum,
        }
        return np.column_stack([features[name]() for name in names]).astype(np.float32)

    def blocks() -> Iterator[np.ndarray]:
        samples = sound.blocks_at(rate_hz)
        return map(
            describe, frame_blocks(samples, length=window_samples, hop=hop_samples, lead=window_samples // 2)
        )

    return FrameStream(blocks(), rate_hz / hop_samples)


def summarise(frames: np.ndarray, statistics: Sequence[str]) -> np.ndarray:
    """The mean, variance, delta_mean or delta_variance of each column of `frames`, as one vector."""
    deltas = np.diff(frames, axis=0) if len(frames) > 1 else np.zeros_like(frames)
    parts = []
    for name in statistics:
        values = deltas if name.startswith("delta") else frames
        parts.append(values.mean(axis=0) if name.endswith("mean") else values.var(axis=0))
    return np.concatenate(parts)
