"""Follow a compressed file's chain of frames, without decoding them, to see whether it is unbroken.

libsndfile stops at the length in the header and closes up holes, and tells of neither.
"""

import re
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

_MP3_KBPS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MP3_LOW_RATE_KBPS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_MP3_RATES_HZ = {3: (44100, 48000, 32000), 2: (22050, 24000, 16000), 0: (11025, 12000, 8000)}  # By version.
_ID3V1_BYTES = 128
_OGG_PAGE = struct.Struct("<4sxBqII4xB")
_OGG_LAST_PAGE = 4
_FLAC_SYNC = re.compile(rb"\xff[\xf8\xf9]")
_FLAC_HEADER_BYTES = 16
_READ_BYTES = 2**20


class Chain(NamedTuple):
    """The frames that follow one another from the start of a file."""

    whole: bool  # Whether they reach its end.
    n_samples: int = 0
    last_samples: int = 0  # In the last of them, which may be cut.
    lists_length: bool = True  # An MP3 need not, and libsndfile then guesses one.
    closed: bool = True  # Only Ogg marks its last page.


def _skip_id3(file: BinaryIO) -> int:
    """Move past the tags that may open a file, and return the position."""
    at = 0
    while (tag := file.read(10)).startswith(b"ID3"):
        size = sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))  # Seven bits a byte.
        at = file.seek(at + len(tag) + size)
    return file.seek(at)


def ogg_chain(path: Path) -> Chain:
    """Pages are numbered, so a hole or a second recording breaks the count (RFC 3533)."""
    closed = False
    n_pages = latest_granule = 0
    with path.open("rb") as file:
        while len(heading := file.read(_OGG_PAGE.size)) == _OGG_PAGE.size:
            signature, flags, granule, _, number, n_segments = _OGG_PAGE.unpack(heading)
            if signature != b"OggS":
                return Chain(whole=closed and b"OggS" not in file.read(_READ_BYTES))
            if number != n_pages or 0 <= granule < latest_granule:
                return Chain(whole=False)
            n_pages += 1
            latest_granule = max(granule, latest_granule)
            page_end = file.seek(sum(file.read(n_segments)), 1)
            closed = bool(flags & _OGG_LAST_PAGE)
    return Chain(whole=True, closed=closed and page_end <= path.stat().st_size)


@cache
def _mp3_frame(header: bytes) -> tuple[int, int]:
    """The bytes and samples of the Layer III frame that starts with these three bytes, or zeros."""
    if len(header) < 3 or header[0] != 0xFF or header[1] & 0b11100110 != 0b11100010:
        return 0, 0
    version = header[1] >> 3 & 3
    rate_index = header[2] >> 2 & 3
    kbps = (_MP3_KBPS if version == 3 else _MP3_LOW_RATE_KBPS)[header[2] >> 4]
    if version not in _MP3_RATES_HZ or rate_index == 3 or not kbps:
        return 0, 0
    n_samples = 1152 if version == 3 else 576
    padding = header[2] >> 1 & 1
    return n_samples * kbps * 125 // _MP3_RATES_HZ[version][rate_index] + padding, n_samples


def mp3_chain(path: Path) -> Chain:
    n_samples = last_samples = 0
    with path.open("rb") as file:
        at = _skip_id3(file)
        lists_length = bool(re.search(b"Xing|Info", file.read(48)))
        while True:
            file.seek(at)
            n_bytes, frame_samples = _mp3_frame(file.read(3))
            if not n_bytes:
                break
            at += n_bytes
            n_samples += frame_samples
            last_samples = frame_samples
    return Chain(path.stat().st_size - at <= _ID3V1_BYTES, n_samples, last_samples, lists_length)


def flac_chain(path: Path, channels: int) -> Chain:
    """A frame does not give its size, but it starts with a sync code and its number (RFC 9639)."""
    n_frames = n_samples = last_samples = last_at = 0
    with path.open("rb") as file:
        file.seek(_skip_id3(file) + len(b"fLaC"))
        while heading := file.read(4):  # Metadata blocks, the last of which has its top bit set.
            file.seek(int.from_bytes(heading[1:], "big"), 1)
            if heading[0] & 0x80:
                break
        for at, header in _flac_headers(file):
            number, frame_samples = _flac_frame(header)
            numbered_by_sample = header[1] & 1
            if number == (n_samples if numbered_by_sample else n_frames):
                n_frames += 1
                n_samples += frame_samples
                last_samples = frame_samples
                last_at = at
    largest_frame_bytes = 3 * channels * last_samples + 2 * _ID3V1_BYTES  # At 24 bits, not compressed.
    return Chain(path.stat().st_size - last_at <= largest_frame_bytes, n_samples, last_samples)


def _flac_headers(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Every place where a frame may start, with the bytes there."""
    at = file.tell()
    while data := file.read(_READ_BYTES + _FLAC_HEADER_BYTES):
        for match in _FLAC_SYNC.finditer(data, 0, _READ_BYTES + 1):
            header = data[match.start() : match.start() + _FLAC_HEADER_BYTES]
            yield at + match.start(), header.ljust(_FLAC_HEADER_BYTES, b"\0")
        at = file.seek(at + _READ_BYTES)


def _flac_frame(header: bytes) -> tuple[int | None, int]:
    """A frame's number and its samples. The number is None if the header's checksum is wrong."""
    # The number is coded as in UTF-8: the first byte's leading ones count its bytes.
    leading_ones = 8 - (header[4] ^ 0xFF).bit_length()
    at = 4 + min(max(1, leading_ones), 7)
    number = header[4] & 0x7F >> leading_ones
    for byte in header[5:at]:
        number = number << 6 | byte & 0x3F
    size_code, rate_code = divmod(header[2], 16)
    if size_code in (6, 7):  # The size follows, in one byte or two.
        n_samples = int.from_bytes(header[at : at + size_code - 5], "big") + 1
        at += size_code - 5
    else:
        n_samples = 192 if size_code == 1 else (144 if size_code < 6 else 1) << size_code
    at += {12: 1, 13: 2, 14: 2}.get(rate_code, 0)
    checksum = 0
    for byte in header[:at]:
        checksum = _crc8(checksum ^ byte)
    return number if checksum == header[at] else None, n_samples


@cache
def _crc8(byte: int) -> int:
    for _ in range(8):
        byte = byte << 1 ^ (0x107 if byte & 0x80 else 0)
    return byte
