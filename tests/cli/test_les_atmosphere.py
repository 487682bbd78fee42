"""Rotation, winds by the compass, canopies, and surfaces that change with time."""

import numpy as np
import pytest

LEAN = {"pictures": False, "paraview": False}
INVISCID = {"viscosity": 0, "subgrid": "none"}
BOX = {"cells": [4, 4, 4], "size": [400, 400, 400]}


def case(physics, mesh=BOX, **rest):
    return {"solver": "les", "mesh": mesh, "physics": physics, "output": LEAN} | rest


def run(starflux, case, *options, **how):
    return starflux.run(case, "--workers=1", *options, **how)


def error(result, *names):
    return max(result.summary["errors"][name]["max"] for name in names)


def test_ekman_spiral_is_reached_at_second_order(starflux):
    """From the geostrophic wind; the top moves with the spiral, whose depth is 1."""
    u, v = "1 - exp(-z) * cos(z)", "exp(-z) * sin(z)"
    ekman = case(
        {"viscosity": 0.5, "subgrid": "none", "coriolis": 1, "geostrophic": {"u": 1}},
        boundaries={"zmin": "wall", "zmax": {"type": "wall", "u": u, "v": v}},
        initial={"u": 1},
        exact={"u": u, "v": v},
        time={"end": 60},
    )
    coarse, fine = (
        error(run(starflux, ekman | {"mesh": {"cells": [1, 1, n], "size": [1, 1, 5]}}), "u", "v")
        for n in (32, 64)
    )
    assert fine < 2e-3
    assert coarse / fine > 3.5


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("latitude", [50, -50])
def test_inertial_oscillation(starflux, latitude, precision):
    f = 2 * 7.292115e-5 * float(np.sin(np.radians(latitude)))
    swing = case(
        INVISCID | {"latitude": latitude, "geostrophic": {"speed": 2, "direction": 180}},
        {"cells": [4, 4, 4], "size": [4e5, 4e5, 400]},
        precision=precision,
        initial={"u": 1, "v": 2},
        exact={"u": f"cos({f}*t)", "v": f"2 - sin({f}*t)"},
        time={"end": 1.125 * 2 * np.pi / abs(f)},
    )
    assert error(run(starflux, swing), "u", "v") < 2e-3


def test_wind_blows_from_its_direction(starflux):
    wind = case(
        INVISCID,
        constants={"top": 4},
        initial={"speed": "top * h/Lz", "direction": 210},
        exact={"u": "top * h/Lz / 2", "v": "top * h/Lz * sqrt(3)/2"},
        time={"steps": 1},
    )
    assert error(run(starflux, wind), "u", "v") < 1e-12


@pytest.mark.parametrize(("time", "tolerance"), [({"step": 0.005}, 1e-4), ({}, 5e-3)])
def test_canopy_drag_decays_as_its_formula(starflux, time, tolerance):
    """Its drag, not the flow through these wide cells, must bound the adaptive step."""
    decay = "(1 + 0.3 * 0.5 * (h < 200) * 5 * t)"
    forest = case(
        INVISCID | {"canopy": {"density": "0.5 * (h < 200)", "drag": 0.3}},
        initial={"u": 3, "v": 4},
        exact={"u": f"3 / {decay}", "v": f"4 / {decay}"},
        time={"end": 10} | time,
    )
    assert error(run(starflux, forest), "u", "v") < tolerance


@pytest.mark.parametrize("source", ["0.1", "0.1 + 0*t"])
def test_sources_add_to_the_forces(starflux, source):
    balanced = case(
        INVISCID | {"coriolis": 0.1, "source": {"v": source}},
        initial={"u": 1},
        exact={"u": 1, "v": 0},
        time={"steps": 30},
    )
    assert error(run(starflux, balanced), "u", "v") < 1e-12


def test_surface_heat_flux_varies_in_time(starflux):
    morning = case(
        {"gravity": 0},
        boundaries={"zmin": {"type": "rough", "z0": 0.1, "heat_flux": "0.2 * sin(pi*t/100)"}},
        initial={"u": 1},
        time={"end": 100, "step": 0.5},
    )
    warming = run(starflux, morning).diagnostics["theta"] - 300
    assert warming == pytest.approx(0.2 * 200 / np.pi / 400, rel=1e-3)


def test_surface_temperature_varies_in_time(starflux):
    wave = "300 + exp(-z) * cos(t - z)"
    days = case(
        {"gravity": 0, "subgrid": "none", "viscosity": 0.5, "prandtl": 1},
        {"cells": [1, 1, 100], "size": [1, 1, 8]},
        boundaries={"z": {"type": "wall", "theta": wave}},
        initial={"theta": wave},
        exact={"theta": wave},
        time={"end": 8, "step": 0.02},
    )
    assert error(run(starflux, days), "theta") < 2e-3


WOODED_HILL = case(
    {
        "coriolis": 0.01,
        "geostrophic": {"speed": 4, "direction": 250},
        "canopy": {"density": "(h < 30) * (x < 100) * (1.5 + noise)"},
        "source": {"w": "0.01 * sin(y/20)"},
    },
    {"cells": [16, 12, 8], "size": [320, 240, 160], "terrain": "15 * sin(2*pi*x/Lx)"},
    tolerance=1e-12,
    boundaries={"zmin": {"type": "rough", "z0": 0.1}},
    initial={"speed": "4 + noise", "direction": 250},
    time={"steps": 30},
)


def test_layouts_agree_and_restarts_repeat(starflux):
    whole = run(starflux, WOODED_HILL)
    cut = run(starflux, WOODED_HILL, "--tiles=6", ranks=3)
    assert abs(cut.fields.u.values - whole.fields.u.values).max() < 1e-9
    half = run(starflux, WOODED_HILL, keys={"time.steps": 17})
    resumed = run(starflux, WOODED_HILL, "--restart", folder=half.folder)
    assert resumed.state_hash == whole.state_hash


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"physics.geostrophic.u": 5}, "physics.geostrophic"),
        ({"physics.coriolis": 1, "physics.geostrophic.speed": 5}, "direction"),
        ({"initial.direction": 5}, "speed"),
        ({"physics.canopy.drag": 0.2}, "density"),
        ({"physics.canopy.density": "100 - h"}, "physics.canopy.density"),
        ({"physics.canopy.density": 1, "initial.u": 5, "time.step": 1}, "time.step"),
    ],
)
def test_bad_input_is_refused(starflux, keys, named):
    result = run(starflux, case({}, time={"steps": 1}), keys=keys, status=2)
    assert named in result.error
    assert not result.folder.exists()
