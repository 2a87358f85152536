"""How far a decoded label can be believed.

Decoding adds up evidence as if it were independent, so its chances are nearly all 0 or 1. What does foretell
an error is a lack of support nearby, and sound that is unlike the training audio.
"""

import numpy as np

NEARBY_S = 2.0
# A logistic regression of being right, on other takes of real machines and days mixed from ESC-10.
ODDS_WEIGHT = 0.22
SUPPORT_WEIGHT = 3.3
INTERCEPT = -1.45
LOG_ODDS_RANGE = (-2, 5)
# More of the same machine stays under the first two values. The weights give another car's engine a
# familiarity of 0.7, which is how often its labels were right, and unrelated sound less.
USUAL_NOVELTY = 0.3
USUAL_FOREIGN = 0.2
NOVELTY_WEIGHT = 0.65
FOREIGN_WEIGHT = 2.5


def nearby_mean(rows: np.ndarray, window_s: float) -> np.ndarray:
    """The mean of each row and those within NEARBY_S of it."""
    reach = int(NEARBY_S / window_s)
    sums = np.concatenate([np.zeros_like(rows[:1]), rows]).cumsum(axis=0, dtype=float)
    firsts = np.maximum(np.arange(len(rows)) - reach, 0)
    stops = np.minimum(np.arange(len(rows)) + reach + 1, len(rows))
    return ((sums[stops] - sums[firsts]).T / (stops - firsts)).T


def sureness(chances: np.ndarray, support: np.ndarray, window_s: float) -> np.ndarray:
    """The chance that each window's likeliest activity is right. Both arrays are (windows, activities)."""
    best = np.minimum(chances.max(axis=1), 0.999)
    log_odds = np.clip(np.log(best / (1 - best)), *LOG_ODDS_RANGE)
    own_support = nearby_mean(support, window_s)[np.arange(len(chances)), chances.argmax(axis=1)]
    return 1 / (1 + np.exp(-ODDS_WEIGHT * log_odds - SUPPORT_WEIGHT * own_support - INTERCEPT))


def familiarity(novelty: np.ndarray, foreign: np.ndarray, window_s: float) -> np.ndarray:
    """From 1, on sound like the training audio, towards 0. Every array has an entry a window."""
    too_new = np.maximum(nearby_mean(novelty, window_s) - USUAL_NOVELTY, 0)
    too_foreign = np.maximum(nearby_mean(foreign, window_s) - USUAL_FOREIGN, 0)
    return np.exp(-NOVELTY_WEIGHT * too_new - FOREIGN_WEIGHT * too_foreign)
