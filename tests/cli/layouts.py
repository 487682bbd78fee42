"""Ways to lay a run out, each as its options and how to start it."""

WITH_A_GPU = {
    "cuda": (["--device", "cuda"], {}),
    "cuda-2-ranks": (["--device", "cuda"], {"ranks": 2}),
    "all": (["--device", "all", "--tiles", 6], {}),
}


def run_in_layout(request, starflux, problem, layout):
    """On cores, unless the layout names a device; then the test is skipped without a GPU."""
    options, how = layout
    if "--device" in options:
        request.getfixturevalue("gpu")
    return starflux.run(problem, "--device", "cpu", *options, **how)


def run_serially(starflux, problem):
    return starflux.run(problem, "--device", "cpu", "--workers", 1, "--tiles", 1)


def figures(result):
    """What every layout must agree on. How often a sweep repeats depends on the groups."""
    totals = {k: v for k, v in result.diagnostics.items() if k != "solves_per_subcell"}
    return totals | {field: norms["l2"] for field, norms in result.summary["errors"].items()}


def assert_a_restart_gives_the_same_bits(starflux, problem, tiles, step):
    """Also as another scheduler does."""
    whole = starflux.run(problem, "--tiles", tiles, "--sched", "eager")
    first = starflux.run(problem, "--tiles", tiles, keys={"time.steps": step})
    rest = starflux.run(problem, "--tiles", tiles, "--restart", folder=first.folder)
    assert (rest.summary["first_step"], rest.state_hash) == (step, whole.state_hash)
