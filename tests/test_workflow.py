import os
import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile as sf
import soxr
from helpers import (
    ROOT,
    alternating,
    command,
    planned,
    read_rows,
    workflow,
    write_recording,
    write_rows,
    write_site,
)

from sitesound.config import load_settings
from sitesound.corpus.frames import audio_corpus
from sitesound.evaluation.experiment import evaluate
from sitesound.evaluation.scores import mean_accuracy
from sitesound.methods.cluster_histogram import ClusterHistogram
from sitesound.methods.frame_svm import SvmOnly
from sitesound.tables.csv_io import read_frame

AWKWARD_NAME = "-d'ig {x} $(touch hacked) é"
CONFIG = [
    "--config",
    "recordings=my site/recordings.csv",
    "seeds=[0]",
    "methods=[svm_only,svm_filtered,cluster_histogram]",
]
AFTER_PREDICTIONS = {"score", "accuracy", "compare", "claims", "plot_accuracy", "plot_predictions"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a run")
    write_site(folder / "my site", ["digger", AWKWARD_NAME])
    workflow(folder, "--cores", 2, *CONFIG)
    return folder


@pytest.fixture
def run_copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


@pytest.fixture
def checkout(tmp_path):
    """The code in another place, with new modification times."""
    for name in ("src", "scripts", "workflow"):
        shutil.copytree(ROOT / name, tmp_path / "moved checkout" / name, copy_function=shutil.copy)
    for name in ("Snakefile", "config.yaml", "environment.yml"):
        shutil.copy(ROOT / name, tmp_path / "moved checkout")
    return tmp_path / "moved checkout"


def test_the_table_has_the_sheets_machines_alone(finished):
    accuracy = read_frame(finished / "results/tables/accuracy.csv")
    assert list(accuracy["machine"].unique()) == ["digger", AWKWARD_NAME]
    assert len(accuracy) == 2 * 3 * 2 and set(accuracy["n_windows"]) == {12}
    assert accuracy.eval("0 <= ci_low <= accuracy <= ci_high <= 1").all()
    assert accuracy.query("method == 'cluster_histogram'")["accuracy"].min() > 0.9
    assert not list(finished.rglob("hacked"))


def test_the_stages_compute_what_the_method_does_on_mixed_rates(tmp_path, monkeypatch):
    """Both classes are the same noise, and only their recorders' rates differ."""
    rng = np.random.default_rng(0)
    for name, rate in (("a", 44100), ("b", 22050)):
        sf.write(tmp_path / f"{name}.wav", soxr.resample(rng.normal(0, 0.1, 70 * 44100), 44100, rate), rate)
    write_rows(tmp_path / "mixed.csv", ["audio", "label"], [("a.wav", "a"), ("b.wav", "b")])
    workflow(tmp_path, "tables", *CONFIG, "recordings=mixed.csv", "results=2024_06_01")
    monkeypatch.chdir(tmp_path)
    settings = load_settings()
    table = read_frame(tmp_path / "2024_06_01/stages/mixed/windows.csv")
    for name, method in (("cluster_histogram", ClusterHistogram), ("svm_only", SvmOnly)):
        staged = read_frame(tmp_path / f"2024_06_01/stages/mixed/predictions/{name}.csv")
        direct = evaluate(method, settings, audio_corpus(table, method(settings)))
        pd.testing.assert_frame_equal(direct, staged, check_dtype=False, atol=1e-4)
        assert mean_accuracy(staged) < 0.7


@pytest.mark.parametrize(("name", "rule"), [("take1.wav", "denoise"), ("take1.csv", "check")])
def test_an_input_replaced_by_an_older_file_reruns_its_machine(run_copy, tmp_path, name, rule):
    write_recording(tmp_path, "take1", alternating(("swing", "dig")), seed=9)
    replaced = run_copy / "my site" / name
    os.utime(tmp_path / name, ns=(0, replaced.stat().st_mtime_ns))
    (tmp_path / name).replace(replaced)
    jobs = planned(run_copy, *CONFIG)
    assert jobs[rule] == jobs["accuracy"] == 1


def test_one_core_gives_the_same_tables_as_two(finished, tmp_path):
    shutil.copytree(finished / "my site", tmp_path / "my site")
    workflow(tmp_path, "tables", "--cores", 1, *CONFIG)
    for table in (finished / "results/tables").iterdir():
        assert (tmp_path / "results/tables" / table.name).read_bytes() == table.read_bytes()


def test_a_second_run_does_nothing_even_from_a_moved_checkout(finished, checkout):
    again = workflow(finished, *CONFIG).stdout
    assert "Nothing to be done" in again and "mean accuracy" in again
    assert planned(finished, *CONFIG, root=checkout) == {}


def test_a_setting_reruns_only_what_depends_on_it(finished):
    expected = {"kmeans", "histogram", "svm", "plot_clusters", *AFTER_PREDICTIONS}
    assert set(planned(finished, *CONFIG, "kmeans={clusters: 6}")) == expected


def test_a_label_file_reruns_only_its_machine_and_not_the_denoiser(run_copy):
    write_rows(run_copy / "my site/take1.csv", ["start", "end", "label"], alternating(count=5))
    jobs = planned(run_copy, *CONFIG)
    assert set(jobs.values()) == {1}
    assert {"check", "stft", "svm", "frame_svm", "accuracy"} <= set(jobs) and "denoise" not in jobs


def test_new_audio_or_two_changes_at_once_rerun_the_denoiser(run_copy):
    assert "denoise" not in planned(run_copy, *CONFIG, "window_s=2")
    assert planned(run_copy, *CONFIG, "window_s=2", "denoise=false")["denoise"] == 2
    write_recording(run_copy / "my site", "take1", seed=9)
    assert planned(run_copy, *CONFIG)["denoise"] == 1


def test_library_code_reruns_only_the_rules_that_import_it(finished, checkout):
    with (checkout / "src/sitesound/methods/codebook.py").open("a") as module:
        module.write("CHANGED = True\n")
    expected = {"kmeans", "histogram", "svm", "plot_clusters", *AFTER_PREDICTIONS}
    assert set(planned(finished, *CONFIG, root=checkout)) == expected


def test_snakemakes_own_output_is_in_its_log_and_behind_a_flag(run_copy):
    assert "localrule denoise" in min((run_copy / ".snakemake/log").iterdir()).read_text()
    for flags, is_shown in (([], False), (["--snakemake-output"], True)):
        output = workflow(run_copy, *flags, "tables", "--forcerun", "claims", *CONFIG).stdout
        assert ("localrule claims" in output) == is_shown and "results/tables/table1.md" in output
    assert "Unlock" in workflow(run_copy, "--unlock", *CONFIG).stdout


def test_two_runs_are_compared_with_the_settings_that_differ(run_copy):
    workflow(run_copy, "tables", *CONFIG, "results=other", "window_s=2", "methods=[cluster_histogram,knn]")
    done = command("compare", run_copy / "results", run_copy / "other", "-o", run_copy / "both.csv")
    differing = [line.split(":")[0].strip() for line in done.stdout.split("\n\n")[0].splitlines()[1:]]
    assert differing == ["methods", "window_s"]
    rows = read_rows(run_copy / "both.csv")
    assert len(rows) == 6 and {row["n_machines"] for row in rows} == {"2"}
    means = {
        (str(run_copy / run), row["method"]): float(row["accuracy"])
        for run in ("results", "other")
        for row in read_rows(run_copy / run / "tables/mean_accuracy.csv")
    }
    for row in rows:
        expected = means[row["run_a"], row["method_a"]] - means[row["run_b"], row["method_b"]]
        assert float(row["difference"]) == pytest.approx(expected, abs=3e-4)
    assert "has no tables/stretches.csv" in command("compare", run_copy / "results", run_copy).stderr
    assert "two or more different" in command("compare", run_copy / "other", run_copy / "other").stderr


def test_a_mistyped_key_is_named_before_any_job(tmp_path):
    done = workflow(tmp_path, "--config", "method=svm_only", check=False)
    assert done.returncode and "unknown key 'method'" in done.stdout and "Traceback" not in done.stdout
    assert not (tmp_path / "results").exists()
    assert "give a file with --configfile" in workflow(tmp_path, "--config", "c.yaml", check=False).stdout


def test_bad_machines_are_named_and_the_good_one_finishes(tmp_path):
    site = tmp_path / "my site"
    write_site(site, ["good", "missing", "unreadable", "single"])
    (site / "take1.wav").unlink()
    (site / "take2.wav").write_bytes(b"not audio" * 50)
    write_rows(site / "take3.csv", ["start", "end", "label"], [(0, 40, "dig")])
    done = workflow(tmp_path, "tables", "--keep-going", *CONFIG, check=False)
    assert done.returncode and "Traceback" not in done.stdout
    assert "error: my site/take1.wav: no such file" in done.stdout
    assert "error: my site/take2.wav: cannot be read as audio" in done.stdout
    assert "error: machine 'single': has only one class, 'dig'" in done.stdout
    assert len(read_rows(tmp_path / "results/stages/good/scores.csv")) == 6
    written = {
        path.parts[-2] for path in (tmp_path / "results").rglob("*.*") if path.suffix not in (".log", ".json")
    }
    assert written == {"good", "denoised", "predictions"}


def test_ablations_and_calibration(run_copy):
    values = "denoise: [false], rank: [], clusters: [], kernel: [], window_s: [2, 60], train_s: [4]"
    ablations = f"ablations={{seeds: [0], {values}, smoothing_weight: [1], without: [smoothing]}}"
    workflow(run_copy, "ablations", *CONFIG, ablations)
    table = pd.read_csv(run_copy / "results/tables/ablations.csv")
    assert table[["setting", "value"]].drop_duplicates().to_numpy().tolist() == [
        ["denoise", "off"],
        ["window_s", "2"],
        ["train_s", "4"],
        ["smoothing_weight", "1"],
        ["without", "smoothing"],
    ]
    assert table["accuracy"].min() > 0.8 and set(table["machines"]) == {2}
    assert pd.read_csv(run_copy / "results/tables/calibration.csv")["n_windows"].sum() == 48


def test_braces_in_a_recordings_name_are_no_wildcards_and_a_change_still_reruns(tmp_path):
    files = write_recording(tmp_path, "pit {2} <b>")
    write_rows(tmp_path / "sheet.csv", ["audio", "labels"], [files])
    arguments = ["tables", "--config", "recordings=sheet.csv", "seeds=[0]", "methods=[foreground]"]
    workflow(tmp_path, *arguments)
    assert planned(tmp_path, *arguments) == {}
    write_recording(tmp_path, "pit {2} <b>", seed=1)
    assert "evaluate" in planned(tmp_path, *arguments)
