"""Checkpoints that a release wrote open in every later one. Never regenerate the fixtures."""

import shutil

import numpy as np
import pytest
from conftest import ROOT

FIXTURES = sorted((ROOT / "tests" / "fixtures").glob("format-*/*"))
# The physics with which a fixture's first steps were taken, where the default has changed since.
AS_WRITTEN = {
    "format-1/les": {"physics.near_wall_reach": 0},
    "format-1/maxwell": {"boundaries.xmin": {"type": "pml", "reflection": 1e-6}},
}


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_stored_checkpoint_goes_on_like_an_uninterrupted_run(starflux, fixture):
    folder = starflux.new_path("stored-{}")
    folder.mkdir()
    shutil.copy(fixture / "checkpoint.nc", folder)
    case, later = fixture / "case.yaml", {"time.steps": 75}
    later |= AS_WRITTEN.get(f"{fixture.parent.name}/{fixture.name}", {})
    resumed = starflux.run(case, "--restart", keys=later, folder=folder)
    whole = starflux.run(case, keys=later)
    assert resumed.summary["first_step"] > 0
    np.testing.assert_array_equal(resumed.series["step"], whole.series["step"])
    assert {"f", "u", "ez"} & set(whole.fields)
    for name in {"f", "u", "mean_u", "ez", "ez_re_1"} & set(whole.fields):
        np.testing.assert_allclose(resumed.fields[name][-1], whole.fields[name][-1], atol=1e-8)
