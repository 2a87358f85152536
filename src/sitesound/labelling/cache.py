"""What the page works out once for each recording: its features, its silences, and a copy that can seek."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sitesound.dsp.framing import FrameStream
from sitesound.files import whole_file
from sitesound.fingerprint import digest, file_stamp, fingerprint
from sitesound.inputs.audio import AudioFile, write_wav
from sitesound.inputs.windows import window_edges
from sitesound.labelling.media import PLAYED_RATE_HZ
from sitesound.methods.foreground import features
from sitesound.methods.foreground.method import Foreground
from sitesound.methods.foreground.spectra import STEP_FRAMES, hop_samples
from sitesound.models import silence
from sitesound.sound import Resampled, Sound

N_FEATURES = max(group.stop for group in features.GROUPS.values())


class Cache:
    """Entries are named by the audio's stamp, so a replaced recording gets new ones. Any may be deleted."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._method = Foreground({})

    def _path(self, audio: AudioFile, suffix: str, *details: object) -> Path:
        return self.folder / f"{digest([file_stamp(audio.path), audio.channel, *details])}.{suffix}"

    def patches(self, sound: Sound, rate_hz: int) -> FrameStream:
        """As `Foreground.frames_within` gives them, to three digits."""
        heard = self._method.within(sound, rate_hz)
        if not isinstance(sound, AudioFile):
            return features.patches(heard)
        path = self._path(sound, "patches", heard.rate, fingerprint((Path(features.__file__),)))
        if not path.exists():
            with whole_file(path) as partial, partial.open("wb") as file:
                for block in features.patches(heard).blocks:
                    file.write(block.astype(np.float16).tobytes())
        return FrameStream(_read_blocks(path), heard.rate / (hop_samples(heard.rate) * STEP_FRAMES))

    def silent_windows(self, audio: AudioFile, window_s: float) -> np.ndarray:
        path = self._path(audio, "silent", window_s, fingerprint((Path(silence.__file__),)))
        if not path.exists():
            with whole_file(path) as partial:
                silence.silent_windows(audio, window_edges(audio.duration_s, window_s)).tofile(partial)
        return np.fromfile(path, bool)

    def make_seekable(self, audio: AudioFile) -> None:
        if not audio.seeks and not (path := self._path(audio, "wav")).exists():
            write_wav(path, Resampled(audio, min(audio.rate, PLAYED_RATE_HZ)), "PCM_16")

    def seekable(self, audio: AudioFile) -> AudioFile:
        """The copy, once there is one."""
        path = self._path(audio, "wav")
        return AudioFile(path, quiet=True) if not audio.seeks and path.exists() else audio


def _read_blocks(path: Path) -> Iterator[np.ndarray]:
    with path.open("rb") as file:
        while data := file.read(2 * N_FEATURES * features.CHUNK_STEPS):
            yield np.frombuffer(data, np.float16).reshape(-1, N_FEATURES).astype(np.float32)
