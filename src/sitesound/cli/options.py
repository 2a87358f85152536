"""Options that several commands share."""

from pathlib import Path

import click

from sitesound.methods import DEFAULT_METHOD, METHODS


def _load_plugins(_context: click.Context, _option: click.Parameter, plugins: tuple[str, ...]) -> None:
    if plugins:
        from sitesound.methods.plugins import load_plugins

        load_plugins(plugins)


PATH = click.Path(path_type=Path)
CONFIG = click.option("--config", type=PATH, help="A YAML file of changes to the default settings.")
CHANNEL = click.option("--channel", type=click.IntRange(1), help="Use this channel, from 1, not the average.")
METHOD = click.option(
    "--method", default=DEFAULT_METHOD, show_default=True, help=f"One of {', '.join(METHODS)}, or a plugin's."
)
PLUGIN = click.option(
    "--plugin",
    multiple=True,
    callback=_load_plugins,
    expose_value=False,
    help="A Python file or module with a method of your own.",
)
MACHINE = click.option("--machine", help="Which of the sheet's machines, if it has several.")
FOLDER = click.option("-o", "--output", type=PATH, required=True, help="The folder to write to.")
