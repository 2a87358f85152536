"""The commands that help to make labels."""

import logging
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sitesound.cli.options import CONFIG, FOLDER, PATH, PLUGIN
from sitesound.errors import InputError, explain

if TYPE_CHECKING:
    from sitesound.inputs.audio import AudioFile

AUDIO = click.argument("audio", type=PATH, nargs=-1, required=True)
MODEL = click.option("--model", type=PATH, help="A trained model, whose doubts then come first.")

log = logging.getLogger(__name__)


def _open_all(inputs: Iterable[Path], channel: int | None) -> "list[AudioFile]":
    """One bad file on a card does not hold up the others."""
    from sitesound.inputs.audio import AudioFile
    from sitesound.inputs.recordings import gather

    files, problems = gather(inputs)
    opened = []
    for path in files.values():
        try:
            opened.append(AudioFile(path, channel, unless_mono=True))
        except (InputError, OSError) as error:
            problems.append(explain(error))
    if not opened:
        raise InputError("\n".join(problems))
    for problem in problems:
        log.warning(f"left out: {problem}")
    return opened


@click.command()
@AUDIO
@MODEL
@PLUGIN
@click.option(
    "--minutes", type=click.FloatRange(0, 600, min_open=True), required=True, help="Of spans in all."
)
def suggest(audio: tuple[Path, ...], model: Path | None, minutes: float) -> None:
    """Print the spans most worth labelling, the best first."""
    from sitesound.files import print_csv, seconds_text
    from sitesound.labelling import survey
    from sitesound.models.site import SiteModel

    site = SiteModel.load(model) if model else None
    files = _open_all(audio, site.channel if site else None)
    spans = survey.suggest(files, minutes, site)
    rows = ((str(files[number].path), seconds_text(start), seconds_text(end)) for number, start, end in spans)
    print_csv(sys.stdout, ["audio", "start", "end"], rows)


@click.command()
@AUDIO
@FOLDER
@MODEL
@PLUGIN
@click.option("--machine", help="The name of the machine to label. More can be added on the page.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any that is free]")
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
@CONFIG
def label(
    audio: tuple[Path, ...],
    output: Path,
    model: Path | None,
    machine: str | None,
    port: int,
    browser: bool,
    config: Path | None,
) -> None:
    """Label recordings by ear in a browser, train on the answers, and get a report."""
    import threading
    import webbrowser

    import waitress

    from sitesound.config import load_settings
    from sitesound.files import check_writable
    from sitesound.labelling.server import make_app
    from sitesound.labelling.session import Session
    from sitesound.methods import DEFAULT_METHOD
    from sitesound.models.site import SiteModel

    check_writable(output)
    settings = load_settings(config, model=DEFAULT_METHOD)
    site = SiteModel.load(model) if model else None
    session = Session(output, _open_all(audio, None), settings, site, machine)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A few waiting requests are normal.
    server = waitress.create_server(make_app(session), host="127.0.0.1", port=port)
    session.start(session.listen)
    address = f"http://127.0.0.1:{server.effective_port}/"
    click.echo(f"Open {address} to label. Answers are saved in {output} as you go. Ctrl-C stops.")
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run()
