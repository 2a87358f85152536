"""Find the audio in a WAV or AIFF file whose header was never finished, as when a recorder loses power."""

from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

ByteOrder = Literal["little", "big"]
_ORDERS: dict[bytes, ByteOrder] = {b"RIFF": "little", b"RF64": "little", b"RIFX": "big", b"FORM": "big"}
_KNOWN_METADATA = (b"LIST", b"id3 ", b"ID3", b"TAG", b"iXML", b"bext", b"cue ", b"JUNK", b"APET")
MAX_CHUNKS = 1000
PADDING_BYTES = 64


class Extent(NamedTuple):
    offset: int
    declared_bytes: int
    actual_bytes: int


def sample_extent(path: Path) -> Extent | None:
    """Where the samples start, and how many bytes the header and the file itself give them."""
    size = path.stat().st_size
    with path.open("rb") as file:
        order, at, long_size = _ORDERS.get(file.read(4)), 12, None
        for _ in range(MAX_CHUNKS):
            if order is None or at + 8 > size:
                break
            name, length = _chunk(file, at, order)
            if name == b"ds64":  # RF64 keeps the true size here.
                long_size = int.from_bytes(file.read(16)[8:], order)
            elif name in (b"data", b"SSND"):
                skipped = 8 + int.from_bytes(file.read(4), order) if name == b"SSND" else 0
                offset, declared = (
                    at + 8 + skipped,
                    max(0, (length if long_size is None else long_size) - skipped),
                )
                end = offset + declared
                finished = end <= size and any(
                    _only_metadata(file, end + pad, size, order) for pad in {0, end % 2}
                )
                return Extent(offset, declared, declared if finished else size - offset)
            at += 8 + length + length % 2
    return None


def _chunk(file: BinaryIO, at: int, order: ByteOrder) -> tuple[bytes, int]:
    file.seek(at)
    return file.read(4), int.from_bytes(file.read(4), order)


def _only_metadata(file: BinaryIO, at: int, size: int, order: ByteOrder) -> bool:
    """Whether the rest of the file is tags, as opposed to more samples."""
    for _ in range(MAX_CHUNKS):
        if size - at < PADDING_BYTES:
            return True
        name, length = _chunk(file, at, order)
        if name.startswith(_KNOWN_METADATA):
            return True
        if not (name.isascii() and name.decode().isprintable() and at + 8 + length <= size):
            return False
        at += 8 + length + length % 2
    return False
