import numpy as np
import pytest
import soundfile as sf
from helpers import OWN_METHODS, RATE, ROOT, beeping, command, read_rows, tone, workflow, write_rows

from sitesound import api
from sitesound.config import load_settings
from sitesound.dsp.descriptors import descriptors, summarise
from sitesound.methods.base import Training
from sitesound.methods.knn import Knn


def write_clips(folder, counts):
    for name, count in counts.items():
        (folder / name).mkdir(parents=True)
        for seed in range(count):
            sf.write(
                folder / name / f"{seed}.wav", beeping([(0, [0.6, 2, 3.3, 22][seed % 4], name)], seed), RATE
            )
    return folder


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_features_match_librosa():
    import librosa

    samples = tone(900, 2) + np.random.default_rng(0).normal(0, 0.05, 2 * RATE).astype(np.float32)
    mel = {"y": samples, "sr": RATE, "hop_length": 1024, "htk": True, "norm": None}
    levels = [
        librosa.power_to_db(librosa.feature.melspectrogram(n_mels=n, **mel), top_db=None) for n in (12, 64)
    ]
    references = {
        "zcr": librosa.feature.zero_crossing_rate(samples, hop_length=1024),
        "centroid": librosa.feature.spectral_centroid(y=samples, sr=RATE, hop_length=1024),
        "bands": levels[0],
        "mfcc": librosa.feature.mfcc(S=levels[1]),
    }
    for name, reference in references.items():
        stream = descriptors(
            api.Samples(samples, RATE), [name], rate_hz=RATE, window_samples=2048, hop_samples=1024
        )
        ours = np.concatenate(list(stream.blocks))
        inner = slice(1, -1) if name == "zcr" else slice(None)  # librosa pads that one with the edge's value.
        np.testing.assert_allclose(ours[inner], reference.T[inner], rtol=1e-4, atol=1e-3 * (name == "mfcc"))


def test_the_summary_of_the_lectures_tiny_spectrogram():
    rows = [[1, 0, 3, 1, 5], [0, 0.4, 0, 0.4, 0.2], [0, 29, 1, 20, 10], [10] * 5, [0, 0, 0, 50, 0]]
    printed = [
        [2, 0.2, 12, 10, 10],  # The lecture misprints the first as 1.
        [3.2, 0.03, 124.4, 0, 400],
        [1, 0.05, 2.5, 0, 0],
        [6.5, 0.13, 515.3, 0, 1250],
    ]
    summary = summarise(np.array(rows).T, ["mean", "variance", "delta_mean", "delta_variance"])
    np.testing.assert_allclose(summary, np.ravel(printed), rtol=1e-4, atol=0.005)


@pytest.mark.parametrize(
    ("changes", "nearest"),
    [
        ({"distance": "manhattan"}, 0),
        ({"distance": "euclidean"}, 1),
        ({"distance": "minkowski", "p": 8}, 2),
        ({"distance": "cosine"}, 3),
    ],
)
def test_each_distance_has_its_own_nearest_neighbour(changes, nearest):
    point = np.array([10.0, 20.0])
    knn = Knn(load_settings({"knn": changes}))
    examples = point + [[3, 0], [2.5, 1], [2.1, 2.1], [10, 20]]  # noqa: RUF005
    knn.arrays_ = {"origin": 0, "scale": 1, "examples": examples, "activity": np.arange(4), "k": 1}
    assert knn.classify(point[None]).activity == [nearest]


def test_cross_validation_prefers_a_larger_k_where_labels_are_noisy():
    rng, knn = np.random.default_rng(0), Knn(load_settings({"knn": {"statistics": ["mean"]}}))
    truth = rng.integers(2, size=400)
    windows = [np.array([[0, 4 * value + rng.normal()]]) for value in truth]
    knn.fit(Training(windows, truth ^ (rng.random(400) < 0.2), np.arange(400), np.arange(400)))
    assert knn.arrays_["k"] >= 5 and np.mean(knn.predict(windows).activity == truth) > 0.93


