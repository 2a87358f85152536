"""Start times, time zones, and label tables that go by the clock."""

import os
import struct
from datetime import datetime

import av
import numpy as np
import pytest
import soundfile as sf
from helpers import RATE, command, write_rows

from sitesound.config import load_settings
from sitesound.errors import InputError
from sitesound.inputs.clock.label_times import Form, by_the_clock
from sitesound.inputs.clock.names import name_stamp
from sitesound.inputs.clock.starts import Zones, own_stamp
from sitesound.inputs.clock.zones import parse_dated
from sitesound.inputs.intervals import Interval
from sitesound.inputs.machine import open_machine
from sitesound.inputs.sheet import read_sheet


def start_text(stamp):
    return stamp and stamp.time.isoformat()


def with_chunk(path, name, body, *, seconds=1, first=False):
    """A WAV file with one more chunk, before all the others or after them."""
    sf.write(path, np.zeros(seconds * RATE), RATE)
    chunks = path.read_bytes()[12:]
    extra = name + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)
    content = b"WAVE" + (extra + chunks if first else chunks + extra)
    path.write_bytes(b"RIFF" + struct.pack("<I", len(content)) + content)
    return path


def bext(date, time, samples=0):
    return struct.pack("<256s32s32s10s8sQ256x", b"", "Gerät".encode(), b"", date, time, samples)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("audiomoth_comment", "2020-04-04T10:25:00+00:00"),
        ("audiomoth_guano", "2024-09-03T19:31:30+01:00"),
        ("zoom_h4n", "2023-11-05T17:54:35"),
    ],
)
def test_real_recorders(shared_data, name, start):
    assert start_text(own_stamp(shared_data / "clocks" / f"{name}.wav")) == start


@pytest.mark.parametrize(
    ("stem", "start"),
    [
        ("20240603_073005T", "2024-06-03T07:30:05"),
        ("S4A01234_20240603_073005", "2024-06-03T07:30:05"),
        ("SM3_0+1_20240603$073005", "2024-06-03T07:30:05"),
        ("pit 20240603073005", "2024-06-03T07:30:05"),
        ("2024-06-03 07.30.05", "2024-06-03T07:30:05"),
        ("2024_06_03_07_30_05", "2024-06-03T07:30:05"),
        ("2024-06-03_07h30m05s", "2024-06-03T07:30:05"),
        ("Recording 2024-06-03 at 7.30.05 PM", "2024-06-03T19:30:05"),
        ("2024-06-03 07-30", "2024-06-03T07:30:00"),
        ("20240603T073005Z", "2024-06-03T07:30:05+00:00"),
        ("20240603T073005-0330", "2024-06-03T07:30:05-03:30"),
        ("20240603_073005-0001", "2024-06-03T07:30:05"),
        ("PXL_20240603_073005123", "2024-06-03T07:30:05+00:00"),
        ("240603-073005", "2024-06-03T07:30:05"),
        ("210618-073005", None),  # Or 21 June 2018.
        ("030624_073005", None),
        ("03-06-2024 07-30-05", None),
        ("20240603_0012", None),
        ("20240603", None),
        ("20241303_073005", None),
        ("20240603_073005-20240603_083005", None),
        ("ZOOM0001", None),
    ],
)
def test_names(stem, start):
    assert start_text(name_stamp(stem)) == start


@pytest.mark.parametrize(
    ("name", "body", "start"),
    [
        (b"bext", bext(b"2024:06:03", b"07-30-05"), "2024-06-03T07:30:05"),
        (b"guan", b"GUANO|Version: 1.0\nTimestamp: 2024-06-03T07:30:05-03:30\0", "2024-06-03T07:30:05-03:30"),
        (b"bext", bext(b"2000-01-01", b"00:00:09"), "2021-01-01T12:00:00"),
        (b"bext", bext(b"", b""), "2021-01-01T12:00:00"),
        (b"bext", b"short", "2021-01-01T12:00:00"),
        (b"guan", b"\xff\nTimestamp: soon", "2021-01-01T12:00:00"),
    ],
)
def test_metadata_comes_before_the_name_unless_it_is_unset_or_damaged(tmp_path, name, body, start):
    assert start_text(own_stamp(with_chunk(tmp_path / "20210101_120000.wav", name, body))) == start


def test_a_file_that_a_flat_battery_cut_keeps_its_time(tmp_path):
    path = with_chunk(tmp_path / "a.wav", b"bext", bext(b"2024-06-03", b"07:30:05"), first=True)
    os.truncate(path, 5001)
    assert start_text(own_stamp(path)) == "2024-06-03T07:30:05"


def test_audiomoths_comment_has_the_day_first(tmp_path):
    with sf.SoundFile(tmp_path / "a.wav", "w", RATE, 1) as file:
        file.comment = "Recorded at 07:30:05 03/06/2024 (UTC-3:30) by AudioMoth 0123ABCD at medium gain."
        file.write(np.zeros(RATE))
    assert start_text(own_stamp(tmp_path / "a.wav")) == "2024-06-03T07:30:05-03:30"


@pytest.mark.parametrize(
    ("tags", "start"),
    [
        ({}, None),
        ({"creation_time": "2024-06-03T07:30:05Z"}, "2024-06-03T07:30:05+00:00"),
        ({"creation_time": "2024-06-03T07:30:05Z", "com.android.version": "14"}, "2024-06-03T07:30:02+00:00"),
        ({"com.apple.quicktime.creationdate": "2024-06-03T07:30:05+0200"}, "2024-06-03T07:30:05+02:00"),
    ],
)
def test_videos(tmp_path, tags, start):
    with av.open(tmp_path / "a.mp4", "w", options={"movflags": "use_metadata_tags"}) as container:
        container.metadata.update(tags)
        stream = container.add_stream("aac", RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 3 * RATE), np.float32), "fltp", "mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    assert start_text(own_stamp(tmp_path / "a.mp4")) == start


