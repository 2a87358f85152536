"""Write a command's results into a folder that may hold the user's own files."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from sitesound.ownership import free_path, owned_file


def write_owned(
    folder: Path, sources: Collection[str], writers: Mapping[str, Callable[[Path], object]]
) -> list[Path]:
    """Each file goes under its name, or beside a file of that name that may not be replaced."""
    paths = [free_path(folder / name, sources) for name in writers]
    for path, write in zip(paths, writers.values(), strict=True):
        with owned_file(path, sources) as partial:
            write(partial)
    return paths
