"""What the LES writes, against numpy's arithmetic on its own fields."""

from xml.etree import ElementTree

import numpy as np
import pytest
import xarray
from conftest import read_vtk
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import (
    vtkXMLPolyDataReader,
    vtkXMLRectilinearGridReader,
    vtkXMLStructuredGridReader,
)

TOP = 400
HEATING = 0.1
FIELDS = "u", "v", "w", "theta", "p"
PICTURES = {"speed", "w", "theta", "mean_speed", "speed_plan", "w_plan"}
FLAT = {
    "solver": "les",
    "mesh": {"cells": [20, 12, 10], "size": [800, 480, TOP]},
    "physics": {"viscosity": 0.05, "subgrid": "smagorinsky", "reference_theta": 300},
    "boundaries": {
        "x": "periodic",
        "y": "periodic",
        "zmin": {"type": "rough", "z0": 0.1, "heat_flux": HEATING},
        "zmax": {"type": "slip", "theta_gradient": 0.003},
    },
    "initial": {"u": "3 + noise", "v": "noise", "theta": "300 + 0.003*z + 0.3*noise"},
    "time": {"steps": 12, "step": 0.5},
    "exact": {"u": "3 + h/Lz", "theta": "300 + 0.003*z"},
    "output": {
        "every": 1,
        "series": {"every": 1},
        "profiles": {"every": 1},
        "average": {"from": 1.2},
    },
}
HILL = {"mesh.terrain.height": "70 + 60*sin(pi*x/Lx)^2 * (1 + 0.3*sin(2*pi*y/Ly))"}
VARIANTS = {"flat": {}, "hill": HILL, "single": {**HILL, "precision": "single"}}


@pytest.fixture(scope="module", params=VARIANTS)
def result(module_starflux, request):
    result = module_starflux.run(FLAT, "--tiles=4", keys=VARIANTS[request.param])
    result.keys = VARIANTS[request.param]
    result.round_off = 1e-5 if request.param == "single" else 1e-10
    return result


def ground_of(fields):
    return fields.terrain if "terrain" in fields else 0 * fields.y * fields.x


def true_heights(fields):
    if "terrain" not in fields:
        return fields.z + ground_of(fields)
    assert fields.z.formula_terms == "a: z_a b: z_b orog: terrain"
    return fields.z_a + fields.z_b * fields.terrain


def stretch_of(fields):
    return 1 - (ground_of(fields) - ground_of(fields).min()) / TOP


def level_mean(fields, values):
    return values.weighted(stretch_of(fields)).mean(("y", "x"))


def volume_mean(fields, values):
    return level_mean(fields, values).mean("z")


def assert_close(actual, expected, tolerance):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def test_the_fields_have_coordinates_and_units(result):
    fields = result.fields
    assert list(fields.time) == [0.5 * step for step in range(13)]
    for name in FIELDS:
        assert fields[name].dims == fields["mean_" + name].dims == ("time", "z", "y", "x")
        assert np.isfinite(fields[name]).all() and fields[name].attrs["units"]
    assert_close(
        fields.z_bounds[[0, -1], [0, 1]].values.diagonal() - ground_of(fields).min().item(),
        [0, TOP],
        1e-10,
    )
    assert_close(fields.theta[0], 300 + 0.003 * true_heights(fields), 0.3001)
    assert not fields.p[0].any() and fields.p[-1].any()
    assert_close(volume_mean(fields, fields.p), 0, result.round_off)


def test_the_errors_are_taken_at_true_heights(result):
    last = result.fields.isel(time=-1)
    z = true_heights(last)
    for name, exact in ("u", 3 + (z - ground_of(last)) / TOP), ("theta", 300 + 0.003 * z):
        error = last[name] - exact
        l2 = np.sqrt(volume_mean(last, error**2) / volume_mean(last, exact**2))
        expected = {"l2": float(l2), "max": float(abs(error).max())}
        assert result.summary["errors"][name] == pytest.approx(expected)


