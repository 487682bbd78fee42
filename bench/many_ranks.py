"""Builds one rank's share of a step at 16 and at 4,096 ranks, and predicts the efficiency.

Needs `cmake --build build --target starflux-share`; bench/rank_share.c says how that works. Each
rank has one core and the same work at both sizes.
"""

import argparse
import json
import math
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from harness import NO_OUTPUT, ONE_CORE, PROGRAM, ROOT, Sets, run, set_options

SHARE = PROGRAM.parent / "bench" / "starflux-share"


@dataclass
class Study:
    case: Path
    steps: int
    grown: Callable[[int], Sets]  # for so many ranks along each of two axes
    alone: Sets = field(default_factory=dict)  # for the real run on one rank


STUDIES = {
    "lattice gas, 2048^2 sites": Study(
        ROOT / "bench" / "obstacles.yaml",
        2048,
        lambda n: {"mesh.sites": [2048 * n] * 2, "output.series.every": 256},
    ),
    "LES, 64^3 cells": Study(
        ROOT / "bench" / "still-air.yaml",
        20,
        lambda n: {"mesh.cells": [64 * n, 64 * n, 64], "mesh.size": [n, n, 1]},
        {"initial.u": "0.1 * noise"},
    ),
    "transport, 192^2 subcells": Study(
        ROOT / "bench" / "transport-table.yaml",
        1200,
        lambda n: {"mesh.box.macrocells": [4 * n] * 2, "mesh.subcells": 48},
    ),
}


def share(study: Study, folder: Path, rank: int, side: int) -> dict[str, float]:
    """The run that submitted fastest, of three."""
    sets = {**NO_OUTPUT, **study.grown(side), "time.steps": study.steps}
    command = [str(SHARE), "run", str(study.case), "-o", str(folder), "--overwrite", "--quiet"]
    environment = {**os.environ, "SHARE_RANK": str(rank), "SHARE_RANKS": str(side**2)}
    command += [*ONE_CORE, *set_options(sets)]
    runs = [json.loads(subprocess.check_output(command, env=environment)) for _ in range(3)]
    return dict(min(runs, key=lambda figures: figures["submit_seconds"]))


def report(study: Study, folder: Path, latency: float, bandwidth: float) -> None:
    sets = {**NO_OUTPUT, **study.grown(1), **study.alone, "time.steps": study.steps}
    alone = run(study.case, folder, *ONE_CORE, sets=sets)["step_seconds"] / study.steps
    print(f"  a step alone takes {1e6 * alone:.0f} us")
    print("  ranks   rank   submit us   tasks   messages   kB sent   heap MB   predicted")
    for side in (4, 64):
        # The second is one that gathers for the multigrid, where there are ranks enough for that.
        for rank in (0, side * (side // 2) + math.isqrt(side) + 2):
            total = share(study, folder, rank, side)
            step = {name: value / study.steps for name, value in total.items()}
            messages = max(step["sent"], step["received"])
            waiting = messages * latency + step["sent_bytes"] / bandwidth
            print(
                f"{side**2:7} {rank:6} {1e6 * step['submit_seconds']:11.2f} {step['tasks']:7.2f}"
                f" {messages:10.2f} {step['sent_bytes'] / 1e3:9.1f}"
                f" {total['heap_bytes'] / 1e6:9.1f}"
                f" {alone / (alone + waiting):11.0%}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=10e-6, help="of a message, in s")
    parser.add_argument("--bandwidth", type=float, default=0.8e9, help="of a rank, in bytes/s")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, study in STUDIES.items():
            print(f"{name} on each rank; per step:")
            report(study, Path(folder), arguments.latency, arguments.bandwidth)


if __name__ == "__main__":
    main()
