"""`suggest`, and the labelling page's files and server."""

import csv
import io
import time

import numpy as np
import pytest
import soundfile as sf
from helpers import RATE, alternating, beeping, command, read_rows, write_recording, write_rows, write_site
from hypothesis import given
from hypothesis import strategies as st

import sitesound
from sitesound.config import load_settings
from sitesound.errors import InputError
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.intervals import Interval
from sitesound.labelling.answers import between, replaced
from sitesound.labelling.server import make_app
from sitesound.labelling.session import Session
from sitesound.models.site import SiteModel

RARE = [
    (0, 200, ""),
    (200, 220, "dig"),
    (220, 400, ""),
    (400, 405, "load"),
    (405, 500, ""),
    (500, 520, "swing"),
]


def suggested(*arguments):
    rows = list(csv.DictReader(io.StringIO(command("suggest", *arguments).stdout)))
    return [(float(row["start"]), float(row["end"])) for row in rows]


def label_at(plan, seconds):
    return next(label for start, end, label in plan if start <= seconds < end)


def test_suggestions_find_rare_sounds_in_a_long_background_and_keep_to_the_budget(tmp_path):
    sf.write(tmp_path / "day.wav", beeping(RARE), RATE)
    spans = suggested(tmp_path, "--minutes", 0.45)
    assert sum(end - start for start, end in spans) == pytest.approx(27)
    assert {label_at(RARE, start + 1) for start, _ in spans} == {"", "dig", "load", "swing"}


def test_with_a_model_the_new_sound_comes_first_and_an_unchanged_track_is_pointed_out(tmp_path):
    command("train", write_site(tmp_path / "site"), "-o", tmp_path / "m")
    plan = [*alternating(count=4, length_s=10), (40, 45, "load"), (45, 80, "dig")]
    audio, _ = write_recording(tmp_path, "day", plan, seed=1)
    assert (40, 45) in suggested(tmp_path / audio, "--model", tmp_path / "m", "--minutes", 1 / 6)
    command("predict", tmp_path / "m", tmp_path / audio, "-o", tmp_path, "--no-report")
    sheet = write_rows(tmp_path / "s.csv", ["audio", "labels"], [(audio, "day.labels.txt")])
    track = tmp_path / "day.labels.txt"
    assert "nobody has changed" in command("check", sheet).stdout
    track.write_bytes(track.read_bytes().replace(b"\n", b"\r\n"))
    assert "nobody has changed" in command("check", sheet).stdout
    track.write_text(track.read_text().replace("dig", "swing", 1))
    assert "nobody has changed" not in command("check", sheet).stdout


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 8), st.sampled_from("ab")), max_size=8))
def test_a_later_answer_wins_and_putting_back_what_it_replaced_undoes_it(answers):
    def painted(intervals):
        seconds = [(second, label) for start, end, label in intervals for second in range(start, end)]
        assert len(dict(seconds)) == len(seconds)
        return dict(seconds)

    intervals = []
    for start, length, label in answers:
        new = [Interval(start, start + length, label)]
        changed = replaced(intervals, start, start + length, new)
        assert painted(changed) == painted(intervals) | painted(new)
        undone = replaced(changed, start, start + length, between(intervals, start, start + length))
        assert painted(undone) == painted(intervals)
        intervals = changed


def test_the_page_shows_the_labels_that_predict_gives_with_silence_unknown(tmp_path):
    plan = alternating()
    site = SiteModel([sitesound.train(beeping(plan), plan, rate=RATE)])
    samples = beeping(plan, seed=1)
    samples[16 * RATE : 24 * RATE] = 0
    sf.write(tmp_path / "dropout.wav", samples, RATE)
    audio = AudioFile(tmp_path / "dropout.wav")
    (predicted,) = site.predict(audio).values()
    for _ in ("first start", "from the cache"):
        session = Session(tmp_path / "out", [audio], load_settings(model="foreground"), site)
        session.listen()
        ((shown,),) = session.timelines.values()
        assert (16, 24, "unknown", 1) in shown.spans()
        np.testing.assert_array_equal(shown.activity, predicted.activity)


