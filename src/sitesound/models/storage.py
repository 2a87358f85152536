"""How the models of one machine, or of several, are laid out in a model file."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from sitesound.errors import InputError
from sitesound.methods import METHODS
from sitesound.methods.base import Arrays
from sitesound.models.archive import read_archive, write_archive
from sitesound.models.migration import ONSETS, from_format_1

__all__ = ["ONSETS", "Stored", "read_models", "write_models"]


class Stored(NamedTuple):
    description: dict[str, Any]
    arrays: Arrays


def write_models(path: Path, models: Sequence[Stored]) -> None:
    if len(models) == 1:
        write_archive(path, *models[0])
        return
    arrays = {
        f"machine{number}/{name}": array
        for number, model in enumerate(models)
        for name, array in model.arrays.items()
    }
    write_archive(path, {"machines": [model.description for model in models]}, arrays)


def read_models(path: Path) -> list[Stored]:
    version, description, arrays = read_archive(path)
    if version == 1:
        description, arrays = from_format_1(description, arrays)
    models = [Stored(description, arrays)]
    if "machines" in description:
        models = [
            Stored(own, _under(f"machine{number}/", arrays))
            for number, own in enumerate(description["machines"])
        ]
    for model in models:
        if (method := model.description["method"]) not in METHODS:
            raise InputError(
                f"{path}: its method '{method:.60}' is not built in. If it is your own, name its file with "
                "--plugin, or under plugins in the config; if not, it needs a newer sitesound"
            )
        if "embedding" in model.description["settings"]:
            _find_network(model.description["settings"]["embedding"], path.parent)
    return models


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def _find_network(embedding: dict[str, Any], folder: Path) -> None:
    """A model that moved to another computer has its network beside it."""
    beside = folder / PureWindowsPath(embedding["model"]).name  # This splits at either kind of slash.
    if not Path(embedding["model"]).is_file() and beside.is_file():
        embedding["model"] = str(beside.resolve())
