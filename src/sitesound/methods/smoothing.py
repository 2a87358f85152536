"""Smoothing over time: a hidden Markov model whose states last as long as the training labels do."""

import numpy as np

from sitesound.methods.base import Arrays, Training

DEFAULT_SEGMENT_S = 15
MAX_PHASES = 8
# A segment may also be far shorter or longer than any in training: its chance, and its length in means.
UNUSUAL = ((0.04, 0.25), (0.04, 20.0))


def fit_durations(training: Training, window_s: float) -> Arrays:
    """Each activity's mean length in windows, and the phases of an Erlang distribution that fits them all."""
    changes = (np.diff(training.run, prepend=-1) != 0) | (np.diff(training.activity, prepend=-1) != 0)
    firsts = np.flatnonzero(changes)
    lengths = np.diff(firsts, append=len(changes)) + 1  # A window is lost at each boundary.
    activity, recording = training.activity[firsts], training.recording[firsts]
    # A file with one label shows how long the recorder ran, and not how long the activity lasts.
    telling = np.bincount(recording)[recording] > 1
    lengths, activity = lengths[telling], activity[telling]
    usual = lengths.mean() if len(lengths) else DEFAULT_SEGMENT_S / window_s
    # One imagined segment of the usual length, and one of wide spread, temper what few real ones say.
    counts = np.bincount(activity, minlength=training.n_activities)
    means = (np.bincount(activity, lengths, training.n_activities) + usual) / (counts + 1)
    variance = (np.square(lengths / means[activity] - 1).sum() + 1) / max(1, len(lengths) - 1)
    return {"segment_windows": means, "segment_phases": np.array(int(np.clip(1 / variance, 1, MAX_PHASES)))}


def posteriors(log_likelihoods: np.ndarray, transitions: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Forward-backward. Each column of `log_likelihoods` has as many consecutive states as the others."""
    n_windows, n_classes = log_likelihoods.shape
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))[:, :, None] + 1e-12
    beliefs = np.empty((n_windows, n_classes, len(start) // n_classes), np.float32)
    message, shape = start, beliefs.shape[1:]
    for window in range(n_windows):
        belief = message.reshape(shape) * likelihoods[window]
        beliefs[window] = belief = belief / belief.sum()
        message = belief.ravel() @ transitions
    message = np.ones(len(start))
    for window in reversed(range(n_windows)):
        beliefs[window] *= message.reshape(shape)
        message = transitions @ (message.reshape(shape) * likelihoods[window]).ravel()
        message /= message.max()
    by_class = beliefs.sum(axis=2, dtype=float) + 1e-38
    return by_class / by_class.sum(axis=1, keepdims=True)


def smooth(log_likelihoods: np.ndarray, durations: Arrays) -> np.ndarray:
    """The probability of each activity in each of a run of windows."""
    means, phases = durations["segment_windows"], int(durations["segment_phases"])
    chances, factors = np.array(UNUSUAL).T
    n_classes, size = len(means), phases + len(UNUSUAL)
    entry = np.concatenate([[1 - chances.sum()], np.zeros(phases - 1), chances])
    transitions = np.zeros((n_classes, size, n_classes, size))
    for activity, mean in enumerate(means):
        leaving = np.minimum(0.9, 1 / (mean * np.concatenate([np.full(phases, 1 / phases), factors])))
        within = np.diag(1 - leaving) + np.diag(np.where(np.arange(size) < phases - 1, leaving, 0)[:-1], 1)
        transitions[activity] = np.outer(1 - within.sum(axis=1), entry)[:, None, :] / (n_classes - 1)
        transitions[activity, :, activity] = within
    start = np.tile(np.concatenate([np.full(phases, entry[0] / phases), chances * factors]), n_classes)
    return posteriors(log_likelihoods, transitions.reshape(len(start), -1), start)
