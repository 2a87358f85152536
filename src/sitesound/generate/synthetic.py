"""The synthetic spectrograms of section 4.1. The paper gives no numbers; those in config.yaml are ours."""

import numpy as np

from sitesound.generate.schedule import ACTIVITIES, events, mean_gap, segments, wander
from sitesound.inputs.intervals import Interval
from sitesound.settings.experiments import SyntheticSettings

FRAME_RATE = 44100 / 256  # That of the paper's STFT.
BLUR = (0.5, 1.0, 0.5)


def column_states(
    schedule: list[Interval], settings: SyntheticSettings, rng: np.random.Generator
) -> np.ndarray:
    """0 for background, 1 for the first activity's event and 2 for the second's."""
    states = np.zeros(int(np.ceil(schedule[-1].end * FRAME_RATE)), int)
    gap_s = mean_gap(settings["event_s"], settings["event_share"])

    def draw() -> np.ndarray:
        shortest_s, longest_s = settings["event_s"]
        return np.ones(max(1, round(rng.uniform(shortest_s, longest_s) * FRAME_RATE)), int)

    for segment in schedule:
        for at, event in events(segment, FRAME_RATE, rng, mean_gap_s=gap_s, draw=draw):
            states[at : at + len(event)] = event * (1 + ACTIVITIES.index(segment.label))
    return states


def synthetic_spectrogram(settings: SyntheticSettings) -> tuple[np.ndarray, list[Interval]]:
    """Magnitudes of shape (frames, bins), and their weak labels. Frequencies are fractions of the band."""
    rng = np.random.default_rng(settings["seed"])
    schedule = segments(ACTIVITIES, rng, duration_s=settings["duration_s"], length_s=settings["segment_s"])
    states = column_states(schedule, settings, rng)
    is_event = states > 0
    drift = wander(len(states), settings["background_drift_s"] * FRAME_RATE, rng)
    peak = 0.5 + np.array([0, -0.5, 0.5])[states] * settings["separation"]
    peak += np.where(
        is_event,
        settings["event_jitter"] * rng.standard_normal(len(states)),
        settings["background_jitter"] * drift,
    )
    width = np.where(is_event, settings["event_width"], settings["background_width"])
    distance = (np.linspace(0, 1, settings["bins"]) - peak[:, None]) / width[:, None]
    columns = np.exp(-0.5 * np.minimum(np.square(distance), 60)).astype(np.float32)
    columns = np.abs(columns + settings["noise"] * rng.standard_normal(columns.shape, np.float32))
    padded = np.pad(columns, ((1, 1), (0, 0)), mode="edge")
    return BLUR[0] * padded[:-2] + BLUR[1] * padded[1:-1] + BLUR[2] * padded[2:], schedule
