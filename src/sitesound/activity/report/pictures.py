"""The report's strips: labels over small spectrograms."""

import base64
import io
from collections.abc import Mapping

import numpy as np
from PIL import Image

from sitesound.activity.periods import HOUR_S, hours_from_start
from sitesound.activity.report.outlines import outlines
from sitesound.activity.store import Strip
from sitesound.dsp.overview import grey_picture
from sitesound.models.timeline import Timeline
from sitesound.sound import Sound

ROWS = 80
COLUMNS_PER_PICTURE = 1100
MAX_COLUMNS_PER_S = 20


def hourly_strips(sound: Sound, timelines: Mapping[str, Timeline]) -> list[Strip]:
    columns = min(
        COLUMNS_PER_PICTURE * max(1, sound.duration_s / HOUR_S), MAX_COLUMNS_PER_S * sound.duration_s
    )
    grey = grey_picture(sound, rows=ROWS, columns=max(1, round(columns)))
    columns_per_s = grey.shape[1] / sound.duration_s
    strips = []
    for start_s, end_s in hours_from_start(sound.duration_s):
        first = int(start_s * columns_per_s)
        picture = grey[:, first : max(first + 1, round(end_s * columns_per_s))]
        Image.fromarray(picture).save(stream := io.BytesIO(), "JPEG", quality=60)
        address = "data:image/jpeg;base64," + base64.b64encode(stream.getvalue()).decode()
        centres_s = start_s + (np.arange(COLUMNS_PER_PICTURE) + 0.5) * (end_s - start_s) / COLUMNS_PER_PICTURE
        bands = {
            machine: outlines(own.activity[np.searchsorted(own.edges_s[1:-1], centres_s)], own.labels)
            for machine, own in timelines.items()
        }
        strips.append(Strip(start_s, end_s - start_s, address, bands))
    return strips
