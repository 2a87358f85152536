"""Options that several commands share."""

from pathlib import Path

import click

from sitesound.methods import DEFAULT_METHOD, METHODS

PATH = click.Path(path_type=Path)
CONFIG = click.option("--config", type=PATH, help="A YAML file of changes to the default settings.")
CHANNEL = click.option("--channel", type=click.IntRange(1), help="Use this channel, from 1, not the average.")
METHOD = click.option("--method", type=click.Choice(list(METHODS)), default=DEFAULT_METHOD, show_default=True)
MACHINE = click.option("--machine", help="Which of the sheet's machines, if it has several.")
FOLDER = click.option("-o", "--output", type=PATH, required=True, help="The folder to write to.")