def test_the_series_are_those_of_the_fields(result):
    fields, series = result.fields, result.series
    speed_squared = fields.u**2 + fields.v**2 + fields.w**2
    assert_close(series.kinetic_energy, volume_mean(fields, speed_squared / 2), result.round_off)
    assert_close(series.largest_speed**2, speed_squared.max(("z", "y", "x")), result.round_off)
    for name in "u", "v", "theta":
        assert_close(series[name], volume_mean(fields, fields[name]), result.round_off)
    assert_close(series.time_step[1:], 0.5, 1e-12)
    assert (series.divergence < 1e-4).all() and (series.friction_velocity > 0.1).all()
    assert_close(series.surface_heat_flux, HEATING, 0.03 * HEATING if result.keys else 1e-12)
    for name in set(series) - {"step"}:
        assert result.diagnostics[name] == pytest.approx(float(series[name][-1]))
    assert result.diagnostics["preconditioner"] in ("fft", "multigrid")
    assert (result.diagnostics["steepest_slope"] > 0) == bool(result.keys)


def test_the_moments_are_those_of_the_fields(result):
    fields, profiles = result.fields, result.dataset("profiles.nc")
    energy = 0
    for name in "u", "v", "theta", "w":
        mean = level_mean(fields, fields[name])
        variance = level_mean(fields, (fields[name] - mean) ** 2)
        assert_close(profiles[name], mean, result.round_off)
        assert_close(profiles[name + "_variance"], variance, result.round_off)
        energy += 0 if name == "theta" else variance / 2
    skewness = level_mean(fields, (fields.w - mean) ** 3) / variance**1.5
    assert_close(profiles.w_skewness, skewness, result.round_off)
    assert_close(profiles.tke, energy, result.round_off)
    assert (profiles.eddy_viscosity >= 0).all() and profiles.eddy_viscosity.any()


@pytest.mark.parametrize("name", ["theta", "u", "v"])
def test_the_fluxes_close_the_budget(result, name):
    if result.keys and name != "theta":
        pytest.skip("the pressure drags on a hill")
    profiles = result.dataset("profiles.nc")
    flux = profiles[name + "_flux_resolved"] + profiles[name + "_flux_subgrid"]
    assert flux.dims == ("time", "z_face")
    heating = -np.diff(flux) / np.diff(profiles.z_face) / float(stretch_of(result.fields).mean())
    change = np.diff(profiles[name], axis=0) / 0.5
    expected = (heating[1:] + heating[:-1]) / 2
    # The initial noise changes much from one step to the next, however short they are.
    assert_close(change[-4:], expected[-4:], 0.01 * abs(expected).max())


def test_the_averages_are_trapezoidal_from_their_start(result):
    fields = result.fields
    for name in FIELDS:
        values = fields[name]
        start = (0.6 * values[2] + 0.4 * values[3]).assign_coords(time=1.2)
        covered = xarray.concat([start, values[3:]], "time").transpose(*values.dims)
        assert np.isnan(fields["mean_" + name][:3]).all()
        assert_close(fields["mean_" + name][-1], covered.integrate("time") / 4.8, result.round_off)


def test_paraview_gets_the_true_geometry(result):
    last = result.fields.isel(time=-1)
    pieces = ElementTree.parse(result.folder / "fields.pvd").findall(".//DataSet")
    reader = vtkXMLStructuredGridReader() if result.keys else vtkXMLRectilinearGridReader()
    grid = read_vtk(reader, result.folder / pieces[-1].get("file"))
    for name in "w", "mean_theta":
        values = vtk_to_numpy(grid.GetCellData().GetArray(name))
        np.testing.assert_array_equal(values, last[name].values.astype("f4").ravel())
    corners = np.array([grid.GetPoint(i) for i in range(grid.GetNumberOfPoints())])
    centres = corners.reshape(11, 13, 21, 3)
    for axis in range(3):
        centres = (np.delete(centres, 0, axis) + np.delete(centres, -1, axis)) / 2
    z, y, x = xarray.broadcast(true_heights(last), last.y, last.x)
    assert_close(centres, np.stack([x, y, z], -1), 2 if result.keys else 1e-4)

    lines = read_vtk(vtkXMLPolyDataReader(), result.folder / "streamlines.vtp")
    assert_close(lines.GetBounds()[2:4], float(last.y[6]), 1e-9)


