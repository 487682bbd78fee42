"""What a solver on macrocells writes, against the formulas that its field came from."""

from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT, contents, read_vtk
from PIL import Image
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import reference, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData, vtkStaticCellLocator
from vtkmodules.vtkFiltersCore import vtkProbeFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

STEP = 0.01
GREY = 205
# Quadratic, so that degree 4 holds it exactly in a quadratic macrocell.
QUADRATIC = "1 + x*y - x*z + 0.5*y*y + z*z"


def quadratic(x, y, z):
    return 1 + x * y - x * z + 0.5 * y * y + z * z


def case_on(mesh, velocity):
    return {
        "solver": "transport",
        "mesh": mesh,
        "physics": {"velocity": velocity},
        "boundaries": {"all": {"type": "inflow", "f": QUADRATIC}},
        "initial": {"f": QUADRATIC},
        "time": {"step": STEP, "steps": 2},
        "exact": {"f": QUADRATIC},
    }


def mixed(macrocells, bend, subcells, degree, other):
    """Two regions, in a curved box of volume 1."""
    box = {"macrocells": macrocells, "map": bend, "region": "1 + (x > 0.5)"}
    return {"box": box, "subcells": subcells, "degree": degree, "regions": {"2": other}}


BEND = ["x + 0.3*y*y", "y", "z + 0.2*x*y"]
# The plane has enough nodes for the files to be written in several stripes.
PLANE = case_on(
    mixed([6, 5], BEND[:2], [18, 17], [4, 5], {"subcells": 9, "degree": [7, 4]}), [1, 0.4]
)
SOLID = case_on(
    mixed([2, 3, 2], BEND, [2, 1, 1], [4, 5, 6], {"subcells": 1, "degree": [5, 4, 4]}),
    [1, 0.4, 0.3],
)
RING = case_on({"file": str(ROOT / "meshes/samples/annulus.msh"), "degree": 4}, [1, 0.4])
SMALL = case_on({"box": {"macrocells": [2, 1]}, "subcells": 3, "degree": [1, 3]}, [1, 0.4])
AT_START = {"time.steps": 0}


@pytest.fixture(scope="module", params=[PLANE, SOLID], ids=["plane", "solid"])
def case(request):
    return request.param


@pytest.fixture(scope="module")
def result(module_starflux, case):
    return module_starflux.run(case, "--tiles=1")


def read_piece(result, record):
    pieces = ElementTree.parse(result.folder / "fields.pvd").findall(".//DataSet")
    return read_vtk(vtkXMLUnstructuredGridReader(), result.folder / pieces[record].get("file"))


def written(result):
    files = contents(result.folder).items()
    return {path.name: data for path, data in files if path.suffix in (".vtu", ".png")}


def test_fields_lie_at_their_nodes(result):
    fields = result.fields
    assert fields.f.dims == ("time", "node")
    assert set(fields.f.coords) == {"time", "x", "y", "z"}
    assert fields.sizes["node"] == result.summary["unknowns"]
    np.testing.assert_allclose(fields.time, [0, 2 * STEP])
    np.testing.assert_allclose(fields.f[0], quadratic(fields.x, fields.y, fields.z), atol=1e-13)
    assert fields.weight.min() > 0
    assert float(fields.weight.sum()) == pytest.approx(1, rel=1e-12)


def test_the_series_and_the_checkpoint_match_the_fields(result):
    f, weight, last = result.fields.f[-1], result.fields.weight, result.series.isel(time=-1)
    assert float(last.mass) == pytest.approx(float((weight * f).sum()), rel=1e-11)
    assert float(last.l2_norm) == pytest.approx(float((weight * f * f).sum()) ** 0.5, rel=1e-11)
    assert (last.minimum, last.maximum) == (f.min(), f.max())
    np.testing.assert_array_equal(result.dataset("checkpoint.nc").f[0, 0], f)


def test_errors_are_weighted_by_the_quadrature(result):
    fields = result.fields
    exact = quadratic(fields.x, fields.y, fields.z)
    error = fields.f[-1] - exact
    l2 = np.sqrt((fields.weight * error**2).sum() / (fields.weight * exact**2).sum())
    expected = {"l2": float(l2), "max": float(abs(error).max())}
    assert result.summary["errors"]["f"] == pytest.approx(expected, rel=1e-9)


def test_paraview_cells_hold_the_polynomial(result):
    grid = read_piece(result, 0)
    assert grid.GetNumberOfPoints() == result.fields.sizes["node"]
    f = vtk_to_numpy(grid.GetPointData().GetArray("f"))
    random = np.random.default_rng(1)
    for index in random.integers(grid.GetNumberOfCells(), size=100):
        cell = grid.GetCell(index)
        point, weights = [0.0] * 3, [0.0] * cell.GetNumberOfPoints()
        cell.EvaluateLocation(reference(0), random.random(3), point, weights)
        values = f[[cell.GetPointId(i) for i in range(len(weights))]]
        assert values @ weights == pytest.approx(quadratic(*point), abs=1e-5)


