import os
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import soundfile as sf
from helpers import (
    RATE,
    ROOT,
    alternating,
    beeping,
    command,
    labels_at,
    read_rows,
    workflow,
    write_recording,
    write_rows,
)
from hypothesis import given
from hypothesis import strategies as st

from sitesound import api
from sitesound.activity.statistics import least_certain, totals
from sitesound.inputs.recordings import gather
from sitesound.sound import Sound

MODEL = ROOT / "tests" / "models" / "foreground.v1.model"


def test_the_outputs_cover_the_recording_and_agree(tmp_path):
    plan = [*alternating(count=4), (32, 40.4, "")]
    samples = beeping(plan, seed=5)
    samples[32 * RATE :] = samples[3 * RATE : 5 * RATE] = 0
    sf.write(tmp_path / "Día 1.v2.WAV", samples, RATE)
    assert command("predict", MODEL, tmp_path / "Día 1.v2.WAV", "-o", tmp_path / "out").exit_code == 0
    expected = [
        ["0", "8", "dig"],
        ["8", "16", "swing"],
        ["16", "24", "dig"],
        ["24", "32", "swing"],
        ["32", "40.4", "unknown"],
    ]
    rows = read_rows(tmp_path / "out/Día 1.v2.timeline.csv")
    assert [list(row.values())[:3] for row in rows] == expected
    assert list(rows[0]) == ["start", "end", "label", "confidence"]
    assert all(0.5 < float(row["confidence"]) <= 1 for row in rows)
    assert [
        line.split("\t") for line in (tmp_path / "out/Día 1.v2.labels.txt").read_text().splitlines()
    ] == expected
    summary = [list(row.values())[1:5] for row in read_rows(tmp_path / "out/summary.csv")]
    assert summary == [
        ["dig", "16", "0.396", "1"],
        ["swing", "16", "0.396", "1"],
        ["unknown", "8.4", "0.2079", "0"],
    ]
    page = (tmp_path / "out/report.html").read_text()
    assert "79.2%" in page and "data:image/jpeg" in page and "http:" not in page and "https:" not in page


@pytest.mark.parametrize("jobs", [1, 2])
def test_bad_inputs_are_named_and_the_rest_finish(tmp_path, jobs):
    for folder, name in (("monday", "dig"), ("tuesday", "swing")):
        (tmp_path / "card" / folder).mkdir(parents=True)
        write_recording(tmp_path / "card" / folder, "ZOOM0001", [(0, 6, name)])
    (tmp_path / "card/broken.wav").write_bytes(b"RIFF" * 9)
    (tmp_path / "empty").mkdir()
    inputs = [tmp_path / name for name in ("card", "gone.wav", "empty")]
    done = command("predict", MODEL, *inputs, "-o", tmp_path / "out", "--jobs", jobs)
    assert done.exit_code == 1
    for message in (
        "broken.wav: cannot be read",
        "gone.wav: no such file",
        "empty: this folder holds no audio",
    ):
        assert message in done.stderr and message in (tmp_path / "out/report.html").read_text()
    labels = {path.name: read_rows(path)[0]["label"] for path in (tmp_path / "out").glob("*.timeline.csv")}
    assert labels == {"monday_ZOOM0001.timeline.csv": "dig", "tuesday_ZOOM0001.timeline.csv": "swing"}


@given(
    st.lists(
        st.tuples(
            *map(st.sampled_from, (["a", "b", "c/a"], ["x", "X", "a_x", "x_wav", "x_2"], ["wav", "mp3"]))
        )
    )
)
def test_no_two_inputs_share_a_stem(parts):
    paths = [Path(f"{folder}/{stem}.{suffix}") for folder, stem, suffix in parts]
    files, _ = gather(paths)
    assert len({stem.lower() for stem in files}) == len(set(paths)) and set(files.values()) == set(paths)


def test_a_corrected_track_trains_a_model_and_is_never_overwritten(tmp_path):
    write_recording(tmp_path, "day")
    for _ in range(2):
        api.predict(MODEL, tmp_path / "day.wav", tmp_path, report=False)
    track = tmp_path / "day.labels.txt"
    track.write_text(corrected := track.read_text().replace("swing", "slewing round"))
    assert not list(tmp_path.glob("*.new.*")) and not (tmp_path / "report.html").exists()
    api.predict(MODEL, tmp_path / "day.wav", tmp_path)
    assert track.read_text() == corrected and "swing" in (tmp_path / "day.new.labels.txt").read_text()
    sheet = write_rows(tmp_path / "sheet.csv", ["audio", "labels"], [("day.wav", track.name)])
    assert api.train(sheet).classes == ["dig", "slewing round"]


