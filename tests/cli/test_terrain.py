"""Terrain from rasters: its place, its preparation, the prepared surface, and bad input."""

import math
import re
import socket

import numpy as np
import pytest
from conftest import CASES, SHARED

gdal = pytest.importorskip("osgeo.gdal")
osr = pytest.importorskip("osgeo.osr")

UTM = "EPSG:32632"
CORNER = (500_000, 5_600_000)  # south-west
ROWS, COLUMNS = np.mgrid[:40, :60]
EAST, NORTH = 10 * (COLUMNS + 0.5), 10 * (39.5 - ROWS)


def plane(east, north):
    return 200 + 0.1 * east + 0.05 * north


PLANE = plane(EAST, NORTH)


@pytest.fixture(scope="module", autouse=True)
def build_has_gdal(module_starflux):
    if re.search(r"^GDAL +not", module_starflux("info").stdout, re.MULTILINE):
        pytest.skip("the build has no GDAL")


def raster(starflux, values=PLANE, crs=UTM, corner=CORNER, cell=10, missing=None):
    path = starflux.new_path("raster-{}.tif")
    rows, columns = values.shape
    file = gdal.GetDriverByName("GTiff").Create(str(path), columns, rows, 1, gdal.GDT_Float32)
    file.SetGeoTransform((corner[0], cell, 0, corner[1] + rows * cell, 0, -cell))
    if crs:
        file.SetProjection(osr.GetUserInputAsWKT(crs))
    if missing is not None:
        file.GetRasterBand(1).SetNoDataValue(missing)
    file.WriteRaster(0, 0, columns, rows, values.astype("f4").tobytes())
    file.FlushCache()
    return path


def case(file, cells=(12, 8), size=None, sides="slip", **terrain):
    mesh = {"terrain": {"file": str(file), **terrain}, "cells": [*cells, 4], "top": 6000}
    return {
        "solver": "les",
        "mesh": mesh | ({"size": size} if size else {}),
        "boundaries": {"x": sides, "y": sides},
        "initial": {"u": 1},
        "time": {"steps": 2},
    }


def check(starflux, description, *options, status=0, **how):
    folder = starflux.new_path("checked-{}")
    arguments = [*starflux.case_arguments(description), "-o", folder, "--workers=1", *options]
    result = starflux("check", *arguments, status=status, **how)
    assert folder.exists() == (status == 0)
    result.folder = folder
    return result


def surface(starflux, *arguments, **keys):
    return check(starflux, case(*arguments, **keys)).dataset("surface.nc")


def on_map(ground):
    x, y = np.meshgrid(ground.x, ground.y)
    point = complex(*ground.map_origin) + (x + 1j * y) * np.exp(1j * ground.map_angle)
    return point.real, point.imag


def assert_is_plane(ground, tolerance=1e-3):
    east, north = on_map(ground)
    expected = plane(east - CORNER[0], north - CORNER[1])
    np.testing.assert_allclose(ground.terrain, expected, atol=tolerance, rtol=0)


def test_a_raster_sets_the_extent_with_north_up(starflux):
    result = check(starflux, case(raster(starflux)))
    ground = result.dataset("surface.nc")
    assert list(ground.domain_size) == [600, 400] and tuple(ground.map_origin) == CORNER
    assert "steepest slope 0.11" in result.stdout and "32632" in ground.crs_wkt
    assert_is_plane(ground)


@pytest.mark.parametrize("wind_from", [0, 210])
def test_x_points_downwind_about_the_centre(starflux, wind_from):
    centre = [CORNER[0] + 250, CORNER[1] + 210]
    file = raster(starflux)
    ground = surface(starflux, file, size=[240, 100], centre=centre, wind_from=wind_from)
    east, north = on_map(ground)
    assert [east.mean(), north.mean()] == pytest.approx(centre, abs=1e-6)
    upwind = math.atan2(east[0, 0] - east[0, 1], north[0, 0] - north[0, 1])
    assert math.remainder(math.degrees(upwind) - wind_from, 360) == pytest.approx(0, abs=1e-6)
    assert_is_plane(ground)


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857"])
def test_other_units_are_reprojected_to_true_metres(starflux, crs):
    warped = starflux.new_path("warped-{}.tif")
    gdal.Warp(str(warped), str(raster(starflux)), dstSRS=crs, resampleAlg="bilinear")
    assert surface(starflux, warped).domain_size == pytest.approx([600, 400], rel=0.02)
    assert_is_plane(surface(starflux, warped, size=[400, 200], map_crs=UTM), 0.05)


def test_degrees_without_a_coordinate_system_are_ambiguous(starflux):
    file = raster(starflux, crs=None, corner=(9, 60), cell=0.001)
    error = check(starflux, case(file), status=2).error
    assert "ambiguous" in error and "mesh.terrain.crs" in error
    size = surface(starflux, file, crs="EPSG:4326").domain_size
    assert size == pytest.approx([0.06 * 55_770, 0.04 * 111_410], rel=0.002)


