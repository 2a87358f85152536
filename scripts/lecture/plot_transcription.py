"""Transcribe a track with KNN, as the lecture does. With no track, it is a loop of the hits themselves."""

from pathlib import Path

import numpy as np

from sitesound.figures.lecture import transcription
from sitesound.figures.style import save
from sitesound.generate.percussion import RATE, loop
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.sheet import Sheet, read_sheet
from sitesound.models.training import train_site, training_rows
from sitesound.pipeline import job
from sitesound.settings import Settings
from sitesound.sound import Excerpt, Resampled, Sound

SHOWN_S = 10
LOOP_HITS = 24


def main(settings: Settings, hits: Path, name: str, track: list[Path], figure: list[Path]) -> None:
    recordings = read_sheet(hits).one_machine(None)
    (model,) = train_site(training_rows(Sheet(recordings), None), "knn", settings).models
    if track:
        sound: Sound = Excerpt(AudioFile(track[0]), 0, SHOWN_S)
        title = f"{track[0].name}, transcribed by KNN trained on {name}"
    else:
        by_label: dict[str, list[np.ndarray]] = {}
        for row in recordings:
            by_label.setdefault(row.label, []).append(
                Resampled(Excerpt(AudioFile(row.audio, row.channel), 0, 1), RATE).read()
            )
        sound, _ = loop(by_label, np.random.default_rng(0), count=LOOP_HITS)
        title = f"A loop of {name}, transcribed by KNN trained on the same hits"
    save(transcription(title, sound, model.predict(sound, onsets=True).spans(), model.classes), figure)


if __name__ == "__main__":
    job.run(main)