def test_paraview_cells_fill_the_mesh(result, case):
    x, y, z = np.random.default_rng(2).uniform(0.01, 0.99, (3, 50))
    positions = x + 0.3 * y * y, y, z + 0.2 * x * y if case is SOLID else 0 * z
    points, sites, probe = vtkPoints(), vtkPolyData(), vtkProbeFilter()
    points.SetData(numpy_to_vtk(np.column_stack(positions), deep=True))
    sites.SetPoints(points)
    # The default search walks from cell to cell through shared points, and there are none.
    probe.SetCellLocatorPrototype(vtkStaticCellLocator())
    probe.SetInputData(sites)
    probe.SetSourceData(read_piece(result, 0))
    probe.Update()
    # VTK finds a point in linear parts of a cell, which limits the accuracy.
    probed = vtk_to_numpy(probe.GetOutput().GetPointData().GetArray("f"))
    np.testing.assert_allclose(probed, quadratic(*positions), atol=5e-3)


@pytest.mark.parametrize(("ranks", "tiles"), [(None, 7), (2, 5), (3, 12)])
def test_any_layout_writes_the_same_files(starflux, result, case, ranks, tiles):
    other = starflux.run(case, f"--tiles={tiles}", ranks=ranks)
    fields, expected = other.fields, result.fields
    assert fields.isel(time=0).identical(expected.isel(time=0))
    np.testing.assert_allclose(fields.f[-1], expected.f[-1], atol=1e-10)
    assert written(other)["000000.vtu"] == written(result)["000000.vtu"]
    assert other.summary["errors"]["f"] == pytest.approx(result.summary["errors"]["f"], rel=1e-6)
    pictures = [np.asarray(Image.open(run.folder / "f.png"), int) for run in (other, result)]
    np.testing.assert_allclose(*pictures, atol=2)


def test_a_checkpoint_restarts_on_another_layout(starflux, result, case):
    keys = {"output.paraview": False, "output.pictures": False}
    first = starflux.run(case, "--tiles=5", keys={**keys, "time.steps": 1}, ranks=2)
    second = starflux.run(case, "--restart", "--tiles=9", keys=keys, folder=first.folder, ranks=3)
    assert second.summary["first_step"] == 1
    np.testing.assert_allclose(second.fields.f[-1], result.fields.f[-1], atol=1e-10)


def test_a_rank_may_have_no_group(starflux):
    one, three = (starflux.run(SMALL, keys=AT_START, ranks=ranks) for ranks in (None, 3))
    assert three.summary["tiles"] == 2
    assert three.state_hash == one.state_hash
    assert three.fields.identical(one.fields)
    assert written(three) == written(one)


def test_a_picture_shows_the_polynomial_within_the_mesh(starflux):
    picture = Image.open(starflux.run(RING, keys=AT_START).folder / "f.png").convert("RGB")
    grey = (np.asarray(picture) == GREY).all(axis=2)
    rows, columns = (np.flatnonzero(grey.sum(axis) > 100) for axis in (1, 0))
    area = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    grey, green = grey[area], np.asarray(picture, int)[area][..., 1]
    x, y = np.meshgrid(*((np.arange(n) + 0.5) / n * 4 - 2 for n in grey.shape[::-1]))
    beyond_the_ring = abs(np.hypot(x, y) - 1.5) - 0.5
    assert grey[beyond_the_ring > 0.01].all() and not grey[beyond_the_ring < -0.01].any()
    # Green rises along the colour scale.
    ordered = green[~grey][np.argsort(quadratic(x, -y, 0)[~grey])]
    assert (np.maximum.accumulate(ordered) - ordered).max() <= 2
    assert ordered[-1] - ordered[0] > 200


def test_overwriting_clears_pieces_and_pictures(starflux):
    folder = starflux.run(SMALL, keys={"output.every": 1}).folder
    assert len(list(folder.glob("fields/*.vtu"))) == 3
    (folder / "u.png").write_text("the user's")
    gas = {"mesh": {"sites": [32, 32]}, "time": {"steps": 1}, "output": {"fields": False}}
    starflux.run(gas, "--overwrite", folder=folder)
    assert not (folder / "fields").exists()
    assert [path.name for path in folder.glob("*.png")] == ["u.png"]


def test_a_bad_exact_formula_is_refused_before_the_run(starflux):
    refused = starflux.run(SMALL, keys={"exact.f": "sqrt(0.9 - x)"}, status=2)
    assert "exact.f" in refused.error
    assert not refused.folder.exists()


def test_the_plan_counts_groups(starflux):
    plan = starflux("check", *starflux.case_arguments(SMALL), "--tiles=2")
    assert "2 groups of macrocells under lws" in plan.stdout
