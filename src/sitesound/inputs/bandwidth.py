"""The sample rate that a sound really holds, which is lower than its own if it was upsampled."""

from collections.abc import Iterator
from itertools import islice, pairwise
from weakref import WeakKeyDictionary

import numpy as np

from sitesound.sound import Sound

# 32 kHz is left out: lossy codecs cut at about 16 kHz, and no method needs what lies above that.
LOW_RATES_HZ = (4000, 6000, 8000, 11025, 12000, 16000, 22050, 24000)
N_FRAMES = 32
FRAME_S = 0.064
# A sound that cannot seek is judged by a frame in each such step of its opening.
STEP_S = 0.25
BANDS_PER_OCTAVE = 12
LOWEST_HZ = 700
# A resampler's filter falls within this many bands, which is 17% on each side of the old limit.
EDGE_BANDS = 5
# How much further the level must fall there than over as many bands just below.
CLIFF_DB = 21
LEAKAGE_DB = 75  # A band this far below the loudest may hold only the skirt of a tone.

_measured = WeakKeyDictionary[Sound, int]()


def held_rate_hz(sound: Sound) -> int:
    """The lowest usual rate that holds all of the sound's band, or else its own rate.

    Upsampling leaves a cliff in the spectrum, with nothing above it. A machine's rumble falls steadily.
    """
    if sound not in _measured:
        _measured[sound] = _measure(sound)
    return _measured[sound]


def _measure(sound: Sound) -> int:
    frames = list(islice(_sounding_frames(sound), N_FRAMES))
    if not frames:
        return sound.rate
    edges_hz = LOWEST_HZ * 2 ** np.arange(0, np.log2(sound.rate / 2 / LOWEST_HZ), 1 / BANDS_PER_OCTAVE)
    cliff_hz = _cliff_hz(_band_levels_db(np.array(frames), sound.rate, edges_hz), edges_hz)
    # Filters differ in where they put their slope, so a cliff a little above a limit still belongs to it.
    holding = (rate for rate in LOW_RATES_HZ if cliff_hz <= 1.07 * rate / 2)
    return min(next(holding, sound.rate), sound.rate)


def _sounding_frames(sound: Sound) -> Iterator[np.ndarray]:
    """Frames from all over a sound, or from its opening if it cannot seek. Digital silence is left out."""
    length = 2 ** round(np.log2(FRAME_S * sound.rate))
    pieces: Iterator[np.ndarray]
    if sound.seeks:
        starts = range(0, sound.n_samples - length + 1, max(length, sound.n_samples // N_FRAMES))
        pieces = (np.concatenate(list(sound.blocks_between(start, start + length))) for start in starts)
    else:
        pieces = _opening_frames(sound, length)
    return (piece for piece in pieces if np.ptp(piece) > 0)


def _opening_frames(sound: Sound, length: int) -> Iterator[np.ndarray]:
    step = round(STEP_S * sound.rate)
    held = np.zeros(0, np.float32)
    for block in sound.blocks():
        held = np.concatenate([held, block])
        while len(held) >= step:
            yield held[:length]
            held = held[step:]


def _band_levels_db(frames: np.ndarray, rate: int, edges_hz: np.ndarray) -> np.ndarray:
    """The level between each two edges, for frames of shape (frames, samples)."""
    length = frames.shape[1]
    # This window leaks less than 16-bit rounding, so loud rumble does not fill an empty band.
    power = np.abs(np.fft.rfft(frames * np.kaiser(length, 12))) ** 2
    bins = np.round(edges_hz * length / rate).astype(int)
    # The median over a band's bins passes over tones.
    bands = np.array([np.median(power[:, low:high], axis=1) for low, high in pairwise(bins)])
    # Loud frames show a cliff best, but the very loudest may be clipped, which spreads over every band.
    return 10 * np.log10(np.percentile(bands, 75, axis=1) + 1e-30)


def _cliff_hz(levels_db: np.ndarray, edges_hz: np.ndarray) -> float:
    """Where the last cliff is half-way down, or infinity if there is none."""
    for top in reversed(range(EDGE_BANDS, len(levels_db) - EDGE_BANDS - 1)):
        if _is_cliff(levels_db, top):
            if levels_db[top - EDGE_BANDS : top + 1].min() < levels_db.max() - LEAKAGE_DB:
                break
            brink = top - EDGE_BANDS // 2  # The search came from above, so `top` may be on the slope.
            fallen = levels_db[brink:] < levels_db[brink] - CLIFF_DB / 2
            return float(edges_hz[brink + np.argmax(fallen)])
    return np.inf


def _is_cliff(levels_db: np.ndarray, top: int) -> bool:
    """Whether the level falls sharply after band `top`, from a broad shoulder to a floor."""
    shoulder_db = levels_db[top - EDGE_BANDS : top + 1]
    floor_db = levels_db[top + EDGE_BANDS :]
    # An ordinary digital low-pass filter falls ever faster towards half the rate, and reaches no floor.
    steps_db = -np.diff(levels_db[top : top + 2 * EDGE_BANDS])
    if steps_db[-1] > steps_db[:EDGE_BANDS].max():
        return False
    own_slope_db = max(0, shoulder_db[0] - shoulder_db[-1])
    return shoulder_db.min() - floor_db.max() - own_slope_db > CLIFF_DB
