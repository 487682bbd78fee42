"""Measures the shear viscosity of the FHP gases, and prints the tables of viscosity.c.

A shear wave u = U sin(ky) decays as exp(-nu k^2 t). Takes about three core-minutes.
"""

import argparse
import math
import tempfile
from pathlib import Path

import numpy as np
import xarray as xr
from harness import ROOT, run

ROW_SPACING = math.sqrt(3) / 2
AMPLITUDE = 0.1
CHANNELS = {"fhp1": 6, "fhp2": 7, "fhp3": 7}
DENSITIES = {
    "fhp1": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7],
    "fhp2": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7],
    "fhp3": [0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5],
}
# Rows per wavelength, and the relative standard error to reach: long waves are dear.
ERRORS = {32: 0.005, 64: 0.005, 128: 0.005, 512: 0.01}

CASE = """\
solver: lattice-gas
mesh: {sites: [64, 64]}
time: {steps: 0}
output: {paraview: false, pictures: false}
checkpoint: false
"""


def boltzmann_viscosity(model: str, d: float) -> float:
    e = 1 - d
    rates = {
        "fhp1": 12 * d * e**3,
        "fhp2": 28 * d * e**3 * (1 - 4 * d / 7),
        "fhp3": 28 * d * e * (1 - 8 * d * e / 7),
    }
    return 1 / rates[model] - 1 / 8


def decay_viscosity(folder: Path, wavelength: float, skip: int = 0) -> float:
    """From the fields of a shear wave, written at even intervals, less the first `skip` frames."""
    k = 2 * math.pi / wavelength
    with xr.open_dataset(folder / "fields.nc", decode_times=False) as fields:
        flux = (fields.u * fields.density).mean("x").values[skip:]
        amplitude = flux @ np.sin(k * fields.y.values)
        interval = float(fields.time[1] - fields.time[0])
    # Thermal noise makes the amplitude a random walk, so regress each value on the one before.
    decay = amplitude[1:] @ amplitude[:-1] / (amplitude[:-1] @ amplitude[:-1])
    return -math.log(decay) / (k * k * interval)


def galilean_factor(model: str, d: float) -> float:
    return CHANNELS[model] / 12 * (1 - 2 * d) / (1 - d)


def is_unstable(model: str, d: float, rows: int) -> bool:
    """Whether the wave would feed thermal eddies longer than itself, and so decay too fast."""
    k = 2 * math.pi / (rows * ROW_SPACING)
    return abs(galilean_factor(model, d)) * AMPLITUDE / (boltzmann_viscosity(model, d) * k) > 7


def shape(model: str, d: float, rows: int, sites: float) -> tuple[int, int]:
    """Columns, and waves from bottom to top. One wavelength across leaves no room for eddies."""
    if is_unstable(model, d, rows):
        columns = 32 * round(rows * ROW_SPACING / 32)
        return columns, math.ceil(sites / (columns * rows))
    waves = max(1, 1024 // rows)
    return 512 * math.ceil(sites / (waves * rows) / 512), waves


def measure(folder: Path, model: str, d: float, rows: int, error: float, seed: int) -> float:
    """The viscosity at a wavelength of `rows` rows, to a relative standard error."""
    wavelength = rows * ROW_SPACING
    site_noise = math.sqrt(3 * d * (1 - d)) / (CHANNELS[model] * d)
    sites = 2 * (2.5 * site_noise / (AMPLITUDE * error)) ** 2
    columns, waves = shape(model, d, rows, sites)
    lifetime = (wavelength / (2 * math.pi)) ** 2 / boltzmann_viscosity(model, d)
    interval = math.ceil(lifetime / 6)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "wave.yaml").write_text(CASE)
    sets = {
        "seed": seed,
        "mesh.sites": [columns, waves * rows],
        "physics.model": model,
        "physics.density": d,
        "initial.u": f"{AMPLITUDE} * sin(2*pi*y/{wavelength!r})",
        "time.steps": 7 * interval,
        "output.every": interval,
        "output.block": rows // 4,
    }
    run(folder / "wave.yaml", folder / "wave", sets=sets)
    # The first interval builds up the stress, which the initial equilibrium lacks.
    return decay_viscosity(folder / "wave", wavelength, skip=1)


def fit(model: str, d: float, ratios: list[float]) -> tuple[float, float]:
    """The ratio at 100 links and its growth per doubling of the wavelength.

    Waves shorter than 100 viscosities are left out: they are too few free paths long for a fluid.
    """
    wavelengths = np.array(list(ERRORS)) * ROW_SPACING
    weights = 1 / np.array(list(ERRORS.values()))
    fluid = wavelengths > 100 * boltzmann_viscosity(model, d)
    if fluid.sum() < 2:
        return ratios[-1], 0
    doublings = np.log2(wavelengths / 100)
    growth, ratio = np.polyfit(doublings[fluid], np.array(ratios)[fluid], 1, w=weights[fluid])
    return float(ratio), max(float(growth), 0)


def table_row(model: str, d: float, ratios: list[float]) -> str:
    ratio, growth = fit(model, d, ratios)
    measured = " ".join(f"{r:.3f}" for r in ratios)
    return f"    {{{d:.2f}, {ratio:.3f}, {growth:.3f}}}, /* {measured} */"


def plot(ratios: dict[str, list[list[float]]], path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(
        1, len(ratios), figsize=(10, 3.2), layout="constrained", squeeze=False
    )
    for axis, (model, table) in zip(axes[0], ratios.items()):
        for (rows, error), column in zip(ERRORS.items(), np.transpose(table)):
            label = f"{rows * ROW_SPACING:.0f} links"
            axis.errorbar(DENSITIES[model], column, error * column, marker="o", ms=3, label=label)
        axis.axhline(1, color="grey", linewidth=0.8)
        axis.set(title="FHP-" + "I" * int(model[-1]), xlabel="density")
    axes[0, 0].set_ylabel("measured over Boltzmann viscosity")
    axes[0, 0].legend(title="wavelength")
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=DENSITIES, default=list(DENSITIES))
    parser.add_argument("--plot", action="store_true", help="redraw docs/images/viscosity.png")
    arguments = parser.parse_args()
    ratios: dict[str, list[list[float]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for model in arguments.models:
            print(f"static const struct measurement {model}[] = {{")
            for d in DENSITIES[model]:
                row = [
                    measure(Path(folder), model, d, rows, error, seed=rows + round(100 * d))
                    / boltzmann_viscosity(model, d)
                    for rows, error in ERRORS.items()
                ]
                ratios.setdefault(model, []).append(row)
                print(table_row(model, d, row), flush=True)
            print("};")
    if arguments.plot:
        plot(ratios, ROOT / "docs" / "images" / "viscosity.png")


if __name__ == "__main__":
    main()
