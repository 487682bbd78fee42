"""The near-wall stress: its formula, and the log law that it is there for."""

import numpy as np
import pytest
from conftest import ROOT

LEAN = {"output.pictures": False, "output.paraview": False, "checkpoint": False}
KARMAN, Z0, WIND, SHEAR, STEP = 0.4, 0.1, 5, 0.025, 1e-4
WIDTH, THICKNESS, LEVELS = 40, 20, 32
TOP = THICKNESS * LEVELS
ROUGH = {"type": "rough", "z0": Z0}
FACES = THICKNESS * np.arange(1, LEVELS)[:, None]  # the inner ones


def run(starflux, case, keys=None):
    return starflux.run(case, "--device=cpu", "--workers=1", keys=LEAN | (keys or {}))


def added_stress(starflux, boundaries, keys=None, distance="h"):
    """On the inner faces of a sheared wind along y, by which one short step differs with it.

    Returns what each column's momentum felt, what the profiles report, and the run.
    """
    case = {
        "solver": "les",
        "mesh": {"cells": [12, 2, LEVELS], "size": [12 * WIDTH, 2 * WIDTH, TOP]},
        "boundaries": boundaries,
        "initial": {"v": f"{WIND} + {SHEAR} * {distance}"},
        "time": {"steps": 1, "step": STEP},
    }
    keys = keys or {}
    on, off = (run(starflux, case, keys | more) for more in ({}, {"physics.near_wall_reach": 0}))
    gain = (on.fields.v - off.fields.v).values[-1, :, 0] / STEP * THICKNESS
    assert gain.sum(axis=0) == pytest.approx(0, abs=1e-5)
    profiles, plain = (result.dataset("profiles.nc").isel(time=0) for result in (on, off))
    reported = (plain.v_flux_subgrid - profiles.v_flux_subgrid).values[1:-1]
    return np.cumsum(gain, axis=0)[:-1], reported, on


def neutral_friction(stretch=1, area=1):
    centre = stretch * THICKNESS / 2
    return KARMAN * (WIND + SHEAR * centre) / np.log(centre / area / Z0)


def expected_stress(friction, stretch=1, area=1, reach=5 * WIDTH):
    length = 0.18 * np.cbrt(WIDTH * WIDTH * THICKNESS)
    unmixed = 1 - 1 / (1 + (KARMAN * FACES / length) ** 2)
    unresolved = np.maximum(1 - stretch / area * FACES / reach, 0) ** 2
    sheared = np.minimum(1, SHEAR * stretch * FACES * KARMAN / friction)
    return area * friction**2 * unmixed * unresolved * sheared


@pytest.mark.parametrize(("end", "distance"), [("zmin", "z"), ("zmax", "(Lz - z)")])
def test_the_cells_feel_the_stress_that_the_profiles_report(starflux, end, distance):
    felt, reported, _ = added_stress(starflux, {end: ROUGH}, distance=distance)
    expected = expected_stress(neutral_friction())[:, 0]
    expected = expected if end == "zmin" else -expected[::-1]
    assert reported == pytest.approx(expected, abs=1e-7)
    assert felt[:, 0] == pytest.approx(expected, abs=1e-5)


def test_over_a_ridge_it_reaches_along_the_normal(starflux):
    height = 40 * np.sin(2 * np.pi * (np.arange(12) + 0.5) / 12)
    stretch = 1 - (height - height.min()) / TOP
    area = np.hypot(1, (np.roll(height, -1) - np.roll(height, 1)) / (2 * WIDTH))
    felt, _, _ = added_stress(starflux, {"zmin": ROUGH}, {"mesh.terrain": "40 * sin(2*pi*x/Lx)"})
    expected = expected_stress(neutral_friction(stretch, area), stretch, area)
    assert stretch * felt == pytest.approx(expected, abs=1e-5)


def test_stable_air_shortens_its_reach(starflux):
    ground = {"zmin": ROUGH | {"theta": 299.5}}
    _, reported, result = added_stress(starflux, ground, {"initial.theta": 300})
    start = result.dataset("profiles.nc").isel(time=0)
    friction = float(-start.v_flux_subgrid[0]) ** 0.5
    obukhov = -(friction**3) / (KARMAN * 9.81 / 300 * float(start.theta_flux_subgrid[0]))
    reach = 1 / (1 / (5 * WIDTH) + 4.8 / obukhov)
    assert 1.5 * THICKNESS < reach < 2 * WIDTH
    assert reported == pytest.approx(expected_stress(friction, reach=reach)[:, 0], abs=1e-5)


def test_a_direct_simulation_has_none(starflux):
    felt, reported, _ = added_stress(starflux, {"zmin": ROUGH}, {"physics.subgrid": "none"})
    assert not felt.any() and not reported.any()


@pytest.mark.parametrize("levels", [{}, {"mesh.first_cell": 10}], ids=["even", "stretched"])
def test_a_neutral_layer_follows_the_log_law(starflux, levels):
    """The benchmark's cells in an eighth of its box, up to the same 100 m."""
    keys = {"constants.depth": 500, "mesh.cells": [32, 24, 24], "time.end": 12000, **levels}
    profiles = run(starflux, ROOT / "bench" / "neutral-layer.yaml", keys).dataset("profiles.nc")
    mean = profiles.isel(time=slice(profiles.time.size // 2, None)).mean("time")
    friction = float(-mean.u_flux_subgrid[0]) ** 0.5
    wind = mean.u.sel(z=slice(0, 100))
    assert wind.values == pytest.approx(friction / KARMAN * np.log(wind.z.values / Z0), rel=0.1)


def test_the_step_respects_the_drag_of_a_steep_slope_on_thin_cells(starflux):
    """Advection alone would allow twice the step at which that drag grows."""
    keys = {
        "constants.depth": 500,
        "mesh.cells": [32, 4, 24],
        "mesh.first_cell": 1,
        "mesh.terrain": "100 * sin(4*pi*x/Lx)",
        "time.end": 300,
    }
    speeds = run(starflux, ROOT / "bench" / "neutral-layer.yaml", keys).series.largest_speed
    assert speeds.max() < 1.5 * speeds[0]
