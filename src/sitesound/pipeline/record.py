"""run.json: the settings, code, packages and inputs behind a folder of results."""

import json
import platform
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from sitesound.files import file_sha256, write_text
from sitesound.paths import workflow_root
from sitesound.settings import Settings


def _commit() -> str | None:
    """That of the checkout, marked if it has changes, or the one that pip installed. A wheel has none."""
    with suppress(OSError, subprocess.CalledProcessError):
        if (workflow_root() / ".git").exists():
            describe = ["git", "describe", "--always", "--abbrev=40", "--dirty", "--exclude=*"]
            return subprocess.check_output(describe, cwd=workflow_root(), text=True).strip()
    origin = json.loads(metadata.distribution("sitesound").read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id")


def _checksums(inputs: Iterable[str], earlier: Mapping[str, Any]) -> dict[str, Any]:
    """A file whose size and time are as the last record has them is not read again."""
    checksums = {}
    for name in sorted(set(inputs)):
        with suppress(OSError):  # The job that needs a missing file says so.
            stat = Path(name).stat()
            entry = earlier.get(name, {})
            stamp = {"bytes": stat.st_size, "changed_ns": max(stat.st_mtime_ns, stat.st_ctime_ns)}
            unchanged = stamp.items() <= entry.items()
            checksums[name] = stamp | {"sha256": entry["sha256"] if unchanged else file_sha256(Path(name))}
    return checksums


def write_record(path: Path, status: str, settings: Settings, inputs: Iterable[str]) -> None:
    earlier = {}
    with suppress(OSError, ValueError, KeyError):
        earlier = json.loads(path.read_bytes())["inputs"]
    record = {
        "status": status,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "commit": _commit(),
        "python": platform.python_version(),
        "packages": dict(
            sorted((package.name, package.version) for package in metadata.distributions() if package.name)
        ),
        "config": settings,
        "inputs": _checksums(inputs, earlier),
    }
    write_text(path, json.dumps(record, indent=1) + "\n")
