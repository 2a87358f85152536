"""Train a model as `sitesound train` does, and keep its confidence in each test window."""

from pathlib import Path

from sitesound.corpus.frames import audio_corpus, seed_masks
from sitesound.evaluation.experiment import predict_windows
from sitesound.models.calibration import calibrated
from sitesound.models.training import fit_model, untrained
from sitesound.names import UNKNOWN
from sitesound.pipeline import job
from sitesound.settings import Settings
from sitesound.tables.csv_io import read_frame, write_frame


def main(settings: Settings, method: str, windows: Path, output: Path) -> None:
    table = read_frame(windows)
    train, test = next(iter(seed_masks(table).values()))
    model = fit_model(table, train, "", method, untrained(method, settings), settings["folds"])
    fitted = model.fitted_method()
    rows = predict_windows(fitted, model.classes, audio_corpus(table, fitted), test)
    rows = rows[(rows["label"] != "") & (rows["predicted"] != UNKNOWN)]
    confidence = calibrated(rows["confidence"].to_numpy(), model.calibration) * rows.get("familiarity", 1)
    write_frame(output, rows.assign(confidence=confidence))


if __name__ == "__main__":
    job.run(main)
