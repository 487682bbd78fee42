"""Periodic pairs that turn, and velocities that do not fit a pair."""

import math

import pytest
from test_bad_input import assert_refused
from transport_cases import QUIET, SAMPLES, box, case, periodic

SPIRAL = "sin(4*(atan2(y, x) - t))*(x^2 + y^2)"


def write_sector(path, dimension, cells=6):
    """A quarter of a ring in first-order elements, whose straight sides are a periodic pair."""
    layers = range(dimension - 1)
    places = [(r, a, z) for r in (1, 2) for a in range(cells + 1) for z in layers]
    number = {place: n for n, place in enumerate(places, 1)}
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", str(len(places))]
    for (r, a, z), n in number.items():
        angle = a * math.pi / 2 / cells
        lines.append(f"{n} {r * math.cos(angle)} {r * math.sin(angle)} {z}")
    lines += ["$EndNodes", "$Elements", str(cells)]
    for a in range(cells):
        ring = (1, a), (2, a), (2, a + 1), (1, a + 1)
        nodes = " ".join(str(number[(*corner, z)]) for z in layers for corner in ring)
        lines.append(f"{a + 1} {2 * dimension - 1} 2 1 1 {nodes}")
    pairs = [f"{number[r, cells, z]} {number[r, 0, z]}" for r in (1, 2) for z in layers]
    lines += ["$EndElements", "$Periodic", "1", f"{dimension - 1} 2 1", str(len(pairs)), *pairs]
    path.write_text("\n".join([*lines, "$EndPeriodic", ""]))
    return {"file": str(path), "subcells": [2, 2, 1][:dimension], "degree": 4}


WITH_VECTORS = {
    "euler": {"solver": "kinetic", "physics": {"model": "euler"}},
    "maxwell": {"solver": "maxwell"},
}


@pytest.mark.parametrize("dimension", [2, 3])
def test_transport_follows_a_flow_that_turns_with_the_pair(starflux, dimension):
    mesh = write_sector(starflux.home / "sector.msh", dimension)
    problem = case(mesh, ["-y", "x", 0][:dimension], SPIRAL, time={"end": 0.5, "step": 0.005})
    assert starflux.run(problem, "--workers=1").summary["errors"]["f"]["l2"] < 1e-3
    straight = {"physics.velocity": [1, 0.5, 0][:dimension]}
    assert_refused(starflux, problem, keys=straight, words=["physics.velocity", "turn with"])


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("name", WITH_VECTORS)
def test_solvers_with_vectors_refuse_a_turned_pair(starflux, name, dimension):
    mesh = write_sector(starflux.home / "sector.msh", dimension)
    problem = WITH_VECTORS[name] | {"mesh": mesh, "time": {"steps": 1}}
    assert_refused(starflux, problem, words=["mesh.file", "elements 1 and 6", "Rotate"])


@pytest.mark.parametrize("name", WITH_VECTORS)
def test_they_take_a_translated_pair(starflux, name):
    mesh = {"file": str(SAMPLES / "channel.msh")}
    problem = WITH_VECTORS[name] | {"mesh": mesh, "time": {"steps": 1}, "output": QUIET}
    assert starflux.run(problem, "--workers=1").summary["steps"] == 1


@pytest.mark.parametrize("velocity", [["1 + x", 0], [1, "x*sin(2*pi*y)"], ["x - 0.5", 0]])
def test_a_velocity_that_differs_across_a_pair_is_refused(starflux, velocity):
    problem = periodic(case({"box": box(1, 1), "subcells": 4}, velocity, 1))
    assert_refused(starflux, problem, words=["physics.velocity", "at (0, ", "at (1, ", "the same"])


def test_a_field_that_vanishes_at_the_points_of_the_macrocells_sets_the_step(starflux):
    shear = "sin(2*pi*(x - t*sin(2*pi*y)))"
    mesh = {"box": box(1, 1), "subcells": 12, "degree": 3}
    problem = periodic(case(mesh, ["sin(2*pi*y)", 0], shear, time={"end": 0.25}))
    assert starflux.run(problem, "--workers=1").summary["errors"]["f"]["l2"] < 0.01
