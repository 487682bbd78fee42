"""A roughness length per column."""

import math

import pytest

GRID = "ncols 8\nnrows 4\nxllcorner 0\nyllcorner 0\ncellsize 50\n"


def case(starflux, west, east, zmin="rough"):
    """Flat ground whose halves have these roughness lengths, under a uniform wind of 5 m/s."""
    (starflux.home / "flat.asc").write_text(GRID + "7 " * 32)
    (starflux.home / "z0.asc").write_text(GRID + (f"{west} " * 4 + f"{east} " * 4 + "\n") * 4)
    terrain = {"file": "flat.asc", "roughness": "z0.asc", "crs": "local", "edges": "keep"}
    return {
        "solver": "les",
        "mesh": {"cells": [8, 4, 5], "top": 100, "terrain": terrain},
        "boundaries": {"xmin": {"type": "inflow", "u": 5}, "xmax": "outflow", "zmin": zmin},
        "initial": {"u": 5},
        "time": {"steps": 1, "step": 1e-6},
        "output": {"pictures": False, "paraview": False},
    }


def run(starflux, flow, *options, status=0):
    result = starflux.run(flow, "--workers", 1, *options, status=None)
    if result.status and "GDAL" in result.error:
        pytest.skip("the build has no GDAL")
    assert result.status == status, result.stderr
    return result


@pytest.mark.parametrize("tiles", [1, 4])
def test_each_column_has_its_own_stress(starflux, tiles):
    flow = case(starflux, 0.001, 0.5) | {"preconditioner": "multigrid"}
    expected = sum(0.4 * 5 / math.log(10 / z0) for z0 in (0.001, 0.5)) / 2
    friction = run(starflux, flow, "--tiles", tiles).diagnostics["friction_velocity"]
    assert friction == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("east", "zmin", "words"),
    [
        (12, "rough", "not below the first cell centre"),
        (0.5, "slip", "needs `boundaries.zmin: rough`"),
        (0.5, {"type": "rough", "z0": 0.1}, "without a z0"),
    ],
)
def test_a_map_that_cannot_be_used_is_refused(starflux, east, zmin, words):
    assert words in run(starflux, case(starflux, 0.1, east, zmin), status=2).error
