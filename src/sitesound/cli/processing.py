"""The commands that process recordings."""

from pathlib import Path
from typing import Any

import click

from sitesound.cli.options import CHANNEL, FOLDER, PATH


@click.command()
@click.argument("model", type=PATH)
@click.argument("audio", type=PATH, nargs=-1, required=True)
@FOLDER
@click.option("--report/--no-report", default=True, help="Whether to write report.html.")
@click.option("--onsets", is_flag=True, help="Label each onset, such as a hammer blow, and not each window.")
@CHANNEL
@click.option("--jobs", type=click.IntRange(1), help="Files to label at once.  [default: one a core]")
def predict(model: Path, audio: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Turn recordings, or folders of them, into timelines and an activity report."""
    from sitesound import api

    api.predict(model, audio, output, **options)
    click.echo(f"Wrote {output / ('report.html' if options['report'] else 'summary.csv')}")


@click.command()
@click.argument("audio", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="The WAV file to write.")
@CHANNEL
def denoise(audio: Path, output: Path, channel: int | None) -> None:
    """Write the enhanced audio, aligned with its input."""
    from sitesound.dsp.denoise import Denoised
    from sitesound.files import refuse_overwrite
    from sitesound.inputs.audio import AudioFile, write_wav

    refuse_overwrite([output], [audio])
    write_wav(output, Denoised(AudioFile(audio, channel)))
