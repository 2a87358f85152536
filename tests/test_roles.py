"""Roles, and the work cycles that follow from them."""

import pytest

from sitesound.activity.cycles import work_cycles
from sitesound.activity.roles import assign_roles, obvious_role

ROLES = assign_roles(["dig", "swing", "idle"])


@pytest.mark.parametrize(
    ("role", "names"),
    [
        ("idle", ["Idle", "engine_idling", "Waiting for truck", "stand-by", "idle 2"]),
        ("stopped", ["OFF", "engine off", "Background noise", "noise", "stopped.", "unknown"]),
        ("working", ["dig", "off-loading", "hauling off", "breaking", "non-idle", "engine", "挖掘", "1"]),
    ],
)
def test_names_get_the_obvious_role(role, names):
    assert {name: obvious_role(name) for name in names} == dict.fromkeys(names, role)


def test_the_config_sets_any_role():
    chosen = {"idle": ["leerlauf", "Unknown"], "working": ["waiting"]}
    roles = assign_roles(["Leerlauf", "waiting", "off"], chosen)
    assert roles == {"Leerlauf": "idle", "waiting": "working", "off": "stopped", "unknown": "idle"}


def test_a_cycle_runs_from_start_to_start_and_never_across_a_spell():
    spans = [(0, 13, "dig"), (13, 28, "swing"), (28, 41, "dig"), (41, 100, "idle")]
    spans += [(100, 113, "dig"), (113, 128, "swing"), (200, 213, "dig")]
    assert work_cycles(spans, ROLES) == [(0, 28, "dig")]


def test_a_hesitation_neither_ends_a_cycle_nor_starts_one():
    spans = [(0, 5, "dig"), (5, 7, "idle"), (7, 13, "dig"), (14, 26, "swing"), (28, 41, "dig")]
    assert work_cycles(spans, ROLES) == [(0, 28, "dig")]


def test_each_event_is_a_cycle():
    blows = [(0, 1, "dig", 0.9), (1, 2, "dig", 0.9), (2, 3, "dig", 0.9)]
    assert work_cycles(blows, ROLES, events=True) == [(0, 1, "dig"), (1, 2, "dig"), (2, 3, "dig")]
