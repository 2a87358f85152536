"""The first baseline: an SVM on single spectrogram frames."""

from pathlib import Path

from sitesound.corpus.frames import seed_masks
from sitesound.evaluation.experiment import fit_and_predict, over_seeds
from sitesound.methods.frame_svm import SvmOnly
from sitesound.pipeline import job
from sitesound.pipeline.stages import save_by_seed, spectrogram_corpus
from sitesound.settings import Settings
from sitesound.tables.csv_io import read_frame, write_frame


def main(settings: Settings, windows: Path, source: Path, model: Path, predictions: Path) -> None:
    corpus = spectrogram_corpus(read_frame(windows), source, settings["stft"])
    models = {}
    results = {}
    for seed, (train, test) in seed_masks(corpus.table).items():
        method = SvmOnly(settings, seed=seed)
        results[seed] = fit_and_predict(method, corpus, train, test)
        models[seed] = {key: value for key, value in method.arrays_.items() if key != "support_vectors"}
    save_by_seed(model, models)
    write_frame(predictions, over_seeds(results))


if __name__ == "__main__":
    job.run(main)
