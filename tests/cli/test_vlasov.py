"""The Vlasov model. The tests of layouts need only pytest and the standard library."""

import math

import pytest
from conftest import CASES
from layouts import (
    WITH_A_GPU,
    assert_a_restart_gives_the_same_bits,
    figures,
    run_in_layout,
    run_serially,
)
from transport_cases import QUIET, box

MAXWELLIAN = "exp(-vx^2/2)/sqrt(2*pi)"
WAVE = f"(1 + 0.5*cos(x))*{MAXWELLIAN}"


def line(f, subcells=4, degree=7, count=40, limit=8, **physics):
    """One periodic dimension of length 2 pi."""
    return {
        "solver": "kinetic",
        "mesh": {
            "box": box(1, 1, size=["2*pi", 4]),
            "subcells": [subcells, 1],
            "degree": [degree, 1],
        },
        "physics": {"model": "vlasov", "velocities": {"count": count, "limit": limit}} | physics,
        "boundaries": {"all": "periodic"},
        "initial": {"f": f},
        "time": {"end": 1, "step": 0.1},
        "output": QUIET,
    }


def error(starflux, case, keys, field="rho"):
    return starflux.run(case, "--workers", 1, keys=keys).summary["errors"][field]["l2"]


def order_of(errors):
    print("errors", errors, "order", math.log2(errors[0] / errors[1]))
    return math.log2(errors[0] / errors[1])


def drift(result, name):
    values = result.series[name].values
    return abs(values - values[0]).max()


def test_landau_damping(starflux):
    import numpy as np
    from theory import landau_root

    assert landau_root(0.5) == pytest.approx(1.4156 - 0.1533j, abs=1e-4)  # as published
    result = starflux.run(CASES / "landau.yaml")
    time, size = result.series.time.values, np.log(result.series.field_energy.values) / 2
    peaks = [i for i in range(1, len(time) - 1) if size[i - 1] < size[i] > size[i + 1]]
    peaks = [i for i in peaks if 5 <= time[i] <= 30]
    rate = -np.polyfit(time[peaks], size[peaks], 1)[0]
    frequency = np.pi / np.polyfit(range(len(peaks)), time[peaks], 1)[0]
    print(rate, frequency, [drift(result, name) for name in ("mass", "momentum_x", "energy")])
    assert rate == pytest.approx(0.1533, rel=0.02)
    assert frequency == pytest.approx(1.4156, rel=0.005)


def test_the_field_converges(starflux):
    case = line(WAVE, degree=3, poisson=True) | {"exact": {"ex": "-0.5*sin(x)"}}
    keys = [{"mesh.subcells": [n, 1], "time.end": 1e-9} for n in (8, 16)]
    assert order_of([error(starflux, case, k, "ex") for k in keys]) > 3.9


def test_free_streaming_converges_in_space(starflux):
    case = line(WAVE, degree=3, count=25) | {"exact": {"rho": "1 + 0.5*cos(x)*exp(-t^2/2)"}}
    keys = [{"mesh.subcells": [n, 1], "time.order": 4} for n in (8, 16)]
    assert order_of([error(starflux, case, k) for k in keys]) > 3.5


@pytest.mark.parametrize("order", [2, 4, 6])
def test_a_varying_uniform_acceleration_converges_in_time(starflux, order):
    case = line(WAVE, subcells=16, count=256, acceleration="cos(t)")
    case["exact"] = {"rho": "1 + 0.5*cos(x - 1 + cos(t))*exp(-t^2/2)"}
    keys = [{"time.order": order, "time.step": step} for step in (0.25, 0.125)]
    assert order_of([error(starflux, case, k) for k in keys]) > order - 0.2


def test_the_field_and_collisions_keep_order_4(starflux):
    case = line(WAVE, subcells=24, count=128, limit=10, poisson=True, relaxation_time=2)
    keys = [{"time.order": 4, "time.step": 1 / steps} for steps in (4, 8, 16, 32)]
    states = [starflux.run(case, "--workers", 1, keys=k).fields.rho.values[-1] for k in keys]
    changes = [abs(states[i] - states[i + 1]).max() for i in range(3)]
    assert min(order_of(changes), order_of(changes[1:])) > 3.8


def test_a_step_may_cross_many_velocities(starflux):
    case = line("exp(-(vx + 3)^2/2)", count=[96, 24], limit=[12, 8], acceleration=[6, -0.5])
    case["initial"]["f"] += "*exp(-vy^2/2)"
    case |= {"mesh": {"box": box(1, 1), "degree": 1}, "exact": {"u": 3, "v": -0.5}}
    errors = starflux.run(case, keys={"time.step": 1}).summary["errors"]
    assert max(errors["u"]["max"], errors["v"]["max"]) < 1e-8


@pytest.mark.parametrize("order", [2, 4])
def test_a_cloud_swings_in_a_harmonic_trap(starflux, order):
    case = line("exp(-((x - 1)^2 + vx^2)/2)/sqrt(2*pi)", subcells=20, count=96, acceleration="-x")
    case["mesh"]["box"] |= {"origin": [-8, 0], "size": [16, 4]}
    case |= {"boundaries": {"x": "inflow", "y": "periodic"}}
    case |= {"exact": {"rho": "exp(-(x - cos(t))^2/2)"}}
    keys = [{"time.order": order, "time.step": step} for step in (0.25, 0.125)]
    assert order_of([error(starflux, case, k) for k in keys]) > order - 0.2


