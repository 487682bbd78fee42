"""The same kinetic run on any layout. This file needs only pytest and the standard library."""

import pytest
from layouts import (
    WITH_A_GPU,
    assert_a_restart_gives_the_same_bits,
    figures,
    run_in_layout,
    run_serially,
)
from transport_cases import QUIET, SAMPLES, box, patchwork

# Errors against this lopsided formula are fingerprints of whole fields, in the summary.
PROBE = "sin(9*x + 7*y + 5*z) + x"
FLOW = {"u": "0.3*sin(2*pi*y) + 0.01*noise", "v": "0.2*cos(2*pi*x)"}
VISCOUS = {"viscosity": 0.01, "sound_speed": 5}
GUSTS = {"type": "inflow", "u": "0.3 + 0.1*sin(40*t + y)"}


def case(mesh, physics, initial, boundaries, **time):
    return {
        "solver": "kinetic",
        "mesh": mesh,
        "physics": physics,
        "boundaries": boundaries,
        "initial": initial,
        "exact": dict.fromkeys(initial, PROBE),
        "time": {"steps": 12} | time,
        "output": QUIET,
    }


CASES = {
    "shocks": case(
        patchwork(4, 4, bent=True),
        {"model": "euler"},
        FLOW | {"p": "x + y < 0.9 ? 1 : 1e-3"},
        {"xmin": GUSTS, "xmax": "outflow", "all": {"type": "wall", "measure_force": True}},
    ),
    "isothermal": case(
        {"box": box(3, 2, 2)}, {"model": "euler", "gamma": 1}, FLOW, {"all": "periodic"}, order=4
    ),
    "channel": case(
        {"box": box(5, 3, 3)},
        VISCOUS | {"model": "navier-stokes", "force": [1, 0, 0.5]},
        FLOW,
        {"xmin": GUSTS, "xmax": "outflow", "z": "periodic"},
    ),
    "mhd": case(
        {"box": box(4, 4), "subcells": 3, "degree": 3},
        VISCOUS | {"model": "mhd", "resistivity": 0.02},
        FLOW | {"bx": "0.2*sin(2*pi*y)"},
        {"x": "periodic", "y": {"type": "wall", "measure_force": True}},
        cfl=4,
    ),
    "waves": case(
        {"file": str(SAMPLES / "pipe.msh")},
        {"model": "maxwell"},
        {"ez": "noise", "hx": "sin(3*y)"},
        {"inlet": {"type": "inflow", "ex": "sin(9*t)"}, "outlet": "outflow"},
    ),
}
LAYOUTS = {
    "tiles": (["--tiles", 9, "--sched", "dmda"], {}),
    "baseline": (["--tiles", 2], {"env": {"STARFLUX_ISA": "baseline"}}),
    "wavefronts": (["--tiles", 1], {"env": {"STARFLUX_WAVEFRONTS": "1"}}),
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
    assert figures(result) == pytest.approx(figures(expected), rel=1e-9, abs=1e-9)


def test_a_restart_gives_the_same_bits_or_moves_to_other_ranks(starflux, reference):
    problem, expected = reference
    assert_a_restart_gives_the_same_bits(starflux, problem, tiles=4, step=5)
    first = starflux.run(problem, "--tiles", 9, keys={"time.steps": 5})
    moved = starflux.run(problem, "--restart", folder=first.folder, ranks=3)
    assert figures(moved) == pytest.approx(figures(expected), rel=1e-9, abs=1e-9)
