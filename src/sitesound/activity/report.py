"""report.html: one page that needs no script, network or other file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from sitesound.activity.outputs import Labelled
from sitesound.activity.statistics import HOUR_S, N_DOUBTS, Hour, hours, least_certain, totals, unsure_warning
from sitesound.figures.palette import activity_colours
from sitesound.files import write_text
from sitesound.methods import METHODS
from sitesound.models.model import Model
from sitesound.models.timeline import Span

TICKS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600)


def _clock(seconds: float) -> str:
    whole = round(seconds)
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"


def _length(seconds: float) -> str:
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _strip(hour: Hour, spans: Sequence[Span], picture: str, width_s: float) -> dict[str, Any]:
    """One hour's picture, its ticks, and for each label an SVG path in seconds from the hour's start."""
    outlines: dict[str, str] = {}
    for start, end, label, _ in spans:
        if start < hour.end and end > hour.start:
            left, right = max(start, hour.start) - hour.start, min(end, hour.end) - hour.start
            outlines[label] = outlines.get(label, "") + f"M{left:g} 0H{right:g}V1H{left:g}z"
    step, length_s = next(step for step in TICKS_S if width_s / step <= 7), hour.end - hour.start
    times = [step * index for index in range(int(length_s / step - 0.3) + 1)]
    ticks = [(100 * at / length_s, _clock(hour.start + at) if step >= 1 else f"{at:.1f} s") for at in times]
    return {
        "picture": picture,
        "outlines": outlines,
        "ticks": ticks,
        "length_s": length_s,
        "width": 100 * min(1, length_s / width_s),
    }


def write_report(
    path: Path,
    model: Model,
    labelled: Mapping[str, Labelled],
    problems: Sequence[str],
    notes: Sequence[str],
) -> None:
    recordings, doubts = [], []
    for stem, result in labelled.items():
        timeline = result.timeline
        spans, own_hours, width_s = timeline.spans(), hours(timeline), min(HOUR_S, timeline.duration_s)
        strips = [
            _strip(hour, spans, picture, width_s)
            for hour, picture in zip(own_hours, result.pictures, strict=True)
        ]
        recordings.append(
            {"name": stem, "duration_s": timeline.duration_s, "hours": own_hours, "strips": strips}
        )
        doubts += [(stem, span) for span in least_certain(timeline)]
    timelines = [result.timeline for result in labelled.values()]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"clock": _clock, "length_of_time": _length, "percent": "{:.1%}".format}
    page = environment.get_template("report.html.jinja").render(
        model=model,
        method=METHODS[model.method].title,
        colours=activity_colours(model.classes),
        totals=totals(timelines),
        at_onsets=timelines[0].at_onsets,
        recordings=recordings,
        doubts=sorted(doubts, key=lambda doubt: doubt[1].confidence)[:N_DOUBTS],
        problems=problems,
        caveats=[
            text
            for stem, result in labelled.items()
            for text in (result.caveat, unsure_warning(stem, result.timeline))
            if text
        ],
        notes=[*notes, *(note for result in labelled.values() for note in result.notes)],
    )
    write_text(path, page)
