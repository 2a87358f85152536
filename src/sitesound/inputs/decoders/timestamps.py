"""Where a player puts each decoded frame: at its timestamp, if that is to be believed."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

# Timestamps wander about the true time: by up to 1 ms in Matroska, 10 ms in Vorbis, and more on phones.
JITTER_S = 0.04
# After a bad packet something is known to be missing, so only rounding is let pass.
ROUNDING_S = 0.002
# A clock that goes further back than this was started again, as where two recordings were joined.
LONGEST_OVERLAP_S = 1.0
TAGS = (b"ID3", b"TAG", b"APETAGEX", b"LYRICS")


class Timed(NamedTuple):
    frame: Any
    stamp_s: float | None
    length_s: float
    after_damage: bool = False


def uncounted_mp3_s(packet: Any) -> float:
    """How long the unreadable frames lasted that FFmpeg hands over with this one, and does not count.

    An MP3 has no timestamps, so only their size tells: exactly at a constant bit rate, and else roughly.
    """
    if not packet.size or not packet.stream.bit_rate or bytes(packet).startswith((b"\xff", *TAGS)):
        return 0
    return max(0, packet.size * 8 / packet.stream.bit_rate - float((packet.duration or 0) * packet.time_base))


def in_runs(frames: Iterable[Timed]) -> Iterator[tuple[float, Any]]:
    """Each frame, with the time at which the unbroken run that it belongs to starts."""
    run_start_s = end_s = 0.0
    shift_s = 0.0  # From timestamps to the player's time. It grows whenever the clock starts again.
    for index, (this, following) in enumerate(pairwise(chain(frames, [None]))):
        assert this is not None
        if this.stamp_s is not None:
            jump_s = this.stamp_s + shift_s - end_s
            tolerance_s = ROUNDING_S if this.after_damage or not index else JITTER_S
            if abs(jump_s) > tolerance_s and not _is_stray(this.stamp_s, jump_s, following):
                if index and jump_s < -min(LONGEST_OVERLAP_S, end_s / 2):
                    shift_s -= jump_s
                else:
                    run_start_s = end_s = end_s + jump_s
        end_s += this.length_s
        yield run_start_s, this.frame


def _is_stray(stamp_s: float, jump_s: float, following: Timed | None) -> bool:
    """Whether one timestamp alone is wrong, which shows when the next one goes back on its jump."""
    if following is None or following.stamp_s is None:
        return abs(jump_s) > LONGEST_OVERLAP_S
    return jump_s > 0 and following.stamp_s < stamp_s
