"""Late, broken and mislabelled audio keeps the times that a player shows."""

import struct
import sys
from fractions import Fraction

import av
import numpy as np
import pytest
import soundfile as sf

from sitesound.errors import InputError
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.decoders.timestamps import Timed, in_runs

RATE = 48000
CLICK_S = 8
SIGNAL = np.random.default_rng(0).normal(0, 0.02, 10 * RATE).astype(np.float32)
SIGNAL[CLICK_S * RATE : CLICK_S * RATE + 48] = 0.9
VIDEOS = [("mp4", "aac"), ("mov", "pcm_s16le"), ("mkv", "aac"), ("mkv", "libopus"), ("mts", "ac3")]


def click_s(audio):
    samples = audio.read()
    assert len(samples) == audio.n_samples
    return np.argmax(np.abs(samples) > 0.5) / audio.rate


def saved(folder, suffix, samples=SIGNAL, **options):
    sf.write(path := folder / f"take.{suffix}", samples, RATE, **options)
    return path


def muxed(path, codec, *, missing=(0, 0), spoil_s=None, start_s=0, video=True, layout="mono"):
    """SIGNAL in a container, less the packets that are `missing`, and with one spoiled at `spoil_s`."""
    with av.open(str(path), "w") as container:
        track = container.add_stream(codec, rate=RATE, layout=layout)
        packets = []
        if video:
            picture = container.add_stream("mpeg2video", rate=25, width=32, height=32)
            for index in range(250):
                still = av.VideoFrame.from_ndarray(np.zeros((48, 32), np.uint8), "yuv420p")
                still.pts = 25 * start_s + index
                packets += picture.encode(still)
            packets += picture.encode(None)
        sounds = []
        for first in range(0, len(SIGNAL), 960):
            interleaved = np.repeat(SIGNAL[first : first + 960], track.layout.nb_channels)
            frame = av.AudioFrame.from_ndarray(interleaved[None], "flt", layout)
            frame.sample_rate = RATE
            frame.time_base = Fraction(1, RATE)
            frame.pts = start_s * RATE + first
            sounds += track.encode(frame)
        for packet in [*sounds, *track.encode(None)]:
            at_s = max(0, packet.pts * packet.time_base - start_s)
            if spoil_s and at_s >= spoil_s:
                packet.update(b"\xff" * packet.size)
                spoil_s = None
            if not missing[0] <= at_s < missing[1]:
                packets.append(packet)
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


@pytest.mark.parametrize(("suffix", "codec"), VIDEOS)
@pytest.mark.parametrize("start_s", [0, 100])
def test_an_intact_video_needs_no_note(tmp_path, suffix, codec, start_s):
    audio = AudioFile(muxed(tmp_path / f"a.{suffix}", codec, start_s=start_s))
    assert click_s(audio) == pytest.approx(CLICK_S, abs=0.03)
    assert audio.duration_s == pytest.approx(10, abs=0.06)
    assert not audio.notes


# QuickTime keeps plain samples without timestamps, so it has no way to hold a dropout.
@pytest.mark.parametrize(("suffix", "codec"), [video for video in VIDEOS if video[0] != "mov"])
@pytest.mark.parametrize("missing", [(0, 2), (3, 5), (3, 3.1), (9, 11)])
def test_sound_that_is_missing_from_a_video_is_silence(tmp_path, suffix, codec, missing):
    audio = AudioFile(muxed(tmp_path / f"a.{suffix}", codec, missing=missing))
    assert click_s(audio) == pytest.approx(CLICK_S, abs=0.03)
    assert audio.duration_s == pytest.approx(10, abs=0.06)
    assert audio.read()[round((missing[0] + 0.06) * RATE)] == 0
    assert len(audio.notes) == 1 and "has no sound at" in audio.notes[0]


@pytest.mark.parametrize(("suffix", "codec"), [("m4a", "aac"), ("mka", "aac"), ("mka", "flac")])
def test_one_bad_packet_costs_only_itself(tmp_path, suffix, codec):
    intact = AudioFile(muxed(tmp_path / f"a.{suffix}", codec, video=False))
    audio = AudioFile(muxed(tmp_path / f"b.{suffix}", codec, video=False, spoil_s=3))
    assert click_s(audio) == pytest.approx(click_s(intact), abs=0.002)
    assert "1 damaged packet" in audio.notes[0]


