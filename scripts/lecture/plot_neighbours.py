"""The lecture's feature space and its choice of K, with the accuracy of two features and of all."""

from collections import Counter
from pathlib import Path

import numpy as np

from sitesound.corpus.frames import audio_corpus
from sitesound.corpus.window_tables import machine_windows
from sitesound.evaluation.clips import CLIP_WINDOW_S, classify_clips, open_clips
from sitesound.figures import lecture
from sitesound.figures.style import save
from sitesound.files import write_csv
from sitesound.inputs.sheet import read_sheet
from sitesound.methods.knn import Knn
from sitesound.pipeline import job
from sitesound.settings import Settings, merged

TWO = "zero-crossing rate and centroid"
ALL = "all features"
AS_IN_THE_LECTURE = {
    "features": ["zcr", "centroid"],
    "statistics": ["mean"],
    "range_db": np.inf,
    "scaling": "range",
    "distance": "euclidean",
}


def main(
    settings: Settings, clips: Path, name: str, space: list[Path], neighbours: list[Path], table: Path
) -> None:
    recordings = read_sheet(clips).one_machine(None)
    windows = machine_windows(open_clips(recordings, settings | {"window_s": CLIP_WINDOW_S}))
    smallest = min(Counter(windows.groupby("recording")["label"].first()).values())
    settings["folds"] = max(2, min(settings["folds"], smallest))
    fitted = {}
    accuracy = {}
    for features, own in {TWO: merged(settings, {"knn": AS_IN_THE_LECTURE}), ALL: settings}.items():
        accuracy[features] = classify_clips(recordings, "knn", own).eval("label == predicted").mean()
        classes, training = audio_corpus(windows, Knn(own)).training(windows["label"].to_numpy() != "")
        fitted[features] = Knn(own).fit(training)
    title = f"{name}: KNN's regions at K = {fitted[TWO].arrays_['k']} ({accuracy[TWO]:.1%} held out)"
    save(lecture.feature_space(title, fitted[TWO], classes), space)
    save(lecture.accuracy_against_k(f"{name}: choosing K", fitted), neighbours)
    rows = [(name, features, round(value, 4), len(recordings)) for features, value in accuracy.items()]
    write_csv(table, ["clips", "features", "accuracy", "n_clips"], rows)


if __name__ == "__main__":
    job.run(main)
