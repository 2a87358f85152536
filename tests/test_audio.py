import os
import struct
import sys

import av
import numpy as np
import pytest
import soundfile as sf
from helpers import RATE, tone

from sitesound.errors import InputError
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.decoders.sndfile import native_name
from sitesound.inputs.folders import audio_files
from sitesound.sound import Excerpt

SIGNAL = tone(440, 10)  # Several blocks long.
PCM = [
    *[("WAV", subtype) for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")],
    ("WAVEX", "PCM_24"),
    ("RF64", "PCM_16"),
    ("AIFF", "PCM_16"),
    ("AIFF", "PCM_24"),
]


def saved(folder, container="WAV", subtype="PCM_16", samples=SIGNAL, rate=RATE):
    path = folder / f"Grúa 1.{container}"
    sf.write(path, samples, rate, subtype, format=container)
    return path


def encoded(path, codec, samples=SIGNAL, *, video=False, quality=None, **options):
    with av.open(str(path), "w", options=options) as container:
        picture = container.add_stream("mpeg4", rate=1, width=32, height=32) if video else None
        stream = container.add_stream(codec, rate=RATE, layout="mono", options=quality)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
        if picture:
            container.mux([*picture.encode(av.VideoFrame(32, 32, "yuv420p")), *picture.encode(None)])
    return path


@pytest.mark.parametrize(
    ("container", "subtype"), [*PCM, ("FLAC", "PCM_24"), ("OGG", "VORBIS"), ("MP3", None)]
)
def test_block_reading_equals_whole_reading(tmp_path, container, subtype):
    path = saved(tmp_path, container, subtype)
    audio = AudioFile(path)
    assert (audio.rate, audio.n_samples) == (RATE, len(SIGNAL))
    assert np.abs(audio.read() - sf.read(path)[0]).max() < 1e-6
    assert np.std(audio.read() - SIGNAL) < 0.01


def test_broadcast_chunks_around_the_samples_are_not_audio(tmp_path, caplog):
    plain = saved(tmp_path).read_bytes()
    before, after = (
        b"bext" + struct.pack("<I", 602) + bytes(602),
        b"ZOOM" + struct.pack("<I", 5001) + b"x" * 5002,
    )
    body = b"WAVE" + before + plain[12:] + after
    (tmp_path / "bwf.WAV").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    assert np.array_equal(AudioFile(tmp_path / "bwf.WAV").read(), AudioFile(saved(tmp_path)).read())
    assert not caplog.text


@pytest.mark.parametrize("listed_bytes", [0, 48_000])
@pytest.mark.parametrize(("container", "subtype"), PCM)
def test_audio_after_a_power_cut_is_recovered(tmp_path, caplog, container, subtype, listed_bytes):
    path = saved(tmp_path, container, subtype, np.column_stack([SIGNAL, SIGNAL / 2]))
    whole, data = AudioFile(path).read(), bytearray(path.read_bytes())
    if container == "RF64":
        struct.pack_into("<Q", data, data.index(b"ds64") + 16, listed_bytes)
    elif container == "AIFF":
        struct.pack_into(">I", data, data.index(b"SSND") + 4, listed_bytes + 8)
    else:
        struct.pack_into("<I", data, data.index(b"data") + 4, listed_bytes)
        struct.pack_into("<I", data, 4, listed_bytes + 36)
    path.write_bytes(data)
    assert np.array_equal(AudioFile(path).read(), whole)
    assert "recovered all 10.0 s" in caplog.text
    assert path.read_bytes() == data


def test_a_wav_that_was_cut_short_says_so(tmp_path, caplog):
    path = saved(tmp_path)
    path.write_bytes(path.read_bytes()[: 44 + 2 * 4 * RATE])
    assert AudioFile(path).duration_s == 4
    assert "shorter than its header says" in caplog.text


@pytest.mark.parametrize(("container", "subtype"), [*PCM, ("FLAC", "PCM_16"), ("OGG", None), ("MP3", None)])
def test_reading_can_start_at_any_sample(tmp_path, container, subtype):
    audio = AudioFile(saved(tmp_path, container, subtype))
    assert audio.seeks == (container not in ("OGG", "MP3"))
    assert np.array_equal(np.concatenate(list(audio.blocks_between(70_001, 10**9))), audio.read()[70_001:])
    assert np.array_equal(Excerpt(audio, 5, 5.5).read(), audio.read()[80_000:88_000])
    assert not list(audio.blocks_between(len(SIGNAL), 10**9))
    assert not audio.notes


def test_libsndfile_is_given_text_on_windows_and_bytes_elsewhere(tmp_path, monkeypatch):
    odd = saved(tmp_path).rename(tmp_path / os.fsdecode(b"gr\xfaa.wav"))
    assert AudioFile(odd).duration_s == 10
    monkeypatch.setattr(sys, "platform", "win32")
    assert native_name(tmp_path / "żuraw.wav") == f"{tmp_path}/żuraw.wav"


@pytest.mark.parametrize("container", ["MP3", "OGG"])
def test_files_joined_end_to_end_lose_nothing(tmp_path, container):
    path = saved(tmp_path, container, None, np.random.default_rng(0).normal(0, 0.1, 10 * RATE))
    path.write_bytes(path.read_bytes() * 2)
    assert AudioFile(path).duration_s == pytest.approx(20, abs=0.3)


@pytest.mark.parametrize("order", [1, -1])
def test_a_variable_rate_mp3_with_no_length_header_is_read_whole(tmp_path, order):
    samples = np.concatenate([np.random.default_rng(0).normal(0, 0.2, 2 * RATE), tone(200, 28, level=0.01)])[
        ::order
    ]
    quality = {"flags": "+qscale", "global_quality": "500"}
    path = encoded(tmp_path / "a.mp3", "mp3", samples, quality=quality, write_xing="0")
    assert len(AudioFile(path).read()) / RATE == pytest.approx(30, abs=0.2)


@pytest.mark.parametrize("name", ["phone.M4A", "camera.mp4"])
def test_m4a_and_video_come_through_av(tmp_path, monkeypatch, name):
    path = encoded(tmp_path / name, "aac", video=name.endswith("4"))
    assert np.std(AudioFile(path).read()[: len(SIGNAL)] - SIGNAL) < 0.01
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(InputError, match=r'pip install "\.\[av\]"'):
        AudioFile(path)


def test_channels_are_averaged_unless_one_is_chosen(tmp_path):
    path = saved(tmp_path, subtype="FLOAT", samples=np.column_stack([SIGNAL, np.zeros_like(SIGNAL)]))
    assert np.array_equal(AudioFile(path).read(), SIGNAL / 2)
    assert np.array_equal(AudioFile(path, 1).read(), SIGNAL)
    assert not AudioFile(path, 2).read().any()
    with pytest.raises(InputError, match="no channel 3"):
        AudioFile(path, 3)


@pytest.mark.parametrize("container", ["WAV", "FLAC", "OGG"])
@pytest.mark.parametrize("gains", [(1, -1), (1, -0.6), (1, 1, -1, -1), (0, 1, -1)])
def test_channels_that_cancel_give_the_sound_of_one(tmp_path, container, gains):
    noise = np.random.default_rng(0).normal(0, 0.01, (len(SIGNAL), len(gains)))
    audio = AudioFile(saved(tmp_path, container, None, np.outer(SIGNAL, gains) + noise))
    assert np.std(audio.read() - SIGNAL) < 0.02
    assert len(audio.notes) == 1 and "cancel" in audio.notes[0]


def test_channels_that_cancel_for_a_while_are_not_silent_then(tmp_path):
    left = tone(440, 60)
    right = np.where(np.arange(len(left)) < 45 * RATE, left, -left)
    audio = AudioFile(saved(tmp_path, samples=np.column_stack([left, right])))
    assert np.std(audio.read()[46 * RATE :] - left[46 * RATE :]) < 1e-3
    assert "cancel in places" in audio.notes[0]


@pytest.mark.parametrize("n_channels", [2, 8, 64])
def test_unrelated_channels_are_averaged(tmp_path, n_channels):
    samples = np.random.default_rng(0).normal(0, 0.1, (RATE, n_channels))
    audio = AudioFile(saved(tmp_path, samples=samples))
    assert np.abs(audio.read() - samples.mean(axis=1)).max() < 1e-4
    assert not audio.notes


@pytest.mark.parametrize("rate", [8000, 22050, 96000])
def test_resampling_in_a_stream_keeps_time(tmp_path, rate):
    audio = AudioFile(saved(tmp_path, samples=tone(440, 10, rate), rate=rate))
    assert np.abs(np.concatenate(list(audio.blocks_at(RATE))) - SIGNAL)[200:-200].max() < 1e-3


def test_nan_samples_count_as_silence(tmp_path, caplog):
    path = saved(tmp_path, subtype="FLOAT", samples=np.array([0.5, np.nan, -np.inf, 1e30, 2]))
    audio = AudioFile(path)
    assert audio.read().tolist() == audio.read().tolist() == [0.5, 0, 0, 0, 2]
    assert audio.notes == caplog.messages == [f"{path}: has NaN or infinite samples, which count as silence"]


def test_limits_are_refused_from_the_header(tmp_path):
    with pytest.raises(InputError, match="65 channels; the limit is 64"):
        AudioFile(saved(tmp_path, samples=np.zeros((10, 65))))
    with pytest.raises(InputError, match="its rate is 10 Hz"):
        AudioFile(saved(tmp_path, rate=10))
    with pytest.raises(InputError, match="holds no audio"):
        AudioFile(saved(tmp_path, samples=np.zeros(0)))
    path = saved(tmp_path, subtype="PCM_U8", rate=4000)
    with path.open("r+b") as file:
        file.truncate(49 * 3600 * 4000)  # A sparse file.
    with pytest.raises(InputError, match="limit of 48 hours"):
        AudioFile(path)


def test_folders_give_recordings_and_no_litter(tmp_path):
    for name in (
        "ZOOM 1.WAV",
        "._ZOOM 1.WAV",
        "notes.txt",
        "día 2/b.Mp3",
        ".Trashes/c.wav",
        "__MACOSX/d.wav",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in audio_files(tmp_path)] == ["ZOOM 1.WAV", "b.Mp3"]


def test_linked_folders_are_followed_once_and_loops_end(tmp_path):
    for name in ("site/dig/own/a.wav", "site/swing/other.wav", "card/b.wav"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    root = tmp_path / "site/dig"
    links = {"card": tmp_path / "card", "alias": "own", "own/loop": "..", "up": "..", "self": "self"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    (tmp_path / "card/again").symlink_to(tmp_path / "card")
    notes = []
    assert audio_files(root, notes.append) == [root / "card/b.wav", root / "own/a.wav"]
    assert [note.split(":")[0] for note in notes] == [f"{root}/self", f"{root}/up"]


def test_audio_that_is_passed_over_is_named(tmp_path, caplog):
    (tmp_path / ".old").mkdir()
    for name in ("a.wav", "._a.wav", ".b.wav", ".old/c.wav", "d.amr", "notes.txt"):
        (tmp_path / name).touch()
    saved(tmp_path).rename(tmp_path / "e.wav.bak")
    assert audio_files(tmp_path) == [tmp_path / "a.wav"]
    assert [note.split(": ")[-1] for note in caplog.messages] == [".b.wav, .old/c.wav", "d.amr, e.wav.bak"]
