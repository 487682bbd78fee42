"""The shipped Maxwell cases, and cross-sections against their series solutions."""

import itertools

import numpy as np
import pytest
from conftest import CASES
from scipy import special
from theory import mie

WAVENUMBERS = [1, 3]  # times the radius, as in sphere.yaml


def decibels_off(diagnostics, expected):
    found = [diagnostics[f"cross_section_{i + 1}"] for i in range(len(expected))]
    return 10 * np.log10(np.divide(found, expected))


def rod_width(k, angle, axial_field):
    """The scattering width of a conducting unit cylinder, at an angle from straight ahead."""
    n, derivative = np.arange(-20, 21), int(axial_field == "hz")
    terms = special.jvp(n, k, derivative) / special.h1vp(n, k, derivative) * np.cos(n * angle)
    return 4 / k * abs(terms.sum()) ** 2


def write_rod_mesh(path):
    """A 2D stand-in for sphere.msh: 8 curved Quad9 around the rod, and 12 in the layer."""
    planes = np.interp(np.arange(9), range(0, 9, 2), [-2.6, -1.6, 0, 1.6, 2.6])
    quad9 = [(0, 0), (2, 0), (2, 2), (0, 2), (1, 0), (2, 1), (1, 2), (0, 1), (1, 1)]
    line3 = [0, 2, 1]

    def ring(outward, around):
        angle = around * np.pi / 8
        square = 0.8 * np.clip([4 - abs((around - turn + 8) % 16 - 8) for turn in (0, 4)], -2, 2)
        return np.array([np.cos(angle), np.sin(angle)]) * (1 - outward / 2) + square * outward / 2

    rod, outside, air = "8 2 1 1", "8 2 2 2", "10 2 3 3"  # Gmsh's type and tags
    elements = []
    for first in range(0, 16, 2):
        elements.append((rod, [ring(0, first + i) for i in line3]))
        elements.append((air, [ring(i, first + j) for i, j in quad9]))
    for first, end in itertools.product(range(0, 8, 2), planes[[0, -1]]):
        elements.append((outside, [(planes[first + i], end) for i in line3]))
        elements.append((outside, [(end, planes[first + i]) for i in line3]))
    for x, y in itertools.product(range(0, 8, 2), repeat=2):
        if {x, y} & {0, 6}:
            elements.append((air, [(planes[x + i], planes[y + j]) for i, j in quad9]))
    nodes, rows = {}, []
    for kind, points in elements:
        numbers = [nodes.setdefault(tuple(np.round(p, 12)), len(nodes) + 1) for p in points]
        rows.append(f"{len(rows) + 1} {kind} {' '.join(map(str, numbers))}")
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat"]
    lines += ["$PhysicalNames", 2, '1 1 "sphere"', '1 2 "outside"', "$EndPhysicalNames"]
    lines += ["$Nodes", len(nodes), *(f"{n} {x} {y} 0" for (x, y), n in nodes.items()), "$EndNodes"]
    lines += ["$Elements", len(rows), *rows, "$EndElements"]
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def test_the_sphere_echoes_as_mie_says(starflux):
    diagnostics = starflux.run(CASES / "sphere.yaml", "--workers=1").diagnostics
    assert abs(decibels_off(diagnostics, np.pi * np.array([3.638, 0.521]))).max() < 0.5


def test_the_sphere_scatters_aside_as_mie_says(starflux):
    assert [mie(k, np.pi) / np.pi for k in WAVENUMBERS] == pytest.approx([3.638, 0.521], abs=1e-3)
    keys = {"output.receiver": [3, 4, 0]}
    diagnostics = starflux.run(CASES / "sphere.yaml", "--workers=1", keys=keys).diagnostics
    expected = [mie(k, np.arctan2(4, 3)) for k in WAVENUMBERS]
    assert abs(decibels_off(diagnostics, expected)).max() < 0.5


@pytest.mark.parametrize("receiver", [[-1, 0, 0], [3, 4, 0]], ids=["back", "aside"])
@pytest.mark.parametrize("axial_field", ["ez", "hz"])
def test_a_rod_has_the_width_of_its_series(starflux, axial_field, receiver):
    keys = {
        "mesh.file": str(write_rod_mesh(starflux.home / "rod.msh")),
        "mesh.subcells": 2,
        "physics.incident.polarisation": [0, 0, 1] if axial_field == "ez" else [0, 1, 0],
        "time.end": 40,  # in 2D an echo has a long tail
        "output.receiver": receiver,
        "output.fields": False,
    }
    diagnostics = starflux.run(CASES / "sphere.yaml", "--workers=1", keys=keys).diagnostics
    angle = np.arctan2(receiver[1], receiver[0])
    expected = [rod_width(k, angle, axial_field) for k in WAVENUMBERS]
    assert abs(decibels_off(diagnostics, expected)).max() < 0.1


def test_the_resonator_rings_at_its_lowest_mode(starflux):
    series = starflux.run(CASES / "resonator.yaml", "--workers=1").series
    ringing = series.antenna_ez.where(series.time > 2, drop=True)
    frequencies = np.linspace(0.1, 1.1, 2001)
    waves = np.exp(2j * np.pi * np.outer(frequencies, ringing.time))
    spectrum = abs(waves @ (ringing.values * np.hanning(ringing.size)))
    assert frequencies[spectrum.argmax()] == pytest.approx(np.hypot(1, 1 / 0.8) / 2, rel=2e-3)


def test_the_aircraft_shields_its_cabin_in_part(starflux):
    keys = {"output.fields": False}
    diagnostics = starflux.run(CASES / "aircraft.yaml", "--workers=1", keys=keys).diagnostics
    assert diagnostics["outside_peak"] == pytest.approx(1, abs=0.05)
    assert diagnostics["cabin_peak"] == pytest.approx(0.73, rel=0.06)  # as at degree 5 everywhere
