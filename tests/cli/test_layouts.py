"""The same state on any layout. This file needs only pytest and the standard library."""

import re

import pytest
from conftest import measures_memory

MESH = {"sites": [1100, 96], "solid": "sin(0.11*x) * sin(0.17*y) + 0.1*noise > 0.7"}
COMMON = {
    "seed": 3,
    "initial": {"u": "0.1 + 0.05*noise", "v": "0.05 * sin(x/30)"},
    "time": {"steps": 211},
    "output": {"average": {"from": 40, "every": 12}, "series": {"every": 50}, "pictures": False},
}
CASES = {
    "torus": {**COMMON, "mesh": MESH, "physics": {"force": [5e-4, -2e-4]}},
    "tunnel": {
        **COMMON,
        "mesh": {**MESH, "sites": [1023, 99]},
        "physics": {"model": "fhp2", "force": [-2e-4, 0]},
        "boundaries": {
            "xmin": {"type": "inflow", "u": "0.1 + 0.05*sin(t/30)"},
            "xmax": "outflow",
            "ymin": "wall",
            "ymax": "slip",
        },
    },
    "sliver": {**COMMON, "mesh": {**MESH, "sites": [37, 30]}, "physics": {"model": "fhp1"}},
    "square": {
        **COMMON,
        "mesh": {**MESH, "sites": [257, 301]},
        "physics": {"model": "hpp", "force": [0, 5e-4]},
        "boundaries": {"x": "wall"},
    },
}
DRIVEN = ["torus", "tunnel"]


def outcome(result):
    """The diagnostics stand for the averages and the forces, which the hash leaves out."""
    return result.state_hash, result.diagnostics


@pytest.fixture(scope="module")
def expected(module_starflux):
    options = "--device", "cpu", "--tiles", 1, "--workers", 1
    return {name: outcome(module_starflux.run(case, *options)) for name, case in CASES.items()}


def test_the_hash_tells_seeds_and_steps_apart(starflux, expected):
    changes = {"seed": 4}, {"time.steps": 212}
    hashes = {starflux.run(CASES["torus"], keys=keys).state_hash for keys in changes}
    assert len(hashes | {expected["torus"][0]}) == 3


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("tiles", [2, 7, 24, 5000])
def test_tiles(starflux, expected, name, tiles):
    result = starflux.run(CASES[name], "--device", "cpu", "--tiles", tiles)
    assert outcome(result) == expected[name]
    assert 1 < result.summary["tiles"] <= tiles


def test_cuts_run_both_ways(starflux):
    plan = starflux("check", *starflux.case_arguments(CASES["torus"]), "--tiles", 24).stdout
    assert min(map(int, re.search(r"(\d+) x (\d+) tiles", plan).groups())) > 1


@pytest.mark.parametrize(
    ("scheduler", "workers"),
    [("eager", 1), ("prio", 2), ("ws", 3), ("lws", 5), ("random", 2), ("dmda", 2), ("dmdar", 3)],
)
def test_schedulers_and_workers(starflux, expected, scheduler, workers):
    options = "--device", "cpu", "--tiles", 6, "--sched", scheduler, "--workers", workers
    result = starflux.run(CASES["tunnel"], *options)
    assert outcome(result) == expected["tunnel"]
    assert (result.summary["scheduler"], result.summary["workers"]["cpu"]) == (scheduler, workers)


@pytest.mark.parametrize("isa", ["baseline", "avx2", "avx512"])
def test_instruction_sets(starflux, expected, isa):
    env = {"STARFLUX_ISA": isa}
    if starflux("info", env=env, status=None).status == 2 and isa != "baseline":
        pytest.skip(f"this processor or build lacks {isa}")
    for name, case in CASES.items():
        result = starflux.run(case, "--device", "cpu", "--tiles", 2, env=env)
        assert outcome(result) == expected[name]
        assert result.summary["instruction_set"] == isa


@pytest.mark.parametrize(
    ("name", "ranks", "tiles"),
    [
        ("torus", 1, 3),
        ("torus", 2, 2),
        ("torus", 4, 24),
        ("torus", 3, 1),
        ("tunnel", 2, 24),
        ("tunnel", 3, 7),
        ("tunnel", 4, 2),
        ("square", 4, 4),
        ("square", 7, 7),  # a reduction has branches only beyond four ranks
        ("sliver", 4, 4),
    ],
)
def test_ranks(starflux, expected, name, ranks, tiles):
    result = starflux.run(CASES[name], "--device", "cpu", "--tiles", tiles, ranks=ranks)
    assert outcome(result) == expected[name]
    assert result.summary["ranks"] == ranks


def restarted(starflux, name, legs):
    """Each leg is a last step, a rank count and options."""
    folder = starflux.home / "results"
    for steps, ranks, *options in legs:
        keys = {"time.steps": steps}
        result = starflux.run(
            CASES[name], "--restart", *options, keys=keys, folder=folder, ranks=ranks
        )
    assert result.summary["first_step"] == legs[-2][0]
    return result


@pytest.mark.parametrize("name", DRIVEN)
def test_restarts_on_other_layouts(starflux, expected, name):
    legs = (50, None, "--tiles", 24), (150, 3, "--tiles", 5), (211, None, "--tiles", 1)
    assert outcome(restarted(starflux, name, legs)) == expected[name]


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize(("device", "tiles"), [("cuda", 1), ("cuda", 24), ("all", 7)])
def test_devices(gpu, starflux, expected, name, device, tiles):
    result = starflux.run(CASES[name], "--device", device, "--tiles", tiles)
    assert outcome(result) == expected[name]
    assert result.summary["workers"]["cuda"] > 0
    assert device == "all" or result.summary["tasks"]["cpu"] == 0


@pytest.mark.parametrize("width", [1, 5, 31, 32, 33, 63, 65, 959, 961, 4100])
@pytest.mark.parametrize(("name", "block"), [("torus", 3), ("tunnel", 40)])
def test_widths_on_a_gpu(gpu, starflux, name, block, width):
    keys = {"mesh.sites": [width, 150], "output.block": block}
    results = [starflux.run(CASES[name], "--device", d, keys=keys) for d in ("cpu", "cuda")]
    assert outcome(results[0]) == outcome(results[1])


@pytest.mark.parametrize("name", DRIVEN)
@pytest.mark.parametrize("ranks", [2, 3])
def test_ranks_with_gpus(gpu, starflux, expected, name, ranks):
    assert outcome(starflux.run(CASES[name], "--device", "cuda", ranks=ranks)) == expected[name]


@pytest.mark.parametrize("name", DRIVEN)
def test_restarts_on_other_devices(gpu, starflux, expected, name):
    legs = [
        (steps, None, "--device", d) for steps, d in ((50, "cuda"), (150, "cpu"), (211, "cuda"))
    ]
    assert outcome(restarted(starflux, name, legs)) == expected[name]


@measures_memory
def test_memory_does_not_grow_with_the_tasks(starflux):
    """Every task reads the obstacles and the force, and StarPU would remember each reader."""
    case = {**CASES["torus"], "mesh": {**MESH, "sites": [64, 32]}, "checkpoint": False}
    case["output"] = {"fields": False, "block": 2}
    options = "--device", "cpu", "--tiles", 2, "--workers", 1
    short, long = (
        starflux.run(case, *options, keys={"time.steps": steps}).summary
        for steps in (100_000, 600_000)
    )
    tasks = long["tasks"]["cpu"] - short["tasks"]["cpu"]
    assert tasks > 50_000
    assert long["peak_memory_bytes"] - short["peak_memory_bytes"] < 24 * tasks
