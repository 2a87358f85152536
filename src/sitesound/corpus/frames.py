"""A machine's windows as a table, with their frames on demand."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Generic, Self, TypeVar

import numpy as np
import pandas as pd

from sitesound.corpus.pieces import Piece, pieces
from sitesound.corpus.store import Store
from sitesound.corpus.window_tables import common_rate_hz, listed_audio
from sitesound.dsp.framing import FrameStream, cut_windows
from sitesound.methods.base import Method, Training
from sitesound.names import name_key
from sitesound.sound import Samples

ALTERED_LIMIT_S = 1200  # More copies than this add time and memory, and no accuracy.

Item = TypeVar("Item")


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
class _Repeatable(Generic[Item]):
    start: Callable[[], Iterator[Item]]

    def __iter__(self) -> Iterator[Item]:
        return self.start()


class Corpus:
    """`frames_of` gives a recording's frames by its number. They are computed anew on each pass."""

    def __init__(self, table: pd.DataFrame, frames_of: Callable[[int], FrameStream]) -> None:
        self.table = table
        self.frames_of = frames_of
        self.copies = Store()  # The frames of each training window's altered copies.
        self.has_neighbours = False
        self._frames: Store | None = None

    def cached(self, wanted: np.ndarray | None = None) -> Self:
        """Compute the wanted windows once and keep them."""
        wanted = np.ones(len(self.table), bool) if wanted is None else wanted
        store = Store()
        for index, frames in zip(np.flatnonzero(wanted).tolist(), self._computed(wanted), strict=True):
            store.put(index, [frames])
        self._frames = store
        return self

    def windows(self, wanted: np.ndarray) -> Iterable[np.ndarray]:
        """The frames of the windows in a boolean mask, to be iterated any number of times."""
        if (store := self._frames) is None:
            return _Repeatable(lambda: self._computed(wanted))
        return _Repeatable(lambda: (store.get(index)[0] for index in np.flatnonzero(wanted).tolist()))

    def training(self, wanted: np.ndarray) -> tuple[list[str], Training]:
        rows = self.table[wanted]
        classes, activity = class_indices(rows["label"])
        copies = _Repeatable(lambda: (self.copies.get(at) if at in self.copies else [] for at in rows.index))
        return classes, Training(
            self.windows(wanted),
            activity,
            rows["recording"].to_numpy(),
            run_numbers(rows),
            take=rows["take"].to_numpy(),
            rate_hz=common_rate_hz(self.table),
            copies=copies,
            has_neighbours=self.has_neighbours,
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


def audio_corpus(table: pd.DataFrame, method: Method) -> Corpus:
    """The method's frames of the audio that a window table lists, in the band that all of it has."""
    rate_hz = common_rate_hz(table)
    return Corpus(table, lambda recording: method.frames_within(listed_audio(table, recording), rate_hz))


def training_corpus(
    table: pd.DataFrame,
    method: Method,
    trained: np.ndarray,
    *,
    wanted: np.ndarray | None = None,
    neighbours: Sequence[Samples] = (),
) -> Corpus:
    """An `audio_corpus` with the wanted windows cached, and altered copies of those that may train."""
    corpus = audio_corpus(table, method).cached(wanted)
    if not method.alters_audio:
        return corpus
    corpus.has_neighbours = bool(neighbours)
    rng = np.random.default_rng(method.seed)
    for piece in audio_pieces(table, trained, method, limit_s=ALTERED_LIMIT_S):
        positions = piece.rows.index - piece.rows.index[0]
        spanned = table.loc[piece.rows.index[0] : piece.rows.index[-1]]
        edges_s = np.append(spanned["start"], spanned["end"].iloc[-1]) - piece.start_s
        streams = method.altered_frames(piece.audio, neighbours, rng)
        by_copy = [list(cut_windows(stream, edges_s)) for stream in streams]
        for index, position in zip(piece.rows.index, positions, strict=True):
            corpus.copies.put(index, [windows[position] for windows in by_copy])
    return corpus


def audio_pieces(
    table: pd.DataFrame, wanted: np.ndarray, method: Method, *, limit_s: float
) -> Iterator[Piece]:
    rate_hz = min(common_rate_hz(table), method.full_band_rate_hz())
    return pieces(table[wanted], partial(listed_audio, table), rate_hz=rate_hz, limit_s=limit_s)


def experiment_corpus(table: pd.DataFrame, method: Method) -> Corpus:
    """The corpus for every seed of a table with roles."""
    return training_corpus(table, method, np.any([train for train, _ in seed_masks(table).values()], axis=0))
