"""Signal enhancement (section 3.1 of the paper).

Rangachari and Loizou's noise tracker (MCRA-2, 2006) feeds Berouti's spectral subtraction (1979).
"""

from collections.abc import Iterator

import numpy as np
import scipy.fft

from sitesound.dsp.framing import FRAMES_PER_BLOCK, frame_blocks
from sitesound.sound import Sound

FRAME_MS = 20
LOW_BAND_HZ = 3000


class Denoised(Sound):
    """The enhanced sound, at the input's rate and length and aligned with it."""

    def __init__(self, sound: Sound) -> None:
        self.sound = sound
        self.rate = sound.rate
        self.n_samples = sound.n_samples

    def blocks(self) -> Iterator[np.ndarray]:
        from sitesound.dsp.subtraction import subtract_noise

        hop = (self.rate * FRAME_MS // 1000 + 1) // 2
        length = 2 * hop  # The DFT is twice as long again, so it has length + 1 bins.
        window = np.hamming(length).astype(np.float32)
        is_low = np.arange(length + 1) < LOW_BAND_HZ * 2 * length // self.rate
        threshold = np.where(is_low, 2, 5).astype(np.float32)
        angles = np.linspace(0, np.pi, length + 1)
        twiddles = np.array([np.cos(angles), np.sin(angles)], np.float32)
        state = np.zeros((4, length + 1), np.float32)
        buffer = np.empty((FRAMES_PER_BLOCK, 2 * length), np.float32)
        overlap = np.zeros(hop, np.float32)
        n_done = 0
        for frames in frame_blocks(self.sound.blocks(), length=length, hop=hop):
            padded = buffer[: len(frames)]
            np.einsum("ij,j->ij", frames, window, out=padded[:, :length])
            padded[:, length:] = 0
            packed = scipy.fft.fft(padded.view(np.complex64), overwrite_x=True)
            subtract_noise(packed.view(np.float32), state, threshold, twiddles, n_done == 0)
            cleaned = scipy.fft.ifft(packed, overwrite_x=True).view(np.float32)
            block = cleaned[:, :hop].copy()
            block[0] += overlap
            block[1:] += cleaned[:-1, hop:length]
            overlap = cleaned[-1, hop:length].copy()
            yield block.ravel()[: self.n_samples - n_done]
            n_done += block.size
