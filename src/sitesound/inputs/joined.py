"""Consecutive files of one recorder as one sound."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from sitesound.errors import InputError, explain
from sitesound.inputs.audio import AudioFile
from sitesound.sound import Sound


class BadFile(InputError):
    """One of the files cannot be read."""

    def __init__(self, path: Path, message: str) -> None:
        super().__init__(message)
        self.path = path


class Joined(Sound):
    """Files of one rate, end to end, from sample `first` of them all up to sample `stop`."""

    def __init__(self, files: Sequence[AudioFile], first: int, stop: int, name: str) -> None:
        self.files = files
        self.path = name  # For messages about the sound.
        self.rate = files[0].rate
        self.seeks = all(file.seeks for file in files)
        # Where each file begins in this sound, and where the last one ends.
        self.edges = list(accumulate((file.n_samples for file in files), initial=-first))
        self.n_samples = min(stop - first, self.edges[-1])

    def blocks(self) -> Iterator[np.ndarray]:
        return self.blocks_between(0, self.n_samples)

    def blocks_between(self, first: int, stop: int) -> Iterator[np.ndarray]:
        stop = min(stop, self.n_samples)
        for index in range(bisect_right(self.edges, first) - 1, len(self.files)):
            begins = self.edges[index]
            if begins >= stop:
                return
            file = self.files[index]
            try:
                yield from file.blocks_between(max(0, first - begins), stop - begins)
            except (InputError, OSError) as error:
                raise BadFile(file.path, explain(error)) from error
