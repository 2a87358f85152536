"""The commands that show how sheets and label files are understood."""

import logging
import sys
from pathlib import Path

import click

from sitesound.cli.options import CONFIG, PATH
from sitesound.errors import InputError

log = logging.getLogger(__name__)


@click.command()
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


@click.command()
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
