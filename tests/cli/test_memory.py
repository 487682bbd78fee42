"""Too little memory, on the host or a GPU. This file needs only pytest and the standard library."""

import ctypes
import re

import pytest
from conftest import measures_memory
from fault_cases import ONE, SOLVERS, STORED

MIB = 2**20
BRIEF = {"time.steps": 3, "output.fields": False, "checkpoint": False}
WAVE = "sin(3*x + 2*y)"  # the error against it is a fingerprint of a whole field


def box(subcells, field):
    return {"mesh.box.macrocells": [8, 8], "mesh.subcells": subcells, f"exact.{field}": WAVE}


# Each takes 250 to 400 MiB.
LARGE = {
    "lattice-gas": {"mesh": {"sites": [16384, 16384]}, "output.block": 64},
    "les": {"mesh.cells": [128, 128, 64], "tolerance": 1e-10, "exact.u": WAVE},
    "transport": box(80, "f") | {"mesh.regions": None, "time.step": 1e-3},
    "kinetic": box(48, "u"),
    "vlasov": box(68, "rho") | {"time.step": 1e-3, "physics.poisson": False},
    "maxwell": box(48, "ez") | {"time.step": None, "initial.ez": "cos(x + y)"},
    "two-fluid": {"mesh.cells": [2560, 1600], "exact.p": WAVE},
}


def run_large(starflux, solver, *options, keys=None, **how):
    keys = BRIEF | LARGE[solver] | (keys or {})
    return starflux.run(STORED / solver / "case.yaml", *options, keys=keys, **how)


def limited(option, mebibytes):
    return {"wrapper": ("sh", "-c", f'ulimit {option} {int(mebibytes * 1024)}; exec "$@"', "sh")}


@measures_memory
@pytest.mark.parametrize("solver", SOLVERS)
def test_a_case_beyond_the_shells_limit_is_refused(starflux, solver):
    result = run_large(starflux, solver, *ONE, status=2, **limited("-d", 200))
    assert "does not fit in memory" in result.error and not result.folder.exists()


@measures_memory
@pytest.mark.parametrize("option", ["-d", "-v"])
def test_memory_that_runs_out_later_ends_the_run(starflux, option):
    """The data fits, but not with the threads that start after the check."""
    huge = {"mesh.cells": [2**14, 2**14]}
    refused = run_large(starflux, "two-fluid", *ONE, keys=huge, status=2, **limited(option, 1000))
    taken = 1000 - float(re.search(r"has ([\d.]+) MiB", refused.error)[1])
    result = run_large(starflux, "two-fluid", *ONE, status=1, **limited(option, taken + 256))
    assert "out of memory" in result.error


def on_gpu(starflux, solver, mebibytes, *options, **how):
    env = {"STARPU_LIMIT_CUDA_MEM": str(mebibytes)}
    return run_large(starflux, solver, "--device", "cuda", *options, env=env, **how)


def assert_streams(result, expected):
    assert "streams through" in result.stdout and "streams through" not in expected.stdout
    assert result.summary["tiles"] > 1 and result.summary["tasks"]["cpu"] == 0
    if result.summary["solver"] == "lattice-gas":
        assert result.state_hash == expected.state_hash
    else:
        (ours,), (theirs,) = (run.summary["errors"].values() for run in (result, expected))
        assert ours == pytest.approx(theirs, rel=1e-7)


@pytest.mark.parametrize("solver", SOLVERS)
def test_data_beyond_the_gpus_memory_streams_through_it(gpu, starflux, solver):
    expected = run_large(starflux, solver, "--device", "cuda")
    assert_streams(on_gpu(starflux, solver, 224), expected)


@pytest.mark.parametrize(
    ("mebibytes", "options", "remedy"),
    [(224, ["--tiles", 1], "more --tiles"), (16, [], "use --device cpu")],
)
def test_a_tile_beyond_the_gpus_memory_is_refused(gpu, starflux, mebibytes, options, remedy):
    result = on_gpu(starflux, "two-fluid", mebibytes, *options, status=2)
    assert "too little GPU memory" in result.error and remedy in result.error
    assert not result.folder.exists()


@pytest.fixture
def crowd_gpu(gpu):
    """Gives a function that takes the first GPU's memory for this process, but for some MiB."""
    cuda = ctypes.CDLL("libcuda.so.1")
    context, block = ctypes.c_void_p(), ctypes.c_uint64()
    free, total = ctypes.c_size_t(), ctypes.c_size_t()

    def leave(mebibytes):
        assert cuda.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total)) == 0
        size = ctypes.c_size_t(free.value - mebibytes * MIB)
        assert cuda.cuMemAlloc_v2(ctypes.byref(block), size) == 0

    assert cuda.cuInit(0) == 0
    assert cuda.cuCtxCreate_v2(ctypes.byref(context), 0, 0) == 0
    yield leave
    cuda.cuCtxDestroy_v2(context)


def test_a_gpu_that_another_program_fills(crowd_gpu, starflux):
    """The case takes 2 GiB, and its context a further half."""
    how = {"keys": {"mesh.cells": [8192, 4096]}, "env": {"STARPU_NCUDA": "1"}}
    expected = run_large(starflux, "two-fluid", "--device", "cuda", **how)
    crowd_gpu(2000)
    assert_streams(run_large(starflux, "two-fluid", "--device", "cuda", **how), expected)
    crowd_gpu(64)
    refused = run_large(starflux, "two-fluid", "--device", "cuda", status=2, **how)
    assert "too little GPU memory" in refused.error
