"""The sounds that stored models are tested on. The legacy generator's numbers never change."""

import numpy as np
from helpers import RATE

from sitesound.sound import Samples


def beeps(plan, seconds, silent_from_s=np.inf):
    """Noise, with beeps twice a second in each (start, end, pitch) of the plan."""
    time = np.arange(seconds * RATE) / RATE
    samples = np.random.RandomState(0).normal(0, 0.01, len(time))
    for start, end, hz in plan:
        samples += 0.1 * np.sin(2 * np.pi * hz * time) * (time % 0.5 > 0.3) * (time >= start) * (time < end)
    return Samples(samples * (time < silent_from_s), RATE)


def probe():
    """Two activities, both at once, and silence."""
    return beeps([(0, 5, 500), (5, 10, 1700), (10, 13, 500), (10, 13, 1700)], 16, silent_from_s=13)


def long_stop():
    """Half a minute of each activity, with two minutes of background between them."""
    return beeps([(0, 30, 500), (150, 180, 1700)], 180)


def hum(*pitches):
    """Half a minute of a steady machine at each pitch. At a pitch of 0 it is off."""
    time = np.arange(30 * RATE) / RATE
    parts = [sum(0.1 / k * np.sin(2 * np.pi * hz * k * time) for k in range(1, 9)) for hz in pitches]
    noise = np.random.RandomState(len(pitches)).normal(0, 0.003, len(time) * len(pitches))
    return Samples(noise + np.concatenate(parts), RATE)
