"""The Python interface, which the package exports. docs/python.md shows it in use."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sitesound.activity import entry
from sitesound.activity.store import Labelled
from sitesound.activity.timelines import timed_spans
from sitesound.config import Changes, load_settings
from sitesound.dsp.descriptors import descriptors
from sitesound.dsp.framing import FrameStream
from sitesound.dsp.stft import spectrogram
from sitesound.errors import InputError
from sitesound.evaluation.clips import classify_clips
from sitesound.evaluation.runs import RunComparison, compare_runs
from sitesound.inputs.arrays import Audio, Labels, as_sound, is_one_recording, machine_of_sounds
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.clock.starts import Zones
from sitesound.inputs.sheet import read_sheet
from sitesound.methods import DEFAULT_METHOD
from sitesound.methods.base import Method, Prediction, Training
from sitesound.methods.plugins import register
from sitesound.models.model import Model
from sitesound.models.site import SiteModel
from sitesound.models.timeline import Span, Timeline
from sitesound.models.training import train_machines, train_site, training_rows
from sitesound.paths import Location
from sitesound.scoring import timelines
from sitesound.scoring.results import class_table
from sitesound.sound import Samples, Sound

__all__ = [
    "AudioFile",
    "FrameStream",
    "InputError",
    "Method",
    "Model",
    "Prediction",
    "Samples",
    "SiteModel",
    "Sound",
    "Span",
    "Timeline",
    "Training",
    "compare",
    "crossval",
    "descriptors",
    "evaluate",
    "predict",
    "register",
    "spectrogram",
    "train",
]


def train(
    sheet: Audio | Sequence[Audio],
    labels: Labels = None,
    *,
    rate: int | None = None,
    machine: str | None = None,
    method: str = DEFAULT_METHOD,
    config: Changes = None,
) -> Model | SiteModel:
    """Learn from a recordings sheet or a folder of class folders, or with `labels` from audio itself.

    Audio is an array of samples at `rate` Hz, a Sound or a path. Its `labels` are rows of start, end and
    label, in seconds, or one label for all of it. A list of recordings takes a list of those.
    A sheet's rows marked test are left out, and several machines give a SiteModel unless `machine` picks one.
    `config` changes the default settings, and is a dictionary or a YAML file.
    """
    settings = load_settings(config, model=method)
    if labels is None:
        if not isinstance(sheet, str | PathLike):
            raise InputError("audio needs its labels: give rows of (start, end, label), in seconds")
        site = train_site(training_rows(read_sheet(Path(sheet)), machine), method, settings)
    else:
        recordings: Any = sheet
        if is_one_recording(sheet):
            recordings = [sheet]
            labels = [labels]
        elif not isinstance(labels, list | tuple | np.ndarray | pd.Series):
            raise InputError("a list of recordings needs a list of labels, with an entry for each")
        sounds = [as_sound(audio, rate) for audio in recordings]
        labelled = machine_of_sounds(machine or "machine", sounds, list(labels), settings)
        site = train_machines([labelled], method, settings)
    return site if len(site.models) > 1 else site.models[0]


def predict(
    model: SiteModel | Model | Location,
    audio: Audio | Iterable[Audio],
    folder: Location | None = None,
    *,
    rate: int | None = None,
    report: bool = True,
    onsets: bool = False,
    channel: int | None = None,
    jobs: int | None = 1,
    start: datetime | str | None = None,
    zone: str | None = None,
    config: Changes = None,
) -> pd.DataFrame:
    """The timelines as one table: recording, machine, start, end, label, confidence and, if known, clock.

    `audio` is files, folders and sheets, or else arrays at `rate` Hz and Sounds. With a `folder`, files also
    get the outputs of `sitesound predict` there. `jobs=None` uses all cores.
    `start` is when the first file that carries no time began, and `zone` is the site's time zone.

    If some files fail, the rest are finished, and then one InputError names them all.
    """
    recordings: list[Any] = [audio] if is_one_recording(audio) else list(audio)  # type: ignore[arg-type]
    if all(isinstance(own, str | PathLike) for own in recordings):
        with tempfile.TemporaryDirectory() as scratch:
            files, zones = entry.predict(
                model,
                recordings,
                folder or scratch,
                tables=folder is not None,
                report=report and folder is not None,
                onsets=onsets,
                channel=channel,
                jobs=jobs,
                start=start,
                zone=zone,
                config=config,
            )
        return pd.DataFrame(_file_rows(files, zones))
    if any(option is not None for option in (folder, channel, start, zone)):
        raise InputError("folder, channel, start and zone are for files; leave them out for audio in memory")
    load_settings(config)  # It may name the plugin that the model needs.
    site = entry.site_model(model)
    rows = [
        {"recording": number, "machine": machine, **span._asdict()}
        for number, own in enumerate(recordings)
        for machine, timeline in site.predict(as_sound(own, rate), onsets=onsets).items()
        for span in timed_spans(timeline)
    ]
    return pd.DataFrame(rows)


def _file_rows(files: Sequence[Labelled], zones: Zones) -> Iterator[dict[str, Any]]:
    for file in files:
        began = zones.start(file.clip.stamp) if file.clip.stamp else None
        for machine, timeline in file.timelines.items():
            for span in timed_spans(timeline):
                row = {"recording": file.stems[machine], "machine": machine, **span._asdict()}
                yield row | {"clock": began.after(span.start)} if began else row


def evaluate(
    model: SiteModel | Model | Location,
    sheet: Location,
    *,
    machine: str | None = None,
    config: Changes = None,
) -> pd.DataFrame:
    """Score a model against a sheet's labels, by time. The table is classes.csv of `sitesound evaluate`."""
    settings = load_settings(config)
    site = entry.site_model(model)
    rows = timelines.rows_to_score(site, read_sheet(Path(sheet)), machine)
    return pd.concat(map(class_table, timelines.compare(site, rows, settings)), ignore_index=True)


def crossval(
    sheet: Location, *, machine: str | None = None, method: str = DEFAULT_METHOD, config: Changes = None
) -> pd.DataFrame:
    """Predict each clip from the other folds. The columns include audio, label, predicted and fold."""
    return classify_clips(read_sheet(Path(sheet)).one_machine(machine), method, load_settings(config))


def compare(*folders: Location) -> RunComparison:
    """Two tables: the paired tests between these results folders, and the settings that differ."""
    return compare_runs(list(map(Path, folders)))
