"""Homes, locales, paths and neighbours that must change no result."""

import os
import shutil
import subprocess

import pytest
from conftest import CASES, contents
from fault_cases import ONE, SOLVERS, STORED, assert_same_results, run_busy

AWKWARD = "Strömung über l'été: 100% [v2] & <co> $HOME"
DRAWN = {"output.pictures": True, "time.steps": 6}


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """The variables of a locale with a decimal comma."""
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"], check=True)
    env = {"LOCPATH": str(folder), "LC_ALL": "de_DE"}
    assert subprocess.check_output(["locale", "decimal_point"], env=os.environ | env) == b",\n"
    return env


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_decimal_comma_and_awkward_paths_change_no_byte(starflux, german, solver):
    home = starflux.home / AWKWARD
    home.mkdir()
    case = shutil.copy(STORED / solver / "case.yaml", home / f"{AWKWARD}.yaml")
    how = {"case": case, "folder": home / AWKWARD, "env": german | {"STARPU_HOME": str(home)}}
    run_busy(starflux, solver, keys={"time.steps": 0}, **how)
    abroad = run_busy(starflux, solver, "--restart", keys=DRAWN, **how)
    assert_same_results(abroad, run_busy(starflux, solver, keys=DRAWN))
    assert abroad.stderr == ""


@pytest.mark.parametrize(
    ("name", "key", "file", "small"),
    [
        ("porous", "mesh.image", "porous.png", {}),
        ("rotation", "mesh.file", "rotation.msh", {"mesh.subcells": 1}),
        ("ridge", "mesh.terrain.file", "ridge.tif", {"mesh.cells": [24, 16, 14]}),
    ],
)
def test_input_files_abroad_and_the_saved_case_that_names_them(
    starflux, german, name, key, file, small
):
    if name == "ridge" and "GDAL" in starflux("check", CASES / "ridge.yaml", status=None).stderr:
        pytest.skip("this build has no GDAL")
    keys = {"time.steps": 2, "output.pictures": False} | small
    expected = starflux.run(CASES / f"{name}.yaml", *ONE, keys=keys)
    path = shutil.copy(CASES / file, starflux.home / f"{AWKWARD} #{file}")
    abroad = starflux.run(CASES / f"{name}.yaml", *ONE, keys=keys | {key: str(path)}, env=german)
    again = starflux.run(abroad.folder / "case.yaml", *ONE, env=german)
    assert abroad.state_hash == again.state_hash == expected.state_hash


@pytest.mark.parametrize("used_before", [False, True])
def test_a_read_only_home(starflux, used_before):
    """Under a scheduler that keeps performance models, as the default with GPUs does."""
    home, scratch = starflux.home / "home", starflux.home / "scratch"
    home.mkdir()
    scratch.mkdir()
    wrapper = "env", "-u", "STARPU_HOME", "-u", "XDG_CACHE_HOME", f"TMPDIR={scratch}"
    expected_home = home if used_before else scratch / "other"
    options = "two-fluid", "--sched", "dmda"
    expected = run_busy(starflux, *options, wrapper=(*wrapper, f"HOME={expected_home}"))
    assert bool(contents(home)) == used_before
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    before = contents(home)
    as_a_user = ("setpriv", "--bounding-set=-dac_override") if os.getuid() == 0 else ()
    result = run_busy(starflux, *options, wrapper=(*as_a_user, *wrapper, f"HOME={home}"))
    assert_same_results(result, expected)
    assert result.stderr == "" and contents(home) == before
    assert not list(scratch.glob("starflux*"))


def test_a_user_without_a_home(starflux):
    wrapper = "env", "-u", "STARPU_HOME", "-u", "XDG_CACHE_HOME", "-u", "HOME"
    result = run_busy(starflux, "two-fluid", "--sched", "dmda", wrapper=wrapper)
    assert result.stderr == "" and result.summary["status"] == "finished"


def test_no_scratch_folder_but_a_home(starflux):
    env = {"TMPDIR": "/proc", "STARPU_HOME": str(starflux.home)}
    assert run_busy(starflux, "two-fluid", env=env).stderr == ""
    refused = run_busy(starflux, "two-fluid", env=env | {"STARPU_HOME": "/proc"}, status=1)
    assert "TMPDIR" in refused.error and not refused.folder.exists()


def test_of_runs_that_start_together_one_gets_the_folder(starflux):
    """They are of different solvers, so a mixture would show."""
    folder, keys = starflux.home / "shared", {"output.pictures": False}
    cases = [STORED / solver / "case.yaml" for solver in SOLVERS]
    commands = [("run", *starflux.case_arguments(case, keys), *ONE) for case in cases]
    processes = [starflux.start(*command, "-o", folder) for command in commands]
    results = [starflux.finish(process, None, folder) for process in processes]
    statuses = [result.status for result in results]
    assert sorted(statuses) == [0] + [2] * (len(cases) - 1)
    for refused in (result for result in results if result.status == 2):
        assert "another run" in refused.error or "already holds results" in refused.error
    winner = statuses.index(0)
    assert_same_results(results[winner], starflux.run(cases[winner], *ONE, keys=keys))
