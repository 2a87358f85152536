"""Small spectrograms for the report, as JPEG data addresses."""

import base64
import io

import numpy as np
from PIL import Image

from sitesound.activity.statistics import HOUR_S, hours
from sitesound.dsp.overview import overview
from sitesound.models.timeline import Timeline
from sitesound.sound import Sound

ROWS, COLUMNS_PER_PICTURE, MAX_COLUMNS_PER_S = 80, 1100, 20
RANGE_DB = 65


def hourly_spectrograms(sound: Sound, timeline: Timeline) -> list[str]:
    """Height goes with the square root of frequency, because machines sound mostly low."""
    columns = min(
        COLUMNS_PER_PICTURE * max(1, sound.duration_s / HOUR_S), MAX_COLUMNS_PER_S * sound.duration_s
    )
    levels = overview(sound, columns=max(1, round(columns)))
    levels = levels[(np.linspace(1, 0, ROWS) ** 2 * (len(levels) - 1)).astype(int)]
    low, high = np.percentile(levels, [5, 99.9])
    grey = np.interp(levels, [min(max(low, high - RANGE_DB), high - 1), max(high, -90)], [255, 0]).astype(
        np.uint8
    )
    pictures, per_s = [], grey.shape[1] / sound.duration_s
    for hour in hours(timeline):
        first = int(hour.start * per_s)
        part = grey[:, first : max(first + 1, round(hour.end * per_s))]
        Image.fromarray(part).save(stream := io.BytesIO(), "JPEG", quality=75)
        pictures.append("data:image/jpeg;base64," + base64.b64encode(stream.getvalue()).decode())
    return pictures
