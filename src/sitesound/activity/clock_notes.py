"""What the user should know about how files were placed on the clock."""

from collections import Counter
from collections.abc import Sequence
from datetime import tzinfo

from sitesound.activity.runs import Layout
from sitesound.activity.store import Labelled
from sitesound.inputs.clock.starts import Zones
from sitesound.inputs.clock.zones import is_unclear
from sitesound.inputs.rows import listing


def clock_notes(files: Sequence[Labelled], layout: Layout, zones: Zones) -> list[str]:
    """Warnings, for the console and the top of the report."""
    notes = []
    if layout.overlapped:
        hidden_s = sum(seconds for _, seconds in layout.overlapped)
        names = listing((_name(file) for file, _ in layout.overlapped), most=3)
        notes.append(
            f"recordings overlap for {hidden_s / 60:.1f} min, which the days and hours count once, from the "
            f"recorder that began first; they leave out that time in {names}"
        )
    undated = [_name(file) for file in files if not file.clip.stamp]
    if 0 < len(undated) < len(files):
        notes.append(
            f"no start time is known for {listing(undated, most=3)}, so the days leave that audio out"
        )
    unclear = [_name(file) for file in files if file.clip.stamp and is_unclear(zones.zoned(file.clip.stamp))]
    if unclear:
        notes.append(
            f"a change of daylight saving skips or repeats the start time of {listing(unclear, most=3)}; "
            "if the recorder's clock did not change, set clock.recorder_zone to its offset, such as UTC+1"
        )
    if len(shown := _zone_names(files, zones)) > 1:
        notes.append(f"the files are in different time zones ({listing(shown)}); give the site's with --zone")
    return notes


def clock_statement(files: Sequence[Labelled], zones: Zones) -> str:
    """Where the start times came from, and the zone that they are shown in."""
    stamps = [file.clip.stamp for file in files if file.clip.stamp]
    if not stamps:
        return "No start time is known, so times count from the start of each recording; --start gives one."
    counts = Counter(stamp.source for stamp in stamps)
    sources = ", ".join(f"{source} ({count:,} file{'s' * (count > 1)})" for source, count in counts.items())
    statement = f"Start times come from {sources}. Time zone: {', '.join(_zone_names(files, zones))}."
    if zones.site and any(not stamp.time.tzinfo for stamp in stamps):
        statement += f" Clocks that state no zone are taken to be in {zones.recorder or zones.site}."
    if not zones.site and any(stamp.time.tzinfo for stamp in stamps):
        statement += " If that is not the site's zone, --zone converts the times."
    return statement


def _zone_names(files: Sequence[Labelled], zones: Zones) -> list[str]:
    shown = (zones.start(file.clip.stamp).zone for file in files if file.clip.stamp)
    return list(dict.fromkeys(map(_zone_name, shown)))


def _zone_name(zone: tzinfo | None) -> str:
    return str(zone) if zone else "that of the recorder's clock"


def _name(file: Labelled) -> str:
    return next(iter(file.stems.values()))
