"""The chart with a row for each day and machine, across the clock."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sitesound.activity.logbook import Logbook
from sitesound.activity.periods import HOUR_S, Period
from sitesound.activity.report.outlines import outlines
from sitesound.activity.report.wording import day_name, elapsed, percent
from sitesound.activity.roles import ROLES
from sitesound.activity.usage import Usage
from sitesound.inputs.clock.starts import clock_time, epoch_seconds

COLUMNS = 720
MAX_TICKS = 6  # As many as fit on a phone.
MAX_UNDATED_ROWS = 60
DAY_S = 24 * HOUR_S
STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, *(HOUR_S * n for n in (1, 2, 3, 4, 6, 12, 24)))


class ChartRow(NamedTuple):
    machine: str
    utilisation: str
    outlines: dict[str, str]  # By role.


class Chart(NamedTuple):
    groups: dict[str, list[ChartRow]]  # By day or recording.
    ticks: list[tuple[float, str]]  # Each with its place, in percent of the width.


def day_chart(books: Sequence[Logbook]) -> Chart | None:
    days = sorted(books[0].days)
    with_year = len({day.year for day in days}) > 1
    usages = {day_name(day) + f" {day.year}" * with_year: [book.days[day] for book in books] for day in days}
    return _chart(books, usages, by_clock=True)


def undated_chart(books: Sequence[Logbook]) -> Chart | None:
    recordings = zip(books[0].undated, *(book.undated.values() for book in books), strict=True)
    usages = {stem: own for stem, *own in list(recordings)[:MAX_UNDATED_ROWS]}
    return _chart(books, usages, by_clock=False)


def _chart(books: Sequence[Logbook], usages: dict[str, list[Usage]], *, by_clock: bool) -> Chart | None:
    if not usages:
        return None
    pieces = {name: [_pieces(usage) for usage in own] for name, own in usages.items()}
    first_s = min(own[0][0].min() for own in pieces.values())
    last_s = max(own[0][1].max() for own in pieces.values())
    step_s = next(
        step for step in STEPS_S if (last_s - first_s) / step <= MAX_TICKS and step >= 60 * by_clock
    )
    # A recorder's last moment may run over a round time, and should not add a whole step.
    first_tick = math.floor(first_s / step_s + 1e-3)
    last_tick = max(first_tick + 1, math.ceil(last_s / step_s - 1e-3))
    edges_s = np.linspace(first_tick * step_s, last_tick * step_s, COLUMNS + 1)
    groups = {
        name: [
            ChartRow(book.machine, percent(usage.utilisation), _role_outlines(own, edges_s))
            for book, usage, own in zip(books, usages[name], pieces[name], strict=True)
        ]
        for name in usages
    }
    ticks = [
        (100 * (tick - first_tick) / (last_tick - first_tick), _tick_text(tick * step_s, by_clock))
        for tick in range(first_tick, last_tick + 1)
    ]
    return Chart(groups, ticks)


def _tick_text(seconds: int, by_clock: bool) -> str:
    return f"{seconds // HOUR_S:02}:{seconds // 60 % 60:02}" if by_clock else elapsed(seconds)


def _pieces(usage: Usage) -> np.ndarray:
    """Of shape (3, pieces): starts and ends in seconds by the clock since midnight, and indices of ROLES."""
    columns = []
    for track, period in usage.parts:
        # Daylight saving moves the clock on the hour, so each hour is placed on its own.
        for start_s in np.arange(period.start_s, period.end_s, HOUR_S).tolist():
            hour = Period(start_s, min(start_s + HOUR_S, period.end_s))
            if hour.end_s > track.run.start_s and hour.start_s < track.run.end_s:
                own, starts_s, ends_s = track.between(*hour)
                shift_s = 0.0
                if track.run.has_clock:
                    wall = clock_time(start_s, track.run.zone).replace(tzinfo=None)
                    shift_s = epoch_seconds(wall) % DAY_S - start_s
                columns.append(np.array([starts_s + shift_s, ends_s + shift_s, track.role[own]]))
    return np.hstack(columns)


def _role_outlines(pieces: np.ndarray, edges_s: np.ndarray) -> dict[str, str]:
    """Each column takes the role that fills most of it. One with no audio stays blank."""
    starts_s, ends_s, roles = pieces
    filled_s = np.array(
        [
            np.diff(
                _time_since(starts_s[roles == role], edges_s) - _time_since(ends_s[roles == role], edges_s)
            )
            for role in range(len(ROLES))
        ]
    )
    is_recorded = filled_s.sum(axis=0) > 0.01 * (edges_s[1] - edges_s[0])
    paths = outlines(np.where(is_recorded, filled_s.argmax(axis=0), -1), [*ROLES, ""])
    return {role: path for role, path in paths.items() if role}


def _time_since(times_s: np.ndarray, edges_s: np.ndarray) -> np.ndarray:
    """At each edge, the sum of the seconds since each of the times that lie before it."""
    times_s = np.sort(times_s)
    counts = np.searchsorted(times_s, edges_s)
    return counts * edges_s - np.append(0, np.cumsum(times_s))[counts]
