"""Meshes of a few large macrocells, which are cut into blocks for the workers."""

import netCDF4
import numpy as np
import pytest
from layouts import figures
from transport_cases import QUIET, box, write_tumbled_cube

FLOW = {"u": "0.3*sin(2*pi*y) + 0.01*noise", "v": "0.2*cos(2*pi*x)"}
WAVE = {"pulse": "sin(7*t)", "direction": [0, 1], "polarisation": [1, 0, 1]}
# The macrocells, their subcells, and the rest of the case.
CASES = {
    "transport": (
        [1, 1, 1],
        [12, 15, 14],
        {
            "solver": "transport",
            "physics": {"velocity": [1, -0.5, 0.3]},
            "boundaries": {"z": "periodic", "all": {"type": "inflow", "f": "y + noise"}},
            "initial": {"f": "x*y + z + noise"},
        },
    ),
    "kinetic": (
        [1, 1],
        [64, 60],
        {
            "solver": "kinetic",
            "physics": {"model": "navier-stokes", "viscosity": 0.01, "sound_speed": 5},
            "boundaries": {"x": "periodic", "ymin": {"type": "inflow", "v": "0.1*noise"}},
            "initial": FLOW,
        },
    ),
    "vlasov": (
        [1, 1],
        [512, 4],
        {
            "solver": "kinetic",
            "physics": {"model": "vlasov", "velocities": {"count": 8, "limit": 4}, "poisson": True},
            "boundaries": {"all": "periodic"},
            "initial": {"f": "(1 + 0.1*cos(2*pi*x) + 0.01*noise) * exp(-vx^2/2)"},
        },
    ),
    "maxwell": (
        [1, 2],
        [64, 60],
        {
            "solver": "maxwell",
            "physics": {"incident": WAVE},
            "boundaries": {"x": "periodic", "ymax": {"type": "pml", "thickness": 0.5}},
            "initial": {"ez": "noise"},
            "output": QUIET | {"probes": {"a": [0.7, 0.31]}},
        },
    ),
}


def stored_arrays(result, name):
    """Of those with a record for each time, the last."""
    with netCDF4.Dataset(result.folder / name) as file:
        return {
            key: array[-1] if "time" in array.dimensions else array[:]
            for key, array in file.variables.items()
            if key != "history"
        }


@pytest.mark.parametrize("name", CASES)
def test_large_macrocells_give_the_files_of_as_many_small_ones(starflux, name):
    """Stacked along the last axis, both have their nodes in the same order."""
    macrocells, subcells, keys = CASES[name]
    keys = {"time": {"step": 1e-4, "steps": 4}, "output": QUIET} | keys
    large = keys | {"mesh": {"box": box(*macrocells), "subcells": subcells}}
    small = keys | {"mesh": {"box": box(*map(int, np.multiply(macrocells, subcells)))}}
    expected = starflux.run(small, "--workers", 1)
    first = starflux.run(large, "--workers", 1, "--tiles", 1, keys={"time.steps": 2})
    found = starflux.run(large, "--restart", "--tiles", 64, folder=first.folder, ranks=2)
    assert found.summary["tiles"] > np.prod(macrocells)
    for file in "fields.nc", "series.nc", "checkpoint.nc":
        ours, theirs = stored_arrays(found, file), stored_arrays(expected, file)
        assert ours.keys() == theirs.keys()
        for key, values in theirs.items():
            np.testing.assert_allclose(ours[key], values, atol=1e-9, err_msg=key)


def test_blocks_meet_however_their_macrocells_are_turned(starflux, tmp_path):
    def run(seed):
        problem = {
            "solver": "maxwell",
            "mesh": {"file": write_tumbled_cube(tmp_path / "cube.msh", seed, 2), "subcells": 14},
            "initial": {"ez": "sin(9*x + 7*y + 5*z)"},
            "exact": {"hx": "x*y + z"},
            "time": {"step": 1e-3, "steps": 1},
            "output": {"fields": False},
            "checkpoint": False,
        }
        result = starflux.run(problem, "--workers", 1, "--tiles", 20)
        assert result.summary["tiles"] == 20
        return figures(result)

    assert run(seed=5) == pytest.approx(run(seed=0), rel=1e-10)
