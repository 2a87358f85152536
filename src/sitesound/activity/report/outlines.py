"""Bands of colour as SVG paths, whose size does not grow with the number of spans."""

from collections.abc import Sequence

import numpy as np


def outlines(columns: np.ndarray, names: Sequence[str]) -> dict[str, str]:
    """For each name that occurs, lines along its columns. `columns` holds an index of `names` for each."""
    firsts = np.flatnonzero(np.append(True, np.diff(columns) != 0))
    stops = np.append(firsts[1:], len(columns))
    paths: dict[str, str] = {}
    for first, stop in zip(firsts, stops, strict=True):
        name = names[columns[first]]
        paths[name] = paths.get(name, "") + f"M{first} 0H{stop}"
    return paths
