"""Weakly labelled recordings mixed from real clips, whose names start with their fold, as in ESC-10."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from sitesound.errors import InputError
from sitesound.generate.schedule import events, segments
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.folders import audio_files
from sitesound.inputs.intervals import Interval
from sitesound.sound import Samples

SPLIT_FOLDS = {"train": "123", "test": "45"}  # No source recording is in two folds.
SECONDS_PER_CLASS = 150
SEGMENT_S = (8, 25)
BURST_S = (0.3, 1.5)
MEAN_GAP_S = 1.3
BACKGROUND_RMS = 0.02
BURST_OVER_BACKGROUND_DB = (-3, 9)

Clips = Sequence[np.ndarray]


def _levelled(clip: np.ndarray, ramp_samples: int) -> np.ndarray:
    """At an RMS of 1, with equal-power ramps at both ends."""
    from_edge = np.minimum(np.arange(len(clip)), np.arange(len(clip))[::-1])
    return (
        clip / max(float(np.sqrt(np.mean(clip**2))), 1e-9) * np.sqrt(np.minimum(from_edge / ramp_samples, 1))
    )


def burst(clips: Clips, rate: int, rng: np.random.Generator) -> np.ndarray:
    """A cut around a moment that is drawn by its power."""
    clip = clips[int(rng.integers(len(clips)))]
    length = min(len(clip), int(rng.uniform(*BURST_S) * rate))
    power = np.square(clip, dtype=float)
    centre = rng.choice(len(clip), p=power / power.sum())
    first = np.clip(centre - length // 2, 0, len(clip) - length)
    gain = BACKGROUND_RMS * 10 ** (rng.uniform(*BURST_OVER_BACKGROUND_DB) / 20)
    return gain * _levelled(clip[first : first + length], rate // 100)


def backdrop(clips: Clips, n_samples: int, rate: int, rng: np.random.Generator) -> np.ndarray:
    """Clips that fade into one another."""
    mix = np.zeros(n_samples)
    at = 0
    while at < n_samples:
        clip = clips[int(rng.integers(len(clips)))]
        overlap = min(rate, len(clip) // 2)
        mix[at : at + len(clip)] += BACKGROUND_RMS * _levelled(clip, overlap)[: n_samples - at]
        at += len(clip) - overlap
    return mix


def mixture(
    classes: Mapping[str, Clips], background: Clips, rate: int, rng: np.random.Generator
) -> tuple[Samples, list[Interval]]:
    schedule = segments(list(classes), rng, duration_s=SECONDS_PER_CLASS * len(classes), length_s=SEGMENT_S)
    mix = backdrop(background, int(schedule[-1].end * rate), rate, rng)
    for segment in schedule:
        draw = partial(burst, classes[segment.label], rate, rng)
        for at, sound in events(segment, rate, rng, mean_gap_s=MEAN_GAP_S, draw=draw):
            mix[at : at + len(sound)] += sound
    return Samples(np.clip(mix, -1, 1), rate), schedule


def clip_files(root: Path, word: str, split: str) -> list[AudioFile]:
    """Those of the one class folder that has the word in its name."""
    folders = [path for path in root.iterdir() if path.is_dir() and word.lower() in path.name.lower()]
    if len(folders) != 1:
        raise InputError(f"{root}: {len(folders)} class folders have '{word}' in their name, and one must")
    found = [AudioFile(path) for path in audio_files(folders[0]) if path.name[0] in SPLIT_FOLDS[split]]
    if not found:
        raise InputError(f"{folders[0]}: no clip's name starts with a {split} fold ({SPLIT_FOLDS[split]})")
    return found


def read_clips(root: Path, word: str, split: str, rate: int) -> Clips:
    return [np.concatenate(list(file.blocks_at(rate))) for file in clip_files(root, word, split)]


def mixtures(
    root: Path, *, tasks: Mapping[str, Sequence[str]], background: Sequence[str], seed: int
) -> Iterator[tuple[str, str, Samples, list[Interval]]]:
    """The task, split, audio and labels of each recording. A class is a word of one folder's name."""
    clips = cache(partial(read_clips, root))
    rng = np.random.default_rng(seed)
    for task, words in tasks.items():
        for split in SPLIT_FOLDS:
            rate = clip_files(root, words[0], split)[0].rate
            noise = [clip for word in background for clip in clips(word, split, rate)]
            yield task, split, *mixture({word: clips(word, split, rate) for word in words}, noise, rate, rng)
