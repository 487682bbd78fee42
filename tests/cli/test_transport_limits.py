"""Extreme scales, and failures in mid-run. This file needs only pytest and the standard library."""

import pytest
from test_bad_input import assert_refused
from transport_cases import QUIET, box, case, periodic

MESH = {"box": box(4, 4), "subcells": 2}
FLOW = [1, 0.5]
PLANE = "x + y - 1.5*t"


def largest_error(result):
    return result.summary["errors"]["f"]["max"]


@pytest.mark.parametrize("step", [1e6, 1e12, 1e300])
def test_a_step_far_beyond_the_end_is_cut_to_it(starflux, step):
    result = starflux.run(case(MESH, FLOW, PLANE, time={"step": step, "end": 0.7}))
    assert result.summary["steps"] == 1
    assert largest_error(result) < 1e-10


def test_a_step_that_is_never_taken_is_not_refused(starflux):
    problem = periodic(case(MESH, FLOW, "1", time={"step": 1e6, "end": 0.1}))
    assert largest_error(starflux.run(problem, "--tiles", 4)) < 1e-12


def test_a_restart_keeps_the_bits_where_outputs_set_the_step(starflux):
    output = QUIET | {"interval": 0.007}
    problem = case(MESH, FLOW, "sin(x - 900*t)", time={"cfl": 5, "steps": 20}, output=output)
    first = starflux.run(problem, "--tiles", 1, keys={"time.steps": 7})
    rest = starflux.run(problem, "--tiles", 1, "--restart", folder=first.folder)
    assert rest.state_hash == starflux.run(problem, "--tiles", 1).state_hash


@pytest.mark.parametrize("speed", [1e-200, 1e40, 1e200])
def test_the_unit_of_speed_does_not_matter(starflux, speed):
    def error_at(speed):
        problem = case(MESH, [speed, speed / 2], "sin(2*pi*(x + y))", time={"steps": 3})
        return largest_error(starflux.run(periodic(problem)))

    assert error_at(speed) == pytest.approx(error_at(1), rel=1e-11)


def test_a_step_that_underflows_is_refused(starflux):
    problem = case(MESH, FLOW, "1", time={"step": 5e-324, "steps": 1})
    assert_refused(starflux, problem, words=["time", "too short"])


def test_an_endless_cycle_of_large_cells_is_refused_soon(starflux):
    mesh = {"box": box(1, 1, 1), "degree": 7}
    problem = periodic(case(mesh, [1, 0.3, 0.2], "1", time={"step": 1e9, "steps": 1}))
    assert_refused(starflux, problem, words=["time", "does not settle"])


def test_an_overflow_fails_the_run(starflux):
    physics = {"velocity": [0, 0], "source": "1e308 * (y > 0.9)"}
    problem = case(MESH, FLOW, "1", physics=physics, time={"step": 1, "steps": 5})
    result = starflux.run(problem, status=1, ranks=2)
    assert "overflowed" in result.error
    assert not (result.folder / "checkpoint.nc").exists()


def test_a_formula_need_not_hold_beyond_the_end(starflux):
    starflux.run(case(MESH, FLOW, "sqrt(0.3 - t)", time={"step": 0.1, "end": 0.3}))


def test_a_formula_that_fails_later_on_one_rank(starflux):
    problem = case(MESH, FLOW, "sqrt(2 - t*(y > 0.9))", time={"step": 0.01, "end": 3}, exact={})
    assert "boundaries.all.f" in starflux.run(problem, status=1, ranks=2).error


def test_a_velocity_that_fails_at_inner_nodes_is_named_alone(starflux):
    problem = case(MESH, ["1 / (abs(y - 0.8125) > 1e-3)", 0.5], "1")
    message = starflux.run(problem, status=2, ranks=2).error
    assert "physics.velocity" in message
    assert "time:" not in message


def test_a_varying_inflow_is_not_stored_for_many_steps(starflux):
    mesh = {"box": box(1, 1, 1), "subcells": [150, 150, 1], "degree": 1}
    time = {"steps": 60, "scheme": "dirk3"}
    problem = case(mesh, [1, 0.5, 0], "1", time=time, checkpoint=False)
    env = {"ASAN_OPTIONS": "detect_leaks=0:quarantine_size_mb=1"}

    def peak(inflow):
        keys = {"boundaries.all.f": inflow}
        result = starflux.run(problem, "--device", "cpu", "--workers", 1, keys=keys, env=env)
        return result.summary["peak_memory_bytes"]

    assert peak("1 + t") - peak("1") < 230e6


def test_thousands_of_groups_on_a_cycle(starflux):
    mesh = {"box": box(50, 50), "degree": 1}
    problem = periodic(case(mesh, FLOW, "sin(2*pi*(x + y))", time={"steps": 2}))
    many = starflux.run(problem, "--device", "cpu", "--tiles", 2000)
    direct = starflux.run(problem, keys={"method": "direct"})
    assert largest_error(many) == pytest.approx(largest_error(direct), abs=1e-11)
