"""Write the benchmark's simulated audio into the current folder: inputs.py MINUTES TRAIN_MINUTES LONGER"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sitesound.config import load_settings
from sitesound.files import write_csv
from sitesound.generate.simulator import SimulatedMachine
from sitesound.inputs.audio import AudioFile, write_wav
from sitesound.inputs.intervals import Interval
from sitesound.settings.experiments import PresetName
from sitesound.sound import Excerpt, Sound

FILES_IN_FOLDER = 4
SITE: tuple[PresetName, ...] = ("dozer", "loader", "backhoe", "mixer")


class Repeated(Sound):
    def __init__(self, sound: Sound, times: int) -> None:
        self.sound = sound
        self.times = times
        self.rate = sound.rate
        self.n_samples = times * sound.n_samples

    def blocks(self) -> Iterator[np.ndarray]:
        return (block for _ in range(self.times) for block in self.sound.blocks())


def simulate(path: Path, minutes: float, seed: int, preset: PresetName = "dozer") -> list[Interval]:
    machine = SimulatedMachine(
        preset, load_settings()["simulation"] | {"duration_s": 60 * minutes, "seed": seed}
    )
    write_wav(path, Excerpt(machine, 0, 60 * minutes), "PCM_16")
    return [span._replace(end=min(span.end, 60 * minutes)) for span in machine.schedule]


def main(minutes: float, train_minutes: float, longer: float) -> None:
    for prefix, length in (("", train_minutes), ("long_", longer * train_minutes)):
        write_csv(
            Path(f"{prefix}train.csv"), Interval._fields, simulate(Path(f"{prefix}train.wav"), length, 0)
        )
        write_csv(
            Path(f"{prefix}sheet.csv"), ["audio", "labels"], [(f"{prefix}train.wav", f"{prefix}train.csv")]
        )
    for preset in SITE:
        write_csv(
            Path(f"{preset}.csv"), Interval._fields, simulate(Path(f"{preset}.wav"), train_minutes, 0, preset)
        )
    write_csv(
        Path("site.csv"),
        ["machine", "audio", "labels"],
        [(name, f"{name}.wav", f"{name}.csv") for name in SITE],
    )
    simulate(first := Path("folder/0.wav"), minutes, 1)
    for number in range(1, FILES_IN_FOLDER):
        # Copies would count as one recording, so each file is a little shorter than the last.
        write_wav(Path(f"folder/{number}.wav"), Excerpt(AudioFile(first), number, 60 * minutes), "PCM_16")
    write_wav(Path("long.wav"), Repeated(AudioFile(first), int(longer)), "PCM_16")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
