"""The kinetic solver's compressible flow against exact solutions."""

import numpy as np
import pytest
from conftest import shared_case
from transport_cases import QUIET, box, patchwork

SWIRL = "exp((1 - (x-t)^2 - y^2)/2)"
COOLING = f"(1 - 0.4*25/(8*1.4*pi^2) * {SWIRL}^2)"
VORTEX = {
    "rho": f"{COOLING}^2.5",
    "u": f"1 - y * 5/(2*pi) * {SWIRL}",
    "v": f"(x-t) * 5/(2*pi) * {SWIRL}",
    "p": f"{COOLING}^3.5",
}


def gas(mesh, initial, **more):
    physics = {"model": "euler"} | more.pop("physics", {})
    case = {"solver": "kinetic", "mesh": mesh, "physics": physics, "initial": initial}
    return case | {"output": QUIET} | more


def vortex(subcells, degree, **more):
    mesh = {"box": box(4, 4, origin=-10, size=20), "subcells": subcells, "degree": degree}
    return gas(mesh, VORTEX, **{"boundaries": {"all": "periodic"}, "exact": VORTEX} | more)


def tube(left, right, end, axis="x", dimension=2, **more):
    def along(length, across):
        return [length if name == axis else across for name in "xyz"[:dimension]]

    mesh = {"box": box(*along(10, 1), size=along(1, 0.005)), "subcells": along(20, 1)}
    names = "rho", "uvw"["xyz".index(axis)], "p"
    initial = {n: f"{axis} < 0.5 ? {a} : {b}" for n, a, b in zip(names, left, right)}
    return gas(mesh, initial, **{"time": {"end": end}, "boundaries": {axis: "outflow"}} | more)


def plateau(result, name, low, high, axis="x"):
    fields = result.fields.isel(time=-1)
    inside = (fields[axis] > low) & (fields[axis] < high)
    return fields[name].values[inside]


def error(result):
    return result.summary["errors"]["rho"]["l2"]


def assert_stays_positive(result):
    series = result.series
    assert series["least_density"].min() > 0 and series["least_pressure"].min() > 0


EVERY_STEP = {"output.series.every": 1}


def test_the_shared_vortex(starflux):
    case = shared_case("euler-vortex.yaml")
    fine, coarse = starflux.run(case), starflux.run(case, keys={"mesh.subcells": 6})
    assert error(fine) < 1e-4
    assert np.log2(error(coarse) / error(fine)) >= 3
    assert fine.diagnostics["subcharacteristic"]


@pytest.mark.parametrize(("order", "least"), [(2, 1.9), (4, 3.5), (6, 5)])
def test_the_order_in_time(starflux, order, least):
    case = vortex(12, 7, physics={"relaxation_time": 0})
    coarse, fine = (
        error(starflux.run(case | {"time": {"end": 0.4, "step": step, "order": order}}))
        for step in (0.1, 0.05)
    )
    assert np.log2(coarse / fine) >= least


def test_a_hundred_steps_at_cfl_50_stay_positive(starflux):
    assert_stays_positive(
        starflux.run(vortex(12, 3, time={"cfl": 50, "steps": 100}), keys=EVERY_STEP)
    )


@pytest.mark.parametrize(("axis", "dimension"), [("x", 2), ("y", 2), ("z", 3)])
def test_sods_tube(starflux, axis, dimension):
    result = starflux.run(tube((1, 0, 1), (0.125, 0, 0.1), 0.2, axis, dimension), keys=EVERY_STEP)
    assert_stays_positive(result)
    velocity = "uvw"["xyz".index(axis)]
    np.testing.assert_allclose(plateau(result, "p", 0.52, 0.83, axis), 0.30313, rtol=0.01)
    np.testing.assert_allclose(plateau(result, velocity, 0.52, 0.83, axis), 0.92745, rtol=0.01)
    assert result.diagnostics["subcharacteristic"]


def test_a_blast_wave(starflux):
    """Toro's third problem, with a pressure ratio of 100,000."""
    errors = []
    for subcells in (20, 40):
        keys = EVERY_STEP | {"mesh.subcells": [subcells, 1]}
        result = starflux.run(tube((1, 0, 1000), (1, 0, 0.01), 0.012), keys=keys)
        assert_stays_positive(result)
        assert plateau(result, "p", 0.4, 0.7).mean() == pytest.approx(460.894, rel=0.01)
        errors.append(abs(plateau(result, "u", 0.4, 0.7).mean() / 19.5975 - 1))
    assert errors[1] < min(0.01, 0.6 * errors[0])  # 200 subcells miss by 1.06%


