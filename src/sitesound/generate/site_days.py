"""A training recording and four other days, mixed from real clips, with activities as short as real ones."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sitesound.dsp.alterations import OCTAVES, convolved, filtered, rms
from sitesound.generate.mixtures import SECONDS_PER_CLASS, Clips, backdrop, burst, clip_files, read_clips
from sitesound.inputs.intervals import Interval
from sitesound.sound import Samples

TEST_DAYS = ("same", "moved", "neighbour", "breaks")
STOPPED = "off"
# Close to the deciles of the spans in the Utah label sheets, with the longest cut short.
SPAN_DECILES_S = (1, 1.7, 2, 3, 4, 5, 6, 9, 14, 27, 45)
FIRST_BURST_S = (0, 0.3)
MEAN_PAUSE_S = 0.8
N_STOPS = 3
STOP_S = (60, 180)
# For the experiment on suggestions: the day `sparse` is five-sixths stopped, and `long_moved` is longer.
SPARSE_STOPS = 5
LONGER = 3
# Another microphone and place.
EQUALISER_DB = 8
ECHO_S = (0.3, 0.8)
ECHO_GAIN = 0.5
GAIN_DB = (-10, 4)


class Day(NamedTuple):
    name: str
    audio: Samples
    labels: list[Interval]


def site_days(
    root: Path,
    classes: Sequence[str],
    neighbour: str,
    background: Sequence[str],
    rng: np.random.Generator,
    *,
    names: Sequence[str] = ("train", *TEST_DAYS),
    rate: int | None = None,
) -> Iterator[Day]:
    """`train` and `sparse` have clips of other sources than the rest. Moved days have the last background."""
    rate = rate or clip_files(root, classes[0], "train")[0].rate
    length_s = SECONDS_PER_CLASS * len(classes)
    read = cache(partial(read_clips, root, rate=rate))
    for name in names:
        clips = partial(read, split="train" if name in ("train", "sparse") else "test")
        labels = _schedule(name, classes, length_s, rng)
        noise = clips(background[-1 if name.endswith("moved") else 0])
        mix = backdrop(noise, int(labels[-1].end * rate), rate, rng)
        _add_work(mix, labels, {word: clips(word) for word in classes}, rate, rng)
        if name == "neighbour":
            _add_work(
                mix, _spans([neighbour, STOPPED], 0, length_s, rng), {neighbour: clips(neighbour)}, rate, rng
            )
        if name == "breaks":  # The neighbour works through the second stop.
            second = [span for span in labels if span.label == STOPPED][1]
            _add_work(mix, [second], {STOPPED: clips(neighbour)}, rate, rng)
        if name.endswith("moved"):
            mix = _moved(mix, rate, rng)
        yield Day(name, Samples(mix / max(1, np.abs(mix).max()), rate), labels)


def _spans(names: Sequence[str], start_s: float, end_s: float, rng: np.random.Generator) -> list[Interval]:
    spans = [Interval(start_s, start_s, "")]
    while spans[-1].end < end_s:
        last = spans[-1]
        label = str(rng.choice([name for name in names if name != last.label]))
        length_s = np.quantile(SPAN_DECILES_S, rng.random())
        spans.append(Interval(last.end, min(end_s, round(last.end + length_s, 1)), label))
    return spans[1:]


def _schedule(day: str, classes: Sequence[str], work_s: float, rng: np.random.Generator) -> list[Interval]:
    if day == "breaks":
        return _with_stops(classes, work_s, lambda: rng.uniform(*STOP_S), rng)
    if day == "sparse":
        return _with_stops(classes, work_s, lambda: SPARSE_STOPS * work_s / N_STOPS, rng)
    return _spans(classes, 0, work_s * (LONGER if day == "long_moved" else 1), rng)


def _with_stops(
    names: Sequence[str], work_s: float, stop_s: Callable[[], float], rng: np.random.Generator
) -> list[Interval]:
    part_s = work_s / (N_STOPS + 1)
    spans = _spans(names, 0, part_s, rng)
    for _ in range(N_STOPS):
        stop = Interval(spans[-1].end, round(spans[-1].end + stop_s(), 1), STOPPED)
        spans += [stop, *_spans(names, stop.end, stop.end + part_s, rng)]
    return spans


def _add_work(
    mix: np.ndarray,
    spans: Sequence[Interval],
    clips: Mapping[str, Clips],
    rate: int,
    rng: np.random.Generator,
) -> None:
    """Fill each span whose label has clips with bursts and pauses."""
    for span in (span for span in spans if span.label in clips):
        part = mix[int((span.start + rng.uniform(*FIRST_BURST_S)) * rate) : int(span.end * rate)]
        while len(part):
            sound = burst(clips[span.label], rate, rng)[: len(part)]
            part[: len(sound)] += sound
            part = part[len(sound) + int(rng.exponential(MEAN_PAUSE_S) * rate) :]


def _moved(mix: np.ndarray, rate: int, rng: np.random.Generator) -> np.ndarray:
    decay = np.logspace(0, -3, int(rng.uniform(*ECHO_S) * rate))
    echo = decay * rng.standard_normal(len(decay))
    echoed = mix + convolved(mix, echo * ECHO_GAIN / np.linalg.norm(echo))
    heard = filtered(echoed, rate, rng.uniform(-EQUALISER_DB, EQUALISER_DB, OCTAVES))
    return heard * (rms(mix) / rms(heard) * 10 ** (rng.uniform(*GAIN_DB) / 20))
