"""Audio to learn from beside the user's own: altered copies of it, and sound that is no machine's."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sitesound.dsp.alterations import echoed, equalised, gusty_noise, rms, sped_up
from sitesound.dsp.framing import FrameStream
from sitesound.dsp.strangers import strangers
from sitesound.methods.foreground.features import patches
from sitesound.methods.foreground.spectra import FULL_BAND_RATE_HZ
from sitesound.sound import Resampled, Samples

SPEED_RANGE = (1.03, 1.2)
NOISE_BELOW_DB = ((-6, 8), (8, 25))  # One copy is from a noisy day, and the other from a quiet one.
GUSTS_DB = 8
PLAIN_GUSTS_DB = 2
ECHO_CHANCE = 0.7
NEIGHBOUR_GAIN_DB = 4
SCENE_S = 3.0
N_PLAIN_SCENES = 40
N_BUSY_SCENES = 40


def altered_patches(
    piece: Samples, neighbours: Sequence[Samples], rng: np.random.Generator
) -> list[FrameStream]:
    """Three copies: a slower and a faster one in other places, and one among strangers or neighbours."""
    rate = min(piece.rate, FULL_BAND_RATE_HZ)
    samples = _at_rate(piece, rate)
    speed = rng.uniform(*SPEED_RANGE)
    copies = [
        _elsewhere(sped_up(samples, rate, factor), rate, rng.uniform(*below_db), rng)
        for factor, below_db in zip(rng.permutation([1 / speed, speed]), NOISE_BELOW_DB, strict=True)
    ]
    copies.append(samples + rms(samples) * strangers(len(samples), rate, rng, mean_gap_s=1.5))
    if neighbours:
        copies += [samples + _neighbour(len(samples), rate, neighbours, rng) for _ in range(2)]
    streams = [patches(Samples(copy, rate)) for copy in copies]
    return [
        stream._replace(frame_rate=stream.frame_rate * len(copy) / len(samples))
        for stream, copy in zip(streams, copies, strict=True)
    ]


def _at_rate(piece: Samples, rate: int) -> np.ndarray:
    samples = Resampled(piece, rate).read()
    return samples if len(samples) else piece.samples


def _elsewhere(samples: np.ndarray, rate: int, noise_below_db: float, rng: np.random.Generator) -> np.ndarray:
    samples = samples + rms(samples) * strangers(len(samples), rate, rng, mean_gap_s=3)
    if rng.random() < ECHO_CHANCE:
        samples = echoed(samples, rate, rng)
    noise_level = rms(samples) * 10 ** (-noise_below_db / 20)
    noise = gusty_noise(len(samples), rate, rng, swing_db=rng.uniform(0, GUSTS_DB))
    return equalised(samples + noise_level * noise, rate, rng)


def _neighbour(n_samples: int, rate: int, pieces: Sequence[Samples], rng: np.random.Generator) -> np.ndarray:
    """The other machines at work, at about the level at which they were recorded."""
    track = np.zeros(0, np.float32)
    while len(track) < n_samples:
        track = np.append(track, _at_rate(pieces[int(rng.integers(len(pieces)))], rate))
    return track[:n_samples] * 10 ** (rng.uniform(-NEIGHBOUR_GAIN_DB, NEIGHBOUR_GAIN_DB) / 20)


class Scenes(NamedTuple):
    """The patches of short made-up recordings, each of shape (scenes, steps, features)."""

    plain: np.ndarray  # Noise alone, as from rain or wind.
    busy: np.ndarray  # Strangers over noise.


def foreign_scenes(rate_hz: int) -> Scenes:
    """The same for every machine whose audio has this rate."""
    return _scenes(min(rate_hz, FULL_BAND_RATE_HZ))


@cache
def _scenes(rate: int) -> Scenes:
    rng = np.random.default_rng(0)
    n_samples = int(SCENE_S * rate)
    scenes = []
    for number in range(N_PLAIN_SCENES + N_BUSY_SCENES):
        is_busy = number >= N_PLAIN_SCENES
        samples = gusty_noise(
            n_samples, rate, rng, swing_db=rng.uniform(0, GUSTS_DB if is_busy else PLAIN_GUSTS_DB)
        )
        if is_busy:
            samples += strangers(n_samples, rate, rng, mean_gap_s=0.6)
        scenes.append(np.concatenate(list(patches(Samples(0.02 * samples, rate)).blocks)))
    return Scenes(np.array(scenes[:N_PLAIN_SCENES]), np.array(scenes[N_PLAIN_SCENES:]))
