"""The method on a pretrained network. SITESOUND_TEST_NETWORK names BirdNET 2.4's TFLite file."""

import hashlib
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import alternating, command, labels_at, read_rows, write_recording, write_rows

from sitesound import api

PLAN = alternating(count=4)


@pytest.fixture
def sheet(tmp_path):
    return write_rows(tmp_path / "s.csv", ["audio", "labels"], [write_recording(tmp_path, "a", PLAN)])


def test_a_missing_or_foreign_network_is_named(sheet):
    pytest.importorskip("ai_edge_litert")
    for model, message in [(None, "needs a network"), ("no.tflite", "no such"), (str(sheet), "not a TFLite")]:
        with pytest.raises(api.InputError, match=message):
            api.train(sheet, method="embedding", config={"embedding": {"model": model}})


def test_it_learns_finds_its_network_after_a_move_and_refuses_another(sheet, tmp_path):
    if not (source := os.environ.get("SITESOUND_TEST_NETWORK")):
        pytest.skip("SITESOUND_TEST_NETWORK names no network")
    network = Path(shutil.copyfile(source, tmp_path / "net.tflite"))
    config = {"embedding": {"model": str(network)}}
    model = api.train(sheet, method="embedding", config=config)
    checksum = hashlib.sha256(network.read_bytes()).hexdigest()
    assert str(model.arrays["network_sha256"]) == checksum
    model.save(tmp_path / "moved/m")
    moved = network.rename(tmp_path / "moved/net.tflite")
    audio, _ = write_recording(tmp_path, "b", PLAN, seed=1)
    command("predict", tmp_path / "moved/m", tmp_path / audio, "-o", tmp_path / "out", "--no-report")
    found = labels_at(read_rows(tmp_path / "out/b.timeline.csv"), np.arange(0.5, 32))
    assert np.mean(found == np.repeat(["dig", "swing"] * 2, 8)) > 0.9
    (tmp_path / "other").mkdir()
    (tmp_path / "other/net.tflite").write_bytes(moved.read_bytes() + bytes(8))
    model.save(tmp_path / "other/m")
    done = command("predict", tmp_path / "other/m", tmp_path / audio, "-o", tmp_path / "refused")
    assert done.exit_code == 1 and checksum in done.stderr
