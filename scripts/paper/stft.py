"""Compute the spectrogram X of the training windows, and keep its Gram matrix and a view of it."""

from pathlib import Path

import numpy as np

from sitesound.corpus.frames import seed_masks
from sitesound.dsp.overview import pool_decibels
from sitesound.methods.svd import gram_matrix
from sitesound.pipeline import job
from sitesound.pipeline.stages import save_by_seed, spectrogram_corpus
from sitesound.settings import Settings
from sitesound.tables.csv_io import read_frame


def main(settings: Settings, windows: Path, source: Path, output: Path) -> None:
    corpus = spectrogram_corpus(read_frame(windows), source, settings["stft"])
    arrays = {}
    for seed, (train, _) in seed_masks(corpus.table).items():
        spectra = (np.sqrt(np.square(frames).mean(axis=0, keepdims=True)) for frames in corpus.windows(train))
        levels = pool_decibels(spectra, n_frames=train.sum(), columns=300)
        arrays[seed] = {"gram": gram_matrix(corpus.windows(train)), "levels_db": levels.astype(np.float32)}
    save_by_seed(output, arrays)


if __name__ == "__main__":
    job.run(main)
