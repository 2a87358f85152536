"""Cluster the training frames in the SVD's space."""

from pathlib import Path

from sitesound.corpus.frames import seed_masks
from sitesound.methods.codebook import fit_codebook
from sitesound.methods.svd import project
from sitesound.pipeline import job
from sitesound.pipeline.stages import load_by_seed, save_by_seed, spectrogram_corpus
from sitesound.settings import Settings
from sitesound.tables.csv_io import read_frame


def main(settings: Settings, windows: Path, source: Path, svd: Path, output: Path) -> None:
    corpus = spectrogram_corpus(read_frame(windows), source, settings["stft"])
    bases = load_by_seed(svd)
    arrays = {}
    for seed, (train, _) in seed_masks(corpus.table).items():
        features = project(corpus.windows(train), bases[seed]["projection"])
        arrays[seed] = {"codebook": fit_codebook(features, **settings["kmeans"], seed=seed)}
    save_by_seed(output, arrays)


if __name__ == "__main__":
    job.run(main)
