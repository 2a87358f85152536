import json
import shutil
import subprocess

import numpy as np
import pytest
import soundfile as sf
import yaml
from helpers import ROOT, beeping, tone, workflow

from sitesound.generate.mixtures import mixtures
from sitesound.inputs.labels import read_labels
from sitesound.pipeline.fetch import fetch
from sitesound.tables.csv_io import read_frame

CONFIGS = ROOT / "workflow/configs"
QUICK = ["seeds=[0]", "methods=[cluster_histogram]"]


def commit_all(folder):
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Add data"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


@pytest.fixture
def clips(tmp_path):
    rng = np.random.default_rng(0)
    for name, hz in [("001 - Low hum", 300), ("002 - High whine", 2000), ("003 - Rain", 0)]:
        (tmp_path / "clips" / name).mkdir(parents=True)
        for fold in range(1, 6):
            samples = tone(hz + fold * bool(hz), 3, 8000) + rng.normal(0, 0.01, 24000)
            sf.write(tmp_path / "clips" / name / f"{fold}-a.wav", samples, 8000)
    return tmp_path / "clips"


def test_fetch_takes_the_pinned_commit_and_not_the_latest(tmp_path):
    (tmp_path / "origin").mkdir()
    (tmp_path / "origin/a.txt").write_text("pinned")
    pinned = commit_all(tmp_path / "origin")
    (tmp_path / "origin/a.txt").write_text("later")
    commit_all(tmp_path / "origin")
    fetch(str(tmp_path / "origin"), pinned, tmp_path / "copy")
    assert [(path.name, path.read_text()) for path in (tmp_path / "copy").iterdir()] == [("a.txt", "pinned")]


def test_a_failed_fetch_says_what_to_do_and_leaves_nothing(tmp_path):
    done = workflow(
        tmp_path, "--configfile", CONFIGS / "utah.yaml", "--config", "fetch={source: nowhere}", check=False
    )
    assert done.returncode and "Traceback" not in done.stdout
    assert "could not fetch commit dac26b0" in done.stdout and "fetch={source: FOLDER}" in done.stdout
    assert not list((tmp_path / "results/utah").glob("data/*"))


def test_utah_runs_on_its_real_sheets_with_stand_in_audio(shared_data, tmp_path):
    config = yaml.safe_load((CONFIGS / "utah.yaml").read_text())
    for seed, (machine, entry) in enumerate(config["utah"]["machines"].items()):
        (folder := tmp_path / "origin" / machine).mkdir(parents=True)
        (book,) = (shared_data / "utah-labels" / machine).iterdir()
        shutil.copyfile(book, folder / book.name)
        sounds = read_labels(book, flag_columns={"Act 1": "dig", "Act 2": "swing"}).intervals
        sf.write(folder / entry["audio"], beeping([*sounds, (0, 160, "")], seed, 8000), 8000)
    source = json.dumps({"source": "origin", "commit": commit_all(tmp_path / "origin")})
    workflow(tmp_path, "tables", "--configfile", CONFIGS / "utah.yaml", "--config", f"fetch={source}", *QUICK)
    accuracy = read_frame(tmp_path / "results/utah/tables/accuracy.csv")
    assert list(accuracy["machine"][::2]) == list(config["utah"]["machines"])
    assert list(accuracy["activity"]) == ["major", "minor"] * 10
    assert accuracy["accuracy"].mean() > 0.9


def test_mixtures_run_from_a_plain_folder(clips, tmp_path):
    tasks = "mixtures={tasks: {pitch: [low, high]}, background: [rain]}"
    workflow(tmp_path, "tables", "--config", "dataset=mixtures", "fetch={source: clips}", tasks, *QUICK)
    accuracy = read_frame(tmp_path / "results/tables/accuracy.csv")
    assert accuracy[["machine", "activity"]].to_numpy().tolist() == [["pitch", "high"], ["pitch", "low"]]
    assert accuracy["accuracy"].mean() > 0.7


def test_no_test_clip_enters_a_training_mixture(clips):
    def audio():
        made = mixtures(clips, tasks={"t": ["low", "high"]}, background=["rain"], seed=0)
        return {split: sound.samples for _, split, sound, _ in made}

    before = audio()
    for path in clips.glob("*/[45]-*"):
        sf.write(path, tone(999, 3, 8000), 8000)
    after = audio()
    assert np.array_equal(before["train"], after["train"])
    assert not np.array_equal(before["test"], after["test"])


def test_site_days_score_each_day_by_time(clips, tmp_path):
    days = "site_days={tasks: {pitch: {classes: [low, high], neighbour: rain}}, background: [rain]}"
    workflow(tmp_path, "--config", "dataset=site_days", "fetch={source: clips}", days, "methods=[foreground]")
    (row,) = read_frame(tmp_path / "results/tables/other_days.csv").to_dict("records")
    assert list(row) == ["method", "same", "moved", "neighbour", "breaks", "stops"]
    assert min(list(row.values())[1:]) > 0.8
