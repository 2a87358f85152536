"""Mono audio as a stream of float32 blocks, wherever it comes from."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

import numpy as np
import soxr

from sitesound.errors import InputError

BLOCK_SAMPLES = 2**16
RATES_HZ = (4000, 384_000)
SILENT_SWING = 4.5 * 2**-15  # From trough to peak: dither in 16-bit audio stays below it.


def between(blocks: Iterable[np.ndarray], first: int, stop: int) -> Iterator[np.ndarray]:
    """The samples of a stream from `first` up to `stop`. It is read no further than that."""
    at = 0
    for block in blocks:
        if len(part := block[max(0, first - at) : max(0, stop - at)]):
            yield part
        at += len(block)
        if at >= stop:
            return


class Sound(ABC):
    """Audio of known rate and length, which can be read any number of times."""

    rate: int
    n_samples: int
    seeks = False  # Whether blocks_between starts at once, without reading all that comes before.

    @abstractmethod
    def blocks(self) -> Iterator[np.ndarray]:
        """Consecutive blocks of samples, of any lengths."""

    def blocks_between(self, first: int, stop: int) -> Iterator[np.ndarray]:
        """Blocks from sample `first` up to sample `stop`, or to the end if that comes first."""
        return between(self.blocks(), first, stop)

    @property
    def duration_s(self) -> float:
        return self.n_samples / self.rate

    def blocks_at(self, rate: int) -> Iterator[np.ndarray]:
        if rate == self.rate:
            yield from self.blocks()
            return
        resampler = soxr.ResampleStream(self.rate, rate, 1, dtype="float32")
        for block in self.blocks():
            yield resampler.resample_chunk(block)
        yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)

    def read(self) -> np.ndarray:
        return np.concatenate(list(self.blocks()))


def is_silent(sound: Sound) -> bool:
    return all(np.ptp(block) < SILENT_SWING for block in sound.blocks() if len(block))


class Samples(Sound):
    """A one-dimensional array of samples, from -1 to 1."""

    seeks = True

    def __init__(self, samples: np.ndarray, rate: int, *, block_samples: int = BLOCK_SAMPLES) -> None:
        self.samples = np.ascontiguousarray(samples, np.float32)
        if self.samples.ndim != 1 or not self.samples.size or not np.isfinite(self.samples).all():
            raise InputError(f"samples must be finite, of shape (n,) with n > 0; got {self.samples.shape}")
        if rate != int(rate) or not RATES_HZ[0] <= rate <= RATES_HZ[1]:
            raise InputError(
                f"the rate must be a whole number from {RATES_HZ[0]} to {RATES_HZ[1]}; got {rate}"
            )
        self.rate = int(rate)
        self.n_samples = len(samples)
        self.block_samples = block_samples

    def blocks(self) -> Iterator[np.ndarray]:
        return self.blocks_between(0, self.n_samples)

    def blocks_between(self, first: int, stop: int) -> Iterator[np.ndarray]:
        part = self.samples[first:stop]
        for start in range(0, len(part), self.block_samples):
            yield part[start : start + self.block_samples]


class Excerpt(Sound):
    """The part of a sound from `start_s` to `end_s`, or to its end if that comes first."""

    def __init__(self, sound: Sound, start_s: float, end_s: float) -> None:
        self.sound = sound
        self.rate = sound.rate
        self.first = round(start_s * sound.rate)
        self.n_samples = min(round(end_s * sound.rate), sound.n_samples) - self.first

    def blocks(self) -> Iterator[np.ndarray]:
        return self.sound.blocks_between(max(0, self.first), self.first + self.n_samples)


class Resampled(Sound):
    def __init__(self, sound: Sound, rate: int) -> None:
        self.sound = sound
        self.rate = rate
        self.n_samples = max(1, round(sound.duration_s * rate))

    def blocks(self) -> Iterator[np.ndarray]:
        return self.sound.blocks_at(self.rate)
