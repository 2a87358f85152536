"""Where the package and its workflow are."""

from os import PathLike
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

Location = str | PathLike[str]


def workflow_root() -> Path:
    """The folder of the Snakefile: inside the package in a wheel, and above it in a checkout."""
    return PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
