"""The tables that cover all recordings. Each is a list of rows, and a row has its cells by heading."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from sitesound.activity.logbook import Logbook
from sitesound.activity.outputs import span_cells
from sitesound.activity.periods import Period
from sitesound.activity.roles import IDLE, STOPPED
from sitesound.activity.site_settings import SiteSettings
from sitesound.activity.statistics import totals
from sitesound.activity.store import Labelled
from sitesound.activity.usage import Usage
from sitesound.files import seconds_text
from sitesound.inputs.intervals import Interval
from sitesound.models.timeline import Span

Row = dict[str, Any]


def all_tables(
    books: Sequence[Logbook], files: Sequence[Labelled], settings: SiteSettings
) -> dict[str, Iterator[Row]]:
    """The rows by file name. A table that does not apply has none."""
    return {
        "hours.csv": (row for book in books for row in _hours(book)),
        "uncertain.csv": (row for book in books for row in _uncertain(book, files)),
        "days.csv": (
            {"machine": book.machine, "date": day} | _usage_cells(book, usage, settings)
            for book in books
            for day, usage in book.days.items()
        ),
        "shifts.csv": (
            {"machine": book.machine, "date": day, "shift": shift} | _usage_cells(book, usage, settings)
            for book in books
            for (day, shift), usage in book.shifts.items()
        ),
        "activities.csv": (row for book in books for row in _activities(book)),
        "spells.csv": (row for book in books for row in _spells(book)),
        "summary.csv": (row for book in books for row in _summary(book, files)),
    }


def _summary(book: Logbook, files: Sequence[Labelled]) -> Iterator[Row]:
    """A cycle belongs to the file in which it starts."""
    cycles: dict[int, list[Interval]] = {}
    for track in book.tracks:
        starts_s = [cycle.start for cycle in track.cycles]
        for laid in track.run.files:
            first, stop = (bisect_left(starts_s, edge - 1e-4) for edge in (laid.counted_from_s, laid.end_s))
            cycles[id(laid.file)] = track.cycles[first:stop]
    for file in files:
        for total in totals([file.timelines[book.machine]], book.roles, cycles.get(id(file))):
            yield {"recording": file.stems[book.machine], **total._asdict(), "machine": book.machine}


def _uncertain(book: Logbook, files: Sequence[Labelled]) -> Iterator[Row]:
    for file in files:
        for span in file.doubts[book.machine]:
            cells = dict(zip(Span._fields, span_cells(span), strict=True))
            yield {"recording": file.stems[book.machine], **cells, "machine": book.machine}


def _hours(book: Logbook) -> Iterator[Row]:
    for period, usage in book.hours.items():
        start, end = map(usage.time, period)
        yield from _hour_rows(
            book, usage, {"recording": _first_stem(book, usage, period), "start": start, "end": end}
        )
    for (stem, period), usage in book.undated_hours.items():
        start_s, end_s = (seconds_text(round(edge, 4)) for edge in period)
        yield from _hour_rows(book, usage, {"recording": stem, "start": start_s, "end": end_s})


def _first_stem(book: Logbook, usage: Usage, period: Period) -> str:
    files = usage.parts[0][0].run.files
    return files[bisect_right(files, period.start_s, key=lambda laid: laid.end_s)].file.stems[book.machine]


def _hour_rows(book: Logbook, usage: Usage, hour: Row) -> Iterator[Row]:
    for activity, seconds in usage.seconds.items():
        yield hour | {
            "utilisation": usage.utilisation,
            "activity": activity,
            "share": seconds / usage.recorded_s,
            "seconds": seconds,
            "unsure_s": usage.unsure[activity],
            "role": book.roles[activity],
            **_role_cells(usage),
            "machine": book.machine,
        }


def _role_cells(usage: Usage) -> Row:
    return {"recorded_s": usage.recorded_s} | {
        f"{role}_s": seconds for role, seconds in usage.by_role.items()
    }


def _usage_cells(book: Logbook, usage: Usage, settings: SiteSettings) -> Row:
    costs = settings.idle_costs(book.machine, usage.by_role[IDLE])
    return {
        **_role_cells(usage),
        "utilisation": usage.utilisation,
        "not_recorded_s": usage.not_recorded_s,
        "unsure_s": usage.unsure_s,
        **{f"unsure_{role}_s": seconds for role, seconds in usage.unsure_by_role.items()},
        "first_start": usage.first_start,
        "last_stop": usage.last_stop,
        "longest_idle_s": usage.longest_s(IDLE),
        "longest_stop_s": usage.longest_s(STOPPED),
        "cycle_activity": book.leading_activity,
        **_cycle_cells(usage, book.leading_activity),
        **{f"idle_{name}": costs.get(name) for name in ("fuel_l", "co2_kg", "cost") if settings.idle_rates},
    }


def _cycle_cells(usage: Usage, activity: str | None) -> Row:
    headings = (
        "cycles",
        "cycles_per_hour",
        "lower_quartile_cycle_s",
        "median_cycle_s",
        "upper_quartile_cycle_s",
    )
    return dict(zip(headings, usage.cycles(activity) or (0, None, None, None, None), strict=True))


def _activities(book: Logbook) -> Iterator[Row]:
    """A whole day's rows name no shift."""
    usages: dict[tuple[date, str], Usage] = {
        (day, ""): usage for day, usage in book.days.items()
    } | book.shifts
    for (day, shift), usage in usages.items():
        for activity, seconds in usage.seconds.items():
            yield {
                "machine": book.machine,
                "date": day,
                "shift": shift,
                "activity": activity,
                "role": book.roles[activity],
                "seconds": seconds,
                "share": seconds / usage.recorded_s,
                "unsure_s": usage.unsure[activity],
                **_cycle_cells(usage, activity),
            }


def _spells(book: Logbook) -> Iterator[Row]:
    for day, usage in book.days.items():
        for start_s, end_s, role in (*usage.longest[IDLE], *usage.longest[STOPPED]):
            yield {
                "machine": book.machine,
                "date": day,
                "role": role,
                "start": usage.time(start_s),
                "end": usage.time(end_s),
                "seconds": end_s - start_s,
            }
