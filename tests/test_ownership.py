"""Only what sitesound wrote, unchanged, from the same audio is ever replaced."""

import os
import shutil
from dataclasses import replace

import pytest
import soundfile as sf
from helpers import ROOT, command, read_rows, write_recording

from sitesound import api
from sitesound.errors import InputError
from sitesound.ownership import RECEIPTS, obstacle, owned_file

MODEL = ROOT / "tests/models/foreground.v1.model"
OUTPUTS = ["day.timeline.csv", "day.labels.txt", "summary.csv", "hours.csv", "uncertain.csv", "report.html"]


def recorded(folder, activity="dig", stem="day"):
    folder.mkdir(exist_ok=True)
    return folder / write_recording(folder, stem, [(0, 3, activity)])[0]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def first_label(path):
    return read_rows(path)[0]["label"]


def test_a_new_model_replaces_the_outputs_for_the_same_recording_wherever_it_is(tmp_path):
    api.predict(MODEL, recorded(tmp_path / "card"), tmp_path / "first")
    (tmp_path / "first").rename(tmp_path / "out")
    shutil.copytree(tmp_path / "card", tmp_path / "disk", copy_function=shutil.copy)
    renamed = replace(api.Model.load(MODEL), classes=["a", "b"], validation=[])
    api.predict(renamed, tmp_path / "disk", tmp_path / "out")
    assert set(contents(tmp_path / "out")) == set(OUTPUTS)
    assert first_label(tmp_path / "out/day.timeline.csv") == "a"


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize("name", OUTPUTS)
def test_the_users_own_or_edited_file_is_kept(tmp_path, caplog, name, edited):
    audio = recorded(tmp_path / "card")
    out = tmp_path / "out"
    out.mkdir()
    if edited:
        api.predict(MODEL, audio, out)
    with (out / name).open("a") as file:
        file.write("mine")
    mine = (out / name).read_bytes()
    for _ in range(2):
        api.predict(MODEL, audio, out)
    assert (out / name).read_bytes() == mine
    assert (out / name.replace(".", ".new.", 1)).exists() and not list(out.glob("*.new2.*"))
    assert f"{name}: " in caplog.text


def test_another_days_recording_of_the_same_name_size_and_date_replaces_nothing(tmp_path):
    out = tmp_path / "out"
    before = {}
    for activity, stem in (("dig", "day"), ("swing", "day.new"), ("load", "day.new2")):
        os.utime(audio := recorded(tmp_path / "card", activity), (0, 0))
        done = command("predict", MODEL, audio, "-o", out)
        assert done.exit_code == 0 and before.items() <= contents(out).items()
        assert read_rows(out / "summary.csv")[-1]["recording"] == stem
        before = {name: data for name, data in contents(out).items() if name.startswith("day")}
    assert {row["recording"] for row in read_rows(out / "summary.csv")} == {"day", "day.new", "day.new2"}
    assert [first_label(out / f"{stem}.timeline.csv") for stem in ("day", "day.new")] == ["dig", "swing"]


def test_summaries_are_replaced_by_ones_that_cover_more(tmp_path):
    api.predict(MODEL, recorded(tmp_path / "card"), tmp_path / "out")
    recorded(tmp_path / "card", "swing", "later")
    api.predict(MODEL, tmp_path / "card", tmp_path / "out")
    assert {row["recording"] for row in read_rows(tmp_path / "out/summary.csv")} == {"day", "later"}
    assert not list(tmp_path.glob("out/*.new*"))


@pytest.mark.parametrize(
    "lose", [shutil.rmtree, lambda folder: [p.write_text("[") for p in folder.rglob("*.json")]]
)
def test_outputs_without_receipts_are_the_users(tmp_path, lose):
    api.predict(MODEL, audio := recorded(tmp_path / "card"), tmp_path / "out")
    lose(tmp_path / "out" / RECEIPTS)
    before = contents(tmp_path / "out")
    api.predict(replace(api.Model.load(MODEL), classes=["a", "b"], validation=[]), audio, tmp_path / "out")
    assert before.items() < contents(tmp_path / "out").items()


def test_a_name_beside_is_not_one_that_another_input_needs(tmp_path):
    recorded(tmp_path / "card")
    recorded(tmp_path / "card", "swing", "day.new")
    (tmp_path / "day.timeline.csv").write_text("mine")
    api.predict(MODEL, [tmp_path / "card/day.wav", tmp_path / "card/day.new.wav"], tmp_path, report=False)
    assert [first_label(tmp_path / f"day.{new}.timeline.csv") for new in ("new", "new2")] == ["swing", "dig"]


def test_denoise_replaces_only_its_own_output_for_that_recording(tmp_path):
    audio = recorded(tmp_path)
    other = recorded(tmp_path, "swing", "other")
    shutil.copy(MODEL, tmp_path / "a.model")
    (tmp_path / "link.wav").symlink_to("other.wav")
    (tmp_path / "clean.wav").touch()
    for source, name in ((audio, "clean.wav"), (audio, "clean.wav"), (audio, "cut.wav"), (other, "b.wav")):
        assert command("denoise", source, "-o", tmp_path / name).exit_code == 0
    assert sf.info(tmp_path / "clean.wav").duration == 3
    os.truncate(tmp_path / "cut.wav", 5000)
    before = contents(tmp_path)
    for name in ("day.wav", "other.wav", "a.model", "link.wav", "cut.wav", "b.wav"):
        done = command("denoise", audio, "-o", tmp_path / name)
        assert done.exit_code == 1 and f"{name}: " in done.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("folder", [".", "..", "", "/", "missing/.."])
def test_denoise_to_a_folder_is_refused(tmp_path, monkeypatch, folder):
    monkeypatch.chdir(tmp_path)
    done = command("denoise", recorded(tmp_path), "-o", folder)
    assert done.exit_code == 1 and "is a folder" in done.stderr


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    with pytest.raises(InputError, match="not overwritten"), owned_file(tmp_path / "a", ["x"]) as partial:
        partial.write_text("ours")
        (tmp_path / "a").write_text("mine")
    assert contents(tmp_path) == {"a": b"mine"}


def test_the_longest_name_can_be_owned(tmp_path):
    path = tmp_path / ("𝄞" * 63)
    with owned_file(path, ["x"]) as partial:
        partial.write_text("ours")
    assert obstacle(path, ["x"]) is None and obstacle(path, ["y"]) == "was made from other audio"
