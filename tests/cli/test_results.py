"""What a run leaves behind, and where."""

from xml.etree import ElementTree

import numpy as np
import pytest
import xarray
import yaml
from conftest import contents, read_vtk
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader, vtkXMLRectilinearGridReader

CASE = {
    "mesh": {"sites": [300, 101], "solid": "(x - 90)^2 + (y - 40)^2 < 15^2"},
    "boundaries": {"xmin": {"type": "inflow", "u": 0.2}, "xmax": "outflow", "y": "slip"},
    "initial": {"u": 0.2},
    "time": {"steps": 250},
    "exact": {"u": 0.2},
    "output": {"every": 100, "average": {"from": 120}},
}


@pytest.fixture(scope="module")
def result(module_starflux):
    return module_starflux.run(CASE)


def test_the_summary(result):
    summary = result.summary
    assert (summary["solver"], summary["status"]) == ("lattice-gas", "finished")
    assert (summary["steps"], summary["time"], summary["unknowns"]) == (250, 250, 300 * 101)
    assert 0 < summary["step_seconds"] < summary["wall_seconds"]
    assert summary["updates_per_second"] == pytest.approx(250 * 300 * 101 / summary["step_seconds"])
    for key in "workers", "tasks":
        assert set(summary[key]) == {"cpu", "cuda"} and sum(summary[key].values()) > 0
    assert summary["ranks"] == 1 and summary["scheduler"] and summary["peak_memory_bytes"] > 0
    assert len(bytes.fromhex(summary["state_hash"])) == 8
    area = 300 * 101 * np.sqrt(3) / 2
    assert result.diagnostics["porosity"] == pytest.approx(1 - np.pi * 15**2 / area, abs=1e-3)


def test_the_errors_are_those_of_the_last_fields(result):
    fields = result.fields
    deviation = fields.u[-1].values - 0.2
    areas = np.diff(fields.y_bounds) * np.diff(fields.x_bounds).T
    l2 = np.sqrt(np.average(deviation**2, weights=areas)) / 0.2
    assert result.summary["errors"]["u"] == pytest.approx({"l2": l2, "max": abs(deviation).max()})


def test_xarray_opens_the_results(result):
    fields = result.fields
    assert fields.attrs["Conventions"].startswith("CF-")
    assert list(fields.time) == [0, 100, 200, 250]
    assert fields.x_bounds[-1, 1] == 300
    assert float(fields.y_bounds[-1, 1]) == pytest.approx(101 * np.sqrt(3) / 2)
    for name in "density", "u", "v", "vorticity":
        mean = fields["mean_" + name]
        assert fields[name].dims == mean.dims == ("time", "y", "x")
        assert np.isfinite(fields[name]).all() and fields[name].attrs["units"]
        assert np.isnan(mean[:2]).all() and np.isfinite(mean[2:]).all()
    assert list(result.series.time[[0, -1]]) == [0, 250]
    assert result.series.force_x[1:].mean() > 0


def test_vtk_reads_the_same_fields(result):
    fields = result.fields
    pieces = list(ElementTree.parse(result.folder / "fields.pvd").iter("DataSet"))
    assert [float(piece.get("timestep")) for piece in pieces] == list(fields.time)
    for record, piece in enumerate(pieces):
        grid = read_vtk(vtkXMLRectilinearGridReader(), result.folder / piece.get("file"))
        for edges, bounds in (
            (grid.GetXCoordinates(), "x_bounds"),
            (grid.GetYCoordinates(), "y_bounds"),
        ):
            np.testing.assert_allclose(vtk_to_numpy(edges), np.unique(fields[bounds]), rtol=1e-6)
        for name, field in fields.isel(time=record).items():
            if field.dims == ("y", "x"):
                values = vtk_to_numpy(grid.GetCellData().GetArray(name))
                np.testing.assert_array_equal(values, field.values.astype("f4").ravel())


def test_streamlines_and_pictures(result):
    lines = read_vtk(vtkXMLPolyDataReader(), result.folder / "streamlines.vtp")
    left, right, bottom, top, _, _ = lines.GetBounds()
    assert lines.GetNumberOfLines() > 3 and 0 <= left < right <= 300 and 0 <= bottom < top < 88
    for name in "speed", "vorticity", "density":
        with Image.open(result.folder / f"{name}.png") as picture:
            assert len(picture.getcolors(2**24)) > 50


