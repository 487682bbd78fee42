"""The live page and the report, in headless Chromium."""

import json

import numpy as np
import pytest
from browser import Browser
from live_cases import STEADY_CUBE, TUNNEL
from transport_cases import box

from live import Live, until

ONE = ("--workers", 1)
NAME = "<img src=x onerror=alert(1)><b>&amp;.yaml"
OBSTACLE = [92, 96, 106]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium = Browser(tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()


def viridis(share):
    from matplotlib import colormaps

    return pytest.approx(255 * np.array(colormaps["viridis"](float(share))[:3]), abs=12)


def colour_at(browser, x, y):
    """Of the canvas, at a point of the window."""
    return browser(f"""{{
        const canvas = document.querySelector('canvas'), box = canvas.getBoundingClientRect();
        [...canvas.getContext('2d').getImageData({x} - box.x, {y} - box.y, 1, 1).data].slice(0, 3);
    }}""")


def place_of(browser, x, y):
    """In the window, of a point of the live frame."""
    corner, area = browser.box("canvas"), browser("viewer.area")
    width, height = browser("[viewer.frame.x.high, viewer.frame.y.high]")
    return (
        corner["x"] + area["left"] + x / width * area["width"],
        corner["y"] + area["top"] + (1 - y / height) * area["height"],
    )


def test_a_user_watches_pauses_draws_and_stops(starflux, browser):
    path = starflux.home / NAME
    path.write_text(json.dumps({"solver": "lattice-gas"} | TUNNEL))
    live = Live(starflux, path, *ONE, keys={"output.series.every": 256})
    browser.open(live.address)
    browser.wait("viewer.frame?.flow.length > 0 && ui.state.textContent == 'running'")
    browser.click("#pause")
    browser.wait("ui.pause.textContent == 'Resume'")
    step = live.status["step"]
    browser.wait(f"viewer.frame.step == {step}")
    assert browser("document.querySelector('h1').textContent") == NAME
    assert browser("document.images.length") == 0
    assert browser.box("#depth")["width"] == 0
    assert colour_at(browser, *place_of(browser, 100, 87)) == OBSTACLE

    assert colour_at(browser, *place_of(browser, 300, 120)) != OBSTACLE
    browser.choose("tool", "draws obstacles")
    browser.click("#brush", 0.8)
    browser.drag(*(place_of(browser, 300, y) for y in (100, 120, 140)))
    until(lambda: colour_at(browser, *place_of(browser, 300, 140)) == OBSTACLE)
    assert colour_at(browser, *place_of(browser, 300, 120)) == OBSTACLE
    assert colour_at(browser, *place_of(browser, 300, 50)) != OBSTACLE

    browser.choose("scene", "Vorticity")
    browser.click("#pause")
    browser.wait(f"viewer.frame.title == 'Vorticity' && viewer.frame.step > {step}")
    browser.wait("ui.charts.textContent.includes('force_x')")
    browser.wait("/core 0: \\d+%, lattice_gas_/.test(ui.workers.textContent)")
    browser.wait("/updates\\/s .* left/.test(ui.figures.textContent)")
    browser.screenshot("live")
    browser.click("#stop")
    assert live.finish(3).summary["reason"] == "the live page"
    assert browser.wait("ui.notice.textContent").endswith(f"--restart -o {live.folder}")
    assert browser("ui.stop.disabled && ui.state.textContent") == "stopped"
    own = f"http://127.0.0.1:{live.port}/"
    assert all(address.startswith((own, "data:")) for address in browser.requests)


def test_the_page_says_why_the_last_output_failed(starflux, browser):
    live = Live(starflux, TUNNEL, *ONE, "--paused", keys={"time.steps": 64})
    browser.open(live.address)
    browser.wait("viewer.frame?.step == 0 && ui.state.textContent == 'paused'")
    (live.folder / "checkpoint.nc" / "in the way").mkdir(parents=True)
    browser.click("#pause")
    error = live.finish(1).error
    assert error == "starflux: error: " + browser.wait("ui.notice.textContent")
    assert browser("ui.state.textContent") == "failed"


def test_the_slice_moves_and_has_the_colours_of_its_values(starflux, browser):
    live = Live(starflux, STEADY_CUBE, *ONE)
    live.pause()
    browser.open(live.address)
    browser.wait("viewer.frame?.title == 'f at z = 0.5'")
    assert browser.box("#tool")["width"] == browser.box("#streamlines")["width"] == 0
    browser.click("#depth", 0.99)
    browser.wait("viewer.frame.title == 'f at z = 1'")
    low, high = browser("[viewer.frame.scale.low, viewer.frame.scale.high]")
    for y in (0.1, 0.4, 0.8):
        expected = viridis((y**3 - 2 * y + 1 - low) / (high - low))
        assert colour_at(browser, *place_of(browser, 0.5, y)) == expected
    browser.screenshot("slice")
    browser("ui.scene.selectedIndex = 1, ui.scene.onchange()")
    assert browser("ui.scene.selectedOptions[0].parentNode.label") == "from the side"
    browser.wait("viewer.frame.title == 'f at y = 0.5'")


@pytest.mark.parametrize("ranks", [None, 2])
def test_the_report_plays_all_records_of_a_restarted_run(starflux, browser, ranks):
    """f = x + t, so the middle of the picture climbs the one colour scale."""
    case = {
        "solver": "transport",
        "mesh": {"box": box(2, 2, size=[1, 0.25])},
        "physics": {"velocity": [-1, 0]},
        "boundaries": {"all": {"type": "inflow", "f": "x + t"}},
        "initial": {"f": "x"},
        "time": {"end": 1, "step": 0.25},
        "output": {"interval": 1, "paraview": False},
    }
    folder = starflux.run(case, *ONE).folder
    assert "Animation" not in (folder / "report.html").read_text()
    starflux.run(case, *ONE, "--restart", keys={"time.end": 3}, folder=folder, ranks=ranks)
    address = (folder / "report.html").as_uri()
    browser.open(address)
    browser.wait("document.querySelector('#film input')?.value > 0")
    for time in range(4):
        browser.click("#film input", 0.01 + 0.98 * time / 3)
        canvas = browser.box("canvas")
        middle = canvas["x"] + (canvas["width"] + 72 - 124) / 2, canvas["y"] + canvas["height"] / 2
        assert colour_at(browser, *middle) == viridis((0.5 + time) / 4)
    browser.screenshot("report")
    assert [url for url in browser.requests if not url.startswith("data:")] == [address]
