"""The same LES on any layout. This file needs only pytest and the standard library."""

import csv

import pytest

HILL = "12 * (1 + sin(2*pi*x/Lx)) * (1 + cos(2*pi*y/Ly))"
MESH = {"cells": [37, 26, 19], "size": [370, 260, 200], "first_cell": 6}
LONG = {"cells": [83, 5, 9], "size": [830, 260, 200]}  # whose tiles span y
WIND = {"u": "3 + sin(y/20) + noise", "v": "cos(x/30 + z/20) + noise", "w": "noise"}
WARM = WIND | {"theta": "300 + 0.01*z + 0.5*noise"}
DIRECT = {"viscosity": 0.5, "subgrid": "none"}
SPONGE = {"sponge": {"from": 120, "rate": 0.05}, "force": [0.01, -0.02]}
HEATED = {"type": "rough", "z0": 0.1, "heat_flux": "0.1 + 0.05*sin(x/40)"}
COOLED = {"type": "rough", "z0": 0.1, "theta": "299.5 + sin(x/40)"}
BOX = {
    "xmin": {"type": "wall", "w": "sin(t)", "theta": 301},
    "xmax": {"type": "wall", "heat_flux": 0.01},
    "y": "slip",
    "zmin": "wall",
    "zmax": {"type": "wall", "u": "2 + sin(t)", "theta_gradient": 0.01},
}
OPEN = {
    "xmin": {"type": "inflow", "u": "3 + h/100", "v": -1, "turbulence": 0.1},
    "ymax": {"type": "inflow", "u": "3 + t/50", "v": -1, "theta": "300 + z/100"},
    "xmax": "outflow",
    "ymin": "outflow",
    "zmin": HEATED,
}
AIR = {
    "coriolis": 0.01,
    "geostrophic": {"speed": 4, "direction": 250},
    "canopy": {"density": "(h < 30) * (x < 100) * (0.5 + 0.1*noise)"},
    "scalars": {
        "smoke": {"points": {"x": [50, 320], "y": 110, "h": [0, 35], "rate": [2, "0.1 * t"]}},
        "dust": {"surface_flux": "1e-3 * (x < 100)", "initial": "noise > 0.8"},
    },
}
PROBES = {
    "above_ground": [2, 45],
    "masts": {"top": {"at": [90, 20], "heights": [2, 45]}},
    "lines": {"a": {"from": [30, 30], "to": [350, 240], "points": 7, "height": 45}},
}
# Errors against these lopsided formulas are fingerprints of whole fields, in the summary.
PROBE = "sin(x/9 + y/7 + z/5) + x/Lx"


def case(ground, preconditioner, initial, physics, boundaries, precision="double"):
    return {
        "solver": "les",
        "precision": precision,
        "preconditioner": preconditioner,
        "tolerance": 1e-11 if precision == "double" else 1e-6,
        "mesh": MESH | ({"terrain": ground} if ground else {}),
        "physics": physics,
        "boundaries": boundaries,
        "initial": initial,
        "exact": dict.fromkeys([*initial, "p"], PROBE),
        "time": {"steps": 20},
        "output": {"average": {"from": 0.5}, "pictures": False, "paraview": False},
    }


def site(*arguments):
    """With all that a real site adds."""
    plain = case(HILL, *arguments)
    return plain | {"output": plain["output"] | PROBES}


CASES = {
    "convective": case(None, "fft", WARM, SPONGE, {"zmin": HEATED}),
    "channel": case(None, "fft", WIND, DIRECT, {"z": "wall", "y": "wall"}),
    "box": case(None, "multigrid", WARM, DIRECT | {"source": {"u": "0.1*sin(t + y/9)"}}, BOX),
    "hill": case(HILL, "multigrid", WARM, SPONGE, {"zmin": COOLED}),
    "walled-hill": case(HILL, "fft", WIND, {"viscosity": 0.1}, {"x": "wall", "z": "wall"}),
    "bare-hill": case(HILL, "jacobi", WIND, DIRECT, {"y": "slip"}) | {"time": {"steps": 4}},
    "single-convective": case(None, "fft", WARM, SPONGE, {"zmin": HEATED}, "single"),
    "single-hill": case(HILL, "multigrid", WARM, {"viscosity": 0.1}, BOX, "single"),
    "site": site("fft", WARM, AIR, OPEN),
    "single-site": site("fft", WARM, AIR, OPEN, "single"),
    "valley": case(None, "fft", WARM, AIR, OPEN) | {"mesh": LONG},
    "street": case(None, "fft", WARM, SPONGE, {"zmin": COOLED}) | {"mesh": LONG},
}
SERIAL = "--device", "cpu", "--tiles", 1, "--workers", 1


