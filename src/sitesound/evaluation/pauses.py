"""Why the filtered SVM fails on one activity: it must give the pauses of both activities a single label.

Only a simulation knows where its pauses are.
"""

import numpy as np
import pandas as pd

from sitesound.corpus.frames import seed_masks
from sitesound.dsp.framing import FrameStream
from sitesound.generate.schedule import ACTIVITIES
from sitesound.generate.simulator import SimulatedMachine

POINTS_PER_WINDOW = 20


def _paused(machine: SimulatedMachine, windows: pd.DataFrame) -> np.ndarray:
    """The share of each window that is pause."""
    times_s = np.linspace(windows["start"], windows["end"], POINTS_PER_WINDOW, endpoint=False)
    return 1 - machine.is_working(times_s).mean(axis=0)


def pause_shares(machine: SimulatedMachine, predictions: pd.DataFrame) -> pd.Series:
    """Of the labelled test windows that are mostly pause, the share that went to each activity."""
    windows = predictions[predictions["label"] != ""]
    votes = windows["predicted"][_paused(machine, windows) > 0.5]
    return votes.value_counts(normalize=True).reindex(ACTIVITIES, fill_value=0.0)


def training_pauses(machine: SimulatedMachine, windows: pd.DataFrame) -> pd.Series:
    """The share of each activity's training time that is pause, over all seeds of a window table."""
    trained = pd.concat([windows[train] for train, _ in seed_masks(windows).values()], ignore_index=True)
    return pd.Series(_paused(machine, trained)).groupby(trained["label"]).mean().reindex(ACTIVITIES)


def burst_distances(machine: SimulatedMachine, spectrogram: FrameStream) -> pd.Series:
    """For each activity, the median distance of its bursts' frames from the mean pause, as the SVM sees it.

    The unit is the median distance of the pauses' own frames.
    """
    frames = np.concatenate(list(spectrogram.blocks))  # (frames, bins)
    times_s = np.arange(len(frames)) / spectrogram.frame_rate
    is_working = machine.is_working(times_s)
    if is_working.all():
        return pd.Series(np.nan, ACTIVITIES)
    distances = pd.Series(np.linalg.norm(frames - frames[~is_working].mean(axis=0), axis=1), dtype=float)
    starts_s, _, labels = map(np.array, zip(*machine.schedule, strict=True))
    label = labels[np.searchsorted(starts_s, times_s, side="right") - 1]
    medians = distances[is_working].groupby(label[is_working]).median()
    return medians.reindex(ACTIVITIES) / distances[~is_working].median()
