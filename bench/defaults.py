"""Judges the runtime on the lattice gas, the LES and transport, each on a small and a large case.

`choices` compares the default scheduler and tiles with the best that a study finds, and so does a
first run, which has no performance models. `copies` compares weak scaling over ranks with as many
independent copies run at once. `sharing` compares cores beside a GPU with the GPU alone.
"""

import argparse
import csv
import os
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

from harness import CORES, NO_OUTPUT, ONE_CORE, PROGRAM, ROOT, Sets, has_gpu, run, set_options
from options import studies_parser

# The file, the steps that take one core about a second, and the size.
CASES: dict[str, tuple[str, int, dict[str, object]]] = {
    "lattice gas, 512^2": ("obstacles", 16384, {"mesh.sites": [512, 512]}),
    "lattice gas, 4096^2": ("obstacles", 512, {}),
    "LES, 32^3": ("convective-layer", 400, {"mesh.cells": [32] * 3}),
    "LES, 128^3": ("convective-layer", 8, {"mesh.cells": [128] * 3}),
    "transport, 80^2": ("transport-table", 6000, {"mesh.subcells": 4}),
    "transport, 64^3": ("transport-cube", 60, {"mesh.box.macrocells": [8] * 3}),
}
LARGE = list(CASES)[1::2]
# How many times those steps a large case takes on all cores, and on a GPU.
LONGER = {"cpu": max(CORES // 4, 1), "cuda": 24}
LAYER = {"mesh.cells": [64] * 3, "mesh.size": [3200] * 3}
# The file, the keys that grow with the ranks, and the others.
WEAK: dict[str, tuple[str, dict[str, list[int]], dict[str, object]]] = {
    "lattice gas, 4096^2": ("obstacles.yaml", {"mesh.sites": [4096] * 2}, {"time.steps": 1024}),
    **{
        f"LES, 64^3, {name}": (
            "convective-layer.yaml",
            LAYER,
            {"time": {"steps": 40}, "preconditioner": name},
        )
        for name in ("fft", "multigrid")
    },
    "transport, 320^2": (
        "transport-table.yaml",
        {"mesh.box.macrocells": [40, 40], "mesh.box.size": [1, 1]},
        {"time": {"steps": 1200}},
    ),
}


def chosen(arguments: argparse.Namespace, names: Iterable[str]) -> list[str]:
    return [name for name in names if arguments.only in name]


def study(kind: str, name: str, folder: Path, longer: int, *options: str) -> list[dict[str, str]]:
    case, steps, sets = CASES[name]
    command = [str(PROGRAM), "study", kind, str(ROOT / "bench" / f"{case}.yaml"), "-o", str(folder)]
    command += ["--steps", str(longer * steps), "--overwrite", *set_options(sets), *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with (folder / "study.csv").open() as table:
        return [row for row in csv.DictReader(table) if row["step_seconds"]]


def seconds(name: str, folder: Path, longer: int, *options: str) -> float:
    case, steps, sets = CASES[name]
    sets = {**NO_OUTPUT, **sets, "time.steps": longer * steps}
    return float(run(ROOT / "bench" / f"{case}.yaml", folder, *options, sets=sets)["step_seconds"])


def compare_choices(name: str, device: str, folder: Path, arguments: argparse.Namespace) -> None:
    longer = LONGER[device] if name in LARGE else 1
    options = ["--device", device, "--repeats", str(arguments.repeats)]
    if device == "cpu":
        options += ["--sched", f"default,{arguments.sched}", "--tiles", f"auto,{arguments.tiles}"]
    else:
        options += ["--sched", "default,eager"]
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, STARPU_HOME=home):
        first = seconds(name, folder / "run", longer, "--device", device)
        rows = study("schedulers", name, folder / "study", longer, *options)
    times = defaultdict(list)
    for row in rows:
        times[row["name"]].append(float(row["step_seconds"]))
    usual = min(next(iter(times.values())))  # the study starts with the defaults
    best, layout = min((min(values), key) for key, values in times.items())
    step = 1e6 * usual / int(rows[0]["steps"])
    print(f"{name:22}{device:6}{step:10.4g}{usual / best:9.2f}{first / best:11.2f}   {layout}")


def choices(folder: Path, arguments: argparse.Namespace) -> None:
    print(f"{'':28}{'us a step':>10}{'default':>9}{'first run':>11}   over the best; target 1.1")
    for name in chosen(arguments, CASES):
        for device in ("cpu", "cuda") if has_gpu() else ("cpu",):
            compare_choices(name, device, folder, arguments)


def grown(sizes: Mapping[str, list[int]]) -> Sets:
    """CORES times as large, by doubling x and y in turn."""
    across = 2 ** (CORES.bit_length() // 2)
    return {key: [x * across, y * CORES // across, *z] for key, (x, y, *z) in sizes.items()}


def slowest_copy(case: Path, folder: Path, sets: Sets) -> float:
    def copy(core: int) -> float:
        os.sched_setaffinity(0, {core})  # of this thread, and so of the run that it starts
        return float(run(case, folder / f"copy-{core}", *ONE_CORE, sets=sets)["step_seconds"])

    with ThreadPoolExecutor(CORES) as pool:
        return max(pool.map(copy, os.sched_getaffinity(0)))


def copies(folder: Path, arguments: argparse.Namespace) -> None:
    print(f"{CORES} ranks over as many copies; target 85%")
    for name in chosen(arguments, WEAK):
        file, sizes, fixed = WEAK[name]
        case, sets, repeats = (
            ROOT / "bench" / file,
            {**NO_OUTPUT, **fixed},
            range(arguments.repeats),
        )
        alone = min(slowest_copy(case, folder, {**sets, **sizes}) for _ in repeats)
        sets |= grown(sizes)
        runs = [run(case, folder / "ranks", *ONE_CORE, sets=sets, ranks=CORES) for _ in repeats]
        print(f"{name:26}{alone / min(summary['step_seconds'] for summary in runs):6.0%}")


def sharing(folder: Path, arguments: argparse.Namespace) -> None:
    def speed_over_gpu(name: str, longer: int, device: str) -> float:
        gpu, other = (
            min(seconds(name, folder, longer, "--device", each) for _ in range(arguments.repeats))
            for each in ("cuda", device)
        )
        return gpu / other

    if not has_gpu():
        return
    print("--device all over the GPU alone; target 0.95")
    for name in chosen(arguments, CASES):
        print(
            f"{name:40}{speed_over_gpu(name, LONGER['cuda'] if name in LARGE else 1, 'all'):6.2f}"
        )
    with patch.dict(os.environ, STARPU_LIMIT_CUDA_MEM="256"):
        for device in "all", "auto":
            ratio = speed_over_gpu("LES, 128^3", 2, device)
            print(f"{f'LES, 128^3, a GPU of 256 MiB, {device}':40}{ratio:6.2f}")


STUDIES = {part.__name__: part for part in (choices, copies, sharing)}


def main() -> None:
    parser = studies_parser(__doc__, STUDIES)
    parser.add_argument("--sched", default="eager,dmda", help="the rivals on cores")
    parser.add_argument("--tiles", default=f"{max(CORES // 4, 1)},{4 * CORES}", help="likewise")
    parser.add_argument("--repeats", type=int, default=5, help="of which the best counts")
    parser.add_argument("--only", default="", help="the cases with this text in their names")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.studies:
            STUDIES[name](Path(folder), arguments)


if __name__ == "__main__":
    main()
