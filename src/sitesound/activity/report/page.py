"""Fill the report's template."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from sitesound.activity.clock_notes import clock_statement
from sitesound.activity.logbook import Logbook
from sitesound.activity.report import chart, grids, opening
from sitesound.activity.report.pictures import COLUMNS_PER_PICTURE
from sitesound.activity.report.wording import day_name, elapsed, length, percent, time_of_day
from sitesound.activity.roles import IDLE, STOPPED
from sitesound.activity.site_settings import SiteSettings
from sitesound.activity.store import Labelled, Strip
from sitesound.activity.usage import Usage
from sitesound.figures.palette import ROLE_COLOURS, colours_by_role
from sitesound.files import write_text
from sitesound.inputs.clock.starts import Zones
from sitesound.methods import METHODS

MAX_STRIP_BYTES = 3_000_000  # The page then still goes by email.
MAX_HOURLY_GROUPS = 62  # Days or recordings.
N_TICKS = 4


def write_report(
    path: Path,
    books: Sequence[Logbook],
    files: Sequence[Labelled],
    settings: SiteSettings,
    problems: Sequence[str],
    warnings: Sequence[str],
    notes: Sequence[str],
) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"length_of_time": length, "percent": percent}
    strips, has_all_strips = _strips(files, settings.zones)
    page = environment.get_template("report.html.jinja").render(
        stylesheet="report.css",
        machines=[_machine(book, files, settings) for book in books],
        dates=_dates(books[0]),
        n_files=len(files),
        clock_statement=clock_statement(files, settings.zones),
        method=METHODS[books[0].model.method].title,
        role_colours=ROLE_COLOURS,
        role_titles=opening.ROLE_TITLES,
        colours=colours_by_role({name: role for book in books for name, role in book.roles.items()}),
        day_chart=chart.day_chart(books),
        undated_chart=chart.undated_chart(books),
        n_undated=len(books[0].undated),
        chart_columns=chart.COLUMNS,
        strip_columns=COLUMNS_PER_PICTURE,
        strips=strips,
        has_all_strips=has_all_strips,
        problems=problems,
        caveats=list(dict.fromkeys(file.caveat for file in files if file.caveat)),
        warnings=warnings,
        notes=[*notes, *(note for file in files for note in file.notes)],
    )
    write_text(path, page)


def _dates(book: Logbook) -> str:
    ends = sorted({min(book.days), max(book.days)}) if book.days else []
    return " to ".join(f"{day_name(day)} {day.year}" for day in ends)


def _machine(book: Logbook, files: Sequence[Labelled], settings: SiteSettings) -> dict[str, Any]:
    days = [(day_name(day), usage) for day, usage in sorted(book.days.items())]
    weeks = [(f"Week of {day_name(monday)}", usage) for monday, usage in sorted(book.weeks.items())]
    weeks = weeks if len(weeks) > 1 else []
    shifts = [(f"{day_name(day)}, {name}", usage) for (day, name), usage in book.shifts.items()]
    undated = list(book.undated.items())[: chart.MAX_UNDATED_ROWS]
    hours = _hours(book)
    return {
        "name": book.machine,
        "model": book.model,
        "sentences": opening.sentences(book),
        "figures": opening.figures(book, settings),
        "days": grids.compared("Day", days, book, with_times=True),
        "weeks": grids.compared("Week", weeks, book, with_times=False),
        "shifts": grids.compared("Shift", shifts, book, with_times=True),
        "undated": grids.compared("Recording", undated, book, with_times=False),
        "idle_costs": grids.idle_costs(weeks + days, book, settings),
        "activities": grids.activities(book),
        "cycles": grids.cycles(book),
        "leading_activity": book.leading_activity,
        "spells": [grids.longest_spells(book, role) for role in (IDLE, STOPPED)],
        "hours": hours[-MAX_HOURLY_GROUPS:],
        "has_all_hours": len(hours) <= MAX_HOURLY_GROUPS,
        "doubts": grids.doubts(book, files, settings.zones),
        "validation": grids.validation(book),
    }


def _hours(book: Logbook) -> list[tuple[str, list[dict[str, Any]]]]:
    """Each day's or recording's name, with a bar for each of its hours."""

    def bar(start: str, usage: Usage, length_s: float) -> dict[str, Any]:
        widths = {role: round(100 * seconds / length_s, 1) for role, seconds in usage.by_role.items()}
        return {"start": start, "widths": widths, "utilisation": usage.utilisation}

    groups = defaultdict(list)
    for (stem, period), usage in book.undated_hours.items():
        groups[stem].append(bar(elapsed(period.start_s), usage, usage.recorded_s))
    for period, usage in book.hours.items():
        if start := usage.time(period.start_s):
            name = f"{day_name(start)} {start.year}"
            groups[name].append(bar(time_of_day(start), usage, period.end_s - period.start_s))
    return list(groups.items())


def _strips(files: Sequence[Labelled], zones: Zones) -> tuple[dict[str, list[dict[str, Any]]], bool]:
    """The latest strips that fit, by day or recording, and whether they cover all the audio."""
    kept = []
    n_bytes = 0
    latest_first = ((file, strip) for file in reversed(files) for strip in reversed(file.strips()))
    for file, strip in latest_first:
        n_bytes += len(repr(strip)) + 500  # With its markup.
        if n_bytes > MAX_STRIP_BYTES:
            break
        kept.append((file, strip))
    groups = defaultdict(list)
    for file, strip in reversed(kept):
        name, ticks = _strip_times(file, strip, zones)
        groups[name].append({"picture": strip.picture, "bands": strip.bands, "ticks": ticks})
    return groups, n_bytes <= MAX_STRIP_BYTES and all(file.pictured for file in files)


def _strip_times(file: Labelled, strip: Strip, zones: Zones) -> tuple[str, list[str]]:
    """The name of a strip's day or recording, and the times of evenly spaced ticks."""
    times_s = [strip.start_s + strip.length_s * tick / N_TICKS for tick in range(N_TICKS)]
    if not file.clip.stamp:
        is_short = strip.start_s + strip.length_s < 60
        texts = [f"{at:.1f} s" if is_short else elapsed(at) for at in times_s]
        return next(iter(file.stems.values())), texts
    times = [zones.start(file.clip.stamp).after(at) for at in times_s]
    return f"{day_name(times[0])} {times[0].year}", [f"{time:%H:%M:%S}" for time in times]
