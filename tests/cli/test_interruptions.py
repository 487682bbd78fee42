"""Kills and full disks in the middle of a write, after which --restart must give the very bytes of
an uninterrupted run. The files change only at such writes, so these stand for any moment.

A seeded few are tried. STARFLUX_EVERY_WRITE=1 tries them all.
"""

import functools
import os
import random
import shutil
import signal
import subprocess
from fnmatch import fnmatch
from pathlib import Path

import pytest
import xarray
from conftest import on_rank
from fault_cases import SOLVERS, assert_same_results, run_busy

EVERY_WRITE = bool(os.environ.get("STARFLUX_EVERY_WRITE"))
STATUS = {"kill": -signal.SIGKILL, "full": 1}


@pytest.fixture(scope="module")
def sabotage(tmp_path_factory):
    """Gives the wrapper that preloads saboteur.c, with its settings."""
    library = tmp_path_factory.mktemp("saboteur") / "saboteur.so"
    source = Path(__file__).with_name("saboteur.c")
    options = "-D_GNU_SOURCE", "-shared", "-fPIC"
    subprocess.run(["cc", *options, "-o", library, source, "-ldl"], check=True)

    def wrapper(files, **settings):
        variables = (f"SABOTAGE_{name.upper()}={value}" for name, value in settings.items())
        return "env", f"LD_PRELOAD={library}", f"SABOTAGE_FILES={files}", *variables

    return wrapper


