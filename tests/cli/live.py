"""A client of a run with --live."""

import http.client
import json
import re
import time
from urllib.parse import urlencode

from conftest import PATIENCE

ENDLESS = {"steps": 10**9}


def until(condition):
    """Its first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


class Frame:
    def __init__(self, message):
        import numpy as np

        text, _, data = message.partition(b"\0")
        self.header = json.loads(text)
        shape = (self.header["rows"], self.header["columns"])
        planes = 1 + self.header["covered"]
        pixels = np.frombuffer(data, np.uint8, planes * shape[0] * shape[1]).reshape(-1, *shape)
        self.shades = pixels[0]
        self.cover = pixels[1] / 255 if planes == 2 else np.zeros(shape)
        columns, rows, _, _ = self.header["blocks"]
        self.flow = np.frombuffer(data[pixels.size :], "<i2").reshape(rows, columns, 2)
        self.low, self.high = self.header["scale"]["low"], self.header["scale"]["high"]
        self.shade = (self.high - self.low) / 255
        self.values = np.where(
            self.shades == 255, np.nan, self.low + (self.shades + 0.5) * self.shade
        )
        self.x, self.y = (
            np.linspace(self.header[axis]["low"], self.header[axis]["high"], 2 * count + 1)[1::2]
            for axis, count in (("x", shape[1]), ("y", shape[0]))
        )

    def error(self, expected):
        """The largest, in shades. Half of one is the rounding."""
        import numpy as np

        return np.nanmax(abs(self.values - np.clip(expected, self.low, self.high))) / self.shade


class Live:
    def __init__(self, starflux, case, *options, keys=None, folder=None, port=0, **how):
        self.starflux = starflux
        self.folder = folder or starflux.new_path("results-{}")
        arguments = [*starflux.case_arguments(case, keys), "-o", self.folder, *options]
        self.process = starflux.start("run", *arguments, "--quiet", "--live", port, **how)
        line = self.process.stdout.readline()
        found = re.fullmatch(r"live +(http://127\.0\.0\.1:(\d+)/\?token=(\w+))\n", line)
        assert found, line + self.process.stderr.read()
        self.address, self.port, self.token = found[1], int(found[2]), found[3]
        self.number = 0

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def request(self, method, target):
        connection = self.connect()
        connection.request(method, target)
        reply = connection.getresponse()
        body = reply.read()
        connection.close()
        return reply.status, body

    def ask(self, method, path, **values):
        return self.request(method, f"{path}?{urlencode({'token': self.token, **values})}")

    def post(self, path, **values):
        assert self.ask("POST", path, **values) == (204, b"")

    @property
    def status(self):
        return json.loads(self.ask("GET", "/status")[1])

    def scene(self, title):
        page = self.ask("GET", "/")[1].decode()
        return re.findall(r"<option data-depth[^>]*>([^<]*)", page).index(title)

    def frame(self, wanted=lambda frame: True):
        """The next for which that is true."""

        def attempt():
            status, message = self.ask("GET", "/frame", after=self.number)
            if status != 200:
                return None
            frame = Frame(message)
            self.number = frame.header["number"]
            return frame if wanted(frame) else None

        return until(attempt)

    def show(self, title, **values):
        self.post("/show", scene=self.scene(title), **values)
        return self.frame(lambda frame: frame.header["title"].startswith(title))

    def pause(self):
        """Returns the step."""
        self.post("/pause")
        until(lambda: self.status["state"] == "paused")
        return self.status["step"]

    def finish(self, status=0):
        return self.starflux.finish(self.process, status, self.folder)

    def stop(self):
        self.post("/stop")
        return self.finish(3)