@pytest.mark.parametrize("codec", ["pcm_s16le", "aac"])
def test_eight_channels_are_read(tmp_path, codec):
    audio = AudioFile(muxed(tmp_path / "a.mov", codec, layout="7.1"), 8)
    assert click_s(audio) == pytest.approx(CLICK_S, abs=0.001)


def test_the_default_track_is_the_one_heard(tmp_path):
    with av.open(str(tmp_path / "a.mka"), "w") as container:
        tracks = [container.add_stream("flac", rate=RATE, layout="mono") for _ in range(2)]
        tracks[1].disposition = av.stream.Disposition.default.value
        for gain, track in enumerate(tracks):
            frame = av.AudioFrame.from_ndarray(gain * SIGNAL[None], "fltp", "mono")
            frame.sample_rate = RATE
            frame.pts = 0
            container.mux([*track.encode(frame), *track.encode(None)])
    audio = AudioFile(tmp_path / "a.mka")
    assert click_s(audio) == CLICK_S and "using track 2" in audio.notes[0]


@pytest.mark.parametrize(
    ("stamps_s", "run_starts_s"),
    [
        ([0, 1.02, 1.99, 3], [0, 0, 0, 0]),  # Jitter.
        ([0, 1, 5, 6], [0, 0, 5, 5]),  # A dropout.
        ([0, 1, 9000, 3], [0, 0, 0, 0]),  # One wrong stamp.
        ([0, 1, 0, 1, 4, 5], [0, 0, 0, 0, 6, 6]),  # A join, and a dropout after it.
        ([0, 1, 1.5, 2.5], [0, 0, 1.5, 1.5]),  # An overlap.
    ],
)
def test_which_timestamps_are_believed(stamps_s, run_starts_s):
    assert [start_s for start_s, _ in in_runs(Timed(None, stamp, 1) for stamp in stamps_s)] == run_starts_s


@pytest.mark.parametrize(
    ("suffix", "options", "harm"),
    [
        *[("flac", {}, harm) for harm in ("flipped", "zeroed", "removed")],
        *[("ogg", {}, harm) for harm in ("flipped", "zeroed", "removed")],
        *[("ogg", {"subtype": "OPUS"}, harm) for harm in ("flipped", "zeroed", "removed")],
        ("mp3", {"bitrate_mode": "CONSTANT", "compression_level": 0.5}, "zeroed"),
    ],
)
def test_damage_in_the_middle_moves_nothing(tmp_path, monkeypatch, suffix, options, harm):
    path = saved(tmp_path, suffix, **options)
    data = bytearray(path.read_bytes())
    at = len(data) // 3
    if harm == "flipped":
        data[at] ^= 0xFF
    else:
        data[at : at + 16384] = bytes(16384 * (harm == "zeroed"))
    path.write_bytes(data)
    audio = AudioFile(path)
    assert click_s(audio) == pytest.approx(CLICK_S, abs=0.03)
    assert audio.duration_s == pytest.approx(10, abs=0.03)
    assert audio.notes
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(InputError, match=r"is damaged.*av extra"):
        AudioFile(path).read()


@pytest.mark.parametrize("suffix", ["wav", "aiff", "caf", "w64", "au", "flac", "ogg", "mp3"])
def test_a_cut_tail_costs_only_itself(tmp_path, suffix):
    path = saved(tmp_path, suffix)
    path.write_bytes(path.read_bytes()[: int(0.93 * path.stat().st_size)])
    audio = AudioFile(path)
    assert click_s(audio) == pytest.approx(CLICK_S, abs=0.002)
    assert 8.6 < audio.duration_s < 9.4
    assert len(audio.notes) == 1 and "s that are there" in audio.notes[0]


@pytest.mark.parametrize("listed", [0, 1000, 4096 * 20, len(SIGNAL) - 1, 2 * len(SIGNAL)])
def test_a_flac_is_read_whole_whatever_its_header_lists(tmp_path, listed):
    path = saved(tmp_path, "flac")
    whole = AudioFile(path).read()
    data = bytearray(path.read_bytes())
    struct.pack_into(">I", data, 22, listed)
    path.write_bytes(data)
    audio = AudioFile(path)
    assert np.array_equal(audio.read(), whole)
    assert len(audio.notes) == (listed > 0)  # 0 is FLAC's word for an unknown length.


