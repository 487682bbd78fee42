"""The same two-fluid run on any layout. This file needs only pytest and the standard library."""

import pytest
from layouts import WITH_A_GPU, figures, run_in_layout, run_serially
from transport_cases import QUIET
from two_fluid_cases import SOD, case

# Errors against this lopsided formula are fingerprints of whole fields, in the summary.
FINGERPRINTS = dict.fromkeys(["rho", "u", "v", "p", "phi"], "1000*sin(9*x + 7*y) + x")
DROPS = "sin(11*x + 1)*cos(8*y) > 0.5"
FLOW = {
    "phi": f"{DROPS} ? 0 : 1",
    "rho": f"{DROPS} ? 1000 : 50 + noise",
    "u": 300,
    "v": "-400*y",
    "p": 1e7,
    "shock": {"mach": 1.1, "at": 0.2},
}
GUSTS = {"type": "inflow", "u": "300 + 50*sin(2e4*t + 5*y)"}


def drops(cells, sides, geometry="planar", order=2):
    output = QUIET | {"probes": {"a": [0.1, 0.9], "b": [0.8, 0.3]}}
    more = {"order": order, "exact": FINGERPRINTS, "output": output}
    return case(cells, [1, 1], FLOW, sides, {"steps": 40}, geometry, **more)


CASES = {
    "periodic": drops([67, 45], {"all": "periodic"}, order=1),
    "open": drops([531, 37], {"xmin": GUSTS, "xmax": "outflow", "ymax": "inflow"}),
    "axisymmetric": drops([41, 53], {"x": "periodic", "ymax": "outflow"}, "axisymmetric"),
}
LAYOUTS = {
    "tiles": (["--tiles", 35, "--sched", "dmda"], {}),
    "baseline": (["--tiles", 2], {"env": {"STARFLUX_ISA": "baseline"}}),
    "2-ranks": (["--tiles", 6], {"ranks": 2}),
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
    assert figures(result) == pytest.approx(figures(expected), rel=1e-9)


def test_a_restart_gives_the_same_bits_on_other_ranks(starflux, reference):
    problem, expected = reference
    first = starflux.run(problem, "--device", "cpu", "--tiles", 4, keys={"time.steps": 21})
    rest = starflux.run(problem, "--device", "cpu", "--restart", folder=first.folder, ranks=3)
    assert (rest.summary["first_step"], rest.state_hash) == (21, expected.state_hash)


def test_a_lost_state_stops_the_run_and_keeps_the_last_good_checkpoint(starflux):
    """Sod's waves are faster than its cells, so this step is stable only at first."""
    problem = SOD.case(100) | {"time": {"step": 0.0047, "steps": 50}, "checkpoint": {"every": 1}}
    failed = starflux.run(problem, status=1)
    assert "diverged at step" in failed.error and "near x = 0.5" in failed.error
    resumed = starflux.run(problem, "--restart", keys={"time.step": 0.002}, folder=failed.folder)
    assert resumed.summary["first_step"] > 0


def test_a_state_without_a_sound_speed_stops_the_run(starflux):
    """The vacuum on the axis deepens until its heat is less than the round-off of its motion."""
    flow, sides = {"rho": 1, "p": 1, "v": 6}, {"ymax": "outflow"}
    problem = case([1, 200], [1, 1], flow, sides, {"end": 1}, "axisymmetric")
    failed = starflux.run(problem, "--tiles", 4, ranks=2, status=1)
    assert all(words in failed.error for words in ("no real sound speed", "t = ", "near x = 0."))
    assert not (failed.folder / "checkpoint.nc").exists()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"initial.p": "x - 0.5"}, ["initial.p", "real sound speed", "x = "]),
        ({"initial.phi": 0, "initial.p": -7e8}, ["initial.p", "real sound speed"]),
        ({"initial.rho": 0}, ["initial.rho", "positive"]),
        ({"initial.phi": 0.5}, ["initial.phi", "0 in the liquid"]),
        ({"initial.shock.mach": 2}, ["initial.shock", "`at`"]),
        ({"initial.shock": {"mach": 2, "at": 3}}, ["initial.shock.at", "outside"]),
        ({"physics.gas.gamma": 1}, ["physics.gas.gamma"]),
        ({"boundaries.xmin": "periodic"}, ["xmax is not periodic"]),
        ({"boundaries.xmin": {"type": "wall", "u": 1}}, ["xmin.u", "only an inflow"]),
        ({"boundaries.xmin": {"type": "inflow", "p": -1}}, ["xmin.p", "real sound speed"]),
        ({"boundaries.ymin": "inflow"}, ["one cell along y"]),
        ({"mesh.geometry": "axisymmetric"}, ["ymin is the axis"]),
        ({"time.step": 0.1}, ["time.step", "beyond stability"]),
        ({"output.probes.far": [2, 0]}, ["output.probes.far", "outside"]),
    ],
)
def test_bad_input_is_refused_by_name(starflux, keys, words):
    result = starflux.run(SOD.case(100), keys=keys, status=2)
    assert all(word in result.error for word in words), result.error
    assert not result.folder.exists()
