"""Which of the recordings that a label table names is a given audio file."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sitesound.inputs.folders import AUDIO_SUFFIXES
from sitesound.inputs.rows import listing
from sitesound.names import name_key

# Labels are often made on a video, or in an ELAN document, that has another name than the audio.
_COMPANION_SUFFIXES = (".eaf", ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".mpg")


class FileKey(NamedTuple):
    """A path as any system may spell it. `parts` are its folders and its stem."""

    parts: tuple[str, ...]
    suffix: str


def is_file_name(text: str) -> bool:
    return text.lower().endswith((*AUDIO_SUFFIXES, *_COMPANION_SUFFIXES))


def is_audio_name(text: str) -> bool:
    return is_file_name(text) and not text.lower().endswith(_COMPANION_SUFFIXES)


def file_key(name: str) -> FileKey:
    stem, suffix = name.rsplit(".", 1) if is_file_name(name) else (name, "")
    parts = stem.replace("\\", "/").split("/")
    return FileKey(tuple(name_key(part) for part in parts if part not in ("", ".", "..")), suffix.lower())


class RecordingNames:
    """Files move and are converted, so the name that shares the longest end of a path is the one meant."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_ending: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for name in names:
            parts = file_key(name).parts
            for first in range(len(parts)):
                self._by_ending[parts[first:]].append(name)

    def find(self, audio: Path) -> str | None:
        """The name that means this file, if any. Raises ValueError if several fit equally well."""
        key = file_key(str(audio))
        for first in range(len(key.parts)):
            ending = key.parts[first:]
            if names := self._by_ending.get(ending):
                # A name with no further folders agrees in full, and the others contradict the path.
                names = [name for name in names if file_key(name).parts == ending] or names
                names = [name for name in names if file_key(name).suffix == key.suffix] or names
                if len(names) > 1:
                    raise ValueError(f"{audio} could be any of {listing(names)}")
                return names[0]
        return None
