"""What another day could do to a piece of audio: another microphone, place, engine speed or background.

Each function takes and gives samples of shape (n,).
"""

import numpy as np
import scipy.fft
import soxr

EQUALISER_DB = 8
ECHO_S = (0.2, 0.8)  # To fall by 60 dB.
ECHO_GAIN = (0.1, 0.8)
NOISE_SLOPE_DB = (0, 8)  # For each octave.
GUST_S = (0.5, 2.5)
LOWEST_HZ = 40
OCTAVES = 9


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def rms(samples: np.ndarray) -> float:
    return float(samples.std()) + 1e-12


def filtered(samples: np.ndarray, rate: int, gains_db: np.ndarray) -> np.ndarray:
    """`gains_db` has a value for each of the OCTAVES from LOWEST_HZ."""
    length = _transform_length(len(samples))
    octaves = np.log2(np.maximum(scipy.fft.rfftfreq(length, 1 / rate), LOWEST_HZ) / LOWEST_HZ)
    gains = np.exp(np.interp(octaves, range(OCTAVES), gains_db * np.log(10) / 20).astype(np.float32))
    return scipy.fft.irfft(scipy.fft.rfft(samples.astype(np.float32), length) * gains, length)[: len(samples)]


def convolved(samples: np.ndarray, response: np.ndarray) -> np.ndarray:
    length = _transform_length(len(samples) + len(response))
    spectra = [scipy.fft.rfft(part.astype(np.float32), length) for part in (samples, response)]
    return scipy.fft.irfft(spectra[0] * spectra[1], length)[: len(samples)]


def _transform_length(n_samples: int) -> int:
    return scipy.fft.next_fast_len(max(2, n_samples), real=True)


def equalised(samples: np.ndarray, rate: int, rng: np.random.Generator) -> np.ndarray:
    return filtered(samples, rate, rng.uniform(-EQUALISER_DB, EQUALISER_DB, OCTAVES))


def echoed(samples: np.ndarray, rate: int, rng: np.random.Generator) -> np.ndarray:
    length = int(rng.uniform(*ECHO_S) * rate)
    response = rng.standard_normal(length) * 10 ** (-3 * np.arange(length) / length)
    response *= rng.uniform(*ECHO_GAIN) / np.linalg.norm(response)
    response[0] = 1
    return convolved(samples, response)


def sped_up(samples: np.ndarray, rate: int, factor: float) -> np.ndarray:
    """Higher in pitch and shorter, as on a faster tape."""
    result = soxr.resample(samples, rate * factor, rate)
    return result if len(result) else samples


def coloured_noise(n_samples: int, rate: int, rng: np.random.Generator) -> np.ndarray:
    """At an RMS of 1, and mostly low, as noise outdoors is."""
    bumps_db = rng.uniform(0, EQUALISER_DB) * rng.uniform(-1, 1, OCTAVES)
    gains_db = bumps_db - rng.uniform(*NOISE_SLOPE_DB) * np.arange(OCTAVES)
    noise = filtered(rng.standard_normal(max(2, n_samples), np.float32), rate, gains_db)
    return noise[:n_samples] / rms(noise)


def gusty_noise(n_samples: int, rate: int, rng: np.random.Generator, *, swing_db: float) -> np.ndarray:
    """Noise that swells and fades, as wind, waves and traffic do. Its level has this standard deviation."""
    n_knots = 2 + int(n_samples / rate / rng.uniform(*GUST_S))
    gains = 10 ** (rng.normal(0, swing_db, n_knots) / 20)
    envelope = np.interp(
        np.linspace(0, n_knots - 1, n_samples), range(n_knots), gains / np.sqrt(np.mean(gains**2))
    )
    return coloured_noise(n_samples, rate, rng) * envelope.astype(np.float32)
