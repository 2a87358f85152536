"""A recording's start: from its metadata, else its name, else the user. Never from a modification time."""

from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import NamedTuple, Self

from sitesound.errors import InputError
from sitesound.inputs.clock.names import name_stamp
from sitesound.inputs.clock.stamp import Stamp
from sitesound.inputs.clock.tags import tag_stamp
from sitesound.inputs.clock.zones import parse_zone
from sitesound.settings.site import ClockSettings

SHEET = "the sheet"
OPTION = "--start"


def own_stamp(path: Path) -> Stamp | None:
    return tag_stamp(path) or name_stamp(path.stem)


class Start(NamedTuple):
    """A moment, and the zone that it is shown in. With no zone, `epoch_s` reads the clock as UTC."""

    epoch_s: float
    zone: tzinfo | None

    def after(self, seconds: float) -> datetime:
        return clock_time(self.epoch_s + seconds, self.zone)


def clock_time(epoch_s: float, zone: tzinfo | None) -> datetime:
    time = datetime.fromtimestamp(round(epoch_s, 3), zone or UTC)
    return time if zone else time.replace(tzinfo=None)


def epoch_seconds(time: datetime) -> float:
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()


def iso_text(time: datetime) -> str:
    """To the second. Rows that differ in precision would stop spreadsheets and pandas from reading them."""
    return time.isoformat(timespec="seconds")


@dataclass(frozen=True)
class Zones:
    """The site's zone, and that of recorders' clocks which state none."""

    site: tzinfo | None = None
    recorder: tzinfo | None = None

    @classmethod
    def named(cls, clock: ClockSettings) -> Self:
        """From the setting `clock`."""
        names = (clock.get("zone"), clock.get("recorder_zone"))
        try:
            return cls(*(parse_zone(name) if name else None for name in names))
        except ValueError as error:
            raise InputError(str(error)) from None

    def zoned(self, stamp: Stamp) -> datetime:
        if stamp.time.tzinfo:
            return stamp.time
        is_typed = stamp.source in (SHEET, OPTION)  # People write the site's time.
        zone = (self.site or self.recorder) if is_typed else (self.recorder or self.site)
        return stamp.time.replace(tzinfo=zone)

    def start(self, stamp: Stamp) -> Start:
        time = self.zoned(stamp)
        return Start(epoch_seconds(time), self.site or time.tzinfo)
