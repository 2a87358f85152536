import numpy as np
import pytest
import soundfile as sf
import soxr
from helpers import alternating, beeping, tone
from scipy import signal

from sitesound.inputs.audio import AudioFile
from sitesound.inputs.bandwidth import held_rate_hz
from sitesound.sound import Samples

RESAMPLERS = {"soxr": soxr.resample, "polyphase": lambda x, old, new: signal.resample_poly(x, new, old)}


def noise(rate, seconds=5):
    return np.random.default_rng(0).normal(0, 0.1, seconds * rate)


def rumble(rate, order, corner_hz):
    return signal.sosfilt(signal.butter(order, corner_hz, fs=rate, output="sos"), noise(rate))


def stored(folder, samples, rate, suffix="wav"):
    sf.write(folder / f"take.{suffix}", samples, rate)
    return AudioFile(folder / f"take.{suffix}")


@pytest.mark.parametrize("resampler", RESAMPLERS)
@pytest.mark.parametrize(
    ("low", "high"), [(8000, 16000), (8000, 44100), (11025, 16000), (16000, 48000), (22050, 44100)]
)
def test_upsampled_audio_holds_its_first_rate(tmp_path, resampler, low, high):
    for samples in (noise(low), beeping(alternating(count=1), rate=low), rumble(low, 1, 200)):
        held_hz = held_rate_hz(stored(tmp_path, RESAMPLERS[resampler](samples, low, high), high))
        # A gentle filter blurs 11.025 with 12 kHz, and 22.05 with 24.
        assert held_hz == pytest.approx(low, rel=0.1)


@pytest.mark.parametrize("suffix", ["flac", "ogg", "mp3"])
def test_a_silent_opening_and_a_codec_do_not_hide_it(tmp_path, suffix):
    samples = np.append(np.zeros(12 * 44100), soxr.resample(noise(8000), 8000, 44100))
    assert held_rate_hz(stored(tmp_path, samples, 44100, suffix)) == 8000


@pytest.mark.parametrize("rate", [4000, 8000, 16000, 44100, 96000])
def test_full_band_audio_holds_its_own_rate(tmp_path, rate):
    sounds = [
        noise(rate),
        np.zeros(rate),
        noise(rate)[:10],
        tone(0.1875 * rate, 5, rate),
        tone(1500, 5, rate) + noise(rate) / 1000,
    ]
    sounds += [rumble(rate, order, corner_hz) for order in (2, 4, 8) for corner_hz in (150, 1000)]
    for samples in sounds:
        assert held_rate_hz(stored(tmp_path, samples, rate)) == rate


def test_a_lossy_codecs_cut_at_16_khz_does_not_count():
    assert held_rate_hz(Samples(soxr.resample(noise(32000), 32000, 44100), 44100)) == 44100


@pytest.mark.parametrize(
    ("name", "rate"), [("Jackhammer", 44100), ("Excavator", 44100), ("BIGD9GBulldozer", 16000)]
)
def test_site_recordings(shared_data, name, rate):
    audio = AudioFile(shared_data / "site" / f"{name}.wav")
    assert held_rate_hz(audio) == rate
    narrow = soxr.resample(soxr.resample(audio.read(), audio.rate, 8000), 8000, audio.rate)
    assert held_rate_hz(Samples(narrow, audio.rate)) == 8000
