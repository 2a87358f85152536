"""`predict`, as Python and the command call it."""

import json
import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any

from sitesound.activity.site_settings import SiteSettings
from sitesound.errors import InputError
from sitesound.files import write_text
from sitesound.inputs.clock.starts import Zones
from sitesound.inputs.clock.zones import parse_dated
from sitesound.models.model import Model
from sitesound.models.site import SiteModel
from sitesound.ownership import RECEIPTS
from sitesound.settings import SITE_KEYS

TOLD = "settings.json"

Location = str | PathLike[str]

log = logging.getLogger(__name__)


def predict(
    model: SiteModel | Model | Location,
    audio: Location | Iterable[Location],
    folder: Location,
    *,
    report: bool = True,
    onsets: bool = False,
    channel: int | None = None,
    jobs: int | None = 1,
    start: datetime | str | None = None,
    zone: str | None = None,
    config: Location | Mapping[str, Any] | None = None,
) -> None:
    """Write timelines, tables and a report for files, folders and sheets. `jobs=None` uses all cores.

    `start` is when the first file that carries no time began, and `zone` is the site's time zone.
    `config` changes the default settings, and is a dictionary or a YAML file.

    If some inputs fail, the rest are finished, and then one InputError names them all.
    """
    from sitesound.activity.batch import Batch, Inputs
    from sitesound.activity.earlier import earlier_files
    from sitesound.activity.labelling import Labeller
    from sitesound.activity.results import write_results
    from sitesound.inputs.recordings import gather_with_starts

    told = _told(Path(folder), config, zone)
    settings = _site_settings(told)
    labeller = Labeller(_site_model(model), channel, onsets, pictures=report)
    notes: list[str] = []
    given = map(Path, [audio] if isinstance(audio, str | PathLike) else audio)
    files, starts, problems = gather_with_starts(given, notes.append)
    for note in notes:
        log.warning(note)
    batch = Batch(labeller, Inputs(files, starts, _start_time(start)), Path(folder), settings.zones, jobs)
    batch.run()
    problems += batch.problems
    if batch.labelled:
        write_text(Path(folder, RECEIPTS, TOLD), json.dumps(told))
        earlier, left_out = earlier_files(Path(folder), batch.labelled)
        labelled = earlier + batch.labelled
        for note in left_out:
            log.warning(note)
        notes += batch.notes + left_out
        write_results(Path(folder), labeller.site, labelled, settings, problems, notes, report=report)
    if problems:
        raise InputError("\n  ".join([f"{len(problems)} input(s) failed:", *problems]))


def _site_model(model: SiteModel | Model | Location) -> SiteModel:
    if isinstance(model, SiteModel):
        return model
    return SiteModel([model]) if isinstance(model, Model) else SiteModel.load(model)


def _told(folder: Path, config: Location | Mapping[str, Any] | None, zone: str | None) -> dict[str, Any]:
    """The site's settings and the zone. What this call leaves out is as the folder's last call had it.

    Otherwise adding a day would move the earlier ones to another zone, and lose their shifts.
    """
    path = folder / RECEIPTS / TOLD
    told: dict[str, Any] = {"config": None, "zone": None}
    if path.is_file():
        try:
            told |= json.loads(path.read_bytes())
        except ValueError:
            log.warning(f"{path}: is damaged, so the folder's earlier --zone and --config are forgotten")
    if config is not None:
        from sitesound.config import load_settings
        from sitesound.settings import pick

        told["config"] = pick(
            load_settings(config if isinstance(config, Mapping) else Path(config)), *SITE_KEYS
        )
        if told["config"]["clock"]["zone"]:
            told["zone"] = None
    return told | {"zone": zone or told["zone"]}


def _site_settings(told: Mapping[str, Any]) -> SiteSettings:
    """The zone takes the place of the config's."""
    settings = SiteSettings.of(told["config"]) if told["config"] else SiteSettings()
    if told["zone"]:
        return replace(settings, zones=replace(settings.zones, site=Zones.named({"zone": told["zone"]}).site))
    return settings


def _start_time(start: datetime | str | None) -> datetime | None:
    try:
        return parse_dated(start) if isinstance(start, str) else start
    except ValueError as error:
        raise InputError(f"--start: {error}") from None
