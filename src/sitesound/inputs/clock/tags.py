"""Start times in metadata: GUANO, AudioMoth's comment, Broadcast WAV and a video's tags."""

import re
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import soundfile as sf

from sitesound.errors import InputError
from sitesound.inputs.clock.stamp import FIRST_YEAR, LAST_YEAR, Stamp
from sitesound.inputs.clock.zones import parse_zone
from sitesound.inputs.decoders.ffmpeg import container_tags
from sitesound.inputs.decoders.sndfile import native_name
from sitesound.inputs.decoders.unfinished import wav_chunks
from sitesound.inputs.folders import AV_SUFFIXES

_AUDIOMOTH = re.compile(r"Recorded at (\S+ \d\d/\d\d/\d{4}) (?:\((UTC[^)]*)\) )?by (AudioMoth \w+)")
# Tags of the moment of shooting, with the local zone. Unlike creation_time, they survive an export.
_SHOOTING_TAGS = ("com.apple.quicktime.creationdate", "date")


def tag_stamp(path: Path) -> Stamp | None:
    """The first time in the metadata that a set clock can have given. Damaged metadata counts as none."""
    for read in _readers(path):
        with suppress(ValueError, OverflowError, struct.error):
            if (stamp := read()) and FIRST_YEAR <= stamp.time.year <= LAST_YEAR:
                return stamp
    return None


def _readers(path: Path) -> Iterator[Callable[[], Stamp | None]]:
    """Those that state a zone come first."""
    if path.suffix.lower() in AV_SUFFIXES:
        yield lambda: _video(path)
        return
    # The libraries' own walks through a file fail on the unfinished header that a flat battery leaves.
    chunks = wav_chunks(path, (b"fmt ", b"bext", b"guan"))
    if b"guan" in chunks:
        yield lambda: _guano(chunks[b"guan"])
    yield lambda: _audiomoth(path)
    if b"bext" in chunks:
        rate = int.from_bytes(chunks.get(b"fmt ", b"")[4:8], "little")
        yield lambda: _broadcast(chunks[b"bext"], rate)


def _guano(chunk: bytes) -> Stamp | None:
    from guano import GuanoFile

    fields = GuanoFile.from_string(chunk.decode(errors="replace").strip("\0"), strict=False)
    if not isinstance(time := fields.get("Timestamp"), datetime):
        return None
    if (offset := time.utcoffset()) is not None:
        time = time.replace(tzinfo=timezone(offset))  # The package's own zones cannot go between processes.
    return Stamp(time, "GUANO metadata", fields.get("Serial", ""))


def _audiomoth(path: Path) -> Stamp | None:
    try:
        with sf.SoundFile(native_name(path)) as file:
            found = _AUDIOMOTH.search(file.comment)
    except (sf.LibsndfileError, TypeError):
        return None
    if not found:
        return None
    time = datetime.strptime(found[1], "%H:%M:%S.%f %d/%m/%Y" if "." in found[1] else "%H:%M:%S %d/%m/%Y")
    return Stamp(time.replace(tzinfo=parse_zone(found[2] or "UTC")), "AudioMoth's comment", found[3])


def _broadcast(chunk: bytes, rate: int) -> Stamp | None:
    from wavinfo.wave_bext_reader import WavBextReader

    bext = WavBextReader(chunk, "latin_1")
    # The standard allows any of several separators.
    written = " ".join(re.findall(r"\d+", f"{bext.originator_date} {bext.originator_time}"))
    if not re.fullmatch(r"\d{4}( \d\d?){5}", written):
        return None
    time = datetime.strptime(written, "%Y %m %d %H %M %S")
    return Stamp(time, "Broadcast WAV metadata", bext.originator, bext.time_reference / rate if rate else 0)


def _video(path: Path) -> Stamp | None:
    try:
        tags, duration_s = container_tags(path)
    except (ImportError, InputError):  # Opening the audio will say what is wrong.
        return None
    source = "the video's tag"
    recorder = tags.get("com.apple.quicktime.model", "")
    for name in _SHOOTING_TAGS:
        if ":" in tags.get(name, ""):
            return Stamp(datetime.fromisoformat(tags[name]), source, recorder)
    if ":" not in tags.get("creation_time", ""):
        return None
    time = datetime.fromisoformat(tags["creation_time"])
    if "com.android.version" in tags:  # Android stamps a video as it closes the file.
        time -= timedelta(seconds=round(duration_s))
    return Stamp(time if time.tzinfo else time.replace(tzinfo=UTC), source, recorder)
