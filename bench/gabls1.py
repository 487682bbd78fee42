"""Boundary layers of the LES against their references: GABLS1, and the neutral log law.

Runs one, prints each measured figure beside its reference, and fails if one is out of tolerance.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import xarray as xr
from harness import ROOT, run_and_tell
from lattice_gas_validation import Array, Figure
from les_validation import LEAN
from options import passing_parser

REFERENCE = ROOT.parent / "shared" / "data" / "reference" / "gabls1"
NEUTRAL = ROOT / "bench" / "neutral-layer.yaml"
STUDIES: dict[str, tuple[Path, dict[str, object]]] = {
    "gabls1": (ROOT / "cases" / "gabls1.yaml", {}),
    "log-law": (NEUTRAL, {}),
    "log-law-stretched": (NEUTRAL, {"mesh.first_cell": 10}),
}


def mean_profiles(folder: Path, last_share: float) -> xr.Dataset:
    profiles = xr.load_dataset(folder / "profiles.nc", decode_times=False)
    return profiles.sel(time=slice((1 - last_share) * float(profiles.time[-1]), None)).mean("time")


def stress(profiles: xr.Dataset) -> tuple[Array, Array]:
    """The heights of the faces, and the magnitude of the whole stress on them."""
    u, v = (profiles[f"{name}_flux_resolved"] + profiles[f"{name}_flux_subgrid"] for name in "uv")
    return u[u.dims[0]].values, np.hypot(u.values, v.values)


def depth(heights: Array, stresses: Array) -> float:
    """Where the stress falls to 5% of the ground's, over 0.95 (Beare et al. 2006)."""
    share = stresses / stresses[0]
    above = int(np.argmax(share < 0.05))
    pair = [above, above - 1]
    return float(np.interp(0.05, share[pair], heights[pair])) / 0.95


def within(name: str, measured: float, low: float, high: float) -> Figure:
    return Figure(name, measured, (low + high) / 2, (high - low) / (high + low))


def model_speeds(heights: Array) -> Array:
    """Of each reference model, in its ninth hour."""
    speeds = []
    for path in sorted(REFERENCE.glob("*_A9_*.dat")):
        count, *values = path.read_text().split("\n", 1)[1].split()
        z, u, v = np.array(values[: 3 * int(count)], dtype=float).reshape(3, -1)
        speeds.append(np.interp(heights, z, np.hypot(u, v)))
    return np.array(speeds)


def gabls1(folder: Path) -> Iterator[Figure]:
    """Over the ninth hour. Friction and depth may lie 10% outside the eight models' range."""
    profiles = mean_profiles(folder, 1 / 9)
    heights, stresses = stress(profiles)
    speed = np.hypot(profiles.u.values, profiles.v.values)
    yield within("GABLS1, friction velocity", float(stresses[0] ** 0.5), 0.9 * 0.254, 1.1 * 0.293)
    yield within("GABLS1, depth", depth(heights, stresses), 0.9 * 166, 1.1 * 204)
    yield within("GABLS1, jet", float(speed.max()), 9.1, 10.0)
    if REFERENCE.exists():
        difference = speed - model_speeds(profiles.z.values).mean(axis=0)
        print(f"The speed is {np.sqrt(np.mean(difference**2)):.2f} m/s rms off the models' mean.")


def log_law(folder: Path) -> Iterator[Figure]:
    """Over the second half of the run, with the friction velocity that the ground then has."""
    z0, tenth = 0.1, 100
    profiles = mean_profiles(folder, 1 / 2)
    friction = stress(profiles)[1][0] ** 0.5
    wind = profiles.u.sel(z=slice(0, tenth))
    errors = wind.values / (friction / 0.4 * np.log(wind.z.values / z0)) - 1
    worst = int(abs(errors).argmax())
    where = f"at {float(wind.z[worst]):.0f} m, with u* = {friction:.3f} m/s"
    yield Figure("log law, largest error", float(errors[worst]), 0, 0.1, where)


def main() -> int:
    parser = passing_parser(__doc__)
    parser.add_argument("name", choices=STUDIES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--judge", action="store_true", help="only judge the run in the folder")
    arguments, options = parser.parse_known_args()
    if not arguments.judge:
        case, sets = STUDIES[arguments.name]
        run_and_tell(arguments.name, case, arguments.folder, *options, sets=LEAN | sets)
    figures = list((gabls1 if arguments.name == "gabls1" else log_law)(arguments.folder))
    print(*figures, sep="\n")
    return 0 if all(figure.holds for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
