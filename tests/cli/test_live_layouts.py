"""Frames and steering on every layout. Only numpy is needed, so the GPU's tests run anywhere."""

import numpy as np
import pytest
from layouts import WITH_A_GPU
from live_cases import MOVING, STEADY_CUBE, STILL_AIR, STILL_GAS, TUNNEL

from live import Live

LAYOUTS = {"2-ranks": (["--workers", 1, "--tiles", 4], {"ranks": 2})} | WITH_A_GPU
ROUNDING = 0.51  # shades


def layout_options(request, name):
    options, how = LAYOUTS[name]
    if "--device" in options:
        request.getfixturevalue("gpu")
    return ["--device", "cpu", *options], how


@pytest.fixture(params=LAYOUTS)
def watch(request, starflux):
    options, how = layout_options(request, request.param)
    return lambda case: Live(starflux, case, *options, **how)


@pytest.mark.parametrize("layout", ["2-ranks", "cuda"])
@pytest.mark.parametrize("solver", MOVING)
def test_watching_and_pausing_change_nothing(request, starflux, solver, layout):
    case, keys = MOVING[solver]
    options, how = layout_options(request, layout)
    keys = keys | {"output.pictures": False, "output.paraview": False}
    live = Live(starflux, case, *options, keys=keys, **how)
    live.post("/show", rate=1000)
    first = live.frame()
    step = live.pause()
    live.post("/show", rate=1000, streamlines=0)
    live.frame(lambda frame: frame.header["step"] == step)
    live.post("/resume")
    later = live.frame(lambda frame: frame.header["step"] > step)
    assert len(live.status["workers"]) >= how.get("ranks", 1)
    watched = live.stop()
    assert first.header["step"] <= step < later.header["step"] <= watched.summary["steps"]
    assert np.nanmin(first.values) < np.nanmax(first.values)

    keys |= {"time.steps": watched.summary["steps"], "output.fields": False, "checkpoint": False}
    assert starflux.run(case, *options, keys=keys, **how).state_hash == watched.state_hash


def test_a_slice_of_macrocells_shows_their_polynomials(watch):
    live = watch(STEADY_CUBE)
    live.pause()
    for z in (0, 0.3, 1):
        live.post("/show", depth=z)
        frame = live.frame(lambda frame, z=z: frame.header["title"] == f"f at z = {z}")
        y = frame.y[:, None]
        assert not frame.cover.any()
        assert frame.error(y**3 - 2 * y * z + z**2) < ROUNDING
    live.post("/show", scene=1, depth=0.25)
    frame = live.frame(lambda frame: frame.header["title"] == "f at y = 0.25")
    y, z = 0.25, frame.y[:, None]
    assert frame.header["y"]["label"] == "z" and frame.error(y**3 - 2 * y * z + z**2) < ROUNDING


def test_a_wide_grid_is_thinned(watch):
    """A pixel is six cells wide, and is the mean of the first, the third and the fifth."""
    live = watch(STILL_GAS)
    frame = live.show("Density")
    assert frame.shades.shape == (12, 500) and not frame.cover.any()
    assert frame.error(2 + np.sin(2 * (frame.x - 0.0005)) + frame.y[:, None]) < ROUNDING


def test_a_section_over_terrain_has_true_heights(watch):
    live = watch(STILL_AIR)
    live.pause()
    for y in (50, 450):
        live.post("/show", scene=live.scene("Potential temperature"), depth=y / 800)
        title = f"Potential temperature at y = {y} m"
        frame = live.frame(lambda frame, title=title: frame.header["title"] == title)
        x, z = np.meshgrid(frame.x, frame.y)
        centres = np.arange(50, 2400, 100)
        heights = 100 * np.sin(np.pi * centres / 2400) ** 2 * (1 + np.sin(np.pi * y / 800) ** 2)
        ground = np.interp(x, centres, heights)
        assert np.array_equal(frame.cover == 1, z < ground)
        beyond_the_centres = (z < ground + 8) | (z > 560) | (abs(x - 1200) > 1150)
        frame.values[beyond_the_centres] = np.nan
        assert frame.error(300 + z / 100 + x / 1000 + y / 500) < ROUNDING


def test_a_wide_section_is_thinned(watch):
    """A pixel is the mean of two cells."""
    live = watch(STILL_AIR | {"mesh": {"cells": [800, 2, 6], "size": [2400, 800], "top": 600}})
    frame = live.show("Potential temperature")
    x, z = np.meshgrid(frame.x, np.clip(frame.y, 50, 550))
    assert frame.header["title"].endswith("y = 600 m") and len(frame.x) == 400
    assert frame.error(300 + z / 100 + x / 1000 + 600 / 500) < ROUNDING


def test_drawn_obstacles_stop_the_flow_and_survive_a_checkpoint(starflux, watch):
    """A bar crosses every cut between tiles, and a hole is erased from it."""
    live = watch(TUNNEL)
    step = live.pause()
    live.post("/draw", x0=20, y0=20, x1=380, y1=150, radius=12)
    live.post("/draw", x0=300, y0=121, x1=300, y1=121, radius=20, solid=0)

    x, row = np.meshgrid(np.arange(400) + 0.5, np.arange(200))
    sites = x + np.where(row % 2, 0.25, -0.25) + 1j * (row + 0.5) * np.sqrt(0.75)
    along = np.clip(((sites - 20 - 20j) / (360 + 130j)).real, 0, 1)
    solid = abs(sites - 20 - 20j - along * (360 + 130j)) <= 12
    solid |= abs(sites - 100 - 100j * np.sqrt(0.75)) < 30
    solid &= abs(sites - 300 - 121j) > 20
    shares = solid.reshape(25, 8, 50, 8).mean(axis=(1, 3))

    def has_the_obstacles(frame):
        return abs(frame.cover - shares).max() < 1 / 255

    live.post("/show", scene=live.scene("Vorticity"))
    assert live.frame(has_the_obstacles).header["step"] == step
    live.post("/resume")
    frame = live.frame(lambda frame: frame.header["step"] > step)
    assert not frame.flow[shares == 1].any() and frame.flow[shares == 0].any()
    stopped = live.stop()

    again = Live(starflux, TUNNEL, "--restart", "--workers", 1, folder=stopped.folder)
    assert has_the_obstacles(again.frame())