@pytest.mark.parametrize("suffix", ["flac", "ogg", "mp3"])
def test_a_short_recording_joined_on_is_heard(tmp_path, suffix):
    first = saved(tmp_path, suffix, SIGNAL[: 7 * RATE]).read_bytes()
    path = saved(tmp_path, suffix, SIGNAL[7 * RATE : round(8.3 * RATE)])
    path.write_bytes(first + path.read_bytes())
    audio = AudioFile(path)
    assert click_s(audio) == pytest.approx(CLICK_S, abs=0.1)
    assert audio.notes


@pytest.mark.parametrize("listed_bytes", [-1, 0, 4, 2004, 10**9])
@pytest.mark.parametrize(("subtype", "endian"), [("PCM_16", "BIG"), ("PCM_24", "LITTLE"), ("FLOAT", "BIG")])
def test_a_caf_is_read_whole_whatever_its_header_lists(tmp_path, subtype, endian, listed_bytes):
    path = saved(tmp_path, "caf", subtype=subtype, endian=endian)
    whole = AudioFile(path).read()
    data = bytearray(path.read_bytes())
    struct.pack_into(">q", data, data.index(b"data") + 4, listed_bytes)
    path.write_bytes(data)
    audio = AudioFile(path)
    assert np.array_equal(audio.read(), whole)
    assert len(audio.notes) == (listed_bytes >= 0)  # -1 is CAF's word for the end of the file.


@pytest.mark.parametrize("padding", [b"", b"\0"])
@pytest.mark.parametrize("name", [b"guan", b"wamd"])
def test_tags_of_odd_length_are_not_audio(tmp_path, name, padding):
    path = saved(tmp_path, "wav")
    tag = name + struct.pack("<I", 301) + b"x" * 301 + padding
    path.write_bytes(path.read_bytes() + 2 * tag + bytes(200))
    audio = AudioFile(path)
    assert audio.duration_s == 10 and not audio.notes


def test_a_triggered_audiomoth_file_is_expanded(tmp_path):
    samples = np.round(SIGNAL * 2**15).astype(np.int16)
    first = 256 * 100 - 22  # The header's 44 bytes count towards the first sector.
    n_sectors = 1000
    marker = np.zeros(256, np.int16)
    marker[:32] = [1 if n_sectors >> bit & 1 else -1 for bit in range(32)]
    stored = np.concatenate([samples[:first], marker, samples[first + 256 * n_sectors :]])
    sf.write(tmp_path / "20240601_080000T.WAV", stored, RATE)
    samples[first : first + 256 * n_sectors] = 0
    audio = AudioFile(tmp_path / "20240601_080000T.WAV")
    assert np.array_equal(audio.read() * 2**15, samples)
    assert np.array_equal(np.concatenate(list(audio.blocks_between(90_000, 10**9))), audio.read()[90_000:])


@pytest.mark.parametrize(
    ("name", "duration_s", "note"),
    [
        ("cases/audio_gap.mp4", 6, "no sound at 1.0"),
        ("cases/audio_starts_late.mp4", 6, "no sound at 0.00-1.9"),
        ("cases/hole_a.ogg", 20, "no sound at 9.2"),
        ("cases/two.mp4", 20, "using track 2"),
        ("cases/20240601_080000T.WAV", 64, "triggered"),
        ("cases/antiphase.wav", 2, "cancel"),
        ("cases/cat.mp3", 40, "recovered all"),
        ("cases/cut_tail.flac", 1.79, "shorter than its header"),
        ("cases/double_length.flac", 2, "shorter than its header"),
        ("cases/unpadded_guano.wav", 2, None),
    ],
)
def test_files_from_the_field(shared_data, name, duration_s, note):
    audio = AudioFile(shared_data / name)
    samples = audio.read()
    assert len(samples) / audio.rate == pytest.approx(duration_s, abs=0.06)
    assert samples.std() > 1e-4
    assert [note in found for found in audio.notes] == ([True] if note else [])
    if name == "cases/hole_a.ogg":
        assert np.argmax(samples > samples.max() / 2) / audio.rate == pytest.approx(15, abs=0.001)


def test_a_real_triggered_file_lasts_as_long_as_the_recorder_ran(shared_data):
    assert AudioFile(shared_data / "clocks/audiomoth_guano.wav").duration_s == 10


def test_damage_in_a_file_with_no_timestamps_puts_later_times_in_doubt(tmp_path):
    path = muxed(tmp_path / "a.aac", "aac", video=False)
    data = bytearray(path.read_bytes())
    data[20_000:28_000] = bytes(8000)
    path.write_bytes(data)
    audio = AudioFile(path)
    assert audio.duration_s > 9 and "later times may be early" in audio.notes[0]
