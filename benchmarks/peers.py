"""The programs that sitesound is timed against. Each labels every second of a recording.

peers.py train NAME AUDIO LABELS MODEL
peers.py predict NAME AUDIO MODEL OUTPUT
peers.py floor SECONDS

They are written as their libraries' users would write them, with those libraries' defaults.
"""

import pickle
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

RATE = 44100


def by_second(frames: np.ndarray, frame_rate: float) -> list[np.ndarray]:
    seconds = int(len(frames) / frame_rate)
    return [frames[round(at * frame_rate) : round((at + 1) * frame_rate)] for at in range(seconds)]


def pyaudioanalysis(audio: str, state: dict[str, Any]) -> np.ndarray:
    import soundfile
    from pyAudioAnalysis.MidTermFeatures import mid_feature_extraction

    samples, rate = soundfile.read(audio, dtype="int16")
    return mid_feature_extraction(samples, rate, rate, rate, round(0.05 * rate), round(0.05 * rate))[0].T


def librosa_mfcc(audio: str, state: dict[str, Any]) -> np.ndarray:
    import librosa

    samples, rate = librosa.load(audio, sr=None)
    seconds = by_second(librosa.feature.mfcc(y=samples, sr=rate).T, rate / 512)
    return np.array([np.append(frames.mean(axis=0), frames.std(axis=0)) for frames in seconds])


def plain_script(audio: str, state: dict[str, Any]) -> np.ndarray:
    """The paper's path in NumPy and librosa."""
    import librosa
    from sklearn.cluster import KMeans

    samples, _ = librosa.load(audio, sr=RATE)
    framing: dict[str, Any] = {"n_fft": 1764, "win_length": 882, "hop_length": 441, "window": "hamming"}
    spectra = librosa.stft(samples, **framing)
    smoothed = minimum = noise = np.abs(spectra[:, 0]) ** 2 + 1e-12
    presence = np.zeros_like(noise)
    threshold = np.where(np.arange(len(noise)) < 120, 2, 5)
    for spectrum in spectra.T:
        power = np.abs(spectrum) ** 2 + 1e-12
        previous = smoothed
        smoothed = 0.7 * smoothed + 0.3 * power
        minimum = np.where(minimum < smoothed, 0.998 * minimum + 0.01 * (smoothed - 0.8 * previous), smoothed)
        presence = 0.2 * presence + 0.8 * (smoothed > threshold * minimum)
        noise = smoothed + (0.95 + 0.05 * presence) * (noise - smoothed)
        excess = np.clip(4 - 1.5 * np.log10(power.sum() / noise.sum()), 1, 5)
        spectrum *= np.sqrt(np.maximum(power - excess * noise, 0.002 * noise) / power)
    frames = np.abs(
        librosa.stft(librosa.istft(spectra, **framing), n_fft=1024, win_length=512, hop_length=256)
    ).T
    if not state:
        _, singular_values, basis = np.linalg.svd(frames, full_matrices=False)
        state["projection"] = basis[:10].T / singular_values[:10]
        state["kmeans"] = KMeans(8, random_state=0).fit(frames @ state["projection"])
    seconds = by_second(state["kmeans"].predict(frames @ state["projection"]), RATE / 256)
    return np.array([np.bincount(clusters, minlength=8) / len(clusters) for clusters in seconds])


PEERS = {peer.__name__: peer for peer in (pyaudioanalysis, librosa_mfcc, plain_script)}


def train(name: str, audio: str, labels: str, model: str) -> None:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    state: dict[str, Any] = {}
    vectors = PEERS[name](audio, state)
    rows = np.loadtxt(labels, str, delimiter=",", skiprows=1)
    truth = rows[np.searchsorted(rows[:, 0].astype(float), np.arange(len(vectors)) + 0.5) - 1, 2]
    Path(model).write_bytes(pickle.dumps((state, make_pipeline(StandardScaler(), SVC()).fit(vectors, truth))))


def predict(name: str, audio: str, model: str, output: str) -> None:
    state, classifier = pickle.loads(Path(model).read_bytes())
    np.savetxt(output, classifier.predict(PEERS[name](audio, state)), "%s")


def floor(seconds: str) -> None:
    """Print the time of the paper path's three FFTs alone, on float32 blocks that stay in the cache."""
    import scipy.fft

    np.empty(31 * 2**20, np.uint8)  # As in sitesound.process: page faults must not raise the floor.
    rng = np.random.default_rng(0)
    denoiser, spectrogram = (rng.standard_normal((128, length), np.float32) for length in (1764, 1024))
    started = time.perf_counter()
    for _ in range(round(float(seconds) * RATE / 441 / 128)):
        scipy.fft.irfft(scipy.fft.rfft(denoiser))
    for _ in range(round(float(seconds) * RATE / 256 / 128)):
        scipy.fft.rfft(spectrogram)
    print(time.perf_counter() - started)


if __name__ == "__main__":
    commands: dict[str, Any] = {"train": train, "predict": predict, "floor": floor}
    commands[sys.argv[1]](*sys.argv[2:])
