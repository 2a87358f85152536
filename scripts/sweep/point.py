"""Score the paper's methods on synthetic spectrograms of one difficulty."""

from pathlib import Path

from sitesound.corpus.frames import Corpus
from sitesound.dsp.framing import FrameStream
from sitesound.evaluation.experiment import evaluate
from sitesound.evaluation.filtering import filtered
from sitesound.evaluation.scores import mean_intervals
from sitesound.evaluation.splits import split_schedule
from sitesound.generate.synthetic import FRAME_RATE, synthetic_spectrogram
from sitesound.methods.cluster_histogram import ClusterHistogram
from sitesound.methods.frame_svm import SvmOnly
from sitesound.pipeline import job
from sitesound.settings import Settings, merged
from sitesound.tables.csv_io import write_frame


def main(settings: Settings, setting: str, value: float, output: Path) -> None:
    settings = merged(settings, {"synthetic": {setting: value}})
    magnitudes, schedule = synthetic_spectrogram(settings["synthetic"])
    corpus = Corpus(split_schedule(schedule, settings), lambda _: FrameStream([magnitudes], FRAME_RATE))
    by_frame = evaluate(SvmOnly, settings, corpus)
    predictions = {
        "svm_only": by_frame,
        "svm_filtered": filtered(by_frame),
        "cluster_histogram": evaluate(ClusterHistogram, settings, corpus),
    }
    write_frame(output, mean_intervals(predictions), decimals=4)


if __name__ == "__main__":
    job.run(main)
