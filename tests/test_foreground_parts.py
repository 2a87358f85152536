"""The named parts of the foreground method, each on a signal or table with a known answer."""

import numpy as np
import pytest
from helpers import RATE, alternating, beeping, tone
from hypothesis import given
from hypothesis import strategies as st

from sitesound.dsp.spans import read_spans
from sitesound.methods.foreground import features, presence, summaries, texture
from sitesound.methods.foreground.bursts import activity_kinds
from sitesound.methods.novelty import fit_novelty, judge_novelty
from sitesound.sound import Resampled, Samples

NOISE = np.random.default_rng(0).normal(0, 0.01, 10 * RATE)


def patches(samples, rate=RATE):
    return np.concatenate(list(features.patches(Samples(samples, rate)).blocks))


def group(samples, name, rate=RATE):
    return patches(samples, rate)[8:-8, features.GROUPS[name]].mean(axis=0)


@pytest.mark.parametrize("hz", [6, 25, 75, 160])
@pytest.mark.parametrize("rate", [16000, 44100])
def test_a_rattle_shows_at_its_own_rate(hz, rate):
    noise = np.random.default_rng(0).normal(0, 0.01, 10 * rate)
    rattle = noise * (1 + tone(hz, 10, rate, level=0.8))
    rise = (group(rattle, "modulation", rate) - group(noise, "modulation", rate)).reshape(4, -1)[-1]
    assert rise.argmax() == np.digitize(hz / 1.345, texture.RATE_EDGES) - 1 and rise.max() > 1


def test_a_hum_shows_as_a_line_in_its_own_range():
    rise = group(NOISE + tone(400, 10, level=0.01), "lines") - group(NOISE, "lines")
    assert rise[:7].argmax() == np.digitize(400 / 43 - 1, texture.LINE_EDGES) - 1 and rise.max() > 0.3


def kinds(samples):
    rows = patches(samples)
    activity = (np.arange(len(rows)) >= len(rows) / 2).astype(int)
    return [values.tolist() for values in activity_kinds(rows, activity, np.zeros_like(activity))]


def test_bursts_idling_and_steady_sounds_are_told_apart():
    assert kinds(beeping(alternating(count=2))) == [[1, 1], [1, 1]]
    assert kinds(beeping(alternating(("dig", "idle"), count=2))) == [[1, 1], [1, 0]]
    assert kinds(np.append(NOISE + tone(300, 10), 3 * NOISE)) == [[0, 0], [0, 0]]


def test_events_speak_for_the_machine_and_other_sounds_against_it():
    arrays = {"event_rates": np.array([0.3]), "mistaken_events": np.array([0.05]), "mistaken_sounds": 0.6}
    events = np.array([[0.3], [0.02], [0.08], [0.08]])
    sounds = np.array([[0.4], [0.0], [0.1], [0.5]])
    assert np.sign(presence.event_presence(arrays, events, sounds)[:, 0]).tolist() == [1, -1, 1, -1]


def test_a_steady_machine_is_missed_only_for_foreign_or_new_and_plain_sound():
    foreign, plainness, novelty = np.array([[0, -1, 2], [0, 0.5, 0], [0, 0.5, 1], [1, -1, 0]]).T
    assert np.sign(presence.steady_presence(foreign, plainness, novelty)).tolist() == [1, 1, -1, -1]


def test_novelty_is_relative_to_how_much_takes_differ():
    rng = np.random.default_rng(0)
    take = np.repeat(np.arange(10), 20)
    rows = rng.normal(size=(10, 50))[take] + rng.normal(0, 0.1, (200, 50))
    another_take = rng.normal(size=(5, 50)).astype(np.float32)
    many = fit_novelty(rows, np.zeros(200, int), take)
    one = fit_novelty(rows[:20], np.zeros(20, int), take[:20])
    assert np.abs(judge_novelty(many, another_take)[1]).max() < 0.3
    assert judge_novelty(one, another_take)[1].min() > 2


@given(st.integers(1, 4), st.integers(0, 1), st.integers(1, 3))
def test_summaries_show_no_seams_between_batches(stride, reach, per_batch):
    rows = np.random.default_rng(0).normal(size=(50, features.GROUPS["lines"].stop)).astype(np.float32)
    windows = np.array_split(rows, 23)

    def by_window():
        batches = summaries.batches(windows, stride=stride, reach=reach)
        return np.concatenate([batch.summaries[batch.summary_of] for batch in batches])

    whole = by_window()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(summaries, "SUMMARIES_PER_BATCH", per_batch)
        np.testing.assert_allclose(by_window(), whole, atol=1e-4)


def test_spans_are_the_same_whether_or_not_the_sound_seeks():
    sound = Samples(NOISE, RATE, block_samples=7000)
    spans_s = [(0, 1), (0.5, 3), (0.6, 0.7), (8, 12)]
    pairs = zip(read_spans(sound, spans_s), read_spans(Resampled(sound, RATE), spans_s), strict=True)
    assert all(np.array_equal(first.samples, second.samples) for first, second in pairs)
