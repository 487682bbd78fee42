"""The transport solver against theory, the direct solve, and SCHNAPS."""

import random

import numpy as np
import pytest
from conftest import BENCH, SHARED, shared_case
from transport_cases import QUIET, SAMPLES, box, case, patchwork, periodic, write_tumbled_cube

ROUGH = "1 + sin(3*x + 2*y - z - 4*t) + 0.3*noise"
SHARED_MESHES = {
    "petsc_gmsh-hex-20node": 3,
    "petsc_quads-q2": 2,
    "pyhope_box_v41": 3,
    "schnaps_testdisque2d": 3,
    "schnaps_torus_400": 3,
}
MESHES = {
    "bent": ({"box": box(4, 3, bent=True), "subcells": 3, "degree": 1}, 2),
    "bent-3d": ({"box": box(3, 3, 2, bent=True), "subcells": 2, "degree": [1, 2, 3]}, 3),
    "patchwork": (patchwork(4, 2), 2),
    "bent-patchwork": (patchwork(4, 4, bent=True), 2),
    "bent-patchwork-3d": (patchwork(2, 2, 2, bent=True), 3),
    "annulus": ({"file": str(SAMPLES / "annulus.msh"), "subcells": 2, "degree": 4}, 2),
    "pipe": ({"file": str(SAMPLES / "pipe.msh"), "subcells": [1, 2, 3]}, 3),
    "channel": ({"file": str(SAMPLES / "channel.msh"), "subcells": 2}, 3),
}


def oblique(seed, dimension):
    rng = random.Random(seed)
    return [rng.choice([-1, 1]) * rng.uniform(0.1, 1) for _ in range(dimension)]


def final(result):
    return result.fields["f"].values[-1]


def error(result):
    return result.summary["errors"]["f"]["l2"]


def order(coarse, fine):
    return np.log2(error(coarse) / error(fine))


def assert_sweep_equals_direct(starflux, problem, *options):
    swept = final(starflux.run(problem, *options))
    direct = final(starflux.run(problem, keys={"method": "direct"}))
    np.testing.assert_allclose(swept, direct, rtol=0, atol=1e-10)


@pytest.mark.parametrize("name", SHARED_MESHES)
@pytest.mark.parametrize("seed", [1, 2])
def test_the_sweep_equals_the_direct_solve_on_public_meshes(starflux, name, seed):
    path = SHARED / "data" / "meshes" / f"{name}.msh"
    if not path.exists():
        pytest.skip(f"{path} is absent")
    velocity = oblique(f"{name}{seed}", SHARED_MESHES[name])
    problem = case({"file": str(path)}, velocity, ROUGH, time={"cfl": 20**seed, "steps": 3})
    assert_sweep_equals_direct(starflux, problem, "--tiles", 4 * seed - 3)


@pytest.mark.parametrize("name", MESHES)
def test_the_sweep_equals_the_direct_solve(starflux, name):
    mesh, dimension = MESHES[name]
    problem = case(mesh, oblique(name, dimension), ROUGH)
    problem["time"] = {"step": 0.4, "end": 1, "scheme": "dirk3"}
    problem["physics"]["source"] = "cos(t + x*y)"
    assert_sweep_equals_direct(starflux, problem, "--tiles", 3)


@pytest.mark.parametrize(
    ("mesh", "velocity", "step"),
    [
        ({"box": box(1, 1), "subcells": 1}, [1, -0.3], 0.5),
        ({"box": box(1, 2, 1), "subcells": 2}, [1, -0.3, 0.6], 0.3),
        ({"box": box(5, 4), "subcells": 3}, [-1, 0.7], 3),
        (patchwork(4, 4, bent=True), [0.5, 0], 0.2),
        ({"box": box(4, 4), "subcells": 3}, ["sin(2*pi*y)", "cos(2*pi*x)"], 0.5),
    ],
)
@pytest.mark.parametrize("workers", [1, 2])
def test_periodic_cycles_are_solved_to_round_off(starflux, mesh, velocity, step, workers):
    problem = periodic(case(mesh, velocity, ROUGH, time={"step": step, "steps": 3}))
    assert_sweep_equals_direct(starflux, problem, "--tiles", 4, "--workers", workers)


@pytest.mark.parametrize(
    ("macrocells", "subcells", "velocity", "solves"),
    [
        ((12, 1), [8, 1], [1, -0.9], 1),
        ((1, 12), [2, 8], [0.8, 1], 1.5),
        ((12, 1), [8, 4], [-1, 0.9], 1.75),
        ((4, 1, 1), [8, 1, 3], [1, 0.8, -0.9], 5 / 3),
    ],
)
def test_short_periodic_rows_are_solved_without_repeats(
    starflux, macrocells, subcells, velocity, solves
):
    """A row of n subcells takes 2 n - 1 solves, however often the flow goes round it in a step."""
    mesh = {"box": box(*macrocells), "subcells": subcells}
    problem = case(mesh, velocity, ROUGH, time={"step": 9, "steps": 3, "scheme": "dirk3"})
    problem["boundaries"] |= {a: "periodic" for a, count in zip("xyz", macrocells) if count == 1}
    assert_sweep_equals_direct(starflux, problem, "--tiles", 2)
    assert starflux.run(problem).diagnostics["solves_per_subcell"] == pytest.approx(solves)


