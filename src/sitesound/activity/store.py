"""What a results folder remembers of each file, so that a later call need not label it again."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sitesound.activity.survey import Clip
from sitesound.files import write_text
from sitesound.inputs.clock.stamp import Stamp
from sitesound.models.timeline import Span, Timeline
from sitesound.ownership import RECEIPTS

VERSION = 1


class Strip(NamedTuple):
    """Up to an hour of the report's detail."""

    start_s: float
    length_s: float
    picture: str  # A spectrogram, as a data address.
    bands: dict[str, dict[str, str]]  # For each machine and label, an SVG path.


@dataclass
class Labelled:
    """All that is kept of one file. The dictionaries are by machine."""

    clip: Clip
    labeller: str  # Its key.
    timelines: dict[str, Timeline]  # Condensed.
    doubts: dict[str, list[Span]]
    notes: list[str]
    caveat: str | None
    pictured: bool  # Whether strips were drawn of it. The first file of each part holds them.
    stems: dict[str, str] = field(default_factory=dict)  # What its outputs are called.
    strips_path: Path | None = None

    def strips(self) -> list[Strip]:
        try:
            return (
                [Strip(*row) for row in json.loads(self.strips_path.read_bytes())] if self.strips_path else []
            )
        except (OSError, ValueError, TypeError):
            return []


def clip_key(clip: Clip) -> str:
    """It stays the same when the file is copied to another disk."""
    identity = f"{clip.source} {clip.stamp and clip.stamp.time.isoformat()} {clip.path.name}"
    return hashlib.sha256(os.fsencode(identity)).hexdigest()[:24]


class Store:
    """A small JSON file for each audio file. One that is lost or damaged is only labelled again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / RECEIPTS / "labelled"

    def keys(self) -> set[str]:
        return {path.stem for path in self.folder.glob("[!.]*.json")}

    def load(self, keys: Iterable[str]) -> dict[str, Labelled]:
        found = {}
        for key in keys:
            try:
                found[key] = _decoded(json.loads((self.folder / f"{key}.json").read_bytes()))
            except (OSError, ValueError, TypeError, LookupError, AttributeError):
                continue
            found[key].strips_path = self.folder / f"{key}.strips"
        return found

    def save(self, labelled: Labelled, strips: list[Strip] | None = None) -> None:
        """Without `strips`, any that it has are kept."""
        key = clip_key(labelled.clip)
        labelled.strips_path = self.folder / f"{key}.strips"
        if strips:
            write_text(labelled.strips_path, json.dumps(strips))
        elif strips is not None:
            labelled.strips_path.unlink(missing_ok=True)
        write_text(self.folder / f"{key}.json", json.dumps(_encoded(labelled)))

    def forget(self, key: str) -> None:
        for suffix in (".json", ".strips"):
            (self.folder / f"{key}{suffix}").unlink(missing_ok=True)


def _encoded(labelled: Labelled) -> dict[str, Any]:
    clip = labelled.clip
    stamp = clip.stamp and [clip.stamp.time.isoformat(), *clip.stamp[1:]]
    timelines = {
        machine: {
            name: value.tolist() if isinstance(value, np.ndarray) else value
            for name, value in vars(own).items()
        }
        for machine, own in labelled.timelines.items()
    }
    return vars(labelled) | {
        "version": VERSION,
        "clip": vars(clip) | {"path": str(clip.path.absolute()), "stamp": stamp},
        "timelines": timelines,
        "strips_path": None,
    }


def _decoded(fields: dict[str, Any]) -> Labelled:
    if fields.pop("version") != VERSION:
        raise ValueError("another version wrote it")
    clip = fields["clip"]
    stamp = None
    if clip["stamp"]:
        time, *rest = clip["stamp"]
        stamp = Stamp(datetime.fromisoformat(time), *rest)
    fields["clip"] = Clip(**clip | {"path": Path(clip["path"]), "stamp": stamp})
    for machine, own in fields["timelines"].items():
        arrays = {name: np.array(own[name]) for name in ("edges_s", "activity", "confidence")}
        fields["timelines"][machine] = Timeline(**own | arrays)
        fields["doubts"][machine] = [Span(*row) for row in fields["doubts"][machine]]
    return Labelled(**fields)
