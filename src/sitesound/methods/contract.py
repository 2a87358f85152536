"""Check what a method hands back. A slip in a user's own would otherwise pass for a poor score."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from sitesound.dsp.framing import FrameStream
from sitesound.errors import InputError

if TYPE_CHECKING:
    from sitesound.methods.base import Prediction

ROUNDING = 1e-4
SLACK_S = 1.0  # Frames may end this far from the sound's end, plus the share below and two frames.
SLACK_SHARE = 0.05


def checked_frames(stream: object, duration_s: float, name: str) -> FrameStream:
    if not isinstance(stream, FrameStream):
        raise InputError(
            f"{name}.frames must return FrameStream(blocks, frame_rate), not {type(stream).__name__}"
        )
    return FrameStream(_checked_blocks(stream, duration_s, name), stream.frame_rate)


def _checked_blocks(stream: FrameStream, duration_s: float, name: str) -> Iterator[np.ndarray]:
    n_frames = 0
    for block in map(np.asarray, stream.blocks):
        if block.ndim != 2:
            raise InputError(
                f"{name}.frames must give a list of blocks of shape (frames, features), not {block.shape}"
            )
        if not np.isfinite(block).all():
            raise InputError(f"{name}.frames gave NaN or infinite values")
        n_frames += len(block)
        yield block
    covered_s = n_frames / stream.frame_rate
    if (
        not n_frames
        or abs(covered_s - duration_s) > SLACK_S + SLACK_SHARE * duration_s + 2 / stream.frame_rate
    ):
        raise InputError(
            f"{name}.frames gave {n_frames} frames at {stream.frame_rate:g} a second, or "
            f"{covered_s:.1f} s, for {duration_s:.1f} s of sound; check frame_rate, and that a row is a frame"
        )


def checked_prediction(given: Any, n_windows: int, n_classes: int, name: str) -> "Prediction":
    """The same, with arrays in place of any lists."""
    if not hasattr(given, "confidence"):
        raise InputError(
            f"{name}.predict must return Prediction(activity, confidence), not {type(given).__name__}"
        )
    activity = np.asarray(given.activity)
    confidence = np.asarray(given.confidence)
    if activity.shape != (n_windows,) or confidence.shape != (n_windows,):
        raise InputError(
            f"{name}.predict must give a class and a confidence for each of {n_windows} windows, and gave "
            f"the shapes {activity.shape} and {confidence.shape}; windows can be gone through only once"
        )
    if activity.dtype.kind != "i" or not np.all((activity >= -1) & (activity < n_classes)):
        raise InputError(
            f"{name}.predict must give integer classes from 0 to {n_classes - 1}, or -1 for unknown"
        )
    if not np.all((confidence >= -ROUNDING) & (confidence <= 1 + ROUNDING)):
        raise InputError(f"{name}.predict must give confidences from 0 to 1, and no NaN")
    return given._replace(activity=activity, confidence=confidence)
