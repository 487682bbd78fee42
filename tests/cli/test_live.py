"""The server of --live, and what steering does to a run's results."""

import shutil
import signal
import socket
from pathlib import Path

import numpy as np
import pytest
from live_cases import BOX_OF_WAVES, TUNNEL

from live import Live, until

ONE = ("--workers", 1)
REQUESTS = [("GET", path) for path in ("/", "/frame", "/status", "/charts", "/case.yaml")] + [
    ("POST", path) for path in ("/show", "/pause", "/resume", "/stop", "/draw")
]


@pytest.fixture(scope="module")
def paused(module_starflux):
    live = Live(module_starflux, TUNNEL, *ONE)
    live.pause()
    return live


@pytest.mark.parametrize(("method", "path"), REQUESTS)
def test_every_request_needs_the_token(paused, method, path):
    token = paused.token
    wrong = ("1" if token[0] == "0" else "0") + token[1:]
    for query in (
        "",
        "?token",
        "?token=",
        *(f"?token={t}" for t in (wrong, token[:-1], token + "0")),
    ):
        status, body = paused.request(method, path + query)
        assert status == 403 and token.encode() not in body
    assert paused.status["state"] == "paused"


def test_no_file_is_served(paused):
    assert (paused.folder / "case.yaml").exists()
    for path in (
        "/case.yaml",
        f"/{paused.folder.name}/case.yaml",
        str(paused.folder / "case.yaml"),
    ):
        assert paused.ask("GET", path)[0] == 404
    assert paused.ask("GET", "/stop")[0] == 404


def test_it_listens_on_loopback_only(paused):
    addresses = []
    for table in ("/proc/net/tcp", "/proc/net/tcp6"):
        if Path(table).exists():
            with open(table) as lines:
                addresses += [words[1] for words in map(str.split, lines) if words[3] == "0A"]
    port = f":{paused.port:04X}"
    assert [address for address in addresses if address.endswith(port)] == ["0100007F" + port]


@pytest.mark.parametrize(
    ("path", "values", "name"),
    [
        ("/show", {"scene": 99}, "scene"),
        ("/show", {"depth": "nan"}, "depth"),
        ("/show", {"rate": "30x"}, "rate"),
        ("/draw", {"x0": 1, "y0": 1, "x1": 1, "y1": 1}, "radius"),
        ("/draw", {"x0": "inf", "y0": 1, "x1": 1, "y1": 1, "radius": 1}, "x0"),
    ],
)
def test_a_bad_value_is_refused_by_name(paused, path, values, name):
    status, body = paused.ask("POST", path, **values)
    assert status == 400 and body.decode().startswith(f"{name} needs a number")


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_busy_port_is_refused_before_anything_is_written(starflux, paused, ranks):
    result = starflux.run(TUNNEL, "--live", paused.port, status=2, ranks=ranks)
    assert f"port {paused.port}" in result.error and "in use" in result.error
    assert not result.folder.exists()


@pytest.mark.parametrize("port", ["65536", "-1", "http", ""])
def test_a_bad_port_is_refused(starflux, port):
    assert "--live" in starflux.run(TUNNEL, f"--live={port}", status=2).error


def test_a_signal_ends_a_pause_and_the_port_is_free_at_once(starflux, paused):
    live = Live(starflux, BOX_OF_WAVES, *ONE)
    assert live.ask("POST", "/draw", x0=0, y0=0, x1=0, y1=0, radius=1)[0] == 400
    step = live.pause()
    live.process.send_signal(signal.SIGUSR1)
    result = live.finish(3)
    assert result.summary["steps"] == step
    assert all(live.token.encode() not in path.read_bytes() for path in live.folder.glob("*.*"))

    again = Live(starflux, BOX_OF_WAVES, *ONE, "--restart", folder=live.folder, port=live.port)
    assert len({live.token, again.token, paused.token}) == 3
    assert again.frame().header["step"] > step
    assert again.stop().summary["reason"] == "the live page"


def test_paused_needs_a_page_to_resume_it(starflux):
    assert "--live" in starflux.run(TUNNEL, "--paused", status=2).error


