"""Validates the physics of the lattice gas, and prints each measured figure beside its target.

Takes about two core-minutes, and six more for `strouhal`. The tests run the other studies with a
smaller `effort`, which leaves the flows as they are and gathers fewer samples.
"""

import json
import math
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from harness import ROOT, run
from lattice_gas_viscosity import ROW_SPACING, decay_viscosity, galilean_factor
from numpy.typing import NDArray
from options import studies_parser

SHARED_CASES = ROOT.parent / "shared" / "cases"

Array = NDArray[np.float64]
Case = Mapping[str, object]


@dataclass
class Figure:
    name: str
    measured: float
    target: float
    tolerance: float  # on the deviation
    conditions: str = ""
    curves: dict[str, Array] = field(default_factory=dict, repr=False)

    @property
    def deviation(self) -> float:
        """Relative, unless the target is zero."""
        return self.measured / self.target - 1 if self.target else self.measured

    @property
    def holds(self) -> bool:
        return abs(self.deviation) <= self.tolerance

    def __str__(self) -> str:
        return (
            f"{'ok  ' if self.holds else 'FAIL'} {self.name:<38} {self.measured:<9.4g} "
            f"target {self.target:<7.5g} {self.deviation:+7.2%} of {self.tolerance:<5.1%} "
            f"{self.conditions}"
        )


def simulate(folder: Path, case: Case | Path, sets: Case | None = None) -> dict[str, Any]:
    """Runs a case into `folder` and returns its diagnostics."""
    if not isinstance(case, Path):
        path = folder.with_suffix(".yaml")
        path.write_text(json.dumps({"solver": "lattice-gas", **case}))
        case = path
    lean = {"output.paraview": False, "output.pictures": False, "checkpoint": False}
    diagnostics: dict[str, Any] = run(case, folder, sets={**lean, **(sets or {})})["diagnostics"]
    return diagnostics


def final_fields(folder: Path) -> xr.Dataset:
    return xr.load_dataset(folder / "fields.nc", decode_times=False).isel(time=-1)


def shear_wave(folder: Path, effort: float) -> Iterator[Figure]:
    """One run is good to about 1%, so several seeds are averaged."""
    case = {
        "mesh": {"sites": [16384, 64]},
        "physics": {"model": "fhp3", "density": 0.5},
        "initial": {"u": "0.1 * sin(2*pi*y/Ly)"},
        "time": {"steps": 1000},
        "output": {"every": 200, "block": 2},
    }
    values = []
    for seed in range(1, 1 + math.ceil(8 * effort)):
        simulate(folder, case, {"seed": seed})
        values.append(decay_viscosity(folder, 64 * ROW_SPACING))
    conditions = f"{len(values)} seeds; seed 1 gives {values[0]:.4f}"
    yield Figure("shear wave, viscosity", float(np.mean(values)), 0.075, 0.03, conditions)


def poiseuille(folder: Path, effort: float) -> Iterator[Figure]:
    """Against the parabola of the summary's viscosity."""
    for model, density, rows, force in [
        ("fhp3", 0.5, 64, 1e-5),
        ("fhp3", 0.285, 64, 1.6e-5),
        ("fhp3", 0.25, 96, 1e-5),
        ("fhp3", 0.2, 64, 2.4e-5),
        ("fhp2", 0.3, 64, 3e-5),
    ]:
        height = rows * ROW_SPACING
        start = 6 * rows**2
        case = {
            "mesh": {"sites": [1984, rows]},
            "physics": {"model": model, "density": density, "force": [force, 0]},
            "boundaries": {"y": "wall"},
            "time": {"steps": start + round(160000 * effort)},
            "output": {"block": 2, "average": {"from": start}},
        }
        viscosity = simulate(folder, case)["viscosity"]
        profile = final_fields(folder).mean_u.mean("x")
        y, u = profile.y.values, profile.values
        parabola = force / (2 * viscosity) * y * (height - y)
        yield Figure(
            f"Poiseuille, {model} at {density}, l2 error",
            float(np.linalg.norm(u - parabola) / np.linalg.norm(parabola)),
            0,
            0.03,
            f"viscosity {viscosity:.4f}, flux {u.sum() / parabola.sum() - 1:+.1%}",
            {"y": y, "u": u, "parabola": parabola},
        )


