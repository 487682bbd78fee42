"""Stopping, failing and going on."""

import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
import xarray
from conftest import PATIENCE, contents, on_rank

CASE = {
    "mesh": {"sites": [700, 400], "solid": "(x - 200)^2 + (y - 150)^2 < 50^2"},
    "physics": {"force": [1e-5, 0]},
    "boundaries": {"y": "wall"},
    "time": {"steps": 10**12},
    "output": {"every": 700, "block": 32, "series": {"every": 300}, "average": {"from": 100}},
}
PLAIN = {**CASE, "output": {"every": 700, "block": 32}}


def start(starflux, awaited="fields/000001.vtr", keys=None, **how):
    """An endless run, once it has written a given file."""
    folder = starflux.new_path("endless-{}")
    process = starflux.start("run", *starflux.case_arguments(CASE, keys), "-o", folder, **how)
    deadline = time.monotonic() + PATIENCE
    while not (folder / awaited).exists():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return process, folder


def assert_goes_on_as_if_uninterrupted(starflux, folder, step):
    keys = {"time.steps": step + 1000}
    resumed = starflux.run(CASE, "--restart", "--tiles", 3, keys=keys, folder=folder)
    whole = starflux.run(CASE, keys=keys)
    assert resumed.summary["first_step"] == step
    assert (resumed.state_hash, resumed.diagnostics) == (whole.state_hash, whole.diagnostics)
    xarray.testing.assert_identical(resumed.fields, whole.fields)
    xarray.testing.assert_identical(resumed.series, whole.series)
    files = [
        {path.name: data for path, data in contents(run.folder).items() if path.suffix == ".vtr"}
        for run in (resumed, whole)
    ]
    assert files[0] == files[1]
    assert (folder / "fields.pvd").read_text() == (whole.folder / "fields.pvd").read_text()


def assert_stopped(starflux, result, reason):
    assert result.summary["status"] == "stopped"
    assert reason in result.summary["reason"]
    assert_goes_on_as_if_uninterrupted(starflux, result.folder, result.summary["steps"])


def checkpointed_step(folder):
    return int(xarray.load_dataset(folder / "checkpoint.nc").history[-1, 0])


@pytest.mark.parametrize(
    ("name", "ranks"),
    [("SIGUSR1", None), ("SIGINT", None), ("SIGTERM", None), ("SIGHUP", None), ("SIGUSR1", 2)],
)
def test_a_signal_stops_at_a_checkpoint(starflux, name, ranks):
    process, folder = start(starflux, ranks=ranks, wrapper=["env", "--default-signal=HUP"])
    process.send_signal(signal.Signals[name])
    assert_stopped(starflux, starflux.finish(process, 3, folder), "signal")


def test_a_run_whose_log_loses_its_reader_stops_at_a_checkpoint(starflux):
    process, folder = start(starflux)
    process.stdout.close()
    assert process.wait(PATIENCE) == 3 and checkpointed_step(folder) > 0


def test_a_run_under_nohup_goes_on_after_a_hangup(starflux):
    process, _ = start(starflux, wrapper=["nohup"])
    process.send_signal(signal.SIGHUP)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.5)
    process.terminate()
    starflux.finish(process, 3)


def test_the_next_run_removes_only_the_scratch_of_a_killed_one(starflux):
    scratch = starflux.home / "scratch"
    (scratch / "starflux-master").mkdir(parents=True)
    env = {"TMPDIR": str(scratch)}
    living, _ = start(starflux, "fields.pvd", {"output.every": 10**9}, env=env)
    kept = set(scratch.iterdir())
    killed, _ = start(starflux, "fields.pvd", env=env)
    killed.kill()
    killed.wait()
    assert len(kept) == 2 and len(list(scratch.iterdir())) == 3
    starflux.run(PLAIN, keys={"time.steps": 1}, env=env)
    assert set(scratch.iterdir()) == kept
    living.terminate()
    starflux.finish(living, 3)
    assert list(scratch.iterdir()) == [scratch / "starflux-master"]


def test_the_wall_limit_stops_even_a_run_without_checkpoints(starflux):
    result = starflux.run(CASE, "--wall-limit", 0.005, keys={"checkpoint": False}, status=3)
    assert_stopped(starflux, result, "wall limit")


def test_slurms_end_time_is_the_default_limit(starflux):
    env = {"SLURM_JOB_END_TIME": str(int(time.time()) + 2)}
    assert_stopped(starflux, starflux.run(CASE, env=env, ranks=2, status=3), "wall limit")


@pytest.mark.parametrize(
    ("name", "ranks", "keys"),
    [
        ("SIGKILL", None, {"checkpoint.every": 1000}),
        ("SIGKILL", None, {"checkpoint.wall_minutes": 0.001}),
        ("SIGTERM", 2, {"checkpoint.every": 3000}),
    ],
)
def test_a_killed_run_goes_on_from_its_last_checkpoint(starflux, name, ranks, keys):
    process, folder = start(starflux, "checkpoint.nc", keys, ranks=ranks)
    time.sleep(0.1)  # so that records usually lie beyond the checkpoint
    process.send_signal(signal.Signals[name])
    assert starflux.finish(process, None).status != 0
    assert_goes_on_as_if_uninterrupted(starflux, folder, checkpointed_step(folder))


