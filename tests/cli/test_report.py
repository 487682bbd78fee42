"""report.html."""

import base64
import re

import pytest
from conftest import ROOT
from maxwell_cases import case
from pages import Page
from transport_cases import box

PNG = "data:image/png;base64,"
MODE = {"ez": "sin(pi*x) * sin(pi*y)"}
RINGING = case({"box": box(2, 2)}, "conductor", {"steps": 3000}, initial=MODE, exact={"ex": 1})


@pytest.mark.parametrize("ranks", [None, 2])
def test_the_report_holds_the_pictures_and_figures(starflux, ranks):
    result = starflux.run(RINGING | {"output": {}}, ranks=ranks)
    page = Page(result.folder / "report.html")
    assert all(link.startswith("data:") for link in page.links)
    pictures = {base64.b64decode(link[len(PNG) :]) for link in page.links if link.startswith(PNG)}
    assert pictures == {path.read_bytes() for path in result.folder.glob("*.png")} != set()
    for words in (f"{result.diagnostics['energy']:.5g}", "exact solution", "maxwell_stage", "sin("):
        assert words in page.text


def test_a_long_series_is_thinned_but_keeps_its_peaks(starflux):
    """One record in 3,000 has the initial field, the largest of all."""
    lossy = {"initial.ez": "noise", "physics.materials.all.conductivity": 5}
    html = (starflux.run(RINGING, keys=lossy).folder / "report.html").read_text()
    line = re.search(r'stroke-width="2" d="M([^"]*)"', html)[1]
    heights = [float(point.split()[1]) for point in line.split("L")]
    assert 500 <= len(heights) <= 1000
    assert heights[0] == min(heights) < heights[1]


def test_the_profiles_of_an_les_are_drawn(starflux):
    keys = {"mesh.cells": [8, 8, 8], "time.steps": 4}
    page = Page(starflux.run(ROOT / "cases" / "convection.yaml", keys=keys).folder / "report.html")
    assert "Profiles" in page.text and "z (m)" in page.text


def test_a_failed_run_reports_why(starflux):
    current = {"current": {"density": [0, 0, 1], "pulse": "sqrt(1 - t)"}}
    result = starflux.run(RINGING | {"physics": current}, status=1)
    text = Page(result.folder / "report.html").text
    assert "The run failed" in text and result.summary["reason"] in text


def test_names_and_formulas_stay_text(starflux):
    path = starflux.home / "<script>alert(1)<b>.yaml"
    path.write_text((ROOT / "cases" / "resonator.yaml").read_text() + "initial: {ex: x<y}\n")
    page = Page(starflux.run(path, keys={"time.steps": 2}).folder / "report.html")
    assert not {"script", "b"} & page.tags
    assert path.name in page.text and "x<y" in page.text
