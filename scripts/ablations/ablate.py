"""Score one machine as one setting varies."""

from pathlib import Path
from typing import Any

from sitesound.evaluation.ablations import ablate
from sitesound.files import write_csv
from sitesound.inputs.sheet import read_sheet
from sitesound.pipeline import job
from sitesound.settings import Settings


def main(
    settings: Settings, sheet: Path, machine: str, setting: str, values: dict[str, list[Any]], output: Path
) -> None:
    results = ablate(read_sheet(sheet).machines()[machine], setting, values[setting], settings)
    rows = [(machine, setting, *result) for result in results]
    write_csv(output, ["machine", "setting", "value", "method", "accuracy"], rows)


if __name__ == "__main__":
    job.run(main)
