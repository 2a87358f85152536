"""The Python interface. docs/python.md shows it in use."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sitesound.activity.entry import predict
from sitesound.errors import InputError
from sitesound.inputs.audio import AudioFile
from sitesound.methods import DEFAULT_METHOD, METHODS
from sitesound.models.model import Model
from sitesound.models.site import SiteModel
from sitesound.models.timeline import Span, Timeline
from sitesound.sound import Samples

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "AudioFile",
    "InputError",
    "Model",
    "Samples",
    "SiteModel",
    "Span",
    "Timeline",
    "crossval",
    "predict",
    "train",
]

Location = str | PathLike[str]
Config = Location | Mapping[str, Any] | None


def _settings(method: str, config: Config, *, for_model: bool = False) -> dict[str, Any]:
    from sitesound.config import load_settings

    if method not in METHODS:
        raise InputError(f"there is no method '{method}'; choose from {', '.join(METHODS)}")
    changes = config if config is None or isinstance(config, Mapping) else Path(config)
    return load_settings(changes, model=method if for_model else None)


def train(
    sheet: Location, *, machine: str | None = None, method: str = DEFAULT_METHOD, config: Config = None
) -> Model | SiteModel:
    """Learn from a recordings sheet or a folder of class folders. Rows marked test are left out.

    A sheet with several machines gives a SiteModel, unless `machine` picks one.
    `config` changes the default settings, and is a dictionary or a YAML file.
    """
    from sitesound.inputs.sheet import read_sheet
    from sitesound.models.training import train_site, training_rows

    site = train_site(
        training_rows(read_sheet(Path(sheet)), machine), method, _settings(method, config, for_model=True)
    )
    return site if len(site.models) > 1 else site.models[0]


def crossval(
    sheet: Location, *, machine: str | None = None, method: str = DEFAULT_METHOD, config: Config = None
) -> "pd.DataFrame":
    """Predict each clip from the other folds. The columns include audio, label, predicted and fold."""
    from sitesound.evaluation.clips import classify_clips
    from sitesound.inputs.sheet import read_sheet

    return classify_clips(read_sheet(Path(sheet)).one_machine(machine), method, _settings(method, config))