def test_two_rarefactions_near_a_vacuum(starflux):
    result = starflux.run(tube((1, -2, 0.4), (1, 2, 0.4), 0.15), keys=EVERY_STEP)
    assert_stays_positive(result)
    assert plateau(result, "rho", 0.45, 0.55).max() < 0.05  # 0.022 in the exact solution


def test_a_wall_stops_an_isothermal_gas_with_the_right_shock(starflux):
    """A stream at the speed of sound is compressed by the square of the golden ratio."""
    walls = {"xmin": {"type": "inflow", "u": 1}, "xmax": {"type": "wall", "measure_force": True}}
    case = tube((1, 1), (1, 1), 0.5, physics={"gamma": 1}, boundaries=walls)
    result, ratio = starflux.run(case), ((1 + 5**0.5) / 2) ** 2
    assert plateau(result, "rho", 0.75, 0.98).mean() == pytest.approx(ratio, rel=0.002)
    assert result.diagnostics["force_x"] == pytest.approx(0.005 * ratio, rel=0.005)


@pytest.mark.parametrize("mesh", [patchwork(4, 4, bent=True), patchwork(2, 2, 2, bent=True)])
def test_a_periodic_mesh_conserves_through_shocks(starflux, mesh):
    initial = {"rho": "1 + (x < 0.4)", "u": "sin(2*pi*y)", "p": "1 + 4*(y < 0.3)"}
    case = gas(mesh, initial, boundaries={"all": "periodic"}, time={"steps": 200})
    series = starflux.run(case).series
    for name in ("mass", "momentum_x", "momentum_y", "energy"):
        np.testing.assert_allclose(series[name], series[name][0], rtol=0, atol=1e-10)


@pytest.mark.parametrize("cfl", [1, 2, 20])
@pytest.mark.parametrize("sides", ["wall", "periodic"])
def test_faint_noise_does_not_grow_on_a_curved_mesh(starflux, cfl, sides):
    mesh = {"box": box(2, 2, bent=True), "subcells": 2, "degree": 3}
    case = gas(mesh, {"u": "1e-4*noise"}, boundaries={"all": sides})
    energy = starflux.run(case | {"time": {"cfl": cfl, "steps": 3000}}).series["kinetic_energy"]
    assert energy.max() <= 1.01 * energy[0]


def test_a_vortex_comes_in_through_inflows(starflux):
    time = {"end": 1, "step": 0.01}
    case = vortex(3, 4, boundaries={"all": {"type": "inflow"} | VORTEX}, time=time)
    assert error(starflux.run(case, keys={"mesh.box.origin": [0.5, -2], "mesh.box.size": 4})) < 1e-3


def test_a_run_says_that_it_left_the_subcharacteristic_condition(starflux):
    result = starflux.run(vortex(6, 2, physics={"lattice_speed": 3.5}, time={"steps": 10}))
    assert not result.diagnostics["subcharacteristic"]
    assert "left the sub-characteristic condition" in result.stdout


def test_a_run_that_diverges_stops_and_keeps_no_checkpoint(starflux):
    physics = {"lattice_speed": 1, "relaxation_time": 0}
    result = starflux.run(vortex(6, 2, physics=physics, time={"steps": 10**7}), status=1)
    assert "lattice_speed" in result.error and not (result.folder / "checkpoint.nc").exists()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"initial.rho": "x - 0.5"}, ["initial.rho", "positive"]),
        ({"initial.p": "-1"}, ["initial.p", "positive"]),
        ({"boundaries.xmin": {"type": "inflow", "p": 0}}, ["boundaries.xmin.p", "positive"]),
        ({"physics.viscosity": 1}, ["physics.viscosity", "euler"]),
        ({"initial.bx": 1}, ["initial.bx", "euler"]),
        ({"initial.w": 1}, ["initial.w", "2D"]),
        ({"physics.sound_speed": 1}, ["physics.sound_speed", "isothermal"]),
        ({"physics.model": "maxwell", "physics.gamma": 2}, ["physics.gamma", "maxwell"]),
        ({"physics.model": "mhd", "physics.viscosity": 1}, ["physics.resistivity", "missing"]),
        ({"physics.model": "navier-stokes", "physics.viscosity": 1}, ["physics.sound_speed"]),
        ({"boundaries.all": "conductor"}, ["boundaries.all.type", "wall"]),
        ({"boundaries.all": {"type": "wall", "p": 1}}, ["boundaries.all.p"]),
        ({"time.order": 4}, ["time.order", "xmin"]),
    ],
)
def test_bad_input_is_refused_by_name(starflux, keys, words):
    case = gas({"box": box(2, 2)}, {}, time={"steps": 1})
    result = starflux.run(case, keys=keys, status=2, ranks=2 if "positive" in words else None)
    assert all(word in result.error for word in words) and not result.folder.exists()
