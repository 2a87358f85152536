"""A simulated working week as a recorder would leave it, with its true totals. Its sounds are invented.

python -m sitesound.generate.week FOLDER
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

import click
import numpy as np

from sitesound.activity.roles import ROLES, obvious_role
from sitesound.errors import InputError
from sitesound.files import write_csv
from sitesound.inputs.audio import write_wav
from sitesound.inputs.intervals import Interval
from sitesound.sound import BLOCK_SAMPLES, Excerpt, Sound

MACHINE = "simulated excavator"
FIRST_START = datetime(2024, 6, 3, 7)
RATE_HZ = 8000
CYCLE_S = {"digging": (10, 16), "swinging": (12, 18)}  # The range of each half's length. They average 28 s.
IDLING_SHARES = (0.15, 0.25, 0.7, 0.2, 0.35, 0.5, 0.1)  # Of each day's running time.
LOOP_S = 97  # Each activity's sound repeats after this long, which keeps time with no file or cycle.


def day_plan(duration_s: float, idling_share: float, rng: np.random.Generator) -> list[Interval]:
    """Work and idling by turns, with the engine off at first, at lunch and at the end."""
    plan: list[Interval] = []

    def reached_s() -> float:
        return plan[-1].end if plan else 0

    def add(label: str, length_s: float) -> None:
        end_s = min(duration_s, round(reached_s() + length_s, 1))
        if end_s > reached_s():
            plan.append(Interval(reached_s(), end_s, label))

    add("off", rng.uniform(0.02, 0.06) * duration_s)
    for session_end_s in (0.5 * duration_s, rng.uniform(0.9, 0.97) * duration_s):
        while reached_s() < session_end_s:
            turn_s = max(90, rng.uniform(0.03, 0.08) * duration_s)
            work_end_s = min(session_end_s, reached_s() + (1 - idling_share) * turn_s)
            while reached_s() < work_end_s:
                for label, range_s in CYCLE_S.items():
                    add(label, rng.uniform(*range_s))
            add("idling", min(idling_share * turn_s, session_end_s - reached_s()))
        add("off", 0.06 * duration_s)
    add("off", duration_s)
    return plan


def activity_loops(rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Each activity's sound, of shape (LOOP_S * RATE_HZ,). Work adds bursts to the idling engine."""
    time_s = np.arange(LOOP_S * RATE_HZ) / RATE_HZ

    def noise(low_hz: float, high_hz: float) -> np.ndarray:
        hz = np.fft.rfftfreq(len(time_s), 1 / RATE_HZ)
        shaped = np.fft.irfft(np.fft.rfft(rng.normal(size=len(time_s))) * ((hz > low_hz) & (hz < high_hz)))
        return shaped / shaped.std()

    def bursts(per_s: float) -> np.ndarray:
        knots = rng.uniform(-0.7, 1, round(LOOP_S * per_s))
        return np.maximum(0, np.interp(time_s * per_s, np.arange(len(knots)), knots))

    site = 0.004 * rng.normal(size=len(time_s)) + 0.01 * noise(30, 400) * (0.5 + bursts(0.2))
    engine = site + sum(
        0.02 / order * np.sin(2 * np.pi * 52 * order * time_s + order**2) for order in range(1, 16)
    )
    return {
        "off": site,
        "idling": engine,
        "digging": engine + 0.08 * noise(500, 1100) * (0.15 + bursts(6)),
        "swinging": engine + 0.05 * noise(1900, 2300) * (0.3 + bursts(2)),
    }


class PlannedSound(Sound):
    seeks = True

    def __init__(self, plan: Sequence[Interval], loops: dict[str, np.ndarray]) -> None:
        self.rate = RATE_HZ
        self.n_samples = round(plan[-1].end * RATE_HZ)
        self.stops = np.round([span.end * RATE_HZ for span in plan]).astype(int)
        self.loops = [loops[span.label] for span in plan]

    def blocks(self) -> Iterator[np.ndarray]:
        return self.blocks_between(0, self.n_samples)

    def blocks_between(self, first: int, stop: int) -> Iterator[np.ndarray]:
        while first < min(stop, self.n_samples):
            span = np.searchsorted(self.stops, first, side="right")
            block = self.loops[span][first % (LOOP_S * RATE_HZ) :]
            block = block[: min(BLOCK_SAMPLES, self.stops[span] - first, stop - first)]
            yield block.astype(np.float32)
            first += len(block)


def write_week(folder: Path, *, days: int = 7, day_s: float = 36_000, file_s: float = 60) -> None:
    """Write card/, a sheet to train on in recordings.csv, and the true totals in truth.csv."""
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder}: is not empty; name a new folder")
    _write_training(folder)
    loops = activity_loops(np.random.default_rng(1))
    truth = []
    for day in range(days):
        plan = day_plan(day_s, IDLING_SHARES[day % 7], np.random.default_rng([2, day]))
        sound = PlannedSound(plan, loops)
        start = FIRST_START + timedelta(days=day)
        for start_s in np.arange(0, day_s, file_s).tolist():
            name = f"{start + timedelta(seconds=start_s):%Y%m%d_%H%M%S}.wav"
            write_wav(
                folder / "card" / f"{start:%Y-%m-%d}" / name,
                Excerpt(sound, start_s, start_s + file_s),
                "PCM_16",
            )
        seconds: dict[str, float] = defaultdict(float)
        for span in plan:
            seconds[obvious_role(span.label)] += span.end - span.start
        truth.append([start.date(), day_s, *(round(seconds[role], 1) for role in ROLES)])
    write_csv(folder / "truth.csv", ["date", "recorded_s", *(f"{role}_s" for role in ROLES)], truth)


def _write_training(folder: Path) -> None:
    """Four labelled minutes, with other noise than the week's."""
    labels = ["off", "idling", "digging", "swinging"] * 4
    plan = [Interval(15 * index, 15 * (index + 1), label) for index, label in enumerate(labels)]
    write_wav(folder / "training.wav", PlannedSound(plan, activity_loops(np.random.default_rng(0))), "PCM_16")
    write_csv(folder / "training.csv", Interval._fields, plan)
    write_csv(
        folder / "recordings.csv", ["machine", "audio", "labels"], [[MACHINE, "training.wav", "training.csv"]]
    )


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--days", type=click.IntRange(1), default=7, show_default=True)
@click.option("--hours", type=click.FloatRange(0.1, 24), default=10.0, show_default=True, help="Of each day.")
@click.option("--file-s", type=click.IntRange(1), default=60, show_default=True, help="The length of a file.")
def main(folder: Path, days: int, hours: float, file_s: int) -> None:
    """Write a simulated week of audio. The full one takes 4 GB."""
    try:
        write_week(folder, days=days, day_s=hours * 3600, file_s=file_s)
    except InputError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
