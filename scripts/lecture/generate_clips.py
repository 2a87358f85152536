"""Generate a folder of class folders: knocks and rings, or drum hits."""

from pathlib import Path

import numpy as np

from sitesound.generate.percussion import CLIP_KINDS, HIT_KINDS, generated_clip
from sitesound.inputs.audio import write_wav
from sitesound.pipeline import job

CLIPS_PER_CLASS = 20


def main(kind: str, folder: Path) -> None:
    rng = np.random.default_rng(0)
    for name in CLIP_KINDS if kind == "clips" else HIT_KINDS:
        for number in range(CLIPS_PER_CLASS):
            write_wav(folder / name / f"{number:02}.wav", generated_clip(name, rng), "PCM_16")


if __name__ == "__main__":
    job.run(main)