@pytest.mark.parametrize("method", OWN_METHODS)
def test_crossval_predicts_each_clip_once(tmp_path, method):
    clips = write_clips(tmp_path / "clips", {"dig": 4, "swing": 4})
    (tmp_path / "quick.yaml").write_text("frame_svm: {train_frames: 300}\nsvm: {search_size: 60, folds: 3}")
    options = ["--method", method, "--folds", 2, "--config", tmp_path / "quick.yaml"]
    assert "of 8 clips" in command("crossval", clips, *options, "-o", tmp_path / "out").stdout
    rows = read_rows(tmp_path / "out/predictions.csv")
    assert [row["audio"] for row in rows] == sorted(map(str, clips.glob("*/*")))
    assert [row["fold"] for row in rows] == list("11221122")
    right = sum(row["label"] == row["predicted"] for row in rows)
    assert right == 8 or method.startswith("svm")
    matrix = read_rows(tmp_path / "out/confusion.csv")
    assert int(matrix[0]["dig"]) + int(matrix[1]["swing"]) == right
    assert (tmp_path / "out/confusion.png").read_bytes().startswith(b"\x89PNG")


def test_the_sheets_folds_are_used_and_a_held_out_label_cannot_leak(tmp_path):
    write_clips(tmp_path, {"dig": 3, "swing": 3, "load": 1})
    rows = [(f"{name}/{n}.wav", name, fold) for name in ("dig", "swing") for n, fold in enumerate("bab")]
    sheet = write_rows(tmp_path / "s.csv", ["audio", "label", "fold"], [*rows, ("load/0.wav", "load", "a")])
    table = api.crossval(sheet)
    assert table[["audio", "predicted", "fold"]].to_numpy().tolist()[:6] == list(map(list, rows))
    assert table["predicted"].iloc[-1] != "load"


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({"dig": 5, "swing": 0}, "swing: this class folder is empty"),
        ({"dig": 5}, "only one class, 'dig'"),
        ({"dig": 5, "swing": 3}, "fewer clips than the 5 folds ('swing' has 3)"),
    ],
)
def test_too_few_clips_get_a_message(tmp_path, counts, message):
    done = command("crossval", write_clips(tmp_path / "clips", counts), "-o", tmp_path / "out")
    assert done.exit_code == 1 and message in done.stderr


@pytest.mark.parametrize(("method", "target"), [("knn", 0.7), ("foreground", 0.92)])
def test_esc10_on_its_official_folds(shared_data, tmp_path, method, target):
    rows = [(clip, clip.parent.name, clip.name[0]) for clip in sorted(shared_data.glob("esc10/*/*.ogg"))]
    table = api.crossval(write_rows(tmp_path / "esc.csv", ["audio", "label", "fold"], rows), method=method)
    assert len(table) == 400 and table.eval("label == predicted").mean() >= target


def test_the_esc10_config_and_the_lectures_figures(tmp_path):
    for number, name in enumerate(("dig", "swing"), 1):
        (folder := tmp_path / "source" / f"00{number} - {name}").mkdir(parents=True)
        for seed, fold in enumerate("1122"):
            sf.write(folder / f"{fold}-{seed}-A.ogg", beeping([(0, 2, name)], seed), RATE)
    config = ["--config", "fetch={source: source}", "methods=[knn,foreground]", "results=out"]
    workflow(tmp_path, "all", "lecture", "--configfile", ROOT / "workflow/configs/esc10.yaml", *config)
    rows = read_rows(tmp_path / "out/tables/accuracy.csv")
    assert [(row["activity"], row["accuracy"], row["n_windows"]) for row in rows] == [
        ("dig", "1.0", "4"),
        ("swing", "1.0", "4"),
    ] * 2
    assert len(list((tmp_path / "out/figures/lecture").glob("*.png"))) == 3
    assert float(read_rows(tmp_path / "out/tables/lecture.csv")[0]["accuracy"]) > 0.8
