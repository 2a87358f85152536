"""Which files in a folder are recordings."""

from pathlib import Path

AV_SUFFIXES = (
    ".m4a",
    ".aac",
    ".wma",
    ".mp4",
    ".m4v",
    ".mov",
    ".mkv",
    ".webm",
    ".avi",
    ".mts",
    ".m2ts",
    ".3gp",
)
PCM_SUFFIXES = (".wav", ".wave", ".bwf", ".rf64", ".w64", ".aif", ".aiff", ".aifc", ".caf")
AUDIO_SUFFIXES = (*PCM_SUFFIXES, ".flac", ".ogg", ".oga", ".opus", ".mp3", *AV_SUFFIXES)


def is_litter(name: str) -> bool:
    """Hidden files, among them the `._` twins that macOS leaves on an SD card."""
    return name.startswith(".") or name in ("__MACOSX", "System Volume Information", "$RECYCLE.BIN")


def audio_files(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in AUDIO_SUFFIXES
        and not path.is_dir()
        and not any(map(is_litter, path.relative_to(folder).parts))
    )
