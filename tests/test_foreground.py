import numpy as np
import pytest
import soxr
from helpers import RATE, alternating, beeping, tone, write_rows, write_site
from hypothesis import given
from hypothesis import strategies as st

from sitesound import api
from sitesound.activity.statistics import totals
from sitesound.config import load_settings
from sitesound.corpus.frames import experiment_corpus
from sitesound.dsp.framing import with_context
from sitesound.evaluation.experiment import evaluate
from sitesound.evaluation.scores import mean_accuracy
from sitesound.evaluation.splits import split_machine
from sitesound.generate.mixtures import mixtures
from sitesound.generate.presets import PRESETS, Work
from sitesound.generate.schedule import ACTIVITIES, segments
from sitesound.generate.simulator import SimulatedMachine
from sitesound.inputs.audio import write_wav
from sitesound.inputs.intervals import Interval
from sitesound.inputs.machine import open_machine
from sitesound.inputs.sheet import read_sheet
from sitesound.inputs.windows import window_labels
from sitesound.methods.foreground import features, network
from sitesound.methods.foreground.method import Foreground
from sitesound.sound import Samples

SETTINGS = load_settings()


def trained_on(folder, sound, schedule):
    write_wav(folder / "take.wav", sound)
    write_rows(folder / "take.csv", ["start", "end", "label"], schedule)
    return api.train(write_rows(folder / "sheet.csv", ["audio", "labels"], [("take.wav", "take.csv")]))


def each_second(timeline):
    return np.searchsorted(timeline.edges_s, np.arange(0.6, timeline.duration_s)) - 1


def names(timeline):
    """The label of each second."""
    return np.array(timeline.labels)[timeline.activity[each_second(timeline)]]


def sure_share(timeline):
    """Of the time, that is named as an activity with a confidence of 0.7 or more."""
    return np.mean((timeline.activity >= 0) & ~timeline.unsure)


def accuracy(timeline, schedule):
    truth = np.array(window_labels(np.arange(len(names(timeline)) + 1), schedule))
    return np.mean([np.mean(names(timeline)[truth == name] == name) for name in timeline.classes])


def patches(samples, rate=RATE):
    return np.concatenate(list(features.patches(Samples(samples, rate)).blocks))


@pytest.fixture(scope="module")
def beeps(tmp_path_factory):
    return api.train(write_site(tmp_path_factory.mktemp("beeps")))


@given(st.lists(st.integers(1, 40), min_size=1, max_size=9), st.integers(4, 20), st.integers(1, 4))
def test_chunks_cover_every_row_once_and_have_their_context(lengths, size, context):
    rows = np.arange(sum(lengths))
    chunks = list(with_context(np.split(rows, np.cumsum(lengths)[:-1]), size=size, context=context))
    assert np.concatenate([chunk[before:][:size] for chunk, before in chunks]).tolist() == rows.tolist()
    for index, (chunk, _) in enumerate(chunks):
        wanted = rows[max(0, index * size - context) : (index + 1) * size + context]
        assert chunk[: len(wanted)].tolist() == wanted.tolist()


def test_patches_show_no_seams_between_chunks(monkeypatch):
    samples = beeping(alternating(count=10))
    chunked = patches(samples)
    monkeypatch.setattr(features, "CHUNK_STEPS", 10**4)
    np.testing.assert_allclose(chunked, patches(samples), atol=2e-3)


@pytest.mark.parametrize("n_samples", [1, 100, 371, 372, 1500, 30_000])
@pytest.mark.parametrize("rate", [4000, 16000, 96000])
def test_short_and_silent_sounds_give_finite_patches(n_samples, rate):
    for level in (0, 1e-30, 0.5):
        assert np.isfinite(rows := patches(np.full(n_samples, level), rate)).all() and len(rows)


@pytest.mark.parametrize(("rate", "gain"), [(16000, 4), (16000, 0.25), (22050, 1), (44100, 1), (48000, 1)])
def test_rate_and_gain_change_no_label(beeps, rate, gain):
    samples = gain * soxr.resample(beeping(alternating(), seed=7), RATE, rate)
    assert (
        names(beeps.predict(Samples(samples, rate))).tolist() == np.repeat(["dig", "swing"] * 3, 8).tolist()
    )


