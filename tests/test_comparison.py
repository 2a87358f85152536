"""Paired tests, on simulated scores whose true difference is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sitesound.evaluation.comparison import compared, mean_table, method_comparisons
from sitesound.evaluation.paired import Difference, across_machines, holm, within_machine
from sitesound.evaluation.stretches import stretch_scores

TRIALS = 200
# A test at 5% rejects more often than this in only one of 200 such simulations.
MOST_FALSE_POSITIVES = stats.binom.ppf(0.995, TRIALS, 0.05)


def simulated(rng, n_stretches, *, lead=0.0, skill=1.5, n_seeds=1, one_take=True):
    """Two methods' stretches of uneven length. Each is hard or easy for both, and for each on its own."""
    lengths = np.ceil(rng.lognormal(2.3, 0.8, 2 * n_stretches))
    ends = np.cumsum(lengths)
    take = 0 if one_take else np.arange(len(lengths)) // 2
    places = pd.DataFrame({"start": ends - lengths, "end": ends, "take": take, "recording": take})
    places = places.assign(activity=["a", "b"] * n_stretches, weight=lengths)
    shared = rng.normal(skill, 1, len(lengths))
    tables = []
    for own_lead in (lead, 0):
        # What suits a method in one take suits it for both of that take's activities.
        own = rng.normal(0, 1, len(lengths)) if one_take else np.repeat(rng.normal(0, 1, n_stretches), 2)
        seeds = []
        for seed in range(n_seeds):
            logit = shared + own + own_lead + rng.normal(0, 0.3) * (n_seeds > 1)
            right = rng.binomial(lengths.astype(int), 1 / (1 + np.exp(-logit)))
            seeds.append(places.assign(seed=seed, accuracy=right / lengths))
        tables.append(pd.concat(seeds))
    return tables


@pytest.mark.parametrize(
    "case",
    [
        {"n_stretches": 3},
        {"n_stretches": 25},
        {"n_stretches": 8, "n_seeds": 3},
        {"n_stretches": 8, "skill": 4},
        {"n_stretches": 12, "one_take": False},
    ],
    ids=str,
)
def test_equal_methods_rarely_differ_on_one_machine(case):
    rng = np.random.default_rng(0)
    n_false = sum(within_machine(*simulated(rng, **case)).p_value < 0.05 for _ in range(TRIALS))
    print(f"false positives: {n_false / TRIALS:.1%}")
    assert n_false <= MOST_FALSE_POSITIVES


@pytest.fixture(scope="module")
def machines():
    """Each machine suits one method or the other, but neither is better overall."""
    rng = np.random.default_rng(0)
    leads = rng.normal(0, 1, 60)
    own = [within_machine(*simulated(rng, 6, lead=lead)) for lead in leads]
    return [*own, *(difference._replace(value=-difference.value) for difference in own)]


@pytest.mark.parametrize("n_machines", [2, 4, 8, 20])
def test_equal_methods_rarely_differ_over_machines(machines, n_machines):
    draws = np.random.default_rng(0).integers(len(machines), size=(4000, n_machines))
    rate = np.mean([across_machines([machines[index] for index in draw]).p_value < 0.05 for draw in draws])
    print(f"false positives: {rate:.1%}")
    assert rate <= 0.06


def test_a_real_difference_is_usually_found():
    rng = np.random.default_rng(0)
    assert np.mean([within_machine(*simulated(rng, 25, lead=1.5)).p_value < 0.05 for _ in range(40)]) > 0.8


def test_over_machines_it_is_the_paired_t_test():
    values = [0.02, 0.11, -0.03, 0.08, 0.05]
    joined = across_machines([Difference(value, 1e-6, 9, 10) for value in values])
    expected = stats.ttest_1samp(values, 0)
    assert joined.p_value == pytest.approx(expected.pvalue)
    assert joined.interval == pytest.approx(tuple(expected.confidence_interval()))


def predictions(wrong, n_windows=120, stretch=10):
    window = np.arange(n_windows)
    label = np.where(window // stretch % 2, "a", "b")
    columns = {"seed": 0, "window": window, "recording": 0, "take": 0, "start": window, "end": window + 1}
    return pd.DataFrame(columns | {"label": label, "predicted": np.where(np.isin(window, wrong), "x", label)})


def test_errors_in_one_stretch_prove_less_than_as_many_spread_over_all():
    perfect = stretch_scores(predictions([]))
    bunched = within_machine(perfect, stretch_scores(predictions(range(12))))
    spread = within_machine(perfect, stretch_scores(predictions(range(0, 120, 10))))
    assert bunched.value == pytest.approx(0.1) and spread.value == pytest.approx(0.1)
    assert bunched.p_value > 0.2 and spread.p_value < 0.001 and spread.n_units == 12


def test_equal_predictions_and_single_stretches_show_nothing():
    same = stretch_scores(predictions([3]))
    assert within_machine(same, same).p_value == 1
    one_each = [stretch_scores(predictions(wrong, stretch=60)) for wrong in ([], range(120))]
    assert within_machine(*one_each).interval == (-1, 1)


def test_days_that_share_a_model_count_as_one_machine():
    def days(wrong):
        own = stretch_scores(predictions(wrong))
        return pd.concat(own.assign(machine=f"{task} {day}", task=task) for task in "xy" for day in "123")

    *by_day, overall = compared(days([]), days([1, 30]))
    assert len(by_day) == 6 and (overall["unit"], overall["n_units"]) == ("machine", 2)


def test_one_method_gives_tables_with_no_rows():
    stretches = stretch_scores(predictions([])).assign(origin="recorded", machine="m", method="knn")
    assert all(table.empty and "p_holm" in table for table in method_comparisons(stretches))


def test_holms_correction():
    assert holm(np.array([0.04, 0.01, 0.03, 0.5])) == pytest.approx([0.09, 0.04, 0.09, 0.5])


@pytest.mark.parametrize("n_machines", [3, 8])
def test_the_interval_of_a_mean_covers_the_truth(n_machines):
    rng = np.random.default_rng(0)
    values = rng.beta(8, 2, (TRIALS, n_machines)).ravel()
    rows = {"method": np.repeat(range(TRIALS), n_machines), "machine": [*range(n_machines)] * TRIALS}
    bounds = {"accuracy": values, "ci_low": values - 0.02, "ci_high": values + 0.02}
    means = mean_table(pd.DataFrame(rows | bounds | {"origin": "recorded"}))
    assert means.eval("ci_low <= 0.8 <= ci_high").mean() >= 0.9


def test_machines_of_single_stretches_that_happen_to_agree_prove_nothing():
    pair = [stretch_scores(predictions(wrong, 20)) for wrong in ([], [0, 10])]
    assert across_machines([within_machine(*pair)] * 2).p_value > 0.2


def test_a_means_interval_does_not_collapse_where_machines_agree():
    scores = pd.DataFrame(
        {"machine": range(5), "accuracy": [1, 1, 1, 1, 0.99], "ci_low": 0.0, "ci_high": 1.0}
    )
    assert mean_table(scores.assign(origin="recorded", method="knn"))["ci_low"][0] < 0.8
