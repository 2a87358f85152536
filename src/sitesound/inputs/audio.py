"""The one audio reader, and the writer of WAV files."""

import logging
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import numpy as np
import soundfile as sf

from sitesound.errors import InputError
from sitesound.files import whole_file
from sitesound.inputs.decoders import Decoder, StoppedEarly, open_decoder, open_with_av, repair_hint
from sitesound.sound import RATES_HZ, Sound

MAX_HOURS = 48
MAX_CHANNELS = 64
UNKNOWN_LENGTH = 2**62  # libsndfile reports more than this for a stream that was never closed.
MAX_SAMPLE = 1e12  # Larger floats are damage, and their squares would overflow float32.

log = logging.getLogger(__name__)


class AudioFile(Sound):
    """A recording. Channels are averaged, unless `channel` (from 1) chooses one."""

    def __init__(self, path: str | PathLike[str], channel: int | None = None) -> None:
        path = Path(path)
        self.path, self.channel, self._noted_damage = path, channel, False
        if not path.is_file():
            raise InputError(f"{path}: {'this is a folder' if path.is_dir() else 'no such file'}")
        try:
            self._open(open_decoder(path))
        except StoppedEarly:
            self._open(open_with_av(path, "holds more audio than its header says"))

    def _open(self, decoder: Decoder) -> None:
        self._decoder, self.rate = decoder, decoder.rate
        if not RATES_HZ[0] <= self.rate <= RATES_HZ[1]:
            raise InputError(
                f"{self.path}: its rate is {self.rate} Hz; the limits are {RATES_HZ[0]} and {RATES_HZ[1]}"
            )
        if decoder.channels > MAX_CHANNELS:
            raise InputError(f"{self.path}: has {decoder.channels} channels; the limit is {MAX_CHANNELS}")
        if (self.channel or 1) > decoder.channels:
            raise InputError(
                f"{self.path}: has {decoder.channels} channel(s), so there is no channel {self.channel}"
            )
        if decoder.exact and decoder.n_samples < UNKNOWN_LENGTH:
            self.n_samples = decoder.n_samples
        else:
            self.n_samples = 0
            for block in decoder.blocks():
                self.n_samples += len(block)
                self._refuse_length()
        self._refuse_length()
        if not self.n_samples:
            raise InputError(f"{self.path}: holds no audio")

    def _refuse_length(self) -> None:
        if self.duration_s > MAX_HOURS * 3600:
            raise InputError(f"{self.path}: is longer than the limit of {MAX_HOURS} hours; split it")

    def blocks(self) -> Iterator[np.ndarray]:
        channels, n_read = self._decoder.channels, 0
        for block in self._decoder.blocks():
            if not self._decoder.integer and not np.abs(block).max(initial=0) < MAX_SAMPLE:
                block = np.where(np.abs(block) < MAX_SAMPLE, block, np.float32(0))
                if not self._noted_damage:
                    log.warning(f"{self.path}: has NaN or infinite samples, which count as silence")
                    self._noted_damage = True
            n_read += len(block)
            if self.channel or channels == 1:
                yield np.ascontiguousarray(block[:, (self.channel or 1) - 1])
            else:
                yield block @ np.full(channels, 1 / channels, np.float32)
        if n_read != self.n_samples:
            cause = f"holds {n_read / self.rate:.1f} s, but its header says {self.duration_s:.1f} s"
            raise InputError(f"{self.path}: {cause}; {repair_hint(self.path)}")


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
