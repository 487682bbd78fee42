"""Compares the results of les_validation.py with their references, and draws both."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from harness import ROOT
from lattice_gas_validation import Array, Figure
from matplotlib.figure import Figure as Canvas

REFERENCES = ROOT.parent / "shared" / "data" / "reference"
OURS = {"label": "Starflux"}
THEIRS = {"color": "black", "linestyle": "", "marker": "o", "markersize": 3}


def load(folder: Path, name: str) -> xr.Dataset:
    return xr.load_dataset(folder / name, decode_times=False)


def cavity(folder: Path, axes: Any) -> Iterator[Figure]:
    """Both centre lines at Re = 1000; the table's first and last rows are the walls."""
    table = np.loadtxt(REFERENCES / "ghia_et_al_1982_lid_driven_cavity.dat")[1:-1]
    fields = load(folder, "fields.nc").isel(time=-1, y=0)
    for axis, name, along, across, column in zip(axes, "uw", "zx", "xz", (0, 6)):
        line = fields[name].interp({across: 0.5})
        places, reference = table[:, column], table[:, column + 2]
        error = abs(np.interp(places, line[along], line) - reference).max()
        yield Figure(f"cavity, largest error of {name}", float(error), 0, 0.02)
        axis.plot(line[along], line, **OURS)
        axis.plot(places, reference, label="Ghia, Ghia and Shin", **THEIRS)
        axis.set(xlabel=along, ylabel=f"{name} at {across} = 0.5")


def taylor_green(folder: Path, axes: Any) -> Iterator[Figure]:
    series = load(folder, "series.nc")
    time, energy = series.time.values, series.kinetic_energy.values
    decay = -np.gradient(energy, time)
    yield Figure("Taylor-Green, peak -dE/dt", float(decay.max()), 0.01285, 0.08)
    yield Figure("Taylor-Green, time of the peak", float(time[decay.argmax()]), 9, 0.5 / 9)
    table = np.loadtxt(REFERENCES / "TGV_Re1600.dat")[::10]
    table = table[table[:, 0] <= time[-1]]
    for axis, curve, column, label in zip(axes, (energy, decay), (1, 3), ("E", "-dE/dt")):
        axis.plot(time, curve, **OURS)
        axis.plot(table[:, 0], table[:, column], label="Dairay et al.", **THEIRS)
        axis.set(xlabel="t", ylabel=label)


def channel(folder: Path, axes: Any) -> Iterator[Figure]:
    """In units of the force's friction velocity, over both halves and the last 60% of the run."""
    reynolds = 180
    profiles = load(folder, "profiles.nc")
    profiles = profiles.sel(time=slice(0.4 * float(profiles.time[-1]), None))
    half = profiles.sizes["z"] // 2

    def folded(profile: xr.DataArray) -> Array:
        return np.asarray(profile.values + profile.values[::-1])[:half] / 2

    height = reynolds * profiles.z.values[:half]
    mean = folded(profiles.u.mean("time"))
    means = np.loadtxt(REFERENCES / "chan180.means")
    stresses = np.loadtxt(REFERENCES / "chan180.reystress")
    deviation = mean / np.interp(height, means[:, 1], means[:, 2]) - 1
    worst = abs(deviation).argmax()
    stress = float(abs(profiles.u_flux_subgrid[:, [0, -1]]).mean())
    conditions = f"at z+ = {height[worst]:.1f}; Re_tau {reynolds * stress**0.5:.1f}"
    yield Figure("channel, largest error of mean u", float(deviation[worst]), 0, 0.03, conditions)
    axes[0].semilogx(height, mean, **OURS)
    axes[0].plot(means[3:, 1], means[3:, 2], label="Moser, Kim and Mansour", **THEIRS)
    axes[0].set(xlabel="z+", ylabel="mean u+")
    # The reference's second axis is the wall's normal.
    for name, column in ("u", 2), ("v", 4), ("w", 3):
        variance = profiles[f"{name}_variance"].mean("time") + profiles[name].var("time")
        ours, theirs = np.sqrt(folded(variance)), np.sqrt(stresses[:, column])
        if name == "u":
            yield Figure("channel, peak u'", float(ours.max()), float(theirs.max()), 0.08)
        axes[1].plot(height, ours, label=f"{name}'")
        axes[1].plot(stresses[::2, 1], theirs[::2], **THEIRS)
    axes[1].set(xlabel="z+", ylabel="root mean square")
    axes[1].legend()


def convective_layer(folder: Path, axes: Any) -> Iterator[Figure]:
    """Against MicroHH 2.0.2's drycblles on the same grid, at 7200 s."""
    heating, top, depth, w_variance = 0.1, 3200, 875, 0.87
    final = load(folder, "profiles.nc").isel(time=-1)
    flux = (final.theta_flux_resolved + final.theta_flux_subgrid) / heating
    faces = flux[flux.dims[0]].values
    lowest = f"flux there {float(flux.min()):.3f} (MicroHH -0.10)"
    warmth = f"theta at 300 m {float(final.theta.interp(z=300)):.2f} (MicroHH 302.08)"
    yield Figure("convective layer, depth", float(faces[flux.values.argmin()]), depth, 0.1, lowest)
    peak = float(final.w_variance.max())
    yield Figure("convective layer, peak w variance", peak, w_variance, 0.1, warmth)
    theta = load(folder, "series.nc").theta
    gained = top * float(theta[-1] - theta[0])
    yield Figure("convective layer, heat gained", gained, heating * float(final.time), 0.005)
    axes[0].plot(flux, faces, **OURS)
    axes[0].plot(-0.1, depth, label="MicroHH's minimum", **THEIRS)
    axes[0].set(xlabel="heat flux over that of the surface", ylabel="z (m)", ylim=(0, 1400))
    axes[1].plot(final.w_variance, final.z)
    axes[1].axvline(w_variance, color="black", linestyle=":", label="MicroHH's peak")
    axes[1].set(xlabel="variance of w (m²/s²)", ylim=(0, 1400))
    axes[1].legend()


JUDGES: dict[str, Callable[[Path, Any], Iterator[Figure]]] = {
    "cavity": cavity,
    "taylor-green": taylor_green,
    "channel": channel,
    "convective-layer": convective_layer,
}


def judge(name: str, folder: Path, picture: Path | None = None) -> list[Figure]:
    canvas = Canvas(figsize=(8, 3.2), layout="constrained")
    axes = canvas.subplots(1, 2)
    figures = list(JUDGES[name](folder, axes))
    if picture:
        axes[0].legend()
        picture.parent.mkdir(exist_ok=True)
        canvas.savefig(picture, dpi=90)
    return figures
