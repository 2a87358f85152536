"""Figures as a site manager reads them."""

from datetime import date, datetime

NONE = "\u2013"
_SPACE = "\u00a0"  # A number stays on one line with its unit.


def length(seconds: float) -> str:
    if seconds < 9.95:
        return f"{round(seconds, 1):g}{_SPACE}s"
    if seconds < 119.5:
        return f"{seconds:.0f}{_SPACE}s"
    if seconds < 599.5:
        minutes, rest = divmod(round(seconds), 60)
        return _SPACE.join([str(minutes), "min", *([str(rest), "s"] if rest else [])])
    hours, minutes = divmod(round(seconds / 60), 60)
    return _SPACE.join([*([f"{hours:,}", "h"] if hours else []), *([str(minutes), "min"] if minutes else [])])


def elapsed(seconds: float) -> str:
    whole = round(seconds)
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"


def time_of_day(time: datetime | None) -> str:
    return f"{time:%H:%M}" if time else NONE


def day_name(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}".replace(" ", _SPACE)


def percent(share: float) -> str:
    return f"{share:.0%}"


def amount(value: float, unit: str) -> str:
    digits = f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"
    return f"{digits}{_SPACE}{unit}".strip(_SPACE)


def costs(idle_costs: dict[str, float], currency: str) -> dict[str, str]:
    """By the headings that the report gives them."""
    texts = {}
    if "fuel_l" in idle_costs:
        texts["Idle fuel"] = amount(idle_costs["fuel_l"], "L")
    if "co2_kg" in idle_costs:
        texts["Idle CO\u2082"] = amount(idle_costs["co2_kg"], "kg")
    if "cost" in idle_costs:
        texts["Idle cost"] = f"{idle_costs['cost']:,.2f} {currency}".strip()
    return texts
