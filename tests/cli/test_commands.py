"""The commands other than `run`, and the cases that come with the program."""

import re

import numpy as np
import pytest
from conftest import CASES, contents, shared_case
from PIL import Image

EXAMPLES = sorted(path.stem for path in CASES.glob("*.yaml"))
SHORT = {"time.steps": 64, "output.average.from": 0}


def test_check_describes_the_run_and_writes_nothing(starflux):
    keys = {"mesh.sites": [640, 100]}
    arguments = starflux.case_arguments(CASES / "poiseuille.yaml", keys)
    text = starflux("check", *arguments, "--tiles", 4).stdout
    assert all(part in text for part in ("64000 unknowns", "memory", "valid"))
    assert re.search("(1 x 4|2 x 2|4 x 1) tiles", text)
    assert not list(starflux.home.iterdir())


def test_check_allocates_no_large_case(starflux):
    arguments = starflux.case_arguments(CASES / "convection.yaml", {"mesh.cells": [160] * 3})
    assert "too large to try" in starflux("check", *arguments).stdout


@pytest.mark.parametrize("steps", [0, 3])
def test_the_closing_lines_give_the_time_and_no_nan(starflux, steps):
    text = starflux.run(CASES / "lid-driven-cavity.yaml", keys=SHORT | {"time.steps": steps}).stdout
    assert not re.search(r"\bnan\b", text)
    assert ("(t = " in text) == ("updates/s" in text) == (steps > 0)


def test_info_counts_ranks(starflux):
    assert re.findall(r"^ranks +(\d+)", starflux("info").stdout, re.MULTILINE) == ["1"]
    assert re.findall(r"^ranks +(\d+)", starflux("info", ranks=3).stdout, re.MULTILINE) == ["3"]


def test_keys_lists_common_and_solver_keys(starflux):
    text = starflux("keys").stdout
    assert "time.steps" in text and "physics.density" in text
    text = starflux("keys", "les").stdout
    assert "time.steps" in text and "mesh.cells" in text and "mesh.sites" not in text
    assert "two-fluid" in starflux("keys", "twofluid", status=2).error


def test_help_version_and_mistakes(starflux):
    assert "--restart" in starflux("--help").stdout
    assert re.fullmatch(r"starflux \d+\.\d+\.\d+\n", starflux("--version").stdout)
    assert "--help" in starflux(status=2).error
    assert "did you mean check" in starflux("chek", status=2).error
    assert "try starflux run" in starflux(CASES / "karman.yaml", status=2).error
    assert "case file" in starflux("run", status=2).error
    assert "no example" in starflux("examples", "absent", status=2).error


def test_examples_lists_every_case(starflux):
    listed = [line.split()[0] for line in starflux("examples").stdout.splitlines() if line]
    assert listed[:-1] == EXAMPLES


def test_examples_overwrites_nothing(starflux):
    (starflux.home / "poiseuille.yaml").write_text("mine")
    assert "exists" in starflux("examples", "poiseuille", status=2).error
    assert list(contents(starflux.home).values()) == [b"mine"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_copied_example_runs(starflux, name):
    starflux("examples", name)
    averages = re.search("^solver: (les|lattice-gas)", (CASES / f"{name}.yaml").read_text(), re.M)
    result = starflux.run(f"{name}.yaml", keys=SHORT if averages else {"time.steps": 64})
    assert result.stderr == "" and result.summary["steps"] == 64
    final = result.fields.isel(time=-1)
    assert all(np.isfinite(field).all() for field in final.data_vars.values())
    assert ("mean_u" in final) == bool(averages) and list(result.folder.glob("*.png"))


def test_the_shared_shear_wave_runs(starflux):
    fields = starflux.run(shared_case("shear-wave.yaml")).fields
    amplitudes = fields.u.mean("x").max("y").values
    assert list(fields.time) == list(range(0, 1001, 200)) and (np.diff(amplitudes) < 0).all()
    assert amplitudes[0] == pytest.approx(0.1, abs=0.01)


def test_the_shared_rock_runs(starflux):
    keys = {"time.steps": 1000, "output.average.from": 200}
    diagnostics = starflux.run(shared_case("porous-berea.yaml"), keys=keys).diagnostics
    assert diagnostics["percolates"] and 0.2 < diagnostics["porosity"] < 0.6
    assert diagnostics["permeability"] > 0 and diagnostics["permeability_error"] > 0


@pytest.mark.parametrize("gap", [0, 6])
def test_an_image_with_no_path_is_reported(starflux, gap):
    pixels = np.ones((40, 60), bool)
    pixels[gap:, 30:33] = False
    Image.fromarray(pixels).save(starflux.home / "dam.png")
    case = {
        "mesh": {"image": "dam.png", "margin": 4},
        "physics": {"force": [1e-4, 0]},
        "boundaries": {"y": "wall"},
        "time": {"steps": 500},
    }
    result = starflux.run(case)
    assert result.diagnostics["percolates"] == (gap > 0)
    assert ("no path" in result.stderr) == (result.diagnostics["permeability"] == 0) == (gap == 0)
