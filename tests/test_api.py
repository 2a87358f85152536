"""The package as a library: arrays in, pandas out, and scikit-learn's tools."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import soundfile as sf
from helpers import OWN_METHODS, RATE, alternating, beeping, write_rows
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

import sitesound
from sitesound.methods import PAPERS_METHODS

SAMPLES = beeping(alternating())
QUICK = {"frame_svm": {"train_frames": 300}, "svm": {"folds": 2}}


@pytest.fixture(scope="module")
def model():
    return sitesound.train(SAMPLES, alternating(), rate=RATE, method="knn")


@pytest.fixture(scope="module")
def clips():
    labels = np.array(["dig", "swing"] * 6)
    return [beeping([(0, 1 + seed / 10, name)], seed) for seed, name in enumerate(labels)], labels


def test_the_package_exports_the_api_without_importing_it():
    code = "import sys, sitesound; print('numpy' in sys.modules, sitesound.train is sitesound.api.train)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "True"]
    assert set(sitesound.__all__) == {*sitesound.api.__all__, "ClipClassifier"}
    assert all(getattr(sitesound, name) is getattr(sitesound.api, name) for name in sitesound.api.__all__)


@pytest.mark.parametrize("method", ["knn", "foreground"])
def test_an_array_trains_the_same_model_as_its_file(tmp_path, method):
    sf.write(tmp_path / "a.wav", SAMPLES, RATE, "FLOAT")
    write_rows(tmp_path / "a.csv", ["start", "end", "label"], alternating())
    sheet = write_rows(tmp_path / "sheet.csv", ["audio", "labels"], [("a.wav", "a.csv")])
    from_file = sitesound.train(sheet, method=method)
    sitesound.train(SAMPLES, pd.read_csv(tmp_path / "a.csv"), rate=RATE, method=method).save(tmp_path / "m")
    from_array = sitesound.Model.load(tmp_path / "m")
    np.testing.assert_equal(from_array.arrays, from_file.arrays)
    assert sitesound.evaluate(from_array, sheet).set_index("activity")["accuracy"].min() > 0.9


def test_a_list_of_arrays_takes_a_label_or_intervals_for_each():
    takes = [beeping([(0, 12, "dig")]), beeping([(0, 12, "swing")], 1), SAMPLES]
    model = sitesound.train(takes, ["Dig", "swing", alternating()], rate=RATE, method="knn")
    assert model.classes == ["dig", "swing"] and not model.one_take


def test_arrays_and_files_give_the_table_that_is_written(model, tmp_path):
    stereo = np.round(np.column_stack([SAMPLES, SAMPLES]) * 2**15).astype(np.int16)
    sf.write(audio := tmp_path / "20240603_070000.wav", stereo, RATE)
    returned = sitesound.predict(model, audio, tmp_path / "out", report=False)
    written = pd.read_csv(tmp_path / "out/20240603_070000.timeline.csv", parse_dates=["clock"])
    pd.testing.assert_frame_equal(returned[written.columns], written, check_dtype=False, atol=1e-3)
    before = set(tmp_path.rglob("*"))
    pd.testing.assert_frame_equal(sitesound.predict(model, audio), returned)
    assert set(tmp_path.rglob("*")) == before
    for array in (stereo, stereo.T, pd.Series(stereo[:, 0])):
        columns = ["start", "end", "label", "confidence"]
        pd.testing.assert_frame_equal(sitesound.predict(model, array, rate=RATE)[columns], returned[columns])
    assert model.predict(audio).table()["label"].tolist() == ["dig", "swing"] * 3


@pytest.mark.parametrize(
    ("audio", "labels", "rate", "message"),
    [
        (SAMPLES, alternating(), None, "needs its sample rate"),
        (SAMPLES, None, RATE, "needs its labels"),
        (SAMPLES, [(8, 0, "dig")], RATE, "end after it starts"),
        (SAMPLES, [("dig", 0, 8)], RATE, r"is not \(start, end, label\)"),
        (SAMPLES, [(0, 8, float("nan"))], RATE, "has no label"),
        (SAMPLES, [(a * RATE, b * RATE, name) for a, b, name in alternating()], RATE, "check the times"),
        (SAMPLES, pd.DataFrame({"start": [0], "stop": [1]}), RATE, "no column end or label"),
        (SAMPLES, "dig", RATE, "only one class"),
        ([SAMPLES] * 3, "dig", RATE, "needs a list of labels"),
        ([SAMPLES] * 3, ["dig", "swing"], RATE, "3 recordings, and labels for 2"),
        ([SAMPLES] * 2, {"a": "dig", "b": "swing"}, RATE, "needs a list of labels"),
        ([SAMPLES] * 2, ["a.csv", "b.csv"], RATE, "a label file goes in a recordings sheet"),
        (SAMPLES * 2**15, alternating(), RATE, "must run from -1 to 1"),
        (np.arange(RATE), "dig", RATE, "got int64"),
        (np.full(RATE, np.nan), "dig", RATE, "must be finite"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arrays_and_labels_are_named(audio, labels, rate, message):
    with pytest.raises(sitesound.InputError, match=message):
        sitesound.train(audio, labels, rate=rate)


@pytest.mark.parametrize("method", OWN_METHODS)
def test_every_method_scores_in_scikit_learn_as_in_crossval(clips, tmp_path, method):
    rows = [(f"{number}.wav", label, number // 6) for number, label in enumerate(clips[1])]
    for (name, _, _), samples in zip(rows, clips[0], strict=True):
        sf.write(tmp_path / name, samples, RATE, "FLOAT")
    sheet = write_rows(tmp_path / "clips.csv", ["audio", "label", "fold"], rows)
    table = sitesound.crossval(sheet, method=method, config=QUICK)
    classifier = sitesound.ClipClassifier(method, rate=RATE, config=QUICK)
    assert is_classifier(classifier) and clone(classifier).get_params() == classifier.get_params()
    scores = cross_val_score(classifier, *clips, cv=2, error_score="raise")
    assert scores.tolist() == table.eval("label == predicted").groupby(table["fold"]).mean().tolist()
    assert scores.min() == 1 or method in PAPERS_METHODS  # Three clips a class are too few for those.


def test_a_grid_search_reaches_single_settings_and_leaves_the_original_alone(clips):
    original = sitesound.ClipClassifier("cluster_histogram", rate=RATE, config=QUICK)
    search = GridSearchCV(original, {"kmeans__clusters": np.array([3, 5])}, cv=2, error_score="raise").fit(
        *clips
    )
    best = search.best_estimator_.method_
    assert len(best.arrays_["codebook"]) == search.best_params_["kmeans__clusters"]
    assert best.settings["svm"]["folds"] == 2 and "kmeans" not in original.config
    with pytest.raises(sitesound.InputError, match="did you mean 'clusters'"):
        clone(original).set_params(kmeans__cluster=3).fit(*clips)
    with pytest.raises(ValueError, match="no effect"):
        clone(original).set_params(window_s=2)


@pytest.mark.parametrize("names", [(10, 9), ("unknown", "Unknown")])
def test_a_classifier_keeps_any_labels_and_pickles(clips, names):
    matrix = np.array([clip[:RATE] for clip in clips[0]])
    labels = np.array(names * 6)
    classifier = sitesound.ClipClassifier("knn", rate=RATE)
    with pytest.raises(NotFittedError):
        classifier.predict(matrix)
    restored = pickle.loads(pickle.dumps(classifier.fit(matrix, labels)))
    assert restored.predict(matrix).tolist() == labels.tolist()
