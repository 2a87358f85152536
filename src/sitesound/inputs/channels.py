"""From several channels to one, without losing sound that they hold in opposite phase."""

from collections.abc import Iterator

import numpy as np

from sitesound.inputs.decoders.base import Decoder

# The power of the channels' sum over the sum of their powers is 1 for unrelated channels, and 2 for a pair
# of equal ones. A whole file is judged by the first limit, which is a correlation of -0.6 in stereo.
FILE_LIMIT = 0.4
# A single block is judged more strictly, so that an ordinary recording's level does not jump about.
BLOCK_LIMIT = 0.02
# Most files pass a glance. One that does not gets a long look, since a gust can seem to cancel by chance.
GLANCE_PROBES = 4
LONG_LOOK_PROBES = 64
PROBE_SAMPLES = 2048
OPENING_S = 5  # What is probed of a file that can only be read from its start.
MAX_JUDGED_SAMPLES = 256


def surviving_channel(samples: np.ndarray, limit: float) -> int | None:
    """The index of a channel to use if the average cancels, for samples of shape (n, channels)."""
    samples = samples.astype(np.float32, copy=False)
    products = samples.T @ samples
    if not products.sum() < limit * products.trace():
        return None
    powers = products.diagonal()
    # The first of the strong ones, so that near-equal channels do not take turns.
    return int(np.argmax(powers >= powers.max() / 2))


def thinned(block: np.ndarray) -> np.ndarray:
    """Enough of a block to judge it by. The step is odd, so that it does not keep time with a test tone."""
    return block[:: len(block) // MAX_JUDGED_SAMPLES | 1]


def probes(decoder: Decoder, count: int) -> Iterator[np.ndarray]:
    """Short pieces from all over a file, or its opening if it cannot seek."""
    if not decoder.seeks:
        yield from decoder.blocks(0, min(decoder.n_samples, OPENING_S * decoder.rate))
        return
    step = max(PROBE_SAMPLES, decoder.n_samples // count)
    for first in range((step - PROBE_SAMPLES) // 2, decoder.n_samples, step):
        yield from decoder.blocks(first, min(first + PROBE_SAMPLES, decoder.n_samples))


def mono(block: np.ndarray, index: int | None) -> np.ndarray:
    """One channel of a block of shape (n, channels), or else their average, as a new float32 array."""
    scale = np.float32(2**-15 if block.dtype == np.int16 else 1)
    if index is not None:
        return block[:, index] * scale
    n_channels = block.shape[1]
    floats = block.astype(np.float32, copy=False)
    if n_channels > 2:
        return floats @ np.full(n_channels, scale / n_channels, np.float32)
    total = floats[:, 0] + floats[:, 1]  # A third faster than the product.
    total *= scale / 2
    return total
