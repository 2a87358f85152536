"""Which files in a folder are recordings."""

import logging
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

AV_SUFFIXES = (
    *(".m4a", ".aac", ".wma", ".mka"),
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".3gp"),
)
PCM_SUFFIXES = (".wav", ".wave", ".bwf", ".rf64", ".w64", ".aif", ".aiff", ".aifc", ".caf")
AUDIO_SUFFIXES = (*PCM_SUFFIXES, ".flac", ".ogg", ".oga", ".opus", ".mp3", *AV_SUFFIXES)
# These are named but not taken from a folder. Most can be read when they are given by name.
RARE_SUFFIXES = (
    *(".3g2", ".3ga", ".ac3", ".amr", ".ape", ".asf", ".au", ".awb", ".dss", ".ds2", ".dts", ".eac3"),
    *(".flv", ".gsm", ".m4b", ".mp2", ".mpeg", ".mpg", ".mxf", ".ogv", ".pcm", ".snd", ".spx", ".ts"),
    *(".tta", ".vob", ".voc", ".w4v", ".wac", ".wmv", ".wv"),
)
_AUDIO_SIGNATURE = re.compile(
    rb"(RIFF|RF64)....WAVE|FORM....AIF|fLaC|OggS|caff\0|ID3[\2-\4]|....ftyp(M4A|mp4|iso|qt|3g)", re.DOTALL
)
_SYSTEM_FOLDERS = ("__MACOSX", "System Volume Information", "$RECYCLE.BIN")
_HOUSEKEEPING = ("._", ".Trash", ".Spotlight", ".partial-", ".git", ".venv", ".snakemake", ".sitesound")
MAX_NAMED = 20

log = logging.getLogger(__name__)


def is_litter(name: str) -> bool:
    """Hidden files, among them the `._` twins that macOS leaves on an SD card."""
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def audio_files(folder: Path, note: Callable[[str], object] = log.warning) -> list[Path]:
    """The recordings in a folder and below it. `note` is told of the audio that is passed over."""
    recordings: list[Path] = []
    hidden: list[Path] = []
    unusual = []
    for path in sorted(_files(folder, note)):
        is_hidden = any(map(is_litter, path.parts[len(folder.parts) :]))
        if path.suffix.lower() in AUDIO_SUFFIXES:
            (hidden if is_hidden else recordings).append(path)
        elif not is_hidden and _seems_audio(path):
            unusual.append(path)
    for paths, reason in ((hidden, "are hidden"), (unusual, "have an unusual suffix")):
        if paths:
            names = ", ".join(str(path.relative_to(folder)) for path in paths[:MAX_NAMED])
            others = f" and {len(paths) - MAX_NAMED} more" if len(paths) > MAX_NAMED else ""
            note(f"{folder}: passed over audio files that {reason}; name them to use them: {names}{others}")
    return recordings


def _seems_audio(path: Path) -> bool:
    if path.suffix.lower() in RARE_SUFFIXES:
        return True
    if path.is_file():  # Opening a pipe would wait for ever.
        with suppress(OSError), path.open("rb") as file:
            return bool(_AUDIO_SIGNATURE.match(file.read(12)))
    return False


def _holds_no_recording(name: str) -> bool:
    """What a system or a tool keeps for itself, which is not worth a look or a note."""
    return name.startswith(_HOUSEKEEPING) or name in _SYSTEM_FOLDERS


def _files(root: Path, note: Callable[[str], object]) -> Iterator[Path]:
    """Every file below `root`. Links to folders are followed, and no folder is entered twice."""
    above = set(root.resolve().parents)
    entered = set()
    pending = deque([root])
    while pending:
        folder = pending.popleft()
        if (real := folder.resolve()) in above:
            note(f"{folder}: links to a folder above {root}, so it is not followed")
            continue
        if real in entered:
            continue
        entered.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            note(f"{folder}: passed over, because it cannot be listed: {error.strerror}")
            continue
        for entry in entries:
            path = folder / entry.name
            if _holds_no_recording(entry.name):
                continue
            if entry.is_symlink() and not path.exists() and path.suffix.lower() not in AUDIO_SUFFIXES:
                note(f"{path}: passed over, because it links to something that is not there")
            elif not path.is_dir():
                yield path
            elif entry.is_symlink() or is_litter(entry.name):
                pending.append(path)  # Last, so that a folder with two names is found under its plain one.
            else:
                pending.appendleft(path)
