"""Fetch a git repository's files at one commit."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from sitesound.errors import InputError

ADVICE = (
    "Check the network and that git is installed. Or get the repository by other means, and add "
    "--config 'fetch={source: FOLDER}'."
)


def plain_folder(source: str) -> Path | None:
    """The folder that `source` names, unless it is a repository or an address."""
    local = Path(source).expanduser()
    is_repository = (local / ".git").exists() or (local / "HEAD").is_file()
    return local if local.is_dir() and not is_repository else None


def fetch(source: str, commit: str, destination: Path) -> None:
    """`source` is an address or a local clone, or else a plain folder, which is taken as it is."""
    local = Path(source).expanduser()
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=destination.parent) as scratch:
        tree = Path(scratch) / "tree"
        if plain_folder(source):
            if destination.resolve().is_relative_to(local.resolve()):
                raise InputError(f"{source}: holds the results folder, so it cannot be copied there")
            for path in (path for path in local.rglob("*") if path.is_file()):
                (copy := tree / path.relative_to(local)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
            tree.mkdir(exist_ok=True)
        else:
            tree.mkdir()
            _check_out(str(local.resolve()) if local.exists() else source, commit, tree)
        tree.rename(destination)


def _check_out(source: str, commit: str, tree: Path) -> None:
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}  # A mistyped address asks for a password.
    for step in (["init"], ["fetch", "--depth=1", "--", source, commit], ["checkout", "--detach", commit]):
        try:
            subprocess.run(
                ["git", *step], cwd=tree, env=environment, check=True, capture_output=True, text=True
            )
        except (OSError, subprocess.CalledProcessError) as error:
            cause = (getattr(error, "stderr", "") or str(error)).strip().splitlines()[0]
            raise InputError(f"could not fetch commit {commit} of {source}: {cause}\n{ADVICE}") from error
    shutil.rmtree(tree / ".git")
