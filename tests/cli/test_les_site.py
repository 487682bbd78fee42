"""Maps, masts and lines, against numpy's arithmetic on the fields of every step."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import xarray
from conftest import CASES

Z0 = 0.1
FROM = 1.2
HEIGHTS = [2, 45]  # below the first cell centre, and between two
HILL = {
    "solver": "les",
    "mesh": {
        "cells": [16, 12, 10],
        "size": [800, 480, 400],
        "first_cell": 16,
        "terrain": "40 * exp(-((x - 300)^2 + (y - 200)^2) / 90^2)",
    },
    "boundaries": {"zmin": {"type": "rough", "z0": Z0}},
    "initial": {"u": "5 + noise", "v": "1 + noise", "theta": "300 + 0.003*z"},
    "time": {"steps": 12, "step": 0.5},
    "output": {
        "every": 1,
        "paraview": False,
        "pictures": False,
        "average": {"from": FROM},
        "above_ground": HEIGHTS,
        "reference": [60, 400],
        "masts": {"top": {"at": [310, 205], "heights": HEIGHTS}},
        "lines": {"a": {"from": [30, 30], "to": [770, 450], "points": 7, "height": 45}},
        "probes": {"every": 1},
    },
}
ONE = "--workers", "1"


@pytest.fixture(scope="module")
def hill(module_starflux):
    return module_starflux.run(HILL, *ONE)


def at_height(fields, name, height):
    levels = fields.z_a + (fields.z_b - 1) * fields.terrain
    logs = np.log(np.insert(levels.values, 0, Z0, axis=0))
    values = np.insert(fields[name].values, 0, 0, axis=1)
    result = fields[name].isel(z=0, drop=True).copy()
    for t, j, i in np.ndindex(result.shape):
        result.values[t, j, i] = np.interp(np.log(height), logs[:, j, i], values[t, :, j, i])
    return result


def average(values):
    times = [FROM, *values.time.values[values.time > FROM]]
    return values.interp(time=times).integrate("time") / (times[-1] - FROM)


@pytest.mark.parametrize("height", HEIGHTS)
def test_maps_are_those_of_the_fields(hill, height):
    fields, maps = hill.fields, hill.dataset("maps.nc").sel(height=height)
    for name, field in ("mean_u_east", "mean_u"), ("mean_v_north", "mean_v"), ("mean_w", "mean_w"):
        np.testing.assert_allclose(maps[name], at_height(fields, field, height)[-1], atol=1e-12)
    speed = np.hypot(at_height(fields, "u", height), at_height(fields, "v", height))
    mean = average(speed)
    np.testing.assert_allclose(maps.mean_speed, mean, rtol=1e-12)
    np.testing.assert_allclose(maps.speed_up, mean / mean.interp(x=60, y=400) - 1, atol=1e-12)
    intensity = np.sqrt(average(speed**2) - mean**2) / mean
    np.testing.assert_allclose(maps.turbulence_intensity, intensity, atol=1e-9)


def test_probes_are_those_of_the_fields_and_maps(hill):
    probes, maps = hill.dataset("probes.nc"), hill.dataset("maps.nc")
    assert list(probes.name.values) == 2 * ["top"] + 7 * ["a"]
    winds = {height: at_height(hill.fields, "u", height) for height in HEIGHTS}
    for index in range(9):
        probe = probes.isel(probe=index)
        place = {"x": float(probe.east), "y": float(probe.north)}
        height = float(probe.height)
        np.testing.assert_allclose(probe.u_east, winds[height].interp(place), atol=1e-12)
        for name in "mean_speed", "speed_up", "turbulence_intensity", "mean_theta", "terrain":
            expected = maps.sel(height=height)[name].interp(place)
            np.testing.assert_allclose(probe[name], expected, atol=1e-9)
    table = np.genfromtxt(hill.folder / "probes.csv", delimiter=",", names=True)
    np.testing.assert_allclose(table["mean_speed"], probes.mean_speed, rtol=1e-8)


def test_restarts_keep_averages_and_series(starflux, hill):
    first = starflux.run(HILL, *ONE, keys={"time.steps": 7})
    other = shutil.copytree(first.folder, starflux.home / "other")
    same = starflux.run(HILL, *ONE, "--restart", folder=first.folder)
    moved = starflux.run(HILL, *ONE, "--restart", "--tiles", "6", folder=other, ranks=3)
    for name in "maps.nc", "probes.nc":
        xarray.testing.assert_identical(same.dataset(name), hill.dataset(name))
        xarray.testing.assert_allclose(moved.dataset(name), hill.dataset(name), atol=1e-5)


def test_places_change_only_with_new_averages(starflux):
    folder = starflux.run(HILL, *ONE, keys={"time.steps": 7}).folder
    changes = {"output.above_ground": [5], "output.masts.top.heights": [5]}
    for key, value in changes.items():
        refused = starflux.run(HILL, *ONE, "--restart", keys={key: value}, folder=folder, status=2)
        assert "holds no averages at these places" in refused.error
    keys = {**changes, "output.average.from": 4}
    run = starflux.run(HILL, *ONE, "--restart", keys=keys, folder=folder)
    assert run.dataset("maps.nc").mean_speed.notnull().all()
    assert run.dataset("probes.nc").step[0] == 8


def test_overwrite_clears_them_and_the_flow_is_the_same(starflux, hill):
    folder = shutil.copytree(hill.folder, starflux.home / "again")
    (folder / "maps" / "mine.tif").touch()
    run = starflux.run({**HILL, "output": {}}, *ONE, "--overwrite", folder=folder)
    assert run.state_hash == hill.state_hash
    assert not any(name.startswith("site") for name in run.summary["codelets"])
    assert not [*folder.glob("*probes*"), *folder.glob("maps.nc")]
    assert [path.name for path in (folder / "maps").iterdir()] == ["mine.tif"]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("output.above_ground", [10, 390]),
        ("output.above_ground", [10, 10]),
        ("output.masts.top.at", [900, 0]),
        ("output.lines.a.to", [0, -5]),
        ("output.reference", [-1, 0]),
    ],
)
def test_bad_places_are_refused(starflux, key, value):
    run = starflux.run(HILL, keys={key: value}, status=2)
    assert key in run.error
    assert not run.folder.exists()


def gdal(*words):
    return subprocess.run([*map(str, words)], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("wind_from", [270, 215])
def test_maps_lie_north_up_on_the_raster(starflux, wind_from):
    if not shutil.which("gdallocationinfo"):
        pytest.skip("GDAL's programs are absent")
    raster = CASES / "ridge.tif"
    case = {
        "solver": "les",
        "precision": "single",
        "mesh": {
            "terrain": {"file": str(raster), "wind_from": wind_from, "edges": "keep"},
            "size": [2000, 1600],
            "cells": [50, 40, 8],
            "top": 1500,
        },
        "boundaries": {"xmin": {"type": "inflow", "u": 5}, "xmax": "outflow", "y": "slip"},
        "initial": {"u": 5},
        "time": {"steps": 2},
        "output": {"average": True, "above_ground": [80], "fields": False},
    }
    run = starflux.run(case, *ONE, status=None)
    if run.status == 2 and "GDAL" in run.error:
        pytest.skip("the build has no GDAL")
    maps = run.dataset("maps.nc").isel(height=0)
    bearing = np.degrees(np.arctan2(-maps.mean_u_east.mean(), -maps.mean_v_north.mean())) % 360
    assert abs(bearing - wind_from) < 5
    files = run.folder / "maps" / "mean_speed_80m.tif", f"NETCDF:{run.folder}/maps.nc:mean_speed"
    for path in files:
        info = json.loads(gdal("gdalinfo", "-json", path))
        np.testing.assert_allclose(np.take(info["geoTransform"], [1, 2, 4, 5]), [40, 0, 0, -40])
        assert "UTM" in info["coordinateSystem"]["wkt"]
    for east, north in (-9, 5), (4, 11), (10, -6):
        cell = maps.isel(x=maps.x.size // 2 + east, y=maps.y.size // 2 + north)
        place = cell.x.item(), cell.y.item()
        read = [
            float(gdal("gdallocationinfo", "-valonly", "-geoloc", path, *place))
            for path in (raster, *files)
        ]
        assert read[0] == pytest.approx(cell.terrain.item(), abs=5)
        assert read[1:] == pytest.approx(2 * [cell.mean_speed.item()], rel=1e-6)