@pytest.mark.parametrize("marker, declared", [(-9999, -9999), (math.nan, None), (0, None)])
def test_missing_cells_are_filled(starflux, marker, declared):
    holed = np.where(np.hypot(EAST - 300, NORTH - 200) < 60, marker, PLANE)
    assert_is_plane(surface(starflux, raster(starflux, holed, missing=declared)), 0.3)


def test_resampling_averages_what_the_grid_cannot_hold(starflux):
    assert_is_plane(surface(starflux, raster(starflux, PLANE + 30 * (COLUMNS % 5 - 2))))


def test_edges_are_blended_and_the_middle_is_kept(starflux):
    file = raster(starflux)
    joined = surface(starflux, file, (60, 40), sides="periodic").terrain.values
    flat = surface(starflux, file, (60, 40), edges="flat", blend=60).terrain.values
    np.testing.assert_allclose(joined[0], joined[-1], atol=1e-3)
    np.testing.assert_allclose(joined[:, 0], joined[:, -1], atol=1e-3)
    assert np.ptp([*flat[0], *flat[-1], *flat[:, 0], *flat[:, -1]]) == 0
    for ground in joined, flat:
        np.testing.assert_allclose(ground[6:-6, 6:-6], PLANE[::-1][6:-6, 6:-6], atol=1e-3)


def test_a_cliff_is_refused_until_it_is_smoothed(starflux):
    file = raster(starflux, np.where(EAST > 300, 300, 200))
    assert "max_slope" in check(starflux, case(file, (60, 40)), status=2).error

    def steepest(**keys):
        return surface(starflux, file, (60, 40), **keys).terrain.diff("x").max().item() / 10

    assert steepest(smooth=40) == pytest.approx(100 / 40 / math.sqrt(2 * math.pi), rel=0.01)
    assert 0.6 < steepest(max_slope=0.7) <= 0.7


def test_a_prepared_surface_gives_the_same_run(starflux):
    description = case(CASES / "ridge.tif", sides="periodic", wind_from=250, smooth=50)
    first = starflux.run(description, "--workers=1")
    for file in first.folder / "surface.nc", check(starflux, description).folder / "surface.nc":
        again = starflux.run(description, "--workers=1", keys={"mesh.terrain.file": str(file)})
        assert again.state_hash == first.state_hash and "not applied again" in again.stderr
    from_fields = surface(starflux, first.folder / "fields.nc")
    np.testing.assert_allclose(from_fields.terrain, first.dataset("surface.nc").terrain)


def test_a_prepared_surface_is_resampled_but_not_resized_or_overwritten(starflux):
    file = check(starflux, case(raster(starflux))).folder / "surface.nc"
    assert_is_plane(surface(starflux, file, (6, 4)))
    assert "600 x 400" in check(starflux, case(file, size=[500, 400]), status=2).error
    assert "--overwrite" in check(starflux, case(file), "-o", file, status=2).error
    file.write_bytes(file.read_bytes()[:-100])
    assert "no whole surface" in check(starflux, case(file), status=2).error


def test_a_run_replaces_no_surface_unasked(starflux):
    description = case(raster(starflux))
    other = case(raster(starflux, 2 * PLANE))
    folder = check(starflux, description).folder
    file = folder / "surface.nc"
    prepared = file.read_bytes()
    for options in [], ["--restart"]:
        assert "surface.nc" in starflux.run(other, *options, folder=folder, status=2).error
        assert list(folder.iterdir()) == [file]
    starflux.run(description, "--workers=1", folder=folder)
    starflux.run(case(file, (6, 4)), "--workers=1", "--overwrite", folder=folder)
    assert file.read_bytes() == prepared
    starflux.run(other, "--workers=1", "--overwrite", folder=folder)
    assert file.read_bytes() != prepared


def test_point_sources_take_map_coordinates(starflux):
    """A wind from the south turns x to the north and y to the west, about the raster's middle."""
    flow = case(raster(starflux), (8, 12), size=[400, 600], wind_from=180)
    on_map = {"east": [CORNER[0] + 520, CORNER[0] + 30], "north": CORNER[1] + 130}
    places = {"mapped": on_map, "plain": {"x": 130, "y": [80, 570]}}
    scalars = {name: {"points": at | {"h": 5, "rate": [1, 2]}} for name, at in places.items()}
    fields = starflux.run(flow | {"physics": {"scalars": scalars}}, "--workers=1").fields
    assert fields.plain.max() > 0
    np.testing.assert_array_equal(fields.mapped, fields.plain)


