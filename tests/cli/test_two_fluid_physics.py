"""The two-fluid solver against exact solutions."""

import numpy as np
import pytest
from conftest import CASES, shared_case
from riemann import WATER, Side
from two_fluid_cases import FIELDS_ONLY, SOD, WATER_AIR, Tube, case

ORDERS = pytest.mark.parametrize("order", [1, 2])
AXES = pytest.mark.parametrize("axis", ["x", "y"])


def profiles(result, tube, axis="x"):
    """The places, and the computed and exact values of each field."""
    final = result.fields.isel(time=-1).squeeze()
    exact = tube.exact(final[axis].values)
    names = {"rho": "rho", "u": "u" if axis == "x" else "v", "p": "p"}
    return final[axis].values, {k: (final[v].values, np.array(exact[k])) for k, v in names.items()}


def assert_plateaus(result, tube, axis, *spans):
    places, fields = profiles(result, tube, axis)
    for low, high in spans:
        inside = (places > low) & (places < high)
        for name, (found, exact) in fields.items():
            assert found[inside].mean() == pytest.approx(exact[inside].mean(), rel=0.01), name


def error(result, tube, name):
    found, exact = profiles(result, tube)[1][name]
    return abs(found - exact).sum() / abs(exact).sum()


def test_the_exact_solver_gives_the_published_middle_states():
    assert SOD.middle() == pytest.approx((0.30313, 0.92745), rel=1e-5)
    assert WATER_AIR.middle() == pytest.approx((1.4190477e7, 482.6104), rel=1e-7)


@ORDERS
@AXES
def test_sods_tube(starflux, axis, order):
    result = starflux.run(SOD.case(800, axis, order))
    assert_plateaus(result, SOD, axis, (0.52, 0.65), (0.72, 0.83))


@pytest.mark.parametrize(("axis", "order"), [("x", 1), ("y", 2)])
def test_water_against_air(starflux, axis, order):
    result = starflux.run(WATER_AIR.case(4000, axis, order))
    assert_plateaus(result, WATER_AIR, axis, (0.5, 0.8), (0.822, 0.835))


def test_the_shared_tube(starflux):
    result = starflux.run(shared_case("water-air.yaml"))
    assert_plateaus(result, WATER_AIR, "x", (0.5, 0.8), (0.822, 0.835))


def test_a_strong_shock_does_not_ring(starflux):
    final = starflux.run(WATER_AIR.case(4000)).fields.isel(time=-1).sel(x=slice(0.5, 0.835))
    assert abs(final.p / WATER_AIR.middle()[0] - 1).mean() < 1e-4


def test_each_fluid_keeps_its_mass_within_a_percent(starflux):
    series = starflux.run(WATER_AIR.case(8000)).series
    np.testing.assert_allclose(series.liquid_mass, 700, rtol=0.01)
    np.testing.assert_allclose(series.gas_mass, 15, rtol=0.01)


@ORDERS
@pytest.mark.parametrize("tube", [SOD, WATER_AIR], ids=["sod", "water-air"])
def test_tubes_converge(starflux, tube, order):
    coarse, fine = (error(starflux.run(tube.case(n, "x", order)), tube, "u") for n in (200, 1600))
    assert fine < coarse / 3


@pytest.mark.parametrize(
    "tube",
    [
        Tube(Side(1, -2, 0.4), Side(1, 2, 0.4), 0.5, 0.15),
        Tube(Side(1, 0, 1000), Side(1, 0, 0.01), 0.5, 0.012),
        Tube(Side(1000, 0, 1e9, **WATER), Side(1, 0, 1e5), 0.7, 240e-6),
        Tube(Side(1250, 0, 1e9), Side(1000, 0, 1e5, **WATER), 0.5, 150e-6),
    ],
    ids=["near-vacuum", "blast", "thin-air", "explosion"],
)
def test_hard_tubes(starflux, tube):
    assert error(starflux.run(tube.case(1000)), tube, "p") < 0.02


@ORDERS
def test_a_moving_droplet_disturbs_nothing(starflux, order):
    inside = "(x - 0.5)^2 + (y - 0.5)^2 < 0.04"
    flow = {
        "phi": f"{inside} ? 0 : 1",
        "rho": f"{inside} ? 1000 : 1",
        "u": 600,
        "v": -300,
        "p": 1e5,
    }
    problem = case([50, 40], [1, 1], flow, {"all": "periodic"}, {"end": 1 / 300}, order=order)
    fields = starflux.run(problem).fields
    for name in "uvp":
        np.testing.assert_allclose(fields[name], flow[name], rtol=1e-10)
    assert set(np.unique(fields.phi)) == {0, 1}
    liquid = fields.phi == 0
    assert liquid[-1].sum() == liquid[0].sum()
    for axis, spacing in ("x", 1 / 50), ("y", 1 / 40):
        assert abs(fields[axis].where(liquid[-1]).mean() - 0.5) < 3 * spacing


@ORDERS
@pytest.mark.parametrize(
    ("geometry", "sides", "kept"),
    [
        ("planar", {"all": "periodic"}, ["momentum_x", "momentum_y"]),
        ("planar", {"x": "wall", "y": "symmetry"}, []),
        ("axisymmetric", {"x": "periodic"}, ["momentum_x"]),
    ],
)
def test_one_fluid_conserves(starflux, geometry, sides, kept, order):
    blast = {"rho": "1 + 0.1*noise", "u": 0.5, "v": 0.3, "p": "(x - 0.3)^2 + y^2 < 0.1 ? 50 : 1"}
    problem = case([45, 37], [1, 1], blast, sides, {"steps": 300}, geometry, order=order)
    series = starflux.run(problem).series
    for name in ["gas_mass", "energy", *kept]:
        np.testing.assert_allclose(series[name], float(series[name][0]), rtol=1e-13)


