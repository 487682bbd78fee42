"""Compares the two-fluid solver with Haas and Sturtevant's helium cylinder, and with the exact
solution of the water-air tube."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import xarray
from harness import ROOT, run
from riemann import WATER_AIR

MIDDLE_P, MIDDLE_U = WATER_AIR.middle()
# The measured speed in m/s, and the microseconds after the impact over which it is fitted here.
MEASURED = {
    "incident shock": (410, 0, 60),
    "refracted shock": (900, 0, 52),
    "transmitted shock": (393, 52, 240),
    "upstream edge": (170, 10, 52),
    "jet": (230, 140, 240),
    "downstream edge": (145, 140, 240),
}


def places(frame: xarray.Dataset, ambient: float) -> dict[str, float]:
    """The incident shock is followed along the wall, and all else along the axis."""
    x = frame.x.values
    front = x[frame.p.values[0] > 1.1 * ambient].max()
    helium = x[frame.phi.values[0] == 0]
    incident = x[frame.p.values[-1] > 1.1 * ambient].max()
    found = incident, front, front, helium.min(), helium.min(), helium.max()
    return dict(zip(MEASURED, found, strict=True))


def helium_cylinder(folder: Path, rows: int) -> bool:
    sets = {
        "mesh.cells": [round(rows * 0.2 / 0.0445), rows],
        "time.end": 270e-6,
        "output": {"interval": 6e-6, "paraview": False, "pictures": False},
    }
    run(ROOT / "cases" / "helium-bubble.yaml", folder, sets=sets)
    with xarray.open_dataset(folder / "fields.nc") as fields:
        ambient = float(fields.p[0].min())
        tracks = [places(fields.isel(time=i), ambient) for i in range(fields.time.size)]
        times = fields.time.values
    impact = np.interp(tracks[0]["upstream edge"], [t["incident shock"] for t in tracks], times)
    print(f"{'m/s':20}{'computed':>10}{'measured':>10}")
    agrees = True
    for name, (measured, first, last) in MEASURED.items():
        within = (times >= impact + 1e-6 * first) & (times <= impact + 1e-6 * last)
        speed = np.polyfit(times[within], np.array([t[name] for t in tracks])[within], 1)[0]
        print(f"{name:20}{speed:10.0f}{measured:10}{speed / measured - 1:+10.1%}")
        agrees &= bool(abs(speed / measured - 1) < 0.1)
    return agrees


def tube(folder: Path) -> None:
    """The errors are the mean ones on the plateau, from x = 0.5 to 0.835."""
    print(f"{'order':>6}{'cells':>7}{'seconds':>9}{'error p':>10}{'error u':>10}{'masses':>18}")
    for order in 1, 2:
        for cells in 500, 2000, 8000:
            sets = {"order": order, "mesh.cells": [cells, 1], "output.pictures": False}
            summary = run(ROOT / "cases" / "water-air.yaml", folder, "--workers", "1", sets=sets)
            final = xarray.load_dataset(folder / "fields.nc").isel(time=-1).sel(x=slice(0.5, 0.835))
            series = xarray.load_dataset(folder / "series.nc")
            errors = abs(final.p / MIDDLE_P - 1).mean(), abs(final.u / MIDDLE_U - 1).mean()
            drifts = (mass[-1] / mass[0] - 1 for mass in (series.liquid_mass, series.gas_mass))
            print(
                f"{order:6}{cells:7}{summary['step_seconds']:9.3f}"
                + "".join(f"{float(error):10.1e}" for error in errors)
                + "".join(f"{float(drift):+9.2%}" for drift in drifts)
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=178, help="across half the tube")
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        tube(Path(folder))
        if not helium_cylinder(Path(folder), rows):
            sys.exit("a speed is more than 10% off")


if __name__ == "__main__":
    main()
