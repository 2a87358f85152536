"""A network with one hidden layer, trained by Adam on noisy copies of its examples.

A few minutes of audio hold few distinct sounds, so the noise is what lets it generalise. scikit-learn's
network takes neither noise nor soft targets.
"""

import numpy as np

from sitesound.methods.base import Arrays
from sitesound.methods.decoding import softmax

HIDDEN = 96
BATCH = 128
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.1
WARM_UP_STEPS = 20
NOISE = 1.0  # In standard deviations of each input.
GROUP_DROPOUT = 0.25
f32 = np.float32


def _hidden(network: Arrays, inputs: np.ndarray) -> np.ndarray:
    return np.maximum(inputs @ network["hidden_weights"] + network["hidden_bias"], 0)


def _output(network: Arrays, hidden: np.ndarray) -> np.ndarray:
    return softmax(hidden @ network["output_weights"] + network["output_bias"])


def probabilities(network: Arrays, inputs: np.ndarray) -> np.ndarray:
    """From (rows, inputs) to (rows, classes)."""
    return _output(network, _hidden(network, inputs))


def gradients(network: Arrays, inputs: np.ndarray, targets: np.ndarray) -> Arrays:
    """Of the mean cross-entropy, for each array. `inputs` and `targets` have a row an example."""
    hidden = _hidden(network, inputs)
    error = (_output(network, hidden) - targets) / len(inputs)
    blame = (error @ network["output_weights"].T) * (hidden > 0)
    return {
        "hidden_weights": inputs.T @ blame,
        "hidden_bias": blame.sum(axis=0),
        "output_weights": hidden.T @ error,
        "output_bias": error.sum(axis=0),
    }


def fit_network(
    inputs: np.ndarray, targets: np.ndarray, *, chances: np.ndarray, group: np.ndarray, steps: int, seed: int
) -> Arrays:
    """Rows are drawn by their `chances`. Columns of one `group` are dropped together.

    `inputs` is (rows, columns) and `targets` (rows, classes).
    `inputs` are standardised in place, to spare memory.
    """
    rng = np.random.default_rng(seed)
    width = inputs.shape[1]
    typical = inputs[rng.choice(len(inputs), 16 * BATCH, p=chances)]
    mean = typical.mean(axis=0)
    spread = typical.std(axis=0) + f32(1e-2)
    inputs -= mean
    inputs /= spread
    network = {
        "hidden_weights": rng.standard_normal((width, HIDDEN), f32) / f32(np.sqrt(width)),
        "hidden_bias": np.zeros(HIDDEN, f32),
        "output_weights": np.zeros((HIDDEN, targets.shape[1]), f32),
        "output_bias": np.zeros(targets.shape[1], f32),
    }
    drifts = {name: np.zeros_like(values) for name, values in network.items()}
    powers = {name: np.zeros_like(values) for name, values in network.items()}
    # Drawing new noise would cost more than the step itself, so each takes a slice of one pool.
    noise = f32(NOISE) * rng.standard_normal(8 * BATCH * width, f32)
    for step, rows in enumerate(rng.choice(len(inputs), (steps, BATCH), p=chances), 1):
        kept = (rng.random((BATCH, group.max() + 1), f32) > GROUP_DROPOUT) / f32(1 - GROUP_DROPOUT)
        batch = inputs[rows] * kept.take(group, axis=1)
        batch += noise[rng.integers(len(noise) - batch.size) :][: batch.size].reshape(batch.shape)
        rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1, 2.01 - 2 * step / steps)
        for name, gradient in gradients(network, batch, targets[rows]).items():
            drifts[name] += 0.1 * (gradient - drifts[name])
            powers[name] += 0.01 * (np.square(gradient) - powers[name])
            direction = drifts[name] / (np.sqrt(powers[name]) + 1e-8)
            network[name] -= rate * (direction + WEIGHT_DECAY * network[name])
    network["hidden_weights"] /= spread[:, None]
    network["hidden_bias"] -= mean @ network["hidden_weights"]
    return network
