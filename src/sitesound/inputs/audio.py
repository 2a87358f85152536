"""The one audio reader, and the writer of WAV files."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path

import numpy as np
import soundfile as sf

from sitesound.errors import InputError
from sitesound.files import whole_file
from sitesound.inputs import channels
from sitesound.inputs.decoders import open_decoder, repair_hint
from sitesound.inputs.decoders.base import MAX_HOURS, Damaged, padded
from sitesound.inputs.decoders.ffmpeg import open_with_ffmpeg
from sitesound.inputs.decoders.sndfile import native_name
from sitesound.sound import RATES_HZ, Sound

MAX_CHANNELS = 64
MAX_SAMPLE = 1e12  # Larger floats are damage, and their squares would overflow float32.

log = logging.getLogger(__name__)


class AudioFile(Sound):
    """A recording, on a player's clock. Channels are averaged, unless `channel` (from 1) chooses one.

    With `unless_mono`, a file that has only one channel gives that one, whatever `channel` is.

    `notes` tells what was found while opening and reading it. Each names the file, and is logged once,
    unless the caller asks for `quiet` and passes them on itself.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        channel: int | None = None,
        *,
        unless_mono: bool = False,
        quiet: bool = False,
    ) -> None:
        self.path = Path(path)
        self.channel = channel
        self.notes: list[str] = []
        self._quiet = quiet
        if not self.path.is_file():
            raise InputError(f"{path}: {'this is a folder' if self.path.is_dir() else 'no such file'}")
        self._decoder = open_decoder(self.path, self._note)
        if unless_mono and self._decoder.channels == 1:
            self.channel = None
        self.rate = self._decoder.rate
        self.n_samples = self._decoder.n_samples
        self.seeks = self._decoder.seeks
        self._refuse_beyond_limits()
        self._index = self._chosen_index()

    def blocks(self) -> Iterator[np.ndarray]:
        return self.blocks_between(0, self.n_samples)

    def blocks_between(self, first: int, stop: int) -> Iterator[np.ndarray]:
        stop = min(stop, self.n_samples)
        if first >= stop:
            return
        at = first
        for block in self._decoded(first, stop):
            at += len(block)
            index = self._index
            if index is None:
                index = channels.surviving_channel(channels.thinned(block), channels.BLOCK_LIMIT)
                if index is not None:
                    self._note("its channels cancel in places, so one channel is used there")
            yield channels.mono(block, index)
        if at != stop:
            cause = f"holds {at / self.rate:.1f} s, but its header says {self.duration_s:.1f} s"
            raise InputError(f"{self.path}: {cause}; {repair_hint(self.path)}")

    def _note(self, finding: str) -> None:
        if (note := f"{self.path}: {finding}") not in self.notes:
            self.notes.append(note)
            if not self._quiet:
                log.warning(note)

    def _refuse_beyond_limits(self) -> None:
        n_channels = self._decoder.channels
        if not RATES_HZ[0] <= self.rate <= RATES_HZ[1]:
            raise InputError(
                f"{self.path}: its rate is {self.rate} Hz; the limits are {RATES_HZ[0]} and {RATES_HZ[1]}"
            )
        if n_channels > MAX_CHANNELS:
            raise InputError(f"{self.path}: has {n_channels} channels; the limit is {MAX_CHANNELS}")
        if (self.channel or 1) > n_channels:
            raise InputError(
                f"{self.path}: has {n_channels} channel(s), so there is no channel {self.channel}"
            )
        if self.duration_s > MAX_HOURS * 3600:
            raise InputError(f"{self.path}: is longer than the limit of {MAX_HOURS} hours; split it")
        if not self.n_samples:
            raise InputError(f"{self.path}: holds no audio")

    def _chosen_index(self) -> int | None:
        """The channel to read, from 0, or None for the average."""
        if self.channel or self._decoder.channels == 1:
            return (self.channel or 1) - 1
        if self._probed_survivor(channels.GLANCE_PROBES) is None:
            return None
        if (index := self._probed_survivor(channels.LONG_LOOK_PROBES)) is not None:
            self._note(f"its channels cancel when they are averaged, so channel {index + 1} is used")
        return index

    def _probed_survivor(self, n_probes: int) -> int | None:
        probed = [np.zeros((0, self._decoder.channels), np.float32)]
        with suppress(Damaged):  # Reading deals with damage when it gets there.
            for block in channels.probes(self._decoder, n_probes):
                probed.append(self._finite(block).astype(np.float32))
        return channels.surviving_channel(np.concatenate(probed), channels.FILE_LIMIT)

    def _decoded(self, first: int, stop: int) -> Iterator[np.ndarray]:
        """Blocks of shape (samples, channels). Where libsndfile meets damage, FFmpeg reads on."""
        at = first
        try:
            for block in self._decoder.blocks(first, stop):
                at += len(block)
                yield self._finite(block)
        except Damaged as damage:
            rescuer = open_with_ffmpeg(self.path, f"is damaged ({damage})", self._note)
            self._decoder = padded(rescuer, self.n_samples)  # Callers already rely on the length.
            self.seeks = self._decoder.seeks
            yield from map(self._finite, self._decoder.blocks(at, stop))

    def _finite(self, block: np.ndarray) -> np.ndarray:
        if self._decoder.integer or -MAX_SAMPLE < block.min(initial=0) <= block.max(initial=0) < MAX_SAMPLE:
            return block
        self._note("has NaN or infinite samples, which count as silence")
        return np.where(np.abs(block) < MAX_SAMPLE, block, np.float32(0))


def write_wav(path: Path, sound: Sound, subtype: str = "FLOAT") -> None:
    """Write mono audio. Float samples neither clip nor round."""
    container = "RF64" if sound.n_samples * 4 > 2**32 - 1024 else "WAV"
    with whole_file(path) as partial:
        partial.touch()  # libsndfile reports only "system error" for a folder that it cannot write to.
        try:
            with sf.SoundFile(native_name(partial), "w", sound.rate, 1, subtype, format=container) as file:
                for block in sound.blocks():
                    file.write(block)
        except (sf.LibsndfileError, AssertionError) as error:  # soundfile asserts on a short write.
            raise OSError(None, "could not be written in full; is the disk full?") from error
