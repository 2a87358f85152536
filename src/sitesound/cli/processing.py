"""The commands that process recordings."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from sitesound.cli.options import CHANNEL, CONFIG, FOLDER, PATH, PLUGIN


@contextmanager
def _tidy_on_sigterm() -> Iterator[None]:
    """Let SIGTERM unwind as Ctrl-C does, so that workers are stopped and half-written files removed."""
    if threading.current_thread() is not threading.main_thread():  # No other may set a handler.
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


@click.command()
@click.argument("model", type=PATH)
@click.argument("audio", type=PATH, nargs=-1, required=True)
@FOLDER
@click.option("--report/--no-report", default=True, help="Whether to write report.html.")
@click.option("--onsets", is_flag=True, help="Label each onset, such as a hammer blow, and not each window.")
@CHANNEL
@click.option("--jobs", type=click.IntRange(1), help="Files to label at once.  [default: one a core]")
@click.option("--start", help="When the first file that carries no time began, as in '2024-06-03 07:00'.")
@click.option("--zone", help="The site's time zone, such as Europe/London or UTC+1.")
@CONFIG
@PLUGIN
def predict(model: Path, audio: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Turn recordings, or folders or sheets of them, into timelines and an activity report."""
    from sitesound.activity import entry

    with _tidy_on_sigterm():
        entry.predict(model, audio, output, **options)


@click.command()
@click.argument("audio", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="The WAV file to write.")
@CHANNEL
def denoise(audio: Path, output: Path, channel: int | None) -> None:
    """Write the enhanced audio, aligned with its input."""
    from sitesound.dsp.denoise import Denoised
    from sitesound.files import refuse_overwrite
    from sitesound.inputs.audio import AudioFile, write_wav
    from sitesound.ownership import owned_file, source_id

    refuse_overwrite([output], [audio])
    recording = AudioFile(audio, channel)
    with _tidy_on_sigterm(), owned_file(output, [source_id(audio)]) as partial:
        write_wav(partial, Denoised(recording))
