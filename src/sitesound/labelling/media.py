"""A few seconds of a recording, to hear and to see."""

import io

import numpy as np
import soundfile as sf
from PIL import Image

from sitesound.dsp.overview import overview
from sitesound.sound import Resampled, Samples

PLAYED_RATE_HZ = 22050
PEAK = 0.7
MAX_GAIN = 30  # Field recordings are quiet, but silence should stay so.
ROWS = 200
COLUMNS = 900
RANGE_DB = 60


def wav_bytes(sound: Samples) -> bytes:
    samples = Resampled(sound, PLAYED_RATE_HZ).read()
    gain = min(MAX_GAIN, PEAK / (np.abs(samples).max(initial=0) + 1e-9))
    sf.write(stream := io.BytesIO(), gain * samples, PLAYED_RATE_HZ, "PCM_16", format="WAV")
    return stream.getvalue()


def spectrogram_png(sound: Samples) -> bytes:
    """From 0 to 8 kHz. Height goes with the root of frequency, as machines sound mostly low."""
    levels = overview(sound, columns=COLUMNS)
    levels = levels[(np.linspace(1, 0, ROWS) ** 2 * (len(levels) - 1)).astype(int)]
    black_db = max(np.percentile(levels, 99.9), -90)
    white_db = np.clip(np.percentile(levels, 10), black_db - RANGE_DB, black_db - 10)
    grey = np.interp(levels, [white_db, black_db], [255, 0]).astype(np.uint8)
    Image.fromarray(grey).save(stream := io.BytesIO(), "PNG", compress_level=1)
    return stream.getvalue()
