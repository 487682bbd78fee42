"""The same Maxwell run on any layout, and the cases that are refused.

This file needs only pytest and the standard library.
"""

import re

import pytest
from layouts import (
    WITH_A_GPU,
    assert_a_restart_gives_the_same_bits,
    figures,
    run_in_layout,
    run_serially,
)
from maxwell_cases import FIELDS, NOISE, case
from transport_cases import SAMPLES, box, patchwork

# Errors against this lopsided formula are fingerprints of whole fields, in the summary.
START = {"initial": NOISE, "exact": dict.fromkeys(FIELDS, "sin(9*x + 7*y + 5*z) + x")}
STEPS = {"steps": 12}
CURRENT = {"density": ["y", "sin(3*x)", "x*y"], "pulse": "cos(9*t)"}
MATERIALS = {"1": {"permittivity": 3, "conductivity": 2}, "3": {"permeability": 2}, "all": 1}
CORE = "max(abs(x - 0.5), abs(y - 0.5)) < 0.25"


def wave(direction, polarisation):
    return {"pulse": "sin(7*t)", "direction": direction, "polarisation": polarisation}


CASES = {
    "patchwork": case(
        patchwork(4, 4, bent=True),
        {"xmin": "silver-muller", "xmax": "magnetic", "all": "conductor"},
        STEPS,
        physics={"materials": MATERIALS, "current": CURRENT, "incident": wave([1, 1], [1, -1, 1])},
        **START,
    ),
    "layers": case(
        {"box": box(4, 4, 3, region=CORE), "regions": {1: {"subcells": 2, "degree": 3}}},
        {"z": "periodic", "all": "pml"},
        STEPS,
        physics={"materials": {"1": 2, "all": 1}, "incident": wave([2, 1, 0], [1, -2, 1])},
        **START,
    ),
    "pipe": case({"file": str(SAMPLES / "pipe.msh")}, {"inlet": "silver-muller"}, STEPS, **START),
}
LAYOUTS = {
    "tiles": (["--tiles", 9, "--sched", "dmda"], {}),
    "baseline": (["--tiles", 2], {"env": {"STARFLUX_ISA": "baseline"}}),
    "2-ranks": (["--tiles", 5], {"ranks": 2}),
    "4-ranks": ([], {"ranks": 4}),
} | WITH_A_GPU


@pytest.fixture(scope="module", params=CASES)
def reference(request, module_starflux):
    problem = CASES[request.param]
    return problem, run_serially(module_starflux, problem)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_agree(request, starflux, reference, layout):
    problem, expected = reference
    result = run_in_layout(request, starflux, problem, LAYOUTS[layout])
    assert figures(result) == pytest.approx(figures(expected), rel=1e-11)


@pytest.mark.parametrize("dimension", [2, 3])
def test_the_gpu_agrees_at_every_degree(gpu, starflux, dimension):
    """A column of macrocells for each degree: one in a layer, one affine and one curved."""
    bend = ["x + 0.2*x*max(y - 0.7, 0)", "y", "z"][:dimension]
    mesh = {
        "box": box(*[7, 3, 1][:dimension], map=bend, region="1 + floor(7*x)"),
        "subcells": [3, 1, 1][:dimension],
        "regions": {degree: {"degree": degree} for degree in range(1, 8)},
    }
    problem = case(mesh, {"ymin": "pml", "all": "conductor"}, {"steps": 3}, **START)
    on_cores, on_gpu = (starflux.run(problem, "--device", device) for device in ("cpu", "cuda"))
    assert figures(on_gpu) == pytest.approx(figures(on_cores), rel=1e-11)


def test_a_restart_gives_the_same_bits_or_moves_to_other_ranks(starflux, reference):
    problem, expected = reference
    assert_a_restart_gives_the_same_bits(starflux, problem, tiles=4, step=5)
    first = starflux.run(problem, "--tiles", 9, keys={"time.steps": 5})
    moved = starflux.run(problem, "--restart", folder=first.folder, ranks=3)
    assert figures(moved) == pytest.approx(figures(expected), rel=1e-11)


SQUARE = {"box": box(4, 4)}
REFUSALS = {
    "no material": (
        case({"file": str(SAMPLES / "inclusion.msh")}, "conductor", STEPS),
        {"physics.materials.2": 4},
        ["physics.materials", "region core has no material"],
    ),
    "curved side": (
        case({"box": box(4, 4, bent=True)}, {"ymax": "pml"}, STEPS),
        {},
        ["boundaries.ymax", "not aligned with its box", "element"],
    ),
    "sheared layer": (
        case({"box": box(4, 4, map=["x", "y + 0.2*x"])}, {"xmax": "pml"}, STEPS),
        {},
        ["boundaries.xmax", "not aligned with its box", "straight along x"],
    ),
    "cut macrocells": (
        case(SQUARE, {"xmin": {"type": "pml", "thickness": 0.3}}, STEPS),
        {},
        ["boundaries.xmin.thickness", "not aligned with its box", "x = 0.3"],
    ),
    "no layer": (
        case(SQUARE, {"xmin": {"type": "pml", "thickness": 1e-9}}, STEPS),
        {},
        ["xmin.thickness", "whole macrocells"],
    ),
    "only layers": (case({"box": box(2, 2)}, "pml", STEPS), {}, ["leave nothing", "along x"]),
    "closed to the wave": (
        case(SQUARE, "conductor", STEPS, physics={"incident": wave([1, 0], [0, 0, 1])}),
        {},
        ["physics.incident", "cannot enter"],
    ),
    "wave into a material": (
        case(SQUARE, "silver-muller", STEPS, physics={"incident": wave([1, 0], [0, 0, 1])}),
        {"physics.materials.all": 2},
        ["physics.incident", "needs a vacuum", "the region"],
    ),
    "wave along a period": (
        case(SQUARE, {"x": "pml"}, STEPS, physics={"incident": wave([1, 1], [0, 0, 1])}),
        {"boundaries.y": "periodic"},
        ["physics.incident.direction", "periodic axis"],
    ),
    "longitudinal wave": (
        case(SQUARE, "pml", STEPS, physics={"incident": wave([1, 0], [1, 0, 1])}),
        {},
        ["physics.incident.polarisation", "right angles"],
    ),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_bad_case_is_refused_by_name(starflux, name):
    problem, keys, words = REFUSALS[name]
    error = starflux.run(problem, keys=keys, status=2).error
    assert all(word in error for word in words), error


def test_a_step_beyond_stability_is_refused_with_the_limit(starflux):
    problem = case(SQUARE, "conductor", STEPS)
    limit = starflux.run(problem).diagnostics["stable_step"]
    starflux.run(problem, keys={"time.step": 0.999 * limit})
    error = starflux.run(problem, keys={"time.step": 1.001 * limit}, status=2).error
    assert "time.step" in error and "beyond stability" in error
    assert float(re.search(r"mesh is ([\d.]+)", error)[1]) == pytest.approx(limit, rel=1e-3)
