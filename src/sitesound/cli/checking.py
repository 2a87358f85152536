"""The commands that show how sheets and label files are understood."""

import logging
import sys
from pathlib import Path

import click

from sitesound.cli.options import CONFIG, PATH
from sitesound.errors import InputError
from sitesound.methods import DEFAULT_METHOD

log = logging.getLogger(__name__)


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--recording", type=PATH, help="The audio file, where the table covers several or has clock times."
)
@click.option("--label", default="", help="The class, where the table has only times.")
@CONFIG
def labels(file: Path, recording: Path | None, label: str, config: Path | None) -> None:
    """Print a label file's intervals as they are understood."""
    from sitesound.config import load_settings
    from sitesound.files import print_csv, seconds_text
    from sitesound.inputs.intervals import Interval, resolve_overlaps
    from sitesound.inputs.labels import read_labels

    settings = load_settings(config)
    read = read_labels(
        file,
        recording=recording,
        label=label,
        activities=settings["activities"],
        flag_columns=settings["flag_columns"],
        label_columns=settings["label_columns"],
        clock=settings["clock"],
    )
    intervals, contested_s = resolve_overlaps(read.intervals)
    for note in read.notes:
        log.warning(note)
    if contested_s:
        log.warning(f"{file}: {contested_s:g} s carry two different labels, and are left out")
    print_csv(
        sys.stdout, Interval._fields, ((seconds_text(a), seconds_text(b), name) for a, b, name in intervals)
    )


@click.command()
@click.argument("sheet", type=PATH)
@CONFIG
def check(sheet: Path, config: Path | None) -> None:
    """Give the seconds of each machine and activity, and every problem at once."""
    from sitesound.config import load_settings
    from sitesound.inputs.check import survey_machine
    from sitesound.inputs.labels import LabelTable
    from sitesound.inputs.sheet import survey_sheet

    settings = load_settings(config)
    for_train = load_settings(config, model=DEFAULT_METHOD)  # Its windows may be shorter.
    surveyed = survey_sheet(sheet)
    for note in surveyed.notes:
        click.echo(f"note: {note}")
    problems = surveyed.problems
    tables: dict[Path, LabelTable] = {}
    for recordings in surveyed.machines().values():
        machine = survey_machine(recordings, settings, "check", tables)
        if machine.problems and for_train["window_s"] != settings["window_s"]:
            finer = survey_machine(recordings, for_train, "check", tables)
            if not finer.problems:
                finer.notes += [
                    f"the workflow would refuse this, though `train` does not: {why}"
                    for why in machine.problems
                ]
                machine = finer
        click.echo(machine.summary())
        problems += machine.problems
    if problems:
        raise InputError("\n  ".join([f"{len(problems)} problem(s):", *problems]))
    click.echo("No problems.")
