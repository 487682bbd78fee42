"""The Maxwell solver against theory. With -s, the tests print what they measure."""

import itertools
import math

import numpy as np
import pytest
from conftest import shared_case
from maxwell_cases import FIELDS, NOISE, case
from transport_cases import QUIET, box, patchwork, write_tumbled_cube

STRIP = {"y": "periodic"}
LIGHT_SPEED, VACUUM_IMPEDANCE = 299792458, 376.730313668


def run(starflux, problem, **keys):
    return starflux.run(problem, "--workers", 1, "--tiles", 1, keys=keys)


def error_of(result):
    return math.hypot(*(norms["l2"] for norms in result.summary["errors"].values()))


def decibels(ratio):
    return 20 * math.log10(ratio)


def assert_energy_never_grows(result):
    energy = result.series.energy.values
    assert len(energy) > 2 and np.diff(energy).max() <= 1e-14 * energy[0]


def assert_order(results, least):
    coarse, fine = map(error_of, results)
    print(f"errors {coarse:.3g}, {fine:.3g}: order {math.log2(coarse / fine):.2f}")
    assert coarse / fine >= 2**least
    for result in results:
        assert_energy_never_grows(result)


def strip(cells, length, degree=4, subcells=2, **more):
    """A mesh along x, for plane waves."""
    shape = box(cells, 1, size=[length, 1], **more)
    return {"box": shape, "subcells": [subcells, 1], "degree": [degree, 1]}


# The stable step


def stiff_cases(degree):
    """Thin cells and sharp corners come nearest to the limit."""
    thin = box(4, 1, size=[1, 1000], region="mod(floor(4*x), 2)")
    contrast = {"0": 1, "1": {"permittivity": 10, "permeability": 0.1}}
    lossy = {"all": {"conductivity": 6 * degree * (degree + 1)}}
    unequal = {"subcells": [1, 2], "regions": {1: {"subcells": [1, 3]}}}
    return [
        ({"box": box(1, 1, size=[1, 1000])}, "conductor", {"all": 1}),
        ({"box": thin}, "periodic", contrast),
        ({"box": thin} | unequal, "periodic", {"all": 1}),
        ({"box": box(1, 1, map=["x + y", "0.03*y"])}, {"x": "magnetic"}, {"all": 1}),
        ({"box": box(2, 2)}, "magnetic", lossy),
        ({"box": box(1, 1, 1, map=["x + 9*y + z*z", "y", "z"])}, "conductor", {"all": 1}),
    ]


@pytest.mark.parametrize("degree", range(1, 8))
def test_noise_never_gains_energy_at_the_longest_step(starflux, degree):
    for mesh, walls, materials in stiff_cases(degree):
        problem = case(mesh | {"degree": degree}, walls, {"steps": 100, "cfl": 1}, initial=NOISE)
        assert_energy_never_grows(run(starflux, problem | {"physics": {"materials": materials}}))


@pytest.mark.parametrize("name", ["2D", "coarse", "3D", "tumbled"])
def test_noise_never_gains_energy_on_curved_meshes_that_do_not_conform(starflux, name):
    wavy = ["3.3*x + 0.34*sin(2*pi*x)*sin(2*pi*y)", "y + 0.136*sin(2*pi*x)"]
    tumbled = {"file": write_tumbled_cube(starflux.home / "cube.msh", seed=1, cells=2)}
    mesh = {
        "2D": patchwork(4, 4, bent=True),
        "coarse": {
            "box": box(3, 3, map=wavy, region="mod(floor(3*x) + floor(3*y), 2)"),
            "subcells": [3, 2],
            "degree": [2, 1],
            "regions": {1: {"subcells": [1, 2], "degree": [6, 2]}},
        },
        "3D": patchwork(4, 4, 2, bent=True),
        "tumbled": tumbled | {"regions": {1: {"subcells": [1, 2, 3], "degree": [3, 1, 2]}}},
    }[name]
    physics = {"materials": {"1": 9, "all": {"permeability": 2}}}
    problem = case(mesh, "conductor", {"steps": 1000, "cfl": 1}, initial=NOISE, physics=physics)
    assert_energy_never_grows(run(starflux, problem))


# Cavities