def serve(folder, audio):
    session = Session(folder, [AudioFile(audio)], load_settings(model="foreground"), None)
    session.start(session.listen)
    while session.status:
        time.sleep(0.02)
    client = make_app(session).test_client()

    def act(action, **values):
        return client.post(f"/{action}", json={"identity": session.identity, "machine": "machine"} | values)

    return client, act


@pytest.fixture
def audio(tmp_path):
    sf.write(tmp_path / "a b.ogg", beeping(alternating(count=2)), RATE)
    return tmp_path / "a b.ogg"


def test_answers_are_ordinary_files_that_follow_renames_undo_and_changes_by_hand(tmp_path, audio):
    client, act = serve(tmp_path / "out", audio)
    act("add", activities=["=dig", "swing"])
    act("answer", recording=0, start=0, end=8, label="=dig")
    (row,) = read_rows(tmp_path / "out/recordings.csv")
    with (labels := tmp_path / "out" / row["labels"]).open("a") as file:
        file.write("8,16,swing\n")
    act("answer", recording=0, start=6, end=10, label="off")
    assert act("undo").json == {"recording": 0, "start": 6, "end": 10}
    assert "'=dig" in labels.read_text()
    act("rename", old="=dig", new="dig")
    assert {(row["label"], float(row["start"]) < 8) for row in read_rows(labels)} == {
        ("dig", True),
        ("swing", False),
    }
    assert client.get("/state").json["next"] is None
    assert command("check", tmp_path / "out/recordings.csv").exit_code == 0


def test_any_moment_of_a_compressed_file_is_heard_at_its_own_time(tmp_path, audio):
    client, _ = serve(tmp_path / "out", audio)
    samples, rate = sf.read(io.BytesIO(client.get("/audio?recording=0&start=9&end=11").data))
    assert len(samples) / rate == pytest.approx(2, abs=0.01)
    assert np.abs(np.fft.rfft(samples)).argmax() / 2 == pytest.approx(1700, rel=0.04)


def test_the_server_refuses_other_sites_other_files_and_bad_requests(tmp_path, audio):
    client, act = serve(tmp_path / "out", audio)
    heard = "/audio?recording=0&start=0&end=1"
    assert client.get(heard).status_code == 200
    assert client.get(heard, headers={"Host": "elsewhere.example"}).status_code == 400
    for headers in (
        {"Origin": "http://localhost:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert client.get(heard, headers=headers).status_code == 403
    for address in (
        "/audio?recording=1&start=0&end=1",
        "/audio?recording=-1&start=0&end=1",
        "/page/../server.py",
    ):
        assert client.get(address).status_code == 404
    assert client.post("/train", data="{}").status_code == 415
    span = {"recording": 0, "start": 0, "end": 1, "label": "off"}
    for change in (
        {"start": "nan"},
        {"start": 99, "end": 100},
        {"label": "new"},
        {"identity": "old"},
        {"end": None},
    ):
        assert act("answer", **span | change).status_code == 400
    assert not (tmp_path / "out/recordings.csv").exists()


def test_a_sheet_of_the_users_own_is_left_alone(tmp_path, audio):
    write_rows(tmp_path / "recordings.csv", ["audio", "label"], [("x.wav", "dig")])
    with pytest.raises(InputError, match="not changed"):
        serve(tmp_path, audio)


def test_no_name_and_no_answer_erases_anything(tmp_path, audio):
    _, act = serve(tmp_path / "out", audio)
    act("add", activities=["dig"])
    act("answer", recording=0, start=0, end=5, label="dig")
    assert "row of totals" in act("rename", old="dig", new="Sum").json["error"]
    (labels,) = (tmp_path / "out/labels").rglob("*.csv")
    for text in ("start,end,label,note\n0,5,dig,loud\n", "start,end,label\n0,5,dig\n# check this\n"):
        labels.write_text(text)
        assert "would erase" in act("answer", recording=0, start=5, end=9, label="off").json["error"]
        assert labels.read_text() == text
