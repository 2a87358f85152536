"""The `sitesound` command. Each sub-command imports what it needs, so that --help is instant."""

import io
import logging
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from sitesound.errors import NOTE_FORMAT, InputError, explain
from sitesound.methods import DEFAULT_METHOD, METHODS

PATH = click.Path(path_type=Path)
CONFIG = click.option("--config", type=PATH, help="A YAML file of changes to the default settings.")
CHANNEL = click.option("--channel", type=click.IntRange(1), help="Use this channel, from 1, not the average.")
METHOD = click.option("--method", type=click.Choice(list(METHODS)), default=DEFAULT_METHOD, show_default=True)
MACHINE = click.option("--machine", help="Which of the sheet's machines, if it has several.")
FOLDER = click.option("-o", "--output", type=PATH, required=True, help="The folder to write to.")

log = logging.getLogger(__name__)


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
    logging.basicConfig(format=NOTE_FORMAT)
    # The matrices are small, so threads would only compete with the processes that run side by side.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


@main.command()
@click.argument("sheet", type=PATH)
@MACHINE
@METHOD
@click.option("-o", "--output", type=PATH, required=True, help="The model file to write.")
@CONFIG
def train(sheet: Path, machine: str | None, method: str, output: Path, config: Path | None) -> None:
    """Learn a machine's activities from a sheet or a folder of class folders."""
    from sitesound import api
    from sitesound.files import check_writable
    from sitesound.models.archive import refuse_other_file
    from sitesound.tables.console import accuracy_lines

    refuse_other_file(output)
    check_writable(output.parent)
    model = api.train(sheet, machine=machine, method=method, config=config)
    model.save(output)
    click.echo(f"Blocked cross-validated accuracy of {method} on {model.machine}:")
    click.echo(accuracy_lines(model.validation, "windows", model.untested))
    click.echo(f"Wrote {output}")


@main.command()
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


@main.command()
@click.argument("sheet", type=PATH)
@MACHINE
@METHOD
@click.option("--folds", type=click.IntRange(2), help="How many, where the sheet gives none.  [default: 5]")
@FOLDER
@CONFIG
def crossval(
    sheet: Path, machine: str | None, method: str, folds: int | None, output: Path, config: Path | None
) -> None:
    """Cross-validate a method on clips, with one prediction for each."""
    from sitesound import api
    from sitesound.config import load_settings
    from sitesound.evaluation.scores import recalls
    from sitesound.files import check_writable, refuse_overwrite
    from sitesound.tables.clips import CLIP_FILES, write_clip_results
    from sitesound.tables.console import accuracy_lines

    refuse_overwrite([output / name for name in CLIP_FILES], [sheet])
    settings = load_settings(config) | ({"folds": folds} if folds else {})
    check_writable(output)
    predictions = api.crossval(sheet, machine=machine, method=method, config=settings)
    write_clip_results(output, method, predictions)
    right = predictions["label"] == predictions["predicted"]
    click.echo(f"Accuracy of {method}: {right.mean():.1%} ({right.sum()} of {len(right)} clips)")
    click.echo(accuracy_lines(recalls(predictions).to_dict("records"), "clips"))
    click.echo(f"Wrote {', '.join(CLIP_FILES)} in {output}")


@main.command()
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


@main.command()
@click.argument("file", type=PATH)
@CONFIG
def labels(file: Path, config: Path | None) -> None:
    """Print a label file's intervals as they are understood."""
    from sitesound.config import load_settings, pick
    from sitesound.files import print_csv, seconds_text
    from sitesound.inputs.intervals import Interval, resolve_overlaps
    from sitesound.inputs.labels import read_labels

    read = read_labels(file, **pick(load_settings(config), "activities", "flag_columns"))
    intervals, contested_s = resolve_overlaps(read.intervals)
    for note in read.notes:
        log.warning(note)
    if contested_s:
        log.warning(f"{file}: {contested_s:g} s carry two different labels, and are left out")
    print_csv(
        sys.stdout, Interval._fields, ((seconds_text(a), seconds_text(b), name) for a, b, name in intervals)
    )


@main.command()
@click.argument("sheet", type=PATH)
@CONFIG
def check(sheet: Path, config: Path | None) -> None:
    """Give the seconds of each machine and activity, and every problem at once."""
    from sitesound.config import load_settings
    from sitesound.inputs.check import check_evaluation, open_machine
    from sitesound.inputs.sheet import survey_sheet

    settings, surveyed = load_settings(config), survey_sheet(sheet)
    problems = surveyed.problems
    for recordings in surveyed.machines().values():
        machine = open_machine(recordings, settings)
        check_evaluation(machine, recordings)
        click.echo(machine.summary())
        problems += machine.problems
    if problems:
        raise InputError("\n  ".join([f"{len(problems)} problem(s):", *problems]))
    click.echo("No problems.")


@main.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.option("--slurm", is_flag=True)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(slurm: bool, arguments: tuple[str, ...]) -> None:
    """Run the workflow on all cores, or with --slurm on a cluster. Other arguments go to Snakemake."""
    from sitesound.config import workflow_root
    from sitesound.files import check_writable

    if not any(argument.startswith(("-d", "--directory")) for argument in arguments):
        check_writable(Path.cwd())  # Snakemake keeps its state there.
    root = workflow_root()
    profiles = root / "workflow" / "profiles"
    os.environ.setdefault("SNAKEMAKE_PROFILE", str(profiles / "default"))
    if slurm:
        if not find_spec("snakemake_executor_plugin_slurm"):
            raise InputError("--slurm needs Snakemake's plugin: pip install snakemake-executor-plugin-slurm")
        arguments = ("--profile", str(profiles / "slurm"), *arguments)
    os.execv(
        sys.executable,
        [sys.executable, "-m", "snakemake", "--snakefile", str(root / "Snakefile"), *arguments],
    )
