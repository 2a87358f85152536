import numpy as np
import pytest
import soundfile as sf
from helpers import RATE, command, tone
from hypothesis import given
from hypothesis import strategies as st

from sitesound.dsp.denoise import Denoised
from sitesound.dsp.framing import FrameStream, cut_windows, frame_blocks
from sitesound.dsp.overview import TOP_HZ, overview
from sitesound.dsp.stft import spectrogram
from sitesound.inputs.windows import window_edges
from sitesound.sound import Excerpt, Samples


def signal_to_error_db(reference, result):
    return 10 * np.log10(np.sum(reference**2) / np.sum((result[: len(reference)] - reference) ** 2))


@pytest.mark.parametrize("name", ["Jackhammer", "Excavator", "BIGD9GBulldozer"])
def test_denoise_matches_the_labs_output_at_any_block_size(shared_data, tmp_path, name):
    source = shared_data / "site" / f"{name}.wav"
    assert command("denoise", source, "-o", tmp_path / "out.wav").exit_code == 0
    result, rate = sf.read(tmp_path / "out.wav", dtype="float32")
    samples, _ = sf.read(source)
    assert len(result) == len(samples)
    assert signal_to_error_db(sf.read(shared_data / "site" / f"{name}_den.wav")[0], result) >= 65
    for size in (97, 441, 10**7):
        assert np.array_equal(Denoised(Samples(samples, rate, block_samples=size)).read(), result)


