"""The report's tables, as rows of text by heading."""

from collections.abc import Sequence

from sitesound.activity.logbook import Logbook
from sitesound.activity.report import wording
from sitesound.activity.report.opening import ROLE_TITLES
from sitesound.activity.report.wording import NONE, day_name, elapsed, length, percent, time_of_day
from sitesound.activity.roles import IDLE, STOPPED
from sitesound.activity.site_settings import SiteSettings
from sitesound.activity.statistics import N_DOUBTS
from sitesound.activity.store import Labelled
from sitesound.activity.usage import Usage
from sitesound.inputs.clock.starts import Zones

Grid = list[dict[str, str]]


def compared(heading: str, usages: Sequence[tuple[str, Usage]], book: Logbook, *, with_times: bool) -> Grid:
    """A row for each named day, shift, week or recording."""
    has_gaps = with_times and any(usage.not_recorded_s >= 1 for _, usage in usages)
    rows = []
    for name, usage in usages:
        row = {heading: name, "Utilisation": percent(usage.utilisation)}
        row |= {ROLE_TITLES[role]: length(seconds) for role, seconds in usage.by_role.items()}
        if has_gaps:
            row["Not recorded"] = length(usage.not_recorded_s)
        if with_times:
            row["First start"] = time_of_day(usage.first_start)
            row["Last stop"] = time_of_day(usage.last_stop)
        if book.leading_activity:
            cycles = usage.cycles(book.leading_activity)
            row["Cycles"] = f"{cycles.number:,}" if cycles else "0"
            row["Cycles an hour"] = f"{cycles.per_hour:,.0f}" if cycles else NONE
        row["Unsure"] = percent(usage.unsure_s / usage.recorded_s)
        rows.append(row)
    return rows


def idle_costs(usages: Sequence[tuple[str, Usage]], book: Logbook, settings: SiteSettings) -> Grid:
    """It has no rows unless the user gave rates."""
    rows = []
    for name, usage in usages:
        idle_s = usage.by_role[IDLE]
        if costs := settings.idle_costs(book.machine, idle_s):
            texts = wording.costs(costs, settings.idle_rates.get("currency", ""))
            rows.append({"What idling cost": name, "Idling": length(idle_s), **texts})
    return rows


def activities(book: Logbook) -> Grid:
    usage = book.overall
    return [
        {
            "Activity": activity,
            "Counts as": ROLE_TITLES[book.roles[activity]],
            "Time": length(seconds),
            "Share": f"{seconds / usage.recorded_s:.1%}",
            "Unsure": length(usage.unsure[activity]),
        }
        for activity, seconds in usage.seconds.items()
    ]


def cycles(book: Logbook) -> Grid:
    return [
        {
            "From each start of": activity,
            "Cycles": f"{own.number:,}",
            "Cycles an hour": f"{own.per_hour:,.0f}",
            "Median": length(own.median_s),
            "Middle half": f"{length(own.lower_quartile_s)} to {length(own.upper_quartile_s)}",
        }
        for activity in book.roles
        if (own := book.overall.cycles(activity))
    ]


def longest_spells(book: Logbook, role: str) -> Grid:
    """The longest of all days and recordings. A spell is cut at midnight."""
    spells = []
    for day, usage in book.days.items():
        for start_s, end_s, _ in usage.longest[role]:
            times = f"{time_of_day(usage.time(start_s))} to {time_of_day(usage.time(end_s))}"
            spells.append((end_s - start_s, f"{day_name(day)}, {times}"))
    for stem, usage in book.undated.items():
        spells += [(b - a, f"{stem}, {elapsed(a)} to {elapsed(b)}") for a, b, _ in usage.longest[role]]
    heading = "Longest stops" if role == STOPPED else "Longest idle spells"
    spells.sort(key=lambda spell: -spell[0])
    return [{heading: when, "Length": length(seconds)} for seconds, when in spells[:5]]


def doubts(book: Logbook, files: Sequence[Labelled], zones: Zones) -> Grid:
    spans = [(file, span) for file in files for span in file.doubts[book.machine]]
    rows = []
    for file, span in sorted(spans, key=lambda doubt: doubt[1].confidence)[:N_DOUBTS]:
        row = {"Recording": file.stems[book.machine], "From": elapsed(span.start), "To": elapsed(span.end)}
        if book.days:
            row["Clock"] = time_of_day(file.clip.stamp and zones.start(file.clip.stamp).after(span.start))
        rows.append(row | {"Mostly": span.label, "Confidence": percent(span.confidence)})
    return rows


def validation(book: Logbook) -> Grid:
    return [
        {
            "Activity": row["activity"],
            "Accuracy": f"{row['accuracy']:.1%}",
            "95% interval": f"{row['ci_low']:.1%} to {row['ci_high']:.1%}",
            "Windows": str(row["n_windows"]),
            "Tested on": "the same take" if row["activity"] in book.model.one_take else "held-out audio",
        }
        for row in book.model.validation
    ]
