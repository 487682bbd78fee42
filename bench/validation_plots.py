"""Redraws docs/validation.md's plots for transport, kinetic schemes, Maxwell and two fluids.

The tests judge the same cases against the same references.
"""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import xarray
from harness import ONE_CORE, ROOT, Sets, Summary, run
from kinetic_validation import HARTMANN, LEAN, Lab, box, run_hartmann
from matplotlib.figure import Figure
from options import studies_parser
from riemann import SOD, WATER_AIR
from theory import landau_density, mie

THEORY = {"color": "black", "linewidth": 0.8}
DOTS = {"linestyle": "", "marker": "o", "markersize": 3}


def run_case(path: str, folder: Path, sets: Sets | None = None) -> Summary:
    return run(ROOT / path, folder / "results", *ONE_CORE, sets={**LEAN, **(sets or {})})


def load(folder: Path, name: str) -> xarray.Dataset:
    return xarray.load_dataset(folder / "results" / name)


def final_fields(folder: Path) -> xarray.Dataset:
    return load(folder, "fields.nc").isel(time=-1).squeeze()


def draw_errors(axis: Any, sizes: list[float], runs: list[Summary], order: int, label: str) -> None:
    """With the line of the expected order through the last point."""
    errors = [summary["errors"]["f"]["l2"] for summary in runs]
    axis.loglog(sizes, errors[-1] * np.divide(sizes, sizes[-1]) ** order, **THEORY)
    axis.plot(sizes, errors, label=f"{label}, slope {order}", **DOTS | {"markersize": 5})


def transport(folder: Path, figure: Figure) -> None:
    space, time = figure.subplots(1, 2)
    subcells = [1, 2, 4, 8]
    for degree in 1, 2, 3, 4:
        meshes = [{"mesh.degree": degree, "mesh.subcells": n, "time.step": 0.002} for n in subcells]
        runs = [run_case("bench/plane-wave.yaml", folder, mesh) for mesh in meshes]
        draw_errors(space, [1 / (3 * n) for n in subcells], runs, degree + 1, f"degree {degree}")
    space.set(xlabel="size of a subcell", ylabel="relative l2 error", ylim=(1e-11, 1))
    steps = [0.05, 0.025, 0.0125, 0.00625]
    for order, scheme in enumerate(["backward-euler", "crank-nicolson", "dirk3"], 1):
        sets = {"boundaries.all": "periodic", "time.scheme": scheme}
        runs = [run_case("bench/forced-wave.yaml", folder, sets | {"time.step": h}) for h in steps]
        draw_errors(time, steps, runs, order, scheme)
    time.set(xlabel="time step", ylim=(1e-9, 1))
    space.set_xticks([1 / (3 * n) for n in subcells], [f"1/{3 * n}" for n in subcells])
    time.set_xticks(steps, map(str, steps))
    space.set_xticks([], minor=True)
    time.set_xticks([], minor=True)


def draw_sod(folder: Path, axis: Any) -> None:
    left, right = vars(SOD.left), vars(SOD.right)
    initial = {name: f"x < {SOD.at} ? {left[name]} : {right[name]}" for name in ("rho", "u", "p")}
    mesh = box([10, 1], [20, 1], 2, size=[1, 0.005])
    lab = Lab(folder, short=True)
    lab.run(mesh, {"model": "euler"}, {"x": "outflow"}, {"end": SOD.end}, initial=initial)
    fields, places = final_fields(folder), np.linspace(0, 1, 2001)
    for name, exact in SOD.exact(places).items():
        axis.plot(fields.x, fields[name], label=name, **DOTS | {"markersize": 1.5})
        axis.plot(places, exact, **THEORY)
    axis.set(xlabel="x", title="Sod's tube")


def draw_hartmann(folder: Path, axis: Any) -> None:
    """The solution is a formula of the case, so a run of no steps tabulates it."""
    lab = Lab(folder, short=True)
    run_hartmann(lab, 2, {"steps": 0}, HARTMANN)
    exact = final_fields(folder).sortby("y")
    run_hartmann(lab, 2, {"end": 12, "step": 0.003}, {})
    fields = final_fields(folder)
    for name in HARTMANN:
        axis.plot(fields.y, fields[name], label=name, **DOTS)
        axis.plot(exact.y, exact[name], **THEORY)
    axis.set(xlabel="y", title="Hartmann's channel")