@pytest.mark.parametrize(
    ("mesh", "velocity"),
    [
        ({"box": box(40, 1), "subcells": [40, 2]}, [-1, 900]),
        ({"box": box(3, 2, 1), "subcells": [5, 2, 4]}, [1, -4, 3]),
    ],
)
def test_short_periodic_rows_may_lie_on_other_cycles(starflux, mesh, velocity):
    problem = periodic(case(mesh, velocity, ROUGH, time={"cfl": 5, "steps": 3}))
    assert_sweep_equals_direct(starflux, problem, "--tiles", 2)


def test_a_step_too_long_for_its_cycles_is_refused(starflux):
    problem = periodic(case({"box": box(2, 2)}, [1, 0.7], ROUGH, time={"step": 1e7, "steps": 1}))
    assert "shorter step" in starflux.run(problem, "--tiles", 2, status=2).error


@pytest.mark.parametrize("name", MESHES)
def test_constants_stay(starflux, name):
    mesh, dimension = MESHES[name]
    result = starflux.run(case(mesh, oblique(name, dimension), "3"))
    assert result.summary["errors"]["f"]["max"] < 1e-12


def test_constants_stay_in_a_field_with_divergence(starflux):
    result = starflux.run(case(patchwork(4, 4, bent=True), ["sin(5*x*y)", "x - y^2"], "3"))
    assert result.summary["errors"]["f"]["max"] < 1e-12


def assert_mass_balances(starflux, mesh, velocity):
    problem = case(mesh, velocity, ROUGH, output=QUIET | {"series": {"every": 1}})
    problem["physics"]["source"] = "cos(9*t + x*y)"
    series = starflux.run(problem).series
    gain = (series["inflow"] - series["outflow"] + series["source"]).values
    change = np.diff(series["mass"]) / np.diff(series["time"])
    assert abs(gain).max() > 0.1
    np.testing.assert_allclose(change, (gain[1:] + gain[:-1]) / 2, rtol=0, atol=1e-10)


@pytest.mark.parametrize("name", MESHES)
def test_mass_balances_the_boundary_fluxes(starflux, name):
    mesh, dimension = MESHES[name]
    assert_mass_balances(starflux, mesh, oblique(name, dimension))


@pytest.mark.parametrize("velocity", [[0.5, -0.8, 0.3], [1, 0.1, 0]])
def test_mass_balances_across_tumbled_faces_that_do_not_conform(starflux, tmp_path, velocity):
    mesh = {"file": write_tumbled_cube(tmp_path / "cube.msh", 7), "subcells": [1, 2, 3]}
    assert_mass_balances(starflux, mesh | {"degree": [3, 1, 2]}, velocity)


def test_the_numbering_of_elements_changes_nothing(starflux, tmp_path):
    results = []
    for seed in (0, 1, 2):
        mesh = {"file": write_tumbled_cube(tmp_path / f"{seed}.msh", seed), "subcells": 2}
        mesh["regions"] = {2: {"subcells": 3, "degree": 1}}
        results.append(starflux.run(case(mesh, [0.7, -0.2, 0.4], "sin(3*x + 2*y - z - 1.3*t)")))
    assert error(results[0]) < 0.05  # degree 1 on nine subcells across
    for result in results[1:]:
        assert error(result) == pytest.approx(error(results[0]), rel=1e-9)


def test_energy_does_not_grow_on_a_curved_periodic_mesh(starflux):
    problem = periodic(case({"box": box(3, 3, 3, bent=True)}, [1, 0.2, -0.5], "noise"))
    problem |= {"time": {"cfl": 3, "steps": 200}, "output": QUIET | {"series": {"every": 1}}}
    series = starflux.run(problem).series
    assert np.diff(series["l2_norm"]).max() < 1e-13
    np.testing.assert_allclose(series["mass"], series["mass"][0], rtol=0, atol=1e-12)


def run_wave(starflux, mesh, dimension):
    in_3d = {"physics.velocity": [0.8, -0.5, 0.3], "constants.omega": 0.7} if dimension == 3 else {}
    return starflux.run(BENCH / "plane-wave.yaml", keys={"mesh": mesh} | in_3d)


