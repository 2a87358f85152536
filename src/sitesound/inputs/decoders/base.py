"""What every way of decoding a file has in common."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sitesound.sound import BLOCK_SAMPLES

MAX_HOURS = 48

Note = Callable[[str], None]  # Takes a finding about the file, worded to follow its name.


class Decoder(NamedTuple):
    """`blocks(first, stop)` gives the samples between those two, in blocks of shape (samples, channels).

    Blocks are float32 from -1 to 1, or int16 where that is how the file stores them. The next block
    may overwrite the last, so copy what you keep.
    """

    rate: int
    channels: int
    n_samples: int
    blocks: Callable[[int, int], Iterator[np.ndarray]]
    seeks: bool  # Whether a late `first` is reached at once.
    integer: bool = False  # Integer samples cannot be NaN.


class Damaged(Exception):
    """libsndfile cannot read on from here, though FFmpeg may."""


def count_samples(blocks: Iterable[np.ndarray], rate: int) -> int:
    """Stops once past the limit, since a wrong timestamp can ask for years of silence."""
    n_samples = 0
    for block in blocks:
        n_samples += len(block)
        if n_samples > MAX_HOURS * 3600 * rate:
            break
    return n_samples


def silence(n_samples: int, channels: int) -> Iterator[np.ndarray]:
    for first in range(0, n_samples, BLOCK_SAMPLES):
        yield np.zeros((min(BLOCK_SAMPLES, n_samples - first), channels), np.float32)


def padded(decoder: Decoder, n_samples: int) -> Decoder:
    """The same, with silence after its end."""

    def blocks(first: int, stop: int) -> Iterator[np.ndarray]:
        yield from decoder.blocks(first, stop)
        yield from silence(stop - max(first, decoder.n_samples), decoder.channels)

    return decoder._replace(n_samples=n_samples, blocks=blocks)


def length_note(listed_s: float, found_s: float) -> str:
    if found_s > listed_s:
        return f"its header lists only {listed_s:.1f} s; recovered all {found_s:.1f} s"
    return f"is shorter than its header says; using the {found_s:.1f} s that are there"
