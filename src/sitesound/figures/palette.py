"""One colour an activity, in every figure, and one a role in the activity report."""

from collections.abc import Iterable, Mapping

from sitesound.names import UNKNOWN, name_key

# Okabe and Ito's colour-blind-safe palette, then three of Paul Tol's muted colours.
COLOURS = (
    "#D55E00",
    "#0072B2",
    "#009E73",
    "#E69F00",
    "#CC79A7",
    "#56B4E9",
    "#F0E442",
    "#332288",
    "#882255",
    "#999933",
)
GREY = "#BBBBBB"
# These differ in lightness too, so that they stay apart in a grey print.
ROLE_COLOURS = {"working": "#0B4F86", "idle": "#F0A21B", "stopped": "#CDD2D7"}


def activity_colours(activities: Iterable[str]) -> dict[str, str]:
    names = sorted(set(activities) - {"", UNKNOWN}, key=name_key)
    return {name: COLOURS[index % len(COLOURS)] for index, name in enumerate(names)} | {UNKNOWN: GREY}


def colours_by_role(roles: Mapping[str, str]) -> dict[str, str]:
    """For activities beside a chart of roles, where amber must mean idling and grey a stop."""
    cool = ("#0072B2", "#009E73", "#CC79A7", "#56B4E9", "#332288", "#882255", "#999933")
    work = sorted((name for name, role in roles.items() if role == "working"), key=name_key)
    colours = {name: cool[index % len(cool)] for index, name in enumerate(work)}
    colours |= {name: ROLE_COLOURS[role] for name, role in roles.items() if role != "working"}
    return colours | {UNKNOWN: "#8A9096"}
