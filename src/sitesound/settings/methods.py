"""The settings of the methods."""

from typing import Annotated, Literal

from typing_extensions import TypedDict

from sitesound.settings.values import (
    Amount,
    Choices,
    Count,
    PathText,
    Positive,
    Range,
    Whole,
    WindowSeconds,
    requires,
    within,
)

RateHz = Annotated[Whole, within(4000, 192_000)]
FrameSamples = Annotated[Whole, within(16, 8192)]
Clusters = Annotated[Whole, within(2, 1024)]
Examples = Annotated[Whole, within(20, 20_000)]
Folds = Annotated[Whole, within(2)]
Kernel = Literal["rbf", "linear"]


class StftSettings(TypedDict):
    rate_hz: RateHz
    window_samples: FrameSamples
    dft_samples: FrameSamples
    hop_samples: FrameSamples


FRAMES_FIT = requires(
    lambda stft: stft["hop_samples"] <= stft["window_samples"] <= stft["dft_samples"],
    "needs hop_samples <= window_samples <= dft_samples",
)


class SvdSettings(TypedDict):
    rank: Count


class KmeansSettings(TypedDict):
    clusters: Clusters
    restarts: Count


class SvmSettings(TypedDict):
    kernel: Kernel
    log2_range: Range[Annotated[Whole, within(-20, 20)]]
    folds: Folds
    coarse_step: Count
    search_size: Examples
    train_size: Examples


class FrameSvmSettings(TypedDict):
    train_frames: Examples


class KnnSettings(TypedDict):
    rate_hz: RateHz
    window_samples: FrameSamples
    hop_samples: FrameSamples
    features: Choices[Literal["zcr", "centroid", "bands", "mfcc"]]
    statistics: Choices[Literal["mean", "variance", "delta_mean", "delta_variance"]]
    range_db: Amount
    scaling: Literal["range", "standard", "separation"]
    distance: Literal["manhattan", "euclidean", "minkowski", "chebyshev", "cosine"]
    p: Annotated[Positive, within(0, 100)]
    k: Choices[Count]
    folds: Folds


HOP_FITS = requires(
    lambda knn: knn["hop_samples"] <= knn["window_samples"], "needs hop_samples <= window_samples"
)
P_IS_USED = requires(
    lambda knn: knn["p"] == 2 or knn["distance"] == "minkowski", "p counts only with distance: minkowski"
)


class ForegroundSettings(TypedDict):
    events: bool
    background_class: bool
    texture: bool
    summary: bool
    smoothing: bool
    durations: bool
    unknown: bool
    altered_copies: bool


HAS_EVIDENCE = requires(
    lambda parts: parts["events"] or parts["summary"], "needs events or summary, or it has no evidence"
)


class EmbeddingSettings(TypedDict):
    model: PathText | None
    rate_hz: RateHz
    hop_s: WindowSeconds
