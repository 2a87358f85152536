"""The second baseline from the first one's predictions, which spares training the same SVM twice."""

import pandas as pd

from sitesound.evaluation.experiment import SHARE_PREFIX
from sitesound.methods.frame_svm import majority_vote


def filtered(frame_predictions: pd.DataFrame) -> pd.DataFrame:
    columns = [name for name in frame_predictions if name.startswith(SHARE_PREFIX)]
    vote = majority_vote(frame_predictions[columns].to_numpy())
    names = [columns[index].removeprefix(SHARE_PREFIX) for index in vote.activity]
    return frame_predictions.drop(columns=columns).assign(predicted=names, confidence=vote.confidence)