def test_names_stay_text_in_the_report_and_the_tables(tmp_path):
    model = replace(api.Model.load(MODEL), classes=["=1+1", '<script>"x'], machine="<b>crane", validation=[])
    write_recording(tmp_path, "<i>day")
    for _ in range(2):
        api.predict(model, tmp_path, tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text()
    assert "&lt;script&gt;" in page and not any(tag in page for tag in ("<script", "<b>crane", "<i>day"))
    assert read_rows(tmp_path / "out/summary.csv")[0]["activity"] == "'=1+1"


class LongDay(Sound):
    """The same 32 s over and over, at a rate that no hop divides."""

    rate, n_samples = 22050, 22050 * 32 * 120

    def blocks(self):
        return iter([beeping(alternating(count=4), rate=self.rate)] * 120)


def test_times_do_not_drift():
    spans = api.Model.load(MODEL).predict(LongDay()).spans()
    assert [span[:3] for span in spans] == alternating(count=480)


def test_statistics_of_a_known_day():
    activity = np.repeat([0, 1, 0, -1], [1800, 2700, 900, 3600])
    confidence = np.where(np.arange(9000) // 10 == 200, 0.4, 0.9)
    day = api.Timeline(["dig", "load", "rest"], np.arange(9001.0), activity, confidence)
    dig, load, rest, _ = totals([day])
    assert dig == ("dig", 2700, 0.3, 1, 4500, 4500, 4500, 2, 1350, 1350, 1800, 0, "working")
    assert (load.unsure_s, load.cycles, rest.seconds) == (10, 0, 0)
    assert least_certain(day)[0] == (2000, 2010, "load", pytest.approx(0.4))
    assert all(a.end == b.start for a, b in pairwise(day.spans()))


def test_the_workflow_applies_a_model_with_a_job_a_file(tmp_path):
    (tmp_path / "card").mkdir()
    for stem in ("Monday 1", "pit {2} <b>"):
        write_recording(tmp_path / "card", stem)
    workflow(tmp_path, "--config", f"apply={{digger: {{model: {MODEL}, audio: card}}}}")
    folder = tmp_path / "results/activity/digger"
    assert [row["recording"] for row in read_rows(folder / "summary.csv")] == ["Monday 1"] * 3 + [
        "pit {2} <b>"
    ] * 3
    assert labels_at(read_rows(folder / "monday-1/Monday 1.timeline.csv"), [4, 12]).tolist() == [
        "dig",
        "swing",
    ]


def test_audio_below_the_models_rate_is_flagged_in_the_report(tmp_path):
    sf.write(tmp_path / "phone.wav", beeping(alternating(count=1), rate=8000), 8000)
    api.predict(MODEL, str(tmp_path / "phone.wav"), str(tmp_path))
    assert "its rate is 8000 Hz and the model needs 16000" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("jobs", [1, 2])
def test_notes_on_the_audio_reach_the_report(tmp_path, jobs):
    samples = beeping(alternating(count=1))
    sf.write(tmp_path / "cut.flac", samples, RATE)
    os.truncate(tmp_path / "cut.flac", 100_000)
    samples[100] = np.nan  # This is found only while reading.
    sf.write(tmp_path / "nan.wav", samples, RATE, "FLOAT")
    api.predict(MODEL, tmp_path, tmp_path / "out", jobs=jobs)
    page = (tmp_path / "out/report.html").read_text()
    assert page.count("cut.flac: is shorter than its header says") == page.count("nan.wav: has NaN") == 1


def test_a_recording_that_is_much_unsure_is_named_with_the_cure(tmp_path, caplog):
    write_recording(tmp_path, "day", alternating(count=2))
    model = api.Model.load(MODEL)
    api.predict(model, tmp_path / "day.wav", tmp_path / "sure")
    assert "unsure of" not in caplog.text + (tmp_path / "sure/report.html").read_text()
    api.predict(replace(model, calibration=[0, 0], one_take=("dig",)), tmp_path / "day.wav", tmp_path)
    page = (tmp_path / "report.html").read_text()
    for text in (caplog.text, page):
        assert "unsure of 100%" in text and "label a few minutes" in text
    assert "dig come from one take" in page


def test_the_models_channel_is_used_where_a_file_has_several(tmp_path):
    dig, swing = (beeping([(0, 6, name)]) for name in ("dig", "swing"))
    sf.write(tmp_path / "stereo.wav", np.column_stack([dig, swing / 4]), RATE)
    sf.write(tmp_path / "mono.wav", dig, RATE)
    model = replace(api.Model.load(MODEL), channel=2)
    api.predict(model, tmp_path, tmp_path / "own", report=False)
    api.predict(model, tmp_path, tmp_path / "given", report=False, channel=1)
    tables = [tmp_path / f"{name}.timeline.csv" for name in ("own/stereo", "own/mono", "given/stereo")]
    assert [read_rows(table)[0]["label"] for table in tables] == ["swing", "dig", "dig"]


def test_audio_that_is_passed_over_is_named_in_the_report(tmp_path):
    write_recording(tmp_path, "day", alternating(count=1))
    (tmp_path / "memo.amr").write_bytes(b"#!AMR")
    api.predict(MODEL, tmp_path, tmp_path / "out")
    assert "memo.amr" in (tmp_path / "out/report.html").read_text()
