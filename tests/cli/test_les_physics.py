"""The LES against exact solutions, conservation laws and published figures."""

import math

import numpy as np
import pytest
from conftest import SHARED, shared_case
from manufactured import manufactured
from scipy.integrate import quad
from scipy.optimize import brentq

LEAN = {"output.pictures": False, "output.paraview": False, "checkpoint": False}
INVISCID = {"viscosity": 0, "subgrid": "none"}
NOISE = dict.fromkeys("uvw", "noise")
KARMAN = 0.4


@pytest.fixture
def les(starflux):
    def run(case, keys=None):
        case = {"solver": "les", **case} if isinstance(case, dict) else case
        return starflux.run(case, "--device", "cpu", "--workers", 1, keys=LEAN | (keys or {}))

    return run


def box(cells, side=1, slope=0):
    """A cube, with a hill in it of about that steepest slope."""
    mesh = {"cells": cells, "size": [side] * 3}
    if slope:
        mesh["terrain"] = f"{slope}*Lx/(4*pi) * (1 + sin(2*pi*x/Lx)) * (1 + cos(2*pi*y/Ly))"
    return mesh


def final(result, name="fields.nc"):
    return result.dataset(name).isel(time=-1)


def orders(coarse, fine):
    errors = coarse.summary["errors"], fine.summary["errors"]
    return {name: math.log2(errors[0][name]["l2"] / errors[1][name]["l2"]) for name in errors[0]}


@pytest.mark.parametrize("precision", ["double", "single"])
def test_taylor_green_converges_at_second_order(les, precision):
    case = shared_case("taylor-green.yaml")
    runs = (les(case, {"mesh.cells": [n, n, 4], "precision": precision}) for n in (32, 64))
    assert orders(*runs) == pytest.approx({"u": 2, "v": 2}, abs=0.1)


@pytest.mark.parametrize(
    "variant",
    [
        {},
        {"heat": "theta", "first": 0.4},
        {"heat": "heat_flux"},
        {"slip": True, "viscosity": 0},
        {"slip": True, "ground": 0},
        {"heat": "theta", "sides": True},
    ],
    ids=str,
)
def test_manufactured_solutions_converge_at_second_order(les, variant):
    measured = orders(*(les(manufactured(cells, **variant)) for cells in (16, 32)))
    assert min(measured.values()) > 1.9, measured


@pytest.mark.parametrize("scheme", ["ab2", "ab3"])
def test_second_order_in_time(les, scheme):
    """A fixed step starts with one Euler step, and the diffusion is Crank-Nicolson's."""
    case = {
        "mesh": box([16, 1, 8]),
        "physics": {"viscosity": 1e-3, "subgrid": "none", "gravity": 0},
        "initial": {"u": 1, "theta": "300 + sin(2*pi*x) * cos(pi*z)"},
        "time": {"end": 1, "scheme": scheme},
    }
    a, b, c = (final(les(case, {"time.step": 1 / n})).theta.values for n in (800, 1600, 3200))
    assert math.log2(np.linalg.norm(a - b) / np.linalg.norm(b - c)) > 1.9


def test_adaptive_advection_is_of_third_order_in_time(les):
    """Against the exact solution of the central differences."""
    cells = 16
    speed = math.sin(2 * math.pi / cells) * cells / (2 * math.pi)
    case = {
        "mesh": box([cells, 1, 1]),
        "physics": INVISCID,
        "initial": {"u": 1, "v": "sin(2*pi*x)"},
        "exact": {"v": f"sin(2*pi*(x - {speed}*t))"},
        "time": {"end": 4},
    }
    assert orders(*(les(case, {"time.cfl": cfl}) for cfl in (0.4, 0.2)))["v"] > 2.9


@pytest.mark.parametrize(
    ("slope", "sides"), [(0, "periodic"), (0, "slip"), (1.1, "periodic"), (0.5, "slip")]
)
def test_inviscid_energy_does_not_grow(les, slope, sides):
    case = {
        "mesh": box([12, 12, 12], slope=slope),
        "physics": INVISCID,
        "boundaries": {"x": sides, "y": sides},
        "initial": NOISE,
        "time": {"steps": 400},
        "output": {"series": {"every": 1}},
    }
    assert np.diff(les(case).series.kinetic_energy).max() < 0


def test_an_inviscid_vortex_loses_energy_at_third_order(les):
    """The coupling of cells and faces dissipates in proportion to dt dx^2."""
    keys = {"constants.nu": 0, "initial.u": "sin(x) * cos(y)"}
    runs = (
        les(shared_case("taylor-green.yaml"), keys | {"mesh.cells": [n, n, 1]}) for n in (64, 128)
    )
    coarse, fine = (0.25 - result.diagnostics["kinetic_energy"] for result in runs)
    assert 0 < fine < coarse / 2**2.9


def zigzag(field, axis):
    """The largest amplitude of the shortest wave, relative to the field's range."""
    return float(abs(field.diff(axis, 6)).max() / 2**6 / (field.max() - field.min()))


