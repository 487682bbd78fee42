"""The adaptive step of a fluid that starts from rest, however far off the end is."""

import numpy as np
import pytest

CELL = 1 / 16
BOX = {
    "solver": "les",
    "mesh": {"cells": [16, 1, 16], "size": [1, 1, 1]},
    "physics": {"viscosity": 1e-4, "subgrid": "none", "gravity": 300},
    "boundaries": {"x": "wall", "z": "wall"},
    "time": {"end": 100},
    "output": {"fields": False, "series": {"every": 1}},
}
SWIRL = "0.1 * sin(pi*x) * cos(pi*z)"
LID = {"type": "wall", "u": "min(t/3, 1)"}
DRIVES = {
    "warm side": {"boundaries.xmin": {"type": "wall", "theta": 310}},
    "force": {"physics.source.u": SWIRL},
    "late force": {"physics.source.u": f"(t > 30) * {SWIRL}"},
    "heating": {"physics.source.theta": "0.01 * cos(pi*x)"},
    "starting lid": {"boundaries.zmax": LID},
}


@pytest.mark.parametrize("drive", DRIVES)
def test_no_step_outruns_the_flow_that_it_starts(starflux, drive):
    series = starflux.run(BOX, keys=DRIVES[drive]).series
    cells_crossed = np.diff(series.time) * series.largest_speed.values[1:] / CELL
    assert 0.1 < cells_crossed.max() < 2


def test_a_drive_that_varies_restarts_bit_identically(starflux):
    keys = {"boundaries.zmax": LID, "physics.source.u": f"t * {SWIRL}"}
    straight = starflux.run(BOX, keys=keys | {"time.steps": 40})
    first = starflux.run(BOX, keys=keys | {"time.steps": 15})
    second = starflux.run(BOX, "--restart", keys=keys | {"time.steps": 40}, folder=first.folder)
    assert second.state_hash == straight.state_hash