def plainly_denoised(samples, rate):
    """MCRA-2 and Berouti's subtraction with the lab's constants, frame by frame in double precision."""
    length = rate * 20 // 1000
    length += length % 2
    hop = length // 2
    bins = np.minimum(np.arange(2 * length), 2 * length - np.arange(2 * length))
    threshold = np.where(bins < 3000 * 2 * length // rate, 2, 5)
    padded = np.pad(samples, (0, length))
    result = np.zeros_like(padded)
    for start in range(0, len(samples), hop):
        spectrum = np.fft.fft(padded[start : start + length] * np.hamming(length), 2 * length)
        power = np.abs(spectrum) ** 2
        if start == 0:
            smoothed = minimum = noise = power
            presence = 0
        else:
            before = smoothed
            smoothed = 0.7 * before + 0.3 * power
            minimum = np.where(
                minimum < smoothed, 0.998 * minimum + 0.01 * (smoothed - 0.8 * before), smoothed
            )
            presence = 0.2 * presence + 0.8 * (smoothed / minimum > threshold)
            memory = 0.95 + 0.05 * presence
            noise = memory * noise + (1 - memory) * smoothed
        snr_db = 10 * np.log10(power.sum() / noise.sum())
        factor = 5 if snr_db < -5 else 1 if snr_db > 20 else 4 - 0.15 * snr_db
        magnitude = np.sqrt(np.maximum(power - factor * noise, 0.002 * noise))
        result[start : start + length] += np.fft.ifft(magnitude * np.exp(1j * np.angle(spectrum))).real[
            :length
        ]
    return result[: len(samples)]


@pytest.mark.parametrize("rate", [8000, 11025, 44100, 48000])
def test_the_denoiser_matches_a_plain_reference(rate):
    """The noise drops and tones come and go, so that every range of the signal-to-noise ratio occurs."""
    samples = np.random.default_rng(0).normal(0, 0.01, 4 * rate + 37)
    samples[2 * rate : round(2.3 * rate)] /= 10
    for at_s, level in ((1, 0.5), (3, 0.03)):
        samples[at_s * rate :][: rate // 2] += tone(900, 0.6, rate, level)[: rate // 2]
    assert signal_to_error_db(plainly_denoised(samples, rate), Denoised(Samples(samples, rate)).read()) >= 65


@pytest.mark.parametrize("n_samples", [1, 159, 160, 161, 20480, 50_001])
def test_denoised_silence_is_silence_of_the_same_length(n_samples):
    assert np.array_equal(Denoised(Samples(np.zeros(n_samples), RATE)).read(), np.zeros(n_samples))


def test_denoising_lowers_noise_and_keeps_a_burst_in_place_after_silence():
    samples = np.random.default_rng(0).normal(0, 0.01, 6 * RATE)
    samples[4 * RATE : 4 * RATE + 4000] += tone(1000, 0.25)
    samples[2 * RATE : 2 * RATE + 800] = 0
    result = Denoised(Samples(samples, RATE)).read()
    assert np.isfinite(result).all()
    assert result[5 * RATE :].std() < samples[5 * RATE :].std() / 3
    burst = slice(4 * RATE, 4 * RATE + 4000)
    assert np.corrcoef(result[burst], tone(1000, 0.25))[0, 1] > 0.99


def test_denoise_never_overwrites_its_input(tmp_path):
    sf.write(tmp_path / "a.wav", tone(440, 1), RATE)
    before = (tmp_path / "a.wav").read_bytes()
    assert (
        "would overwrite an input" in command("denoise", tmp_path / "a.wav", "-o", tmp_path / "a.wav").output
    )
    assert (tmp_path / "a.wav").read_bytes() == before


@given(st.integers(1, 3000), st.integers(1, 700), st.integers(1, 24), st.integers(1, 24), st.booleans())
def test_frames_do_not_depend_on_the_blocks(n, block, length, hop, centred):
    samples, lead = np.arange(1, n + 1, dtype=np.float32), length // 2 * centred
    blocks = (samples[at : at + block] for at in range(0, n, block))
    padded = np.pad(samples, (lead, length))
    expected = [padded[at : at + length] for at in range(0, n, hop)]
    assert np.array_equal(
        np.concatenate(list(frame_blocks(blocks, length=length, hop=hop, lead=lead))), expected
    )


@given(st.integers(10, 400), st.integers(1, 50))
def test_every_frame_falls_in_one_window(n, block):
    frames = np.arange(n)[:, None]
    stream = FrameStream([frames[at : at + block] for at in range(0, n, block)], 10.0)
    windows = list(cut_windows(stream, window_edges(n / 10, 1.0)))
    assert np.array_equal(np.concatenate(windows), frames)
    assert [window[0, 0] for window in windows] == list(range(0, 10 * len(windows), 10))


def test_a_short_last_piece_joins_the_window_before():
    assert window_edges(2.4, 1.0).tolist() == [0, 1, 2.4]
    assert window_edges(2.6, 1.0).tolist() == [0, 1, 2, 2.6]
    assert window_edges(0.01, 1.0).tolist() == [0, 0.01]


@pytest.mark.parametrize("rate", [8000, 44100, 96000])
def test_a_tone_has_the_same_spectrogram_at_any_rate(rate):
    sound = Samples(tone(44100 / 1024 * 50, 1, rate, level=0.5), rate)
    stream = spectrogram(sound, rate_hz=44100, window_samples=512, dft_samples=1024, hop_samples=256)
    frames = np.concatenate(list(stream.blocks))
    assert frames.shape == (173, 513) and frames.dtype == np.float32
    assert frames[80].argmax() == 50
    assert frames[80, 50] == pytest.approx(0.5 * 512 / 4, rel=0.01)


def test_the_overview_puts_a_tone_at_its_time_frequency_and_level():
    levels = overview(
        Samples(np.concatenate([np.zeros(5 * RATE), tone(2000, 5, level=0.1)]), RATE), columns=10
    )
    assert levels[:, 8].argmax() == len(levels) * 2000 // TOP_HZ
    assert levels[:, 8].max() == pytest.approx(-20, abs=0.1)
    assert levels[:, :4].max() < -100


def test_an_excerpt_spans_blocks():
    assert Excerpt(Samples(np.arange(100), 10_000, block_samples=7), 0.002, 0.0055).read().tolist() == list(
        range(20, 55)
    )
