"""Generated knocks, rings and drum hits, and loops built from any hits."""

from collections.abc import Mapping, Sequence

import numpy as np

from sitesound.sound import Samples

RATE = 44100
CLIP_KINDS = ("knock", "ring")
HIT_KINDS = ("hihat", "kick", "snare")


def _noise(n: int, low_hz: float, high_hz: float, rng: np.random.Generator) -> np.ndarray:
    frequencies = np.maximum(np.fft.rfftfreq(n, 1 / RATE), 1)
    shape = 1 / ((1 + (low_hz / frequencies) ** 2) * (1 + (frequencies / high_hz) ** 2))
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(n)) * shape, n)
    return noise / noise.std()


def generated_clip(kind: str, rng: np.random.Generator) -> Samples:
    """Each draw has its own pitch, decay and level."""
    pitch, decay = rng.lognormal(0, 0.25 if kind in CLIP_KINDS else 0.1, 2)
    t = np.arange(round(RATE * (rng.uniform(0.8, 2) if kind in CLIP_KINDS else 0.4))) / RATE

    def tone(hz: float | np.ndarray) -> np.ndarray:
        return np.sin(2 * np.pi * pitch * np.cumsum(np.broadcast_to(hz, t.shape)) / RATE)

    if kind == "knock":
        sound = (tone(170) + _noise(len(t), 100, 900 * pitch, rng)) * np.exp(-(t % (0.22 * decay)) / 0.025)
    elif kind == "ring":
        sound = (tone(900) + 0.6 * tone(2150) + 0.3 * tone(3700)) * np.exp(-(t % (0.05 * decay)) / 0.05)
    elif kind == "kick":
        sound = tone(50 + 90 * np.exp(-t / 0.02)) * np.exp(-t / (0.06 * decay))
        sound += 0.2 * _noise(len(t), 100, 2000, rng) * np.exp(-t / 0.005)
    elif kind == "snare":
        sound = (tone(190) + 0.7 * _noise(len(t), 400, 5000 * pitch, rng)) * np.exp(-t / (0.05 * decay))
    else:
        sound = 0.4 * _noise(len(t), 7000 * pitch, 16000, rng) * np.exp(-t / (0.025 * decay))
    sound += rng.uniform(0.005, 0.03) * _noise(len(t), 30, 1500, rng) * (kind in CLIP_KINDS)
    return Samples(rng.uniform(0.1, 0.25) * sound, RATE)


def loop(
    hits: Mapping[str, Sequence[np.ndarray]],
    rng: np.random.Generator,
    *,
    count: int,
    gap_s: Sequence[float] = (0.25, 0.5),
) -> tuple[Samples, list[tuple[float, str]]]:
    """Random hits at 44.1 kHz, one at a time and left to ring, with the time and name of each."""
    starts = np.cumsum(rng.choice(gap_s, count))
    names = rng.permutation(np.resize(list(hits), count)).tolist()
    mix = np.zeros(round((starts[-1] + max(gap_s)) * RATE))
    for start, name in zip(starts, names, strict=True):
        span = mix[round(start * RATE) :]
        hit = hits[name][int(rng.integers(len(hits[name])))][: len(span)]
        span[: len(hit)] += rng.uniform(0.5, 0.9) * hit
    return Samples(mix, RATE), list(zip(starts.tolist(), names, strict=True))
