"""How long activities last, as the states of a hidden Markov model."""

from typing import NamedTuple

import numpy as np

from sitesound.methods.base import Arrays, Training

DEFAULT_SEGMENT_S = 15
MAX_PHASES = 8
# A segment may also be far shorter or longer than any in training: its chance, and its length in means.
UNUSUAL_CHANCES = np.array([0.04, 0.04])
UNUSUAL_LENGTHS = np.array([0.25, 20.0])


class Chain(NamedTuple):
    """A Markov chain in which each class has as many consecutive states as the others."""

    start: np.ndarray  # (states,)
    transitions: np.ndarray  # (states, states), from a row to a column.


def segments(training: Training) -> tuple[np.ndarray, np.ndarray]:
    """The activity and the length in windows of each labelled segment that shows how long one lasts."""
    changes = (np.diff(training.run, prepend=-1) != 0) | (np.diff(training.activity, prepend=-1) != 0)
    firsts = np.flatnonzero(changes)
    lengths = np.diff(firsts, append=len(changes)) + 1  # A window is lost at each boundary.
    recording = training.recording[firsts]
    # A file with one label shows how long the recorder ran, and not how long the activity lasts.
    telling = np.bincount(recording)[recording] > 1
    return training.activity[firsts][telling], lengths[telling]


def shortest_activity_s(training: Training, window_s: float) -> float:
    """The lowest of the activities' median lengths."""
    activity, lengths = segments(training)
    medians = (float(np.median(lengths[activity == value])) for value in np.unique(activity))
    return window_s * min(medians, default=np.inf)


def fit_durations(training: Training, window_s: float) -> Arrays:
    """Each activity's mean length in windows, and the phases of an Erlang distribution that fits them all."""
    activity, lengths = segments(training)
    usual = lengths.mean() if len(lengths) else DEFAULT_SEGMENT_S / window_s
    # One imagined segment of the usual length, and one of wide spread, temper what few real ones say.
    counts = np.bincount(activity, minlength=training.n_activities)
    means = (np.bincount(activity, lengths, training.n_activities) + usual) / (counts + 1)
    relative_errors = lengths / means[activity] - 1
    variance = (np.square(relative_errors).sum() + 1) / max(1, len(lengths) - 1)
    phases = int(np.clip(1 / variance, 1, MAX_PHASES))
    return {"segment_windows": means, "segment_phases": np.array(phases)}


def activity_chain(means: np.ndarray, phases: int) -> Chain:
    """A usual segment passes through all of its activity's phases in turn. An unusual one has one state.

    `means` has each activity's mean length in windows.
    """
    n_classes = len(means)
    usual = 1 - UNUSUAL_CHANCES.sum()
    entry = np.concatenate([[usual], np.zeros(phases - 1), UNUSUAL_CHANCES])
    lengths_in_means = np.concatenate([np.full(phases, 1 / phases), UNUSUAL_LENGTHS])
    has_next_phase = np.arange(len(entry)) < phases - 1
    transitions = np.zeros((n_classes, len(entry), n_classes, len(entry)))
    for activity, mean in enumerate(means):
        leaving = np.minimum(0.9, 1 / (mean * lengths_in_means))
        advancing = leaving * has_next_phase
        ending = leaving - advancing
        transitions[activity] = np.outer(ending, entry)[:, None, :] / (n_classes - 1)
        transitions[activity, :, activity] = np.diag(1 - leaving) + np.diag(advancing[:-1], 1)
    time_spent = np.concatenate([np.full(phases, usual), UNUSUAL_CHANCES]) * lengths_in_means
    start = np.tile(time_spent, n_classes)
    return Chain(start / start.sum(), transitions.reshape(len(start), -1))
