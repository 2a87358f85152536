"""The paper's two baselines: an SVM on single spectrogram frames, and its majority vote."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from sitesound.methods.base import Method, Prediction, Training
from sitesound.methods.folds import balanced_sample
from sitesound.methods.kernels import squared_distances
from sitesound.methods.paper import PaperFrontEnd
from sitesound.methods.svm import Svm
from sitesound.methods.svm_search import fit_svm


def majority_vote(frame_shares: np.ndarray) -> Prediction:
    return Prediction(frame_shares.argmax(axis=1), frame_shares.max(axis=1))


class SvmOnly(Method, PaperFrontEnd):
    """Scored frame by frame. Where a window needs one label, it gets that of its middle frame."""

    def fit(self, training: Training) -> Self:
        rng = np.random.default_rng(self.seed)
        budget = self.settings["frame_svm"]["train_frames"]
        quota = -(-budget // (training.n_activities * np.bincount(training.activity)))
        drawn = [
            frames[np.sort(rng.permutation(len(frames))[: quota[activity]])]
            for frames, activity in zip(training.windows, training.activity, strict=True)
        ]
        window = np.repeat(np.arange(len(drawn)), [len(frames) for frames in drawn])
        kept = balanced_sample(training.activity[window], budget)
        features = np.concatenate(drawn)[kept]
        window = window[kept]
        # In this unit of distance, the best gamma lies near the middle of the paper's grid at any gain.
        some = features[:: max(1, len(features) // 500)].astype(np.float64)
        distances = squared_distances(some, some)[np.triu_indices(len(some), 1)]
        unit = 4 * float(np.median(distances) or distances.mean() or 1)
        activity = training.activity[window]
        recording = training.recording[window]
        self.arrays_ = fit_svm(features, activity, recording, self.settings["svm"], distance_unit=unit)
        return self

    def predict(self, windows: Iterable[np.ndarray]) -> Prediction:
        svm = Svm(self.arrays_)
        middle = []
        shares = []
        for frames in windows:
            votes, _ = svm.classify(frames)
            middle.append(votes[len(votes) // 2])
            shares.append(np.bincount(votes, minlength=svm.n_classes) / len(votes))
        frame_shares = np.array(shares)
        return Prediction(np.array(middle), frame_shares[np.arange(len(middle)), middle], frame_shares)


class SvmFiltered(SvmOnly):
    def predict(self, windows: Iterable[np.ndarray]) -> Prediction:
        frame_shares = super().predict(windows).frame_shares
        assert frame_shares is not None
        return majority_vote(frame_shares)
