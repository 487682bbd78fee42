"""Whole runs against the byte-per-site gas of reference.py."""

import numpy as np
import pytest
from reference import VELOCITIES, Gas, read_particles

DENSITY, SEED = 0.3, 5
# Each formula also as a function. Those of a flow give density, u and v.
OBSTACLES = (
    "sin(0.4*x + 1) * sin(0.5*y + 2) > 0.6",
    (lambda x, y: np.sin(0.4 * x + 1) * np.sin(0.5 * y + 2) > 0.6),
)
EMPTY = "0", lambda x, y: False
PULSE = {"type": "inflow", "u": "0.15 * sin(t/20) + 0.002*y", "v": "0.001*x - 0.05"}
DRAIN = {"type": "outflow", "density": 0.2, "u": 0.05}
FLOWS = {
    "inflow": lambda x, y, t: (DENSITY, 0.15 * np.sin(t / 20) + 0.002 * y, 0.001 * x - 0.05),
    "outflow": lambda x, y, t: (0.2, 0.05, 0),
}


def sides(xmin=None, xmax=None, ymin=None, ymax=None):
    named = {"xmin": xmin, "xmax": xmax or xmin, "ymin": ymin, "ymax": ymax or ymin}
    return {side: kind for side, kind in named.items() if kind}


BOUNDARIES = {
    "periodic": sides(),
    "channel": sides(ymin="wall"),
    "box": sides("wall", "slip", "slip", "wall"),
    "slippery": sides("slip", "wall", "wall", "slip"),
    "tunnel": sides("inflow", "outflow", "slip"),
    "reverse": sides("outflow", "inflow"),
    "chimney": sides(ymin="inflow", ymax="outflow"),
    "open": sides("inflow", "outflow", "outflow", "inflow"),
}


def prepare(starflux, model, sites, boundaries, force=(0, 0), solid=OBSTACLES, **output):
    """A case, and the plain gas in the state from which the program starts it."""
    kinds = BOUNDARIES[boundaries]
    values = {"inflow": PULSE, "outflow": DRAIN}
    case = {
        "seed": SEED,
        "mesh": {"sites": sites, "solid": solid[0]},
        "physics": {"model": model, "density": DENSITY, "force": force},
        "boundaries": {"all": "periodic", **{s: values.get(k, k) for s, k in kinds.items()}},
        "initial": {"u": "0.1 * cos(0.1*y)", "v": 0.05},
        "time": {"steps": 0},
        "output": {"pictures": False, "paraview": False, **output},
    }
    flows = {side: FLOWS.get(kind) for side, kind in kinds.items()}
    gas = Gas(model, sites, DENSITY, SEED, solid[1], kinds, flows, force)
    gas.state = read_particles(starflux.run(case), gas.fluid.shape)
    return case, gas


def assert_same_run(starflux, case, gas, *options, steps=100):
    result = starflux.run(case, *options, keys={"time.steps": steps, "output.series.every": 50})
    impulses = [gas.impulse.copy()]
    for step in range(steps):
        gas.step(step)
        if (step + 1) % 50 == 0:
            impulses.append(gas.impulse.copy())
    np.testing.assert_array_equal(read_particles(result, gas.fluid.shape), gas.state)

    series = result.series
    forces = np.diff(impulses, axis=0) * (0.5, gas.spacing) / 50
    np.testing.assert_allclose(series.force_x[1:], forces[:, 0], rtol=1e-12)
    np.testing.assert_allclose(series.force_y[1:], forces[:, 1], rtol=1e-12)
    mass, jx, jy = gas.moments().sum(axis=(1, 2))
    assert series.mass[-1] == mass
    assert series.u[-1] * mass == pytest.approx(jx / 2)
    assert series.v[-1] * mass == pytest.approx(jy * gas.spacing)


@pytest.mark.parametrize("width", [1, 5, 31, 32, 33, 63, 65, 100])
@pytest.mark.parametrize("boundaries", ["periodic", "tunnel"])
def test_any_width(starflux, width, boundaries):
    assert_same_run(starflux, *prepare(starflux, "fhp3", [width, 38], boundaries, (1e-3, 0)))


@pytest.mark.parametrize("model", VELOCITIES)
@pytest.mark.parametrize("boundaries", BOUNDARIES)
def test_every_model_and_boundary(starflux, model, boundaries):
    height = 21 if "ymin" in BOUNDARIES[boundaries] or model == "hpp" else 22
    assert_same_run(starflux, *prepare(starflux, model, [62, height], boundaries))


@pytest.mark.parametrize("model", VELOCITIES)
@pytest.mark.parametrize("force", [(1e-3, -5e-4), (-1e-3, 5e-4)])
def test_force_in_any_direction(starflux, model, force):
    assert_same_run(starflux, *prepare(starflux, model, [70, 40], "periodic", force))


@pytest.mark.parametrize("height", [1, 2, 3])
def test_a_few_rows(starflux, height):
    assert_same_run(starflux, *prepare(starflux, "fhp3", [45, height], "channel", (1e-3, 0)))


@pytest.mark.parametrize("boundaries", ["periodic", "open"])
def test_tiles_in_both_directions(starflux, boundaries):
    case, gas = prepare(starflux, "fhp3", [200, 36], boundaries, (1e-3, 5e-4), block=12)
    assert_same_run(starflux, case, gas, "--tiles", 6)


