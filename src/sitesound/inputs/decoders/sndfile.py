"""Decoding with libsndfile, which needs no extra and reads every intact WAV, AIFF, FLAC, Ogg and MP3."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile as sf

from sitesound.inputs.decoders.base import Damaged, Decoder
from sitesound.sound import BLOCK_SAMPLES, between

# These can be entered at an exact sample. Lossy codecs carry state from one packet to the next.
_SEEKABLE_SUBTYPES = ("PCM", "FLOAT", "DOUBLE", "ULAW", "ALAW")


class Header(NamedTuple):
    """What libsndfile makes of a file, under its own names for formats."""

    rate: int
    channels: int
    n_samples: int
    format: str
    subtype: str
    endian: str


class _Sequential(sf.SoundFile):
    def seekable(self) -> bool:
        # soundfile seeks after every read of a seekable file, which empties an MP3's bit reservoir.
        return False


def native_name(path: Path) -> str | bytes:
    """The form of a path that reaches libsndfile unharmed.

    On Windows only text is opened as Unicode. Elsewhere only bytes can hold a name that is not UTF-8.
    Open files will not do: a descriptor is not portable, and a Python callback would swallow Ctrl-C.
    """
    return str(path) if sys.platform == "win32" else os.fsencode(path)


def read_header(path: Path) -> Header:
    with sf.SoundFile(native_name(path)) as file:
        return Header(file.samplerate, file.channels, file.frames, file.format, file.subtype, file.endian)


def open_with_sndfile(path: Path, header: Header) -> Decoder:
    seeks = header.subtype.startswith(_SEEKABLE_SUBTYPES)
    blocks = partial(_blocks if seeks else _blocks_from_start, path)
    integer = header.subtype.startswith("PCM")
    return Decoder(header.rate, header.channels, header.n_samples, blocks, seeks, integer)


def _blocks_from_start(path: Path, first: int, stop: int) -> Iterator[np.ndarray]:
    return between(_blocks(path, 0, stop), first, stop)


def _blocks(path: Path, first: int, stop: int) -> Iterator[np.ndarray]:
    try:
        with _Sequential(native_name(path)) as file:
            # NumPy turns 16-bit samples into floats faster than libsndfile does.
            dtype = "int16" if file.subtype == "PCM_16" else "float32"
            at = file.seek(first) if first else 0
            # Memory that is used again costs no page faults, which would take as long as the reading.
            room = np.empty((min(BLOCK_SAMPLES, stop - at), file.channels), dtype)
            while len(block := file.read(out=room[: stop - at])):
                at += len(block)
                yield block
    except sf.LibsndfileError as error:
        raise Damaged(error.error_string) from error
