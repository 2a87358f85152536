"""The rows of the page's sheet that can train a model now."""

import logging
from pathlib import Path

from sitesound.errors import InputError
from sitesound.inputs.machine import open_machine
from sitesound.inputs.sheet import Recording, read_sheet
from sitesound.settings import Settings

log = logging.getLogger(__name__)


def trainable_rows(sheet: Path, settings: Settings) -> list[list[Recording]]:
    """By machine. One that has under two activities so far waits, and does not hold up the others."""
    ready = []
    for rows in read_sheet(sheet).machines().values() if sheet.exists() else []:
        for row in (row for row in rows if not row.audio.exists()):
            log.warning(f"{row.audio}: is gone, so its answers do not train")
        if rows := [row for row in rows if row.split != "test" and row.audio.exists()]:
            machine = open_machine(rows, settings)
            machine.raise_problems()
            if len({span.label for take in machine.takes for span in take.intervals}) > 1:
                ready.append(rows)
    if not ready:
        raise InputError("label at least two activities first; stopped counts as one")
    return ready
