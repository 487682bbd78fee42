"""A tiny case of each solver that writes all it can, and a way to compare what two runs wrote."""

from conftest import ROOT, contents

STORED = ROOT / "tests" / "fixtures" / "format-1"
ONE = "--device", "cpu", "--workers", 1
BUSY = {
    "time.steps": 14,
    "output.every": 3,
    "output.series.every": 2,
    "output.pictures": False,
    "checkpoint.every": 5,
}
SITE = {
    "physics.scalars": {"smoke": {"surface_flux": 0.01}},
    "boundaries.xmin": {"type": "inflow", "u": 3, "theta": 300, "turbulence": 0.1},
    "boundaries.xmax": "outflow",
    "output.above_ground": [80],
    "output.masts": {"top": {"at": [310, 205], "heights": [60, 90]}},
    "output.probes.every": 2,
    "output.profiles.every": 4,
}
MORE_KEYS = {"les": SITE, "lattice-gas": {"output.average": {"from": 2, "every": 2}}}
SOLVERS = "lattice-gas", "les", "transport", "kinetic", "vlasov", "maxwell", "two-fluid"


def run_busy(starflux, solver, *options, keys=None, case=None, **how):
    keys = BUSY | MORE_KEYS.get(solver, {}) | (keys or {})
    return starflux.run(case or STORED / solver / "case.yaml", *ONE, *options, keys=keys, **how)


def files_of(folder):
    """All but the two that hold timings."""
    files = {str(path.relative_to(folder)): data for path, data in contents(folder).items()}
    return files | {"summary.json": None, "report.html": None}


def figures_of(result):
    """Without those that count from the restart."""
    since_restart = "pressure_iterations", "pressure_residual"
    figures = {key: result.summary[key] for key in ("status", "steps", "time", "state_hash")}
    return figures | result.diagnostics | dict.fromkeys(since_restart)


def assert_same_results(result, expected):
    ours, theirs = files_of(result.folder), files_of(expected.folder)
    assert sorted(ours) == sorted(theirs)
    assert [name for name in ours if ours[name] != theirs[name]] == []
    assert figures_of(result) == figures_of(expected)
