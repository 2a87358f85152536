import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from helpers import OWN_METHODS, ROOT, alternating, beeping, command, write_recording, write_rows, write_site
from probes import probe

from sitesound import api
from sitesound.models.calibration import calibrated, fit_calibration

STORED = ROOT / "tests" / "models"
QUICK = {"frame_svm": {"train_frames": 300}, "svm": {"search_size": 60, "folds": 3}, "folds": 2}


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return write_site(tmp_path_factory.mktemp("site"))


@pytest.mark.parametrize("method", OWN_METHODS)
def test_a_saved_model_predicts_the_same_and_calls_silence_unknown(sheet, tmp_path, method):
    model = api.train(sheet, method=method, config=QUICK)
    model.save(tmp_path / "a.model")
    spans = api.Model.load(tmp_path / "a.model").predict(probe()).spans()
    assert spans == model.predict(probe()).spans() and spans[-1][:3] == (13, 16, "unknown")
    assert [row["activity"] for row in model.validation] == model.classes == ["dig", "swing"]


def test_training_twice_gives_the_same_file(sheet, tmp_path):
    for name in "ab":
        assert "dig" in command("train", sheet, "-o", tmp_path / name).stdout
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_predicting_needs_no_scikit_learn_or_pandas():
    code = (
        "import sys, numpy; import sitesound as api; "
        f"model = api.Model.load({str(STORED / 'foreground.v1.model')!r}); "
        "model.predict(api.Samples(numpy.ones(9), 16000)); "
        "print({'sklearn', 'pandas', 'matplotlib', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def rewritten(path, change):
    with zipfile.ZipFile(STORED / "knn.v1.model") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            if (data := change(name, old.read(name))) is not None:
                new.writestr(name, data)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_bytes(b""), "is not a sitesound model"),
        (lambda path: path.write_bytes(pickle.dumps({"a": 1})), "is not a sitesound model"),
        (lambda path: np.savez(path, a=[1]), "is not a sitesound model"),
        (lambda path: path.write_bytes((STORED / "knn.v1.model").read_bytes()[:3000]), "is damaged"),
        (lambda path: rewritten(path, lambda name, data: None if name == "k.npy" else data), "is damaged"),
        (lambda path: rewritten(path, lambda _, data: data.replace(b'"dig"', b"7")), "is damaged"),
        (lambda path: rewritten(path, lambda _, data: data.replace(b'version": 1', b'version": 3')), "newer"),
        (lambda path: None, "No such file"),
    ],
)
def test_a_damaged_foreign_or_newer_file_is_refused(tmp_path, make, message):
    make(tmp_path / "bad.npz")
    done = command("predict", tmp_path / "bad.npz", "any.wav", "-o", tmp_path / "out")
    assert done.exit_code == 1 and message in done.stderr and "bad.npz" in done.stderr


def test_a_changed_byte_is_refused_or_changes_nothing(tmp_path):
    original, refused = (STORED / "cluster_histogram.v1.model").read_bytes(), 0
    arrays = api.Model.load(STORED / "cluster_histogram.v1.model").arrays
    for at in [*range(80), *range(len(original) - 1500, len(original), 7), *range(80, len(original), 499)]:
        (tmp_path / "bad").write_bytes(original[:at] + bytes([original[at] ^ 0x55]) + original[at + 1 :])
        try:
            np.testing.assert_equal(api.Model.load(tmp_path / "bad").arrays, arrays)
        except api.InputError:
            refused += 1
    assert refused > 100


def test_train_leaves_out_test_rows_and_takes_the_named_machine(tmp_path):
    rows = [
        ("Digger", *write_recording(tmp_path, "a"), "train"),
        ("Digger", *write_recording(tmp_path, "b", alternating(("load", "dig"))), "test"),
        ("crane", "b.wav", "b.csv", "test"),
    ]
    sheet = write_rows(tmp_path / "sheet.csv", ["machine", "audio", "labels", "split"], rows)
    assert api.train(sheet, machine="digger").classes == ["dig", "swing"]
    for machine, message in [
        ("x", "no machine 'x'"),
        ("crane", "marked test"),
    ]:
        with pytest.raises(api.InputError, match=message):
            api.train(sheet, machine=machine)


def test_a_model_never_replaces_another_kind_of_file(sheet):
    before = sheet.read_bytes()
    assert "is not a model" in command("train", sheet, "-o", sheet).stderr and sheet.read_bytes() == before


def test_a_model_from_a_low_rate_ignores_what_it_never_heard(tmp_path):
    import soundfile as sf

    sheet = write_site(tmp_path)
    sf.write(tmp_path / "take0.wav", beeping(alternating(), rate=8000), 8000)
    timeline = api.train(sheet).predict(api.Samples(beeping(alternating(), 1, 44100), 44100))
    assert [span.label for span in timeline.spans()] == [name for _, _, name in alternating()]
    np.testing.assert_allclose([span.end for span in timeline.spans()], range(8, 49, 8), atol=0.5)


def test_calibration_corrects_overconfidence():
    rng = np.random.default_rng(0)
    logits = rng.uniform(0, 3, 20_000)
    truth, boastful = 1 / (1 + np.exp(-logits)), 1 / (1 + np.exp(-2 * logits))
    calibration = fit_calibration(
        boastful, rng.random(len(truth)) < truth, seconds=np.ones(20_000), take=np.arange(20_000)
    )
    np.testing.assert_allclose(calibrated(boastful, calibration), truth, atol=0.02)


def test_an_activity_too_short_to_test_is_named_and_there_is_no_mean(tmp_path):
    files = write_recording(tmp_path, "a", [(0, 12, "dig"), (12, 12.25, "swing")])
    done = command(
        "train", write_rows(tmp_path / "s.csv", ["audio", "labels"], [files]), "-o", tmp_path / "m"
    )
    assert "swing  not known" in done.stdout and "mean" not in done.stdout
