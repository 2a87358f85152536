import librosa
import numpy as np
import pytest
from helpers import command, read_rows

from sitesound.dsp.onsets import detect_onsets, segments
from sitesound.generate.percussion import HIT_KINDS, RATE, generated_clip, loop
from sitesound.inputs.audio import AudioFile, write_wav
from sitesound.sound import Resampled, Samples


def generated_hits(seed):
    rng = np.random.default_rng(seed)
    return {kind: [generated_clip(kind, rng).samples for _ in range(4)] for kind in HIT_KINDS}


def transcribed(folder, hits, track, method):
    write_wav(folder / "loop.wav", track)
    assert command("train", hits, "--method", method, "-o", folder / "model").exit_code == 0
    assert command("predict", folder / "model", folder / "loop.wav", "--onsets", "-o", folder).exit_code == 0
    rows = read_rows(folder / "loop.timeline.csv")
    assert (rows[0]["start"], rows[0]["label"]) == ("0", "unknown")
    assert [row["start"] for row in rows[1:]] == [row["end"] for row in rows[:-1]]
    return [(pytest.approx(float(row["start"]), abs=0.025), row["label"]) for row in rows[1:]]


@pytest.mark.parametrize(("rate", "gain"), [(44100, 1), (44100, 0.03), (48000, 1), (22050, 1)])
def test_every_hit_is_found_once_across_chunks(rate, gain):
    track, truth = loop(generated_hits(0), np.random.default_rng(0), count=150)
    found = detect_onsets(Resampled(Samples(gain * track.samples, RATE), rate))
    np.testing.assert_allclose(found, [time for time, _ in truth], atol=0.015)


def test_silence_has_no_onset_and_steady_noise_hardly_any():
    assert len(detect_onsets(Samples(np.zeros(RATE), RATE))) == 0
    assert len(detect_onsets(Samples(np.random.default_rng(0).normal(0, 0.1, 60 * RATE), RATE))) <= 3


def test_segments_are_cut_2048_samples_before_each_onset():
    ramp, onsets = (
        Samples(np.arange(1.0, 200_001), RATE, block_samples=999),
        np.array([1000, 9000, 190_000, 200_000]),
    )
    first, second, third = (piece.samples for piece in segments(ramp, onsets[:-1] / RATE, onsets[1:] / RATE))
    assert first.tolist() == [0] * 1048 + list(range(1, 9001 - 2048))
    assert (second[0], len(second)) == (9001 - 2048, round(0.6 * RATE))
    assert (third[0], third[-1]) == (190_001 - 2048, 200_000 - 2048)


@pytest.mark.parametrize("method", ["knn", "foreground"])
def test_a_loop_of_other_generated_hits_is_transcribed(tmp_path, method):
    for kind, hits in generated_hits(1).items():
        for number, hit in enumerate(hits):
            write_wav(tmp_path / "hits" / kind / f"{number}.wav", Samples(hit, RATE))
    track, truth = loop(generated_hits(2), np.random.default_rng(0), count=30)
    assert transcribed(tmp_path, tmp_path / "hits", track, method) == truth
    assert [row["cycles"] for row in read_rows(tmp_path / "summary.csv")] == ["10", "10", "10", "1"]


@pytest.mark.parametrize("method", ["knn", "foreground"])
def test_a_loop_of_real_hits_is_transcribed(shared_data, tmp_path, method):
    folder = shared_data / "drum-hits"
    hits = {
        kind: [AudioFile(path).read() for path in sorted((folder / kind).iterdir())] for kind in HIT_KINDS
    }
    track, truth = loop(hits, np.random.default_rng(0), count=48)
    assert transcribed(tmp_path, folder, track, method) == truth


def f_measure(marked_s, found_s):
    """A mark counts as found if an onset lies within 50 ms, and each onset counts once."""
    distances_s = np.abs(np.subtract.outer(marked_s, found_s))
    n_matched = len(set(distances_s.argmin(axis=1)[distances_s.min(axis=1) <= 0.05]))
    return 2 * n_matched / (len(marked_s) + len(found_s))


def test_real_tracks_score_as_well_as_librosa(shared_data):
    ours = []
    theirs = []
    for track in sorted(shared_data.glob("drum-tracks/*.wav")):
        marked_s = np.sort(np.loadtxt(track.with_suffix(".txt"), usecols=0))
        marked_s = marked_s[np.diff(marked_s, prepend=-1) >= 0.03]  # Drums struck together are one onset.
        audio = AudioFile(track)
        ours.append(f_measure(marked_s, detect_onsets(audio)))
        theirs.append(
            f_measure(marked_s, librosa.onset.onset_detect(y=audio.read(), sr=audio.rate, units="time"))
        )
    assert len(ours) == 3 and np.mean(ours) >= np.mean(theirs) > 0.9
