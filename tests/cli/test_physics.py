"""The physics of the lattice gas: short, seeded versions of the validations in bench/."""

import importlib
import math

import pytest
from conftest import CASES, shared_case

pytest.importorskip("xarray")
validation = importlib.import_module("lattice_gas_validation")
viscosity = importlib.import_module("lattice_gas_viscosity")

LEAN = {"output.fields": False, "checkpoint": False}
EFFORTS = {
    "shear_wave": 0.5,
    "poiseuille": 0.5,
    "cylinder_array": 0.4,
    "berea": 0.3,
    "open_boundaries": 0.25,
    "slip_walls": 0.5,
    "free_acceleration": 1,
    "error_bar": 0.24,
}


@pytest.mark.parametrize("study", EFFORTS)
def test_validation(study, tmp_path):
    if study == "berea":
        shared_case("porous-berea.yaml")
    figures = list(validation.STUDIES[study](tmp_path / study, EFFORTS[study]))
    print(*figures, sep="\n")
    assert figures and all(figure.holds for figure in figures)


@pytest.mark.parametrize(
    "model, density, rows",
    [
        ("fhp1", 0.25, 192),
        ("fhp2", 0.35, 96),
        ("fhp3", 0.275, 48),
        ("fhp3", 0.275, 160),
        ("fhp3", 0.67, 96),
    ],
)
def test_viscosity_between_the_tabulated_points(starflux, tmp_path, model, density, rows):
    measured = viscosity.measure(tmp_path, model, density, rows, error=0.005, seed=1234)
    case = {
        "mesh": {"sites": [512, rows]},
        "physics": {"model": model, "density": density},
        "time": {"steps": 0},
    }
    diagnostics = starflux.run(case, keys=LEAN).diagnostics
    print(f"{diagnostics['viscosity'] / measured - 1:+.2%}")
    assert diagnostics["viscosity_wavelength"] == pytest.approx(rows * math.sqrt(3) / 2)
    assert diagnostics["viscosity"] == pytest.approx(measured, rel=0.02)


@pytest.mark.parametrize("model", ["hpp", "fhp1", "fhp2", "fhp3"])
def test_force_keeps_the_mass(starflux, model):
    case = {
        "mesh": {"sites": [100, 64]},
        "physics": {"model": model, "force": [5e-5, -5e-5]},
        "time": {"steps": 1000},
    }
    mass = starflux.run(case, keys=LEAN).series.mass
    assert (mass == mass[0]).all()


@pytest.mark.parametrize(
    "begin, steps, settled", [(1000, 2000, False), (0, 60000, False), (30000, 60000, True)]
)
def test_settled(starflux, begin, steps, settled):
    """The channel takes about 4,000 steps to respond."""
    keys = {**LEAN, "time.steps": steps, "output.average.from": begin}
    assert starflux.run(CASES / "poiseuille.yaml", keys=keys).diagnostics["settled"] is settled


def test_shipped_poiseuille_case_meets_its_exact_solution(starflux):
    summary = starflux.run(CASES / "poiseuille.yaml").summary
    assert summary["errors"]["mean_u"]["l2"] < 0.03


def test_a_cylinder_sheds_vortices(starflux):
    """The shipped street at half its size. The Strouhal number proper takes minutes: see bench/."""
    diameter, speed, g = 128, 0.27, viscosity.galilean_factor("fhp3", 0.25)
    keys = {**LEAN, "constants.D": diameter, "mesh.sites": [1918, 832]}
    series = starflux.run(CASES / "karman.yaml", keys=keys).series.isel(time=slice(60, None))
    time = series.time.values * g * speed / diameter
    lift = series.force_y.values / (0.5 * 7 * 0.25 * g * speed**2 * diameter)
    strouhal = validation.dominant_frequency(time, lift)
    amplitude = 2 * abs((lift * math.e ** (2j * math.pi * strouhal * time)).mean())
    print(strouhal, amplitude)
    assert 0.164 < strouhal < 0.3
    assert amplitude > 0.2


@pytest.mark.parametrize("scale", [1, 2])
def test_permeability_of_a_slit_in_metres(starflux, tmp_path, scale):
    """k = porosity h^2 / 12, however many links resolve a pixel."""
    image = pytest.importorskip("PIL.Image").new("1", (1024, 52))
    image.paste(1, (0, 13, 1024, 39))
    image.save(tmp_path / "slit.png")
    case = {
        "mesh": {"image": "slit.png", "scale": scale, "pixel_size": 3e-6},
        "physics": {"density": 0.4, "force": [6e-5 / scale**2, 0]},
        "time": {"steps": 40000},
        "output": {"average": {"from": 15000}},
    }
    diagnostics = starflux.run(case, keys=LEAN).diagnostics
    k = diagnostics["permeability"]
    assert k == pytest.approx(0.5 * 26**2 / 12, rel=0.04)
    assert diagnostics["permeability_m2"] == pytest.approx(k * 9e-12, rel=1e-6, abs=0)
    assert diagnostics["permeability_darcy"] == pytest.approx(k * 9e-12 / 9.869233e-13)
