"""Spectrograms of bounded size, for looking at."""

from collections.abc import Iterable

import numpy as np

from sitesound.dsp.stft import spectrogram
from sitesound.sound import Sound

TOP_HZ = 8000
WINDOW_S = 0.032
MAX_FRAMES_PER_COLUMN = 16
GREY_RANGE_DB = (10, 60)
QUIETEST_BLACK_DB = -90  # So that silence stays white.


def pool_decibels(blocks: Iterable[np.ndarray], *, n_frames: int, columns: int) -> np.ndarray:
    """Average the power of magnitude frames into at most `columns` columns. Returns (bins, columns) in dB."""
    columns = min(columns, n_frames)
    done = 0
    power = np.zeros(0)
    counts = np.zeros(columns)
    for block in blocks:
        if not done:
            power = np.zeros((columns, block.shape[1]))
        column = np.minimum((done + np.arange(len(block))) * columns // n_frames, columns - 1)
        hit, firsts, n = np.unique(column, return_index=True, return_counts=True)
        power[hit] += np.add.reduceat(np.square(block), firsts)
        counts[hit] += n
        done += len(block)
    return 10 * np.log10(power / np.maximum(counts, 1)[:, None] + 1e-12).T


def overview(sound: Sound, *, columns: int) -> np.ndarray:
    """Levels in dB, of shape (bins from 0 to TOP_HZ, columns). Long recordings give only some frames."""
    length = round(WINDOW_S * sound.rate)
    hop = max(length // 2, sound.n_samples // (columns * MAX_FRAMES_PER_COLUMN))
    stream = spectrogram(
        sound, rate_hz=sound.rate, window_samples=length, dft_samples=length, hop_samples=hop
    )
    n_bins = round(TOP_HZ * WINDOW_S)
    blocks = (block[:, :n_bins] * (4 / length) for block in stream.blocks)  # A full-scale tone is 0 dB.
    levels = pool_decibels(blocks, n_frames=-(-sound.n_samples // hop), columns=columns)
    return np.pad(levels, ((0, n_bins - len(levels)), (0, 0)), constant_values=-120)


def grey_picture(sound: Sound, *, rows: int, columns: int) -> np.ndarray:
    """Pixels of shape (rows, columns), from 255 for quiet to 0 for loud, with TOP_HZ in the first row.

    Height goes with the root of frequency, as machines sound mostly low.
    """
    levels = overview(sound, columns=columns)
    levels = levels[(np.linspace(1, 0, rows) ** 2 * (len(levels) - 1)).astype(int)]
    black_db = max(np.percentile(levels, 99.9), QUIETEST_BLACK_DB)
    white_db = np.clip(np.percentile(levels, 10), black_db - GREY_RANGE_DB[1], black_db - GREY_RANGE_DB[0])
    return np.interp(levels, [white_db, black_db], [255, 0]).astype(np.uint8)
