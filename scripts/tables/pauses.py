"""Where the filtered SVM puts each simulated machine's pauses, and how unlike them its activities sound."""

from pathlib import Path

import pandas as pd

from sitesound.evaluation.pauses import burst_distances, pause_shares, training_pauses
from sitesound.generate.presets import simulated_name
from sitesound.generate.simulator import SimulatedMachine
from sitesound.inputs.audio import AudioFile
from sitesound.methods.paper import PaperFrontEnd
from sitesound.pipeline import job
from sitesound.pipeline.stages import denoised_path
from sitesound.settings import Settings
from sitesound.sound import Excerpt
from sitesound.tables.csv_io import read_frame, write_frame

MEASURED_S = 200


def main(
    settings: Settings, windows: list[Path], predictions: list[Path], denoised: list[Path], output: Path
) -> None:
    tables = {}
    presets = settings["simulation"]["machines"]
    for preset, table, votes, folder in zip(presets, windows, predictions, denoised, strict=True):
        machine = SimulatedMachine(preset, settings["simulation"])
        audio = Excerpt(AudioFile(denoised_path(folder, 0)), 0, MEASURED_S)
        columns = {
            "share_of_pauses": pause_shares(machine, read_frame(votes)),
            "distance_from_pauses": burst_distances(machine, PaperFrontEnd(settings).spectrogram(audio)),
            "pause_in_training": training_pauses(machine, read_frame(table)),
        }
        tables[simulated_name(preset)] = pd.DataFrame(columns)
    write_frame(output, pd.concat(tables, names=["machine", "activity"]).reset_index(), decimals=3)


if __name__ == "__main__":
    job.run(main)
