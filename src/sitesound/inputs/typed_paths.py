"""The files that paths typed on Windows or macOS mean, where case and accent forms do not matter."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from sitesound.names import name_key


class Locator:
    """Finds paths from one folder, and lists each folder at most once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def locate(self, typed: str) -> Path:
        """The path, which need not exist. Raises ValueError if the system cannot look for it."""
        try:
            with suppress(OSError):  # A long path with backslashes is too long only as one name.
                if _exists(self.folder / typed):
                    return self.folder / typed
            return self._spelt_as_stored(typed)
        except OSError as error:
            raise ValueError(f"the path '{typed:.60}' cannot be used: {error.strerror}") from None

    def _spelt_as_stored(self, typed: str) -> Path:
        path = self.folder
        for part in Path(typed.replace("\\", "/")).parts:
            if not _exists(path / part) and path.is_dir():
                alike = self._listing(path).get(name_key(part), [])
                part = alike[0] if len(alike) == 1 else part
            path /= part
        return path

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            self._listings[folder] = defaultdict(list)
            for entry in folder.iterdir():
                self._listings[folder][name_key(entry.name)].append(entry.name)
        return self._listings[folder]


def _exists(path: Path) -> bool:
    """Unlike Path.exists, this raises for a name that is too long in every version of Python."""
    with suppress(FileNotFoundError, NotADirectoryError):
        path.stat()
        return True
    return False
