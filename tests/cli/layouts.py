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
