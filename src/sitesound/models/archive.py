"""The model file: a ZIP archive of model.json and .npy arrays, with no pickle in it."""

import hashlib
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from sitesound.errors import InputError
from sitesound.files import whole_file
from sitesound.methods.base import Arrays

FORMAT = "sitesound model"
FORMAT_VERSION = 2
DESCRIPTION = "model.json"
MAX_UNPACKED_BYTES = 10**9


def _checksum(description: dict[str, Any], members: dict[str, bytes]) -> str:
    parts = {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
    return hashlib.sha256(json.dumps([description, parts], sort_keys=True).encode()).hexdigest()


def refuse_other_file(path: Path) -> None:
    """A model may replace a model, but a slip must not replace a sheet or a recording."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file for the model")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if DESCRIPTION.encode() not in file.read(64):  # The first member's name, even in a damaged model.
                raise InputError(f"{path}: exists and is not a model, so it is not overwritten")


def write_archive(path: Path, description: dict[str, Any], arrays: Arrays) -> None:
    refuse_other_file(path)
    members = {}
    for name, array in arrays.items():
        np.save(stream := io.BytesIO(), array, allow_pickle=False)
        members[f"{name}.npy"] = stream.getvalue()
    header = {"format": FORMAT, "format_version": FORMAT_VERSION, "sha256": _checksum(description, members)}
    members = {DESCRIPTION: json.dumps(header | description, indent=1).encode()} | members
    with whole_file(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, data in members.items():
            # A ZipInfo has a fixed date, so that the same model is the same file.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def read_archive(path: Path) -> tuple[int, dict[str, Any], Arrays]:
    """The format version, the description and the arrays."""
    foreign = InputError(f"{path}: is not a sitesound model; `sitesound train` makes one")
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise foreign
        try:
            archive = zipfile.ZipFile(file)
            if DESCRIPTION not in archive.namelist():
                raise foreign
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes")
            description = json.loads(archive.read(DESCRIPTION))
            if not isinstance(description, dict) or description.pop("format", None) != FORMAT:
                raise foreign
            if (version := description.pop("format_version")) > FORMAT_VERSION:
                raise InputError(
                    f"{path}: has the newer format version {version}, and this sitesound reads up to "
                    f"{FORMAT_VERSION}; upgrade sitesound"
                )
            members = {name: archive.read(name) for name in archive.namelist() if name != DESCRIPTION}
            if description.pop("sha256") != _checksum(description, members):
                raise ValueError("its checksum does not match")
            return (
                version,
                description,
                {
                    name.removesuffix(".npy"): np.load(io.BytesIO(data), allow_pickle=False)
                    for name, data in members.items()
                },
            )
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            RuntimeError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            raise InputError(f"{path}: this model is damaged ({error}); copy or train it again") from error