def kinetic(folder: Path, figure: Figure) -> None:
    for draw, axis in zip((draw_sod, draw_hartmann), figure.subplots(1, 2)):
        draw(folder, axis)


def vlasov(folder: Path, figure: Figure) -> None:
    k, amplitude = 0.5, 0.001
    run_case("cases/landau.yaml", folder, {"constants": {"k": k, "amplitude": amplitude}})
    series, area = load(folder, "series.nc"), float(load(folder, "fields.nc").weight.sum())
    time = series.time.values
    axis = figure.subplots()
    axis.semilogy(time, np.sqrt(4 * series.field_energy / area), linewidth=2.5, label="Starflux")
    axis.plot(time, abs(amplitude / k * landau_density(k, time)), label="Landau's mode", **THEORY)
    axis.set(xlabel="t", ylabel="amplitude of ex", ylim=(1e-6, 3e-3))


def echoes(folder: Path, wavenumbers: Any, angle: float) -> list[float]:
    """σ / π of the shipped sphere."""
    sets = {
        "output.frequencies": [k / (2 * np.pi) for k in wavenumbers],
        "output.receiver": [np.cos(angle), np.sin(angle), 0],
        "output.fields": False,
    }
    found = run_case("cases/sphere.yaml", folder, sets)["diagnostics"]
    return [found[f"cross_section_{i + 1}"] / np.pi for i in range(len(wavenumbers))]


def maxwell(folder: Path, figure: Figure) -> None:
    back, aside = figure.subplots(1, 2)
    sizes, fine = np.linspace(0.25, 4, 16), np.linspace(0.1, 4.1, 200)
    found = [echoes(folder, eight, np.pi) for eight in sizes.reshape(2, 8)]
    back.plot(sizes, np.ravel(found), label="Starflux", **DOTS | {"markersize": 5})
    back.plot(fine, [mie(k, np.pi) / np.pi for k in fine], label="Mie's series", **THEORY)
    back.set(xlabel="ka", ylabel="σ / πa²", title="Back to the source")
    degrees, fine = np.arange(0, 181, 15), np.arange(181.0)
    found = [echoes(folder, [1, 3], angle) for angle in np.radians(degrees)]
    for k, ours in zip((1, 3), np.transpose(found)):
        aside.semilogy(degrees, ours, label=f"ka = {k}", **DOTS | {"markersize": 5})
        aside.plot(fine, [mie(k, angle) / np.pi for angle in np.radians(fine)], **THEORY)
    aside.set(xlabel="degrees from straight ahead", title="In the plane of E")
    aside.set_xticks(degrees[::3])


def two_fluid(folder: Path, figure: Figure) -> None:
    run_case("cases/water-air.yaml", folder, {"mesh.cells": [500, 1]})
    fields, places = final_fields(folder), np.linspace(0, 1, 2001)
    labels = {"rho": "density (kg/m³)", "u": "velocity (m/s)", "p": "pressure (Pa)"}
    axes = figure.subplots(1, 3)
    for axis, (name, exact) in zip(axes, WATER_AIR.exact(places).items()):
        for phi, fluid in enumerate(["water", "air"]):
            cells = fields.where(fields.phi == phi, drop=True)
            axis.plot(cells.x, cells[name], label=fluid if name == "rho" else None, **DOTS)
        axis.plot(places, exact, **THEORY)
        axis.set(xlabel="x (m)", title=labels[name], yscale="log" if name == "p" else "linear")


PLOTS: dict[str, Callable[[Path, Figure], None]] = {
    "transport": transport,
    "kinetic": kinetic,
    "vlasov": vlasov,
    "maxwell": maxwell,
    "two-fluid": two_fluid,
}


def main() -> None:
    for name in studies_parser(__doc__, PLOTS).parse_args().studies:
        figure = Figure(figsize=(8, 3.2), layout="constrained")
        with tempfile.TemporaryDirectory() as folder:
            PLOTS[name](Path(folder), figure)
        for axis in figure.axes:
            if axis.get_legend_handles_labels()[0]:
                axis.legend(fontsize="small")
        figure.savefig(ROOT / "docs" / "images" / f"validation-{name}.png", dpi=90)


if __name__ == "__main__":
    main()
