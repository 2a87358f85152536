"""The settings that describe a site: its label files, roles, clock, shifts and costs."""

from collections.abc import Mapping
from typing import Annotated

from typing_extensions import TypedDict

from sitesound.inputs.clock.shifts import parse_hours
from sitesound.inputs.clock.zones import parse_zone
from sitesound.names import name_key
from sitesound.settings.values import MAY_BE_EMPTY, Amount, Many, Name, Step, at_least, one_of


def _zone(name: str) -> str:
    parse_zone(name)
    return name


def _hours(text: str) -> str:
    parse_hours(text)
    return text


def _listed_once(groups: Mapping[str, list[str]]) -> Mapping[str, list[str]]:
    owners: dict[str, str] = {}
    for group, names in groups.items():
        for name in names:
            owner = owners.setdefault(name_key(name), group)
            if owner != group:
                raise ValueError(f"'{name}' is under both '{owner}' and '{group}'")
    return groups


def _mapped_once(classes: Mapping[str, list[str]]) -> Mapping[str, list[str]]:
    """A class also stands for its own name."""
    _listed_once({own: [own, *names] for own, names in classes.items()})
    return classes


Zone = Annotated[Name, Step(_zone)]
Hours = Annotated[str, Step(_hours)]
Activities = Annotated[dict[str, Many[Name]], Step(_mapped_once)]
Column = Annotated[str, one_of("start", "end", "duration", "label", "recording")]
LabelColumns = dict[Column, Name]
Role = Annotated[str, one_of("working", "idle", "stopped")]
Roles = Annotated[dict[Role, Many[Name]], Step(_listed_once)]


class ClockSettings(TypedDict, total=False):
    zone: Zone | None
    recorder_zone: Zone | None


class MachineRates(TypedDict, total=False):
    fuel_l_per_h: Amount
    co2_kg_per_l: Amount
    price_per_l: Amount
    cost_per_h: Amount


class IdleRates(MachineRates, total=False):
    currency: str
    machines: Annotated[dict[str, Annotated[MachineRates, MAY_BE_EMPTY]], MAY_BE_EMPTY]


class Application(TypedDict):
    """A trained model, with the files and folders that it is to label."""

    model: str
    audio: Annotated[Many[str], at_least(1)]
