"""Bring models of earlier formats up to date as they are loaded."""

from typing import Any

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.models.calibration import UNCHANGED
from sitesound.settings import Settings

ONSETS = "onsets/"  # Before the names of the arrays that the method learned from segments.
# Format 1 recorded no false events. This share of the true ones puts a stop where that format had it.
MISTAKEN_SHARE = 0.16


def from_format_1(description: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """Only `foreground` changed. Its network, regression and durations stay, and so do its activities."""
    if description["method"] != "foreground":
        return description, arrays
    settings = description["settings"]
    settings["foreground"]["altered_copies"] = False
    migrated: Arrays = {}
    for prefix in ("", ONSETS):
        own = {
            name.removeprefix(ONSETS): array
            for name, array in arrays.items()
            if name.startswith(ONSETS) == bool(prefix)
        }
        own = _events(own) | _summaries(own, settings, description["rate_hz"]) | _presence(own)
        migrated |= {prefix + name: array for name, array in own.items()}
    # Its calibration was for another measure of confidence.
    return description | {"calibration": list(UNCHANGED)}, migrated


def _events(old: Arrays) -> Arrays:
    """The network gains a foreign class that it never chooses."""
    kept = ("hidden_weights", "hidden_bias", "salient_range", "segment_windows", "segment_phases")
    return {name: old[name] for name in kept} | {
        "output_weights": np.pad(old["output_weights"], ((0, 0), (0, 1))),
        "output_bias": np.append(old["output_bias"], np.float32(-1e3)),
        "doubt": np.array(0.05, np.float32),
        "score_offsets": np.zeros(len(old["event_rates"])),
    }


def _summaries(old: Arrays, settings: Settings, rate_hz: int) -> Arrays:
    """Each summary covered its own window, and the kernel had a gamma of 0.5."""
    from sitesound.methods.foreground import summaries
    from sitesound.methods.foreground.features import FAST_TEXTURE
    from sitesound.methods.foreground.likeness import fit_likeness
    from sitesound.methods.foreground.method import evidence_weights, span_in_steps

    parts = settings["foreground"]
    with_texture = [name for name in summaries.COLUMNS if name not in FAST_TEXTURE]
    weights = summaries.group_weights(with_texture if parts["texture"] else summaries.WITHOUT_TEXTURE)

    def in_place(values: np.ndarray) -> np.ndarray:
        """Columns that the model did not use become zeros."""
        placed = np.zeros((*values.shape[:-1], len(weights)), np.float32)
        placed[..., weights > 0] = values
        return placed

    # An example's own activity nearly always has its largest dual weight. Only `known_usual` depends on it.
    activity = np.unique(old["summary_weights"].argmax(axis=1), return_inverse=True)[1]
    likeness = fit_likeness(
        in_place(old["summary_examples"] / old["summary_scale"] + old["summary_centre"]),
        activity,
        np.zeros_like(activity),
        weights=weights,
        rate_hz=rate_hz,
        span_steps=span_in_steps(settings["window_s"]),
    )
    return likeness | {
        "summary_stride": np.array(1),
        "summary_reach": np.array(0),
        "summary_centre": in_place(old["summary_centre"]),
        "summary_scale": in_place(old["summary_scale"] * 0.5**0.5),
        "summary_examples": in_place(old["summary_examples"] * 0.5**0.5),
        "summary_weights": old["summary_weights"],
        "summary_limit": np.array(np.inf, np.float32),
        "summary_by_direction": np.array(False),
        **evidence_weights(settings["window_s"], 2.6 * parts["events"], 0.3 * parts["summary"]),
    }


def _presence(old: Arrays) -> Arrays:
    """A steady activity was marked by an event rate of 0."""
    from sitesound.methods.foreground.presence import MISTAKEN_STRANGERS

    return {
        "event_rates": old["event_rates"],
        "mistaken_events": MISTAKEN_SHARE * old["event_rates"],
        "mistaken_sounds": MISTAKEN_STRANGERS / (old["sound_rates"].mean() + 1e-6),
        "intermittent": (old["event_rates"] > 0).astype(float),
    }
