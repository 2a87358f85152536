"""Figure 1: the start of a machine's first recording, before and after denoising."""

from pathlib import Path

from sitesound.corpus.window_tables import listed_audio
from sitesound.dsp.denoise import Denoised
from sitesound.figures.paper import denoising
from sitesound.figures.style import save
from sitesound.pipeline import job
from sitesound.sound import Excerpt
from sitesound.tables.csv_io import read_frame

SHOWN_S = 30


def main(machine: str, windows: Path, figure: list[Path]) -> None:
    original = Excerpt(listed_audio(read_frame(windows), 0), 0, SHOWN_S)
    save(denoising(machine, original, Denoised(original)), figure)


if __name__ == "__main__":
    job.run(main)