def test_background_is_unknown_but_a_pause_and_a_short_job_keep_their_labels(beeps):
    plan = [(0, 10, "dig"), (10, 14, ""), (14, 24, "dig"), (24, 174, ""), (174, 184, "swing"), (184, 334, "")]
    found = names(beeps.predict(Samples(beeping(plan, seed=3), RATE)))
    assert set(found[:24]) == {"dig"} and set(found[175:183]) == {"swing"}
    assert np.mean(np.append(found[24:174], found[184:]) == "unknown") > 0.97
    assert set(names(beeps.predict(Samples(beeping([(0, 20, "")]), RATE)))) == {"unknown"}


def test_a_steady_machine_is_known_at_any_gain_and_unknown_once_off(tmp_path):
    def hum(*pitches):
        noise = np.random.default_rng(len(pitches)).normal(0, 0.003, 30 * RATE * len(pitches))
        return noise + np.concatenate(
            [sum(tone(hz * k, 30, level=0.1 / k) for k in range(1, 9)) for hz in pitches]
        )

    model = trained_on(tmp_path, Samples(hum(200, 290), RATE), [(0, 30, "idle"), (30, 60, "pump")])
    for gain in (0.25, 1, 4):
        found = names(model.predict(Samples(gain * hum(290, 0, 200), RATE)))
        assert np.mean(found == np.repeat(["pump", "unknown", "idle"], 30)) > 0.95


def test_noise_without_the_machines_one_tone_is_unknown(tmp_path):
    def whine(*pitches):
        tones = np.concatenate([tone(hz, 30, level=0.03) for hz in pitches])
        return Samples(tones + np.random.default_rng(pitches).normal(0, 0.01, len(tones)), RATE)

    model = trained_on(tmp_path, whine(500, 1700), alternating(count=2, length_s=30))
    found = names(model.predict(whine(1650, 0, 520)))
    assert np.mean(found == np.repeat(["swing", "unknown", "dig"], 30)) > 0.95
    assert set(names(model.predict(whine(0)))) == {"unknown"}


def test_pauses_of_half_a_second_are_found(tmp_path):
    def mill(seed):
        plan = [
            span
            for at in np.arange(0, 50, 2.55)
            for span in ((at, at + 2, "cut"), (at + 2, at + 2.55, "move"))
        ]
        samples = np.random.default_rng(seed).normal(0, 0.01, round(plan[-1][1] * RATE))
        for start, _, _ in plan[::2]:
            samples[round(start * RATE) :][: 2 * RATE] += tone(400, 2, level=0.02) + tone(1200, 2, level=0.02)
        return Samples(samples, RATE), plan

    timeline = trained_on(tmp_path, *mill(0)).predict(mill(1)[0])
    assert [span.label for span in timeline.spans()][:39] == ["cut", "move"] * 19 + ["cut"]


def test_audio_a_minute_away_changes_no_label(beeps):
    day = beeping([(0, 40, "dig"), (40, 100, ""), (100, 130, "swing")], seed=4)
    alone = beeps.predict(Samples(day, RATE))
    loud = np.random.default_rng(0).normal(0, 0.2, 90 * RATE)
    after = beeps.predict(Samples(np.concatenate([loud, day]), RATE))
    assert np.mean(names(after)[150:] == names(alone)[60:]) >= 0.98


def test_unrelated_sound_and_a_stopped_machine_in_short_files_are_not_surely_named(tmp_path):
    simulation = SETTINGS["simulation"] | {"rate_hz": RATE}
    morning = SimulatedMachine("large_excavator", simulation)
    model = trained_on(tmp_path, morning, morning.schedule)
    assert sure_share(model.predict(SimulatedMachine("large_excavator", simulation | {"seed": 1}))) > 0.85
    assert sure_share(model.predict(Samples(beeping(alternating()), RATE))) <= 0.15
    stopped = SimulatedMachine("large_excavator", simulation, [Interval(0, 1, "major")]).read()[10 * RATE :]
    files = [model.predict(Samples(part, RATE)) for part in np.array_split(stopped, 19)]
    assert np.mean(list(map(sure_share, files))) <= 0.15


