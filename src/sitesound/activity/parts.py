"""The pieces of work in a batch: files that are labelled as one sound, with their neighbours as context."""

from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from sitesound.activity.chains import chains
from sitesound.activity.survey import Clip
from sitesound.inputs.clock.starts import Zones

CONTEXT_S = 60  # A label depends only on the audio within this of it.
PART_S = 3600  # The most that an interruption costs, unless one file is longer. Context adds 3% to it.


class Part(NamedTuple):
    """Only the `own` files get labels from it."""

    own: tuple[Clip, ...]
    before: tuple[Clip, ...] = ()
    after: tuple[Clip, ...] = ()
    elapsed_s: float = 0  # From the start of the recording, where the grid of windows begins.


def plan_parts(clips: Iterable[Clip], wanted: Container[Path], zones: Zones) -> list[Part]:
    """Parts that cover the `wanted` files. The other clips may serve as context."""
    clips = list(clips)
    parts = [Part((clip,)) for clip in clips if not clip.stamp and clip.path in wanted]
    for chain in chains(clips, zones):
        # Samples of two rates cannot be joined. Their timelines still are.
        for _, alike in groupby((placed.clip for placed in chain), key=lambda clip: clip.rate):
            parts += _cut(list(alike), wanted)
    return parts


def _cut(clips: list[Clip], wanted: Container[Path]) -> Iterator[Part]:
    first = 0
    elapsed_s = 0.0
    while first < len(clips):
        stop = first + 1
        length_s = clips[first].duration_s
        if clips[first].path in wanted:
            while (
                stop < len(clips)
                and clips[stop].path in wanted
                and length_s + clips[stop].duration_s <= PART_S
            ):
                length_s += clips[stop].duration_s
                stop += 1
            before = _context(clips[index] for index in reversed(range(first)))
            after = _context(clips[index] for index in range(stop, len(clips)))
            yield Part(tuple(clips[first:stop]), before[::-1], after, elapsed_s)
        elapsed_s += length_s
        first = stop


def _context(neighbours: Iterable[Clip]) -> tuple[Clip, ...]:
    """The nearest files, as many as fill the context."""
    taken = []
    length_s = 0.0
    for clip in neighbours:
        if length_s > CONTEXT_S:
            break
        taken.append(clip)
        length_s += clip.duration_s
    return tuple(taken)