def outcome(result):
    summary = result.summary
    # These depend on round-off, or on when the series had its last record.
    noisy = "divergence", "pressure_iterations", "pressure_residual", "time_step"
    numbers = {name: value for name, value in summary["diagnostics"].items() if name not in noisy}
    for field, norms in summary["errors"].items():
        numbers |= {f"{field}.{norm}": value for norm, value in norms.items()}
    if (result.folder / "probes.csv").exists():
        with (result.folder / "probes.csv").open() as table:
            for index, row in enumerate(csv.DictReader(table)):
                numbers |= {
                    f"{name}.{index}": float(row[name]) for name in ("mean_speed", "mean_w")
                }
    return numbers | {"time": summary["time"]}


@pytest.fixture(scope="module")
def serial(module_starflux):
    results = {}

    def result(name):
        if name not in results:
            results[name] = module_starflux.run(CASES[name], *SERIAL)
        return results[name]

    return result


@pytest.fixture(scope="module")
def check(serial):
    def agrees(result, name):
        tolerance = 1e-8 if CASES[name]["precision"] == "double" else 1e-4
        assert outcome(result) == pytest.approx(outcome(serial(name)), rel=tolerance, abs=tolerance)
        assert result.diagnostics["divergence"] < tolerance

    return agrees


def restarted(starflux, name, legs):
    folder = starflux.new_path("results-{}")
    for steps, ranks, *options in legs:
        keys = {"time.steps": steps}
        result = starflux.run(
            CASES[name], "--restart", *options, keys=keys, folder=folder, ranks=ranks
        )
    return result


@pytest.mark.parametrize("name", CASES)
def test_tiles(starflux, check, name):
    check(starflux.run(CASES[name], "--device", "cpu", "--tiles", 6, "--workers", 2), name)


def test_single_precision_follows_double(serial):
    expected = pytest.approx(outcome(serial("convective")), rel=1e-4, abs=1e-4)
    assert outcome(serial("single-convective")) == expected


@pytest.mark.parametrize("name", ["convective", "hill"])
def test_schedulers_are_bit_identical(starflux, name):
    options = "--device", "cpu", "--tiles", 4, "--workers", 2, "--sched"
    results = [starflux.run(CASES[name], *options, policy) for policy in ("eager", "lws", "dmdas")]
    assert len({result.state_hash for result in results}) == 1


@pytest.mark.parametrize("name", ["convective", "single-hill"])
@pytest.mark.parametrize("isa", ["baseline", "avx2"])
def test_instruction_sets(starflux, check, name, isa):
    env = {"STARFLUX_ISA": isa}
    if starflux("info", env=env, status=None).status == 2:
        pytest.skip(f"this processor or build lacks {isa}")
    check(starflux.run(CASES[name], *SERIAL, env=env), name)


@pytest.mark.parametrize(
    ("name", "ranks", "tiles"),
    [
        ("convective", 4, 4),
        ("channel", 3, 6),
        ("box", 2, 6),
        ("hill", 4, 4),
        ("walled-hill", 2, 2),
        ("valley", 2, 4),
    ],
)
def test_ranks(starflux, check, name, ranks, tiles):
    options = "--device", "cpu", "--tiles", tiles, "--workers", 1
    check(starflux.run(CASES[name], *options, ranks=ranks), name)


@pytest.mark.parametrize("name", ["convective", "box", "hill", "walled-hill", "single-hill"])
def test_a_restart_is_bit_identical(starflux, serial, name):
    result = restarted(starflux, name, [(steps, None, *SERIAL) for steps in (1, 13, 20)])
    assert result.state_hash == serial(name).state_hash
    assert outcome(result) == outcome(serial(name))


@pytest.mark.parametrize("name", ["convective", "hill"])
def test_a_restart_on_another_layout(starflux, check, name):
    legs = (13, None, "--device", "cpu", "--tiles", 3), (20, 2, "--device", "cpu", "--workers", 1)
    check(restarted(starflux, name, legs), name)


@pytest.mark.parametrize(
    ("name", "device", "tiles"),
    [
        *((name, "cuda", 1) for name in CASES),
        *((name, "cuda", 6) for name in ("convective", "box", "hill", "walled-hill", "site")),
        *((name, "cuda", 3) for name in ("valley", "street")),
        *((name, "all", 4) for name in ("channel", "hill", "single-convective", "site")),
    ],
)
def test_devices(gpu, starflux, check, name, device, tiles):
    result = starflux.run(CASES[name], "--device", device, "--tiles", tiles)
    check(result, name)
    assert result.summary["workers"]["cuda"] > 0


@pytest.mark.parametrize("name", ["convective", "hill"])
def test_ranks_with_gpus(gpu, starflux, check, name):
    check(starflux.run(CASES[name], "--device", "cuda", ranks=2), name)


def test_a_restart_on_a_gpu_is_bit_identical(gpu, starflux):
    legs = [(steps, None, "--device", "cuda") for steps in (13, 20)]
    straight = restarted(starflux, "hill", legs[1:])
    assert restarted(starflux, "hill", legs).state_hash == straight.state_hash