def test_no_checkerboard_appears_over_a_hill(les):
    """Without viscosity, the truncation error at the ground leaves a ripple along z."""
    ripples = []
    for levels in 24, 48:
        case = {
            "mesh": box([4 * levels // 3, 4 * levels // 3, levels], slope=0.5),
            "physics": INVISCID,
            "initial": {"u": 1, "v": 0.3},
            "time": {"end": 2},
        }
        fields = final(les(case))
        assert max(zigzag(fields[name], axis) for name in "uvwp" for axis in "xy") < 1e-3
        ripples.append(max(zigzag(fields[name], "z") for name in "uvwp"))
    assert ripples[1] < ripples[0] / 2 < 0.005


@pytest.mark.parametrize("theta", ["0.003*z", "0.01 * max(0, z - 400) + 2 * (z > 700)"])
@pytest.mark.parametrize("cells", [[16, 16, 16], [32, 1, 32], [16, 1, 64]], ids=str)
def test_a_stratified_atmosphere_stays_at_rest_over_a_hill(les, cells, theta):
    """For five hours, in which any unstable wave would outgrow the seed that it is given."""
    case = {
        "mesh": box(cells, 2000, slope=1.1),
        "physics": INVISCID,
        "initial": {"theta": f"300 + {theta}", "u": "1e-10 * noise"},
        "time": {"end": 18000},
    }
    if cells[1] == 1:
        case["mesh"]["terrain"] = "350 * sin(2*pi*x/Lx) + 350"
    assert les(case).series.largest_speed.max() < 1e-6


@pytest.mark.parametrize("slope", [0, 0.4, 1.1])
def test_every_preconditioner_reaches_the_tolerance(les, slope):
    case = {
        "mesh": box([20, 18, 12], slope=slope) | {"first_cell": 0.04},
        "boundaries": {"zmin": "wall"},
        "initial": NOISE | {"u": "1 + noise"},
        "time": {"steps": 5, "step": 0.004},
    }
    unprojected = 20  # the divergence of that noise
    states = []
    for name in "fft", "multigrid", "jacobi":
        for tolerance in 1e-4, 1e-10:
            result = les(case, {"preconditioner": name, "tolerance": tolerance})
            assert result.diagnostics["preconditioner"] == name
            assert (result.diagnostics.get("pressure_residual") or 0) <= tolerance
            # The tolerance bounds the root mean square, and this is the largest.
            assert result.series.divergence.max() < 10 * unprojected * tolerance
        states.append(final(result)[["u", "v", "w", "p"]].to_array().values)
    assert np.ptp(states, axis=0).max() < 1e-6


def surface_layer(speed, distance, z0, z0_heat, excess=None, flux=None):
    """The friction velocity and the heat flux, by quadrature of the gradient functions."""

    def integral(roughness, unstable, stable, inverse_length):
        def gradient(log_z):
            zeta = math.exp(log_z) * inverse_length
            return 1 + stable * zeta if zeta >= 0 else (1 + unstable * (-zeta) ** (2 / 3)) ** -0.5

        return quad(gradient, math.log(roughness), math.log(distance))[0]

    def fluxes(inverse_length):
        friction = KARMAN * speed / integral(z0, 3.6, 4.8, inverse_length)
        transfer = KARMAN * friction / integral(z0_heat, 7.9, 7.8, inverse_length)
        return friction, transfer * excess if flux is None else flux

    def mismatch(inverse_length):
        friction, heat = fluxes(inverse_length)
        return inverse_length + KARMAN * 9.81 / 300 * heat / friction**3

    return fluxes(brentq(mismatch, -20 / distance, (2 if flux is None else 0.4) / distance))


@pytest.mark.parametrize(
    ("speed", "heating"),
    [
        (5, {"flux": 0}),
        (5, {"flux": 0.2}),
        (1, {"flux": 0.2}),
        (5, {"flux": -0.02}),
        (5, {"excess": 3}),
        (1, {"excess": 3}),
        (5, {"excess": -1}),
        (3, {"excess": -3}),
    ],
    ids=str,
)
def test_monin_obukhov_fluxes(les, speed, heating):
    ground = {"type": "rough", "z0": 0.1, "z0_heat": 0.01}
    if "flux" in heating:
        ground["heat_flux"] = heating["flux"]
    else:
        ground["theta"] = 300 + heating["excess"]
    step, top = 1e-3, 80
    case = {
        "mesh": box([2, 2, 4], top),
        "boundaries": {"zmin": ground},
        "initial": {"u": 0.6 * speed, "v": -0.8 * speed},
        "time": {"steps": 1, "step": step},
    }
    friction, heat = surface_layer(speed, top / 8, 0.1, 0.01, **heating)
    series = les(case).series
    gained = {name: float(np.diff(series[name])[0]) * top / step for name in ("u", "v", "theta")}
    expected = {"u": -0.6 * friction**2, "v": 0.8 * friction**2, "theta": heat}
    assert gained == pytest.approx(expected, rel=2e-3, abs=1e-7)


@pytest.mark.parametrize("excess", [0, 2, -1])
def test_monin_obukhov_fluxes_on_a_slope(les, excess):
    """The wind blows along a roof's ridge, and so is parallel to both its sides."""
    columns, levels, top, slope = 256, 4, 80, 0.75
    case = {
        "mesh": box([columns, 1, levels], top) | {"terrain": f"{slope} * abs(x - Lx/2)"},
        "boundaries": {"zmin": {"type": "rough", "z0": 0.1, "theta": 300 + excess}},
        "initial": {"v": 5},
        "time": {"steps": 1},
    }
    area = math.hypot(1, slope)
    heights = slope * top / columns * np.arange(columns // 2)
    distances = (top - heights) / (2 * levels) / area
    friction, heat = np.mean([surface_layer(5, d, 0.1, 0.1, excess) for d in distances], axis=0)
    start = les(case).series.isel(time=0)
    assert float(start.friction_velocity) == pytest.approx(friction, rel=3e-3)
    assert float(start.surface_heat_flux) == pytest.approx(area * heat, rel=5e-3, abs=1e-12)


@pytest.mark.parametrize("richardson", [0, 0.2, -0.5, 0.4])
@pytest.mark.parametrize("ground", ["slip", "rough"])
def test_smagorinsky_viscosity_in_a_uniform_shear(les, ground, richardson):
    shear = 0.05
    case = {
        "mesh": box([2, 4, 8], 80),
        "boundaries": {"zmin": {"type": ground} | ({"z0": 0.5} if ground == "rough" else {})},
        "initial": {
            "u": f"{shear} * z",
            "theta": f"300 + {richardson * shear**2 * 300 / 9.81} * z",
        },
        "time": {"steps": 1},
    }
    eddy = les(case).dataset("profiles.nc").eddy_viscosity[0, 1:-1]
    inverse_length_squared = (0.18 * (40 * 20 * 10) ** (1 / 3)) ** -2
    if ground == "rough":
        inverse_length_squared += (KARMAN * (eddy.z.values + 0.5)) ** -2
    expected = shear * math.sqrt(max(0, 1 - 3 * richardson)) / inverse_length_squared
    np.testing.assert_allclose(eddy, expected, rtol=1e-6)


@pytest.mark.parametrize(("precision", "tolerance"), [("double", 1e-9), ("single", 1e-4)])
@pytest.mark.parametrize("slope", [0, 0.6])
def test_the_heat_budget_closes(les, slope, precision, tolerance):
    case = {
        "precision": precision,
        "mesh": box([16, 16, 16], 1600, slope) | {"first_cell": 40},
        "boundaries": {"zmin": {"type": "rough", "z0": 0.1, "heat_flux": 0.1}},
        "initial": {"theta": "300 + 0.003*z + 0.1*noise"},
        "time": {"end": 1800},
    }
    result = les(case)
    series = result.series
    ground = result.fields.terrain if slope else np.zeros(1)
    depth = 1600 - float((ground - ground.min()).mean())
    gained = depth * float(series.theta[-1] - series.theta[0])
    assert gained == pytest.approx(1800 * float(series.surface_heat_flux[0]), rel=tolerance)
    assert 0.5 < series.largest_speed[-1] < 5


def test_a_coarser_cavity_matches_ghia(les):
    case = shared_case("cavity.yaml")
    if not (SHARED / "data").exists():
        pytest.skip("the reference data are absent")
    from les_judges import judge

    result = les(case, {"mesh.cells": [96, 1, 96], "time.end": 40})
    for figure in judge("cavity", result.folder):
        assert figure.holds, str(figure)
    away_from_the_lid = final(result).sel(z=slice(0, 0.8))
    assert max(zigzag(away_from_the_lid[name], axis) for name in "uwp" for axis in "xz") < 1e-3


@pytest.mark.parametrize("time", [{}, {"step": 0.01}], ids=str)
def test_output_times_are_met_without_slivers(les, time):
    case = {
        "mesh": box([16, 1, 1]),
        "physics": INVISCID,
        "initial": {"u": 1},
        "time": {"end": 2.0001, **time},
        "output": {"interval": 0.3001, "series": {"every": 1}},
    }
    result = les(case)
    assert result.summary["time"] == 2.0001
    np.testing.assert_allclose(result.fields.time, [*np.arange(7) * 0.3001, 2.0001], rtol=1e-14)
    steps = np.diff(result.series.time)
    assert (steps[1:] / steps[:-1]).min() > 0.5


@pytest.mark.parametrize("name", ["fft", "multigrid", "jacobi"])
@pytest.mark.parametrize(
    "cells", [[1, 1, 1], [1, 1, 7], [1, 11, 5], [13, 7, 1], [17, 2, 3]], ids=str
)
def test_any_cell_counts(les, cells, name):
    case = {
        "preconditioner": name,
        "tolerance": 1e-9,
        "mesh": box(cells, slope=0.3 if cells[2] in (3, 5) else 0),
        "boundaries": {"y": "wall", "zmin": {"type": "rough", "z0": 1e-3, "heat_flux": 0.01}},
        "initial": NOISE,
        "time": {"steps": 30},
    }
    series = les(case).series
    assert series.divergence.max() < 1e-6
    assert 0 < series.kinetic_energy[-1] < series.kinetic_energy[0]
