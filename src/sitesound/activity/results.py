"""Write the tables and the report for everything that a results folder holds."""

import logging
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from sitesound.activity.clock_notes import clock_notes
from sitesound.activity.logbook import Logbook
from sitesound.activity.runs import lay_out
from sitesound.activity.site_settings import SiteSettings
from sitesound.activity.store import Labelled
from sitesound.activity.tables import Row, all_tables
from sitesound.files import seconds_text, write_csv
from sitesound.inputs.clock.starts import iso_text
from sitesound.models.site import SiteModel
from sitesound.ownership import free_path, obstacle, owned_file

log = logging.getLogger(__name__)


def write_results(
    folder: Path,
    site: SiteModel,
    files: Sequence[Labelled],
    settings: SiteSettings,
    problems: Sequence[str],
    notes: Sequence[str],
    *,
    report: bool = True,
    sources: Collection[str] = (),
) -> None:
    """`problems` and `notes` go into the report. `sources` stands in for the files' own in the receipts."""
    sources = sources or {file.clip.source for file in files}
    files = _in_order(files, settings)
    layout = lay_out(files, settings.zones)
    books = [Logbook(model, layout.runs, settings) for model in site.models]
    warnings = [warning for book in books if (warning := book.unsure_warning())]
    warnings += [warning for book in books if (warning := book.unheard_warning())]
    if settings.shifts and not any(book.shifts for book in books):
        warnings.append("no audio with a known start falls within a shift, so there is no shifts.csv")
    warnings += clock_notes(files, layout, settings.zones)
    warnings += settings.unused_names({book.machine: list(book.roles) for book in books})
    for warning in warnings:
        log.warning(warning)
    for name, rows in all_tables(books, files, settings).items():
        written = _write_table(folder / name, rows, sources)
    if report:
        from sitesound.activity.report.page import write_report

        written = free_path(folder / "report.html", sources)
        with owned_file(written, sources) as partial:
            write_report(partial, books, files, settings, problems, warnings, notes)
    elif (folder / "report.html").exists():
        log.warning(f"{folder / 'report.html'}: is not from this call")
    tqdm.write(f"Wrote {written}")


def _in_order(files: Sequence[Labelled], settings: SiteSettings) -> list[Labelled]:
    """By the clock, and then the files that have none, as they were given."""

    def place(file: Labelled) -> tuple[float, str]:
        stamp = file.clip.stamp
        return (settings.zones.start(stamp).epoch_s, file.clip.path.name) if stamp else (float("inf"), "")

    return sorted(files, key=place)


def _write_table(path: Path, rows: Iterator[Row], sources: Collection[str]) -> Path:
    if (first := next(rows, None)) is None:
        # Our own table from other settings would now be wrong.
        if path.is_file() and path.stat().st_size and not obstacle(path, sources):
            path.unlink()
        return path
    path = free_path(path, sources)
    with owned_file(path, sources) as partial:
        write_csv(partial, first, (list(map(_cell, row.values())) for row in chain([first], rows)))
    return path


def _cell(value: object) -> object:
    if isinstance(value, float):
        return seconds_text(round(value, 4) + 0.0)
    return iso_text(value) if isinstance(value, datetime) else value
