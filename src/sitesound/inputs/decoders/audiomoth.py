"""AudioMoth's triggered recordings, in which a short marker stands for each stretch that was not kept.

A marker fills one 512-byte sector of the file. Its first 32 samples are the bits of the number of sectors
that it stands for, lowest first, as -1 and 1. The rest are 0. This is how AudioMoth-Utils expands them.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sitesound.inputs.decoders.base import Decoder, Note, silence
from sitesound.inputs.decoders.unfinished import Extent

SECTOR_BYTES = 512
SECTOR_SAMPLES = SECTOR_BYTES // 2
COUNT_BITS = 32
_SECTORS_A_READ = 2048
_TRIGGER_COMMENT = re.compile(rb"AudioMoth[^\0]*(threshold|trigger)", re.IGNORECASE)


class Stretch(NamedTuple):
    n_samples: int
    stored_at: int | None  # Its first sample in the file, or None for silence.


def may_be_triggered(path: Path, head: bytes) -> bool:
    """By the T that ends its name or, if it was renamed, by the recorder's comment."""
    return bool(re.search(r"\d{6}T$", path.stem, re.IGNORECASE) or _TRIGGER_COMMENT.search(head))


def expanded(path: Path, stored: Decoder, extent: Extent, note: Note) -> Decoder:
    """`stored` reads the file's 16-bit mono samples as they lie, markers and all."""
    stretches = []
    at = 0
    for marker_at, n_silent in _markers(path, extent):
        stretches += [Stretch(marker_at - at, at), Stretch(n_silent, None)]
        at = marker_at + SECTOR_SAMPLES
    if not stretches:
        return stored
    stretches.append(Stretch(stored.n_samples - at, at))

    def blocks(first: int, stop: int) -> Iterator[np.ndarray]:
        start = 0
        for n_samples, stored_at in stretches:
            low = max(first - start, 0)
            high = min(stop - start, n_samples)
            if low < high and stored_at is None:
                yield from silence(high - low, 1)
            elif low < high and stored_at is not None:
                yield from stored.blocks(stored_at + low, stored_at + high)
            start += n_samples

    silent_s = sum(stretch.n_samples for stretch in stretches if stretch.stored_at is None) / stored.rate
    note(f"is a triggered AudioMoth recording; the {silent_s:.1f} s that it did not keep count as silence")
    return stored._replace(n_samples=sum(stretch.n_samples for stretch in stretches), blocks=blocks)


def _markers(path: Path, extent: Extent) -> Iterator[tuple[int, int]]:
    """Each marker's first sample in the file, and the number of samples that it stands for."""
    end = extent.offset + extent.actual_bytes
    with path.open("rb") as file:
        at = file.seek(extent.offset + -extent.offset % SECTOR_BYTES)
        while len(data := file.read(max(0, min(_SECTORS_A_READ * SECTOR_BYTES, end - at)))) >= SECTOR_BYTES:
            n_sectors = len(data) // SECTOR_BYTES
            sectors = np.frombuffer(data, "<i2", n_sectors * SECTOR_SAMPLES).reshape(n_sectors, -1)
            for index in np.flatnonzero((np.abs(sectors[:, :COUNT_BITS]) == 1).all(axis=1)).tolist():
                count = sum(2**bit for bit in range(COUNT_BITS) if sectors[index, bit] == 1)
                if count and not sectors[index, COUNT_BITS:].any():
                    yield (at - extent.offset) // 2 + index * SECTOR_SAMPLES, count * SECTOR_SAMPLES
            at += len(data)
