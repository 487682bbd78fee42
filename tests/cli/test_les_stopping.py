"""What the LES refuses, how a run that diverges ends, and what a restart keeps."""

import re

import pytest

CASE = {
    "solver": "les",
    "mesh": {"cells": [16, 8, 10], "size": [160, 80, 100]},
    "initial": {"u": "5 + noise"},
    "time": {"steps": 3},
    "output": {"pictures": False},
}
ROUGH = {"type": "rough", "z0": 0.1}
RIDGE = "25 * (1 + sin(2*pi*x/Lx))"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"mesh.terrain.height": f"2.2 * {RIDGE}"}, ["mesh.terrain.height", "folds", "mesh.top"]),
        ({"mesh.terrain.height": "90 * (x > 80)"}, ["mesh.terrain.height", "slope"]),
        ({"mesh.terrain.height": "sqrt(x - 50)"}, ["mesh.terrain.height"]),
        ({"mesh.terrain.height": "z"}, ["mesh.terrain.height"]),
        ({"mesh.first_cell": 11}, ["mesh.first_cell", "at most 10"]),
        ({"mesh.top": 50}, ["mesh.top", "mesh.size"]),
        ({"mesh.size": [1, 1]}, ["mesh.size", "mesh.top"]),
        ({"mesh.cells": [4, 0, 4]}, ["mesh.cells"]),
        ({"boundaries.zmin": ROUGH | {"z0": 6}}, ["zmin.z0", "first cell centre, at 5"]),
        ({"boundaries.zmin": ROUGH | {"z0_heat": 6}}, ["zmin.z0_heat", "first cell centre"]),
        ({"boundaries.zmin": ROUGH | {"z0": 3}, "mesh.terrain": RIDGE}, ["zmin.z0", "centre"]),
        ({"boundaries.zmin": "rough"}, ["zmin", "z0"]),
        ({"boundaries.x": ROUGH}, ["cannot be rough"]),
        ({"boundaries.z": "periodic"}, ["cannot be periodic"]),
        ({"boundaries.xmin": "wall"}, ["xmax"]),
        ({"boundaries.zmax": {"type": "wall", "w": 1}}, ["zmax.w", "along itself"]),
        ({"boundaries.zmax": {"type": "slip", "u": 1}}, ["zmax.u", "wall"]),
        ({"boundaries.zmin": ROUGH | {"theta": 300, "heat_flux": 1}}, ["theta", "heat_flux"]),
        ({"physics.sponge": {"from": 100, "rate": 1}}, ["physics.sponge.from", "top"]),
        ({"physics.sponge": {"from": 50}}, ["physics.sponge", "rate"]),
        ({"initial.theta": "log(z - 50)"}, ["initial.theta"]),
        ({"initial.u": 1e200}, ["initial", "no step is short enough"]),
        ({"physics.viscosity": 1e30}, ["no step is short enough", "physics.viscosity"]),
        ({"time.step": 5}, ["time.step", "stability", "at most"]),
        ({"time.step": 0.5, "physics.viscosity": 100}, ["time.step", "stability"]),
        ({"time.step": 60, "initial": {"theta": "300 + 0.03*z"}}, ["time.step", "stability"]),
        ({"time.step": 0.1, "time.cfl": 0.5}, ["time.step", "time.cfl"]),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_bad_input_is_refused_by_name(starflux, keys, words):
    result = starflux.run(CASE, keys=keys, status=2)
    assert all(word in result.error for word in words), result.error
    assert not result.folder.exists()


def test_ranks_refuse_an_unstable_step_once(starflux):
    keys = {"time.step": 1, "initial.u": "50 * (y > 70)"}
    assert "time.step" in starflux.run(CASE, keys=keys, status=2, ranks=2).error


@pytest.mark.parametrize(("ground", "ranks"), [(None, None), (RIDGE, None), (None, 2)])
def test_a_diverging_run_says_where_and_keeps_its_last_good_checkpoint(starflux, ground, ranks):
    keys = {
        "mesh.terrain": ground,
        "physics.source.v": "100 * (t > 2.45) * (abs(x - 45) < 5) * (abs(z - 75) < 5)",
        "time": {"end": 6, "step": 0.1},
        "checkpoint": {"every": 10},
    }
    result = starflux.run(CASE, "--workers", 1, keys=keys, status=1, ranks=ranks)
    pattern = r"diverged at step (\d+), t = (\S+), near x = (\S+), y = \S+, z = (\S+);"
    step, time, x, z = map(float, re.search(pattern, result.error).groups())
    assert 25 < step < 60
    assert time == pytest.approx(step / 10)
    assert (x, z) == pytest.approx((45, 75), abs=30)

    keys["time"] = {"end": 6}
    resumed = starflux.run(CASE, "--restart", keys=keys, folder=result.folder)
    assert resumed.summary["time"] == 6
    assert float(resumed.series.largest_speed.sel(time=2, method="nearest")) < 20


def test_averages_that_never_begin_are_warned_of(starflux):
    keys = {"time": {"end": 1}, "output.average.from": 2}
    assert "output.average.from is beyond" in starflux.run(CASE, keys=keys).stderr


def test_a_restart_keeps_the_averages(starflux):
    keys = {"mesh.terrain": RIDGE, "initial.theta": "300 + noise", "output.average.from": 0.3}
    straight = starflux.run(CASE, keys=keys | {"time.steps": 30})
    first = starflux.run(CASE, keys=keys | {"time.steps": 17})
    second = starflux.run(CASE, "--restart", keys=keys | {"time.steps": 30}, folder=first.folder)
    assert "mean_theta" in second.fields
    assert second.fields.isel(time=-1).equals(straight.fields.isel(time=-1))
