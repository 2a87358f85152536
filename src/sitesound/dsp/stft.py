"""The magnitude short-time Fourier transform."""

from collections.abc import Iterator

import numpy as np
import scipy.fft

from sitesound.dsp.framing import FRAMES_PER_BLOCK, FrameStream, frame_blocks
from sitesound.sound import Sound


def hann(length: int) -> np.ndarray:
    """The periodic Hann window."""
    return np.hanning(length + 1)[:-1].astype(np.float32)


class Fourier:
    """The one-sided DFT of windowed, zero-padded frames, a block at a time."""

    def __init__(self, window: np.ndarray, dft_samples: int) -> None:
        self.window = window.astype(np.float32)
        self.padded = np.zeros((FRAMES_PER_BLOCK, dft_samples), np.float32)

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        np.einsum("ij,j->ij", frames, self.window, out=self.padded[: len(frames), : len(self.window)])
        return scipy.fft.rfft(self.padded[: len(frames)])


def spectrogram(
    sound: Sound, *, rate_hz: int, window_samples: int, dft_samples: int, hop_samples: int
) -> FrameStream:
    """Blocks of shape (frames, dft_samples // 2 + 1): the paper's matrix X, transposed."""

    def blocks() -> Iterator[np.ndarray]:
        fourier = Fourier(hann(window_samples), dft_samples)
        samples = sound.blocks_at(rate_hz)
        for frames in frame_blocks(samples, length=window_samples, hop=hop_samples, lead=window_samples // 2):
            yield np.abs(fourier(frames))

    return FrameStream(blocks(), rate_hz / hop_samples)
