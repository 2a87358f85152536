"""Score the paper's methods on synthetic spectrograms, as one setting of their difficulty varies."""

from pathlib import Path

import pandas as pd

from sitesound.corpus.frames import Corpus
from sitesound.dsp.framing import FrameStream
from sitesound.evaluation.experiment import evaluate
from sitesound.evaluation.filtering import filtered
from sitesound.evaluation.scores import mean_interval
from sitesound.evaluation.splits import split_schedule
from sitesound.generate.synthetic import FRAME_RATE, synthetic_spectrogram
from sitesound.methods.cluster_histogram import ClusterHistogram
from sitesound.methods.frame_svm import SvmOnly
from sitesound.pipeline import job
from sitesound.settings import Settings, merged
from sitesound.tables.csv_io import write_frame


def accuracies(settings: Settings) -> dict[str, tuple[float, float, float]]:
    magnitudes, schedule = synthetic_spectrogram(settings["synthetic"])
    table = split_schedule(schedule, settings)
    corpus = Corpus(table, lambda _: FrameStream([magnitudes], FRAME_RATE))
    frames = evaluate(SvmOnly, settings, corpus)
    return {
        "svm_only": mean_interval(frames),
        "svm_filtered": mean_interval(filtered(frames)),
        "cluster_histogram": mean_interval(evaluate(ClusterHistogram, settings, corpus)),
    }


def main(settings: Settings, setting: str, values: list[float], output: Path) -> None:
    rows = [
        (setting, value, method, *interval)
        for value in values
        for method, interval in accuracies(merged(settings, {"synthetic": {setting: value}})).items()
    ]
    write_frame(
        output,
        pd.DataFrame(rows, columns=["setting", "value", "method", "accuracy", "ci_low", "ci_high"]),
        decimals=4,
    )


if __name__ == "__main__":
    job.run(main)
