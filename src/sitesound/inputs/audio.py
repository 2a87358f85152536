"""The one audio reader, and the writer of WAV files."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile as sf

from sitesound.errors import InputError
from sitesound.files import whole_file
from sitesound.sound import BLOCK_SAMPLES, Sound

MAX_HOURS = 48
MAX_CHANNELS = 64
RATES_HZ = (4000, 384_000)
MAX_SAMPLE = 1e12  # Larger floats are damage, and their squares would overflow float32.

log = logging.getLogger(__name__)


class AudioFile(Sound):
    """A recording. Channels are averaged, unless `channel` (from 1) chooses one."""

    def __init__(self, path: Path, channel: int | None = None) -> None:
        self.path, self.channel = path, channel
        if not path.is_file():
            raise InputError(f"{path}: {'this is a folder' if path.is_dir() else 'no such file'}")
        with self._decoding():
            info = sf.info(path)
        self.rate, self.channels, self.n_samples = info.samplerate, info.channels, info.frames
        if not self.n_samples:
            raise InputError(f"{path}: the file holds no audio")

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except sf.LibsndfileError as error:
            raise InputError(f"{self.path}: cannot be read as audio: {error.error_string}") from error

    def blocks(self) -> Iterator[np.ndarray]:
        with self._decoding():
            for block in sf.blocks(self.path, BLOCK_SAMPLES, dtype="float32", always_2d=True):
                yield block[:, self.channel - 1].copy() if self.channel else block.mean(axis=1)


def write_wav(path: Path, sound: Sound, subtype: str = "FLOAT") -> None:
    """Write mono audio. Float samples neither clip nor round."""
    container = "RF64" if sound.n_samples * 4 > 2**32 - 1024 else "WAV"
    with whole_file(path) as partial:
        partial.touch()  # libsndfile reports only "system error" for a folder that it cannot write to.
        try:
            with sf.SoundFile(partial, "w", sound.rate, 1, subtype, format=container) as file:
                for block in sound.blocks():
                    file.write(block)
        except (sf.LibsndfileError, AssertionError) as error:  # soundfile asserts on a short write.
            raise OSError(None, "could not be written in full; is the disk full?") from error