@pytest.mark.parametrize(("button", "ranks"), [("/resume", None), ("/stop", None), ("/resume", 2)])
def test_a_run_that_starts_paused_ends_as_any_other(starflux, button, ranks):
    keys = {"time.steps": 20, "output": {"every": 10, "series": {"every": 5}, "pictures": False}}
    live = Live(starflux, BOX_OF_WAVES, *ONE, "--paused", keys=keys, ranks=ranks)
    assert live.frame().header["step"] == 0
    assert [live.status[name] for name in ("state", "step", "left")] == ["paused", 0, ""]
    live.post(button)
    result = live.finish(3 if button == "/stop" else 0)
    if button == "/stop":
        result = starflux.run(BOX_OF_WAVES, *ONE, "--restart", keys=keys, folder=live.folder)
    plain = starflux.run(BOX_OF_WAVES, *ONE, keys=keys, ranks=ranks)
    assert result.fields.equals(plain.fields) and result.series.equals(plain.series)


def test_viewers_that_stall_or_vanish_hold_nothing_back(starflux):
    live = Live(starflux, BOX_OF_WAVES, *ONE)
    live.frame()
    request = f"GET /frame?token={live.token} HTTP/1.1\r\nHost: here\r\n\r\n".encode()
    viewers = [socket.create_connection(("127.0.0.1", live.port)) for _ in range(3)]
    viewers[0].sendall(request * 100)  # and reads none of the answers
    viewers[1].sendall(request[:20])
    viewers[2].sendall(request)
    viewers[2].close()
    step = live.frame().header["step"]
    until(lambda: live.status["step"] > step + 1000)
    live.stop()
    for viewer in viewers:
        viewer.close()


def test_frames_between_records_leave_the_records_alone(starflux):
    """Both use the snapshot, the records on a thread of their own."""
    keys = {"output": {"every": 96, "paraview": False, "pictures": False, "series": {"every": 64}}}
    live = Live(starflux, TUNNEL, "--workers", 2, "--tiles", 2, keys=keys)
    live.post("/show", rate=1000)
    for _ in range(20):
        live.frame()
    assert b"<svg" in until(lambda: live.ask("GET", "/charts")[1])
    step = live.pause()
    frame = live.frame(lambda frame: frame.header["step"] == step)
    watched = live.stop().fields
    fields = starflux.run(TUNNEL, *ONE, keys=keys | {"time.steps": step}).fields
    for name in ("step", "density", "u", "vorticity"):
        assert np.array_equal(watched[name], fields[name][: len(watched.time)])

    last = fields.isel(time=-1)
    assert frame.error(np.hypot(last.u, last.v).values) < 0.51
    velocity = np.stack([last.u, last.v], axis=-1)
    assert abs(frame.flow / 32767 - velocity / abs(velocity).max()).max() < 1e-4


def test_a_drawn_run_restarts_as_it_would_have_gone_on(starflux):
    """The pause's own checkpoint, on the wall clock, is restarted on another layout."""
    case = {"mesh": {"sites": [200, 100]}, "initial": {"u": 0.2}, "time": TUNNEL["time"]}
    live = Live(starflux, case, *ONE, keys={"checkpoint.wall_minutes": 0.002})
    live.pause()
    live.post("/draw", x0=-5, y0=-5, x1=60, y1=40, radius=9)  # over the periodic corner
    step = live.frame(lambda frame: frame.cover.any()).header["step"]
    checkpoint = live.folder / "checkpoint.nc"
    until(lambda: checkpoint.exists() and b"strokes_row" in checkpoint.read_bytes())
    copy = shutil.copytree(live.folder, starflux.new_path("copy-{}"))
    live.post("/resume")
    live.frame(lambda frame: frame.header["step"] > step)
    straight = live.stop()

    keys = {"time.steps": straight.summary["steps"]}
    restarted = starflux.run(case, "--restart", *ONE, "--tiles", 3, folder=copy, keys=keys)
    assert restarted.state_hash == straight.state_hash
    assert restarted.state_hash != starflux.run(case, *ONE, keys=keys).state_hash
    assert 1 - restarted.fields.solid.mean() == pytest.approx(
        restarted.diagnostics["porosity"], 0.01
    )
    assert restarted.diagnostics["porosity"] < 0.95
    assert "Obstacles were drawn" in (copy / "report.html").read_text()
