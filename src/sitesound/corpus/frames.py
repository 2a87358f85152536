"""A machine's windows as a table, with their frames on demand."""

import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
import pandas as pd

from sitesound.corpus.window_tables import listed_audio
from sitesound.dsp.framing import FrameStream, cut_windows
from sitesound.methods.base import Method, Training
from sitesound.names import name_key

CACHE_IN_MEMORY_BYTES = 2**27


def class_indices(labels: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """The distinct labels in alphabetical order, and each label's position among them."""
    labels = list(labels)
    classes = sorted(set(labels), key=name_key)
    return classes, pd.Index(classes).get_indexer(labels)


def run_numbers(rows: pd.DataFrame) -> np.ndarray:
    """Numbers that are equal among rows of a window table that follow one another in one recording."""
    follows = (np.diff(rows.index, prepend=-2) == 1) & (np.diff(rows["recording"], prepend=-1) == 0)
    return np.cumsum(~follows) - 1


def seed_masks(table: pd.DataFrame) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """For each seed of `with_roles`, the masks of its training and its test windows."""
    return {
        int(name.removeprefix("seed_")): (
            (table[name] == "train").to_numpy(),
            (table[name] == "test").to_numpy(),
        )
        for name in table
        if name.startswith("seed_")
    }


@dataclass(frozen=True)
class _Repeatable:
    start: Callable[[], Iterator[np.ndarray]]

    def __iter__(self) -> Iterator[np.ndarray]:
        return self.start()


class Corpus:
    """`frames_of` gives a recording's frames by its number. They are computed anew on each pass."""

    def __init__(self, table: pd.DataFrame, frames_of: Callable[[int], FrameStream]) -> None:
        self.table, self.frames_of = table, frames_of
        self._offsets: dict[int, int] | None = None

    def cached(self, wanted: np.ndarray | None = None) -> Self:
        """Compute the wanted windows once and keep them, in a temporary file if they are large."""
        wanted = np.ones(len(self.table), bool) if wanted is None else wanted
        self._store = tempfile.SpooledTemporaryFile(CACHE_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._store.close)
        offsets = {}
        for index, frames in zip(np.flatnonzero(wanted).tolist(), self._computed(wanted), strict=True):
            offsets[index] = self._store.tell()
            self._store.write(
                np.array(frames.shape, np.int64).tobytes() + frames.astype(np.float32).tobytes()
            )
        self._offsets = offsets
        return self

    def windows(self, wanted: np.ndarray) -> Iterable[np.ndarray]:
        """The frames of the windows in a boolean mask, to be iterated any number of times."""
        return _Repeatable(lambda: self._computed(wanted) if self._offsets is None else self._stored(wanted))

    def training(self, wanted: np.ndarray) -> tuple[list[str], Training]:
        rows = self.table[wanted]
        classes, activity = class_indices(rows["label"])
        return classes, Training(
            self.windows(wanted), activity, rows["recording"].to_numpy(), run_numbers(rows)
        )

    def _computed(self, wanted: np.ndarray) -> Iterator[np.ndarray]:
        for recording, rows in self.table.groupby("recording"):
            keep = wanted[rows.index]
            if keep.any():
                windows = cut_windows(
                    self.frames_of(recording), np.append(rows["start"], rows["end"].iloc[-1])
                )
                stop = None if keep[-1] else np.flatnonzero(keep)[-1] + 1
                yield from (frames for index, frames in enumerate(islice(windows, stop)) if keep[index])

    def _stored(self, wanted: np.ndarray) -> Iterator[np.ndarray]:
        assert self._offsets is not None
        for index in np.flatnonzero(wanted).tolist():
            self._store.seek(self._offsets[index])
            frames = np.empty(np.frombuffer(self._store.read(16), np.int64), np.float32)
            self._store.readinto(frames.data)
            yield frames


def audio_corpus(table: pd.DataFrame, method: Method) -> Corpus:
    """The method's frames of the audio that a window table lists, in the band that all of it has."""
    rate_hz = int(table["rate_hz"].min())
    return Corpus(table, lambda recording: method.frames_within(listed_audio(table, recording), rate_hz))