@pytest.mark.parametrize(
    ("degree", "bent", "dimension"),
    [(p, bent, 2) for p in (1, 2, 3, 4) for bent in (False, True)] + [(2, False, 3), (2, True, 3)],
)
def test_the_order_in_space(starflux, degree, bent, dimension):
    mesh = {"box": box(*[3] * dimension, bent=bent), "degree": degree}
    subcells = 8 if degree == 1 else 2
    runs = [run_wave(starflux, mesh | {"subcells": k * subcells}, dimension) for k in (1, 2)]
    assert order(*runs) >= degree + (0 if bent else 0.7)


@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("bent", [False, True])
def test_the_order_across_faces_that_do_not_conform(starflux, degree, bent):
    runs = []
    for scale in (2, 4):
        mesh = {"box": box(4, 4, bent=bent, region="(x > 0.5) != (y > 0.5)"), "degree": degree}
        mesh |= {"subcells": 2 * scale, "regions": {1: {"subcells": 3 * scale}}}
        runs.append(run_wave(starflux, mesh, 2))
    assert order(*runs) >= degree


def test_the_order_in_a_rotating_flow(starflux):
    turned = "exp(-4*((x*cos(t) + y*sin(t) - 1.5)^2 + (y*cos(t) - x*sin(t))^2))"
    runs = []
    for subcells in (6, 12):
        mesh = {"file": str(SAMPLES / "annulus.msh"), "subcells": subcells}
        time = {"step": 0.005, "end": 0.5, "scheme": "dirk3"}
        runs.append(starflux.run(case(mesh, ["-y", "x"], turned, time=time)))
    assert order(*runs) >= 2


@pytest.mark.parametrize(
    ("scheme", "is_periodic", "least"),
    [
        ("backward-euler", True, 0.9),
        ("backward-euler", False, 0.9),
        ("crank-nicolson", True, 1.95),
        ("crank-nicolson", False, 1.95),
        ("dirk3", True, 2.95),
        ("dirk3", False, 2.4),
    ],
)
def test_the_order_in_time(starflux, scheme, is_periodic, least):
    keys = {"time.scheme": scheme} | ({"boundaries.all": "periodic"} if is_periodic else {})
    runs = [
        starflux.run(BENCH / "forced-wave.yaml", keys=keys | {"time.step": step})
        for step in (0.02, 0.01)
    ]
    assert order(*runs) >= least


def test_the_dirk_damps_in_one_long_step(starflux):
    problem = case({"box": box(3, 3)}, [1, 0.5], "1", initial={"f": "1 + noise"})
    problem["time"] = {"step": 1e8, "steps": 1, "scheme": "dirk3"}
    assert starflux.run(problem).summary["errors"]["f"]["max"] < 1e-6


@pytest.mark.parametrize("scheme", ["crank-nicolson", "dirk3"])
def test_the_split_into_macrocells_changes_nothing(starflux, scheme):
    def sorted_state(macrocells, subcells):
        problem = case({"box": box(*macrocells), "subcells": subcells}, [0.8, -0.5], "sin(5*x*y-t)")
        fields = starflux.run(problem, "--tiles", 4, keys={"time.scheme": scheme}).fields
        x, y, f = fields["x"].values.round(9), fields["y"].values.round(9), fields["f"].values[-1]
        return f[np.lexsort((f, x, y))]

    whole = sorted_state([1, 1], 12)
    for macrocells, subcells in (([12, 12], 1), ([3, 2], [4, 6])):
        np.testing.assert_allclose(sorted_state(macrocells, subcells), whole, rtol=0, atol=1e-12)


def test_steps_meet_the_output_times_and_the_end(starflux):
    problem = case({"box": box(2, 2)}, [1, 0.5], "x + y - 1.5*t", time={"step": 0.07, "end": 0.5})
    result = starflux.run(problem, keys={"output.interval": 0.2})
    assert list(result.fields["time"]) == [0, 0.2, 0.4, 0.5]
    assert result.summary["steps"] == 8
    assert error(result) < 1e-10


def test_the_default_step_has_a_cfl_number_of_one(starflux):
    problem = case({"box": box(2, 5), "subcells": 2}, [3, 4], "1", time={"end": 0.995})
    result = starflux.run(problem)
    assert (result.summary["steps"], result.summary["time"]) == (100, 0.995)


def test_the_table_case_is_exact_and_matches_schnaps_at_degree_one(starflux):
    table = shared_case("upwind-table.yaml")
    assert error(starflux.run(table)) < 1e-13
    coarse = starflux.run(table, keys={"mesh.degree": 1, "mesh.box.macrocells": [10, 10]})
    assert error(coarse) == pytest.approx(2.398e-5, rel=0.01)


def test_the_torus(starflux):
    assert error(starflux.run(shared_case("torus.yaml"))) < 1e-3
