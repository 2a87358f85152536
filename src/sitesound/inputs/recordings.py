"""The recordings that a list of files and folders stands for, each with a stem of its own."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from sitesound.inputs.clock.stamp import Stamp
from sitesound.inputs.folders import audio_files
from sitesound.names import name_key

MAX_STEM_BYTES = 200
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")

log = logging.getLogger(__name__)


def gather(
    inputs: Iterable[Path], note: Callable[[str], object] = log.warning
) -> tuple[dict[str, Path], list[str]]:
    """The files by stem, and a problem for each folder with no audio. A file given twice counts once.

    `note` is told of the audio that is passed over.
    """
    files: dict[str, Path] = {}
    problems = []
    for given in inputs:
        found = audio_files(given, note) if given.is_dir() else [given]
        if not found:
            problems.append(f"{given}: this folder holds no audio files")
        for path in found:
            files.setdefault(os.path.realpath(path), path)  # Path.resolve would raise on a loop of links.
    return _by_stem(list(files.values())), problems


def gather_with_starts(
    inputs: Iterable[Path], note: Callable[[str], object] = log.warning
) -> tuple[dict[str, Path], dict[Path, Stamp], list[str]]:
    """Like `gather`, but a sheet stands for the files that it lists, and gives their starts."""
    paths = []
    starts: dict[str, Stamp] = {}
    for given in inputs:
        if given.suffix.lower() in SHEET_SUFFIXES:
            from sitesound.inputs.start_sheet import read_starts

            listed = read_starts(given)
            paths += list(listed)
            starts |= {os.path.realpath(path): stamp for path, stamp in listed.items() if stamp}
        else:
            paths.append(given)
    files, problems = gather(paths, note)
    found = ((path, starts.get(os.path.realpath(path))) for path in files.values() if starts)
    return files, {path: stamp for path, stamp in found if stamp}, problems


def _by_stem(paths: list[Path]) -> dict[str, Path]:
    """Where stems clash, even only in case, the folder, the suffix or a number tells them apart."""
    uses = Counter(name_key(path.stem) for path in paths)
    folders = defaultdict(set)
    for path in paths:
        folders[name_key(path.stem)].add(path.absolute().parent)
    taken = set(uses)
    last_number: dict[str, int] = defaultdict(lambda: 1)
    by_stem = {}
    for path in paths:
        key = name_key(path.stem)
        if uses[key] == 1:
            stem = path.stem
        elif len(folders[key]) == 1:
            stem = f"{path.stem}_{path.suffix[1:]}"
        else:
            stem = f"{path.absolute().parent.name}_{path.stem}"
        base = stem = stem.encode(errors="replace")[:MAX_STEM_BYTES].decode(errors="ignore")
        keeps_own_stem = uses[key] == 1 and stem == path.stem
        while not keeps_own_stem and name_key(stem) in taken:
            last_number[name_key(base)] += 1
            stem = f"{base}_{last_number[name_key(base)]}"
        taken.add(name_key(stem))
        by_stem[stem] = path
    return by_stem
