"""Whether an activity means that the machine is working, idling or stopped."""

import re
from collections.abc import Iterable, Mapping

from sitesound.names import UNKNOWN, name_key

WORKING = "working"
IDLE = "idle"
STOPPED = "stopped"
ROLES = (WORKING, IDLE, STOPPED)

# Any of these words makes a name idle, as in "waiting for truck".
_IDLE_WORDS = {"idle", "idles", "idling", "idleing", "wait", "waits", "waiting", "standby", "tickover"}
_IDLE_NAMES = {"stand by", "standing by", "on stand by", "ticking over", "tick over", "warm up", "warming up"}
# These must be the whole name, because "off loading" and "breaking" are work.
_STOPPED_NAMES = {
    *(UNKNOWN, "off", "switched off", "turned off", "shut off", "powered off", "power off"),
    *("stop", "stopped", "shut down", "shutdown", "not running", "not working", "parked", "inactive"),
    *("background", "ambient", "ambience", "noise", "silence", "silent", "quiet"),
    *("none", "nothing", "no activity", "no work", "lunch", "lunch break"),
}
_FILLER_WORDS = {"engine", "motor", "machine", "site", "noise", "sound", "only", "is"}


def assign_roles(
    activities: Iterable[str], chosen: Mapping[str, Iterable[str]] | None = None
) -> dict[str, str]:
    """The role of each activity, and of `unknown`. `chosen` is the setting `roles`: activities by role."""
    given = {name_key(name): role for role, names in (chosen or {}).items() for name in names}
    return {name: given.get(name_key(name)) or obvious_role(name) for name in (*activities, UNKNOWN)}


def obvious_role(activity: str) -> str:
    """The role that a name suggests. Most names are of work."""
    words = re.findall(r"[^\W\d_]+", name_key(activity))
    name = " ".join([word for word in words if word not in _FILLER_WORDS] or words)
    if name in _STOPPED_NAMES:
        return STOPPED
    is_negated = words[:1] in (["not"], ["non"], ["no"])
    if name in _IDLE_NAMES or (_IDLE_WORDS.intersection(words) and not is_negated):
        return IDLE
    return WORKING
