"""Score one machine as one setting varies."""

from pathlib import Path
from typing import Any

from sitesound.evaluation.ablations import ablate
from sitesound.files import write_csv
from sitesound.inputs.sheet import read_sheet
from sitesound.pipeline import job


def main(settings: dict[str, Any], sheet: Path, machine: str, setting: str, output: Path) -> None:
    results = ablate(read_sheet(sheet).machines()[machine], setting, settings["values"], settings)
    rows = [(machine, setting, *result) for result in results]
    write_csv(output, ["machine", "setting", "value", "method", "accuracy"], rows)


if __name__ == "__main__":
    job.run(main)
