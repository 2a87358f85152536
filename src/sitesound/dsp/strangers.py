"""Made-up sounds that belong to no machine: buzzes, cries, knocks and gusts of every pitch and colour."""

import numpy as np

from sitesound.dsp.alterations import OCTAVES, convolved, filtered, log_uniform, rms

LENGTH_S = (0.15, 1.8)
PULSES_HZ = (3, 1500)
PITCHED_HZ = 70  # Slower pulses are heard as knocks.
MAX_HARMONICS = 30
CYCLE_SAMPLES = 1024
GAIN_DB = (-8, 5)


def strangers(n_samples: int, rate: int, rng: np.random.Generator, *, mean_gap_s: float) -> np.ndarray:
    """Sounds with silence between them, each at an RMS of about 1."""
    track = np.zeros(n_samples, np.float32)
    at = 0
    while (at := at + int(rng.exponential(mean_gap_s) * rate)) < n_samples:
        sound = _stranger(rate, rng)[: n_samples - at]
        track[at : at + len(sound)] = sound * 10 ** (rng.uniform(*GAIN_DB) / 20)
        at += len(sound)
    return track


def _stranger(rate: int, rng: np.random.Generator) -> np.ndarray:
    """Pulses and noise in any proportion, with a random colour, rise and fall."""
    progress = np.linspace(0, 1, int(log_uniform(rng, *LENGTH_S) * rate), dtype=np.float32)
    glide = rng.normal(0, log_uniform(rng, 0.005, 0.3), 5)
    pulses_hz = log_uniform(rng, *PULSES_HZ) * np.interp(progress, np.linspace(0, 1, 5), np.exp(glide))
    pulses = _buzz(pulses_hz, rate) if pulses_hz.mean() > PITCHED_HZ else _knocks(pulses_hz, rate, rng)
    sound = pulses / rms(pulses) + rng.standard_normal(len(pulses), np.float32) * log_uniform(rng, 0.03, 5)
    from_peak_octaves = np.abs(np.arange(OCTAVES) - rng.uniform(1, 7))
    sound = filtered(sound, rate, rng.uniform(-10, 10, OCTAVES) - rng.uniform(0, 15) * from_peak_octaves)
    sound *= np.minimum(1, progress / log_uniform(rng, 0.005, 0.4))
    sound *= np.minimum(1, (1 - progress) / log_uniform(rng, 0.02, 1))
    return sound / rms(sound)


def _buzz(pitch_hz: np.ndarray, rate: int) -> np.ndarray:
    n_harmonics = int(np.clip(0.47 * rate / pitch_hz.max(), 1, MAX_HARMONICS))
    cycle = np.fft.irfft(np.append(0, np.full(n_harmonics, 1j)), CYCLE_SAMPLES)
    return cycle[(np.cumsum(pitch_hz) * (CYCLE_SAMPLES / rate)).astype(int) % CYCLE_SAMPLES]


def _knocks(knocks_hz: np.ndarray, rate: int, rng: np.random.Generator) -> np.ndarray:
    strikes = np.diff(np.floor(np.cumsum(knocks_hz) / rate), prepend=-1)
    strikes[strikes > 0] = rng.lognormal(0, rng.uniform(0, 1), np.count_nonzero(strikes))
    decay = np.exp(-np.linspace(0, 5, int(log_uniform(rng, 0.003, 0.15) * rate)))
    return convolved(strikes, decay * rng.standard_normal(len(decay)))
