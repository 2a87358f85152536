"""Count the frames of every window in each cluster."""

from pathlib import Path

import numpy as np

from sitesound.methods.codebook import histograms
from sitesound.pipeline import job
from sitesound.pipeline.stages import load_by_seed, save_by_seed, spectrogram_corpus
from sitesound.settings import Settings
from sitesound.tables.csv_io import read_frame


def main(settings: Settings, windows: Path, source: Path, svd: Path, kmeans: Path, output: Path) -> None:
    corpus = spectrogram_corpus(read_frame(windows), source, settings["stft"])
    frames = corpus.windows(np.ones(len(corpus.table), bool))
    codebooks = load_by_seed(kmeans)
    save_by_seed(
        output,
        {
            seed: {"histograms": histograms(frames, basis["projection"], codebooks[seed]["codebook"])}
            for seed, basis in load_by_seed(svd).items()
        },
    )


if __name__ == "__main__":
    job.run(main)