class Story:
    """A command, the results that it starts from, and its changes to files if nothing happens."""

    def __init__(self, starflux, sabotage, solver, option="--restart", keys=None, before=None):
        self.starflux, self.sabotage, self.before = starflux, sabotage, before
        self.run = functools.partial(run_busy, starflux, solver, keys=keys)
        self.option, self.random = option, random.Random(solver)
        log = starflux.new_path("changes-{}")
        self.whole = self.start(0, log=log)
        self.changes = log.read_text().splitlines()

    def start(self, status, **settings):
        folder = self.starflux.new_path("story-{}")
        if self.before:
            shutil.copytree(self.before, folder)
        wrapper = self.sabotage(f"{folder}*", **settings)
        return self.run(self.option, folder=folder, wrapper=wrapper, status=status)

    def moments(self, kind, *patterns):
        """For each pattern, one of the later changes that match it."""
        call = "write " if kind == "full" else ""
        possible = [i for i, change in enumerate(self.changes) if change.startswith(call)]
        if EVERY_WRITE:
            return possible
        groups = [[i for i in possible if fnmatch(self.changes[i], each)] for each in patterns]
        return [self.random.choice(group[len(group) // 3 :]) for group in groups]

    def assert_survives(self, kind, *patterns):
        for moment in self.moments(kind, *patterns):
            print(f"{kind} at change {moment}: {self.changes[moment]}")
            broken = self.start(STATUS[kind], kind=kind, at=moment)
            if kind == "full":
                assert broken.folder.name in broken.error
                assert "No space left" in broken.error or "disk full" in broken.error
                assert not list(broken.folder.rglob("*.new"))
            assert_same_results(self.run("--restart", folder=broken.folder), self.whole)
            shutil.rmtree(broken.folder)


@pytest.fixture(scope="module", params=SOLVERS)
def story(request, module_starflux, sabotage):
    return Story(module_starflux, sabotage, request.param)


def test_a_kill_loses_and_doubles_nothing(story):
    story.assert_survives("kill", "*/checkpoint.nc.new", "*/fields.nc", "*/fields/*", "*")


def test_a_full_disk_fails_the_run_and_loses_nothing(story):
    story.assert_survives("full", "*/checkpoint.nc.new", "*/fields.nc", "*")


def test_a_rank_that_dies_ends_the_run_and_loses_nothing(module_starflux, sabotage, story):
    """The restart has other ranks, so it agrees to round-off or to the pressure's tolerance."""
    folder = module_starflux.new_path("ranks-{}")
    wrapper = sabotage(f"{folder}/fields/000003.*", kind="kill", at=0)
    rank = 0 if "node" in story.whole.fields.dims else 1  # so few nodes are all written by rank 0
    wrapper += on_rank(1 - rank, "unset SABOTAGE_AT")
    story.run(folder=folder, ranks=2, wrapper=wrapper, status=128 + signal.SIGKILL)
    resumed = story.run("--restart", folder=folder)
    assert resumed.summary["first_step"] == 5
    xarray.testing.assert_allclose(resumed.fields, story.whole.fields, rtol=1e-8, atol=1e-8)
    xarray.testing.assert_allclose(resumed.series, story.whole.series, rtol=1e-8, atol=1e-8)


@pytest.mark.parametrize("kind", STATUS)
def test_the_last_files_are_written_again(starflux, sabotage, kind):
    story = Story(starflux, sabotage, "les", keys={"output.pictures": True, "time.steps": 3})
    story.assert_survives(kind, "*/speed.png", "*/maps/*", "*/summary.json.new")


@pytest.mark.parametrize("kind", STATUS)
def test_new_fields_at_a_restart_endanger_no_record(starflux, sabotage, kind):
    """They move every earlier record within the file."""
    before = run_busy(starflux, "lattice-gas", keys={"output.average": False}).folder
    keys = {"time.steps": 16, "output.average": {"from": 14}}
    story = Story(starflux, sabotage, "lattice-gas", keys=keys, before=before)
    story.assert_survives(kind, *["*/fields.nc.new"] * 3)


def test_a_kill_while_later_records_are_dropped(starflux, sabotage):
    before = run_busy(starflux, "two-fluid", keys={"time.steps": 30}).folder
    shutil.copy(
        run_busy(starflux, "two-fluid", keys={"time.steps": 6}).folder / "checkpoint.nc", before
    )
    story = Story(starflux, sabotage, "two-fluid", before=before)
    story.assert_survives("kill", "remove */fields/*", "*/fields.nc")


def test_a_kill_while_old_results_are_cleared(starflux, sabotage):
    """Until its first two changes, the old run's summary and checkpoint are rightly there."""
    before = run_busy(starflux, "two-fluid", keys={"time.steps": 30}).folder
    story = Story(starflux, sabotage, "two-fluid", "--overwrite", before=before)
    for moment in 2, story.moments("kill", "remove */fields/*")[-1]:
        broken = story.start(STATUS["kill"], kind="kill", at=moment)
        assert_same_results(story.run("--restart", folder=broken.folder), story.whole)


def test_a_torn_record_does_not_pass_for_the_dropped_one_before_it(starflux, sabotage):
    """Step 6 is dropped. Step 12 begins in its place, after a checkpoint at step 10."""
    folder = run_busy(starflux, "two-fluid", keys={"time.steps": 3}).folder
    early = (folder / "checkpoint.nc").read_bytes()
    run_busy(starflux, "two-fluid", "--restart", folder=folder)
    (folder / "checkpoint.nc").write_bytes(early)
    keys = {"output.every": 12, "output.paraview": False}  # whose writes would come in between
    story = Story(starflux, sabotage, "two-fluid", keys=keys, before=folder)
    record = [i for i, change in enumerate(story.changes) if change.endswith("/fields.nc")]
    broken = story.start(STATUS["kill"], kind="kill", at=record[4])
    resumed = story.run("--restart", folder=broken.folder)
    assert (resumed.summary["first_step"], list(resumed.fields.step)) == (10, [0, 3, 12, 14])


@pytest.mark.parametrize("kind", STATUS)
def test_the_calibration_in_the_home_folder_stays_whole(starflux, sabotage, kind):
    home = starflux.new_path("home-{}")
    how = {"env": {"STARPU_HOME": str(home)}}
    run = functools.partial(run_busy, starflux, "two-fluid", "--sched", "dmda", **how)
    expected = run()
    models = {path: path.read_bytes() for path in home.glob(".starpu/sampling/codelets/*/*")}
    for path in models:
        os.utime(path, (0, 0))
    wrapper = sabotage(f"{home}/*/codelets/*", kind=kind, at=0)
    assert_same_results(run(wrapper=wrapper, status=min(STATUS[kind], 0)), expected)
    assert models and {path: path.read_bytes() for path in models} == models
    run()
    assert {path: path.read_bytes() for path in models} != models
