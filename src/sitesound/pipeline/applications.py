"""The trained models of a run, and the recordings that each is to label."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sitesound.errors import InputError
from sitesound.inputs.recordings import gather
from sitesound.names import slug
from sitesound.pipeline.plan import declared


class Application(NamedTuple):
    model: str
    audio: str
    stem: str
    inputs: list[str]
    times: str


def plan_applications(settings: Mapping[str, Any]) -> dict[str, dict[str, Application]]:
    """For each entry of `apply`, by its slug, the recordings to label by theirs."""
    planned = {}
    for name, entry in settings["apply"].items():
        files, problems = gather(map(Path, entry["audio"]))
        wanted = (Path(entry["model"]), *files.values())
        if problems := problems + [f"{path}: no such file" for path in wanted if not path.is_file()]:
            raise InputError("\n".join(problems))
        planned[slug(name)] = {
            slug(stem): Application(entry["model"], str(path), stem, *declared([wanted[0], path]))
            for stem, path in files.items()
        }
    return planned


def applied_files(planned: Mapping[str, Mapping[str, Application]]) -> list[str]:
    """Every model and recording, for the record of the run."""
    return [path for own in planned.values() for entry in own.values() for path in (entry.model, entry.audio)]
