"""Generate the synthetic spectrogram and its weak labels."""

from pathlib import Path

import numpy as np

from sitesound.files import whole_file, write_csv
from sitesound.generate.synthetic import synthetic_spectrogram
from sitesound.inputs.intervals import Interval
from sitesound.pipeline import job
from sitesound.settings import Settings


def main(settings: Settings, spectrogram: Path, labels: Path) -> None:
    magnitudes, schedule = synthetic_spectrogram(settings["synthetic"])
    with whole_file(spectrogram) as partial:
        np.save(partial, magnitudes)
    write_csv(labels, Interval._fields, schedule)


if __name__ == "__main__":
    job.run(main)