def test_each_column_drags_by_its_own_roughness(starflux):
    flat = raster(starflux, 0 * PLANE + 200)
    lengths = raster(starflux, np.where(NORTH > 200, 1, 0.01))

    def run(ground, *options, file=flat, status=0, **terrain):
        description = case(file, sides="periodic", **terrain)
        description["boundaries"]["zmin"] = ground
        keys = {"mesh.top": 80, "time.step": 0.1}
        return starflux.run(description, "--workers=1", *options, keys=keys, status=status)

    def loss(result):
        return 1 - result.fields.u.values[-1, 0, :, 0]

    mapped = run("rough", roughness=str(lengths))
    for row, z0 in (1, 0.01), (6, 1):
        uniform = run({"type": "rough", "z0": z0})
        assert loss(mapped)[row] == pytest.approx(loss(uniform)[row], rel=1e-3)
    assert loss(run("rough", "--tiles=4", roughness=str(lengths))) == pytest.approx(loss(mapped))
    assert run("rough", file=mapped.folder / "surface.nc").state_hash == mapped.state_hash
    assert "zmin: rough" in run("slip", roughness=str(lengths), status=2).error
    assert "first cell" in run("rough", roughness=str(flat), status=2).error
    assert "positive" in run("rough", roughness=str(raster(starflux, -PLANE)), status=2).error


def test_a_restart_refuses_another_raster(starflux):
    file = raster(starflux)
    folder = starflux.run(case(file), "--workers=1").folder
    how = {"keys": {"time.steps": 4}, "folder": folder}
    other = case(raster(starflux, PLANE + (ROWS == 7)))
    assert "differs" in starflux.run(other, "--restart", status=2, **how).error
    resumed = starflux.run(case(file), "--restart", "--workers=1", **how)
    whole = starflux.run(case(file), "--workers=1", keys=how["keys"])
    assert resumed.state_hash == whole.state_hash


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"size": [700, 400]}, "600 x 400 m would fit"),
        ({"centre": [0, 0]}, "mesh.terrain.centre"),
        ({"crs": "EPSG:1"}, "not a known coordinate system"),
        ({"crs": "EPSG:4326"}, "mesh.terrain.crs"),
        ({"map_crs": "EPSG:4326"}, "mesh.terrain.map_crs"),
        ({"edges": "flat", "blend": 250}, "mesh.terrain.blend"),
        ({"height": 1}, "mesh.terrain.height"),
    ],
)
def test_bad_keys_are_refused(starflux, keys, words):
    assert words in check(starflux, case(raster(starflux), **keys), status=2).error


def test_bad_files_are_refused(starflux):
    empty = raster(starflux, 0 * PLANE, missing=0)
    assert "are missing" in check(starflux, case(empty), status=2).error
    cut = raster(starflux)
    cut.write_bytes(cut.read_bytes()[:3000])
    for file in cut, CASES / "hill.yaml":
        assert "GDAL cannot read it" in check(starflux, case(file), status=2).error


def test_a_mosaic_may_name_local_files_only(starflux):
    file = raster(starflux)
    mosaic = starflux.new_path("mosaic-{}.vrt")
    gdal.BuildVRT(str(mosaic), [str(file)]).FlushCache()
    assert_is_plane(surface(starflux, mosaic))
    direct = {"no_proxy": "*", "GDAL_HTTP_TIMEOUT": "1"}
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/site"
        mosaic.write_text(re.sub(r'"1">raster[^<]*', f'"0">/vsicurl/{url}.tif', mosaic.read_text()))
        assert "local files" in check(starflux, case(mosaic), status=2, env=direct).error
        check(starflux, case(file, crs=url), status=2, env=direct)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "name, size",
    [
        ("askervein.tif", [6023.4, 6023.4]),
        ("big_butte_small.tif", [7576.3, 8349.4]),
        ("geog.tif", [23_000, 28_250]),
        ("hugo_site.asc", [760, 550]),
        ("some_nodata.tif", [22_200, 27_600]),
    ],
)
def test_public_rasters_run(starflux, name, size):
    path = SHARED / "data" / "terrain" / name
    if not path.exists():
        pytest.skip(f"{path} is absent")
    result = starflux.run(case(path, (32, 32)), "--workers=1")
    ground = result.dataset("surface.nc")
    assert ground.domain_size == pytest.approx(size, rel=0.003)
    options = {"format": "MEM", "width": 32, "height": 32, "outputType": gdal.GDT_Float32}
    coarse = gdal.Translate("", str(path), resampleAlg="average", **options)
    expected = np.frombuffer(coarse.ReadRaster(), "f4").reshape(32, 32)[::-1]
    difference = abs(ground.terrain.values - expected)[expected > 0]
    assert np.median(difference) < 0.01 * np.ptp(ground.terrain.values)
