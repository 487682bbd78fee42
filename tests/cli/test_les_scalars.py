"""Passive scalars: their budget, their sign, and a plume."""

import numpy as np
import pytest

LEAN = {"pictures": False, "paraview": False}
SCALARS = {
    "smoke": {"points": {"x": [50, 320], "y": 110, "h": [0, 35], "rate": [2, "0.1 * t"]}},
    "dust": {"surface_flux": "1e-3 * (x < 100)"},
    "even": {"initial": 1},
    "spots": {"initial": "noise > 0.8", "diffusivity": 0},
}
HILL = {
    "solver": "les",
    "tolerance": 1e-12,
    "mesh": {
        "cells": [16, 12, 10],
        "size": [320, 240, 160],
        "first_cell": 6,
        "terrain": "12 * (1 + sin(2*pi*x/Lx)) * (1 + cos(2*pi*y/Ly))",
    },
    "physics": {"scalars": SCALARS},
    "boundaries": {"y": "slip", "zmin": {"type": "rough", "z0": 0.1}},
    "initial": {"u": "4 + 2*noise", "v": "2*noise", "w": "2*noise"},
    "time": {"steps": 60},
    "output": LEAN | {"series": {"every": 1}, "average": {"from": 5}},
}


def run(starflux, case, *options, **how):
    return starflux.run(case, "--workers=1", *options, **how)


@pytest.mark.parametrize(("precision", "round_off"), [("double", 1e-13), ("single", 1e-5)])
def test_mass_is_what_was_emitted_and_nothing_is_negative(starflux, precision, round_off):
    keys = {"precision": precision, "tolerance": round_off / 10}
    series = run(starflux, HILL, keys=keys).series
    time = series.time.values
    assert series.smoke_mass.values == pytest.approx(2 * time + 0.05 * time**2, rel=round_off)
    assert series.dust_mass.values == pytest.approx(1e-3 * 100 * 240 * time, rel=round_off)
    assert series.spots_mass.values == pytest.approx(series.spots_mass.values[0], rel=round_off)
    for name in SCALARS:
        assert series[f"{name}_minimum"].min() >= 0
    for extreme in ("minimum", "maximum"):
        assert series[f"even_{extreme}"].values == pytest.approx(1, abs=100 * round_off)


def test_layouts_agree_and_restarts_repeat(starflux):
    whole = run(starflux, HILL)
    cut = run(starflux, HILL, "--tiles=8", ranks=4, keys={"preconditioner": "multigrid"})
    half = run(starflux, HILL, keys={"time.steps": 37})
    resumed = run(starflux, HILL, "--restart", folder=half.folder)
    assert resumed.state_hash == whole.state_hash
    fields, cut_fields, resumed_fields = (r.fields.isel(time=-1) for r in (whole, cut, resumed))
    for name in [*SCALARS, *(f"mean_{name}" for name in SCALARS)]:
        assert abs(cut_fields[name] - fields[name]).max() < 1e-8 * fields[name].max()
        assert (resumed_fields[name] == fields[name]).all()
    assert fields.mean_even.values == pytest.approx(1)
    assert cut.diagnostics == pytest.approx(
        cut.diagnostics | {key: whole.diagnostics[key] for key in ("smoke_mass", "largest_speed")}
    )


def test_scalars_leave_the_flow_alone(starflux):
    carrying, bare = run(starflux, HILL), run(starflux, HILL | {"physics": {}})
    assert (carrying.fields.u == bare.fields.u).all()
    assert (carrying.series.largest_speed == bare.series.largest_speed).all()


def test_clean_air_enters_and_the_emission_leaves(starflux):
    """Each part of the plume stays for as long as the wind takes to the outflow."""
    scalars = {"old": {"initial": 1}, "new": {"points": {"x": 41, "y": 5, "h": 5, "rate": 3}}}
    tunnel = {
        "solver": "les",
        "mesh": {"cells": [50, 4, 4], "size": [100, 16, 16]},
        "physics": {"scalars": scalars},
        "boundaries": {"xmin": {"type": "inflow", "u": 2}, "xmax": "outflow"},
        "initial": {"u": 2},
        "time": {"end": 100},
        "output": LEAN,
    }
    series = run(starflux, tunnel).series
    early = series.sel(time=slice(0, 30))
    assert early.old_mass.values == pytest.approx(16 * 16 * (100 - 2 * early.time.values))
    assert series.old_maximum[-1] < 1e-9
    assert series.new_mass.values[-1] == pytest.approx(3 * 59 / 2, rel=0.02)


def plume(cells):
    """From the centre of a cell, in a wind of 2 m/s."""
    source = {"x": 10 + 40 / cells, "y": 12 + 12 / cells, "h": 12 + 12 / cells, "rate": 3}
    return source, {
        "solver": "les",
        "mesh": {"cells": [cells, cells, cells], "size": [80, 24, 24]},
        "physics": {"subgrid": "none", "scalars": {"gas": {"points": source, "diffusivity": 0.25}}},
        "initial": {"u": 2},
        "time": {"end": 32},
        "output": LEAN,
    }


def plume_error(starflux, cells):
    """30 m downwind, over the peak; the plume of a point source with diffusion along the wind."""
    source, case = plume(cells)
    gas = run(starflux, case).fields.gas.isel(time=-1).sel(x=source["x"] + 30, method="nearest")
    distance = np.sqrt(30**2 + (gas.z - source["h"]) ** 2 + (gas.y - source["y"]) ** 2)
    exact = 3 / (4 * np.pi * 0.25 * distance) * np.exp(-2 * (distance - 30) / (2 * 0.25))
    return float(abs(gas - exact).max() / exact.max())


def test_plume_is_gaussian(starflux):
    coarse, fine = plume_error(starflux, 24), plume_error(starflux, 48)
    assert fine < 0.02
    assert fine < coarse / 2


@pytest.mark.parametrize(
    ("scalar", "named"),
    [
        ({"u": {"initial": 1}}, "physics.scalars.u"),
        ({"2x": {"initial": 1}}, "physics.scalars.2x"),
        ({"a": {"diffusivity": 1}}, "physics.scalars.a"),
        ({"a": {"initial": "noise"}}, "a.initial"),
        ({"a": {"surface_flux": -1}}, "a.surface_flux"),
        ({"a": {"points": {"x": 1, "y": 1, "h": 1, "rate": -1}}}, "points.rate"),
        ({"a": {"points": {"x": 1, "y": 1, "h": 1}}}, "points.rate"),
        ({"a": {"points": {"x": 1, "y": 1, "h": 159, "rate": 1}}}, "points.h"),
        ({"a": {"points": {"x": [1, 2, 3], "y": [1, 2], "h": 1, "rate": 1}}}, "points.y"),
        ({"a": {"points": {"east": 1, "north": 241, "h": 1, "rate": 1}}}, "outside the domain"),
        ({"a": {"points": {"east": 1, "h": 1, "rate": 1}}}, "points.north"),
        ({"a": {"points": {"east": 1, "north": 1, "y": 1, "h": 1, "rate": 1}}}, "points.y"),
        ({name: {"initial": 1} for name in "abcdefghi"}, "at most 8"),
    ],
)
def test_bad_input_is_refused(starflux, scalar, named):
    result = run(starflux, HILL | {"physics": {"scalars": scalar}}, status=2)
    assert named in result.error
    assert not result.folder.exists()
