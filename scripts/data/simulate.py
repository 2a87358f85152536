"""Simulate one machine: a recording, a label file and a sheet, as a user would bring them."""

from pathlib import Path
from typing import cast

from sitesound.files import write_csv
from sitesound.generate.presets import simulated_name
from sitesound.generate.simulator import SimulatedMachine
from sitesound.inputs.audio import write_wav
from sitesound.inputs.intervals import Interval
from sitesound.pipeline import job
from sitesound.settings.experiments import PresetName, SimulationSettings


def main(settings: SimulationSettings, preset: str, audio: Path, labels: Path, sheet: Path) -> None:
    machine = SimulatedMachine(cast(PresetName, preset), settings)
    write_wav(audio, machine, "PCM_16")
    write_csv(labels, Interval._fields, machine.schedule)
    write_csv(sheet, ["machine", "audio", "labels"], [(simulated_name(preset), audio.name, labels.name)])


if __name__ == "__main__":
    job.run(main)
