"""The paper's method: SVD, K-means, a histogram a window, and an SVM."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from sitesound.methods.base import Method, Prediction, Training
from sitesound.methods.codebook import fit_codebook, histograms
from sitesound.methods.paper import PaperFrontEnd
from sitesound.methods.svd import fit_basis, gram_matrix, project
from sitesound.methods.svm import Svm
from sitesound.methods.svm_search import fit_svm


class ClusterHistogram(Method, PaperFrontEnd):
    def fit(self, training: Training) -> Self:
        projection = fit_basis(gram_matrix(training.windows), **self.settings["svd"])["projection"]
        codebook = fit_codebook(
            project(training.windows, projection), **self.settings["kmeans"], seed=self.seed
        )
        vectors = histograms(training.windows, projection, codebook)
        svm = fit_svm(vectors, training.activity, training.recording, self.settings["svm"])
        self.arrays_ = {"projection": projection, "codebook": codebook, **svm}
        return self

    def predict(self, windows: Iterable[np.ndarray]) -> Prediction:
        vectors = histograms(windows, self.arrays_["projection"], self.arrays_["codebook"])
        return Prediction(*Svm(self.arrays_).classify(vectors))
