"""`sitesound suggest`: from recordings to the spans to label."""

from collections.abc import Sequence

import numpy as np

from sitesound.labelling.sketch import sketch
from sitesound.labelling.suggest import Suggestion, suggestions, within_budget
from sitesound.methods.foreground.features import patches
from sitesound.models.site import SiteModel
from sitesound.sound import Sound


def suggest(sounds: Sequence[Sound], minutes: float, site: SiteModel | None = None) -> list[Suggestion]:
    """With several machines, a span is as doubtful as the most doubtful of them."""
    sketches = [sketch(patches(sound), sound.duration_s) for sound in sounds]
    doubt = None
    if site:
        by_recording = [
            np.max([own.doubt(timeline) for timeline in site.predict(sound).values()], axis=0)
            for own, sound in zip(sketches, sounds, strict=True)
        ]
        doubt = np.concatenate(by_recording)
    return within_budget(suggestions(sketches, doubt=doubt), 60 * minutes)
