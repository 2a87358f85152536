"""Write the tables and the report for the files that `predict` jobs have labelled."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from sitesound.activity.results import write_results
from sitesound.activity.site_settings import SiteSettings
from sitesound.activity.store import Store
from sitesound.errors import InputError
from sitesound.methods.plugins import load_plugins
from sitesound.models.site import SiteModel
from sitesound.pipeline import job
from sitesound.pipeline.applications import SOURCES
from sitesound.settings import Settings


def main(model: Path, parts: list[Path], settings: Settings, notes: dict[str, Any], folder: Path) -> None:
    load_plugins(settings["plugins"])
    files = []
    problems = []
    all_notes = notes["passed_over"]
    for part in parts:
        listed = json.loads(part.read_bytes())
        stored = Store(part.parent).load(key for key, _ in listed["files"])
        if any(key not in stored for key, _ in listed["files"]):
            raise InputError(f"{part}: the labels that it lists are gone; delete it, and run again")
        files += [replace(stored[key], stems=stems) for key, stems in listed["files"]]
        problems += listed["problems"]
        all_notes += listed["notes"]
    if not files:
        raise InputError("\n".join(problems))
    write_results(
        folder, SiteModel.load(model), files, SiteSettings.of(settings), problems, all_notes, sources=SOURCES
    )


if __name__ == "__main__":
    job.run(main)
