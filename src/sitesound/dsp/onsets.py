"""Where sounds begin, by spectral flux, and the lecture's segments between those times."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from sitesound.dsp.framing import with_context
from sitesound.dsp.mel import mel_filters
from sitesound.dsp.spans import in_one_pass
from sitesound.dsp.stft import spectrogram
from sitesound.sound import Samples, Sound

HOP_S = 256 / 44100
WINDOW_HOPS = 4
BANDS = 48
TOP_HZ = 16000
RANGE_DB = 40  # Below the loudest band within a second, nothing counts as a rise.
RECENT_HOPS = (2, 7)  # A band rises by how far it exceeds its peak over these earlier frames.
RISE_DB = 0.7  # The mean over bands that marks an onset, above what is usual nearby.
APART_HOPS = 5
NEARBY_HOPS = 20
CHUNK_HOPS = 4096
CONTEXT_HOPS = 256
LEAD_S = 2048 / 44100  # The lecture cuts 2048 samples before an onset, at 44.1 kHz.
LONGEST_S = 0.6


def _running(values: np.ndarray, before: int, after: int) -> np.ndarray:
    return sliding_window_view(np.pad(values, (before, after)), before + after + 1)


def _peaks(power: np.ndarray) -> np.ndarray:
    """The frames at which onsets lie, from power of shape (frames, bands)."""
    loudest = _running(power.max(axis=1), CONTEXT_HOPS // 2, CONTEXT_HOPS // 2).max(axis=1)
    floor = (loudest * 10 ** (-RANGE_DB / 10) + 1e-9)[:, None]
    earlier = np.pad(power, ((RECENT_HOPS[1], 0), (0, 0)))
    recent = np.max(
        [earlier[lag : lag + len(power)] for lag in range(RECENT_HOPS[1] - RECENT_HOPS[0] + 1)], axis=0
    )
    flux = 10 * np.log10(np.maximum((power + floor) / (recent + floor), 1)).mean(axis=1)
    usual = np.median(_running(flux, NEARBY_HOPS, NEARBY_HOPS), axis=1)
    highest = _running(flux, APART_HOPS, APART_HOPS).argmax(axis=1) == APART_HOPS
    return np.flatnonzero(highest & (flux > 2 * usual + RISE_DB))


def detect_onsets(sound: Sound) -> np.ndarray:
    """Times in seconds. The thresholds are ratios, so neither the gain nor a loud hour elsewhere matters."""
    hop = round(HOP_S * sound.rate)
    length = WINDOW_HOPS * hop
    dft_samples = scipy.fft.next_fast_len(WINDOW_HOPS * hop, real=True)
    stream = spectrogram(
        sound, rate_hz=sound.rate, window_samples=length, dft_samples=dft_samples, hop_samples=hop
    )
    frequencies = np.fft.rfftfreq(dft_samples, 1 / sound.rate)
    filters = (
        mel_filters(frequencies, bands=BANDS, low_hz=20, top_hz=min(TOP_HZ, sound.rate / 2))
        * (4 / length) ** 2
    )
    chunks = with_context(
        (np.square(block) @ filters for block in stream.blocks), size=CHUNK_HOPS, context=CONTEXT_HOPS
    )
    found = []
    for index, (power, before) in enumerate(chunks):
        peaks = _peaks(power) - before
        found.append(index * CHUNK_HOPS + peaks[(peaks >= 0) & (peaks < CHUNK_HOPS)])
    times = np.concatenate(found) / stream.frame_rate
    return times[times < sound.duration_s - length / sound.rate]  # The end of the file is a click.


def segments(sound: Sound, onsets_s: np.ndarray, following_s: np.ndarray) -> Iterator[Samples]:
    """From shortly before each onset to as long before what follows it, in one pass over the sound."""
    lead = round(LEAD_S * sound.rate)
    bounds = []
    for onset_s, next_s in zip(onsets_s, following_s, strict=True):
        first = min(round(onset_s * sound.rate), sound.n_samples - 1)
        length = round(np.clip(next_s - onset_s, 1.5 * LEAD_S, LONGEST_S) * sound.rate)
        bounds.append((first, min(first + length, lead + sound.n_samples)))
    # Silence goes before the sound, so that an onset is at the same place in every segment.
    delayed = chain([np.zeros(lead, np.float32)], sound.blocks())
    return (Samples(samples, sound.rate) for samples in in_one_pass(delayed, bounds))