def test_records_beyond_the_checkpoint_are_dropped(starflux):
    early = starflux.run(CASE, keys={"time.steps": 2100})
    late = starflux.run(CASE, keys={"time.steps": 7000})
    shutil.copy(early.folder / "checkpoint.nc", late.folder)
    assert_goes_on_as_if_uninterrupted(starflux, late.folder, 2100)


def test_a_run_killed_before_any_checkpoint_starts_afresh(starflux):
    process, folder = start(starflux)
    process.kill()
    starflux.finish(process, -signal.SIGKILL)
    assert_goes_on_as_if_uninterrupted(starflux, folder, 0)


def test_restarting_a_finished_run_changes_no_result(starflux):
    keys = {"time.steps": 1000}
    first = starflux.run(CASE, keys=keys)
    before = first.state_hash, first.diagnostics, first.fields, first.series
    again = starflux.run(CASE, "--restart", keys=keys, folder=first.folder)
    assert (again.state_hash, again.diagnostics) == before[:2]
    xarray.testing.assert_identical(again.fields, before[2])
    xarray.testing.assert_identical(again.series, before[3])


@pytest.mark.parametrize("earlier", [PLAIN, CASE], ids=["switched on", "moved"])
def test_averages_may_begin_at_a_restart(starflux, earlier):
    folder = starflux.run(earlier, keys={"time.steps": 900}).folder
    keys = {"time.steps": 3000, "output.average.from": 900}
    resumed = starflux.run(CASE, "--restart", keys=keys, folder=folder)
    whole = starflux.run(CASE, keys=keys)
    xarray.testing.assert_identical(resumed.fields.isel(time=-1), whole.fields.isel(time=-1))
    assert resumed.diagnostics["mean_u"] == whole.diagnostics["mean_u"]
    assert np.isnan(resumed.fields.mean_u[0]).all()
    np.testing.assert_array_equal(resumed.fields.u[:2], whole.fields.u[:2])


def test_averages_switched_off_at_a_restart_read_as_missing(starflux):
    folder = starflux.run(CASE, keys={"time.steps": 700}).folder
    fields = starflux.run(PLAIN, "--restart", keys={"time.steps": 900}, folder=folder).fields
    assert np.isfinite(fields.mean_u[1]).all() and np.isnan(fields.mean_u[2]).all()


def test_a_second_run_stays_out_of_a_folder_in_use(starflux):
    process, folder = start(starflux, keys={"output.every": 10**9}, awaited="fields.pvd")
    for option in "--overwrite", "--restart":
        assert "another run" in starflux.run(CASE, option, folder=folder, status=2).error
    process.terminate()
    assert starflux.finish(process, 3, folder).fields.sizes["time"] == 1


def test_bad_input_on_one_rank_ends_all(starflux):
    wrapper = on_rank(2, "export STARFLUX_ISA=abacus")
    result = starflux.run(CASE, ranks=3, wrapper=wrapper, status=2)
    assert "abacus" in result.error and not result.folder.exists()


def test_a_failed_write_on_one_rank_ends_all(starflux):
    """The limit, in blocks of 512 bytes, leaves room for MPI's shared memory."""
    keys = {"output.block": 1, "output.every": 1, "output.paraview": False}
    result = starflux.run(CASE, keys=keys, ranks=2, wrapper=on_rank(1, "ulimit -f 50000"), status=1)
    assert "fields.nc" in result.error
    assert result.summary["status"] == "failed"


def test_a_boundary_value_that_goes_wrong_later_fails_the_run(starflux):
    keys = {"boundaries.xmin": {"type": "inflow", "u": "t / 1000"}, "boundaries.xmax": "outflow"}
    result = starflux.run(CASE, keys={**keys, "checkpoint.every": 100}, ranks=2, status=1)
    assert "boundaries.xmin.u" in result.error
    assert result.summary["status"] == "failed" and checkpointed_step(result.folder) > 0


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=8m", "none", disk], check=False
    ).returncode:
        pytest.skip("a tmpfs cannot be mounted")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def assert_checkpoint_survives(starflux, folder, make_room, **how):
    before = (folder / "checkpoint.nc").read_bytes()
    keys = {"time.steps": 2500, "output.pictures": False}
    result = starflux.run(CASE, "--restart", keys=keys, folder=folder, status=1, **how)
    assert "checkpoint" in result.error
    assert (folder / "checkpoint.nc").read_bytes() == before
    assert not list(folder.glob("*.new"))
    make_room()
    assert_goes_on_as_if_uninterrupted(starflux, folder, 2100)


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_full_disk_keeps_the_old_checkpoint(starflux, small_disk, ranks):
    folder = starflux.run(CASE, keys={"time.steps": 2100}, folder=small_disk / "results").folder
    ballast = small_disk / "ballast"
    ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - 200_000))
    assert_checkpoint_survives(starflux, folder, ballast.unlink, ranks=ranks)


def test_a_limit_on_file_sizes_keeps_the_old_checkpoint(starflux):
    keys = {"time.steps": 2100}
    folder = starflux.run(CASE, keys=keys).folder
    wrapper = "sh", "-c", 'ulimit -f 470; exec "$@"', "sh"
    assert_checkpoint_survives(starflux, folder, lambda: None, wrapper=wrapper)
