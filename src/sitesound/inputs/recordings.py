"""The recordings that a list of files and folders stands for, each with a stem of its own."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from sitesound.inputs.folders import audio_files
from sitesound.names import name_key

MAX_STEM_BYTES = 200


def gather(inputs: Iterable[Path]) -> tuple[dict[str, Path], list[str]]:
    """The files by stem, and a problem for each folder with no audio. A file given twice counts once."""
    files: dict[Path, Path] = {}
    problems = []
    for given in inputs:
        found = audio_files(given) if given.is_dir() else [given]
        if not found:
            problems.append(f"{given}: this folder holds no audio files")
        for path in found:
            files.setdefault(path.resolve(), path)
    return _by_stem(list(files.values())), problems


def _by_stem(paths: list[Path]) -> dict[str, Path]:
    """Where stems clash, even only in case, the folder, the suffix or a number tells them apart."""
    uses = Counter(name_key(path.stem) for path in paths)
    taken, by_stem = set(uses), {}
    for path in paths:
        stem = path.stem
        if uses[name_key(stem)] > 1:
            twins = [other for other in paths if name_key(other.stem) == name_key(path.stem)]
            one_folder = len({other.absolute().parent for other in twins}) == 1
            stem = f"{stem}_{path.suffix[1:]}" if one_folder else f"{path.absolute().parent.name}_{stem}"
        base = stem = stem.encode(errors="replace")[:MAX_STEM_BYTES].decode(errors="ignore")
        number = 1
        while stem != path.stem and name_key(stem) in taken:
            stem = f"{base}_{(number := number + 1)}"
        taken.add(name_key(stem))
        by_stem[stem] = path
    return by_stem
