"""Evidence that the machine is heard at all, in nats a second for it and against a stopped machine.

An intermittent activity is heard while its own events come, and a steady one unless its sound is foreign.
The weights below started as logistic regressions of work against stops and unrelated sound, and were then
rounded so as to lose little work. The data were days mixed from ESC-10's folds 1-3, simulated machines, and
other takes of real ones.
"""

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.methods.foreground.events import Examples, judge_patches

EVENT_WEIGHT = 4.0
# The events that a stop seems to have: for each false event in training, and, as a share of the trained rate,
# for each trained rate of sounds of any kind. Neighbours that were heard in training are mistaken less often.
MISTAKEN_BACKGROUND = 3.0
MISTAKEN_STRANGERS = 0.25
MISTAKEN_NEIGHBOURS = 0.1
# Work on another day keeps over a third of the trained rate, so the background may claim no more than this.
MOST_MISTAKEN = 0.25
# An activity whose events are this rarely clear even in training cannot be missed by them.
FAINT_RATES = (0.04, 0.12)

STEADY_PRESENCE = 1.9
FOREIGN_WEIGHT = 2.35
PLAINNESS_WEIGHT = 15.0
PLAIN_FROM = -0.2  # The logarithm of the distance to the training audio over that to plain noise.
FULL_NOVELTY = 0.5
MAX_NATS_PER_S = 3.0


def fit_event_rates(
    arrays: Arrays, examples: Examples, intermittent: np.ndarray, *, has_neighbours: bool
) -> Arrays:
    """How clearly the fitted network hears each activity's events in it, and how clearly where none are."""
    heard = judge_patches(arrays, examples.patches)
    activity = examples.activity
    rates = np.bincount(activity, heard.events[np.arange(len(activity)), activity]) / np.bincount(activity)
    quiet = heard.sounds[:, 0] <= heard.sounds.min()
    # The altered copies show better than the originals what another day's background will set off.
    quiet_copies = examples.copies[quiet[examples.origin]]
    false_events = judge_patches(arrays, quiet_copies).events if len(quiet_copies) else heard.events[quiet]
    mistaken = MISTAKEN_NEIGHBOURS if has_neighbours else MISTAKEN_STRANGERS
    return {
        "event_rates": rates,
        "mistaken_events": np.minimum(MISTAKEN_BACKGROUND * false_events.mean(axis=0), MOST_MISTAKEN * rates),
        "mistaken_sounds": np.array(mistaken / (heard.sounds.mean() + 1e-6)),
        "intermittent": intermittent * np.interp(rates, FAINT_RATES, (0, 1)),
    }


def event_presence(arrays: Arrays, events: np.ndarray, sounds: np.ndarray) -> np.ndarray:
    """From the windows' means, of shapes (windows, activities) and (windows, 1)."""
    own = (events - arrays["mistaken_events"]) / (arrays["event_rates"] + 1e-6)
    mistaken = arrays["mistaken_sounds"] * sounds
    return EVENT_WEIGHT * (np.clip(own, -1, 4) - mistaken)


def steady_presence(foreign: np.ndarray, plainness: np.ndarray, novelty: np.ndarray) -> np.ndarray:
    """Plain noise counts against the machine only if it is new, since some machines sound like that."""
    new_and_plain = np.maximum(plainness - PLAIN_FROM, 0) * np.clip(novelty, 0, FULL_NOVELTY)
    evidence = STEADY_PRESENCE - FOREIGN_WEIGHT * foreign - PLAINNESS_WEIGHT * new_and_plain
    return np.maximum(evidence, -MAX_NATS_PER_S)


def presence(intermittent: np.ndarray, by_events: np.ndarray, steady: np.ndarray) -> np.ndarray:
    """Of shape (windows, activities), from arrays of shapes (activities,), that one and (windows,).

    A familiar background does not show that an intermittent activity goes on, but a foreign one speaks
    against it.
    """
    steady = steady[:, None]
    return intermittent * by_events + (1 - intermittent) * np.maximum(steady, 0) + np.minimum(steady, 0)