def test_ranks_write_the_same_files(starflux, result):
    parallel = starflux.run(CASE, "--tiles", 26, ranks=3)
    assert parallel.stdout.count("finished") == 1
    xarray.testing.assert_identical(parallel.fields, result.fields)
    xarray.testing.assert_identical(parallel.series, result.series)
    for path, data in contents(result.folder).items():
        if path.suffix in (".vtr", ".vtp", ".png"):
            assert (parallel.folder / path.relative_to(result.folder)).read_bytes() == data, path


def test_the_saved_case_runs_again(starflux, result):
    saved = result.folder / "case.yaml"
    assert yaml.safe_load(saved.read_text())["physics"]["model"] == "fhp3"
    assert starflux.run(saved).state_hash == result.state_hash


def test_output_can_be_switched_off(starflux, result):
    bare = starflux.run(CASE, "--quiet", keys={"output.fields": False, "checkpoint": False})
    assert {p.name for p in bare.folder.iterdir()} == {
        "case.yaml",
        "report.html",
        "series.nc",
        "summary.json",
    }
    assert bare.stdout == bare.stderr == ""
    assert (bare.state_hash, bare.summary["errors"]) == (
        result.state_hash,
        result.summary["errors"],
    )


def test_times_may_replace_steps(starflux, result):
    timed = {**CASE, "time": {"end": 250}, "output": {"interval": 100, "average": {"from": 120}}}
    xarray.testing.assert_identical(starflux.run(timed).fields, result.fields)


def test_overwrite_replaces_only_results(starflux):
    folder = starflux.run(CASE).folder
    (folder / "notes.txt").write_text("mine")
    (folder / "case.yaml").write_text("# mine too")
    second = starflux.run(CASE, "--overwrite", keys={"time.steps": 50}, folder=folder)
    assert list(second.fields.time) == [0, 50] and len(list(folder.glob("fields/*"))) == 2
    assert (folder / "notes.txt").read_text() == "mine"
    assert (folder / "case.yaml").read_text() == "# mine too"


def test_runs_without_a_folder_get_one_each(starflux):
    arguments = starflux.case_arguments(CASE)
    for process in [starflux.start("run", *arguments) for _ in range(3)]:
        starflux.finish(process)
    assert len(list(starflux.home.glob("results/*/summary.json"))) == 3


@pytest.mark.parametrize("ranks", [None, 2])
def test_awkward_paths(starflux, ranks):
    place = starflux.home / "grès: 100% d'été"
    place.mkdir()
    Image.fromarray(np.eye(40) == 0).save(place / "lame #1.png")
    case = place / "mon cas.yaml"
    case.write_text("solver: lattice-gas\nmesh: {image: 'lame #1.png'}\ntime: {steps: 20}\n")
    folder = place / "nfs: 12:30"
    starflux.run(case, folder=folder, ranks=ranks)
    keys = {"time.steps": 40}
    resumed = starflux.run(folder / "case.yaml", "--restart", keys=keys, folder=folder, ranks=ranks)
    assert list(resumed.fields.time) == [0, 20, 40] and len(list(folder.glob("fields/*"))) == 3


def test_a_lone_process_shares_no_scratch_folder(starflux):
    """Runs side by side would remove it under each other. Here none can be made."""
    assert starflux("--version", env={"TMPDIR": "/proc"}).stderr == ""


def test_an_unwritable_starpu_home(starflux, result):
    scratch = starflux.home / "scratch"
    scratch.mkdir()
    homeless = starflux.run(CASE, env={"STARPU_HOME": "/proc/starflux", "TMPDIR": str(scratch)})
    assert homeless.state_hash == result.state_hash and homeless.stderr == ""
    assert not list(scratch.glob("starflux*"))


def test_an_interval_below_the_round_off_of_the_time_does_not_stop_the_clock(starflux):
    keys = {"time.steps": 3, "output": {"interval": 1e-20, "pictures": False}}
    assert starflux.run(CASE, keys=keys).summary["steps"] == 3
