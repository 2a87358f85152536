"""Answer suggested spans and random ones from the true labels of one task, and score the models."""

import tempfile
import zlib
from pathlib import Path

import numpy as np

from sitesound.files import write_csv
from sitesound.generate.site_days import site_days
from sitesound.labelling.experiment import DAYS, Experiment
from sitesound.methods.foreground.spectra import FULL_BAND_RATE_HZ
from sitesound.pipeline import job
from sitesound.settings import Settings


def main(settings: Settings, machine: str, repository: Path, output: Path) -> None:
    own = settings["site_days"]
    rng = np.random.default_rng([own["seed"], zlib.crc32(machine.encode())])
    task = own["tasks"][machine]
    days = list(
        site_days(
            repository, **task, background=own["background"], rng=rng, names=DAYS, rate=FULL_BAND_RATE_HZ
        )
    )
    with tempfile.TemporaryDirectory() as scratch:
        rows = [(machine, *result) for result in Experiment(days, Path(scratch), settings).results()]
    write_csv(output, ["machine", "case", "choice", "minutes", "accuracy"], rows)


if __name__ == "__main__":
    job.run(main)
