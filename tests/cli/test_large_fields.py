"""Fields that are written in several chunks, by ranks that hold parts of rows of tiles."""

import numpy as np
import pytest
import vtk
from conftest import read_vtk
from vtk.util.numpy_support import vtk_to_numpy

PLANE = {
    "solver": "two-fluid",
    "mesh": {"cells": [1500, 600], "size": [1, 1]},
    "initial": {"rho": "1 + x + 2*y", "p": 1},
}
VOLUME = {
    "solver": "les",
    "mesh": {"cells": [64, 64, 72], "size": [1, 1, 1]},
    "initial": {"theta": "1 + x + 2*y + 4*z"},
}


@pytest.mark.parametrize(("case", "name"), [(PLANE, "rho"), (VOLUME, "theta")])
@pytest.mark.parametrize("ranks", [None, 3])
def test_every_value_lies_in_its_place(starflux, case, name, ranks):
    keys = {"time.steps": 0, "output.pictures": False}
    result = starflux.run(case, "--tiles", 20, keys=keys, ranks=ranks)
    field = result.fields[name][0]
    assert abs(field - (1 + field.x + 2 * field.y + 4 * field.coords.get("z", 0))).max() < 1e-12
    (piece,) = (result.folder / "fields").iterdir()
    cells = read_vtk(vtk.vtkXMLRectilinearGridReader(), piece).GetCellData()
    assert (vtk_to_numpy(cells.GetArray(name)) == field.values.astype(np.float32).ravel()).all()
    resumed = starflux.run(case, "--restart", "--tiles", 6, keys=keys, folder=result.folder)
    assert "from step 0" in resumed.stdout
