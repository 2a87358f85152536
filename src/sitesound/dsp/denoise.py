"""Signal enhancement (section 3.1 of the paper).

Rangachari and Loizou's noise tracker (MCRA-2, 2006) feeds Berouti's spectral subtraction (1979).
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import scipy.fft

from sitesound.dsp.framing import frame_blocks
from sitesound.dsp.stft import Fourier
from sitesound.sound import Sound

FRAME_MS = 20
LOW_BAND_HZ = 3000
f32 = np.float32


def _subtract_noise(spectra: np.ndarray, state: np.ndarray, threshold: np.ndarray, first: bool) -> None:
    """Scale `spectra` (frames, interleaved real and imaginary parts) in place, and advance `state`."""
    smoothed = state[0]
    minimum = state[1]
    presence = state[2]
    noise = state[3]
    n_bins = len(threshold)
    power = np.empty(n_bins, f32)
    for index in range(len(spectra)):
        frame = spectra[index]
        for k in range(n_bins):
            power[k] = frame[2 * k] * frame[2 * k] + frame[2 * k + 1] * frame[2 * k + 1]
        if first and index == 0:
            for k in range(n_bins):
                smoothed[k] = minimum[k] = noise[k] = power[k]
        else:
            for k in range(n_bins):
                # The two tiny terms keep decaying values above the denormals, which are slow.
                s = f32(0.7) * smoothed[k] + f32(0.3) * power[k] + f32(1e-30)
                rising = f32(0.998) * minimum[k] + f32(0.01) * (s - f32(0.8) * smoothed[k])
                m = rising if minimum[k] < s else s
                p = f32(0.2) * presence[k] + (f32(0.8) if s > threshold[k] * m else f32(1e-20))
                a = f32(0.95) + f32(0.05) * p
                smoothed[k] = s
                minimum[k] = m
                presence[k] = p
                noise[k] = a * noise[k] + (f32(1) - a) * s
        # Sums over the two-sided spectrum, halved: 0 Hz and the Nyquist frequency occur only once.
        power_sum = f32(-0.5) * (power[0] + power[-1])
        noise_sum = f32(-0.5) * (noise[0] + noise[-1])
        for k in range(n_bins):
            power_sum += power[k]
            noise_sum += noise[k]
        snr_db = 10 * np.log10((power_sum + 1e-30) / (noise_sum + 1e-30))
        over_subtraction = f32(5 if snr_db < -5 else max(1, 4 - 0.15 * snr_db))
        for k in range(n_bins):
            kept = max(power[k] - over_subtraction * noise[k], f32(0.002) * noise[k])
            gain = np.sqrt(kept / max(power[k], f32(1e-20)))
            frame[2 * k] *= gain
            frame[2 * k + 1] *= gain


@cache
def _compiled() -> Callable[[np.ndarray, np.ndarray, np.ndarray, bool], None]:
    import numba

    # With one signature, jobs that start together write the same cache file, and numba renames it into place.
    signature = "void(float32[:, ::1], float32[:, ::1], float32[::1], boolean)"
    compile_kernel = partial(numba.njit, signature, fastmath=True, error_model="numpy", nogil=True)
    try:
        return compile_kernel(cache=True)(_subtract_noise)
    except (RuntimeError, OSError):  # Neither the install nor the home folder can be written to.
        return compile_kernel()(_subtract_noise)


class Denoised(Sound):
    """The enhanced sound, at the input's rate and length and aligned with it."""

    def __init__(self, sound: Sound) -> None:
        self.sound = sound
        self.rate = sound.rate
        self.n_samples = sound.n_samples

    def blocks(self) -> Iterator[np.ndarray]:
        hop = (self.rate * FRAME_MS // 1000 + 1) // 2
        length = 2 * hop
        dft_samples = 4 * hop
        fourier = Fourier(np.hamming(length), dft_samples)
        subtract_noise = _compiled()
        low_band = np.arange(length + 1) < LOW_BAND_HZ * dft_samples // self.rate
        threshold = np.where(low_band, f32(2), f32(5))
        state = np.zeros((4, length + 1), f32)
        overlap = np.zeros(hop, f32)
        done = 0
        for frames in frame_blocks(self.sound.blocks(), length=length, hop=hop):
            spectra = fourier(frames)
            subtract_noise(spectra.view(f32), state, threshold, done == 0)
            cleaned = scipy.fft.irfft(spectra, overwrite_x=True)
            block = np.empty((len(frames), hop), f32)
            np.add(cleaned[0, :hop], overlap, out=block[0])
            np.add(cleaned[1:, :hop], cleaned[:-1, hop:length], out=block[1:])
            overlap = cleaned[-1, hop:length]
            yield block.ravel()[: self.n_samples - done]
            done += block.size