def vortex(cells, order):
    """Isentropic, and carried along the diagonal."""
    x, y = "(x - 7 - t)", "(y - 7 - t)"
    swirl = f"5/(2*pi)*exp((1 - {x}^2 - {y}^2)/2)"
    heat = f"(1 - ({swirl})^2/7)"
    flow = {"rho": f"{heat}^2.5", "p": f"{heat}^3.5", "u": f"1 - {y}*{swirl}"}
    flow["v"] = f"1 + {x}*{swirl}"
    return case(
        [cells] * 2, [16, 16], flow, {"all": "periodic"}, {"end": 2}, order=order, exact=flow
    )


def spherical_wave(cells, order):
    """Sound that passes through its focus: r p' = f(r - t) + f(r + t), with f odd."""
    r = "sqrt(x^2 + y^2)"
    pulse = " + ".join(f"({r} {s} t)*exp(-({r} {s} t)^2)" for s in "+-")
    p = f"1/1.4 + 1e-6*({pulse})/{r}"
    flow, end = {"rho": 1, "p": p}, {"end": 1.5}
    return case([cells] * 2, [6, 6], flow, {}, end, "axisymmetric", order=order, exact={"p": p})


@pytest.mark.parametrize(("order", "least"), [(1, 0.75), (2, 1.8)])
@pytest.mark.parametrize("flow", [vortex, spherical_wave])
def test_the_order_on_smooth_flows(starflux, flow, order, least):
    coarse, fine = (starflux.run(flow(n, order)).summary["errors"]["p"]["l2"] for n in (100, 200))
    print(f"{flow.__name__}, order {order}: {np.log2(coarse / fine):.2f}")
    assert np.log2(coarse / fine) > least


def test_a_bubble_on_the_axis_stays_at_rest(starflux):
    inside = "(x - 0.5)^2 + y^2 < 0.1"
    flow = {"phi": f"{inside} ? 1 : 0", "rho": f"{inside} ? 1 : 1000", "p": 1e5}
    result = starflux.run(case([60, 30], [1, 0.5], flow, {}, {"steps": 200}, "axisymmetric"))
    assert result.diagnostics["max_speed"] < 1e-10
    assert result.series.gas_volume[-1] == pytest.approx(4 / 3 * np.pi * 0.1**1.5, rel=0.02)


@pytest.mark.parametrize(("towards", "phi"), [("xmax", 1), ("xmin", 0), ("ymax", 0), ("ymin", 1)])
def test_a_shock_runs_at_its_mach_number(starflux, towards, phi):
    ahead = Side(1.2, 0, 1e5) if phi else Side(1000, 0, 1e5, **WATER)
    axis, forward = towards[0], towards.endswith("max")
    shock = {"mach": 2, "at": 0.2 if forward else 0.8, "towards": towards}
    flow = {"phi": phi, "rho": ahead.rho, "p": ahead.p, "shock": shock}
    cells = [400, 2] if axis == "x" else [2, 400]
    sides = {axis: "inflow", "all": "periodic"}
    fields = starflux.run(case(cells, [1, 1], flow, sides, {"end": 0.3 / (2 * ahead.c)})).fields
    behind = float(fields.p[0].max())
    shocked = fields.p[-1] > (behind + ahead.p) / 2
    assert shocked.mean() == pytest.approx(0.5, abs=0.005)
    assert fields.p[-1].where(shocked).median() == pytest.approx(behind, rel=1e-3)


def test_a_wall_stops_water_with_the_right_shock(starflux):
    impact = Tube(Side(1000, 100, 1e5, **WATER), Side(1000, -100, 1e5, **WATER), 1, 3e-4)
    result = starflux.run(impact.case(400) | {"boundaries": {"xmin": "inflow"}})
    assert result.fields.p[-1, 0, -100:].mean() == pytest.approx(impact.middle()[0], rel=1e-3)


def test_an_inflow_varies_in_time_and_brings_in_another_fluid(starflux):
    rho = "1000 + 100*sin(2*pi*(3000*t - x))"
    sides = {"xmin": {"type": "inflow", "phi": 0, "rho": rho}, "xmax": "outflow"}
    problem = case([400, 1], [1, 1], {"rho": 1, "u": 3000, "p": 1e5}, sides, {"end": 2e-4})
    final = starflux.run(problem).fields.isel(time=-1).squeeze()
    assert (1 - final.phi).mean() == pytest.approx(0.6, abs=0.01)
    near = final.where(final.x < 0.5, drop=True)
    np.testing.assert_allclose(near.rho, 1000 + 100 * np.sin(2 * np.pi * (0.6 - near.x)), atol=2)


def test_probes_and_schlieren(starflux):
    flow = {"rho": "exp(3*x + 4*y)", "u": "x", "v": "y", "p": "2 + x*y"}
    problem = case([200, 100], [2, 1], flow, {}, {"steps": 0})
    result = starflux.run(problem, "--tiles", 6, keys={"output.probes.a": [1.502, 0.707]})
    cell = result.fields.isel(time=0, x=150, y=70)
    for name in "rho", "u", "v", "p", "phi":
        assert result.series[f"a_{name}"][0] == cell[name]
    np.testing.assert_allclose(result.fields.schlieren, np.log10(1 + 2 * 5), rtol=0.01)


@pytest.mark.parametrize(("name", "cells"), [("droplet", [160, 80]), ("helium-bubble", [200, 45])])
def test_coarser_shipped_cases_run_to_their_ends(starflux, name, cells):
    result = starflux.run(CASES / f"{name}.yaml", keys={"mesh.cells": cells, "output": FIELDS_ONLY})
    assert set(np.unique(result.fields.phi)) == {0, 1}
    assert result.summary["status"] == "finished"
