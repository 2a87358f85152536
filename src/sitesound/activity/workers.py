"""Run one function on many items in other processes, which neither outlive nor take down their parent.

The standard pools do not fit: when one worker is killed they fail every waiting item or hang, and they
cannot be stopped in the middle of one.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple, TypeVar

from sitesound.errors import NOTE_FORMAT
from sitesound.process import prepare_process

PROGRESS_EVERY_S = 0.2
MAX_WINDOWS_JOBS = 60  # Windows can wait on only so many pipes at once.

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[float], object]


class Died(NamedTuple):
    """In place of the result of an item whose process ended. A negative `exit_code` is a signal."""

    exit_code: int | None


class _Advance(NamedTuple):
    amount: float


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(
    work: Callable[[Item, Progress], Result], items: Iterable[Item], jobs: int, progress: Progress
) -> Generator[tuple[Item, Result | Died], None, None]:
    """Each item with its result, as they finish. Close the iterator to stop the work at once."""
    if jobs < 2:
        yield from ((item, work(item, progress)) for item in items)
        return
    if sys.platform == "win32":
        jobs = min(jobs, MAX_WINDOWS_JOBS)
    waiting = deque(items)
    workers: dict[Any, _Worker] = {}  # By their pipes.

    def hand_out(worker: _Worker | None) -> None:
        if waiting:
            worker = worker or _Worker(work)
            workers[worker.pipe] = worker
            worker.give(waiting.popleft())
        elif worker:
            workers.pop(worker.pipe).stop()

    try:
        for _ in range(jobs):
            hand_out(None)
        while workers:
            for pipe in wait(list(workers)):
                worker = workers[pipe]
                item = worker.item
                message = worker.receive()
                if isinstance(message, _Advance):
                    progress(message.amount)
                    continue
                if isinstance(message, Died):
                    workers.pop(pipe).stop()
                hand_out(workers.get(pipe))
                yield item, message
    finally:
        for worker in workers.values():
            worker.stop()


class _Worker:
    """A process that holds one item at a time, so that its death costs only that one."""

    def __init__(self, work: Callable[..., object]) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(work, far_end), daemon=True)
        self.process.start()
        far_end.close()  # The pipe then ends when the process does.
        self.item: Any = None

    def give(self, item: object) -> None:
        self.item = item
        with suppress(OSError):  # If it has died, `receive` says so.
            self.pipe.send(item)

    def receive(self) -> Any:
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            self.process.join()
            return Died(self.process.exitcode)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(work: Callable[..., object], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops us.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    logging.basicConfig(format=NOTE_FORMAT)
    prepare_process()
    unsent = 0.0
    sent_at = time.monotonic()

    def progress(amount: float) -> None:
        nonlocal unsent, sent_at
        unsent += amount
        if time.monotonic() - sent_at > PROGRESS_EVERY_S:
            pipe.send(_Advance(unsent))
            unsent = 0
            sent_at = time.monotonic()

    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(work(pipe.recv(), progress))


def _end_with_parent() -> None:
    """A parent that is killed outright cannot stop its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
