"""Navier-Stokes, MHD and Maxwell with their boundaries: the short validations of bench/."""

import pytest
from kinetic_validation import BENT, SHORT_STUDIES, Lab, box, fluid


@pytest.mark.parametrize("study", SHORT_STUDIES, ids=lambda study: study.__name__)
def test_figures_hold(study, tmp_path):
    figures = list(study(Lab(tmp_path, short=True)))
    assert all(figure.holds for figure in figures), "\n".join(map(str, figures))


def test_a_step_far_too_long_for_an_inflow_stops_the_run(starflux):
    case = {
        "solver": "kinetic",
        "mesh": box([2, 2], 2, map=BENT[2]),
        "physics": fluid(0.002, 10),
        "boundaries": {"xmin": {"type": "inflow", "u": 0.5}, "xmax": "outflow"},
        "time": {"steps": 3000, "cfl": 500},
    }
    assert "a shorter step" in starflux.run(case, "--workers=1", status=1).error
