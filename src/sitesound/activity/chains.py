"""Which files follow one another from one recorder."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from sitesound.activity.survey import Clip
from sitesound.inputs.clock.names import without_time
from sitesound.inputs.clock.starts import Start, Zones

# Two stamps that are each rounded to a second, and a recorder's moment between files.
JOIN_S = 2.0
DRIFT = 2e-4  # Between a recorder's clock and its sample rate. Cheap crystals are within half of this.


class Placed(NamedTuple):
    clip: Clip
    start: Start

    @property
    def end_s(self) -> float:
        return self.start.epoch_s + self.clip.duration_s

    @property
    def slack_s(self) -> float:
        """How far from its end the next file may begin."""
        return min(JOIN_S, self.clip.duration_s / 2) + DRIFT * self.clip.duration_s


Chain = list[Placed]


def chains(clips: Iterable[Clip], zones: Zones) -> list[Chain]:
    """The files that have a clock, as unbroken recordings in the order of their starts."""
    linked = [[Placed(clip, zones.start(clip.stamp))] for clip in clips if clip.stamp]
    # The surest links are made first, so that two recorders in step do not swap files.
    for recorder in (_same_name_and_folder, _same_folder, _same_name, _same_kind):
        linked = _linked(linked, recorder)
    return linked


def _same_kind(placed: Placed) -> Hashable:
    """Digits are dropped from the name, because they may only count the files."""
    stamp = placed.clip.stamp
    name = re.sub(r"\d", "", without_time(placed.clip.path.stem))
    return stamp and stamp.recorder, placed.start.zone is None, name


def _same_name(placed: Placed) -> Hashable:
    return _same_kind(placed), without_time(placed.clip.path.stem)


def _same_folder(placed: Placed) -> Hashable:
    return _same_kind(placed), placed.clip.path.parent


def _same_name_and_folder(placed: Placed) -> Hashable:
    return _same_name(placed), placed.clip.path.parent


def _linked(pieces: list[Chain], recorder: Callable[[Placed], Hashable]) -> list[Chain]:
    linked = []
    open_chains: dict[Hashable, list[Chain]] = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: (piece[0].start.epoch_s, piece[0].clip.path)):
        start_s = piece[0].start.epoch_s
        waiting = open_chains[recorder(piece[0])]
        waiting[:] = [chain for chain in waiting if start_s <= chain[-1].end_s + chain[-1].slack_s]
        ending = [chain for chain in waiting if start_s >= chain[-1].end_s - chain[-1].slack_s]
        if ending:
            min(ending, key=lambda chain: abs(chain[-1].end_s - start_s)).extend(piece)
        else:
            linked.append(piece)
            waiting.append(piece)
    return linked
