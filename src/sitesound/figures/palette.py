"""One colour an activity, in every figure and report."""

from collections.abc import Iterable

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
