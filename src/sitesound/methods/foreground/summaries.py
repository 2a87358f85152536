"""Batches of windows, with a summary of the few seconds around each.

A summary is the mean of every feature and the spread of some, in which loud patches weigh more.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from sitesound.dsp.framing import batched
from sitesound.dsp.mel import cosines
from sitesound.methods.foreground.features import FAST_TEXTURE, GROUPS, SPECTRAL, TEXTURE

LOUDNESS_EXPONENT = 0.4  # Patches weigh as this power of their energy.
SUMMARIES_PER_BATCH = 64
_CEPSTRUM = cosines(32)[:, 1:20]  # Without the first coefficient, which holds the gain.
_VARYING = ("flux", "tonality", "roughness")


def _width(name: str) -> int:
    return GROUPS[name].stop - GROUPS[name].start


# Stored models name columns by their place, so new groups go at the end.
_WIDTHS = {
    "cepstrum": _CEPSTRUM.shape[1],
    **{name: _width(name) for name in SPECTRAL + TEXTURE},
    "cepstrum spread": _CEPSTRUM.shape[1],
    "energy spread": 1,
    **{f"{name} spread": _width(name) for name in _VARYING},
    **{name: _width(name) for name in FAST_TEXTURE},
}
COLUMNS = {
    name: np.arange(end - _WIDTHS[name], end)
    for name, end in zip(_WIDTHS, accumulate(_WIDTHS.values()), strict=True)
}
WITHOUT_TEXTURE = ("cepstrum", *SPECTRAL, "cepstrum spread", "energy spread")
_SLOW = slice(GROUPS[SPECTRAL[0]].start, GROUPS[TEXTURE[-1]].stop)
_FAST = slice(GROUPS[FAST_TEXTURE[0]].start, GROUPS[FAST_TEXTURE[-1]].stop)


class Batch(NamedTuple):
    patches: np.ndarray  # (patches, features)
    starts: np.ndarray  # (windows,): each window's first patch.
    summaries: np.ndarray  # (summaries, columns)
    summary_of: np.ndarray  # (windows,): each window's row in `summaries`.

    def window_means(self, rows: np.ndarray) -> np.ndarray:
        """From a row a patch to a row a window."""
        return np.add.reduceat(rows, self.starts) / np.diff(self.starts, append=len(rows))[:, None]


def batches(windows: Iterable[np.ndarray], *, stride: int, reach: int) -> Iterator[Batch]:
    """Each `stride` windows have one summary, which also covers `reach` (0 or 1) strides on either side."""
    groups = batched(windows, stride * SUMMARIES_PER_BATCH)
    before: list[np.ndarray] = []
    current = next(groups, [])
    for following in chain(groups, [[]]) if current else []:
        after = following[: stride * reach]
        yield _batch(before, current, after, stride, reach)
        before = current[len(current) - stride * reach :]
        current = following


def _batch(
    before: list[np.ndarray], own: list[np.ndarray], after: list[np.ndarray], stride: int, reach: int
) -> Batch:
    """The windows `own`, each (patches, features), with summaries that also hear those around them."""
    windows = before + own + after
    patches = np.concatenate(windows)
    edges = np.cumsum([0, *map(len, windows)])
    summary_of = np.arange(len(own)) // stride
    first_windows = len(before) + stride * np.arange(summary_of[-1] + 1)
    firsts = edges.take(first_windows - stride * reach, mode="clip")
    stops = edges.take(first_windows + stride * (reach + 1), mode="clip")
    own_edges = edges[len(before) : len(before) + len(own) + 1]
    return Batch(
        patches[own_edges[0] : own_edges[-1]],
        own_edges[:-1] - own_edges[0],
        summarise(patches, firsts, stops),
        summary_of,
    )


def summarise(patches: np.ndarray, firsts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """A row for the patches from each first up to its stop."""
    level = patches[:, GROUPS["level"]]
    energy = np.exp(level).sum(axis=1, keepdims=True)
    position = np.arange(len(patches))
    inside = (position >= firsts[:, None]) & (position < stops[:, None])  # (summaries, patches)
    weights = inside * energy[:, 0] ** LOUDNESS_EXPONENT
    weights /= weights.sum(axis=1, keepdims=True)
    cepstrum = level @ _CEPSTRUM
    # A variance is a small difference of large numbers, so it needs double precision.
    varying = np.hstack(
        [cepstrum, np.log(energy), *(patches[:, GROUPS[name]] for name in _VARYING)], dtype=float
    )
    exact = weights / weights.sum(axis=1, keepdims=True, dtype=float)
    spreads = np.sqrt(np.maximum(exact @ np.square(varying) - np.square(exact @ varying), 0))
    parts = [weights @ cepstrum, weights @ patches[:, _SLOW], spreads, weights @ patches[:, _FAST]]
    return np.hstack(parts, dtype=np.float32)


def group_weights(names: Iterable[str]) -> np.ndarray:
    """A weight for each column up to the last of these groups. Their squares add up to 1.

    The fourth root keeps wide groups from drowning narrow ones.
    """
    groups = [COLUMNS[name] for name in names]
    weights = np.zeros(max(group[-1] for group in groups) + 1, np.float32)
    for group in groups:
        weights[group] = len(group) ** -0.25
    return weights / np.linalg.norm(weights)
