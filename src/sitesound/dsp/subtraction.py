"""The denoiser's work on each frame.

A frame's 2M real samples are transformed as M complex ones, which is a third faster at this length and needs
no second buffer. `_turn` converts between that packed spectrum and the frame's own.
Complex numbers are kept as two arrays, so that the loops run on whole vectors.
"""

import numpy as np

from sitesound.compiled import compiled, step

f32 = np.float32
SMOOTHED, MINIMUM, PRESENCE, NOISE = range(4)  # The rows of the tracker's state.


@step
def _turn(real: np.ndarray, imag: np.ndarray, twiddles: np.ndarray, sign: float, mirror: np.ndarray) -> None:
    """Mix each of M + 1 bins with its mirror image, in place. `sign` is 1 to unpack, and -1 to pack."""
    last = len(real) - 1
    mirror_real = mirror[0]
    mirror_imag = mirror[1]
    for k in range(last + 1):
        mirror_real[k] = real[np.uintp(last - k)]
        mirror_imag[k] = imag[np.uintp(last - k)]
    cosines = twiddles[0]
    sines = twiddles[1]
    for k in range(last + 1):
        odd_real = imag[k] + mirror_imag[k]
        odd_imag = mirror_real[k] - real[k]
        cosine = sign * cosines[k]
        real[k] = f32(0.5) * (real[k] + mirror_real[k] + cosine * odd_real + sines[k] * odd_imag)
        imag[k] = f32(0.5) * (imag[k] - mirror_imag[k] + cosine * odd_imag - sines[k] * odd_real)


@step
def _track_noise(power: np.ndarray, state: np.ndarray, threshold: np.ndarray) -> None:
    """Advance MCRA-2's estimate of each bin's noise power by one frame. The constants are the lab's.

    `power` and `threshold` have an entry a bin, and `state` is (4, bins).
    """
    smoothed = state[SMOOTHED]
    minimum = state[MINIMUM]
    presence = state[PRESENCE]
    noise = state[NOISE]
    for k in range(len(power)):
        # The two tiny terms keep decaying values above the denormals, which are slow.
        level = f32(0.7) * smoothed[k] + f32(0.3) * power[k] + f32(1e-30)
        rising = f32(0.998) * minimum[k] + f32(0.01) * (level - f32(0.8) * smoothed[k])
        lowest = rising if minimum[k] < level else level
        is_present = level > threshold[k] * lowest
        chance = f32(0.2) * presence[k] + (f32(0.8) if is_present else f32(1e-20))
        memory = f32(0.95) + f32(0.05) * chance
        noise[k] = memory * noise[k] + (f32(1) - memory) * level
        smoothed[k] = level
        minimum[k] = lowest
        presence[k] = chance


@step
def _over_subtraction(power: np.ndarray, noise: np.ndarray) -> np.float32:
    """Berouti's factor, from the frame's signal-to-noise ratio."""
    # Sums over the two-sided spectrum, halved: 0 Hz and the Nyquist frequency occur only once.
    power_sum = f32(-0.5) * (power[0] + power[-1])
    noise_sum = f32(-0.5) * (noise[0] + noise[-1])
    for k in range(len(power)):
        power_sum += power[k]
        noise_sum += noise[k]
    snr_db = 10 * np.log10((power_sum + 1e-30) / (noise_sum + 1e-30))
    return f32(5 if snr_db < -5 else max(1, 4 - 0.15 * snr_db))


@compiled("void(float32[:, ::1], float32[:, ::1], float32[::1], float32[:, ::1], boolean)")
def subtract_noise(
    packed: np.ndarray, state: np.ndarray, threshold: np.ndarray, twiddles: np.ndarray, is_start: bool
) -> None:
    """Clean spectra of shape (frames, 2M), whose real and imaginary parts alternate, in place.

    `state` is (4, M + 1), and advances. `twiddles` are the cosines and sines of pi k / M, as (2, M + 1).
    """
    n_bins = len(threshold)
    real = np.empty(n_bins, f32)
    imag = np.empty(n_bins, f32)
    power = np.empty(n_bins, f32)
    scratch = np.empty((2, n_bins), f32)
    noise = state[NOISE]
    for index in range(len(packed)):
        frame = packed[index]
        for k in range(n_bins - 1):
            real[k] = frame[2 * k]
            imag[k] = frame[2 * k + 1]
        real[-1] = real[0]
        imag[-1] = imag[0]
        _turn(real, imag, twiddles, f32(1), scratch)
        for k in range(n_bins):
            power[k] = real[k] * real[k] + imag[k] * imag[k]
        if is_start and index == 0:
            for k in range(n_bins):
                state[SMOOTHED, k] = state[MINIMUM, k] = noise[k] = power[k]
        else:
            _track_noise(power, state, threshold)
        factor = _over_subtraction(power, noise)
        for k in range(n_bins):
            kept = max(power[k] - factor * noise[k], f32(0.002) * noise[k])
            gain = np.sqrt(kept / max(power[k], f32(1e-20)))
            real[k] *= gain
            imag[k] *= gain
        _turn(real, imag, twiddles, f32(-1), scratch)
        for k in range(n_bins - 1):
            frame[2 * k] = real[k]
            frame[2 * k + 1] = imag[k]
