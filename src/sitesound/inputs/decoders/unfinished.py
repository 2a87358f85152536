"""Find the audio in a file whose header was never finished, as when a recorder loses power."""

import math
import struct
from collections.abc import Container, Iterator
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from sitesound.inputs.decoders.sndfile import Header

MAX_CHUNKS = 1000
MAX_TAG_BYTES = 2**20
PADDING_BYTES = 64
_KNOWN_METADATA = (b"LIST", b"id3 ", b"ID3", b"TAG", b"iXML", b"bext", b"cue ", b"JUNK", b"APET", b"guan")


class Layout(NamedTuple):
    """How a format lays out its chunks, each of which is a name, a length and a body."""

    order: Literal["little", "big"]
    first_chunk: int = 12
    name_bytes: int = 4
    length_bytes: int = 4
    alignment: int = 2
    length_counts_heading: bool = False


_CAF = Layout("big", first_chunk=8, length_bytes=8, alignment=1)
_WAVE64 = Layout("little", 40, name_bytes=16, length_bytes=8, alignment=8, length_counts_heading=True)
_LAYOUTS = {
    b"RIFF": Layout("little"),
    b"RF64": Layout("little"),
    b"RIFX": Layout("big"),
    b"FORM": Layout("big"),
    b"caff": _CAF,
    b"riff": _WAVE64,
}


class Chunk(NamedTuple):
    name: bytes
    body: int  # Where its body starts in the file.
    length: int


class Extent(NamedTuple):
    offset: int
    declared_bytes: int | None  # None where the format's own mark for "to the end of the file" stands.
    actual_bytes: int


def sample_extent(path: Path) -> Extent | None:
    """Where the samples start, and how many bytes the header and the file itself give them."""
    size = path.stat().st_size
    with path.open("rb") as file:
        signature = file.read(4)
        if signature == b".snd":  # Sun's AU has no chunks, and nothing follows its samples.
            offset, length = (int.from_bytes(file.read(4), "big") for _ in range(2))
            return Extent(offset, None if length == 2**32 - 1 else length, size - offset)
        layout = _LAYOUTS.get(signature)
        if not layout or not (samples := _sample_chunk(file, size, layout)):
            return None
        if layout is _CAF and samples.length > 2**63:
            return Extent(samples.body, None, size - samples.body)
        end = samples.body + samples.length
        finished = end <= size and _only_metadata(file, end, size, layout)
        return Extent(samples.body, samples.length, samples.length if finished else size - samples.body)


def wav_chunks(path: Path, names: Container[bytes]) -> dict[bytes, bytes]:
    """The bodies of a WAV file's chunks of these names. Other formats have none."""
    with path.open("rb") as file:
        if (signature := file.read(4)) not in (b"RIFF", b"RF64"):
            return {}
        chunks = _chunks(file, path.stat().st_size, _LAYOUTS[signature])
        return {name: file.read(min(length, MAX_TAG_BYTES)) for name, _, length in chunks if name in names}


def caf_header(head: bytes) -> Header | None:
    """The description that opens a CAF file of plain samples. libsndfile refuses an unfinished one."""
    description = struct.Struct(">4s4x4s8xd4sI4x4xII")
    if len(head) < description.size:
        return None
    signature, chunk, rate, codec, flags, channels, bits = description.unpack_from(head)
    if (signature, chunk, codec) != (b"caff", b"desc", b"lpcm") or not channels or not math.isfinite(rate):
        return None
    floats = {32: "FLOAT", 64: "DOUBLE"}
    integers = {8: "PCM_S8", 16: "PCM_16", 24: "PCM_24", 32: "PCM_32"}
    subtype = (floats if flags & 1 else integers).get(bits)
    endian = "LITTLE" if flags & 2 else "BIG"
    return Header(round(rate), channels, 0, "CAF", subtype, endian) if subtype and rate >= 1 else None


def _chunk(file: BinaryIO, at: int, layout: Layout) -> Chunk:
    file.seek(at)
    name = file.read(layout.name_bytes)[:4]
    length = int.from_bytes(file.read(layout.length_bytes), layout.order)
    heading_bytes = layout.name_bytes + layout.length_bytes
    return Chunk(name, at + heading_bytes, max(0, length - heading_bytes * layout.length_counts_heading))


def _chunks(file: BinaryIO, size: int, layout: Layout) -> Iterator[Chunk]:
    at = layout.first_chunk
    for _ in range(MAX_CHUNKS):
        if at >= size or (chunk := _chunk(file, at, layout)).body > size:
            return
        yield chunk
        at = chunk.body + chunk.length + -chunk.length % layout.alignment


def _sample_chunk(file: BinaryIO, size: int, layout: Layout) -> Chunk | None:
    """The chunk of samples, less the fields that AIFF and CAF put before them."""
    long_length = None
    for name, body, length in _chunks(file, size, layout):
        if name == b"ds64":  # RF64 keeps the true length here.
            long_length = int.from_bytes(file.read(16)[8:], layout.order)
        elif name in (b"data", b"SSND"):
            fields = 4 if layout is _CAF else 0
            if name == b"SSND":
                fields = 8 + int.from_bytes(file.read(4), layout.order)
            length = length if long_length is None else long_length
            return Chunk(name, body + fields, max(0, length - fields))
    return None


def _only_metadata(file: BinaryIO, at: int, size: int, layout: Layout) -> bool:
    """Whether the rest of the file is tags, as opposed to more samples."""
    for n_found in range(MAX_CHUNKS):
        if size - at < PADDING_BYTES:
            return True
        # A chunk of odd length should be padded, but many recorders leave the padding out.
        for start in (at + -at % layout.alignment, at):
            chunk = _chunk(file, start, layout)
            if chunk.name.startswith(_KNOWN_METADATA):
                return True
            if _is_name(chunk.name) and chunk.body + chunk.length <= size:
                at = chunk.body + chunk.length
                break
        else:
            file.seek(at)
            # Zeros after a whole chunk fill out the card's last sector.
            return n_found > 0 and not any(file.read(PADDING_BYTES))
    return False


def _is_name(name: bytes) -> bool:
    return name.isascii() and name.decode().isprintable()
