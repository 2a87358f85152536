"""Label tables and sheets whose plain reading would be wrong."""

import numpy as np
import pytest
import soundfile as sf
from helpers import RATE, alternating, beeping, command, read_rows, write_recording, write_rows

from sitesound import api


def checked(folder, text, *, audio="20240603_090000.wav", seconds=1800, offset=0):
    sf.write(folder / audio, np.random.default_rng(0).normal(0, 0.01, seconds * 4000), 4000)
    (folder / "l.csv").write_text(text)
    return command(
        "check", write_rows(folder / "s.csv", ["audio", "labels", "offset"], [(audio, "l.csv", offset)])
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start,end,label\n7:00,8:10,a\n8:10,12:00,b\n13:00,17:00,a", "fit both"),
        (
            "date,start,end,label\n2024-06-03,09:00:00,09:05:00,a\n2024-06-04,09:05:00,09:10:00,b",
            "several days",
        ),
        (
            "date,start,end,label\n2024-06-04,09:00:00,09:05:00,a\n2024-06-04,09:05:00,09:10:00,b",
            "no labelled",
        ),
        ("start,end,unit,label\n1,2,min,a\n2,3,min,b", "unit 'min'"),
        ("Recording no,start,end,label\n1,0,8,a\n2,8,16,b", "has no rows for"),
    ],
)
def test_a_table_that_may_mean_other_times_is_refused(tmp_path, text, message):
    assert message in checked(tmp_path, text).stderr


def test_minutes_with_an_offset_and_a_yes_or_no_column_read_as_they_stand(tmp_path):
    text = "start,end,label,video\n9:00,9:24,a,yes\n9:24,9:48,b,no"
    assert checked(tmp_path, text, seconds=48, offset=-540).stdout.count("24.0 s") == 2


@pytest.mark.parametrize("length_s", [0.3, 0.9])
def test_labels_under_a_second_pass_the_check_and_train(tmp_path, length_s):
    sf.write(tmp_path / "a.wav", beeping(alternating(count=8, length_s=2)), RATE)
    rows = [(start, start + length_s, name) for start, _, name in alternating(count=8, length_s=2)]
    write_rows(tmp_path / "a.csv", ["start", "end", "label"], rows)
    sheet = write_rows(tmp_path / "s.csv", ["audio", "labels"], [("a.wav", "a.csv")])
    assert "No problems" in command("check", sheet).stdout
    assert api.train(sheet, config={"folds": 2}).classes == ["dig", "swing"]


def test_silent_audio_and_a_broken_link_are_named(tmp_path):
    for name in ("dig", "swing"):
        (tmp_path / name).mkdir()
        sf.write(tmp_path / name / "a.wav", np.zeros((3 + len(name)) * RATE), RATE)
    assert "all its audio is silent" in command("train", tmp_path, "-o", tmp_path / "m").stderr
    (tmp_path / "load").symlink_to(tmp_path / "nowhere")
    assert "links to something that is not there" in command("check", tmp_path).stderr


def test_adding_a_day_keeps_the_folders_zone_and_shifts(tmp_path, caplog):
    sheet = write_rows(
        tmp_path / "s.csv", ["audio", "labels"], [write_recording(tmp_path, "a", alternating(count=2))]
    )
    model = api.train(sheet, method="knn")
    first, _ = write_recording(tmp_path, "20240603T200000Z", alternating(count=2), seed=1)
    sf.write(second := tmp_path / "20240604T200000Z.wav", np.zeros(9 * RATE), RATE)
    config = {"shifts": {"early": "05:00-13:00"}}
    api.predict(
        model, tmp_path / first, tmp_path / "out", zone="Australia/Sydney", config=config, report=False
    )
    api.predict(model, second, tmp_path / "out", report=False)
    assert [row["date"] for row in read_rows(tmp_path / "out/shifts.csv")] == ["2024-06-04", "2024-06-05"]
    assert "none of its activities is heard in 2024-06-05" in caplog.text
