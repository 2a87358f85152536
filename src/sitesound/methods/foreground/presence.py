"""Whether any trained activity is going on at all.

An activity that has a steady spectrum of its own is present while that spectrum is. Any other is present
while its events come about as often as they did in training.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sitesound.dsp.framing import stretches
from sitesound.methods.base import Arrays, Training
from sitesound.methods.folds import balanced_sample, held_out_masks
from sitesound.methods.smoothing import posteriors
from sitesound.methods.svm import squared_distances

DB = 10 / np.log(10)
MAX_SPECTRA, FOLDS = 400, 2
DISTINCT_RECALL = 0.8  # Beyond chance, from the background spectrum alone.
STEADY_DB = 2.0  # Over the quietest activity in each band. Dense events alone raise the background by less.
# An activity whose salience swings little, and far less than another's, is a kind of rest, such as idling.
REST_DB, REST_SHARE = 3.0, 0.6
EVENTLESS_DB = 2.0  # A steady sound's salience swings by less than this within a window.
# How often a clean and a busy background seem to hold events, relative to the activity itself.
FALSE_EVENTS = np.array([0.01, 0.19])
# How far a spectrum's shape may stray. One that is also quieter has probably lost the machine.
SHAPE_DB, QUIET_SHAPE_DB, QUIETER_DB, GONE_DB = 6.0, 2.5, 6.0, 24.0
STOPPED_DB = 3.0  # Below the floor of a band in training.
LACKING_DB = 7.0  # In any one band of the most similar trained spectrum.
# Shares of the trained rates: of any sounds, and of the activity's own events.
BUSY_RATIO, FAINTEST_RATIO = 0.8, 0.08
LEAST_AUDIBLE, CLEAR_WORK = 0.4, 0.6
BUSY_STRETCH_S = 60
SWITCH_COST = 13.0  # In seconds with no event at all. A stretch inside a recording pays it twice.
STEADY_WEIGHT = 2.0  # A second of a familiar or strange spectrum, in the same unit.
LONGEST_COUNTED_S = 3  # A longer window is no surer, since it may be mostly pause.


def _nearest(spectra: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The known spectrum of most similar shape, and the RMS difference in dB."""
    shapes = (rows - rows.mean(axis=1, keepdims=True) for rows in (spectra, known))
    distances = squared_distances(next(shapes), next(shapes))
    return distances.argmin(axis=1), DB * np.sqrt(distances.min(axis=1) / spectra.shape[1])


def fit_presence(training: Training, swing: np.ndarray, heard: np.ndarray, spectra: np.ndarray) -> Arrays:
    """From each window's swing in salience, how clearly events are heard in it, and its background."""
    activity, recording = training.activity, training.recording
    counts = np.bincount(activity)
    rates = np.bincount(activity, heard[np.arange(len(activity)), activity]) / counts
    kept = balanced_sample(activity, MAX_SPECTRA)
    spectra, activity = spectra[kept], activity[kept]
    right, strayed = np.zeros(len(kept)), np.zeros(len(kept))
    for held in held_out_masks(activity, recording[kept], FOLDS):
        nearest, strayed[held] = _nearest(spectra[held], spectra[~held])
        right[held] = activity[~held][nearest] == activity[held]
    recalls, chance = np.bincount(activity, right) / np.bincount(activity), 1 / len(counts)
    distinct = recalls - chance >= DISTINCT_RECALL * (1 - chance)
    typical = np.array([np.median(spectra[activity == c], axis=0) for c in range(len(counts))])
    adds_steady_sound = DB * np.sqrt(np.square(typical - typical.min(axis=0)).mean(axis=1)) > STEADY_DB
    mean_swing_db = DB * np.bincount(training.activity, swing) / counts
    resting = mean_swing_db < min(REST_DB, REST_SHARE * mean_swing_db.max())
    # Where the spectrum tells an activity apart, a few stray events do not make it intermittent.
    swings = [
        np.percentile(swing[training.activity == c], 75 if own else 95) for c, own in enumerate(distinct)
    ]
    sustained = (distinct & adds_steady_sound) | resting | (DB * np.array(swings) < EVENTLESS_DB)
    return {
        "event_rates": np.where(sustained, 0, rates),
        "sound_rates": np.bincount(training.activity, heard[:, -1]) / counts,
        "known_spectra": spectra,
        "usual_stray_db": np.percentile(strayed, 90),
    }


