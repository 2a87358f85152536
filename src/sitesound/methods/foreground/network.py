"""A network with one hidden layer, trained by Adam on noisy copies of its examples.

A few minutes of audio hold few distinct sounds, so the noise is what lets it generalise. scikit-learn's
network takes neither noise nor soft targets.
"""

import numpy as np

from sitesound.methods.base import Arrays

HIDDEN, BATCH = 192, 128
LEARNING_RATE, WEIGHT_DECAY, WARM_UP_STEPS = 3e-3, 0.1, 20
NOISE, CROSSTALK, GROUP_DROPOUT = 1.0, 0.3, 0.25
f32 = np.float32


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -60))
    return weights / weights.sum(axis=1, keepdims=True)


def _hidden(network: Arrays, inputs: np.ndarray) -> np.ndarray:
    return np.maximum(inputs @ network["hidden_weights"] + network["hidden_bias"], 0)


def _output(network: Arrays, hidden: np.ndarray) -> np.ndarray:
    return softmax(hidden @ network["output_weights"] + network["output_bias"])


def probabilities(network: Arrays, inputs: np.ndarray) -> np.ndarray:
    return _output(network, _hidden(network, inputs))


def fit_network(
    inputs: np.ndarray, targets: np.ndarray, *, chances: np.ndarray, group: np.ndarray, steps: int, seed: int
) -> Arrays:
    """Rows are drawn by their `chances`. Columns of one `group` are dropped together."""
    rng, width = np.random.default_rng(seed), inputs.shape[1]
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + f32(1e-2)
    inputs = (inputs - mean) / spread
    network = {
        "hidden_weights": rng.standard_normal((width, HIDDEN), f32) / f32(np.sqrt(width)),
        "hidden_bias": np.zeros(HIDDEN, f32),
        "output_weights": np.zeros((HIDDEN, targets.shape[1]), f32),
        "output_bias": np.zeros(targets.shape[1], f32),
    }
    moments = [(np.zeros_like(values), np.zeros_like(values)) for values in network.values()]
    # Drawing new noise would cost more than the step itself, so each takes a slice of one pool.
    noise = f32(NOISE) * rng.standard_normal(8 * BATCH * width, f32)
    for step, (rows, others) in enumerate(rng.choice(len(inputs), (steps, 2, BATCH), p=chances), 1):
        kept = (rng.random((BATCH, group.max() + 1)) > GROUP_DROPOUT) / f32(1 - GROUP_DROPOUT)
        batch = inputs[rows] * kept[:, group] + f32(CROSSTALK) * inputs[others]
        batch += noise[rng.integers(len(noise) - batch.size) :][: batch.size].reshape(batch.shape)
        hidden = _hidden(network, batch)
        error = (_output(network, hidden) - targets[rows]) / BATCH
        blame = (error @ network["output_weights"].T) * (hidden > 0)
        gradients = (batch.T @ blame, blame.sum(axis=0), hidden.T @ error, error.sum(axis=0))
        rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1, 2.01 - 2 * step / steps)
        for values, gradient, (drift, power) in zip(network.values(), gradients, moments, strict=True):
            drift += 0.1 * (gradient - drift)
            power += 0.01 * (np.square(gradient) - power)
            values -= rate * (drift / (np.sqrt(power) + 1e-8) + WEIGHT_DECAY * values)
    network["hidden_weights"] /= spread[:, None]
    network["hidden_bias"] -= mean @ network["hidden_weights"]
    return network
