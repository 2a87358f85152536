"""Methods that predict in two steps: evidence from the audio near each window, then decoding over time."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from sitesound.dsp.framing import batched
from sitesound.methods.base import NO_ACTIVITY, Method, Prediction
from sitesound.methods.confidence import familiarity, sureness
from sitesound.methods.decoding import decode, softmax
from sitesound.methods.durations import Chain, activity_chain

Batch = TypeVar("Batch")


class Evidence(NamedTuple):
    """A row a window. None of it draws on audio more than a few seconds from that window."""

    scores: np.ndarray  # (windows, activities): log-likelihoods.
    presence: np.ndarray  # (windows, activities): the log-likelihood of each over that of a stopped machine.
    support: np.ndarray  # (windows, activities): chances from a few seconds as a whole, with no smoothing.
    novelty: np.ndarray  # (windows,): see novelty.py.
    foreign: np.ndarray  # (windows,): the chance that the sound is of no trained kind.


def joined(parts: Iterable[Evidence]) -> Evidence:
    return Evidence._make(np.concatenate(column, dtype=np.float32) for column in zip(*parts, strict=True))


class TemporalMethod(Method, Generic[Batch]):
    """Its settings have `window_s`, and its arrays have those of `fit_durations`."""

    @abstractmethod
    def batches(self, windows: Iterable[np.ndarray], *, apart: bool = False) -> Iterator[Batch]:
        """What `judge` needs, for some windows at a time. The machines of a site can share it.

        If `apart`, the windows do not follow one another.
        """

    @abstractmethod
    def judge(self, batch: Batch) -> Evidence: ...

    def evidence(self, windows: Iterable[np.ndarray]) -> Evidence:
        return joined(map(self.judge, self.batches(windows)))

    def chain(self) -> Chain | None:
        return activity_chain(self.arrays_["segment_windows"], int(self.arrays_["segment_phases"]))

    def decode(self, evidence: Evidence) -> Prediction:
        window_s = self.settings["window_s"]
        chances, absent = decode(evidence.scores, evidence.presence, self.chain(), window_s)
        stopped = absent > 0.5
        named = sureness(chances, evidence.support, window_s) * (1 - absent)
        return Prediction(
            np.where(stopped, NO_ACTIVITY, chances.argmax(axis=1)),
            np.where(stopped, absent, named),
            familiarity=np.where(stopped, 1, familiarity(evidence.novelty, evidence.foreign, window_s)),
        )

    def predict(self, windows: Iterable[np.ndarray]) -> Prediction:
        return self.decode(self.evidence(windows))

    def predict_apart(self, windows: Iterable[np.ndarray]) -> Prediction:
        chances = softmax(joined(map(self.judge, self.batches(windows, apart=True))).scores)
        return Prediction(chances.argmax(axis=1), chances.max(axis=1))


def predict_together(methods: Sequence[Method], windows: Iterable[np.ndarray]) -> list[Prediction]:
    """Label windows with several fitted methods of one kind and the same settings, in one pass."""
    temporal = [method for method in methods if isinstance(method, TemporalMethod)]
    if not temporal:
        return _predict_in_turn(methods, windows)
    by_batch = [[method.judge(batch) for method in temporal] for batch in temporal[0].batches(windows)]
    by_method = zip(*by_batch, strict=True)
    return [method.decode(joined(parts)) for method, parts in zip(temporal, by_method, strict=True)]


def _predict_in_turn(methods: Sequence[Method], windows: Iterable[np.ndarray]) -> list[Prediction]:
    """These methods label each window on its own, so they can take turns on a few windows at a time."""
    if len(methods) == 1:
        return [methods[0].predict(windows)]
    by_batch = [[method.predict(batch) for method in methods] for batch in batched(windows, 64)]
    return [Prediction.joined(parts) for parts in zip(*by_batch, strict=True)]
