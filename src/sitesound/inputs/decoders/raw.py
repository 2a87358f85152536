"""Decoding plain samples from a known place in a file, whatever its header says."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile as sf

from sitesound.inputs.decoders.base import Decoder
from sitesound.inputs.decoders.sndfile import Header
from sitesound.sound import BLOCK_SAMPLES

SAMPLE_BYTES = {
    **dict.fromkeys(("PCM_U8", "PCM_S8", "ULAW", "ALAW"), 1),
    "PCM_16": 2,
    "PCM_24": 3,
    "PCM_32": 4,
    "FLOAT": 4,
    "DOUBLE": 8,
}
_BIG_ENDIAN_FORMATS = ("AIFF", "AU", "CAF")


def frame_bytes(header: Header) -> int:
    return SAMPLE_BYTES[header.subtype] * header.channels


def open_raw(path: Path, header: Header, offset: int, n_bytes: int) -> Decoder:
    usual_endian = "BIG" if header.format in _BIG_ENDIAN_FORMATS else "LITTLE"
    layout = {
        "samplerate": header.rate,
        "channels": header.channels,
        "subtype": header.subtype,
        "endian": usual_endian if header.endian == "FILE" else header.endian,
    }
    step = frame_bytes(header)

    def blocks(first: int, stop: int) -> Iterator[np.ndarray]:
        with path.open("rb") as file:
            file.seek(offset + first * step)
            for at in range(first, stop, BLOCK_SAMPLES):
                data = io.BytesIO(file.read(min(BLOCK_SAMPLES, stop - at) * step))
                yield sf.read(data, dtype="float32", always_2d=True, format="RAW", **layout)[0]

    return Decoder(header.rate, header.channels, n_bytes // step, blocks, seeks=True)
