"""What a job asks of a cluster, scaled from the audio that its inputs stand for."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from sitesound.inputs.folders import AUDIO_SUFFIXES, PCM_SUFFIXES

# The fewest bytes that an hour usually takes, so that estimates of time err on the long side.
PCM_BYTES = 115e6
COMPRESSED_BYTES = 29e6
TABLE_BYTES = 150e3
BASE_MB = 1000
BASE_MINUTES = 10


def audio_hours(inputs: Iterable[str]) -> float:
    """Tables have a row a window, so their size tells the length of audio that is not among the inputs."""
    heard = tabled = 0.0
    for given in map(Path, inputs):
        for path in given.rglob("*") if given.is_dir() else [given]:
            if (suffix := path.suffix.lower()) in AUDIO_SUFFIXES:
                heard += path.stat().st_size / (PCM_BYTES if suffix in PCM_SUFFIXES else COMPRESSED_BYTES)
            elif suffix == ".csv":
                tabled += path.stat().st_size / TABLE_BYTES
    return max(heard, tabled)


def needs(
    *, mb: int = BASE_MB, mb_per_hour: float = 20, minutes_per_hour: float = 1
) -> dict[str, Callable[..., int]]:
    """A rule's resources. Each retry doubles both."""

    def scaled(base: float, per_hour: float) -> Callable[..., int]:
        def amount(wildcards: Any, input: Iterable[str], attempt: int) -> int:
            return math.ceil((base + per_hour * audio_hours(input)) * 2 ** (attempt - 1))

        return amount

    return {"mem_mb": scaled(mb, mb_per_hour), "runtime": scaled(BASE_MINUTES, minutes_per_hour)}
