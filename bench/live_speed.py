"""Measures what --live costs the lattice gas, and how many frames a second it can deliver."""

import argparse
import http.client
import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

from harness import ROOT, command, run, set_options

CASE = ROOT / "bench" / "obstacles.yaml"
Sets = dict[str, object]
ENDLESS = 10**9
SZKODA: Sets = {
    "mesh.sites": [1372, 702],
    "mesh.solid": "(x - 300)^2 + (y - Ly/2)^2 < 50^2",
    "boundaries": {"xmin": {"type": "inflow", "u": 0.25}, "xmax": "outflow", "y": "slip"},
    "initial.u": 0.25,
    "time.steps": ENDLESS,
}


class Viewer:
    """Starts a run, and asks it for frames as the page does."""

    def __init__(self, folder: Path, options: list[str], sets: Sets) -> None:
        words = command(CASE, folder, "--live", "0", *set_options(sets), *options)
        self.folder = folder
        self.process = subprocess.Popen(words, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        address = re.search(r":(\d+)/\?(.*)", self.process.stdout.readline())
        assert address, "the run did not start"
        self.token, self.number = address[2], 0
        self.connection = http.client.HTTPConnection("127.0.0.1", int(address[1]))

    def ask(self, method: str, path: str, query: str = "") -> bytes:
        self.connection.request(method, f"{path}?{self.token}&{query}")
        return self.connection.getresponse().read()

    def progress(self) -> tuple[int, float]:
        status = json.loads(self.ask("GET", "/status"))
        return status["step"], status["seconds"]

    def receive(self, seconds: float) -> int:
        """Counts the frames of so long a time."""
        frames, end = 0, time.monotonic() + seconds
        while time.monotonic() < end or not self.number:
            if message := self.ask("GET", "/frame", f"after={self.number}"):
                self.number = json.loads(message[: message.index(0)])["number"]
                frames += 1
        return frames

    def watch(self, rate: int | None, seconds: float) -> tuple[float, float]:
        """Frames and steps a second, once they have settled. None asks for no frames."""
        if rate is None:
            time.sleep(0.4)
        else:
            self.ask("POST", "/show", f"rate={rate}")
            self.receive(0.2)
        (first_step, first_time), began = self.progress(), time.monotonic()
        if rate is None:
            time.sleep(seconds)
        else:
            self.ask("GET", "/charts")
        frames = 0 if rate is None else self.receive(seconds)
        (step, stepped), span = self.progress(), time.monotonic() - began
        return frames / span, (step - first_step) / (stepped - first_time)

    def abandon(self) -> None:
        """A stop would write a checkpoint."""
        self.process.kill()
        self.process.wait()

    def finish(self) -> float:
        self.process.wait()
        return float(json.loads((self.folder / "summary.json").read_text())["updates_per_second"])


def measure_unwatched(folder: Path, options: list[str], sets: Sets, repeats: int) -> None:
    """The best run with --live against the best without."""
    plain, live = [], []
    for _ in range(repeats):
        plain.append(run(CASE, folder, *options, sets=sets)["updates_per_second"])
        live.append(Viewer(folder, options, sets).finish())
    for name, rates in (("without --live", plain), ("with --live", live)):
        print(f"{name:15}" + "".join(f"{rate / 1e9:9.1f}" for rate in rates) + " G/s")
    print(f"unwatched: costs {1 - max(live) / max(plain):.2%} (target: under 1%)")


def measure_watched(folder: Path, options: list[str], sets: Sets, seconds: float) -> None:
    """Spells with a viewer against those without, in one run."""
    viewer = Viewer(folder, options, sets | {"time.steps": ENDLESS, "output.series.every": 1024})
    viewer.receive(0)
    spells = [viewer.watch(rate, seconds) for rate in (None, 30, 0, None)]
    viewer.abandon()
    alone = (spells[0][1] + spells[-1][1]) / 2
    print(f"no viewer: {spells[0][1]:.0f} and {spells[-1][1]:.0f} steps/s")
    for name, (frames, steps) in zip(("asking for 30", "by default"), spells[1:], strict=False):
        print(f"{name}: {frames:.1f} frames/s cost {1 - steps / alone:.2%} (target: under 5%)")


def measure_frames(folder: Path, options: list[str]) -> None:
    viewer = Viewer(folder, options, SZKODA)
    for rate in (150, 1000):
        frames, steps = viewer.watch(rate, 1)
        print(f"1372 x 702, asking for {rate}: {frames:.0f} frames/s at {steps:.0f} steps/s")
    print("(target: 150 frames/s on a GPU)")
    viewer.abandon()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--workers", help="by default all cores")
    parser.add_argument("--side", type=int, help="by default 16384 on a GPU, and 4096 on cores")
    parser.add_argument("--steps", type=int, default=8192)
    parser.add_argument("--repeats", type=int, default=2, help="the best of them counts")
    parser.add_argument("--seconds", type=float, default=1, help="of a spell of watching")
    arguments = parser.parse_args()
    options = ["--device", arguments.device]
    if arguments.workers:
        options += ["--workers", arguments.workers]
    side = arguments.side or (16384 if arguments.device == "cuda" else 4096)
    sets: Sets = {"mesh": {"sites": [side, side]}, "time.steps": arguments.steps}
    print(f"{side} x {side} sites, {arguments.steps} steps")
    with tempfile.TemporaryDirectory() as folder:
        measure_unwatched(Path(folder), options, sets, arguments.repeats)
        measure_watched(Path(folder), options, sets, arguments.seconds)
        measure_frames(Path(folder), options)


if __name__ == "__main__":
    main()
