import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesound.methods.confidence import familiarity, sureness
from sitesound.methods.decoding import decode, posteriors
from sitesound.methods.durations import Chain, activity_chain

CHAIN = activity_chain(np.array([10.0, 10.0]), 8)


def test_posteriors_equal_the_sum_over_every_path():
    rng = np.random.default_rng(0)
    chain = Chain(np.array([0.3, 0.7]), np.array([[0.9, 0.1], [0.4, 0.6]]))
    scores = rng.normal(size=(3, 1, 2))
    a, b, c = np.exp(scores[:, 0])
    paths = np.einsum("i,i,ij,j,jk,k->ijk", chain.start, a, chain.transitions, b, chain.transitions, c)
    np.testing.assert_allclose(
        posteriors(scores, chain)[1, 0], paths.sum(axis=(0, 2)) / paths.sum(), rtol=1e-5
    )


def test_decoding_bridges_a_gap_and_follows_lengths_unlike_the_trained_ones():
    truth = np.repeat([0, 1, 0], [300, 3, 10])
    scores = np.eye(2)[truth] * 4
    scores[100:103] = 0
    chances, absent = decode(scores, np.ones_like(scores), CHAIN, 1.0)
    assert chances.argmax(axis=1).tolist() == truth.tolist() and absent.max() < 0.1
    np.testing.assert_allclose(chances.sum(axis=1), 1, rtol=1e-5)


@given(st.integers(0, 299), st.sampled_from([0.25, 1.0, 7.0]))
def test_no_evidence_reaches_further_than_fifty_seconds(changed, window_s):
    scores, presence = np.random.default_rng(0).normal(0, 0.1, (2, 300, 2))
    before = np.column_stack(decode(scores, presence, CHAIN, window_s))
    scores[changed] = [20, 0]
    presence[changed] = -20
    after = np.column_stack(decode(scores, presence, CHAIN, window_s))
    far = np.abs(np.arange(300) - changed) * window_s > 50
    assert np.array_equal(before[far], after[far]) and after[changed, 0] > 0.99


def test_a_long_absence_is_a_stop_and_a_short_one_is_a_pause():
    presence = np.repeat([2, -1, 2, -1, 2], [30, 5, 30, 60, 30])[:, None] * np.ones(2)
    absent = decode(np.zeros_like(presence), presence, CHAIN, 1.0).absent > 0.5
    assert np.flatnonzero(absent).tolist() == list(range(65, 125))


def test_confidence_falls_without_support_and_with_novelty():
    certain = np.array([[1.0, 0.0]])
    assert sureness(certain, certain, 1) > 0.9 > 0.5 > sureness(certain, certain[:, ::-1], 1)
    values = [familiarity(np.array([novelty]), np.zeros(1), 1)[0] for novelty in (0, 0.85, 2)]
    assert values == pytest.approx([1, 0.7, 0.33], abs=0.01)
    assert familiarity(np.zeros(1), np.ones(1), 1) < 0.2
