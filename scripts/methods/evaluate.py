"""Train and test any method of the registry on one machine's audio."""

from pathlib import Path

from sitesound.corpus.frames import experiment_corpus
from sitesound.evaluation.experiment import evaluate
from sitesound.methods import METHODS
from sitesound.methods.plugins import load_plugins
from sitesound.pipeline import job
from sitesound.settings import Settings
from sitesound.tables.csv_io import read_frame, write_frame


def main(settings: Settings, method: str, windows: Path, predictions: Path) -> None:
    load_plugins(settings["plugins"])
    method_class = METHODS[method].load()
    corpus = experiment_corpus(read_frame(windows), method_class(settings))
    write_frame(predictions, evaluate(method_class, settings, corpus))


if __name__ == "__main__":
    job.run(main)
