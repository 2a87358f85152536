"""Enhance each recording of one machine."""

from pathlib import Path

from sitesound.corpus.window_tables import listed_audio
from sitesound.inputs.audio import write_wav
from sitesound.methods.paper import PaperFrontEnd
from sitesound.pipeline import job
from sitesound.pipeline.stages import denoised_path
from sitesound.settings import Settings
from sitesound.tables.csv_io import read_frame


def main(settings: Settings, listing: Path, folder: Path) -> None:
    table = read_frame(listing)
    front_end = PaperFrontEnd(settings)
    for recording, rate_hz in zip(table["recording"], table["common_rate_hz"], strict=True):
        audio = front_end.within(listed_audio(table, recording), rate_hz)
        write_wav(denoised_path(folder, recording), front_end.enhanced(audio))


if __name__ == "__main__":
    job.run(main)
