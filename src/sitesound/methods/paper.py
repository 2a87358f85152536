"""The front end that the paper's three methods share (sections 3.1 and 3.2)."""

from sitesound.dsp.denoise import Denoised
from sitesound.dsp.framing import FrameStream
from sitesound.dsp.stft import spectrogram
from sitesound.methods.base import Method
from sitesound.sound import Sound


class SpectrogramMethod(Method):
    def full_band_rate_hz(self) -> int:
        return self.settings["stft"]["rate_hz"]

    def frames(self, sound: Sound) -> FrameStream:
        return spectrogram(Denoised(sound) if self.settings["denoise"] else sound, **self.settings["stft"])
