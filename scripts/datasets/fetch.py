"""Fetch a public data set."""

from pathlib import Path

from sitesound.pipeline import job
from sitesound.pipeline.fetch import fetch


def main(source: str, commit: str, folder: Path) -> None:
    fetch(source, commit, folder)


if __name__ == "__main__":
    job.run(main)