@pytest.mark.parametrize(
    ("model", "sites", "boundaries", "tiles"),
    [
        ("fhp3", [20, 1100], "periodic", 1),
        ("fhp3", [63, 141], "open", 1),
        ("fhp2", [170, 333], "box", 1),
        ("hpp", [64, 509], "slippery", 3),
    ],
)
def test_a_narrow_lattice_in_bands(starflux, model, sites, boundaries, tiles):
    """A core gives each lane a band of rows. These heights leave the last bands overlapping."""
    case, gas = prepare(starflux, model, sites, boundaries, (1e-3, 0))
    assert_same_run(starflux, case, gas, "--tiles", tiles)


def test_a_lattice_wider_than_a_vector_or_a_warp(starflux):
    assert_same_run(starflux, *prepare(starflux, "fhp3", [2100, 40], "channel", (1e-3, 0)))


@pytest.mark.parametrize("boundaries", ["channel", "tunnel"])
def test_no_obstacle_feels_no_force(starflux, boundaries):
    case, _ = prepare(starflux, "fhp3", [128, 64], boundaries, (1e-3, 0), solid=EMPTY)
    series = starflux.run(case, keys={"time.steps": 2000}).series
    assert not series.force_x.any() and not series.force_y.any()


@pytest.mark.parametrize("model", ["fhp1", "fhp3"])
@pytest.mark.parametrize("direction", [(1, 0), (0, -1), (-0.6, 0.8)])
def test_the_force_gives_its_acceleration_to_a_moving_gas(starflux, model, direction):
    acceleration, steps, speed = 2e-4, 200, 0.03
    case = {
        "mesh": {"sites": [1024, 512]},
        "physics": {"model": model, "force": [acceleration * part for part in direction]},
        "initial": {"u": speed * direction[0], "v": speed * direction[1]},
        "time": {"steps": steps},
        "output": {"fields": False},
    }
    series = starflux.run(case).series
    gained = [float(series[name][-1] - series[name][0]) / steps for name in "uv"]
    assert gained == pytest.approx(case["physics"]["force"], abs=0.025 * acceleration)


def slope(values, edges, periodic):
    """Along the last axis: a central difference, one-sided at a boundary."""
    centres = (edges[1:] + edges[:-1]) / 2
    wrap = edges[-1] if periodic else 0
    centres = np.pad(centres, 1, "wrap" if periodic else "edge")
    centres[[0, -1]] += -wrap, wrap
    values = np.pad(values, ((0, 0), (1, 1)), "wrap" if periodic else "edge")
    run = centres[2:] - centres[:-2]
    return (values[:, 2:] - values[:, :-2]) / np.where(run > 0, run, 1)


def block_fields(gas, moments, samples, block):
    mass, jx, jy = gas.block_sums(moments, block)
    places = gas.block_sums(gas.fluid, block) * len(gas.velocities) * samples
    u, v = jx / 2 / np.maximum(mass, 1), jy * gas.spacing / np.maximum(mass, 1)
    x = np.r_[0 : gas.width : block, gas.width]
    y = np.r_[0 : gas.height : block, gas.height] * gas.spacing
    curl = slope(v, x, "xmin" not in gas.sides) - slope(u.T, y, "ymin" not in gas.sides).T
    return {"density": mass / np.maximum(places, 1), "u": u, "v": v, "vorticity": curl}


@pytest.mark.parametrize(
    ("model", "boundaries", "block", "tiles"),
    [
        ("fhp3", "periodic", 1, 1),
        ("fhp3", "box", 1, 6),
        ("fhp2", "tunnel", 3, 4),
        ("fhp3", "channel", 8, 1),
        ("fhp3", "periodic", 8, 33),
        ("hpp", "reverse", 12, 14),
        ("fhp1", "box", 16, 3),
        ("fhp3", "periodic", 40, 2),
        ("fhp3", "channel", 100, 2),
    ],
)
def test_block_fields_and_time_averages(starflux, model, boundaries, block, tiles):
    output = {"block": block, "average": {"from": 20, "every": 7}}
    case, gas = prepare(starflux, model, [203, 90], boundaries, **output)
    fields = starflux.run(case, "--tiles", tiles, keys={"time.steps": 60}).fields
    samples = []
    for step in range(1, 61):
        gas.step(step - 1)
        if step > 20 and step % 7 == 0:
            samples.append(gas.moments())
    for name, values in block_fields(gas, gas.moments(), 1, block).items():
        np.testing.assert_allclose(fields[name][-1], values, atol=1e-13, err_msg=name)
    for name, values in block_fields(gas, sum(samples), len(samples), block).items():
        np.testing.assert_allclose(fields["mean_" + name][-1], values, atol=1e-13, err_msg=name)
    solid = gas.block_sums(gas.obstacle, block) / gas.block_sums(gas.inside, block)
    np.testing.assert_allclose(fields.solid, solid, atol=1e-13)


@pytest.mark.parametrize("model", VELOCITIES)
def test_the_initial_state_is_in_equilibrium(starflux, model):
    _, gas = prepare(starflux, model, [4000, 40], "periodic", solid=EMPTY)
    u = 0.1 * np.cos(0.1 * gas.position(0, np.arange(40))[1])
    for channel in range(7):
        expected = gas.equilibrium(channel, DENSITY, u, 0.05) if channel in gas.velocities else 0
        deviation = (gas.state >> channel & 1).mean(axis=1) - expected
        assert abs(deviation).max() < 0.035 and abs(deviation.mean()) < 0.005
