"""The near-wall stress: its formula, and the log law that it is there for."""

import numpy as np
import pytest
from conftest import ROOT

LEAN = {"output.pictures": False, "output.paraview": False, "checkpoint": False}
KARMAN, Z0, WIND, STEP = 0.4, 0.1, 5, 1e-4
WIDTH, THICKNESS, LEVELS = 40, 20, 16
TOP = THICKNESS * LEVELS
ROUGH = {"type": "rough", "z0": Z0}
FACES = THICKNESS * np.arange(LEVELS + 1)[:, None]


def run(starflux, case, keys=None):
    return starflux.run(case, "--device=cpu", "--workers=1", keys=LEAN | (keys or {}))


def braking(starflux, boundaries, keys=None):
    """One short step of a uniform wind along y, which has no shear for a viscosity to act on."""
    case = {
        "solver": "les",
        "mesh": {"cells": [12, 2, LEVELS], "size": [12 * WIDTH, 2 * WIDTH, TOP]},
        "physics": {"viscosity": 0},
        "boundaries": boundaries,
        "initial": {"v": WIND},
        "time": {"steps": 1, "step": STEP},
    }
    return run(starflux, case, keys)


def stresses_felt(result, stretch=1):
    """On each face but the last, from the momentum that the cells above it lost."""
    loss = (WIND - result.fields.v.values[-1, :, 0]) / STEP * THICKNESS * stretch
    return np.cumsum(loss[::-1], axis=0)[::-1]


def shares(depth=1, reach=2 * WIDTH):
    length = 0.18 * np.cbrt(WIDTH * WIDTH * THICKNESS) / KARMAN
    unmixed = np.where(FACES > 0, FACES**2 / (FACES**2 + length**2), 1)
    return unmixed * np.maximum(1 - depth * FACES / reach, 0) ** 2


def neutral_stress(depth=1):
    return (KARMAN * WIND / np.log(depth * THICKNESS / 2 / Z0)) ** 2


@pytest.mark.parametrize("end", ["zmin", "zmax"])
def test_the_cells_feel_the_stress_that_the_profiles_report(starflux, end):
    result = braking(starflux, {end: ROUGH})
    expected = neutral_stress() * shares()[:, 0]
    upwards = -expected if end == "zmin" else expected[::-1]
    assert result.dataset("profiles.nc").v_flux_subgrid.values[0] == pytest.approx(upwards)
    assert stresses_felt(result)[:, 0] == pytest.approx(upwards[-1] - upwards[:-1], abs=1e-5)


def test_over_a_ridge_it_reaches_along_the_normal(starflux):
    result = braking(starflux, {"zmin": ROUGH}, {"mesh.terrain": "40 * sin(2*pi*x/Lx)"})
    ground = result.fields.terrain.values[0]
    stretch = 1 - (ground - ground.min()) / TOP
    area = np.hypot(1, (np.roll(ground, -1) - np.roll(ground, 1)) / (2 * WIDTH))
    expected = area * neutral_stress(stretch / area) * shares(stretch / area)
    assert stresses_felt(result, stretch) == pytest.approx(expected[:-1], abs=1e-5)


def test_stable_air_shortens_its_reach(starflux):
    result = braking(starflux, {"zmin": ROUGH | {"theta": 299.5}}, {"initial.theta": 300})
    start = result.dataset("profiles.nc").isel(time=0)
    stress, heating = -start.v_flux_subgrid.values, float(start.theta_flux_subgrid[0])
    obukhov = -(stress[0] ** 1.5) / (KARMAN * 9.81 / 300 * heating)
    reach = 1 / (1 / (2 * WIDTH) + 4.8 / obukhov)
    assert 1.2 * THICKNESS < reach < 1.5 * WIDTH
    assert stress / stress[0] == pytest.approx(shares(reach=reach)[:, 0], abs=1e-4)


@pytest.mark.parametrize("keys", [{"physics.near_wall_reach": 0}, {"physics.subgrid": "none"}])
def test_without_it_only_the_first_cell_is_braked(starflux, keys):
    felt = stresses_felt(braking(starflux, {"zmin": ROUGH}, keys))[:, 0]
    assert felt == pytest.approx([neutral_stress()] + [0] * (LEVELS - 1), abs=1e-5)


@pytest.mark.parametrize("levels", [{}, {"mesh.first_cell": 10}], ids=["even", "stretched"])
def test_a_neutral_layer_follows_the_log_law(starflux, levels):
    """The benchmark's cells in an eighth of its box, up to the same 100 m."""
    keys = {"constants.depth": 500, "mesh.cells": [32, 24, 24], "time.end": 12000, **levels}
    profiles = run(starflux, ROOT / "bench" / "neutral-layer.yaml", keys).dataset("profiles.nc")
    mean = profiles.isel(time=slice(profiles.time.size // 2, None)).mean("time")
    friction = float(-mean.u_flux_subgrid[0]) ** 0.5
    wind = mean.u.sel(z=slice(0, 100))
    assert wind.values == pytest.approx(friction / KARMAN * np.log(wind.z.values / Z0), rel=0.1)
