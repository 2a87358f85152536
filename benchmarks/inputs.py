"""Write the benchmark's simulated audio into the current folder: inputs.py MINUTES TRAIN_MINUTES LONGER"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sitesound.config import load_settings
from sitesound.files import write_csv
from sitesound.generate.simulator import SimulatedMachine
from sitesound.inputs.audio import AudioFile, write_wav
from sitesound.inputs.intervals import Interval
from sitesound.sound import Excerpt, Sound

FILES_IN_FOLDER = 4


class Repeated(Sound):
    def __init__(self, sound: Sound, times: int) -> None:
        self.sound, self.times, self.rate, self.n_samples = sound, times, sound.rate, times * sound.n_samples

    def blocks(self) -> Iterator[np.ndarray]:
        return (block for _ in range(self.times) for block in self.sound.blocks())


def simulate(path: Path, minutes: float, seed: int) -> list[Interval]:
    machine = SimulatedMachine(
        "dozer", load_settings()["simulation"] | {"duration_s": 60 * minutes, "seed": seed}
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
    simulate(first := Path("folder/0.wav"), minutes, 1)
    for number in range(1, FILES_IN_FOLDER):
        os.link(first, f"folder/{number}.wav")
    write_wav(Path("long.wav"), Repeated(AudioFile(first), int(longer)), "PCM_16")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
