"""Violent two-fluid flows with default settings: crushed gas, cold gas, and flow off the axis."""

import numpy as np
import pytest
from riemann import WATER, Side
from two_fluid_cases import Tube, case


@pytest.mark.parametrize("geometry", ["planar", "axisymmetric"])
def test_a_droplet_crushes_the_air_before_a_wall(starflux, geometry):
    """The pressure reaches that of a plane water hammer, and the rim exceeds it."""
    speed, inside = 1320, "(x - 0.3)^2 + y^2 < 0.12^2"
    flow = {
        "phi": f"{inside} ? 0 : 1",
        "rho": f"{inside} ? 1000 : 0.178",
        "u": f"{inside} ? {speed} : 0",
        "p": 242,
    }
    sides = {"xmin": "outflow", "ymax": "outflow"}
    problem = case([96, 48], [1, 0.5], flow, sides, {"end": 6e-4}, geometry)
    result = starflux.run(problem, keys={"output.series.every": 1})
    hammer = Tube(Side(1000, speed, 242, **WATER), Side(1000, -speed, 242, **WATER), 0, 0)
    assert 0.9 < result.series.max_p.max() / hammer.middle()[0] < 3


def test_a_shock_in_water_collapses_two_bubbles(starflux):
    inside = "(x - 0.46)^2 + y^2 < 0.1^2 || (x - 0.41)^2 + (y - 0.13)^2 < 0.11^2"
    flow = {
        "phi": f"{inside} ? 1 : 0",
        "rho": f"{inside} ? 1.2 : 1000",
        "p": 1e5,
        "shock": {"mach": 1.42426, "at": 0.1},
    }
    series = starflux.run(case([96, 48], [1, 0.5], flow, {"xmin": "inflow"}, {"end": 4e-4})).series
    assert series.gas_volume[-1] < 0.05 * series.gas_volume[0]
    assert series.max_p.max() > 2 * series.max_p[0]


def test_spray_that_strikes_the_wall_on_the_axis_springs_apart(starflux):
    quadrants = {
        "phi": (0, 1, 1, 1),
        "rho": (1000, 7.75, 2.24, 0.166),
        "p": (1.77e8, 2930, 419000, 245000),
        "u": (302, 12, 150, -7),
        "v": (132, 16, -54, 14),
    }
    formula = "x < 0.5 ? (y < 0.5 ? {} : {}) : (y < 0.5 ? {} : {})"
    flow = {name: formula.format(*values) for name, values in quadrants.items()}
    series = starflux.run(case([48, 48], [1, 1], flow, {}, {"steps": 500}, "axisymmetric")).series
    np.testing.assert_allclose(series.liquid_mass, series.liquid_mass[0], rtol=0.15)


def test_cold_gas_implodes_as_noh_says(starflux):
    """Behind the shock, which leaves the axis at 1/3, the density is 16 and the pressure 16/3."""
    radius = "sqrt(x^2 + y^2)"
    flow = {"rho": 1, "p": 1e-6, "u": f"-x / {radius}", "v": f"-y / {radius}"}
    outside = {"type": "inflow", "rho": f"1 + t / {radius}"}
    problem = case([100, 100], [0.5, 0.5], flow, {"xmax": outside, "ymax": outside}, {"end": 0.6})
    final = starflux.run(problem, keys={"physics.gas.gamma": 5 / 3}).fields.isel(time=-1)
    behind = final.where(abs(np.hypot(final.x, final.y) - 0.12) < 0.05)
    assert behind.rho.mean() == pytest.approx(16, rel=0.05)
    assert behind.p.mean() == pytest.approx(16 / 3, rel=0.05)
    assert np.sqrt((final.p > 8 / 3).sum() * 0.005**2 * 4 / np.pi) == pytest.approx(0.2, rel=0.03)


def test_gas_leaves_the_axis_at_mach_five(starflux):
    """Far from the axis it only spreads, so its density is 1 - v t / r."""
    flow, sides = {"rho": 1, "p": 1, "v": 6}, {"ymax": "outflow"}
    problem = case([1, 200], [1, 1], flow, sides, {"end": 0.03}, "axisymmetric")
    final = starflux.run(problem).fields.isel(time=-1).squeeze()
    assert final.rho[0] < 1e-6
    np.testing.assert_allclose(final.rho[100:180], 1 - 0.18 / final.y[100:180], rtol=0.01)
