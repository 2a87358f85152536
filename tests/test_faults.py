"""Kills, full disks and failing machines, and the record of a run."""

import hashlib
import json
import os
import resource
import signal
import subprocess
import sys
import time

import pytest
from helpers import ROOT, command, workflow, write_recording, write_site

from sitesound.pipeline.resources import needs

ARGUMENTS = [
    "tables",
    "--config",
    "recordings=site/recordings.csv",
    "seeds=[0]",
    "methods=[cluster_histogram,foreground]",
]
MODEL = ROOT / "tests/models/foreground.v1.model"


def tables(folder):
    return {path.name: path.read_bytes() for path in (folder / "results/tables").glob("*")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    write_site((folder := tmp_path_factory.mktemp("whole")) / "site", ["digger", "crane"])
    workflow(folder, *ARGUMENTS)
    return folder, tables(folder), json.loads((folder / "results/run.json").read_text())


def test_a_run_records_what_it_was_made_from(finished):
    folder, _, record = finished
    assert record["status"] == "finished" and record["config"]["seeds"] == [0]
    assert {"sitesound", "numpy", "snakemake"} <= set(record["packages"])
    expected = {
        f"site/{path.name}": hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.glob("site/*")
    }
    assert {name: entry["sha256"] for name, entry in record["inputs"].items()} == expected
    if (ROOT / ".git").exists():
        assert (
            record["commit"][:40]
            == subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True)[:40]
        )


def test_a_killed_run_resumes_to_the_same_tables_and_a_live_one_stays_locked(finished, tmp_path):
    write_site(tmp_path / "site", ["digger", "crane"])
    run = subprocess.Popen(
        [sys.executable, "-m", "sitesound", "run", *ARGUMENTS], cwd=tmp_path, start_new_session=True
    )
    try:
        while not list(tmp_path.glob("results/stages/*/denoised/*")) and run.poll() is None:
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGSTOP)
        assert "cannot be locked" in workflow(tmp_path, *ARGUMENTS, check=False).stdout
    finally:
        os.killpg(run.pid, signal.SIGKILL)
    assert run.wait() == -signal.SIGKILL and not tables(tmp_path)
    workflow(tmp_path, *ARGUMENTS)
    assert tables(tmp_path) == finished[1]


def test_an_old_table_does_not_outlive_a_machine_that_now_fails(finished):
    folder = finished[0]
    (folder / "site/take1.wav").write_bytes(b"lost")
    write_recording(folder / "site", "take0", seed=9)
    before = (folder / "results/stages/digger/scores.csv").stat().st_mtime
    done = workflow(folder, "--keep-going", *ARGUMENTS, check=False)
    assert done.returncode and "take1.wav: cannot be read as audio" in done.stdout
    assert (folder / "results/stages/digger/scores.csv").stat().st_mtime > before
    assert not tables(folder) and json.loads((folder / "results/run.json").read_text())["status"] == "failed"


@pytest.mark.parametrize(
    ("arguments", "limit_bytes", "lost"),
    [
        (["train", "site/recordings.csv", "-o", "out/a.model"], 20_000, "a.model"),
        (["predict", MODEL, "site", "-o", "out"], 100, "take0.timeline.csv"),
        (["predict", MODEL, "site", "-o", "out"], 5000, "report.html"),
        (["denoise", "site/take0.wav", "-o", "out/a.wav"], 20_000, "a.wav"),
        (["run", *ARGUMENTS, "results=out"], 500_000, "recording_0.wav"),
    ],
)
def test_a_full_disk_gives_a_message_and_no_partial_file(tmp_path, arguments, limit_bytes, lost):
    write_site(tmp_path / "site")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "sitesound", *arguments],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        # Writes past this limit fail as they do on a full disk.
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit_bytes, limit_bytes)),
    )
    assert done.returncode and f"{lost}: " in done.stderr and "Traceback" not in done.stderr
    assert not [path for path in (tmp_path / "out").rglob("*") if lost in path.name or "partial" in path.name]


def test_a_folder_that_cannot_be_written_is_named_before_the_work(tmp_path):
    sheet, blocked = write_site(tmp_path / "site"), tmp_path / "site/take0.csv/out"
    for arguments in (("train", sheet), ("predict", MODEL, sheet.parent), ("crossval", sheet)):
        done = command(*arguments, "-o", blocked / "x")
        assert done.exit_code == 1 and "take0.csv/out" in done.stderr and "Not a directory" in done.stderr
    done = workflow(tmp_path, *ARGUMENTS, "results=site/take0.csv/out", check=False)
    assert done.returncode and "error: site/take0.csv/out" in done.stdout and "Traceback" not in done.stdout


def test_resources_grow_with_the_input_and_on_a_retry(tmp_path):
    for name, size in (("hour.wav", 115e6), ("hour.mp3", 29e6)):
        with (tmp_path / name).open("wb") as file:
            file.truncate(int(size))
    asked = needs(mb_per_hour=200, minutes_per_hour=5)
    assert [asked["mem_mb"](None, inputs, 1) for inputs in ([], [tmp_path / "hour.wav"], [tmp_path])] == [
        1000,
        1200,
        1400,
    ]
    assert (asked["mem_mb"](None, [tmp_path], 2), asked["runtime"](None, [tmp_path], 3)) == (2800, 80)
