"""What a caption says about where its data came from."""

from collections.abc import Iterable

ORIGINS = {
    "synthetic": "The synthetic data are generated spectrograms.",
    "simulated": "Simulated recordings: nothing here was measured on a real machine.",
    "utah": "Recordings and labels of Sherafat, Rashidi, Lee and Ahn (Sensors 19(19):4286, 2019).",
    "mixtures": "Real clips from ESC-10 (Piczak, 2015), mixed into weakly labelled recordings.",
    "site_days": "Real clips from ESC-10 (Piczak, 2015), mixed into other days and scored by time.",
    "esc10": "Real clips of ESC-10 (Piczak, 2015), on its official folds.",
    "recorded": "Measured on the recordings that this run was given.",
}


def origin_note(origins: Iterable[str]) -> str:
    return " ".join(ORIGINS[origin] for origin in dict.fromkeys(origins))