def _familiarity(arrays: Arrays, spectra: np.ndarray) -> np.ndarray:
    """From 1, for a background spectrum heard in training, through 0 at the limit, to -1."""
    nearest, stray_db = _nearest(spectra, arrays["known_spectra"])
    known, usual_db = arrays["known_spectra"], arrays["usual_stray_db"]
    drop_db = DB * (known[nearest] - spectra).mean(axis=1)
    limit_db = np.hypot(np.where(drop_db > QUIETER_DB, QUIET_SHAPE_DB, SHAPE_DB), usual_db)
    # An engine that stops may hardly change the shape, but some band falls below all that training heard.
    # A lower gain would do that to the whole recording.
    floor = np.percentile(known, 2, axis=0)
    over_db, known_over_db = (DB * (rows - floor).min(axis=1) for rows in (spectra, known))
    gain_db = min(0, np.percentile(over_db, 95) - np.percentile(known_over_db, 95))
    stopped = (over_db < gain_db - STOPPED_DB) & (stray_db > usual_db)
    # A hum or whine fills too few bands to change the shape much. One that moves by a band is still there.
    widened = sliding_window_view(np.pad(spectra, ((0, 0), (1, 1)), "edge"), 3, axis=1).max(axis=2)
    lacking_db = DB * ((known[nearest] - widened).max(axis=1) - np.median(known[nearest] - spectra, axis=1))
    lacking = lacking_db > np.hypot(LACKING_DB, 3 * usual_db)
    return np.where(
        stopped | lacking | (drop_db > GONE_DB), -1, np.clip(4 * (1 - stray_db / limit_db), -1, 1)
    )


def _audible_share(arrays: Arrays, spectra: np.ndarray, ratio: np.ndarray, window_s: float) -> float:
    """The share of the trained event rate to expect: noise masks events, and a higher gain does not."""
    rise = np.median(spectra.mean(axis=1)) - np.median(arrays["known_spectra"].mean(axis=1))
    minutes = np.array_split(ratio, max(1, int(len(ratio) * window_s / BUSY_STRETCH_S)))
    busiest = max(stretch.mean() for stretch in minutes)
    # A recording with one minute of clear work sets its own standard, whatever its level.
    least = 0 if busiest > CLEAR_WORK else max(LEAST_AUDIBLE, np.exp(-max(0, rise)))
    return float(np.clip(busiest, least, 1))


def absence(
    arrays: Arrays, spectra: np.ndarray, heard: np.ndarray, activity: np.ndarray, window_s: float
) -> np.ndarray:
    """The probability that each window lies in a long stretch with no sign of the `activity` given to it."""
    rates = arrays["event_rates"][activity]
    ratio = heard[np.arange(len(activity)), activity] / np.maximum(rates, 1e-9)
    ratio = np.where(rates > 0, ratio, 0)
    ratio /= _audible_share(arrays, spectra, ratio, window_s)
    # The log-likelihood ratio of a Poisson count, for each kind of background against the activity.
    by_events = 1 - FALSE_EVENTS + np.outer(ratio, np.log(FALSE_EVENTS))
    by_spectrum = -STEADY_WEIGHT * _familiarity(arrays, spectra)[:, None]
    against = np.where(rates[:, None] > 0, by_events, by_spectrum) * min(window_s, LONGEST_COUNTED_S)
    switch, n_states = np.exp(-SWITCH_COST), 1 + len(FALSE_EVENTS)
    transitions = switch + np.eye(n_states) * (1 - n_states * switch)
    start = np.array([1, *np.full(len(FALSE_EVENTS), switch**0.7)])
    absent = 1 - posteriors(np.pad(against, ((0, 0), (1, 0))), transitions, start)[:, 0]
    # Events unlike the trained ones are heard faintly. Where they are as many as ever, the work goes on.
    sounds = heard[:, -1] / np.maximum(arrays["sound_rates"][activity], 1e-9)
    for first, stop in stretches(absent > 0.5):
        if sounds[first:stop].mean() > BUSY_RATIO and ratio[first:stop].mean() > FAINTEST_RATIO:
            absent[first:stop] *= 0.4
    return absent
