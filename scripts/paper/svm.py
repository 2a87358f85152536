"""Train the SVM on the training windows' histograms, and predict the test windows."""

from pathlib import Path

from sitesound.corpus.frames import class_indices, seed_masks
from sitesound.evaluation.experiment import over_seeds, prediction_table
from sitesound.methods.base import Prediction
from sitesound.methods.svm import Svm
from sitesound.methods.svm_search import fit_svm
from sitesound.pipeline import job
from sitesound.pipeline.stages import load_by_seed, save_by_seed
from sitesound.settings import Settings
from sitesound.tables.csv_io import read_frame, write_frame


def main(settings: Settings, windows: Path, histogram: Path, model: Path, predictions: Path) -> None:
    table = read_frame(windows)
    histograms = load_by_seed(histogram)
    models = {}
    results = {}
    for seed, (train, test) in seed_masks(table).items():
        vectors = histograms[seed]["histograms"]
        (classes, activity) = class_indices(table["label"][train])
        models[seed] = fit_svm(
            vectors[train], activity, table["recording"][train].to_numpy(), settings["svm"]
        )
        results[seed] = prediction_table(
            table[test], classes, Prediction(*Svm(models[seed]).classify(vectors[test]))
        )
    save_by_seed(model, models)
    write_frame(predictions, over_seeds(results))


if __name__ == "__main__":
    job.run(main)
