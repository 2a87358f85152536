"""The type and the limits of every setting. config.yaml has the defaults, and config.py checks by these."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, cast

from typing_extensions import TypedDict

from sitesound.settings import experiments, methods, site
from sitesound.settings.values import (
    DISTINCT,
    Choices,
    Many,
    Name,
    PathText,
    Positive,
    Seed,
    Whole,
    WindowSeconds,
    within,
)

LABEL_KEYS = ("activities", "flag_columns", "label_columns", "clock")  # How label files are read.
SITE_KEYS = ("roles", "clock", "shifts", "idle_rates")  # What a report makes of timelines.


class Settings(TypedDict, total=False):
    """A job or a model gets only the keys that it declares, so it cannot depend on another unnoticed."""

    recordings: PathText | None
    dataset: Literal["utah", "mixtures", "site_days", "esc10"] | None
    fetch: experiments.FetchSettings
    utah: experiments.UtahSettings
    mixtures: experiments.MixtureSettings
    site_days: experiments.SiteDaySettings
    apply: dict[str, site.Application]
    crossval: bool
    lecture: experiments.LectureSettings
    results: PathText
    plugins: Annotated[Many[Name], DISTINCT]
    methods: Choices[Name]
    seeds: Choices[Seed]

    activities: site.Activities
    flag_columns: dict[str, Name]
    label_columns: site.LabelColumns
    window_s: WindowSeconds
    train_s: Positive
    folds: Annotated[Whole, within(2, 100)]

    roles: site.Roles
    clock: site.ClockSettings
    shifts: dict[str, site.Hours]
    idle_rates: site.IdleRates

    denoise: bool
    stft: Annotated[methods.StftSettings, methods.FRAMES_FIT]
    svd: methods.SvdSettings
    kmeans: methods.KmeansSettings
    svm: methods.SvmSettings
    frame_svm: methods.FrameSvmSettings
    knn: Annotated[methods.KnnSettings, methods.HOP_FITS, methods.P_IS_USED]
    foreground: Annotated[methods.ForegroundSettings, methods.HAS_EVIDENCE]
    embedding: methods.EmbeddingSettings

    synthetic: experiments.SyntheticSettings
    sweep: experiments.SweepSettings
    ablations: experiments.AblationSettings
    simulation: experiments.SimulationSettings


def pick(settings: Mapping[str, Any], *keys: str) -> Settings:
    return cast(Settings, {key: settings[key] for key in keys})


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    """A section changes only in the keys that `changes` names."""
    result = dict(base)
    for key, value in changes.items():
        is_section = isinstance(base.get(key), Mapping) and isinstance(value, Mapping)
        result[key] = merged(base[key], value) if is_section else value
    return cast(Settings, result)
