"""The settings of generated and public data, and of the experiments on them."""

from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict

from sitesound.settings.methods import Clusters, ForegroundSettings, Kernel
from sitesound.settings.values import (
    DISTINCT,
    Amount,
    Choices,
    Count,
    Fraction,
    Many,
    Name,
    Number,
    PathText,
    Positive,
    Range,
    Seed,
    Share,
    Whole,
    WindowSeconds,
    at_least,
    one_of,
    requires,
    within,
)

PresetName = Literal[
    "loader",
    "backhoe",
    "compactor",
    "large_excavator",
    "medium_excavator",
    "dozer",
    "small_excavator",
    "mixer",
]
SegmentSeconds = Range[Annotated[Number, within(2)]]
Classes = Annotated[Many[str], at_least(2)]  # Words from the names of class folders.
Omission = Annotated[str, one_of("nothing", *ForegroundSettings.__annotations__)]
Commit = Annotated[
    str,
    requires(
        lambda text: len(text) == 40 and set(text) <= set("0123456789abcdef"),
        "'{}' is not a commit's 40 hexadecimal digits",
    ),
]


class SyntheticSettings(TypedDict):
    seed: Seed
    duration_s: Annotated[Number, within(30, 7200)]
    bins: Annotated[Whole, within(16, 4097)]
    segment_s: SegmentSeconds
    event_s: Range[Positive]
    event_share: Share
    separation: Fraction
    event_width: Positive
    event_jitter: Fraction
    background_width: Positive
    background_jitter: Fraction
    background_drift_s: Amount
    noise: Amount


class SimulationSettings(TypedDict):
    machines: NotRequired[Annotated[Many[PresetName], DISTINCT]]  # One machine's job does not get the list.
    seed: Seed
    duration_s: Annotated[Number, within(30, 86_400)]
    rate_hz: Annotated[Whole, within(8000, 192_000)]
    segment_s: SegmentSeconds
    burst_s: Range[Positive]
    working_share: Share
    site_noise_db: Annotated[Number, within(-100, 40)]


class SweepSettings(TypedDict):
    event_share: Many[Share]
    separation: Many[Fraction]
    noise: Many[Amount]
    background_drift_s: Many[Amount]


class AblationSettings(TypedDict):
    seeds: Choices[Seed]
    denoise: Many[bool]
    rank: Many[Count]
    clusters: Many[Clusters]
    kernel: Many[Kernel]
    window_s: Many[WindowSeconds]
    train_s: Many[Positive]
    smoothing_weight: Many[Amount]
    without: Many[Omission]


class LectureSettings(TypedDict):
    clips: PathText | None
    hits: PathText | None
    track: PathText | None


class FetchSettings(TypedDict):
    source: Name | None
    commit: Commit | None


class UtahMachine(TypedDict):
    audio: str
    offset_s: NotRequired[Number]


class UtahSettings(TypedDict):
    machines: dict[str, UtahMachine]


class MixtureSettings(TypedDict):
    tasks: dict[str, Classes]
    background: Many[str]
    seed: Annotated[Whole, within(0)]


class DayTask(TypedDict):
    classes: Classes
    neighbour: str


class SiteDaySettings(TypedDict):
    tasks: dict[str, DayTask]
    background: Annotated[Many[str], requires(lambda names: len(names) <= 2, "takes at most two values")]
    seed: Annotated[Whole, within(0)]
