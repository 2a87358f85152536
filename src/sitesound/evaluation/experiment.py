"""Train a method on some windows and predict others."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from sitesound.corpus.frames import Corpus, run_numbers, seed_masks
from sitesound.methods.base import Method, Prediction
from sitesound.methods.contract import checked_prediction
from sitesound.names import UNKNOWN
from sitesound.settings import Settings

SHARE_PREFIX = "share_of_"


def prediction_table(rows: pd.DataFrame, classes: Sequence[str], prediction: Prediction) -> pd.DataFrame:
    """Rows of a window table, with the columns predicted and confidence, and any others that it has."""
    names = np.array([*classes, UNKNOWN], object)  # NO_ACTIVITY is -1.
    table = rows[["recording", "take", "start", "end", "label"]].assign(
        predicted=names[prediction.activity], confidence=prediction.confidence
    )
    if prediction.frame_shares is not None:
        table[[SHARE_PREFIX + name for name in classes]] = prediction.frame_shares
    if prediction.familiarity is not None:
        table["familiarity"] = prediction.familiarity
    return table


def fit_and_predict(method: Method, corpus: Corpus, train: np.ndarray, test: np.ndarray) -> pd.DataFrame:
    classes, training = corpus.training(train)
    method.fit(training)
    return predict_windows(method, classes, corpus, test)


def predict_windows(method: Method, classes: Sequence[str], corpus: Corpus, test: np.ndarray) -> pd.DataFrame:
    rows = corpus.table[test]
    windows = iter(corpus.windows(test))
    # A run ends at every training window, so that smoothing carries no training label into the test.
    runs = [
        checked_prediction(
            method.predict(islice(windows, length)), length, len(classes), type(method).__name__
        )
        for length in np.bincount(run_numbers(rows))
    ]
    return prediction_table(rows, classes, Prediction.joined(runs))


def over_seeds(tables: Mapping[int, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["seed", "window"]).reset_index()


def evaluate(method_class: type[Method], settings: Settings, corpus: Corpus) -> pd.DataFrame:
    """The predictions for the test windows of every seed in the corpus's table."""
    return over_seeds(
        {
            seed: fit_and_predict(method_class(settings, seed=seed), corpus, train, test)
            for seed, (train, test) in seed_masks(corpus.table).items()
        }
    )


def cross_validate(method: Method, corpus: Corpus, folds: np.ndarray) -> pd.DataFrame:
    """Predict each fold from the others. `folds` has an entry a window, which is -1 to leave it out."""
    labels = corpus.table["label"]
    tables = []
    for fold in np.unique(folds[folds >= 0]):
        train = (folds >= 0) & (folds != fold) & (labels != "").to_numpy()
        if labels[train].nunique() > 1:
            tables.append(fit_and_predict(method, corpus, train, folds == fold))
    return over_seeds({method.seed: pd.concat(tables).sort_index()}) if tables else pd.DataFrame()