def cavity(mesh, axes="xyz", walls="conductor", end=0.5):
    """The lowest mode of the unit cube. Magnetic walls turn E into H, and H into -E."""
    a, b, c = axes
    along, across, sign = ("e", "h", 1) if walls == "conductor" else ("h", "e", -1)
    swing = f"{sign} * sin(sqrt(2)*pi*t) / sqrt(2)"
    exact = dict.fromkeys(FIELDS, "0") | {
        along + c: f"sin(pi*{a}) * sin(pi*{b}) * cos(sqrt(2)*pi*t)",
        across + a: f"-sin(pi*{a}) * cos(pi*{b}) * {swing}",
        across + b: f"cos(pi*{a}) * sin(pi*{b}) * {swing}",
    }
    return case(mesh, walls, {"end": end}, initial=exact, exact=exact)


def test_the_shared_cavity_converges(starflux):
    keys = {f"output.{key}": value for key, value in QUIET.items()} | {"output.series.every": 1}
    path = shared_case("cavity-mode.yaml")
    assert_order([run(starflux, path, **keys, **{"mesh.subcells": n}) for n in (1, 2)], 3)


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
def test_the_cavity_converges_alike_along_each_axis(starflux, degree):
    meshes = [{"box": box(2, 2, 2), "subcells": n, "degree": degree} for n in (1, 2)]
    results = [run(starflux, cavity(mesh)) for mesh in meshes]
    assert_order(results, degree)
    for axes, (mesh, first) in itertools.product(["yzx", "zxy"], zip(meshes, results)):
        turned = run(starflux, cavity(mesh, axes))
        assert error_of(turned) == pytest.approx(error_of(first), rel=1e-8)
        assert_energy_never_grows(turned)


# It bends the cells and leaves the walls in place.
SWELL = "0.08*sin(pi*x)*sin(pi*y)"


@pytest.mark.parametrize("walls", ["conductor", "magnetic"])
@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("conforming", [True, False])
def test_the_cavity_converges_on_curved_meshes(starflux, walls, dimension, conforming):
    bend = [f"x + {SWELL}", f"y - {SWELL}", f"z + {SWELL}*sin(pi*z)"][:dimension]
    shape = box(*[2] * dimension, map=bend, region="x > 0.5 && y < 0.5")
    results = []
    for n in (1, 2):
        finer = {} if conforming else {"regions": {1: {"subcells": 2 * n, "degree": 4}}}
        mesh = {"box": shape, "subcells": n, "degree": 3} | finer
        results.append(run(starflux, cavity(mesh, walls=walls, end=0.2)))
    assert_order(results, 3)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_uniform_fields_stay_on_a_curved_mesh(starflux, degree):
    uniform = {name: 1 + n for n, name in enumerate(FIELDS)}
    mesh = {"box": box(3, 3, 3, bent=True), "degree": degree}
    problem = case(mesh, "periodic", {"steps": 20}, initial=uniform, exact=uniform)
    assert error_of(run(starflux, problem)) < 1e-12


def write_l_shape(path):
    """[-1, 1]^2 less a quadrant, graded towards the corner, where the lowest mode is singular."""
    ticks = [-1, -0.25, 0, 0.25, 1]
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", "25"]
    lines += [f"{n + 1} {ticks[n % 5]} {ticks[n // 5]} 0" for n in range(25)]
    corners = [1 + i + 5 * j for i in range(4) for j in range(4) if i < 2 or j >= 2]
    lines += ["$EndNodes", "$Elements", str(len(corners))]
    lines += [f"{n} 3 2 1 1 {n} {n + 1} {n + 6} {n + 5}" for n in corners]
    path.write_text("\n".join([*lines, "$EndElements", ""]))
    return str(path)


def peak_frequency(time, signal, low, high):
    omegas = np.linspace(low, high, 4001)
    spectrum = np.exp(1j * np.outer(omegas, time)) @ (signal * np.blackman(len(time)))
    return omegas[abs(spectrum).argmax()]


def test_the_l_shaped_cavity_rings_at_its_eigenvalues(starflux):
    mesh = {"file": write_l_shape(starflux.home / "l.msh"), "degree": 5}
    problem = case(mesh, "conductor", {"end": 60}, {"a": [0.8, 0.7]}, initial={"hz": "x + 0.3*y"})
    series = run(starflux, problem, **{"output.series.every": 20}).series
    time, signal = series.time.values[:-1], series.a_hz.values[:-1]
    squares = [peak_frequency(time, signal, *band) ** 2 for band in [(0.8, 1.5), (1.5, 2.5)]]
    print("omega squared", squares)
    assert squares == pytest.approx([1.47562, 3.53403], rel=0.005)


# Materials and currents


def extreme(values):
    return values[abs(values).argmax()]


