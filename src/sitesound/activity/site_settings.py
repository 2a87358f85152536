"""What the user tells about a site: roles, time zones, shifts, and what idling costs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import time
from typing import NamedTuple, Self

from sitesound.inputs.clock.shifts import parse_hours
from sitesound.inputs.clock.starts import Zones
from sitesound.names import name_key
from sitesound.settings import Settings
from sitesound.settings.site import IdleRates, MachineRates


class Shift(NamedTuple):
    """It ends on the next day if it does not end later than it begins."""

    name: str
    begins: time
    ends: time


@dataclass(frozen=True)
class SiteSettings:
    """The defaults here are those of config.yaml, so that `predict` need not read it."""

    roles: Mapping[str, list[str]] = field(default_factory=dict)
    zones: Zones = field(default_factory=Zones)
    shifts: tuple[Shift, ...] = ()
    idle_rates: IdleRates = field(default_factory=IdleRates)

    @classmethod
    def of(cls, settings: Settings) -> Self:
        shifts = tuple(Shift(name, *parse_hours(hours)) for name, hours in settings["shifts"].items())
        return cls(settings["roles"], Zones.named(settings["clock"]), shifts, settings["idle_rates"])

    def rates(self, machine: str) -> MachineRates:
        """A machine's own rates, over those for all."""
        own = {name_key(name): rates for name, rates in self.idle_rates.get("machines", {}).items()}
        common: MachineRates = self.idle_rates
        return common | own.get(name_key(machine), {})

    def idle_costs(self, machine: str, idle_s: float) -> dict[str, float]:
        """Those of fuel_l, co2_kg and cost that the given rates decide."""
        rates = self.rates(machine)
        hours = idle_s / 3600
        costs = {}
        if "fuel_l_per_h" in rates:
            costs["fuel_l"] = hours * rates["fuel_l_per_h"]
            if "co2_kg_per_l" in rates:
                costs["co2_kg"] = costs["fuel_l"] * rates["co2_kg_per_l"]
            if "price_per_l" in rates:
                costs["cost"] = costs["fuel_l"] * rates["price_per_l"]
        if "cost_per_h" in rates:
            costs["cost"] = costs.get("cost", 0) + hours * rates["cost_per_h"]
        return costs

    def unused_names(self, activities: Mapping[str, list[str]]) -> list[str]:
        """Notes on names that the model lacks, given each machine's activities. They may be slips."""
        known = {name_key(name) for names in activities.values() for name in names}
        notes = [
            f"roles.{role}: the model has no activity '{name}'"
            for role, names in self.roles.items()
            for name in names
            if name_key(name) not in known
        ]
        return notes + [
            f"idle_rates.machines: the model has no machine '{name}'"
            for name in self.idle_rates.get("machines", {})
            if name_key(name) not in map(name_key, activities)
        ]
