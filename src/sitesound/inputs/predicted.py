"""Notice labels that are a model's own predictions, which would teach it its mistakes."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from sitesound.errors import InputError
from sitesound.inputs.labels import read_labels
from sitesound.ownership import is_unchanged_output

TRACK = ".labels.txt"
TIMELINE = ".timeline.csv"


def is_unchanged_prediction(path: Path) -> bool:
    """By its receipt, or because a track still says what its timeline does, however it was saved again."""
    if is_unchanged_output(path):
        return True
    timeline = path.with_name(path.name.removesuffix(TRACK) + TIMELINE)
    if path.name.endswith(TRACK) and is_unchanged_output(timeline):
        with suppress(InputError):
            saved, predicted = (read_labels(file).intervals for file in (path, timeline))
            if [span.label for span in saved] == [span.label for span in predicted]:
                return np.allclose([span[:2] for span in saved], [span[:2] for span in predicted], 0, 1e-3)
    return False
