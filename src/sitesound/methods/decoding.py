"""From each window's evidence to labels over time, with a bounded look either way.

A recording is decoded in blocks, each with some context on both sides and with nothing else. So a label
never depends on audio a minute away, nor on how a day was cut into files.
"""

from typing import NamedTuple

import numpy as np

from sitesound.methods.durations import Chain

BLOCK_S = 10
CONTEXT_S = 40
BLOCKS_AT_ONCE = 180
# The costs, in nats, of a machine's stopping or starting in a given second, and of its being stopped when
# a recording begins. Chosen on mixtures of ESC-10's folds 1-3, as the evidence in presence.py was.
SWITCH_COST = 9.0
STOPPED_COST = 3.0


class Decoded(NamedTuple):
    chances: np.ndarray  # (windows, activities), given that the machine is heard.
    absent: np.ndarray  # (windows,): the chance that it is not.


def softmax(scores: np.ndarray) -> np.ndarray:
    """Over the last axis. The floor avoids denormals, which are slow."""
    weights = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -60))
    return weights / weights.sum(axis=-1, keepdims=True)


def decode(scores: np.ndarray, presence: np.ndarray, chain: Chain | None, window_s: float) -> Decoded:
    """Both arrays have the shape (windows, activities), and hold logarithms.

    `scores` are the activities' likelihoods. `presence` is the likelihood of each against that of a stopped
    machine. With no chain, each window's activity rests on its own scores.
    """
    block = max(1, int(BLOCK_S / window_s))
    context = int(CONTEXT_S / window_s)
    if len(scores) <= context + 1:  # Every window is within reach of every other.
        block = len(scores)
        context = 0
    parts = []
    for first in range(0, len(scores), block * BLOCKS_AT_ONCE):
        starts = np.arange(first, min(first + block * BLOCKS_AT_ONCE, len(scores)), block)
        index = starts + np.arange(-context, block + context)[:, None]  # (windows in a span, blocks)
        span_scores = _gather(scores, index)
        chances = posteriors(span_scores, chain) if chain else softmax(span_scores)
        likeliest = chances.argmax(axis=-1)[..., None]
        heard = np.take_along_axis(_gather(presence, index), likeliest, axis=-1)
        states = posteriors(np.concatenate([heard, np.zeros_like(heard)], axis=-1), _running_chain(window_s))
        kept = np.concatenate([chances, states[..., 1:]], axis=-1)[context : context + block]
        parts.append(kept.transpose(1, 0, 2).reshape(-1, kept.shape[-1]))
    joined = np.concatenate(parts)[: len(scores)]
    return Decoded(joined[:, :-1], joined[:, -1])


def _gather(rows: np.ndarray, index: np.ndarray) -> np.ndarray:
    """Beyond the ends of the recording there is no evidence."""
    inside = (index >= 0) & (index < len(rows))
    return rows.take(index, axis=0, mode="clip") * inside[..., None]


def _running_chain(window_s: float) -> Chain:
    """Two states: the machine is heard, or it is not."""
    switch = np.exp(-SWITCH_COST) * window_s
    start = np.array([1, np.exp(-STOPPED_COST)])
    return Chain(start / start.sum(), np.array([[1 - switch, switch], [switch, 1 - switch]]))


def posteriors(scores: np.ndarray, chain: Chain) -> np.ndarray:
    """Forward-backward on log-likelihoods of shape (windows, sequences, classes), all sequences at once."""
    n_windows, n_sequences, n_classes = scores.shape
    transitions = chain.transitions.astype(np.float32)
    states_of_class = np.eye(n_classes, dtype=np.float32).repeat(len(transitions) // n_classes, axis=1)
    # Sequences go last, where NumPy's loops are longest.
    by_class = np.ascontiguousarray(scores.transpose(0, 2, 1), np.float32)
    by_class -= by_class.max(axis=1, keepdims=True)
    likelihoods = states_of_class.T @ np.exp(np.maximum(by_class, -25))  # (windows, states, sequences)
    tiny = np.float32(1e-15)  # Keeps states that are all but impossible above the denormals.
    beliefs = np.empty_like(likelihoods)
    message = chain.start.astype(np.float32)[:, None]
    for window in range(n_windows):
        belief = message * likelihoods[window]
        beliefs[window] = belief / belief.sum(axis=0) + tiny
        message = transitions.T @ beliefs[window]
    message = np.ones((len(transitions), n_sequences), np.float32)
    for window in reversed(range(n_windows)):
        beliefs[window] *= message
        message = transitions @ (message * likelihoods[window])
        message = message / message.sum(axis=0) + tiny
    chances = states_of_class @ beliefs
    return (chances / chances.sum(axis=1, keepdims=True)).transpose(0, 2, 1)
