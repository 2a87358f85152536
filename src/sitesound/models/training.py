"""Train models, and find by cross-validation how far they can be trusted."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from sitesound.corpus.frames import audio_pieces, training_corpus
from sitesound.corpus.window_tables import common_rate_hz, machine_windows
from sitesound.dsp.framing import FrameStream
from sitesound.errors import InputError
from sitesound.evaluation.experiment import cross_validate
from sitesound.evaluation.scores import recalls
from sitesound.evaluation.splits import time_folds
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.check import checked_machine
from sitesound.inputs.machine import Machine
from sitesound.inputs.sheet import Recording, Sheet
from sitesound.methods import METHODS
from sitesound.methods.base import Arrays, Method, Training
from sitesound.methods.plugins import own_code_digest
from sitesound.models.calibration import UNCHANGED, fit_calibration
from sitesound.models.model import Model
from sitesound.models.onset_examples import onset_training
from sitesound.models.site import SiteModel
from sitesound.models.storage import ONSETS
from sitesound.names import UNKNOWN
from sitesound.ownership import source_id
from sitesound.settings import Settings, merged, pick
from sitesound.sound import Samples, Sound

NEIGHBOUR_LIMIT_S = 300  # Of each other machine's audio, to mix into a machine's own.

log = logging.getLogger(__name__)


def training_rows(sheet: Sheet, machine: str | None) -> list[list[Recording]]:
    """The rows that train each of the sheet's machines, or only the named one."""
    kept = []
    for rows in [sheet.one_machine(machine)] if machine else sheet.machines().values():
        kept.append([row for row in rows if row.split != "test"])
        if not kept[-1]:
            raise InputError(f"every row of '{rows[0].machine}' is marked test, so none can train")
    return kept


def train_site(
    rows_by_machine: Sequence[Sequence[Recording]],
    name: str,
    settings: Settings,
    kept_frames: Callable[[Sound, int], FrameStream] | None = None,
) -> SiteModel:
    """From each machine's rows of a sheet. See FrontEnd for `kept_frames`."""
    machines = [checked_machine(rows, settings, "train") for rows in rows_by_machine]
    return train_machines(machines, name, settings, kept_frames)


def train_machines(
    machines: Sequence[Machine],
    name: str,
    settings: Settings,
    kept_frames: Callable[[Sound, int], FrameStream] | None = None,
) -> SiteModel:
    """A model for each machine, which learns to ignore the others."""
    for note in (note for machine in machines for note in machine.notes):
        log.warning(note)
    channel = _common_channel(machines)
    tables = [machine_windows(machine) for machine in machines]
    # The features are computed once for all, so they must be in one band.
    rate_hz = min(map(common_rate_hz, tables))
    tables = [table.assign(rate_hz=rate_hz) for table in tables]
    method = untrained(name, settings)
    method.kept_frames = kept_frames
    models = []
    for machine, table in zip(machines, tables, strict=True):
        neighbours = _neighbours(table, tables, method) if method.alters_audio else []
        model = fit_model(
            table, np.ones(len(table), bool), machine.name, name, method, settings["folds"], neighbours
        )
        for_onsets = untrained(name, settings)
        for_onsets.fit(onset_training(machine, model.classes, for_onsets, rate_hz))
        arrays = model.arrays | {ONSETS + key: array for key, array in for_onsets.arrays_.items()}
        heard = [take.audio for take in machine.takes if take.intervals]
        trained_on = sorted({source_id(audio.path) for audio in heard if isinstance(audio, AudioFile)})
        models.append(replace(model, arrays=arrays, channel=channel, trained_on=trained_on))
    return SiteModel(models)


def _common_channel(machines: Sequence[Machine]) -> int | None:
    """The channel to predict on, or None for the average."""
    used = set()
    for machine in machines:
        named = {getattr(take.audio, "channel", None) for take in machine.takes} - {None}
        used.add(named.pop() if len(named) == 1 else None)
    if len(used) > 1:
        raise InputError(
            "the sheet's machines use different channels, and a site model listens to one; "
            "train a model for each with --machine"
        )
    return used.pop()


def _neighbours(own: pd.DataFrame, tables: Sequence[pd.DataFrame], method: Method) -> list[Samples]:
    """Pieces of the other machines' audio. A recording that this machine is in too is no use for that."""
    pieces = []
    for table in tables:
        wanted = ((table["label"] != "") & ~table["audio"].isin(own["audio"])).to_numpy()
        if wanted.any():
            pieces += [
                piece.audio for piece in audio_pieces(table, wanted, method, limit_s=NEIGHBOUR_LIMIT_S)
            ]
    return pieces


def untrained(name: str, settings: Settings) -> Method:
    own = pick(settings, "window_s", *METHODS[name].sections)
    if "embedding" in own and (network := own["embedding"]["model"]):  # It must be found from any folder.
        own = merged(own, {"embedding": {"model": str(Path(network).resolve())}})
    return METHODS[name].load()(own, seed=settings["seeds"][0])


def fit_model(
    table: pd.DataFrame,
    usable: np.ndarray,
    machine: str,
    name: str,
    method: Method,
    n_folds: int,
    neighbours: Sequence[Samples] = (),
) -> Model:
    """Train on the labelled windows of a table that a mask allows. `name` is the method's."""
    trained = usable & (table["label"] != "").to_numpy()
    folds = time_folds(table, usable, n_folds)
    corpus = training_corpus(table, method, trained, wanted=folds >= 0, neighbours=neighbours)
    held_out = cross_validate(method, corpus, folds)
    classes, training = corpus.training(trained)
    method.fit(training)
    n_takes = table[trained].groupby("label")["take"].nunique()
    return Model(
        method=name,
        machine=machine,
        classes=classes,
        settings=method.settings,
        rate_hz=training.rate_hz,
        calibration=list(_calibration(held_out) if len(held_out) else UNCHANGED),
        validation=recalls(held_out).round(4).to_dict("records") if len(held_out) else [],
        arrays=_learned_arrays(method, name, training),
        own_code=own_code_digest(name),
        one_take=[activity for activity in classes if n_takes[activity] == 1],
    )


def _learned_arrays(fitted: Method, name: str, training: Training) -> Arrays:
    """A user's method may keep what it learns elsewhere, which is enough to score it but not to store it."""
    if not METHODS[name].own_class:
        return fitted.arrays_
    refusal = f"the method '{name}' makes no model: its fit must keep all that it learns in self.arrays_"
    arrays = getattr(fitted, "arrays_", None)
    if arrays is None or not all(
        isinstance(own, np.ndarray) and own.dtype != object for own in arrays.values()
    ):
        raise InputError(f"{refusal}, a dictionary of NumPy arrays")
    restored = type(fitted)(fitted.settings)
    restored.arrays_ = arrays
    try:
        restored.predict(islice(training.windows, 1))
    except AttributeError as error:
        raise InputError(f"{refusal}, and from those alone {error}") from error
    return arrays


def _calibration(held_out: pd.DataFrame) -> tuple[float, float]:
    named = held_out[(held_out["label"] != "") & (held_out["predicted"] != UNKNOWN)]
    return fit_calibration(
        named["confidence"].to_numpy(float),
        (named["label"] == named["predicted"]).to_numpy(),
        seconds=(named["end"] - named["start"]).to_numpy(),
        take=named["take"].to_numpy(),
    )
