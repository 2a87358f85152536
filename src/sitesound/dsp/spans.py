"""Short spans of a long sound, in memory one at a time."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sitesound.sound import Samples, Sound


def read_spans(sound: Sound, spans_s: Sequence[tuple[float, float]]) -> Iterator[Samples]:
    """The audio of spans whose starts are in order. A sound that cannot seek is read only once."""
    bounds = [
        (int(start * sound.rate), min(int(end * sound.rate) + 1, sound.n_samples)) for start, end in spans_s
    ]
    if not sound.seeks:
        yield from (Samples(samples, sound.rate) for samples in in_one_pass(sound.blocks(), bounds))
        return
    for first, stop in bounds:
        yield Samples(np.concatenate(list(sound.blocks_between(first, stop))), sound.rate)


def in_one_pass(blocks: Iterator[np.ndarray], bounds: Iterable[tuple[int, int]]) -> Iterator[np.ndarray]:
    """A stream's samples from each first index up to its stop. The first indices are in order."""
    held = np.zeros(0, np.float32)
    held_from = 0
    for first, stop in bounds:
        while held_from + len(held) < stop:
            passed = min(len(held), first - held_from)
            held = np.concatenate([held[passed:], next(blocks)])
            held_from += passed
        yield held[first - held_from : stop - held_from]
