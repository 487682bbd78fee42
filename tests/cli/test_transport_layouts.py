"""The same transport on any layout. This file needs only pytest and the standard library."""

import pytest
from layouts import WITH_A_GPU, assert_a_restart_gives_the_same_bits, run_in_layout, run_serially
from transport_cases import QUIET, SAMPLES, box, case, patchwork, periodic

# Errors against this lopsided formula are fingerprints of the whole field, in the summary.
PROBE = {"exact": {"f": "sin(9*x + 7*y + 5*z) + x"}}
STATE = "1 + sin(3*x + 2*y - z - 4*t) + 0.3*noise"
DIRK = {"step": 0.03, "steps": 30, "scheme": "dirk3"}
LONG = {"cfl": 2, "steps": 30}
CASES = {
    "plane": case({"box": box(6, 5), "subcells": 4}, [0.6, -0.8], STATE, time=LONG),
    "cube": case({"box": box(3, 3, 3), "subcells": 6}, [-0.6, 0.5, 0.4], STATE, time=DIRK),
    "high": case({"box": box(2, 2, 1), "degree": 7}, [0.6, 0.5, -0.4], STATE, time=LONG),
    "patchwork": case(patchwork(4, 2, 2, bent=True), [0.9, 0.1, -0.2], STATE, time=DIRK),
    "periodic": periodic(case({"box": box(4, 4), "subcells": 5}, [1, -0.4], STATE, time=LONG)),
    "ring": case(
        {"file": str(SAMPLES / "annulus.msh"), "subcells": 3}, ["-y", "x"], STATE, time=DIRK
    ),
}
CASES["cube"]["physics"]["source"] = "x*y"
CASES["plane"]["physics"]["source"] = "x*cos(t)"
LAYOUTS = {
    "tiles": (["--tiles", 7, "--sched", "dmda"], {}),
    "baseline": (["--tiles", 2], {"env": {"STARFLUX_ISA": "baseline"}}),
    "wavefronts": (["--tiles", 1], {"env": {"STARFLUX_WAVEFRONTS": "1"}}),
    "wavefronts-on-2-ranks": ([], {"env": {"STARFLUX_WAVEFRONTS": "1"}, "ranks": 2}),
    "3-ranks": (["--tiles", 5], {"ranks": 3}),
    "4-ranks": ([], {"ranks": 4}),
    "cuda-tiles": (["--device", "cuda", "--tiles", 3], {}),
} | WITH_A_GPU


def figures(result):
    totals = {k: v for k, v in result.diagnostics.items() if k != "solves_per_subcell"}
    return totals | result.summary["errors"]["f"]


@pytest.fixture(scope="module", params=CASES)
def reference(request, module_starflux):
    problem = CASES[request.param] | PROBE
    return problem, run_serially(module_starflux, problem)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_agree(request, starflux, reference, layout):
    problem, expected = reference
    result = run_in_layout(request, starflux, problem, LAYOUTS[layout])
    assert figures(result) == pytest.approx(figures(expected), rel=1e-11, abs=1e-11)


@pytest.mark.parametrize(
    ("dimension", "degree", "subcells", "bent"),
    [
        *((2, degree, 200 // degree, degree == 3) for degree in (1, 2, 3, 4)),
        *((3, degree, 24 // degree, degree == 1) for degree in (1, 2, 3)),
    ],
)
def test_wide_wavefronts_on_a_gpu(gpu, starflux, dimension, degree, subcells, bent):
    """Each size of cell has its own kernel, and these levels take many blocks and turns."""
    mesh = {"box": box(*[3] * dimension, bent=bent), "subcells": subcells, "degree": degree}
    time = {"cfl": 2, "steps": 9, "scheme": "dirk3"}
    problem = case(mesh, [0.6, -0.5, 0.4][:dimension], STATE, time=time) | PROBE
    expected, result = (starflux.run(problem, "--device", device) for device in ("cpu", "cuda"))
    assert figures(result) == pytest.approx(figures(expected), rel=1e-11, abs=1e-11)
    first = starflux.run(problem, "--device", "cuda", keys={"time.steps": 2})
    rest = starflux.run(problem, "--device", "cuda", "--restart", folder=first.folder)
    assert rest.state_hash == result.state_hash


@pytest.mark.parametrize("layout", ["wavefronts", "wavefronts-on-2-ranks", "cuda"])
@pytest.mark.parametrize(
    ("velocity", "cfl"), [([1, 0.01], 1), ([-1, 0.01], 4), (["1 + 9*x^4", 0.01], 12)]
)
def test_a_pipe_is_swept_in_segments(request, starflux, layout, velocity, cfl):
    """In the last flow, errors reach further at the end than where they are measured."""
    mesh = {"box": box(200, 1), "subcells": [40, 3]}
    problem = case(mesh, velocity, STATE, time={"cfl": cfl, "steps": 4}) | PROBE
    expected = run_serially(starflux, problem)
    result = run_in_layout(request, starflux, problem, LAYOUTS[layout])
    assert expected.diagnostics["solves_per_subcell"] == 1
    assert 1 < result.diagnostics["solves_per_subcell"] < 3
    assert figures(result) == pytest.approx(figures(expected), rel=1e-12, abs=1e-12)


def test_schedulers_and_restarts_give_the_same_bits(starflux, reference):
    problem, _ = reference
    assert_a_restart_gives_the_same_bits(starflux, problem, tiles=4, step=13)


def test_a_restart_may_change_the_ranks_and_the_step(starflux):
    problem = case({"box": box(4, 4)}, [1, 0.5], "x + y - 1.5*t", time={"step": 0.1, "end": 0.25})
    first = starflux.run(problem, ranks=2)
    keys = {"time.step": 0.05, "time.end": 0.5}
    rest = starflux.run(problem, "--restart", keys=keys, folder=first.folder, ranks=3)
    assert (rest.summary["steps"], rest.summary["time"]) == (8, 0.5)
    assert rest.summary["errors"]["f"]["max"] < 1e-10


def test_more_ranks_than_macrocells(starflux):
    problem = case({"box": box(2, 1), "subcells": 3}, [-1, 0.5], "x + y + 0.5*t", output=QUIET)
    assert starflux.run(problem, ranks=3).summary["errors"]["f"]["max"] < 1e-12
