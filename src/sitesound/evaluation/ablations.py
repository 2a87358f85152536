"""Mean accuracy as one choice at a time changes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from sitesound.corpus.frames import experiment_corpus, seed_masks
from sitesound.evaluation.experiment import evaluate
from sitesound.evaluation.scores import mean_accuracy
from sitesound.evaluation.splits import split_machine
from sitesound.inputs.machine import open_machine
from sitesound.inputs.sheet import Recording
from sitesound.methods.base import Method, Prediction, Training
from sitesound.methods.cluster_histogram import ClusterHistogram
from sitesound.methods.decoding import decode
from sitesound.methods.durations import activity_chain, fit_durations
from sitesound.methods.foreground.method import Foreground
from sitesound.settings import Settings, merged

PAPER = "cluster_histogram"
OURS = "foreground"
_SECTIONS = {"rank": "svd", "clusters": "kmeans", "kernel": "svm"}

Variant = tuple[str, type[Method], dict[str, Any]]


class SmoothedHistogram(ClusterHistogram):
    """The paper's method with our smoothing. The option `weight` scales its evidence, and 0 turns it off."""

    section = "smoothing"

    def fit(self, training: Training) -> Self:
        super().fit(training).arrays_ |= fit_durations(training, self.settings["window_s"])
        return self

    def predict(self, windows: Iterable[np.ndarray]) -> Prediction:
        plain = super().predict(windows)
        if not (weight := self.options["weight"]):
            return plain
        # The winner's log-odds over its nearest rival are twice the SVM's margin.
        lead = np.arctanh(np.clip(2 * plain.confidence - 1, 0, 0.999))[:, None] * 2
        scores = weight * lead * np.eye(int(self.arrays_["n_classes"]))[plain.activity]
        chain = activity_chain(self.arrays_["segment_windows"], int(self.arrays_["segment_phases"]))
        chances = decode(scores, np.zeros_like(scores), chain, self.settings["window_s"]).chances
        return Prediction(chances.argmax(axis=1), chances.max(axis=1))


def _variants(setting: str, value: Any) -> list[Variant]:
    """The methods that a setting bears on, each with the change to make."""
    if setting == "without":
        return [(OURS, Foreground, {} if value == "nothing" else {"foreground": {value: False}})]
    if setting == "smoothing_weight":
        return [(PAPER, SmoothedHistogram, {"smoothing": {"weight": value}})]
    change = {_SECTIONS[setting]: {setting: value}} if setting in _SECTIONS else {setting: value}
    variants: list[Variant] = [(PAPER, ClusterHistogram, change), (OURS, Foreground, change)]
    return variants if setting in ("window_s", "train_s") else variants[:1]


def ablate(
    recordings: Sequence[Recording], setting: str, values: Sequence[Any], base: Settings
) -> Iterator[tuple[Any, str, float]]:
    """Each value, method and mean accuracy. Values that leave too little audio are passed over."""
    for value in values:
        for name, method, change in _variants(setting, value):
            settings = merged(base, change)
            machine = open_machine(recordings, settings)
            table = split_machine(machine, train_s=settings["train_s"], seeds=settings["seeds"])
            for seed, (train, _) in seed_masks(table).items() if setting == "train_s" else []:
                # A sheet's own split takes no notice of train_s.
                elapsed_s = ((table["end"] - table["start"]) * train).groupby(table["label"]).cumsum()
                table.loc[train & (elapsed_s > value + 1e-6), f"seed_{seed}"] = "unused"
            labels = table["label"].replace("", None)
            if all(
                labels[train].nunique() > 1 and labels[test].count()
                for train, test in seed_masks(table).values()
            ):
                corpus = experiment_corpus(table, method(settings))
                yield value, name, mean_accuracy(evaluate(method, settings, corpus))
