"""Navier-Stokes, MHD and Maxwell with their boundaries: the short validations of bench/."""

import sys

import pytest
from conftest import ROOT

sys.path.insert(0, str(ROOT / "bench"))

from kinetic_validation import BENT, SHORT_STUDIES, Lab, box, fluid  # noqa: E402


@pytest.mark.parametrize("study", SHORT_STUDIES, ids=lambda study: study.__name__)
def test_figures_hold(study, tmp_path):
    figures = list(study(Lab(tmp_path, short=True)))
    assert all(figure.holds for figure in figures), "\n".join(map(str, figures))


@pytest.mark.xfail(reason="nothing damps strong noise at long steps, also on periodic meshes")
def test_strong_noise_decays_at_a_long_step(starflux):
    case = {
        "solver": "kinetic",
        "mesh": box([2, 2], 2, map=BENT[2]),
        "physics": fluid(0.02, 10),
        "boundaries": {"ymax": {"type": "wall", "u": 0.5}},
        "initial": {"u": "0.5 + 0.5*noise", "v": "0.5*noise"},
        "time": {"steps": 3000, "cfl": 50},
    }
    assert starflux.run(case, "--workers=1").diagnostics["kinetic_energy"] < 0.2
