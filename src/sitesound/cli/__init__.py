"""The `sitesound` command. Each sub-command imports what it needs, so that --help is instant."""

import io
import logging
import sys
from typing import Any

import click

from sitesound.cli.checking import check, labels
from sitesound.cli.labelling import label, suggest
from sitesound.cli.learning import crossval, evaluate, train
from sitesound.cli.processing import denoise, predict
from sitesound.cli.workflow import compare, run
from sitesound.errors import NOTE_FORMAT, InputError, explain
from sitesound.process import prepare_process


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has gone.
        except (InputError, OSError) as error:
            raise click.ClickException(explain(error)) from error


@click.group(
    cls=_Commands,
    commands=[check, compare, crossval, denoise, evaluate, label, labels, predict, run, suggest, train],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="sitesound")
def main() -> None:
    """Tell what a construction machine is doing from its sound."""
    logging.basicConfig(format=NOTE_FORMAT)
    prepare_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
