"""A pretrained network in a TFLite file, run by LiteRT."""

import warnings
from functools import cache
from pathlib import Path

import numpy as np

from sitesound.errors import InputError
from sitesound.files import file_sha256

MIN_INPUT_SAMPLES = 1000


class Network:
    """Takes a fixed number of samples. Its embedding is the layer before its output."""

    def __init__(self, path: Path) -> None:
        try:
            from ai_edge_litert.interpreter import Interpreter
        except ImportError:
            raise InputError(
                'the method embedding needs LiteRT: `pip install ".[embedding]"` in the sitesound checkout'
            ) from None
        self.sha256 = file_sha256(path)
        try:
            with warnings.catch_warnings(action="ignore"):  # About the memory that inner layers take.
                self._interpreter = Interpreter(
                    model_content=path.read_bytes(), num_threads=1, experimental_preserve_all_tensors=True
                )
            self._interpreter.allocate_tensors()
        except (ValueError, RuntimeError) as error:
            raise InputError(f"{path}: is not a TFLite model that LiteRT can run ({error})") from error
        self._input, *other_inputs = self._interpreter.get_input_details()
        self.n_samples = _row_length(self._input)
        if other_inputs or self.n_samples < MIN_INPUT_SAMPLES:
            raise InputError(f"{path}: this network does not take one row of audio samples as 32-bit floats")
        output = self._interpreter.get_output_details()[0]
        layers = {layer["index"]: layer for layer in self._interpreter.get_tensor_details()}
        before_output = layers.get(output["index"] - 1, output)
        self._embedding = (before_output if _row_length(before_output) > 1 else output)["index"]

    def embed(self, samples: np.ndarray) -> np.ndarray:
        """A shorter sound is repeated to fill the input."""
        self._interpreter.set_tensor(self._input["index"], np.resize(samples, self._input["shape"]))
        self._interpreter.invoke()
        return self._interpreter.get_tensor(self._embedding).ravel()


def _row_length(layer: dict) -> int:
    """The number of values in a layer that is one row of floats, and otherwise 0."""
    shape = layer["shape"]
    is_row = layer["dtype"] == np.float32 and len(shape) and np.prod(shape) == max(shape)
    return int(max(shape)) if is_row else 0


@cache
def open_network(path: str | None) -> Network:
    if path is None:
        raise InputError("the method embedding needs a network: put `embedding: {model: FILE}` in the config")
    if not Path(path).is_file():
        raise InputError(f"{path}: no such network file; a trained model also finds it in its own folder")
    return Network(Path(path))
