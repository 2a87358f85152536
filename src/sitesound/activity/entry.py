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
from sitesound.activity.store import Labelled
from sitesound.errors import InputError
from sitesound.files import write_text
from sitesound.inputs.clock.starts import Zones
from sitesound.inputs.clock.zones import parse_dated
from sitesound.methods import METHODS
from sitesound.methods.plugins import method_fingerprint, plugins_of
from sitesound.models.model import Model
from sitesound.models.site import SiteModel
from sitesound.ownership import RECEIPTS
from sitesound.paths import Location
from sitesound.settings import SITE_KEYS

TOLD = "settings.json"

log = logging.getLogger(__name__)


def predict(
    model: SiteModel | Model | Location,
    audio: Location | Iterable[Location],
    folder: Location,
    *,
    tables: bool = True,
    report: bool = True,
    onsets: bool = False,
    channel: int | None = None,
    jobs: int | None = 1,
    start: datetime | str | None = None,
    zone: str | None = None,
    config: Location | Mapping[str, Any] | None = None,
) -> tuple[list[Labelled], Zones]:
    """Write each file's timelines, and with `tables` the folder's tables and report. See `api.predict`.

    Returns this call's files, and the zones that their times are in.
    """
    from sitesound.activity.batch import Batch, Inputs
    from sitesound.activity.earlier import earlier_files
    from sitesound.activity.labelling import Labeller
    from sitesound.activity.results import write_results
    from sitesound.inputs.recordings import gather_with_starts

    told = _told(Path(folder), config, zone)
    settings = _site_settings(told)
    site = site_model(model)
    method = site.models[0].method
    # A user's method may have been edited since the folder's files were labelled.
    code = method_fingerprint(method) if METHODS[method].own_class else ""
    labeller = Labeller(site, channel, onsets, pictures=report, code=code, plugins=plugins_of(method))
    notes: list[str] = []
    given = map(Path, [audio] if isinstance(audio, str | PathLike) else audio)
    files, starts, problems = gather_with_starts(given, notes.append)
    for note in notes:
        log.warning(note)
    batch = Batch(labeller, Inputs(files, starts, _start_time(start)), Path(folder), settings.zones, jobs)
    batch.run()
    problems += batch.problems
    if batch.labelled and tables:
        write_text(Path(folder, RECEIPTS, TOLD), json.dumps(told))
        earlier, left_out = earlier_files(Path(folder), batch.labelled)
        labelled = earlier + batch.labelled
        for note in left_out:
            log.warning(note)
        notes += batch.notes + left_out
        write_results(Path(folder), labeller.site, labelled, settings, problems, notes, report=report)
    if problems:
        raise InputError("\n  ".join([f"{len(problems)} input(s) failed:", *problems]))
    return batch.labelled, settings.zones


def site_model(model: SiteModel | Model | Location) -> SiteModel:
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

        told["config"] = pick(load_settings(config), *SITE_KEYS)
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