def cylinder_array(folder: Path, effort: float) -> Iterator[Figure]:
    """F / (mu U) = cell area / permeability, against Sangani and Acrivos (1982)."""
    period, rows, cells = 128, 148, [15, 4]
    area = period * rows * ROW_SPACING
    for fraction, drag, force, start in [(0.2, 51.53, 4e-6, 20000), (0.4, 217.89, 1.2e-5, 8000)]:
        case = {
            "constants": {"a": period, "b": rows * ROW_SPACING, "r2": fraction * area / math.pi},
            "mesh": {
                "sites": [cells[0] * period, cells[1] * rows],
                "solid": "(x - a*floor(x/a) - a/2)^2 + (y - b*floor(y/b) - b/2)^2 < r2",
            },
            "physics": {"density": 0.3, "force": [force, 0]},
            "time": {"steps": start + round(80000 * effort)},
            "output": {"fields": False, "block": 32, "average": {"from": start}},
        }
        result = simulate(folder, case)
        k = result["permeability"]
        # Without the Galilean factor, which would only lower it.
        reynolds = k * force * 2 * math.sqrt(fraction * area / math.pi) / result["viscosity"] ** 2
        assert reynolds < 10
        conditions = f"error {result['permeability_error'] / k:.1%}, UD/nu {reynolds:.1f}"
        yield Figure(f"cylinder array at {fraction}, F/(mu U)", area / k, drag, 0.08, conditions)


def berea(folder: Path, effort: float) -> Iterator[Figure]:
    """Against a Stokes solution on the same image, which is not part of the repository."""
    case = SHARED_CASES / "porous-berea.yaml"
    if case.exists():
        result = simulate(folder, case, {"time.steps": 15000 + round(45000 * effort)})
        conditions = f"error {result['permeability_error']:.2f}, settled {result['settled']}"
        yield Figure("Berea, permeability", result["permeability"], 7.46, 0.2, conditions)


def dominant_frequency(time: Array, signal: Array) -> float:
    """That of the best-fitting sine, among those below 1, which leaves out sound."""
    frequencies = np.arange(0.05, 1, 1e-4)
    waves = np.exp(2j * np.pi * np.outer(frequencies, time))
    return float(frequencies[np.argmax(abs(waves @ (signal - signal.mean())))])


def strouhal(folder: Path, effort: float) -> Iterator[Figure]:
    """A cylinder at Re = g U D / nu = 100 in a channel 16 diameters wide.

    The inflow is far away: one at 5 diameters stiffens the stream and raises St by 3%.
    """
    density, speed, diameter = 0.25, 0.15, 260
    passage = diameter / (galilean_factor("fhp3", density) * speed)
    period = passage / 0.164
    start = round(2 * period)
    case = {
        "constants": {"D": diameter, "U": speed},
        "mesh": {
            "sites": [22 * diameter, 2 * round(8 * diameter / ROW_SPACING)],
            "solid": "(x - 12*D)^2 + (y - Ly/2)^2 < (D/2)^2",
        },
        "physics": {"density": density, "length": diameter},
        "boundaries": {"xmin": {"type": "inflow", "u": "U"}, "xmax": "outflow", "y": "slip"},
        "initial": {"u": "U", "v": "0.7 * U * exp(-((x - 13*D)^2 + (y - Ly/2)^2) / D^2)"},
        "time": {"steps": start + round(10 * period * effort)},
        "output": {"fields": False, "block": 32, "series": {"every": 256}},
    }
    reynolds = simulate(folder, case)["reynolds"]
    assert abs(reynolds - 100) < 2, reynolds
    series = xr.load_dataset(folder / "series.nc", decode_times=False)
    time = series.time.values
    dynamic_force = 0.5 * 7 * density * galilean_factor("fhp3", density) * speed**2 * diameter
    lift, drag = series.force_y.values / dynamic_force, series.force_x.values / dynamic_force
    late = time > start
    yield Figure(
        "cylinder, Strouhal number",
        dominant_frequency(time[late] / passage, lift[late]),
        0.164,
        0.1,
        f"Re {reynolds:.1f}, drag coefficient {drag[late].mean():.2f}",
        {"time": time[1:] / passage, "lift": lift[1:], "drag": drag[1:]},
    )


def open_boundaries(folder: Path, effort: float) -> Iterator[Figure]:
    """A thin gas at rest takes up the inflow's speed and the outflow's density."""
    for along, across, velocity in [("x", "y", "u"), ("y", "x", "v")]:
        case = {
            "mesh": {"sites": [256, 256]},
            "physics": {"density": 0.3},
            "boundaries": {
                f"{along}min": {"type": "inflow", velocity: 0.15},
                f"{along}max": "outflow",
                across: "slip",
            },
            "initial": {"density": 0.25},
            "time": {"steps": 20000 + round(80000 * effort)},
            "output": {"average": {"from": 20000}},
        }
        simulate(folder, case)
        fields = final_fields(folder)
        speed = float(fields[f"mean_{velocity}"].isel({along: 0}).mean())
        density = float(fields.mean_density.isel({along: -1}).mean())
        yield Figure(f"inflow along {along}, velocity", speed, 0.15, 0.01)
        yield Figure(f"outflow along {along}, density", density, 0.3, 0.01)