@pytest.mark.parametrize("permittivity, permeability", [(4, 1), (1, 2.25)])
def test_an_interface_gives_fresnels_coefficients(starflux, permittivity, permeability):
    pulse = "exp(-((x - 1.25) / 0.2)^2)"
    medium = {"permittivity": permittivity, "permeability": permeability}
    problem = case(
        strip(6, 3, subcells=6, region="x > 2"),
        STRIP | {"x": "silver-muller"},
        {"end": 3},
        {"back": [0.3, 0.5], "on": [2.4, 0.5]},
        physics={"materials": {"0": 1, "1": medium}},
        initial={"ez": pulse, "hy": f"-{pulse}"},
    )
    series = run(starflux, problem).series
    impedance = math.sqrt(permeability / permittivity)
    reflection = (impedance - 1) / (impedance + 1)
    measured = [extreme(series.back_ez.values), extreme(series.on_ez.values)]
    print("r and t", measured)
    assert measured == pytest.approx([reflection, 1 + reflection], rel=0.01)


def packet_signal(starflux, angle, field, length, sides, end, permittivity=1):
    """The times and values at x = -0.3 of a pulse that comes from x = -4 and has `field` along z.

    Its spectrum lies around the wavelength 1, which crosses y periodically at `angle`. The mesh
    ends at x = `length`, and has the permittivity from x = 0 on.
    """
    kx, ky = (2 * math.pi * f(math.radians(angle)) for f in (math.cos, math.sin))
    packet = f"exp(-((x + 4) / 1.2)^2) * cos({kx}*x + {ky}*y)"
    other, sign = ("h", 1) if field == "ez" else ("e", -1)
    initial = {
        field: packet,
        other + "x": f"{sign * ky}/(2*pi) * {packet}",
        other + "y": f"{-sign * kx}/(2*pi) * {packet}",
    }
    size = [9 + length, 2 * math.pi / ky if angle else 1]
    shape = box(round(2 * size[0]), 1, origin=[-9, 0], size=size, region="x > 0")
    problem = case(
        {"box": shape, "subcells": [2, 5], "degree": 3},
        STRIP | sides,
        {"end": end, "step": 0.02},
        {"a": [-0.3, 0.1]},
        physics={"materials": {"0": 1, "1": permittivity}},
        initial=initial,
    )
    series = run(starflux, problem).series
    return series.time.values, series[f"a_{field}"].values


@pytest.mark.parametrize("field", ["ez", "hz"])
def test_an_oblique_wave_follows_fresnel(starflux, field):
    permittivity, sides = 2.25, {"x": {"type": "pml", "thickness": 1.5}}
    time, free = packet_signal(starflux, 45, field, 2, sides, 30)
    _, whole = packet_signal(starflux, 45, field, 2, sides, 30, permittivity)
    fade = np.sin(math.pi / 2 * np.minimum((time[-1] - time) / 10, 1)) ** 2  # of the grazing tail
    phases = fade * np.exp(2j * math.pi * time)
    way_back = np.exp(2j * math.pi * 0.6 * math.sqrt(0.5))
    measured = (phases @ (whole - free)) / (phases @ free) / way_back
    ratio = math.sqrt(2 * permittivity - 1) / (1 if field == "ez" else permittivity)
    print("r", measured, "for", (1 - ratio) / (1 + ratio))
    assert measured == pytest.approx((1 - ratio) / (1 + ratio), rel=0.01)


def test_conductivity_damps_a_standing_wave(starflux):
    """E'' + 2 rate E' + k^2 E / permittivity = 0, where rate = conductivity / (2 permittivity)."""
    exact = {
        "ez": "exp(-rate*t) * (cos(omega*t) - rate/omega*sin(omega*t)) * sin(pi*x)",
        "hy": "exp(-rate*t) * pi/omega * sin(omega*t) * cos(pi*x)",
    }
    problem = case(
        strip(4, 1),
        STRIP,
        {"end": 2},
        constants={"rate": 0.75, "omega": "sqrt(pi^2/2 - rate^2)"},
        physics={"materials": {"all": {"permittivity": 2, "conductivity": 3}}},
        initial=exact,
        exact=exact,
    )
    error = error_of(run(starflux, problem))
    print("error", error)
    assert error < 1e-5


