"""`train` across takes and machines, and `evaluate`."""

import shutil

import numpy as np
import pytest
import soundfile as sf
from helpers import (
    RATE,
    alternating,
    beeping,
    command,
    labels_at,
    read_rows,
    tone,
    write_recording,
    write_rows,
)

from sitesound import api
from sitesound.inputs.intervals import Interval
from sitesound.models.timeline import Timeline
from sitesound.scoring.timelines import overlay

HEADER = ["machine", "audio", "labels", "split"]
SHORT = alternating(count=4, length_s=6)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    day = [*alternating(), (48, 108, "off")]
    rows = [
        ("digger", *write_recording(folder, "a", SHORT), "train"),
        ("digger", *write_recording(folder, "b", day, seed=1), "test"),
    ]
    done = command("train", write_rows(folder / "s.csv", HEADER, rows), "-o", folder / "m")
    return folder, done.stdout


def test_train_scores_the_test_rows_and_says_that_one_take_proves_little(trained):
    _, output = trained
    validation, tests = output.split("marked test")
    assert "come from one take" in validation
    assert "off" in tests and "60 s)" in tests


def test_validation_holds_whole_takes_out(tmp_path):
    """The second take has its labels swapped, which no split within the takes would show so clearly."""
    write_recording(tmp_path, "a", SHORT)
    write_recording(tmp_path, "b", SHORT, seed=1)
    write_rows(tmp_path / "b.csv", ["start", "end", "label"], alternating(("swing", "dig"), 4, 6))
    sheet = write_rows(tmp_path / "s.csv", ["audio", "labels"], [("a.wav", "a.csv"), ("b.wav", "b.csv")])
    model = api.train(sheet, method="knn")
    assert not model.one_take and max(row["accuracy"] for row in model.validation) < 0.1


def test_overlay_cuts_windows_at_the_labels_own_times():
    timeline = Timeline(["a", "b"], np.array([0, 1, 2, 3.0]), np.array([0, 1, -1]), np.ones(3))
    table = overlay(timeline, [Interval(0.5, 1.25, "a"), Interval(1.75, 3, "b")])
    assert table[["weight", "label", "predicted"]].to_numpy().tolist() == [
        [0.5, "a", "a"],
        [0.25, "a", "b"],
        [0.25, "b", "b"],
        [1, "b", "unknown"],
    ]


def test_evaluate_gives_recalls_totals_and_cycles(trained, tmp_path):
    folder, _ = trained
    done = command("evaluate", folder / "m", folder / "s.csv", "-o", tmp_path)
    assert "trained on" not in done.stdout
    rows = {row["activity"]: row for row in read_rows(tmp_path / "classes.csv")}
    assert [float(row["labelled_s"]) for row in rows.values()] == [24, 60, 24]
    assert all(float(row["accuracy"]) > 0.9 and abs(float(row["total_error"])) < 0.1 for row in rows.values())
    assert rows["dig"]["labelled_cycles"] == rows["dig"]["predicted_cycles"] == "2"
    assert sum(float(row["seconds"]) for row in read_rows(tmp_path / "confusion.csv")) == pytest.approx(108)
    assert all(
        (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        for name in ("confusion", "calibration")
    )


def test_evaluate_knows_a_copy_of_its_training_audio_and_keeps_the_users_files(trained, tmp_path):
    folder, _ = trained
    shutil.copy(folder / "a.wav", tmp_path / "renamed.wav")
    write_rows(tmp_path / "l.csv", ["start", "end", "label"], [(0, 6, "DIG"), (6, 12, "load")])
    sheet = write_rows(tmp_path / "classes.csv", ["audio", "labels"], [("renamed.wav", "l.csv")])
    before = sheet.read_bytes()
    done = command("evaluate", folder / "m", sheet, "-o", tmp_path)
    assert (
        "trained on some of this audio (renamed.wav)" in done.stdout and "not trained on: load" in done.stdout
    )
    assert sheet.read_bytes() == before
    assert [row["activity"] for row in read_rows(tmp_path / "classes.new.csv")] == ["dig", "load"]


def knocking(plan, seed):
    """A second machine, whose activities are long tones."""
    samples = np.random.default_rng(seed).normal(0, 0.01, round(plan[-1][1] * RATE))
    for start, end, name in (span for span in plan if span[2] != "off"):
        for at in np.arange(start, end - 0.7, 1.3):
            samples[round(at * RATE) :][: round(0.7 * RATE)] += tone(
                {"lift": 900, "lower": 2600}[name], 0.7, level=0.08
            )
    return samples


def test_a_site_model_follows_each_machine_while_the_other_works(tmp_path):
    crane = alternating(("lift", "lower"), 4, 7)
    sf.write(tmp_path / "c.wav", knocking(crane, 2), RATE)
    write_rows(tmp_path / "c.csv", ["start", "end", "label"], crane)
    rows = [("digger", *write_recording(tmp_path, "a", SHORT), ""), ("crane", "c.wav", "c.csv", "")]
    command("train", write_rows(tmp_path / "s.csv", HEADER, rows), "-o", tmp_path / "m")
    plans = {
        "digger": [*alternating(count=4), (32, 98, "off")],
        "crane": alternating(("lower", "lift"), 14, 7),
    }
    sf.write(tmp_path / "day.wav", beeping(plans["digger"], 5) + knocking(plans["crane"], 6), RATE)
    command("predict", tmp_path / "m", tmp_path / "day.wav", "-o", tmp_path / "out", "--no-report")
    times = np.arange(0.1, 98, 0.25)
    for machine, plan in plans.items():
        truth = labels_at(
            [{"end": end, "label": name.replace("off", "unknown")} for _, end, name in plan], times
        )
        found = labels_at(read_rows(tmp_path / "out" / machine / "day.timeline.csv"), times)
        assert np.mean(found == truth) > 0.9
    with pytest.raises(api.InputError, match="several machines"):
        api.Model.load(tmp_path / "m")


def test_a_model_remembers_its_channel(tmp_path):
    swapped = alternating(("swing", "dig"), 4, 6)
    sf.write(tmp_path / "a.wav", np.column_stack([3 * beeping(swapped), beeping(SHORT, 1)]), RATE)
    write_rows(tmp_path / "a.csv", ["start", "end", "label"], SHORT)
    sheet = write_rows(tmp_path / "s.csv", ["audio", "labels", "channel"], [("a.wav", "a.csv", 2)])
    command("train", sheet, "--method", "knn", "-o", tmp_path / "m")
    command("predict", tmp_path / "m", tmp_path / "a.wav", "-o", tmp_path, "--no-report")
    assert [row["label"] for row in read_rows(tmp_path / "a.timeline.csv")] == ["dig", "swing"] * 2
    assert [span[:3] for span in api.Model.load(tmp_path / "m").predict(tmp_path / "a.wav").spans()] == SHORT


def test_upsampled_audio_gets_the_warning_of_its_first_rate(trained):
    low = api.Samples(beeping(SHORT, rate=8000), 8000)
    upsampled = api.Samples(np.concatenate(list(low.blocks_at(44100))), 44100)
    model = api.Model.load(trained[0] / "m")
    assert all("8000 Hz and the model needs 16000" in model.caveat(sound) for sound in (low, upsampled))
