"""Patches: a row of features for each step of eight spectrogram frames, about eleven a second.

A patch describes the half second around its step, and draws on no audio more than three seconds away.
"""

from itertools import accumulate

import numpy as np

from sitesound.dsp.framing import FrameStream, with_context
from sitesound.methods.foreground import contrast, texture
from sitesound.methods.foreground.rows import padded
from sitesound.methods.foreground.spectra import ENVELOPES, FINE, LOW, MEL, STEP_FRAMES, hop_samples, spectra
from sitesound.sound import Sound

CHUNK_STEPS = 640
CONTEXT_STEPS = 32

# Stored models name columns by their place, so new groups go at the end.
_WIDTHS = contrast.WIDTHS | texture.WIDTHS
GROUPS = {
    name: slice(end - _WIDTHS[name], end)
    for name, end in zip(_WIDTHS, accumulate(_WIDTHS.values()), strict=True)
}
SPECTRAL = ("salience", "excess")
TEXTURE = ("peakiness", "flux", "attack", "rhythm", "ripple", "tonality", "roughness")
FAST_TEXTURE = tuple(texture.WIDTHS)


def patches(sound: Sound) -> FrameStream:
    chunks = with_context(spectra(sound), size=CHUNK_STEPS * STEP_FRAMES, context=CONTEXT_STEPS * STEP_FRAMES)
    blocks = (_describe(chunk)[before // STEP_FRAMES :][:CHUNK_STEPS] for chunk, before in chunks)
    return FrameStream(blocks, sound.rate / (hop_samples(sound.rate) * STEP_FRAMES))


def _describe(frames: np.ndarray) -> np.ndarray:
    if len(frames) % STEP_FRAMES:
        frames = padded(frames, 0, -len(frames) % STEP_FRAMES)
    floor = contrast.power_floor(frames[:, MEL])
    by_step = contrast.describe(frames[:, MEL], frames[:, FINE], floor)
    by_stride = texture.describe(frames[:, ENVELOPES], frames[:, LOW], floor)
    textures = np.hstack([by_stride[name] for name in texture.WIDTHS]).repeat(texture.STRIDE_STEPS, axis=0)
    return np.hstack([*(by_step[name] for name in contrast.WIDTHS), textures[: len(floor)]], dtype=np.float32)
