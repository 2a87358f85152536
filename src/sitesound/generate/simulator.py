"""A machine at work on a noisy site, synthesised block by block."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import signal

from sitesound.generate.presets import PRESETS
from sitesound.generate.schedule import ACTIVITIES, events, mean_gap, segments, wander
from sitesound.inputs.intervals import Interval
from sitesound.settings.experiments import PresetName, SimulationSettings
from sitesound.sound import BLOCK_SAMPLES, Sound

CONTROL_HZ = 20  # Levels change at this rate, and are interpolated in between.
IDLE_RMS = 0.015
HARMONICS = 40
CYCLE_SAMPLES = 4096


class _Band:
    """A band-pass filter that keeps its state between blocks, and the power of white noise."""

    def __init__(self, low_hz: float, high_hz: float, rate: int) -> None:
        self.b, self.a = signal.butter(1, [low_hz, min(high_hz, 0.45 * rate)], "bandpass", fs=rate)
        self.b /= np.linalg.norm(signal.lfilter(self.b, self.a, signal.unit_impulse(rate)))
        self.state = np.zeros(2)

    def __call__(self, block: np.ndarray) -> np.ndarray:
        # The offset is filtered out, and keeps the state from decaying into denormals between impacts.
        filtered, self.state = signal.lfilter(self.b, self.a, block + 1e-9, zi=self.state)
        return filtered


class SimulatedMachine(Sound):
    """Follows `schedule`, or a random one. The engine is off wherever the schedule has no segment."""

    def __init__(
        self, preset: PresetName, settings: SimulationSettings, schedule: Sequence[Interval] | None = None
    ) -> None:
        self.preset = PRESETS[preset]
        self.settings = settings
        self.rate = settings["rate_hz"]
        self.identity = zlib.crc32(preset.encode())
        rng = np.random.default_rng([settings["seed"], self.identity])
        self.schedule = list(
            schedule
            or segments(ACTIVITIES, rng, duration_s=settings["duration_s"], length_s=settings["segment_s"])
        )
        self.n_samples = round(max(settings["duration_s"], self.schedule[-1].end) * self.rate)
        self.controls = self._controls(rng)

    def _controls(self, rng: np.random.Generator) -> np.ndarray:
        """Rows: running, load, hydraulics, impacts, tracks, engine speed, site noise, passing noise."""
        n = int(self.duration_s * CONTROL_HZ) + 2
        running = np.zeros(n)
        work = np.zeros((n, 4))
        passing = np.zeros(n)

        def burst() -> np.ndarray:
            shortest_s, longest_s = self.settings["burst_s"]
            length = max(3, round(rng.uniform(shortest_s, longest_s) * CONTROL_HZ))
            return signal.windows.tukey(length, 0.3)

        gap_s = mean_gap(self.settings["burst_s"], self.settings["working_share"])
        for segment in self.schedule:
            running[int(segment.start * CONTROL_HZ) : int(segment.end * CONTROL_HZ) + 1] = 1
            levels = np.array(getattr(self.preset, segment.label))
            for at, shape in events(segment, CONTROL_HZ, rng, mean_gap_s=gap_s, draw=burst):
                work[at : at + len(shape)] = np.outer(shape, levels * rng.lognormal(0, 0.3, 4))
        # The site's own noise is drawn with no regard to the labels.
        for at, shape in events(Interval(0, self.duration_s, ""), CONTROL_HZ, rng, mean_gap_s=8, draw=burst):
            passing[at : at + len(shape)] = shape * rng.lognormal(0, 0.4)
        speed = 1 + 0.15 * work[:, 0] + 0.015 * wander(n, 4 * CONTROL_HZ, rng)
        site_level = 10 ** (self.settings["site_noise_db"] / 20)
        site = site_level * np.exp(0.3 * wander(n, 6 * CONTROL_HZ, rng))
        return np.vstack([running, work.T, speed, site, site_level * passing])

    def _controls_at(self, position: np.ndarray) -> Iterator[np.ndarray]:
        """Each control, interpolated at rising positions. This is np.interp with one search for them all."""
        knots = np.arange(int(position[0]), int(position[-1]) + 2)
        counts = np.diff(np.searchsorted(position, knots))
        fraction = position - np.repeat(knots[:-1], counts)
        for values in self.controls[:, knots]:
            yield np.repeat(np.diff(values), counts) * fraction + np.repeat(values[:-1], counts)

    def is_working(self, times_s: np.ndarray) -> np.ndarray:
        """Whether a burst of work is under way, which the weak labels do not tell."""
        _, load, *_ = self.controls
        return load[(times_s * CONTROL_HZ).astype(int)] > 0

    def _engine_cycles(self) -> np.ndarray:
        """One cycle of the idling engine and one of what load adds, which is brighter."""
        order = np.arange(1, HARMONICS + 1)
        timbre = np.random.default_rng(self.identity).standard_normal((2, HARMONICS, 2)) @ [1, 1j]
        cycles = np.fft.irfft(
            np.pad(timbre / order ** np.array([[1.0], [0.4]]), ((0, 0), (1, 0))), CYCLE_SAMPLES
        )
        return cycles / cycles.std(axis=1, keepdims=True)

    def blocks(self) -> Iterator[np.ndarray]:
        preset = self.preset
        rate = self.rate
        rng = np.random.default_rng([self.settings["seed"], self.identity, 1])
        idle_cycle, load_cycle = self._engine_cycles()
        hiss = _Band(preset.whine_hz, 3 * preset.whine_hz, rate)
        ring = _Band(*_around(preset.ring_hz), rate)
        clank = _Band(*_around(preset.ring_hz / 2.3), rate)
        rumble = _Band(30, 500, rate)
        traffic = _Band(400, 2000, rate)
        elapsed = 0.0  # Seconds of the engine at its idling speed.
        for first in range(0, self.n_samples, BLOCK_SAMPLES):
            position = np.arange(first, min(first + BLOCK_SAMPLES, self.n_samples)) * (CONTROL_HZ / rate)
            running, load, hydraulics, impacts, tracks, speed, site, passing = self._controls_at(position)
            clock = elapsed + np.cumsum(speed) / rate
            phase = (clock * (preset.firing_hz * CYCLE_SAMPLES)).astype(np.int64) % CYCLE_SAMPLES
            noise = rng.standard_normal((2, len(position)), np.float32)
            strikes = np.zeros(len(position))
            struck = rng.integers(
                len(position), size=rng.poisson(preset.impacts_per_s * len(position) / rate)
            )
            strikes[struck] = rng.standard_normal(len(struck)) * np.sqrt(rate / preset.impacts_per_s)
            links = np.diff(
                (clock * preset.links_per_s).astype(int), prepend=int(elapsed * preset.links_per_s)
            )
            turns = clock * preset.whine_hz
            whine = np.sin((2 * np.pi * (turns - np.floor(turns))).astype(np.float32))
            machine = running * idle_cycle[phase] + load * load_cycle[phase]
            machine += hydraulics * 0.7 * (whine + hiss(noise[0]))
            machine += ring(impacts * strikes) + clank(tracks * links * np.sqrt(rate / preset.links_per_s))
            mix = machine + site * rumble(noise[1]) + passing * traffic(noise[1])
            elapsed = clock[-1]
            yield np.tanh((IDLE_RMS * mix).astype(np.float32))  # A soft limiter, as in a recorder.


def _around(centre_hz: float) -> tuple[float, float]:
    return 0.97 * centre_hz, 1.03 * centre_hz
