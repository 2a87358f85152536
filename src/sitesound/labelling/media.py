"""A few seconds of a recording, to hear and to see."""

import io

import numpy as np
import soundfile as sf
from PIL import Image

from sitesound.dsp.overview import grey_picture
from sitesound.sound import Resampled, Samples

PLAYED_RATE_HZ = 22050
PEAK = 0.7
MAX_GAIN = 30  # Field recordings are quiet, but silence should stay so.
ROWS = 200
COLUMNS = 900


def wav_bytes(sound: Samples) -> bytes:
    samples = Resampled(sound, PLAYED_RATE_HZ).read()
    gain = min(MAX_GAIN, PEAK / (np.abs(samples).max(initial=0) + 1e-9))
    sf.write(stream := io.BytesIO(), gain * samples, PLAYED_RATE_HZ, "PCM_16", format="WAV")
    return stream.getvalue()


def spectrogram_png(sound: Samples) -> bytes:
    grey = grey_picture(sound, rows=ROWS, columns=COLUMNS)
    Image.fromarray(grey).save(stream := io.BytesIO(), "PNG", compress_level=1)
    return stream.getvalue()