def test_zones_convert_across_a_change_of_daylight_saving():
    zones = Zones.named({"zone": "Europe/London", "recorder_zone": "UTC"})
    start = zones.start(name_stamp("20240331_005900"))
    assert [start.after(at).isoformat() for at in (0, 120)] == [
        "2024-03-31T00:59:00+00:00",
        "2024-03-31T02:01:00+01:00",
    ]


def test_typed_times_need_the_year_first():
    assert parse_dated("2024/6/3 7:30 pm") == datetime(2024, 6, 3, 19, 30)
    for text in ("03/06/2024 07:30", "07:30", "2024-06-03", "2024-06-31 07:30"):
        with pytest.raises(ValueError, match="not a clear date"):
            parse_dated(text)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"clock": {"zone": "Mars/Olympus"}}, "not a time zone"),
        ({"clock": {"zone": "Europe"}}, "not a time zone"),
        ({"shifts": {"day": "7 to 5"}}, "07:00-17:00"),
        ({"roles": {"idle": ["Wait"], "stopped": ["wait"]}}, "under both"),
        ({"idle_rates": {"fuel_l_per_h": -1}}, "minimum"),
    ],
)
def test_bad_settings_are_named(changes, message):
    with pytest.raises(InputError, match=message):
        load_settings(changes)


def opened(folder, stem, times, start="", seconds=120, **settings):
    sf.write(folder / f"{stem}.wav", np.zeros(seconds * 4000), 4000)
    write_rows(folder / "labels.csv", ["start", "end", "label"], [(*pair, "dig") for pair in times])
    sheet = write_rows(folder / "s.csv", ["audio", "labels", "start"], [(f"{stem}.wav", "labels.csv", start)])
    return open_machine(read_sheet(sheet).recordings, load_settings(settings))


@pytest.mark.parametrize(
    ("stem", "times", "start", "expected"),
    [
        ("20240603_070000", [("07:00:10", "07:01:00")], "", (10, 60)),
        ("20240603_070000", [("7:01", "7:02")], "", (60, 120)),
        ("20240603_070000", [("06:00:00", "07:00:30"), ("09:00:00", "10:00:00")], "", (0, 30)),
        ("20240603_070000", [("2024-06-03 07:00:10", "2024-06-03 07:01:00")], "", (10, 60)),
        ("20240603T060000Z", [("2024-06-03T07:00:10+01:00", "2024-06-03T07:01:00+01:00")], "", (10, 60)),
        ("20240603_070000", [("0:00:10", "0:01:00")], "", (10, 60)),
        ("20240603_070000", [("0:10", "1:00")], "", (10, 60)),
        ("ZOOM0001", [("07:00:10", "07:01:00")], "2024-06-03 07:00", (10, 60)),
    ],
)
def test_label_tables_may_give_clock_times(tmp_path, stem, times, start, expected):
    machine = opened(tmp_path, stem, times, start)
    assert not machine.problems
    assert machine.takes[0].intervals == [(*expected, "dig")]


def test_label_times_are_in_the_sites_zone(tmp_path):
    machine = opened(
        tmp_path, "20240603T060000Z", [("07:00:10", "07:01:00")], clock={"zone": "Europe/London"}
    )
    assert machine.takes[0].intervals == [(10, 60, "dig")]


@pytest.mark.parametrize(
    ("stem", "times", "message"),
    [
        ("20240603_000030", [("0:00:40", "0:01:00")], "fit both"),
        ("ZOOM0001", [("2024-06-03 07:00:10", "2024-06-03 07:01:00")], "start is not known"),
        ("20240603_070000", [("03/06/2024 07:00:10", "03/06/2024 07:01:00")], "not a clear date"),
        ("20240603_070000", [("10", "2024-06-03 07:01:00")], "all alike"),
    ],
)
def test_unclear_clock_times_are_refused(tmp_path, stem, times, message):
    assert message in opened(tmp_path, stem, times).problems[0]


@pytest.mark.parametrize(
    ("first_h", "last_h", "reading"),
    [
        (0, 10, "elapsed"),
        (2, 3, "elapsed"),
        (7, 17, "clock"),
        (6.5, 18, "clock"),
        (7.1, 8, None),
        (6.9, 8, None),
    ],
)
def test_a_ten_hour_file_from_seven_takes_the_reading_that_fits(first_h, last_h, reading):
    start = Zones().start(name_stamp("20240603_070000"))
    arguments = ([Interval(first_h * 3600, last_h * 3600, "dig")], Form.HOURS, start, 36_000)
    if reading:
        assert (by_the_clock(*arguments) is None) == (reading == "elapsed")
    else:
        with pytest.raises(ValueError, match="fit both"):
            by_the_clock(*arguments)


def test_the_labels_command_places_clock_times(tmp_path):
    opened(tmp_path, "20240603_070000", [("2024-06-03 07:00:10", "2024-06-03 07:01:00")])
    assert "--recording" in command("labels", tmp_path / "labels.csv").stderr
    done = command("labels", tmp_path / "labels.csv", "--recording", tmp_path / "20240603_070000.wav")
    assert done.stdout == "start,end,label\n10,60,dig\n"