def test_the_networks_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    shapes = {"hidden_weights": (5, 4), "hidden_bias": (4,), "output_weights": (4, 3), "output_bias": (3,)}
    arrays = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    inputs = rng.normal(size=(9, 5))
    targets = rng.dirichlet(np.ones(3), 9)

    def loss(changed):
        return -np.sum(targets * np.log(network.probabilities(arrays | changed, inputs))) / len(inputs)

    for name, gradient in network.gradients(arrays, inputs, targets).items():
        step = 1e-6 * rng.normal(size=shapes[name])
        assert loss({name: arrays[name] + step}) - loss({}) == pytest.approx(
            np.sum(gradient * step), rel=1e-3
        )


@pytest.mark.parametrize("preset", ["backhoe", "compactor", "mixer"])
def test_a_simulated_day_has_its_shares_within_3_points_and_cycles_within_5_percent(tmp_path, preset):
    simulation = SETTINGS["simulation"] | {"rate_hz": RATE, "duration_s": 300}
    morning = SimulatedMachine(preset, simulation)
    model = trained_on(tmp_path, morning, morning.schedule)
    plan = segments(ACTIVITIES, np.random.default_rng(1), duration_s=1800, length_s=(8, 25))
    plan = [span for span in plan if not 600 < span.start < 900]
    timeline = model.predict(SimulatedMachine(preset, simulation | {"seed": 1}, plan))
    for total in totals([timeline])[:2]:
        true_s = [span.end - span.start for span in plan if span.label == total.activity]
        assert total.share == pytest.approx(sum(true_s) / timeline.duration_s, abs=0.03)
        assert total.spans == pytest.approx(len(true_s), rel=0.05)
    assert np.mean(names(timeline)[625:900] == "unknown") >= 0.9


def test_a_noisier_day_is_not_taken_for_a_day_off(tmp_path):
    simulation = SETTINGS["simulation"] | {"rate_hz": RATE}
    model = trained_on(tmp_path, morning := SimulatedMachine("backhoe", simulation), morning.schedule)
    noisy = SimulatedMachine("backhoe", simulation | {"seed": 1, "site_noise_db": 6})
    assert accuracy(model.predict(noisy), noisy.schedule) > 0.85


def test_idling_is_an_activity_but_a_stopped_engine_is_not(tmp_path, monkeypatch):
    monkeypatch.setitem(PRESETS, "loader", PRESETS["loader"]._replace(minor=Work(0, 0, 0, 0)))
    simulation = SETTINGS["simulation"] | {"rate_hz": RATE}
    model = trained_on(tmp_path, morning := SimulatedMachine("loader", simulation), morning.schedule)
    plan = [Interval(0, 60, "major"), Interval(60, 260, "minor")]
    day = SimulatedMachine("loader", simulation | {"seed": 1, "duration_s": 560}, plan).read()
    for gain in (1, 0.25):
        found = names(model.predict(Samples(gain * day, RATE)))
        assert np.mean(found[60:260] == "minor") > 0.95 and np.mean(found[260:] == "unknown") >= 0.9


@pytest.mark.parametrize(("folder", "target"), [("laser", 0.95), ("site", 0.9)])
def test_real_sustained_machines(shared_data, folder, target):
    machine = open_machine(read_sheet(shared_data / folder / "recordings.csv").recordings, SETTINGS)
    corpus = experiment_corpus(split_machine(machine, train_s=35, seeds=range(5)), Foreground(SETTINGS))
    assert mean_accuracy(evaluate(Foreground, SETTINGS, corpus)) >= target


def test_real_mixtures_at_three_gains(shared_data, tmp_path):
    tasks = {"task": ["chainsaw", "helicopter", "dog", "baby"]}
    train, test = (
        row[2:] for row in mixtures(shared_data / "esc10", tasks=tasks, background=["rain", "sea"], seed=0)
    )
    model = trained_on(tmp_path, *train)
    scores = [
        accuracy(model.predict(Samples(gain * test[0].samples, 44100)), test[1]) for gain in (1, 0.25, 4)
    ]
    assert scores[0] >= 0.87 and np.ptp(scores) <= 0.02
