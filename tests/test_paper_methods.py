import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC

from sitesound.config import load_settings
from sitesound.corpus.frames import Corpus
from sitesound.dsp.framing import FrameStream
from sitesound.evaluation.experiment import evaluate
from sitesound.evaluation.filtering import filtered
from sitesound.evaluation.scores import mean_accuracy
from sitesound.evaluation.splits import split_schedule
from sitesound.generate.simulator import SimulatedMachine
from sitesound.generate.synthetic import FRAME_RATE, column_states, synthetic_spectrogram
from sitesound.inputs.intervals import Interval
from sitesound.methods.codebook import histograms
from sitesound.methods.folds import blocked_folds
from sitesound.methods.frame_svm import SvmFiltered, SvmOnly
from sitesound.methods.svd import fit_basis, gram_matrix, project
from sitesound.methods.svm import Svm
from sitesound.methods.svm_search import fit_svm
from sitesound.methods.svm_trial import trial_margins

SETTINGS = load_settings()


def synthetic_corpus(gain=1.0):
    magnitudes, schedule = synthetic_spectrogram(
        SETTINGS["synthetic"] | {"duration_s": 60, "event_share": 0.5}
    )
    table = split_schedule(schedule, {"window_s": 1, "train_s": 35, "seeds": [0]})
    return Corpus(table, lambda _: FrameStream([gain * magnitudes], FRAME_RATE))


def test_the_gram_matrix_gives_the_svd():
    frames = np.random.default_rng(0).random((300, 20), np.float32)
    _, values, v_transposed = np.linalg.svd(frames.T.astype(float), full_matrices=False)
    basis = fit_basis(gram_matrix(np.split(frames, 6)), rank=4)
    assert basis["singular_values"] == pytest.approx(values, rel=1e-4)
    assert np.abs(project([frames], basis["projection"])) == pytest.approx(
        np.abs(v_transposed[:4].T), abs=1e-3
    )


def test_a_histogram_holds_the_share_of_frames_in_each_cluster():
    window = np.array([[0.0], [0.4], [0.9], [5.0]])
    assert histograms([window], np.eye(1), np.array([[0.0], [1.0], [4.0], [9.0]])).tolist() == [
        [0.5, 0.25, 0.25, 0]
    ]


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_matrix_products_predict_what_libsvm_does(n_classes, kernel):
    rng = np.random.default_rng(1)
    activity = rng.integers(n_classes, size=150)
    features, unseen = rng.normal(np.eye(4)[activity] * 2), rng.normal(size=(700, 4))
    arrays = fit_svm(features, activity, np.zeros(150, int), SETTINGS["svm"] | {"kernel": kernel})
    c, gamma = 2.0 ** int(arrays["log2_c"]), 2.0 ** int(arrays["log2_gamma"])
    libsvm = SVC(C=c, gamma=gamma, kernel=kernel, class_weight="balanced").fit(features, activity)
    votes = np.sort(np.round(libsvm.decision_function(unseen)).reshape(700, -1))
    untied = votes[:, -1] > votes[:, -2] if n_classes > 2 else slice(None)
    assert np.mean((Svm(arrays).classify(unseen)[0] == libsvm.predict(unseen))[untied]) > 0.995


def test_the_frame_svm_learns_the_same_at_any_gain():
    quiet, loud = (evaluate(SvmOnly, SETTINGS, synthetic_corpus(gain)) for gain in (2.0**-10, 2.0**10))
    assert mean_accuracy(quiet) == pytest.approx(mean_accuracy(loud), abs=1e-3)
    assert mean_accuracy(loud) > 0.7


def test_voting_on_stored_shares_is_the_filtered_svm():
    corpus = synthetic_corpus()
    voted = filtered(evaluate(SvmOnly, SETTINGS, corpus))
    assert voted.equals(evaluate(SvmFiltered, SETTINGS, corpus))


def test_inner_folds_are_blocks_of_time_or_whole_files():
    activity = np.array([0] * 6 + [1] * 6)
    recording = np.array([0] * 6 + [1, 2, 2, 2, 2, 3])
    assert blocked_folds(activity, recording, 3).tolist() == [0, 0, 1, 1, 2, 2, 0, 1, 1, 1, 1, 2]


def test_synthetic_events_follow_their_weak_label():
    schedule = [Interval(0, 50, "major"), Interval(50, 100, "minor")]
    first, second = np.array_split(
        column_states(schedule, SETTINGS["synthetic"], np.random.default_rng(0)), 2
    )
    assert set(first) == {0, 1} and set(second[2:]) == {0, 2}
    assert np.mean(first) == pytest.approx(SETTINGS["synthetic"]["event_share"], abs=0.03)


def test_simulated_site_noise_ignores_the_labels():
    settings = SETTINGS["simulation"] | {"duration_s": 6000}
    machine = SimulatedMachine("loader", settings)
    major = np.zeros(machine.controls.shape[1], bool)
    for start, end, label in machine.schedule:
        major[int(start * 20) : int(end * 20)] = label == "major"
    _, load, _, impacts, _, _, site, passing = machine.controls
    assert abs(np.corrcoef(major, site)[0, 1]) < 0.1 and abs(np.corrcoef(major, passing)[0, 1]) < 0.1
    assert np.corrcoef(major, impacts)[0, 1] > 0.4
    assert 0.3 < np.mean(load[major] == 0) < 0.7  # Idle gaps inside the labelled spans.


@pytest.mark.parametrize(("c", "gamma"), [(0.05, 0.5), (1, 0.1), (8, 2), (64, 0.02)])
def test_a_trial_gives_libsvms_margins(c, gamma):
    rng = np.random.default_rng(0)
    sign = rng.choice([-1.0, 1.0], 150, p=[0.6, 0.4])
    kernel = rbf_kernel(rng.normal(size=(150, 4)) + 0.5 * sign[:, None], gamma=gamma)
    kept = np.arange(150) % 5 > 0
    svc = SVC(C=c, kernel="precomputed").fit(kernel[kept][:, kept], sign[kept])
    margins = trial_margins(kernel.astype(np.float32), sign, c * kept.astype(float))
    np.testing.assert_allclose(margins, svc.decision_function(kernel[:, kept]), atol=0.01)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_search_finds_the_best_of_a_plain_grid_search(n_classes):
    activity = np.arange(120) % n_classes
    features = np.random.default_rng(0).normal(size=(120, 3)) + np.eye(4)[activity, :3]
    settings = SETTINGS["svm"] | {"log2_range": [-3, 2], "coarse_step": 1, "folds": 5}
    folds = PredefinedSplit(blocked_folds(activity, np.zeros(120, int), 5))
    powers = 2.0 ** np.arange(-3, 3)
    plain = GridSearchCV(SVC(break_ties=True), {"C": powers, "gamma": powers}, cv=folds).fit(
        features, activity
    )
    arrays = fit_svm(features, activity, np.zeros(120, int), settings)
    assert arrays["search_accuracy"] == pytest.approx(
        plain.best_score_, abs=0.009
    )  # One tied vote may differ.