def test_the_pictures_open(result):
    assert {path.stem for path in result.folder.glob("*.png")} == PICTURES
    for name in PICTURES:
        assert len(Image.open(result.folder / f"{name}.png").getcolors(1 << 20)) > 100


def test_a_restart_keeps_every_record_and_the_averages(result, starflux):
    first = starflux.run(FLAT, "--tiles=4", keys={**result.keys, "time.steps": 7})
    again = starflux.run(FLAT, "--tiles=4", "--restart", keys=result.keys, folder=first.folder)
    for name in "fields.nc", "profiles.nc":
        xarray.testing.assert_identical(again.dataset(name), result.dataset(name))
    xarray.testing.assert_identical(again.series.kinetic_energy, result.series.kinetic_energy)
    precision = "f4" if "precision" in result.keys else "f8"
    assert again.dataset("checkpoint.nc").predicted.dtype == precision


def test_ranks_write_the_same_results(starflux):
    keys = {**HILL, "time.steps": 4}
    one, three = (starflux.run(FLAT, "--workers=1", keys=keys, ranks=n) for n in (None, 3))
    for name in "fields.nc", "profiles.nc", "series.nc":
        xarray.testing.assert_allclose(one.dataset(name), three.dataset(name), atol=1e-2)
    grids = [
        read_vtk(vtkXMLStructuredGridReader(), run.folder / "fields/000004.vts")
        for run in (one, three)
    ]
    assert_close(*(vtk_to_numpy(grid.GetPoints().GetData()) for grid in grids), 0)
    assert_close(*(vtk_to_numpy(grid.GetCellData().GetArray("u")) for grid in grids), 1e-2)
    assert_close(
        *(np.asarray(Image.open(run.folder / "w.png")).mean() for run in (one, three)), 0.1
    )


def test_averages_may_begin_at_a_restart_but_not_before(starflux):
    folder = starflux.run(FLAT, keys={"time.steps": 4, "output.average": False}).folder
    refused = starflux.run(FLAT, "--restart", folder=folder, status=2)
    assert "output.average" in refused.error
    fields = starflux.run(FLAT, "--restart", keys={"output.average.from": 2}, folder=folder).fields
    assert np.isnan(fields.mean_u[:5]).all()
    assert_close(fields.mean_u[-1], fields.u[4:].integrate("time") / 4, 1e-12)


@pytest.mark.parametrize(
    "cells, pictures",
    [([16, 1, 8], {"speed", "w"}), ([16, 8, 1], {"speed_plan"}), ([1, 1, 8], set())],
)
def test_a_thin_neutral_flow_gets_what_applies(starflux, cells, pictures):
    case = {
        "solver": "les",
        "mesh": {"cells": cells, "size": [2, 1, 1]},
        "physics": {"viscosity": 0.01, "subgrid": "none"},
        "boundaries": {"x": "periodic", "y": "periodic", "z": "wall"},
        "initial": {"u": "1 + 0.1*noise"},
        "time": {"steps": 3},
    }
    result = starflux.run(case)
    profiles = result.dataset("profiles.nc")
    assert {path.stem for path in result.folder.glob("*.png")} == pictures
    assert list(profiles.step) == [0, 3]
    assert all(np.isfinite(profile).all() for profile in profiles.values())
    assert not any("theta" in name for name in [*result.fields, *result.series, *profiles])

    quiet = starflux.run(case, "--overwrite", keys={"output.fields": False}, folder=result.folder)
    kept = {"case.yaml", "checkpoint.nc", "report.html", "series.nc", "summary.json"}
    assert {path.name for path in quiet.folder.iterdir()} == kept


def test_a_failed_run_leaves_its_series(starflux):
    keys = {"boundaries.zmin.heat_flux": "0.1 * sqrt(2 - t)"}
    result = starflux.run(FLAT, keys=keys, status=1)
    assert result.summary["status"] == "failed"
    assert result.series.time[-1] == result.dataset("profiles.nc").time[-1] == 2