def slip_walls(folder: Path, effort: float) -> Iterator[Figure]:
    """The flow beside the walls, after no-slip ones would long have stopped it."""
    for along, across, velocity, sites in [
        ("x", "y", "u", [4096, 64]),
        ("y", "x", "v", [64, 4096]),
    ]:
        case = {
            "mesh": {"sites": sites},
            "boundaries": {across: "slip"},
            "initial": {velocity: 0.2},
            "time": {"steps": 4000 + round(16000 * effort)},
            "output": {"block": 4, "average": {"from": 4000}},
        }
        simulate(folder, case)
        speed = float(final_fields(folder)[f"mean_{velocity}"].isel({across: [0, -1]}).mean())
        yield Figure(f"slip walls along {along}, velocity", speed, 0.2, 0.015)


def free_acceleration(folder: Path, effort: float) -> Iterator[Figure]:
    """With nothing in its way the gas gains force x time, in any direction."""
    steps, size = 2000, 2e-5
    for name, x, y in [("x", 1, 0), ("y", 0, 1), ("a slant", -0.6, -0.8)]:
        case = {
            "mesh": {"sites": [1984, 2 * round(1024 * effort)]},
            "physics": {"force": [size * x, size * y]},
            "time": {"steps": steps},
            "output": {"fields": False},
        }
        simulate(folder, case)
        series = xr.load_dataset(folder / "series.nc", decode_times=False)
        speed = x * series.u.values + y * series.v.values
        gain = float(speed[-1] - speed[0])
        yield Figure(f"force along {name}, velocity gained", gain, size * steps, 0.015)


def error_bar(folder: Path, effort: float) -> Iterator[Figure]:
    """The scatter of n seeds is itself uncertain by 1 / sqrt(2 n)."""
    case = {
        "mesh": {"sites": [448, 128], "solid": "sin(2*pi*x/56) * sin(4*pi*y/Ly) > 0.4"},
        "physics": {"force": [2e-5, 0]},
        "time": {"steps": 12000},
        "output": {"fields": False, "average": {"from": 3000}},
    }
    results = [simulate(folder, case, {"seed": seed}) for seed in range(round(100 * effort))]
    scatter = np.std([result["permeability"] for result in results], ddof=1)
    error = np.mean([result["permeability_error"] for result in results])
    settled = sum(result["settled"] for result in results)
    tolerance = 2.5 / math.sqrt(2 * len(results))
    conditions = f"{len(results)} seeds, {settled} settled"
    yield Figure(
        "scatter over permeability_error", float(scatter / error), 1, tolerance, conditions
    )


STUDIES: dict[str, Callable[[Path, float], Iterator[Figure]]] = {
    study.__name__: study
    for study in [
        shear_wave,
        poiseuille,
        cylinder_array,
        berea,
        strouhal,
        open_boundaries,
        slip_walls,
        free_acceleration,
        error_bar,
    ]
}


def plot(study: str, figures: list[Figure], path: Path) -> None:
    import matplotlib.pyplot as plt

    picture, axis = plt.subplots(figsize=(8, 3.2), layout="constrained")
    for figure in figures:
        curves = figure.curves
        if study == "poiseuille":
            label = figure.name.split(", ")[1]
            (line,) = axis.plot(curves["y"], curves["u"], "o", ms=3, label=label)
            axis.plot(curves["y"], curves["parabola"], color=line.get_color(), linewidth=0.8)
            axis.set(xlabel="y (links)", ylabel="u (links per step)")
        else:
            for name in ["drag", "lift"]:
                time, force = (
                    np.convolve(curves[key], np.ones(8) / 8, "valid") for key in ["time", name]
                )
                axis.plot(time, force, linewidth=0.8, label=name)
            axis.set(xlabel="g U t / D", ylabel="force coefficient", ylim=(-1, 2.5))
    axis.legend(loc="upper right", ncols=2)
    picture.savefig(path, dpi=90)


def main() -> int:
    parser = studies_parser(__doc__, STUDIES)
    parser.add_argument("--plot", action="store_true", help="redraw the plots in docs/images")
    arguments = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.studies:
            figures = list(STUDIES[name](Path(folder) / name, 1))
            print("\n".join(map(str, figures)) or f"skip {name}: its data are absent", flush=True)
            failures += sum(not figure.holds for figure in figures)
            if arguments.plot and figures and figures[0].curves:
                plot(name, figures, ROOT / "docs" / "images" / f"{name}.png")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
