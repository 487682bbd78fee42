"""Absorbing layers with default settings. With -s, the tests print what they measure."""

import math

import numpy as np
import pytest
from maxwell_cases import NOISE, case
from transport_cases import box


def decibels_apart(found, expected):
    level = 20 * math.log10(abs(found - expected).max() / abs(expected).max())
    print("dB", round(level, 1))
    return level


def signal(starflux, problem):
    return starflux.run(problem, "--workers", 1, "--tiles", 1).series.a_ez.values


@pytest.mark.parametrize(
    ("degree", "subcells", "width"),
    [(2, 1, 0.125), (3, 1, 0.25), (4, 1, 0.25), (2, 2, 0.25), (3, 2, 0.5)],
)
def test_one_macrocell_absorbs_a_wave_at_45_degrees(starflux, degree, subcells, width):
    """The wavelength is 1."""
    packet = "exp(-((x + 3.5) / 1.1)^2) * cos(sqrt(2) * pi * (x + y))"
    initial = {"ez": packet, "hx": f"{packet} / sqrt(2)", "hy": f"-{packet} / sqrt(2)"}

    def ending(length, boundary):
        shape = box(round((7 + length) / width), 1, origin=[-7, 0], size=[7 + length, 2**0.5])
        mesh = {"box": shape, "subcells": [subcells, 2], "degree": [degree, 5]}
        sides = {"y": "periodic", "xmin": "silver-muller", "xmax": boundary}
        return case(mesh, sides, {"end": 8.5, "step": 0.01}, {"a": [-0.3, 0.1]}, initial=initial)

    whole, free = ending(width, "pml"), ending(4, "silver-muller")
    assert decibels_apart(signal(starflux, whole), signal(starflux, free)) < -50


@pytest.mark.parametrize("permittivity", [1, 9])
def test_the_default_mesh_absorbs_an_antennas_pulse_in_a_corner(starflux, permittivity):
    slowness = math.sqrt(permittivity)
    late = f"(t / {slowness} - 1.5)"
    current = {"density": [0, 0, "exp(-(x^2 + y^2) / 0.09)"], "pulse": f"{late}*exp(-4*{late}^2)"}

    def quadrant(cells, boundary):
        return case(
            {"box": box(cells, cells, size=0.2 * cells)},
            {"xmin": "magnetic", "ymin": "magnetic", "all": boundary},
            {"end": 7 * slowness, "step": 0.02 * slowness},
            {"a": [1.71, 1.71]},
            physics={"current": current, "materials": {"all": permittivity}},
        )

    whole, free = quadrant(11, "pml"), quadrant(22, "silver-muller")
    assert decibels_apart(signal(starflux, whole), signal(starflux, free)) < -50


@pytest.mark.parametrize("degree", range(1, 8))
def test_noise_leaves_through_layers_at_the_longest_step(starflux, degree):
    """The cells are so long that only the waves across the layers limit the step."""
    mesh = {"box": box(3, 1, size=[1, 1000]), "degree": degree}
    problem = case(mesh, {"x": "pml", "y": "periodic"}, {"steps": 500, "cfl": 1}, initial=NOISE)
    energy = starflux.run(problem, "--workers", 1).series.energy.values
    assert np.all(energy[250:] < 0.6 * energy[0])
