"""From samples to overlapping frames, and from frames to windows, without holding a recording in memory."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

FRAMES_PER_BLOCK = 128  # A block and its spectrum stay in the processor's cache.


class FrameStream(NamedTuple):
    """Blocks of shape (frames, features). Frame i is centred on the time i / frame_rate."""

    blocks: Iterable[np.ndarray]
    frame_rate: float


def _frames(samples: np.ndarray, count: int, length: int, hop: int) -> np.ndarray:
    """A view of shape (count, length). sliding_window_view's checks would take longer than using it."""
    return np.ndarray(
        (count, length), samples.dtype, samples, strides=(hop * samples.itemsize, samples.itemsize)
    )


def frame_blocks(
    blocks: Iterable[np.ndarray], *, length: int, hop: int, lead: int = 0
) -> Iterator[np.ndarray]:
    """Views of shape (frames, length), where frame i starts at the sample i * hop - lead.

    Zeros pad both ends, so n samples give ceil(n / hop) frames, and at least one. The blocks that
    come out do not depend on the sizes of those that go in.
    """
    step = FRAMES_PER_BLOCK * hop
    span = step + max(0, length - hop)
    pending = [np.zeros(lead, np.float32)]
    n_pending = lead
    n_samples = 0
    n_frames = 0
    for block in blocks:
        pending.append(block)
        n_pending += len(block)
        n_samples += len(block)
        if n_pending >= span + lead:
            samples = np.concatenate(pending)
            while len(samples) >= span + lead:
                yield _frames(samples, FRAMES_PER_BLOCK, length, hop)
                samples = samples[step:]
                n_frames += FRAMES_PER_BLOCK
            pending = [samples]
            n_pending = len(samples)
    remaining = max(1, -(-n_samples // hop)) - n_frames
    frames = _frames(np.concatenate([*pending, np.zeros(length, np.float32)]), remaining, length, hop)
    for first in range(0, remaining, FRAMES_PER_BLOCK):
        yield frames[first : first + FRAMES_PER_BLOCK]


def with_context(
    blocks: Iterable[np.ndarray], *, size: int, context: int
) -> Iterator[tuple[np.ndarray, int]]:
    """Chunks of `size` rows with up to `context` more on each side, and how many of those come before."""
    pending = []
    n_pending = 0
    before = 0
    for block in blocks:
        pending.append(block)
        n_pending += len(block)
        while n_pending >= before + size + context:
            rows = np.concatenate(pending)
            yield rows[: before + size + context], before
            pending = [rows[before + size - context :]]
            before = context
            n_pending = len(pending[0])
    rows = np.concatenate(pending)
    for first in range(before, len(rows), size):
        yield rows[max(0, first - context) :], min(first, context)


def cut_windows(stream: FrameStream, edges_s: np.ndarray) -> Iterator[np.ndarray]:
    """The frames centred in each window. A window too short to hold one gets its nearest."""
    bounds = np.ceil(np.asarray(edges_s) * stream.frame_rate - 1e-6).astype(int).tolist()
    blocks = iter(stream.blocks)
    block = next(blocks)
    block_start = 0
    for first, stop in pairwise(bounds):
        if block_start <= first < stop <= block_start + len(block):
            yield block[first - block_start : stop - block_start]
            continue
        parts = []
        while True:
            if first < block_start + len(block):
                parts.append(block[max(0, first - block_start) : max(stop, first + 1) - block_start])
            if max(stop, first + 1) <= block_start + len(block) or (following := next(blocks, None)) is None:
                break
            block_start += len(block)
            block = following
        yield np.concatenate(parts or [block[-1:]])
    for _ in blocks:  # Readers make their last checks at the end of a file.
        pass


def batched(windows: Iterable[np.ndarray], size: int) -> Iterator[list[np.ndarray]]:
    windows = iter(windows)
    while batch := list(islice(windows, size)):
        yield batch


def stretches(mask: np.ndarray) -> np.ndarray:
    """The first index and the stop of each unbroken run of true values, of shape (runs, 2)."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
