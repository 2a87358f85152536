import numpy as np
import pandas as pd
import pytest
from helpers import OWN_METHODS, RATE, alternating, beeping

from sitesound.config import load_settings
from sitesound.corpus.frames import Corpus
from sitesound.corpus.window_tables import window_table
from sitesound.evaluation.experiment import evaluate
from sitesound.evaluation.scores import confusion, mean_accuracy, recalls
from sitesound.evaluation.splits import blocked_split, with_roles
from sitesound.inputs.intervals import Interval
from sitesound.methods import METHODS
from sitesound.methods.folds import take_folds
from sitesound.sound import Samples

SETTINGS = load_settings({"frame_svm": {"train_frames": 600}, "svm": {"search_size": 100, "folds": 4}})


def predictions(name, sounds, labels):
    """Train on the first sound, and test on the others."""
    recordings = [
        (sound.duration_s, [Interval(*row) for row in rows])
        for sound, rows in zip(sounds, labels, strict=True)
    ]
    table = with_roles(
        window_table(recordings, 1.0), ["train"] + ["test"] * (len(sounds) - 1), train_s=35, seeds=[0]
    )
    method = METHODS[name].load()
    return evaluate(
        method, SETTINGS, Corpus(table, lambda index: method(SETTINGS).frames(sounds[index])).cached()
    )


@pytest.mark.parametrize("name", OWN_METHODS)
def test_test_labels_and_other_test_audio_change_no_prediction(name):
    truth = alternating(count=4)
    sounds = [Samples(beeping(truth, seed), RATE) for seed in (0, 1)]
    honest = predictions(name, sounds, [truth, truth])
    assert len(honest[["predicted", "confidence"]].drop_duplicates()) > 1
    assert name.startswith("svm") or mean_accuracy(honest) > 0.9
    wrong = [(0, 5.5, "swing"), (9, 20, "never seen"), (20, 32, "dig")]
    stranger = Samples(50 * beeping([(0, 10, "load")]), RATE)
    changed = predictions(name, [*sounds, stranger], [truth, wrong, [(0, 10, "dig")]])
    columns = ["start", "predicted", "confidence"]
    pd.testing.assert_frame_equal(changed[columns][: len(honest)], honest[columns])


@pytest.mark.parametrize("name", OWN_METHODS)
def test_labels_unrelated_to_the_audio_score_at_chance(name):
    rng = np.random.default_rng(0)
    sounds = [Samples(beeping(alternating(count=count), count), RATE) for count in (8, 30)]
    labels = [[(t, t + 1, rng.choice(["a", "b"])) for t in range(int(sound.duration_s))] for sound in sounds]
    assert mean_accuracy(predictions(name, sounds, labels)) == pytest.approx(0.5, abs=0.1)  # Three sigma.


@pytest.mark.parametrize("seed", range(5))
def test_a_split_trains_on_one_stretch_and_at_most_half(seed):
    table = window_table([(150, [Interval(0, 100, "long"), Interval(100, 141, "short")])], 1.0)
    train = blocked_split(table, train_s=35, seed=seed)
    assert table["label"][train].value_counts().to_dict() == {"long": 35, "short": 20}
    assert np.sum(train[:100] != np.roll(train[:100], 1)) == 2


def test_windows_with_two_labels_or_a_gap_have_none():
    intervals = [Interval(0, 0.5, "a"), Interval(0.5, 1.5, "a"), Interval(1.5, 3, "b"), Interval(3.2, 5, "b")]
    assert window_table([(5, intervals)], 1.0)["label"].tolist() == ["a", "", "b", "", "b"]


def test_a_class_never_predicted_counts_and_unlabelled_windows_do_not():
    table = pd.DataFrame(
        {"label": ["a", "a", "a", "a", "b", ""], "predicted": ["a", "a", "a", "unknown", "a", "b"]}
    )
    table = table.assign(seed=0, recording=0, take=0, window=range(6), start=range(6), end=range(1, 7))
    assert recalls(table)[["activity", "accuracy", "n_windows"]].to_numpy().tolist() == [
        ["a", 0.75, 4],
        ["b", 0, 1],
    ]
    assert mean_accuracy(table) == 0.375
    assert confusion(table).to_numpy().tolist() == [[3, 0, 1], [1, 0, 0]]


def stretch_table(rng, lengths, recalls_by_stretch):
    """One activity's test windows, with errors in runs of five, and a gap between stretches."""
    hits = [
        np.repeat(rng.random(n // 5) < recall, 5)
        for n, recall in zip(lengths, recalls_by_stretch, strict=True)
    ]
    window = np.arange(sum(lengths)) + np.repeat(np.arange(len(lengths)), lengths)
    table = pd.DataFrame({"predicted": np.where(np.concatenate(hits), "a", "b"), "window": window})
    return table.assign(seed=0, recording=0, take=0, label="a")


@pytest.mark.parametrize(
    ("n_stretches", "a", "b"), [(2, 2, 1), (4, 4, 1), (6, 0.8, 0.2), (12, 3, 2), (30, 0.9, 0.1)]
)
def test_intervals_cover_the_truth_when_recall_varies_between_stretches(n_stretches, a, b):
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(120):
        lengths = 5 * np.ceil(rng.lognormal(2, 1, n_stretches)).astype(int)
        (row,) = recalls(stretch_table(rng, lengths, rng.beta(a, b, n_stretches))).itertuples()
        covered.append(row.ci_low <= a / (a + b) <= row.ci_high)
    assert np.mean(covered) >= 0.9


def test_intervals_are_narrow_when_many_stretches_agree():
    table = stretch_table(np.random.default_rng(0), [100] * 40, [0.8] * 40)
    (row,) = recalls(table).itertuples()
    assert row.ci_high - row.ci_low < 0.1


def test_a_take_is_whole_in_one_fold_and_a_single_take_is_cut_into_blocks():
    activity = np.array([0, 1, 0, 1, 0, 1, 0, 1, 2, 2, 2, 2])
    take = np.array([7, 7, 7, 7, 3, 3, 3, 3, 3, 3, 3, 3])
    folds = take_folds(activity, take, 4)
    assert len(set(folds[:4])) == len(set(folds[4:8])) == 1 and folds[0] != folds[4]
    assert folds[8:].tolist() == [0, 1, 2, 3]