def test_a_current_drives_a_mode_at_resonance(starflux):
    current = {"density": [0, "2*sin(pi*x)", "sin(pi*x)"], "pulse": "cos(pi*t)"}
    electric = "(t*cos(pi*t) + sin(pi*t)/pi) * sin(pi*x)"
    magnetic = "t*sin(pi*t) * cos(pi*x)"
    exact = {"ey": f"-{electric}", "hz": magnetic, "ez": f"-{electric}/2", "hy": f"-{magnetic}/2"}
    problem = case(strip(4, 1), STRIP, {"end": 1.7}, physics={"current": current}, exact=exact)
    error = error_of(run(starflux, problem))
    print("error", error)
    assert error < 1e-5


def test_si_units_give_the_normalised_result(starflux):
    def scaled(units, metre, second, ohm):
        materials = {"0": 1, "1": {"permittivity": 3, "conductivity": 2 / (ohm * metre)}}
        pulse = f"sin(5*t/{second})"
        physics = {
            "units": units,
            "materials": materials,
            "incident": {"pulse": pulse, "direction": [2, 1], "polarisation": [1, -2, 1]},
            "current": {"density": [0, 0, f"x/{ohm * metre**2}"], "pulse": pulse},
        }
        core = f"max(abs(x/{metre} - 0.5), abs(y/{metre} - 0.5)) < 0.2"
        mesh = {"box": box(5, 5, size=metre, region=core)}
        fields = run(starflux, case(mesh, "pml", {"end": second}, physics=physics)).fields
        return np.array([fields[name] * (ohm if name[0] == "h" else 1) for name in FIELDS])

    normalised = scaled("normalised", 1, 1, 1)
    difference = abs(scaled("si", 0.01, 0.01 / LIGHT_SPEED, VACUUM_IMPEDANCE) - normalised).max()
    print("difference", difference)
    assert difference < 1e-6 * abs(normalised).max()


# Open boundaries


def echo(starflux, angle, field, boundary):
    """The reflection of a pulse, as its difference from a run whose side is out of reach."""
    sides = {"x": "silver-muller"}
    _, free = packet_signal(starflux, angle, field, 6, sides, 12)
    _, whole = packet_signal(starflux, angle, field, 0.5, sides | {"xmax": boundary}, 12)
    return decibels(abs(whole - free).max() / abs(free).max())


@pytest.mark.parametrize("field", ["ez", "hz"])
@pytest.mark.parametrize("angle", [0, 45])
def test_a_layer_of_half_a_wavelength_reflects_little(starflux, angle, field):
    level = echo(starflux, angle, field, "pml")
    print("dB", level)
    assert level < -50


def test_silver_muller_reflects_an_oblique_wave_as_theory_says(starflux):
    level, cosine = echo(starflux, 45, "ez", "silver-muller"), math.sqrt(0.5)
    print("dB", level)
    assert level == pytest.approx(decibels((1 - cosine) / (1 + cosine)), abs=1)


@pytest.mark.parametrize("macrocells, steps", [((3, 3), 20000), ((3, 3, 3), 8000)])
def test_layers_stay_stable_in_a_long_run(starflux, macrocells, steps):
    """The energy leaves out the layers, whose noise flows in at first. Static charges remain."""
    problem = case({"box": box(*macrocells)}, "pml", {"steps": steps, "cfl": 1}, initial=NOISE)
    energy = run(starflux, problem, **{"output.series.every": 100}).series.energy.values
    late = energy[len(energy) // 2 :]
    print("energy", energy[0], late[0], late[-1])
    assert np.diff(late).max() <= 0


@pytest.mark.parametrize("boundary", ["pml", "silver-muller"])
@pytest.mark.parametrize("dimension", [2, 3])
def test_an_incident_wave_crosses_empty_space_unchanged(starflux, boundary, dimension):
    direction = np.array([2, -1, 2 if dimension == 3 else 0], float)
    electric = np.cross(direction, [1, 1, 1])
    incident = {
        "pulse": "exp(-((t - 0.7) / 0.5)^2)",
        "direction": list(direction),
        "polarisation": list(electric),
    }
    direction, electric = (v / np.linalg.norm(v) for v in (direction, electric))
    place = [0.1, -0.05, 0.15][:dimension]
    mesh = {"box": box(*[4] * dimension, origin=-0.5), "degree": 4}
    problem = case(mesh, boundary, {"end": 1.4}, {"a": place}, physics={"incident": incident})
    series = run(starflux, problem).series
    pulse = np.exp(-(((series.time.values - direction[:dimension] @ place - 0.7) / 0.5) ** 2))
    expected = np.outer([*electric, *np.cross(direction, electric)], pulse)
    error = abs(np.array([series[f"a_{name}"] for name in FIELDS]) - expected).max()
    print("error", error)
    assert error < 1e-4
