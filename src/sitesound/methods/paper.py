"""The front end that the paper's three methods share (sections 3.1 and 3.2)."""

from sitesound.dsp.denoise import Denoised
from sitesound.dsp.framing import FrameStream
from sitesound.dsp.stft import spectrogram
from sitesound.methods.base import FrontEnd
from sitesound.settings import Settings
from sitesound.sound import Sound


class PaperFrontEnd(FrontEnd):
    """The workflow runs its two halves, `enhanced` and `spectrogram`, as stages of their own."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def full_band_rate_hz(self) -> int:
        return self.settings["stft"]["rate_hz"]

    def frames(self, sound: Sound) -> FrameStream:
        return self.spectrogram(self.enhanced(sound))

    def enhanced(self, sound: Sound) -> Sound:
        return Denoised(sound) if self.settings["denoise"] else sound

    def spectrogram(self, enhanced: Sound) -> FrameStream:
        return spectrogram(enhanced, **self.settings["stft"])
