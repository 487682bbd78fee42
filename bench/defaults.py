"""Compares the default scheduler, tiles and device with the best that a study finds.

Times are the best of several runs, but for the first run of each case, which has no performance
models. With --ranks, it also compares weak scaling with as many independent copies run at once.
"""

import argparse
import csv
import os
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import NO_OUTPUT, ONE_CORE, PROGRAM, ROOT, run, set_options

CASES: dict[str, tuple[str, int, dict[str, object]]] = {
    "lattice gas, 512^2": ("obstacles", 16384, {"mesh.sites": [512, 512]}),
    "lattice gas, 4096^2": ("obstacles", 512, {}),
    "LES, 32^3": ("convective-layer", 400, {"mesh.cells": [32] * 3}),
    "LES, 128^3": ("convective-layer", 8, {"mesh.cells": [128] * 3}),
    "transport, 80^2": ("transport-table", 6000, {"mesh.subcells": 4}),
    "transport, 64^3": ("transport-cube", 60, {"mesh.box.macrocells": [8] * 3}),
}


def study(kind: str, name: str, folder: Path, *options: str) -> list[dict[str, str]]:
    case, steps, sets = CASES[name]
    command = [str(PROGRAM), "study", kind, str(ROOT / "bench" / f"{case}.yaml"), "-o", str(folder)]
    command += ["--steps", str(steps), *set_options(sets), *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with (folder / "study.csv").open() as table:
        return [row for row in csv.DictReader(table) if row["step_seconds"]]


def seconds(name: str, folder: Path, *options: str) -> float:
    case, steps, sets = CASES[name]
    sets = {**NO_OUTPUT, **sets, "time.steps": steps}
    return float(run(ROOT / "bench" / f"{case}.yaml", folder, *options, sets=sets)["step_seconds"])


def compare_defaults(name: str, folder: Path, arguments: argparse.Namespace) -> None:
    os.environ["STARPU_HOME"] = str(folder)
    first = seconds(name, folder / "run")
    options = ["--sched", f"default,{arguments.sched}", "--tiles", f"auto,{arguments.tiles}"]
    options += ["--device", arguments.device, "--repeats", "5"]
    times = defaultdict(list)
    for row in study("schedulers", name, folder / "study", *options):
        times[row["name"]].append(float(row["step_seconds"]))
    usual = min(next(iter(times.values())))  # the study starts with the defaults
    best, layout = min((min(values), key) for key, values in times.items())
    print(f"{name:22}{usual / best:8.2f}{first / best:11.2f}   {layout}")


def compare_copies(name: str, folder: Path, ranks: int) -> None:
    rows = study("weak", name, folder / "weak", "--ranks", f"1,{ranks}", *ONE_CORE)
    together = min(float(row["step_seconds"]) for row in rows if row["ranks"] == str(ranks))
    with ThreadPoolExecutor(ranks) as pool:
        copies = min(
            max(pool.map(lambda i: seconds(name, folder / f"copy-{i}", *ONE_CORE), range(ranks)))
            for _ in range(3)
        )
    print(f"{name:22}{copies / together:8.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sched", default="eager,dmda")
    parser.add_argument("--tiles", default="2,8")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--ranks", type=int, default=0)
    arguments = parser.parse_args()
    print(f"{'over the best':22}{'default':>8}{'first run':>11}   the best; target 1.1")
    for name in CASES:
        with tempfile.TemporaryDirectory() as folder:
            compare_defaults(name, Path(folder), arguments)
    os.environ.pop("STARPU_HOME")
    if arguments.ranks:
        print(f"{arguments.ranks} ranks over as many copies; target 85%")
        for name in CASES:
            with tempfile.TemporaryDirectory() as folder:
                compare_copies(name, Path(folder), arguments.ranks)


if __name__ == "__main__":
    main()
