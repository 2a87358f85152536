"""Choose the way to decode a file that gives all of its sound, at the times that a player shows."""

import math
from pathlib import Path

import soundfile as sf

from sitesound.errors import InputError
from sitesound.inputs.decoders import audiomoth
from sitesound.inputs.decoders.base import Decoder, Note, length_note
from sitesound.inputs.decoders.compressed import open_compressed
from sitesound.inputs.decoders.ffmpeg import open_with_ffmpeg
from sitesound.inputs.decoders.raw import SAMPLE_BYTES, frame_bytes, open_raw
from sitesound.inputs.decoders.sndfile import Header, open_with_sndfile, read_header
from sitesound.inputs.decoders.unfinished import Extent, caf_header, sample_extent
from sitesound.inputs.folders import AV_SUFFIXES, RARE_SUFFIXES

HEAD_BYTES = 1024
# libsndfile knows these containers, but not every codec in them, nor how to pass a damaged first frame.
_SHARED_SIGNATURES = (b"OggS", b"fLaC", b"caff", b"ID3")


def open_decoder(path: Path, note: Note) -> Decoder:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    extent = sample_extent(path)
    if extent and extent.declared_bytes != extent.actual_bytes and (header := caf_header(head)):
        return _recovered(path, header, extent, note)
    try:
        header = read_header(path)
    except (sf.LibsndfileError, TypeError) as error:  # A TypeError is a headerless .raw file.
        if _is_for_ffmpeg(path, head):
            return open_with_ffmpeg(path, "this format needs FFmpeg", note)
        cause = str(getattr(error, "error_string", error))
        if "does not exist" in cause:  # libsndfile's words for an MP3 with no frames.
            cause = "it holds no MP3 frames"
        raise InputError(f"{path}: cannot be read as audio: {cause}") from error
    if header.format in ("FLAC", "MP3", "OGG"):
        return open_compressed(path, header, note)
    if not extent:
        return open_with_sndfile(path, header)
    decoder = _uncompressed(path, header, extent, note)
    if (header.subtype, header.channels) == ("PCM_16", 1) and audiomoth.may_be_triggered(path, head):
        return audiomoth.expanded(path, decoder, extent, note)
    return decoder


def repair_hint(path: Path) -> str:
    return f"copy it again, or repair it with `ffmpeg -i FILE{path.suffix} repaired.wav`"


def _is_for_ffmpeg(path: Path, head: bytes) -> bool:
    is_mp4 = head[4:8] == b"ftyp"
    return is_mp4 or head.startswith(_SHARED_SIGNATURES) or path.suffix.lower() in AV_SUFFIXES + RARE_SUFFIXES


def _uncompressed(path: Path, header: Header, extent: Extent, note: Note) -> Decoder:
    if header.subtype in SAMPLE_BYTES:
        if header.n_samples != extent.actual_bytes // frame_bytes(header):
            return _recovered(path, header, extent, note)
        _note_length(header, extent, note)
    elif extent.declared_bytes is not None and extent.actual_bytes != extent.declared_bytes:
        if extent.actual_bytes > extent.declared_bytes:
            raise InputError(f"{path}: holds more audio than its header says; {repair_hint(path)}")
        note(length_note(math.inf, header.n_samples / header.rate))
    return open_with_sndfile(path, header)


def _recovered(path: Path, header: Header, extent: Extent, note: Note) -> Decoder:
    _note_length(header, extent, note)
    return open_raw(path, header, extent.offset, max(0, extent.actual_bytes))


def _note_length(header: Header, extent: Extent, note: Note) -> None:
    bytes_per_s = frame_bytes(header) * header.rate
    if extent.declared_bytes is not None and 0 < extent.actual_bytes != extent.declared_bytes:
        note(length_note(extent.declared_bytes / bytes_per_s, extent.actual_bytes / bytes_per_s))
