"""Arrays kept for a while: in memory, or in a temporary file once they are large."""

import tempfile
import weakref
from collections.abc import Sequence

import numpy as np

IN_MEMORY_BYTES = 2**26


class Store:
    """Holds a list of float32 matrices for each window."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: dict[int, tuple[int, list[tuple[int, ...]]]] = {}

    def __contains__(self, window: int) -> bool:
        return window in self._places

    def put(self, window: int, matrices: Sequence[np.ndarray]) -> None:
        self._places[window] = (self._file.seek(0, 2), [matrix.shape for matrix in matrices])
        for matrix in matrices:
            self._file.write(np.ascontiguousarray(matrix, np.float32).tobytes())

    def get(self, window: int) -> list[np.ndarray]:
        offset, shapes = self._places[window]
        self._file.seek(offset)
        matrices = [np.empty(shape, np.float32) for shape in shapes]
        for matrix in matrices:
            self._file.readinto(matrix.data)
        return matrices
