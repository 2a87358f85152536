"""Compare each pair of methods, and keep the scores by seed and by stretch."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from sitesound.evaluation.comparison import method_comparisons
from sitesound.evaluation.stretches import seed_scores
from sitesound.files import write_text
from sitesound.pipeline import job
from sitesound.tables.csv_io import read_frame, write_frame


def main(
    settings: dict[str, Any],
    parts: list[Path],
    overall: Path,
    by_machine: Path,
    by_seed: Path,
    stretches: Path,
    record: Path,
) -> None:
    scores = pd.concat(map(read_frame, parts), ignore_index=True)
    over_all_machines, on_each_machine = method_comparisons(scores)
    write_frame(overall, over_all_machines, decimals=None)
    write_frame(by_machine, on_each_machine, decimals=None)
    write_frame(by_seed, seed_scores(scores, ["origin", "machine", "method"]), decimals=4)
    write_frame(stretches, scores)
    write_text(record, json.dumps(settings, indent=1) + "\n")


if __name__ == "__main__":
    job.run(main)
