"""Headless Chromium, driven through a pipe by its DevTools protocol."""

import base64
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from live import until

OPTIONS = [
    "--headless",
    "--no-sandbox",  # which it cannot make as root
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1180,1100",
]


class Browser:
    def __init__(self, profile):
        if not shutil.which("chromium"):
            pytest.skip("chromium is absent")
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "chromium"]
            + [*OPTIONS, f"--user-data-dir={profile}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.calls, self.unread, self.session = 0, b"", {}
        self.requests, self.errors = [], []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")
        self.call("Network.enable")

    def read(self):
        while b"\0" not in self.unread:
            piece = self.process.stdout.read1(1 << 20)
            assert piece, "chromium has ended"
            self.unread += piece
        text, _, self.unread = self.unread.partition(b"\0")
        return json.loads(text)

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.read()).get("id") != self.calls:
            if reply.get("method") == "Network.requestWillBeSent":
                self.requests.append(reply["params"]["request"]["url"])
            if reply.get("method") == "Runtime.exceptionThrown":
                self.errors.append(reply["params"])
        assert "error" not in reply, reply
        return reply["result"]

    def __call__(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply and not self.errors, (reply, self.errors)
        return reply["result"].get("value")

    def wait(self, expression):
        return until(lambda: self(expression))

    def open(self, address):
        self.visit("about:blank")  # so that the page before asks for nothing more
        self.requests, self.errors = [], []
        self.visit(address)

    def visit(self, address):
        self.call("Page.navigate", url=address)
        self.wait(f"location.href == {address!r} && document.readyState == 'complete'")

    def mouse(self, kind, x, y):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def drag(self, *points):
        self.mouse("mousePressed", *points[0])
        for point in points[1:]:
            self.mouse("mouseMoved", *point)
        self.mouse("mouseReleased", *points[-1])

    def box(self, selector):
        element = f"document.querySelector({selector!r})"
        self(f"{element}.scrollIntoView({{block: 'nearest'}})")
        return self(f"{element}.getBoundingClientRect().toJSON()")

    def click(self, selector, share=0.5):
        box = self.box(selector)
        self.drag((box["x"] + share * box["width"], box["y"] + box["height"] / 2))

    def choose(self, name, text):
        self(f"""{{
            const menu = document.getElementById({name!r});
            menu.selectedIndex = [...menu.options].findIndex((o) => o.text == {text!r});
            menu.dispatchEvent(new Event('change'));
        }}""")

    def screenshot(self, name):
        """Into the folder that STARFLUX_SCREENSHOTS names, if any."""
        if folder := os.environ.get("STARFLUX_SCREENSHOTS"):
            picture = base64.b64decode(self.call("Page.captureScreenshot")["data"])
            Path(folder, f"{name}.png").write_bytes(picture)

    def close(self):
        self.process.stdin.close()
        self.process.wait()
