"""Settings of a whole process. The entry points make them, and importing the library never does."""

import gc
import os


def prepare_process() -> None:
    """The limit on threads holds for the libraries that are imported afterwards."""
    # The matrices are small, so threads would only compete with the processes that run side by side.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # glibc hands freed blocks back to the system, and faulting them in again takes a fifth of our time.
    # Once it has seen a block of this size freed, it keeps smaller ones (see M_MMAP_THRESHOLD in mallopt(3)).
    bytes(31 * 2**20)
    # Importing the libraries makes many lasting objects, which the collector would go over again and again.
    gc.set_threshold(100_000)
