"""A first look at each file: which recording it is, when it began and how long it lasts."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sitesound.inputs.audio import AudioFile
from sitesound.inputs.clock.stamp import Stamp
from sitesound.inputs.clock.starts import OPTION, Zones, epoch_seconds, iso_text, own_stamp
from sitesound.ownership import source_id

SAME_START_S = 60  # A start that was noted by hand is not expected to agree better with the recorder's.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Clip:
    """One audio file."""

    path: Path
    source: str  # Its `source_id`.
    stamp: Stamp | None
    # These two are 0 where there is no clock. Such a file is never joined, and opening it may be slow.
    rate: int = 0
    duration_s: float = 0


def survey(path: Path, given: Stamp | None, *, needs_length: bool) -> Clip:
    """`given` is the start that a sheet gives."""
    if not path.is_file():
        AudioFile(path)  # It says what is wrong.
    stamp = own_stamp(path) or given
    clip = Clip(path, source_id(path), stamp)
    if not (stamp or needs_length):
        return clip
    audio = AudioFile(path, 1, quiet=True)  # With a channel named, no time goes on choosing one.
    return replace(clip, rate=audio.rate, duration_s=audio.duration_s)


def started_at(
    clips: Mapping[Path, Clip], start: datetime, zones: Zones, order: Sequence[Path]
) -> dict[Path, Clip]:
    """The files that have no start, laid end to end from `start`. `order` includes any that failed."""
    time = zones.zoned(Stamp(start, OPTION))
    started = {}
    elapsed = timedelta()
    for path in order:
        if path not in clips:
            log.warning(f"{path}: its length is not known, so {OPTION} cannot place the files after it")
            break
        if (clip := clips.get(path)) and not clip.stamp:
            # Counting in UTC stays right across a change of daylight saving.
            own = (time.astimezone(UTC) + elapsed).astimezone(time.tzinfo) if time.tzinfo else time + elapsed
            started[path] = replace(clip, stamp=Stamp(own, OPTION))
            elapsed += timedelta(seconds=clip.duration_s)
    if not started and all(clip.stamp for clip in clips.values()):
        log.warning(f"{OPTION} is not used, because every file has a start of its own")
    elif len(started) > 1:
        log.warning(f"the {len(started)} files with no start of their own are laid end to end from {OPTION}")
    return started


def continued_takes(clips: Mapping[Path, Clip]) -> dict[Path, Clip]:
    """The later files of takes that a recorder split, and stamped all with the take's start.

    Their timecodes, which run on from file to file, give the true starts.
    """
    takes: dict[tuple[object, ...], list[tuple[Stamp, Path]]] = defaultdict(list)
    for path, clip in clips.items():
        if clip.stamp:
            takes[clip.path.parent, clip.stamp.recorder, clip.stamp.time].append((clip.stamp, path))
    continued = {}
    for take in takes.values():
        first_s = min(stamp.timecode_s for stamp, _ in take)
        for stamp, path in take:
            if stamp.timecode_s > first_s:
                time = stamp.time + timedelta(seconds=stamp.timecode_s - first_s)
                continued[path] = replace(clips[path], stamp=stamp._replace(time=time))
    return continued


def overruled(clips: Mapping[Path, Clip], given: Mapping[Path, Stamp], zones: Zones) -> list[str]:
    """Notes on the sheet's starts that differ from the files' own."""
    return [
        f"{path}: {own.source} gives the start {iso_text(own.time)}, so the sheet's is not used"
        for path, stamp in given.items()
        if path in clips
        and (own := clips[path].stamp)
        and abs(epoch_seconds(zones.zoned(own)) - epoch_seconds(zones.zoned(stamp))) > SAME_START_S
    ]
