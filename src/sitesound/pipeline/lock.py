"""Let a run resume after a kill, which leaves Snakemake's lock files behind."""

import fcntl
import os
import shutil
import socket
from contextlib import suppress
from pathlib import Path


def clear_stale_locks(state: Path) -> None:
    """`state` is the .snakemake folder. Each live run shares a lock that the system frees when it dies."""
    with suppress(OSError):  # Some file systems have no locks. Snakemake then says how to unlock by hand.
        state.mkdir(exist_ok=True)
        held = os.open(state / "alive", os.O_RDWR | os.O_CREAT, 0o666)
        host = socket.gethostname().encode().ljust(256)
        with suppress(BlockingIOError):
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.read(held, len(host)) == host:  # Another host's lock may not be visible from here.
                shutil.rmtree(state / "locks", ignore_errors=True)
        fcntl.flock(held, fcntl.LOCK_SH)
        if not any(state.glob("locks/*")):
            os.pwrite(held, host, 0)
