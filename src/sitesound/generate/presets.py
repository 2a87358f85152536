"""The simulated machines. Their numbers are invented, and describe no real model."""

from typing import NamedTuple

from sitesound.settings.experiments import PresetName


class Work(NamedTuple):
    """What sounds while an activity is under way. Levels are relative to the idling engine."""

    load: float
    hydraulics: float
    impacts: float
    tracks: float


class Preset(NamedTuple):
    firing_hz: float
    whine_hz: float
    ring_hz: float  # The resonance that impacts excite.
    impacts_per_s: float
    links_per_s: float  # Track links, or the beat of a drum.
    major: Work
    minor: Work


PRESETS: dict[PresetName, Preset] = {
    "loader": Preset(62, 1150, 900, 5, 9, Work(0.9, 0.8, 1.0, 0.3), Work(0.5, 0.3, 0.1, 1.0)),
    "backhoe": Preset(55, 1400, 1300, 4, 7, Work(0.7, 1.0, 1.2, 0.0), Work(0.3, 0.8, 0.1, 0.4)),
    "compactor": Preset(48, 800, 350, 30, 28, Work(0.8, 0.2, 0.6, 1.6), Work(0.6, 0.5, 0.1, 0.4)),
    "large_excavator": Preset(45, 950, 600, 3, 5, Work(1.0, 1.0, 1.5, 0.0), Work(0.4, 0.7, 0.1, 0.7)),
    "medium_excavator": Preset(52, 1250, 800, 4, 6, Work(0.8, 0.9, 1.0, 0.1), Work(0.5, 1.0, 0.2, 0.5)),
    "dozer": Preset(42, 700, 500, 6, 8, Work(1.0, 0.3, 0.9, 0.8), Work(0.4, 0.2, 0.1, 1.3)),
    "small_excavator": Preset(70, 1700, 1600, 5, 10, Work(0.6, 0.9, 0.9, 0.0), Work(0.3, 0.6, 0.1, 0.6)),
    "mixer": Preset(50, 600, 2200, 25, 2, Work(0.7, 0.6, 0.9, 0.4), Work(0.3, 0.9, 0.2, 0.5)),
}


def simulated_name(preset: str) -> str:
    return f"simulated {preset.replace('_', ' ')}"
