"""Enhance each recording of one machine."""

from pathlib import Path
from typing import Any

from sitesound.corpus.window_tables import listed_audio
from sitesound.dsp.denoise import Denoised
from sitesound.inputs.audio import write_wav
from sitesound.pipeline import job
from sitesound.pipeline.stages import denoised_path
from sitesound.tables.csv_io import read_frame


def main(settings: dict[str, Any], listing: Path, folder: Path) -> None:
    table = read_frame(listing)
    for recording in table["recording"]:
        audio = listed_audio(table, recording)
        write_wav(denoised_path(folder, recording), Denoised(audio) if settings["denoise"] else audio)


if __name__ == "__main__":
    job.run(main)
