"""Workers that are killed, and batches that are stopped."""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import ROOT, read_rows, write_recording

from sitesound import api
from sitesound.activity.workers import Died, side_by_side
from sitesound.inputs import recordings
from sitesound.models.site import SiteModel

MODEL = ROOT / "tests/models/foreground.v1.model"
# The command, with a model that takes for ever over any file but the first.
STUCK_COMMAND = """
import multiprocessing, os, time
from sitesound.cli import main
from sitesound.models.site import SiteModel

def predict(self, audio, usual=SiteModel.predict, **options):
    if audio.path.stem != "take0":
        os.write(1, b"stuck\\n")
        time.sleep(600)
    return usual(self, audio, **options)

multiprocessing.set_start_method("fork")
SiteModel.predict = predict
main()
"""


def square_or_die(number, progress):
    if number % 5 == 0:
        os.kill(os.getpid(), signal.SIGKILL)
    return number**2


def test_a_killed_worker_costs_only_its_own_item():
    results = dict(side_by_side(square_or_die, range(12), 2, print))
    assert results == {number: number**2 if number % 5 else Died(-signal.SIGKILL) for number in range(12)}
    assert not multiprocessing.active_children()


def test_the_file_whose_worker_was_killed_is_named(tmp_path, monkeypatch):
    def predict(self, audio, usual=SiteModel.predict, **options):
        if audio.path.stem == "take1":
            os.kill(os.getpid(), signal.SIGKILL)
        return usual(self, audio, **options)

    for seed in range(5):
        write_recording(tmp_path, f"take{seed}", [(0, 3, "dig")], seed)
    monkeypatch.setattr(SiteModel, "predict", predict)
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("fork").Process)
    with pytest.raises(api.InputError, match=r"1 input\(s\) failed:\n.*take1.wav: its process was killed"):
        api.predict(MODEL, tmp_path, tmp_path / "out", jobs=2, report=False)
    listed = [row["recording"] for row in read_rows(tmp_path / "out/summary.csv")]
    assert listed[::3] == ["take0", "take2", "take3", "take4"]


def test_workers_can_be_started_as_on_windows(tmp_path, monkeypatch):
    for name in ("dig", "swing"):
        write_recording(tmp_path, name, [(0, 3, name)])
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("spawn").Process)
    api.predict(MODEL, tmp_path, tmp_path, jobs=2, report=False)
    assert read_rows(tmp_path / "swing.timeline.csv")[0]["label"] == "swing"


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)]
)
def test_stopping_a_batch_ends_its_workers_and_starts_no_more_files(tmp_path, send, number):
    for seed in range(6):
        write_recording(tmp_path, f"take{seed}", [(0, 3, "dig")], seed)
    run = subprocess.Popen(
        [sys.executable, "-u", "-c", STUCK_COMMAND, "predict", MODEL, ".", "-o", "out", "--jobs", "2"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background shell ignores it.
    )
    try:
        seen = "".join(run.stdout.readline() for _ in range(3))
        assert seen.count("stuck") == 2 and "take0.wav: done" in seen
        send(run.pid, number)
        rest, _ = run.communicate(timeout=120)  # The workers share this pipe, so it ends when all have.
    finally:
        with suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
    assert run.returncode and "stuck" not in rest and "Traceback" not in rest
    assert {path.name for path in tmp_path.glob("out/*.*") if path.is_file()} == {
        "take0.timeline.csv",
        "take0.labels.txt",
    }


@pytest.mark.parametrize("pattern", ["day{}/ZOOM0001.WAV", "day{}/card/ZOOM0001.WAV"])
def test_naming_files_of_one_stem_takes_a_few_steps_each(monkeypatch, pattern):
    calls = []
    monkeypatch.setattr(recordings, "name_key", lambda name: calls.append(name) or name.casefold())
    files, _ = recordings.gather(Path(pattern.format(day)) for day in range(1000))
    assert len(files) == 1000 and len(calls) < 20 * 1000
