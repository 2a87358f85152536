"""The files that pass between the workflow's stages."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sitesound.corpus.frames import Corpus
from sitesound.dsp.framing import FrameStream
from sitesound.files import whole_file
from sitesound.generate.synthetic import FRAME_RATE
from sitesound.inputs.audio import AudioFile
from sitesound.methods.paper import PaperFrontEnd
from sitesound.settings.methods import StftSettings

SHARED_LIMIT_S = 600  # Up to this much audio, a job computes its spectrogram once for all seeds.


def save_by_seed(path: Path, arrays: Mapping[int, Mapping[str, np.ndarray]]) -> None:
    """An npz file with keys such as `seed_0/codebook`."""
    flat: dict[str, Any] = {
        f"seed_{seed}/{key}": value for seed in arrays for key, value in arrays[seed].items()
    }
    with whole_file(path) as partial, partial.open("wb") as stream:
        np.savez(stream, **flat)


def load_by_seed(path: Path) -> dict[int, dict[str, np.ndarray]]:
    arrays: dict[int, dict[str, np.ndarray]] = {}
    with np.load(path) as stored:
        for name in stored:
            seed, key = name.removeprefix("seed_").split("/")
            arrays.setdefault(int(seed), {})[key] = stored[name]
    return arrays


def denoised_path(folder: Path, recording: int) -> Path:
    return folder / f"recording_{recording}.wav"


def spectrogram_corpus(table: pd.DataFrame, source: Path, stft: StftSettings) -> Corpus:
    """`source` is a folder of denoised audio, or a synthetic spectrogram.

    A spectrogram is four times the size of its audio and quick to compute, so none is kept between stages.
    """
    if not source.is_dir():
        return Corpus(table, lambda _: FrameStream([np.load(source, mmap_mode="r")], FRAME_RATE))
    front_end = PaperFrontEnd({"stft": stft})
    corpus = Corpus(
        table, lambda recording: front_end.spectrogram(AudioFile(denoised_path(source, recording)))
    )
    is_short = (table["end"] - table["start"]).sum() <= SHARED_LIMIT_S
    return corpus.cached() if is_short else corpus
