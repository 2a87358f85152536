"""The sentences and figures that the report opens with."""

from datetime import timedelta
from typing import NamedTuple

from sitesound.activity.logbook import Logbook
from sitesound.activity.report import wording
from sitesound.activity.report.wording import day_name, length, percent
from sitesound.activity.roles import IDLE, ROLES, STOPPED, WORKING
from sitesound.activity.site_settings import SiteSettings

ROLE_TITLES = {WORKING: "Working", IDLE: "Idling", STOPPED: "Stopped"}
SCRAP_SHARE = 0.25  # A day with less audio than this much of the fullest is not ranked.


class Figure(NamedTuple):
    title: str
    value: str
    remark: str = ""
    role: str = ""


def sentences(book: Logbook) -> list[str]:
    usage = book.overall
    seconds = usage.by_role
    said = [
        f"In {length(usage.recorded_s)} of recording, {book.machine} worked for {length(seconds[WORKING])} "
        f"({percent(usage.utilisation)}), idled for {length(seconds[IDLE])} and was stopped for "
        f"{length(seconds[STOPPED])}."
    ]
    if IDLE not in book.roles.values():
        said.append("No activity of this model counts as idling, so any idling is within the other two.")
    return [*said, *_best_and_worst_day(book), *_week_against_last(book)]


def _best_and_worst_day(book: Logbook) -> list[str]:
    fullest_s = max((usage.recorded_s for usage in book.days.values()), default=0)
    shares = {
        day: own.utilisation for day, own in book.days.items() if own.recorded_s >= SCRAP_SHARE * fullest_s
    }
    if len(set(map(percent, shares.values()))) < 2:
        return []
    worst, *_, best = sorted(shares, key=lambda day: shares[day])
    return [
        f"Its busiest day was {day_name(best)} ({percent(shares[best])} working), "
        f"and its quietest {day_name(worst)} ({percent(shares[worst])})."
    ]


def _week_against_last(book: Logbook) -> list[str]:
    if len(book.weeks) < 2:
        return []
    before, latest = sorted(book.weeks)[-2:]
    then = (
        "the week before" if latest - before == timedelta(weeks=1) else f"in the week of {day_name(before)}"
    )
    return [
        f"In the week of {day_name(latest)} it worked {percent(book.weeks[latest].utilisation)} of the "
        f"recorded time, against {percent(book.weeks[before].utilisation)} {then}."
    ]


def figures(book: Logbook, settings: SiteSettings) -> list[Figure]:
    usage = book.overall
    unsure_share = usage.unsure_s / usage.recorded_s
    shown = [Figure("Utilisation", f"{usage.utilisation:.1%}", f"{percent(unsure_share)} of time unsure")]
    for role in ROLES:
        remark = f"{length(usage.unsure_by_role[role])} unsure"
        shown.append(Figure(ROLE_TITLES[role], length(usage.by_role[role]), remark, role))
    if cycles := usage.cycles(book.leading_activity):
        shown.append(
            Figure("Cycles an hour", f"{cycles.per_hour:,.0f}", f"typically {length(cycles.median_s)} each")
        )
    idle_costs = settings.idle_costs(book.machine, usage.by_role[IDLE])
    costs = wording.costs(idle_costs, settings.idle_rates.get("currency", ""))
    return shown + [Figure(title, value, "at your rates") for title, value in costs.items()]
