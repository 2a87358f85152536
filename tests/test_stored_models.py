"""Models that a release wrote. Never renew the files in models/."""

import json

import numpy as np
import pytest
from helpers import ROOT
from probes import hum, long_stop, probe

from sitesound import api
from sitesound.methods.foreground import features

STORED = ROOT / "tests" / "models"


def names(model, sound):
    timeline = api.Model.load(STORED / model).predict(sound)
    each_second = np.searchsorted(timeline.edges_s, np.arange(0.6, timeline.duration_s)) - 1
    return np.array(timeline.labels)[timeline.activity[each_second]]


@pytest.mark.parametrize("name", ["foreground", "cluster_histogram", "knn", "svm_filtered"])
def test_version_1_models_still_predict_the_same(name):
    model = api.Model.load(STORED / f"{name}.v1.model")
    expected = json.loads((STORED / "v1.json").read_text())[name]
    for onsets, (activity, confidence) in zip((False, True), expected, strict=True):
        timeline = model.predict(probe(), onsets=onsets)
        assert timeline.activity.tolist() == activity
        if onsets or name != "foreground":
            np.testing.assert_allclose(timeline.confidence, confidence, atol=0.02)
        else:  # Its confidence is now lower where both activities sound at once, which it never heard.
            assert timeline.confidence[:8].min() > 0.7 > timeline.confidence[10:13].max()


@pytest.mark.parametrize("version", [1, 2])
def test_the_features_keep_their_values(version):
    stored = np.load(STORED / f"patches.v{version}.npy")
    patches = np.concatenate(list(features.patches(probe()).blocks))
    np.testing.assert_allclose(patches[:130:10, : stored.shape[1]], stored, atol=2e-3)


def test_a_version_1_model_knows_when_a_steady_machine_is_off():
    found = names("steady.v1.model", hum(290, 0, 200))
    assert np.mean(found == np.repeat(["pump", "unknown", "idle"], 30)) > 0.95


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_model_knows_a_long_stop(version):
    found = names(f"foreground.v{version}.model", long_stop())
    assert np.mean(found == np.repeat(["dig", "unknown", "swing"], [30, 120, 30])) > 0.95


def test_a_migrated_model_can_be_saved_again(tmp_path):
    api.Model.load(STORED / "steady.v1.model").save(tmp_path / "again.model")
    sound = hum(290, 0, 200)
    assert names(tmp_path / "again.model", sound).tolist() == names("steady.v1.model", sound).tolist()
