"""Start a workstation's jobs from one process that has the libraries imported.

Importing them takes longer than most jobs' own work. Each job is still a process of its own, forked from
this one, with the folder, environment and log that Snakemake gave it. launch.py is the other end.
"""

import atexit
import gc
import marshal
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from select import select

from sitesound.process import prepare_process

PRELOADED = (
    "fontTools.subset",
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
    "scipy.signal",
    "sitesound.dsp.subtraction",
    "sitesound.evaluation.ablations",
    "sitesound.figures.accuracy",
    "sitesound.methods.svm_trial",
    "sitesound.pipeline.job",
    "sitesound.pipeline.stages",
    "sklearn.cluster",
    "sklearn.neighbors",
    "sklearn.svm",
)
# Libraries read these as they load. Snakemake would set the same, because every rule has one thread.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
MAX_ADDRESS_BYTES = 107
GRACE_S = 2  # For a cancelled job to tidy up.


def start_launcher() -> list[str]:
    """The command that runs a script through a new launcher, which ends when this process does."""
    folder = tempfile.TemporaryDirectory(prefix="sitesound-")  # No other user can enter it.
    atexit.register(folder.cleanup)
    address = str(Path(folder.name, "socket"))
    # Elsewhere, the system's own libraries do not survive a fork.
    if sys.platform != "linux" or len(os.fsencode(address)) > MAX_ADDRESS_BYTES:
        return [sys.executable, "-P"]
    with socket.create_server(address, family=socket.AF_UNIX, backlog=socket.SOMAXCONN) as listener:
        launcher = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(listener.fileno())],
            stdin=subprocess.PIPE,  # It closes when we end, even if we are killed.
            pass_fds=[listener.fileno()],
            env=os.environ | ONE_THREAD,
        )
    atexit.register(launcher.kill)
    return [sys.executable, "-I", "-S", str(Path(__file__).with_name("launch.py")), address]


def _serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C ends our callers, and we and the jobs follow them.
    prepare_process()
    for name in PRELOADED:
        with suppress(Exception):  # A job that needs a broken module reports it in its own log.
            import_module(name)
    gc.freeze()  # Otherwise each job's collector would walk, and so copy, the libraries' memory.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Jobs report their own status, so none is waited for.
    while True:
        ready, _, _ = select([listener, sys.stdin], [], [])
        if sys.stdin in ready:
            return
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                try:
                    listener.close()
                    _be_job(connection)
                finally:
                    os._exit(0)


def _be_job(connection: socket.socket) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _, streams, _, _ = socket.recv_fds(connection, 1, 3)
    for standard, stream in enumerate(streams):
        os.dup2(stream, standard)
    sys.argv, folder, environment = marshal.load(connection.makefile("rb"))
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None  # It is found again from the job's own TMPDIR.
    import_module("numpy.random").seed()  # Otherwise every job would draw the same numbers.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # It unwinds, and so removes half-written files.
    threading.Thread(target=_end_with_caller, args=[connection], daemon=True).start()
    status = _exit_status(sys.argv[0])
    atexit._run_exitfuncs()
    gc.collect()  # This closes any file that the job left open.
    sys.stdout.flush()
    sys.stderr.flush()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    connection.sendall(bytes([status]))


def _end_with_caller(connection: socket.socket) -> None:
    """Snakemake cancels a job by killing the command that it started."""
    with suppress(OSError):
        connection.recv(1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
    time.sleep(GRACE_S)
    os._exit(1)


def _exit_status(script: str) -> int:
    """Run a script as Python would."""
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        return int(bool(stop.code))
    except Exception:
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
