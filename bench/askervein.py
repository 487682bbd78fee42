"""Askervein hill against the field campaign's run TU03-B, in two stages.

`data` holds terrain/askervein.tif and reference/askervein/. `judge` prints each figure beside its
reference, and fails if one is out of tolerance. Speeds are those of the mean horizontal wind.
"""

import csv
import math
import sys
from pathlib import Path

import numpy as np
import xarray as xr
from harness import ROOT, run_and_tell
from lattice_gas_validation import Array, Figure
from options import passing_parser

CENTRE = (-350.0, 50.0)  # of the domain, east and north; the top lies 160 m downwind of it
WIND_FROM = 210.0
HEIGHT = 10.0  # of the anemometers
OBSERVED_UPWIND = 8.9  # m/s, at the reference site
OBSERVED_RATIO = 1.89
UPWIND_FETCH = 500.0  # from the inflow to the line that stands for the reference site


def read_columns(path: Path, *names: str) -> Array:
    with path.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row[names[0]]]
    return np.array([[float(row[name]) for row in rows] for name in names])


def speed_map(fields: xr.Dataset) -> xr.DataArray:
    """At HEIGHT above the ground, linear in the logarithm of the height."""
    lowest, top = float(fields.z_bounds.min()), float(fields.z_bounds.max())
    stretch = (top - fields.terrain.values) / (top - lowest)
    levels = np.log(fields.z.values - lowest)
    place = np.interp(np.log(HEIGHT / stretch), levels, np.arange(levels.size))
    weights = np.maximum(1 - abs(np.arange(levels.size)[:, None, None] - place), 0)
    u, v = ((weights * fields[name].values).sum(axis=0) for name in ("mean_u", "mean_v"))
    return xr.DataArray(np.hypot(u, v), {"y": fields.y.values, "x": fields.x.values}, ("y", "x"))


def speeds_at(speed: xr.DataArray, east: Array, north: Array) -> Array:
    turn = math.radians(270 - WIND_FROM)
    east, north = east - CENTRE[0], north - CENTRE[1]
    x = float(speed.x.mean()) + east * math.cos(turn) + north * math.sin(turn)
    y = float(speed.y.mean()) + north * math.cos(turn) - east * math.sin(turn)
    return np.array(speed.interp(x=xr.DataArray(x), y=xr.DataArray(y)))


def judge(data: Path, folder: Path) -> list[Figure]:
    references = data / "reference" / "askervein"
    east, north, altitude = read_columns(references / "line_a.csv", "x", "y", "z")
    observed = read_columns(references / "line_a_observed.csv", "observed")[0]
    with xr.open_dataset(folder / "fields.nc", decode_times=False) as fields:
        speed = speed_map(fields.isel(time=-1))
        grid = " x ".join(str(fields.sizes[axis]) for axis in "xyz")
    upwind = float(speed.interp(x=UPWIND_FETCH).mean())
    ratios = speeds_at(speed, east, north) / upwind
    print(f"{grid} cells; upwind speed {upwind:.2f} m/s, observed {OBSERVED_UPWIND}")
    print("line A, over the upwind speed:", *(f"{ratio:.2f}" for ratio in ratios))
    print("observed:                     ", *(f"{it:.2f}" for it in observed / OBSERVED_UPWIND))
    error = float(abs(ratios - observed / OBSERVED_UPWIND).mean())
    return [
        Figure("hilltop over upwind speed", float(ratios[altitude.argmax()]), OBSERVED_RATIO, 0.15),
        Figure("line A, mean error over upwind speed", error, 0, 0.15),
    ]


def main() -> int:
    parser = passing_parser(__doc__)
    parser.add_argument("stage", choices=["run", "judge"])
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    arguments, options = parser.parse_known_args()
    if arguments.stage == "run":
        sets = {
            "mesh.terrain.file": str(arguments.data.resolve() / "terrain" / "askervein.tif"),
            "mesh.terrain.centre": CENTRE,
            "mesh.terrain.wind_from": WIND_FROM,
        }
        case = ROOT / "bench" / "askervein.yaml"
        run_and_tell("askervein", case, arguments.folder, *options, sets=sets)
        return 0
    if options:
        parser.error(f"judge takes no {' '.join(options)}")
    figures = judge(arguments.data, arguments.folder)
    print(*figures, sep="\n")
    return 0 if all(figure.holds for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
