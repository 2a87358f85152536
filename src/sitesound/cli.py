"""The `sitesound` command. Each sub-command imports what it needs, so that --help is instant."""

import logging
import os
import sys
from pathlib import Path
from typing import Any

import click

from sitesound.errors import InputError, explain

PATH = click.Path(path_type=Path)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has gone.
        except (InputError, OSError) as error:
            raise click.ClickException(explain(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sitesound")
def main() -> None:
    """Tell what a construction machine is doing from its sound."""
    logging.basicConfig(format="note: %(message)s")


@main.command()
@click.argument("audio", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="The WAV file to write.")
@click.option("--channel", type=click.IntRange(1), help="Use this channel, from 1, and not the average.")
def denoise(audio: Path, output: Path, channel: int | None) -> None:
    """Write the enhanced audio, aligned with its input."""
    from sitesound.dsp.denoise import Denoised
    from sitesound.files import refuse_overwrite
    from sitesound.inputs.audio import AudioFile, write_wav

    refuse_overwrite([output], [audio])
    write_wav(output, Denoised(AudioFile(audio, channel)))


@main.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(arguments: tuple[str, ...]) -> None:
    """Run the workflow on all cores. The arguments go to Snakemake."""
    from sitesound.config import workflow_root

    root = workflow_root()
    os.environ.setdefault("SNAKEMAKE_PROFILE", str(root / "workflow" / "profiles" / "default"))
    os.execv(
        sys.executable,
        [sys.executable, "-m", "snakemake", "--snakefile", str(root / "Snakefile"), *arguments],
    )
