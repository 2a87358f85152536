"""The one Fourier transform of the method, and the four views of it that the features start from.

Lengths are fixed in seconds and bands in hertz, so every rate from 16 kHz up gives the same values without
resampling.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
import scipy.fft

from sitesound.dsp.framing import frame_blocks
from sitesound.dsp.mel import mel_filters
from sitesound.dsp.stft import Fourier, hann
from sitesound.sound import Sound

FULL_BAND_RATE_HZ = 16000
HOP_S = 512 / 44100
STEP_FRAMES = 8
LOW_HZ = 40
TOP_HZ = 7600
BANDS = 64
FINE_BINS = 128  # Of 43 Hz each, narrow enough to part harmonics.
LOW_BINS = 48  # Up to 2 kHz, where engines have their lines.
ENVELOPE_BANDS = 8
ENVELOPE_POINTS = 6  # In each hop, so envelopes have a rate of 517 Hz.
CROSSOVER_HZ = 130  # Between envelope bands. A sharp edge would ring for longer than a frame.

# The columns of a frame.
MEL = slice(0, BANDS)
FINE = slice(MEL.stop, MEL.stop + FINE_BINS)
ENVELOPES = slice(FINE.stop, FINE.stop + ENVELOPE_POINTS * ENVELOPE_BANDS)
LOW = slice(ENVELOPES.stop, ENVELOPES.stop + 2 * LOW_BINS)  # Real and imaginary parts in turn.
f32 = np.float32


def hop_samples(rate: int) -> int:
    return round(HOP_S * rate)


def spectra(sound: Sound) -> Iterator[np.ndarray]:
    """Blocks of shape (frames, LOW.stop). A full-scale tone has a power of about 1."""
    hop = hop_samples(sound.rate)
    dft_samples = scipy.fft.next_fast_len(2 * hop, real=True)
    fourier = Fourier(hann(2 * hop) * (2 / hop), dft_samples)
    filters = _mel_means(sound.rate, dft_samples)
    synthesis = _band_synthesis(sound.rate, dft_samples)
    remaining = max(1, sound.n_samples // hop - 1)  # Frames past the end would hear a click there.
    for frames in frame_blocks(sound.blocks(), length=2 * hop, hop=hop):
        if remaining > 0:
            bins = fourier(frames[:remaining])[:, : len(filters)].view(f32)
            power = _power(bins)
            block = np.zeros((len(power), LOW.stop), f32)
            block[:, MEL] = power @ filters
            signals = [bins[:, rows] @ matrix for rows, matrix in synthesis]
            block[:, ENVELOPES] = _power(np.hstack(signals))
            # At a low rate there are fewer bins than columns.
            block[:, FINE][:, : power.shape[1] - 1] = power[:, 1 : 1 + FINE_BINS]
            block[:, LOW][:, : bins.shape[1] - 2] = bins[:, 2 : 2 + 2 * LOW_BINS]
            yield block
        remaining -= len(frames)


def _power(parts: np.ndarray) -> np.ndarray:
    """Of complex values whose real and imaginary parts take turns along each row."""
    squares = np.square(parts)
    return squares[:, ::2] + squares[:, 1::2]


def _frequencies_hz(rate: int, dft_samples: int) -> np.ndarray:
    frequencies = np.arange(dft_samples // 2 + 1) * rate / dft_samples
    return frequencies[frequencies < TOP_HZ]


@cache
def _mel_means(rate: int, dft_samples: int) -> np.ndarray:
    """The matrix that averages the bins below TOP_HZ into mel bands."""
    filters = mel_filters(_frequencies_hz(rate, dft_samples), bands=BANDS, low_hz=LOW_HZ, top_hz=TOP_HZ)
    return filters / np.maximum(filters.sum(axis=0), 1e-9)


@cache
def _band_synthesis(rate: int, dft_samples: int) -> list[tuple[slice, np.ndarray]]:
    """The matrix that takes a frame's bins to each wide band's analytic signal at a few points in time.

    It is an inverse DFT of one band at a time, over the middle half of the frame, with the Hann window
    divided out. That spares a bank of filters. Its shape is (2 * bins, 2 * bands * points). It is mostly
    zeros, so it comes as a few blocks of columns, each with the rows that count.
    """
    frequencies = _frequencies_hz(rate, dft_samples)[:, None]
    edges_hz = np.geomspace(900, 900 + TOP_HZ, ENVELOPE_BANDS + 1) - 900  # Much like the mel scale.
    inside_hz = np.minimum(frequencies - edges_hz[:-1], edges_hz[1:] - frequencies)
    gains = np.clip(inside_hz / CROSSOVER_HZ + 0.5, 0, 1) * (frequencies > 0)  # (bins, bands)
    position = 0.25 + (np.arange(ENVELOPE_POINTS) + 0.5) / (2 * ENVELOPE_POINTS)  # As a share of the frame.
    times_s = position * 2 * hop_samples(rate) / rate
    waves = np.exp(2j * np.pi * frequencies * times_s) / np.sin(np.pi * position) ** 2  # (bins, points)
    from_real = (gains[:, :, None] * waves[:, None, :]).reshape(len(gains), -1)
    from_both = np.stack([from_real, 1j * from_real], axis=1).reshape(2 * len(gains), -1)
    blocks = []
    for columns in np.split(from_both.astype(np.complex64), ENVELOPE_POINTS * np.array([4, 6]), axis=1):
        used = np.flatnonzero(columns.any(axis=1))
        rows = slice(used[0], used[-1] + 1) if len(used) else slice(0, 0)
        blocks.append((rows, columns[rows].copy().view(f32)))
    return blocks
