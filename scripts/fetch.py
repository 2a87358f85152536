"""Fetch a public data set."""

from pathlib import Path
from typing import Any

from sitesound.pipeline import job
from sitesound.pipeline.fetch import fetch


def main(settings: dict[str, Any], folder: Path) -> None:
    fetch(**settings["fetch"], destination=folder)


if __name__ == "__main__":
    job.run(main)