def test_an_inflow_may_vary_in_time(starflux):
    f = f"(20 + x - vx*t)*{MAXWELLIAN}"
    case = line(f, degree=1, count=33) | {"exact": {"rho": "20 + x"}}
    case["boundaries"] = {"x": {"type": "inflow", "f": f}, "y": "periodic"}
    assert error(starflux, case, {}) < 1e-12


def test_collisions_relax_at_their_rate(starflux):
    """In a uniform gas, the outermost velocities near their equilibrium as exp(-t / tau)."""
    case = line(f"(1 + vx^4)/4*{MAXWELLIAN}", count=16, limit=5)
    case["physics"]["relaxation_time"] = 0.5
    rates = []
    for step in (0.1, 0.05):
        share = starflux.run(case, keys={"time.step": step, "output.series.interval": 0.5})
        first, second, third = share.series.fringe_share.values
        rates.append(abs(2 * math.log((first - second) / (second - third)) - 2))
    assert rates[1] < 0.01
    assert order_of(rates) > 1.9


def plane(count=(9, 9), **physics):
    f = "(1 + 0.3*cos(x + y) + 0.01*noise)*exp(-(vx - 0.5*sin(x))^2 - (vy - 0.2)^2/1.5)"
    mesh = {"box": box(3, 2, size="2*pi"), "subcells": 2, "degree": 2}
    return line(f, count=count, limit=4, **physics) | {"mesh": mesh}


@pytest.mark.parametrize("time", [0, 0.2])
def test_collisions_conserve_the_moments(starflux, time):
    result = starflux.run(plane(relaxation_time=time))
    for name in ("mass", "momentum_x", "momentum_y", "kinetic_energy"):
        print(name, drift(result, name) / result.diagnostics["mass"])
        assert drift(result, name) < 1e-12 * result.diagnostics["mass"]


def test_the_field_conserves_momentum(starflux):
    f = "(1 + 0.3*cos(x) + 0.2*sin(2*x) + 0.1*noise)*exp(-(vx - 0.5)^2/2)"
    result = starflux.run(line(f, degree=2, count=96, limit=12, poisson=True))
    for name in ("mass", "momentum_x"):
        print(name, drift(result, name) / result.diagnostics["mass"])
        assert drift(result, name) < 1e-12 * result.diagnostics["mass"]


def test_a_grid_that_is_too_narrow_is_remarked_on(starflux):
    result = starflux.run(line(WAVE, limit=2))
    assert "physics.velocities.limit" in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ({"initial.f": "vx"}, "initial.f"),
        ({"initial.rho": 1}, "initial.rho"),
        ({"physics.gamma": 1.4}, "physics.gamma"),
        ({"physics.model": "euler"}, "physics.velocities.count"),
        ({"physics.velocities.count": [128, 64]}, "physics.velocities.count"),
        ({"physics.acceleration": [1, 1]}, "physics.acceleration"),
        ({"physics.acceleration": "vx"}, "physics.acceleration"),
        ({"physics.poisson": True, "boundaries.x": "outflow"}, "physics.poisson"),
        ({"physics.poisson": True, "mesh.box.map": ["2*x", "y"]}, "physics.poisson"),
        ({"boundaries.x": "wall"}, "boundaries.x"),
        ({"boundaries.x": {"type": "inflow", "f": -1}}, "boundaries.x.f"),
        ({"boundaries.x": {"type": "outflow", "f": 1}}, "boundaries.x.f"),
        ({"boundaries.x": "outflow", "time.order": 4}, "time.order"),
    ],
)
def test_bad_input_is_refused_by_name(starflux, keys, name):
    result = starflux.run(line(WAVE), keys=keys, status=2)
    assert name in result.error
    assert not result.folder.exists()


# Errors against a lopsided formula are fingerprints of the whole field.
EVERYTHING = plane(poisson=True, relaxation_time=0.5, acceleration=["sin(y + t)", "3*cos(x)"]) | {
    "boundaries": {"x": "periodic", "ymin": {"type": "inflow", "f": "exp(-vx^2 - vy^2 - t)"}},
    "time": {"steps": 4, "step": 0.4},
    "exact": dict.fromkeys(["rho", "u", "v", "temperature", "ex"], "sin(x + 2*y) + x"),
}
LAYOUTS = {
    "tiles": (["--tiles", 5, "--sched", "dmda"], {}),
    "baseline": (["--tiles", 2], {"env": {"STARFLUX_ISA": "baseline"}}),
    "wavefronts": (["--tiles", 1], {"env": {"STARFLUX_WAVEFRONTS": "1"}}),
    "2-ranks": ([], {"ranks": 2}),
    "3-ranks": (["--tiles", 5], {"ranks": 3}),
    "4-ranks": ([], {"ranks": 4}),
} | WITH_A_GPU


@pytest.fixture(scope="module")
def reference(module_starflux):
    return run_serially(module_starflux, EVERYTHING)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_agree(request, starflux, reference, layout):
    result = run_in_layout(request, starflux, EVERYTHING, LAYOUTS[layout])
    assert figures(result) == pytest.approx(figures(reference), rel=1e-11, abs=1e-11)


def test_schedulers_and_restarts_give_the_same_bits(starflux):
    assert_a_restart_gives_the_same_bits(starflux, EVERYTHING, tiles=3, step=1)
