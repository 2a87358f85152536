"""Ways to decode a file into blocks of shape (samples, channels): libsndfile, raw samples, and FFmpeg."""

import io
import logging
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soundfile as sf

from sitesound.errors import InputError
from sitesound.inputs.folders import AV_SUFFIXES
from sitesound.inputs.unfinished import Extent, sample_extent
from sitesound.sound import BLOCK_SAMPLES

INSTALL_AV = 'install the av extra with `pip install ".[av]"` in the sitesound checkout, or convert it to WAV'
_SAMPLE_BYTES = {"PCM_U8": 1, "PCM_S8": 1, "PCM_16": 2, "PCM_24": 3, "PCM_32": 4, "FLOAT": 4, "DOUBLE": 8}
# Playlists are left out, because they would make FFmpeg open other files and addresses.
_AV_OPTIONS = {"format_whitelist": "mov,matroska,avi,mpegts,aac,asf,mp3,ogg", "protocol_whitelist": "file"}
_TAG_BYTES = 2**13

log = logging.getLogger(__name__)


class Decoder(NamedTuple):
    rate: int
    channels: int
    n_samples: int
    blocks: Callable[[], Iterator[np.ndarray]]
    exact: bool = True  # False where the header only estimates n_samples, or gives 0.
    integer: bool = False  # Integer samples cannot be NaN.


class StoppedEarly(Exception):
    """libsndfile stopped where the header told it to, with audio left in the file."""


class _Sequential(sf.SoundFile):
    def seekable(self) -> bool:
        # soundfile seeks after every read of a seekable file, which empties an MP3's bit reservoir.
        return False


def open_decoder(path: Path) -> Decoder:
    with path.open("rb") as file:
        is_mp4 = file.read(8)[4:] == b"ftyp"
    try:
        info = sf.info(os.fsencode(path))
    except (sf.LibsndfileError, TypeError) as error:  # A TypeError is a headerless .raw file.
        if is_mp4 or path.suffix.lower() in AV_SUFFIXES:
            return open_with_av(path, "this format needs FFmpeg")
        cause = str(getattr(error, "error_string", error))
        if "does not exist" in cause:  # libsndfile's words for an MP3 with no frames.
            cause = "it holds no MP3 frames"
        raise InputError(f"{path}: cannot be read as audio: {cause}") from error
    extent = sample_extent(path)
    if extent and extent.actual_bytes > extent.declared_bytes:
        return _recovered(path, info, extent)
    if extent and 0 < extent.actual_bytes < extent.declared_bytes:
        log.warning(
            f"{path}: is shorter than its header says; using the {info.duration:.1f} s that are there"
        )
    lossy = info.format in ("MP3", "OGG")
    blocks = partial(_sndfile_blocks, path, lossy=lossy)
    return Decoder(
        info.samplerate, info.channels, info.frames, blocks, not lossy, info.subtype.startswith("PCM")
    )


def _sndfile_blocks(path: Path, *, lossy: bool) -> Iterator[np.ndarray]:
    try:
        with path.open("rb", buffering=0) as raw, _Sequential(raw.fileno(), closefd=False) as file:
            # NumPy turns 16-bit samples into floats faster than libsndfile does.
            dtype = "int16" if file.subtype == "PCM_16" else "float32"
            while len(block := file.read(BLOCK_SAMPLES, dtype, always_2d=True)):
                yield block * np.float32(2**-15) if dtype == "int16" else block
            if lossy and path.stat().st_size - raw.tell() > _TAG_BYTES:
                raise StoppedEarly
    except sf.LibsndfileError as error:
        raise InputError(f"{path}: is damaged ({error.error_string}); {repair_hint(path)}") from error


def repair_hint(path: Path) -> str:
    return f"copy it again, or repair it with `ffmpeg -i FILE{path.suffix} repaired.wav`"


def _recovered(path: Path, info: Any, extent: Extent) -> Decoder:
    if info.subtype not in _SAMPLE_BYTES:
        raise InputError(f"{path}: holds more audio than its header says; {repair_hint(path)}")
    frame_bytes = _SAMPLE_BYTES[info.subtype] * info.channels
    n_samples = extent.actual_bytes // frame_bytes
    endian = info.endian if info.endian != "FILE" else "BIG" if info.format == "AIFF" else "LITTLE"
    layout = {
        "samplerate": info.samplerate,
        "channels": info.channels,
        "subtype": info.subtype,
        "endian": endian,
    }

    def blocks() -> Iterator[np.ndarray]:
        with path.open("rb") as file:
            file.seek(extent.offset)
            for first in range(0, n_samples, BLOCK_SAMPLES):
                data = io.BytesIO(file.read(min(BLOCK_SAMPLES, n_samples - first) * frame_bytes))
                yield sf.read(data, dtype="float32", always_2d=True, format="RAW", **layout)[0]

    listed_s, found_s = extent.declared_bytes / frame_bytes / info.samplerate, n_samples / info.samplerate
    log.warning(f"{path}: its unfinished header lists {listed_s:.1f} s; recovered all {found_s:.1f} s")
    return Decoder(info.samplerate, info.channels, n_samples, blocks)


def open_with_av(path: Path, reason: str) -> Decoder:
    """The first audio track."""
    try:
        import av
    except ImportError:
        raise InputError(f"{path}: {reason}; {INSTALL_AV}") from None

    def frames() -> Iterator[Any]:
        try:
            with av.open(
                f"file:{path}", container_options=_AV_OPTIONS, metadata_errors="ignore"
            ) as container:
                if not container.streams.audio:
                    raise InputError(f"{path}: has no sound track")
                converter = av.AudioResampler("fltp", frame_size=BLOCK_SAMPLES)
                for frame in container.decode(audio=0):
                    yield from converter.resample(frame)
                yield from converter.resample(None)
        except (av.FFmpegError, ValueError) as error:
            raise InputError(
                f"{path}: cannot be read as audio: {getattr(error, 'strerror', error)}"
            ) from error

    def blocks() -> Iterator[np.ndarray]:
        return (frame.to_ndarray().T for frame in frames())

    first = next(frames(), None)
    if first is None:
        raise InputError(f"{path}: holds no audio")
    return Decoder(first.sample_rate, first.layout.nb_channels, 0, blocks, exact=False)
