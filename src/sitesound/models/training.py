"""Train a model, and find by blocked cross-validation how far it can be trusted."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sitesound.config import pick
from sitesound.corpus.frames import audio_corpus
from sitesound.corpus.window_tables import machine_windows
from sitesound.errors import InputError
from sitesound.evaluation.experiment import cross_validate
from sitesound.evaluation.scores import recalls
from sitesound.evaluation.splits import time_folds
from sitesound.inputs.check import check_training, open_machine, repeated_audio
from sitesound.inputs.sheet import Recording, read_sheet
from sitesound.methods import METHODS
from sitesound.models.calibration import UNCHANGED, fit_calibration
from sitesound.models.model import ONSETS, Model
from sitesound.models.onset_examples import onset_training
from sitesound.names import UNKNOWN

log = logging.getLogger(__name__)


def training_rows(sheet: Path, machine: str | None) -> list[Recording]:
    rows = read_sheet(sheet).one_machine(machine)
    if not (kept := [row for row in rows if row.split != "test"]):
        raise InputError(f"{sheet}: every row of '{rows[0].machine}' is marked test, so none can train")
    return kept


def train_model(recordings: Sequence[Recording], method: str, settings: Mapping[str, Any]) -> Model:
    machine = open_machine(recordings, settings)
    check_training(machine)
    machine.raise_problems()
    for note in machine.notes + repeated_audio(machine):
        log.warning(note)
    table = machine_windows(machine)
    model = fit_model(table, np.ones(len(table), bool), machine.name, method, settings)
    learner = METHODS[method].load()(model.settings, seed=settings["seeds"][0])
    learner.fit(onset_training(machine, model.classes, learner, model.rate_hz))
    return replace(
        model, arrays=model.arrays | {ONSETS + name: array for name, array in learner.arrays_.items()}
    )


def fit_model(
    table: pd.DataFrame, usable: np.ndarray, machine: str, name: str, settings: Mapping[str, Any]
) -> Model:
    """Train on the labelled windows of a table that a mask allows."""
    own_settings = pick(settings, "window_s", *METHODS[name].sections)
    method = METHODS[name].load()(own_settings, seed=settings["seeds"][0])
    folds = time_folds(table, usable, settings["folds"])
    corpus = audio_corpus(table, method).cached(folds >= 0)
    held_out, validation, calibration = cross_validate(method, corpus, folds), [], UNCHANGED
    if len(held_out):
        validation = recalls(held_out).round(4).to_dict("records")
        named = held_out[(held_out["label"] != "") & (held_out["predicted"] != UNKNOWN)]
        right = (named["label"] == named["predicted"]).to_numpy()
        calibration = fit_calibration(named["confidence"].to_numpy(float), right)
    classes, training = corpus.training(usable & (table["label"] != "").to_numpy())
    arrays, rate_hz = method.fit(training).arrays_, int(table["rate_hz"].min())
    return Model(name, machine, classes, own_settings, rate_hz, list(calibration), validation, arrays)
