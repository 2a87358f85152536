"""From a recorder's card to days, shifts and hours."""

import multiprocessing
import os
import signal
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timedelta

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
    planned,
    read_rows,
    workflow,
    write_rows,
)
from test_clock import bext, with_chunk

from sitesound import api
from sitesound.activity import parts
from sitesound.activity.roles import ROLES
from sitesound.activity.site_settings import SiteSettings
from sitesound.config import load_settings
from sitesound.generate.week import write_week
from sitesound.models.site import SiteModel

MODEL = ROOT / "tests/models/foreground.v1.model"
MONDAY = datetime(2024, 6, 3, 7)


def cut(folder, samples, file_s=20, start=MONDAY, prefix="", every_s=None, rate=RATE):
    """Write files named by their starts, which `every_s` sets apart. Returns their paths."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for index, first in enumerate(range(0, len(samples), round(file_s * rate))):
        time = start + timedelta(seconds=index * (every_s or file_s))
        paths.append(folder / f"{prefix}{time:%Y%m%d_%H%M%S}.wav")
        sf.write(paths[-1], samples[first : first + round(file_s * rate)], rate)
    return paths


def work(seconds=64, seed=0):
    return beeping(alternating(count=seconds // 8), seed)


def figures(path, *headings):
    return [tuple(float(row[heading]) for heading in headings) for row in read_rows(path)]


@pytest.fixture
def heard(monkeypatch):
    """The seconds of each sound that is labelled."""
    lengths_s = []

    def predict(self, audio, usual=SiteModel.predict, **options):
        lengths_s.append(audio.duration_s)
        return usual(self, audio, **options)

    monkeypatch.setattr(SiteModel, "predict", predict)
    return lengths_s


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    folder = tmp_path_factory.mktemp("week")
    write_week(folder, days=3, day_s=600, file_s=20)
    api.train(folder / "recordings.csv").save(folder / "model")
    api.predict(folder / "model", folder / "card", folder / "out", report=False)
    return folder


def test_the_weeks_totals_are_within_three_points(week):
    headings = [f"{role}_s" for role in ("recorded", *ROLES)]
    found = np.array(figures(week / "out/days.csv", *headings))
    assert found == pytest.approx(np.array(figures(week / "truth.csv", *headings)), abs=0.03 * 600)
    days = read_rows(week / "out/days.csv")
    assert float(days[2]["utilisation"]) < 0.5 < float(days[0]["utilisation"])
    assert float(days[0]["median_cycle_s"]) == pytest.approx(28, abs=3)
    assert "idle_fuel_l" not in days[0]


def test_a_day_in_short_files_and_parts_agrees_with_the_whole_file(week, tmp_path, monkeypatch):
    files = sorted((week / "card/2024-06-03").iterdir())
    sf.write(tmp_path / "whole.wav", np.concatenate([sf.read(path)[0] for path in files]), 8000)
    monkeypatch.setattr(parts, "PART_S", 200)
    api.predict(week / "model", [tmp_path / "whole.wav", *files], tmp_path, report=False)
    whole = labels_at(read_rows(tmp_path / "whole.timeline.csv"), np.arange(0.05, 600, 0.1))
    pieces = [
        labels_at(read_rows(tmp_path / f"{path.stem}.timeline.csv"), np.arange(0.05, 20, 0.1))
        for path in files
    ]
    assert np.mean(np.concatenate(pieces) == whole) >= 0.98


def test_cycles_and_stops_run_across_files_midnight_and_shifts(tmp_path):
    samples = np.concatenate([work(64), np.zeros(56 * RATE)])
    cut(tmp_path / "card", samples, start=datetime(2024, 6, 3, 23, 59))
    config = {"shifts": {"night": "22:00-06:00", "day": "06:00-22:00"}}
    api.predict(MODEL, tmp_path / "card", tmp_path, config=config, report=False)
    assert figures(tmp_path / "days.csv", "recorded_s", "stopped_s") == [
        (60, 0),
        (60, pytest.approx(56, abs=1)),
    ]
    (night,) = read_rows(tmp_path / "shifts.csv")
    assert (night["date"], night["shift"], night["cycles"]) == ("2024-06-03", "night", "3")
    assert (float(night["median_cycle_s"]), float(night["longest_stop_s"])) == pytest.approx((16, 56), abs=1)
    assert (night["first_start"], night["last_stop"][:18]) == ("2024-06-03T23:59:00", "2024-06-04T00:00:0")
    assert [row["start"] for row in read_rows(tmp_path / "hours.csv")[::3]] == [
        "2024-06-03T23:00:00",
        "2024-06-04T00:00:00",
    ]
    first = read_rows(tmp_path / "20240603_235920.timeline.csv")[0]
    assert list(first.items())[::4] == [("start", "0"), ("clock", "2024-06-03T23:59:20")]
    api.predict(MODEL, tmp_path / "card", tmp_path, report=False, config={})
    assert not (tmp_path / "shifts.csv").exists()


def test_gaps_are_not_stops(tmp_path):
    cut(tmp_path / "card", work(48), file_s=16, every_s=60)
    api.predict(MODEL, tmp_path / "card", tmp_path, report=False)
    headings = ("recorded_s", "not_recorded_s", "stopped_s", "utilisation", "cycles")
    assert figures(tmp_path / "days.csv", *headings) == [(48, 88, 0, 1, 0)]


@pytest.mark.parametrize("every_s", [10.4, 10.25, 10.7])
def test_rounded_and_drifting_stamps_still_join(tmp_path, heard, every_s):
    cut(tmp_path / "card", work(96), file_s=10.4, every_s=every_s)
    api.predict(MODEL, tmp_path / "card", tmp_path, report=False)
    assert heard == [96]
    assert figures(tmp_path / "days.csv", "recorded_s", "cycles") == [(pytest.approx(96, abs=3.5), 5)]


@pytest.mark.parametrize(("folder", "prefix"), [("b", "REC1_"), ("a", "REC2_")])
def test_two_recorders_are_neither_joined_nor_counted_twice(tmp_path, heard, caplog, folder, prefix):
    cut(tmp_path / "card/a", beeping([(0, 60, "dig")]), prefix="REC1_")
    cut(
        tmp_path / "card" / folder,
        beeping([(0, 60, "swing")]),
        start=MONDAY + timedelta(seconds=40),
        prefix=prefix,
    )
    api.predict(MODEL, tmp_path / "card", tmp_path, report=False)
    assert heard == [60, 60] and "overlap for 0.3 min" in caplog.text
    assert figures(tmp_path / "activities.csv", "seconds") == [(60,), (40,), (0,)]


def test_a_change_of_rate_does_not_break_a_stop(tmp_path):
    cut(tmp_path / "card", np.zeros(20 * RATE))
    cut(tmp_path / "card", np.zeros(20 * 22050), start=MONDAY + timedelta(seconds=20), rate=22050)
    api.predict(MODEL, tmp_path / "card", tmp_path, report=False)
    assert figures(tmp_path / "spells.csv", "seconds") == [(40,)]


def test_a_split_take_with_one_stamp_follows_its_timecode(tmp_path):
    for index in range(2):
        chunk = bext(b"2024-06-03", b"07:00:00", (100 + 10 * index) * RATE)
        with_chunk(tmp_path / f"ZOOM0001-{index}.WAV", b"bext", chunk, seconds=10)
    api.predict(MODEL, tmp_path, tmp_path / "out", report=False)
    assert figures(tmp_path / "out/days.csv", "recorded_s") == [(20,)]


@pytest.mark.parametrize("fault", ["header", "samples", "worker"])
def test_a_bad_file_costs_only_itself(tmp_path, monkeypatch, fault):
    bad = cut(tmp_path / "card", work(64), file_s=16)[1]

    def blocks_between(self, first, stop, usual=api.AudioFile.blocks_between):
        if self.path == bad and fault == "worker":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.path == bad:
            raise OSError(5, "Input/output error", str(bad))
        return usual(self, first, stop)

    if fault == "header":
        bad.write_bytes(b"RIFF" * 9)
    monkeypatch.setattr(api.AudioFile, "blocks_between", blocks_between)
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("fork").Process)
    with pytest.raises(api.InputError, match=rf"1 input\(s\) failed:\n.*{bad.name}"):
        api.predict(MODEL, tmp_path / "card", tmp_path, jobs=2, report=False)
    assert figures(tmp_path / "days.csv", "recorded_s", "not_recorded_s") == [(48, 16)]


@pytest.mark.parametrize("given", ["card", "card/tuesday"])
def test_adding_a_day_labels_only_its_files(tmp_path, heard, given):
    monday = cut(tmp_path / "card/monday", work(32))
    api.predict(MODEL, tmp_path / "card", out := tmp_path / "out")
    timeline = out / f"{monday[0].stem}.timeline.csv"
    written = timeline.stat().st_mtime_ns
    cut(tmp_path / "card/tuesday", work(24), start=MONDAY + timedelta(days=1))
    api.predict(MODEL, tmp_path / given, out)
    assert heard == [32, 24] and timeline.stat().st_mtime_ns == written and not list(out.glob("*.new*"))
    assert figures(out / "days.csv", "recorded_s") == [(32,), (24,)]
    assert (out / "report.html").read_text().count("data:image/jpeg") == 2


def test_another_model_never_mixes_with_earlier_labels(tmp_path, caplog):
    monday = cut(tmp_path / "card", work(16))
    tuesday = cut(tmp_path / "card", work(16, seed=1), start=MONDAY + timedelta(days=1))
    api.predict(MODEL, monday, tmp_path, report=False)
    other = replace(api.Model.load(MODEL), classes=["dig", "idle"], validation=[])
    api.predict(other, tuesday, tmp_path, report=False)
    assert "another model" in caplog.text
    assert [row["date"] for row in read_rows(tmp_path / "days.new.csv")] == ["2024-06-04"]
    api.predict(other, tmp_path / "card", tmp_path, report=False)
    assert figures(tmp_path / "days.csv", "idle_s") == [(8,), (8,)]


def test_a_renamed_file_counts_once_and_a_deleted_timeline_not_at_all(tmp_path):
    first, second = (cut(tmp_path, work(8, seed))[0].rename(tmp_path / f"{seed}.wav") for seed in range(2))
    api.predict(MODEL, [first, second], out := tmp_path / "out", report=False)
    for name in ("1.timeline.csv", "summary.csv"):
        (out / name).unlink()
    api.predict(MODEL, first.rename(tmp_path / "pit.wav"), out, report=False)
    assert {row["recording"] for row in read_rows(out / "summary.csv")} == {"pit"}


def test_an_interrupted_call_resumes(tmp_path, monkeypatch, heard):
    cut(tmp_path / "card", work(96), file_s=16)
    monkeypatch.setattr(parts, "PART_S", 32)
    api.predict(MODEL, tmp_path / "card", tmp_path / "unbroken", report=False)
    heard.clear()

    def interrupted(self, audio, usual=SiteModel.predict, **options):
        if len(heard) == 2:
            raise KeyboardInterrupt
        return usual(self, audio, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(SiteModel, "predict", interrupted)
        api.predict(MODEL, tmp_path / "card", tmp_path / "out", report=False)
    api.predict(MODEL, tmp_path / "card", tmp_path / "out", report=False)
    assert len(heard) == 3
    assert all(
        path.read_bytes() == (tmp_path / "out" / path.name).read_bytes()
        for path in tmp_path.glob("unbroken/*.csv")
    )


def test_the_hour_that_daylight_saving_repeats_is_two_hours(tmp_path):
    cut(tmp_path / "card", work(40), start=datetime(2024, 10, 27, 0, 59, 40))
    config = {"clock": {"zone": "Europe/London", "recorder_zone": "UTC"}}
    api.predict(MODEL, tmp_path / "card", tmp_path, config=config)
    starts = [row["start"] for row in read_rows(tmp_path / "hours.csv")[::3]]
    assert starts == ["2024-10-27T01:00:00+01:00", "2024-10-27T01:00:00+00:00"]
    assert figures(tmp_path / "days.csv", "recorded_s", "not_recorded_s") == [(40, 0)]
    assert "Time zone: Europe/London" in (tmp_path / "report.html").read_text()


def test_a_start_from_the_option_or_a_sheet_replaces_no_start(tmp_path):
    files = [path.rename(tmp_path / f"ZOOM000{n}.WAV") for n, path in enumerate(cut(tmp_path, work(32)))]
    out = tmp_path / "out"
    api.predict(MODEL, files, out, report=False)
    assert not (out / "days.csv").exists() and "clock" not in read_rows(out / "ZOOM0001.timeline.csv")[0]
    assert (
        command(
            "predict", MODEL, *files, "-o", out, "--start", "2024-06-03 07:00", "--zone", "UTC+2"
        ).exit_code
        == 0
    )
    assert read_rows(out / "ZOOM0001.timeline.csv")[0]["clock"] == "2024-06-03T07:00:20+02:00"
    rows = [(path.name, f"2024-06-0{4 + n} 08:00") for n, path in enumerate(files)]
    api.predict(MODEL, write_rows(tmp_path / "starts.csv", ["audio", "start"], rows), out, report=False)
    assert [row["date"] for row in read_rows(out / "days.csv")] == ["2024-06-04", "2024-06-05"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [([], "lists no recordings"), ([("a.wav", "03/06/2024 07:00")], "row 2: .* not a clear date")],
)
def test_an_unclear_sheet_of_starts_is_refused(tmp_path, rows, message):
    with pytest.raises(api.InputError, match=message):
        api.predict(MODEL, write_rows(tmp_path / "starts.csv", ["audio", "start"], rows), tmp_path)


def test_each_machine_has_its_folder_roles_and_rates(tmp_path):
    model = replace(api.Model.load(MODEL), validation=[])
    site = SiteModel(
        [replace(model, machine="CAT 320"), replace(model, machine="../x", classes=["push", "Leerlauf"])]
    )
    (path,) = cut(tmp_path / "card", work(16))
    rates = {
        "fuel_l_per_h": 4,
        "co2_kg_per_l": 2.5,
        "price_per_l": 2,
        "machines": {"../X": {"fuel_l_per_h": 9}},
    }
    api.predict(
        site, path, out := tmp_path / "out", config={"roles": {"idle": ["leerlauf"]}, "idle_rates": rates}
    )
    folders = sorted(path.parent for path in tmp_path.rglob("*.timeline.csv"))
    assert [folder.parent for folder in folders] == [out, out] and folders[0].name == "CAT 320"
    assert [row["machine"] for row in read_rows(out / "days.csv")] == ["CAT 320", "../x"]
    headings = ("utilisation", "idle_fuel_l", "idle_co2_kg", "idle_cost")
    assert figures(out / "days.csv", *headings) == [(1, 0, 0, 0), (0.5, 0.02, 0.05, 0.04)]


def test_the_defaults_in_the_code_are_those_of_the_config():
    assert replace(SiteSettings.of(load_settings()), roles={}) == SiteSettings()
    assert not any(load_settings()["roles"].values())


def test_a_plain_call_imports_no_heavy_library(tmp_path):
    sf.write(tmp_path / "day.wav", work(8), RATE)
    call = ["-X", "importtime", "-m", "sitesound", "predict", MODEL, tmp_path, "-o", tmp_path, "--no-report"]
    imported = subprocess.run([sys.executable, *call], capture_output=True, text=True, check=True).stderr
    heavy = ("pandas", "matplotlib", "sklearn", "jsonschema", "jinja2", "lxml")
    assert [name for name in heavy if f" {name}\n" in imported] == []


def test_the_workflow_gives_the_same_tables_and_report_with_a_job_a_day(tmp_path):
    cut(tmp_path / "card", work(64), start=datetime(2024, 6, 3, 23, 59, 20))
    arguments = ["--config", f"apply={{digger: {{model: {MODEL}, audio: card}}}}", "roles={idle: [swing]}"]
    workflow(tmp_path, *arguments)
    api.predict(MODEL, tmp_path / "card", tmp_path / "out", config={"roles": {"idle": ["swing"]}})
    folder = tmp_path / "results/activity/digger"
    for name in ("summary", "days", "hours", "activities", "spells", "uncertain"):
        assert read_rows(folder / f"{name}.csv") == read_rows(tmp_path / f"out/{name}.csv")
    pages = [
        (own / "report.html").read_text().partition('class="sound"')[0] for own in (folder, tmp_path / "out")
    ]
    assert pages[0] == pages[1]
    cut(tmp_path / "card", work(16), start=MONDAY + timedelta(days=3))
    assert planned(tmp_path, *arguments) == {"predict": 1, "join_summaries": 1}
