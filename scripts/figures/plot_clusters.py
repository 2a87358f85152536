"""Figures 2 and 3: the clusters and the training histograms of the first seed."""

from pathlib import Path

import numpy as np

from sitesound.corpus.frames import seed_masks
from sitesound.figures import paper
from sitesound.figures.style import save
from sitesound.methods.codebook import nearest_cluster
from sitesound.pipeline import job
from sitesound.pipeline.stages import load_by_seed, spectrogram_corpus
from sitesound.settings import Settings
from sitesound.tables.csv_io import read_frame


def main(
    settings: Settings,
    machine: str,
    windows: Path,
    source: Path,
    stages: list[Path],
    clusters: list[Path],
    histograms: list[Path],
) -> None:
    corpus = spectrogram_corpus(read_frame(windows), source, settings["stft"])
    seed, (train, _) = next(iter(seed_masks(corpus.table).items()))
    arrays = {key: value for path in stages for key, value in load_by_seed(path)[seed].items()}
    labels = corpus.table["label"][train].tolist()
    projected = [frames @ arrays["projection"] for frames in corpus.windows(train)]
    features = np.concatenate(projected)
    frame_labels = np.repeat(labels, list(map(len, projected)))
    save(
        paper.clusters(machine, features, nearest_cluster(features, arrays["codebook"]), frame_labels),
        clusters,
    )
    save(paper.training_histograms(machine, arrays["histograms"][train], labels), histograms)


if __name__ == "__main__":
    job.run(main)
