"""Truncate the SVD of the training spectrogram."""

from pathlib import Path

from sitesound.methods.svd import fit_basis
from sitesound.pipeline import job
from sitesound.pipeline.stages import load_by_seed, save_by_seed
from sitesound.settings import Settings


def main(settings: Settings, stft: Path, output: Path) -> None:
    spectrograms = load_by_seed(stft)
    save_by_seed(output, {seed: fit_basis(x["gram"], **settings["svd"]) for seed, x in spectrograms.items()})


if __name__ == "__main__":
    job.run(main)
