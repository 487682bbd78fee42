"""Measures the speed, memory and start-up of the lattice gas, and prints them beside their targets.

Every figure is from one run of obstacles.yaml with half a second of stepping or more. The targets
are for an H100 or H200 and 16 cores, where all parts take about two minutes. A machine without a
GPU skips what needs one.
"""

import argparse
import functools
import math
import statistics
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from harness import ROOT, Summary, has_gpu, machine, report, run

CASE = ROOT / "bench" / "obstacles.yaml"
STEPPING_SECONDS = 0.5

Sites = tuple[int, int]

FLOWS: dict[str, dict[str, object]] = {
    "plain": {},
    "driven": {"physics.force": [1e-5, 0], "output.average": True},
    "tunnel": {
        "boundaries": {"xmin": {"type": "inflow", "u": 0.1}, "xmax": "outflow", "y": "slip"}
    },
}
GPU_TARGETS = {(32768, 32768): 3000, (4096, 4096): 1200, (1372, 702): 250}  # G sites/s
DRIVEN_SHARE = 0.7
UNTUNED = [
    ((4096, 4096), "tunnel"),
    ((4097, 4098), "plain"),
    ((100003, 170), "plain"),
    ((170, 100002), "plain"),
]


def devices() -> list[str]:
    return ["cpu", "cuda"] if has_gpu() else ["cpu"]


def simulate(
    sites: Sites, steps: int, *options: str, keys: Mapping[str, object], ranks: int = 0
) -> Summary:
    sets = {"mesh.sites": sites, "time.steps": steps, **keys}
    with tempfile.TemporaryDirectory() as folder:
        return run(CASE, Path(folder), *options, sets=sets, ranks=ranks)


@functools.cache
def cores() -> int:
    return int(simulate((64, 64), 0, "--device", "cpu", keys={})["workers"]["cpu"])


def steps_for(sites: Sites, device: str, workers: int) -> int:
    """A power of two, from a rough guess of the time per step."""
    count = math.prod(sites)
    speed = 4e12 if device == "cuda" else 12e9 * min(workers, count / 2**18)
    fewest = 256 if workers == 1 else 1024  # the first exchanges are slow
    return max(fewest, 1 << max(0, round(math.log2(STEPPING_SECONDS / (3e-6 + count / speed)))))


@functools.cache
def rate(sites: Sites, device: str, flow: str = "plain", workers: int = 0, ranks: int = 0) -> float:
    """In G sites/s. By default a run on the CPU has every core."""
    options = ["--device", device, *(["--workers", str(workers)] if workers else [])]
    steps = steps_for(sites, device, workers * max(ranks, 1) or cores())
    # A long run measures its series every 256 steps or less often; a short one would more often.
    keys = {"output.series.every": max(256, steps // 256), **FLOWS[flow]}
    summary = simulate(sites, steps, *options, keys=keys, ranks=ranks)
    return float(summary["updates_per_second"]) / 1e9


def label(sites: Sites) -> str:
    return f"{sites[0]} x {sites[1]}"


def measure_gpu(arguments: argparse.Namespace) -> None:
    for sites, target in GPU_TARGETS.items():
        if has_gpu() and sites[0] <= 2 * arguments.side:
            for flow, share in ("plain", 1), ("driven", DRIVEN_SHARE):
                speed = rate(sites, "cuda", flow)
                report(f"cuda, {label(sites)}, {flow}", speed, "G sites/s", share * target)


def measure_cores(arguments: argparse.Namespace) -> None:
    for sites in (1024, 1024), (4096, 4096):
        report(f"one core, {label(sites)}", rate(sites, "cpu", workers=1), "G sites/s")
    report("one core, 4096 x 4096, driven", rate((4096, 4096), "cpu", "driven", 1), "G sites/s")

    sites = arguments.side, arguments.side
    one, many = rate(sites, "cpu", workers=1), rate(sites, "cpu")
    ranks = rate(sites, "cpu", workers=1, ranks=cores())
    report(f"one core, {label(sites)}", one, "G sites/s")
    report(f"{cores()} cores, {label(sites)}", many, "G sites/s")
    report(f"{cores()} one-core ranks, {label(sites)}", ranks, "G sites/s")
    report(f"{cores()} cores over one", many / one, "times", 0.75 * cores())
    report("ranks over cores", ranks / many, "times", 0.75)


def plot(sides: list[int], cpu: list[float], gpu: list[float], path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, (speed, ratio) = plt.subplots(1, 2, figsize=(10, 3.4), layout="constrained")
    speed.plot(sides, gpu, marker="o", label="GPU")
    speed.plot(sides, cpu, marker="s", label=f"{cores()} cores")
    speed.set(yscale="log", ylabel="G sites/s")
    speed.legend()
    ratio.plot(sides, [g / c for g, c in zip(gpu, cpu)], marker="o", color="black")
    ratio.set(ylabel=f"GPU over {cores()} cores", ylim=(0, None))
    for axis in speed, ratio:
        axis.set_xscale("log", base=2)
        axis.set_xticks(sides, [str(side) for side in sides])
        axis.set_xlabel("side of the lattice, in sites")
        axis.grid(alpha=0.3)
    figure.savefig(path, dpi=90)


def measure_sizes(arguments: argparse.Namespace) -> None:
    sides = [1 << power for power in range(8, arguments.side.bit_length())]
    rates = {device: [rate((side, side), device) for side in sides] for device in devices()}
    for device, speeds in rates.items():
        for side, speed in zip(sides, speeds):
            report(f"{device}, {label((side, side))}", speed, "G sites/s")
    if arguments.plot:
        plot(sides, rates["cpu"], rates["cuda"], arguments.plot)


def measure_shapes(_: argparse.Namespace) -> None:
    for device in devices():
        for sites, flow in UNTUNED:
            report(f"{device}, {label(sites)}, {flow}", rate(sites, device, flow), "G sites/s")


def memory_growth(device: str, *runs: tuple[Sites, int]) -> dict[str, float]:
    """In bytes, from the first run to the second, for each memory that the device uses."""
    first, second = (simulate(*size, "--device", device, keys={}) for size in runs)
    memories = {"host": "peak_memory_bytes"}
    if device == "cuda":
        memories["GPU"] = "gpu_memory_bytes"
    return {memory: second[key] - first[key] for memory, key in memories.items()}


def measure_memory(arguments: argparse.Namespace) -> None:
    small, large = ((side, side) for side in (arguments.side // 2, arguments.side))
    for device in devices():
        for memory, growth in memory_growth(device, (small, 64), (large, 64)).items():
            per_site = growth / (math.prod(large) - math.prod(small))
            report(f"{device}, {memory} memory per site", per_site, "bytes", most=2.5)
        sites = 128, 128
        for memory, growth in memory_growth(device, (sites, 10**5), (sites, 10**6)).items():
            name = f"{device}, {memory} memory from 10^5 to 10^6 steps"
            report(name, growth / 2**20, "MiB more")


def measure_start(_: argparse.Namespace) -> None:
    for device in devices():
        seconds = []
        for _repeat in range(3):
            start = time.perf_counter()
            simulate((64, 64), 1, "--device", device, keys={})
            seconds.append(time.perf_counter() - start)
        most = 1 if device == "cpu" else math.inf
        report(f"{device}, a whole run of one step", statistics.median(seconds), "s", most=most)


PARTS = {
    "gpu": measure_gpu,
    "cores": measure_cores,
    "shapes": measure_shapes,
    "memory": measure_memory,
    "start": measure_start,
    "sizes": measure_sizes,  # last: a run's peak memory counts ours, which plotting raises
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument(
        "--side",
        type=int,
        choices=[1 << power for power in range(11, 16)],
        default=16384,
        help="of the largest lattice on cores; the GPU goes up to twice that",
    )
    parser.add_argument("--plot", type=Path, metavar="PNG", help="draw GPU over CPU speed")
    arguments = parser.parse_args()
    if arguments.plot and not (has_gpu() and "sizes" in arguments.parts):
        parser.error("--plot needs a GPU and the part 'sizes'")
    print(machine(), flush=True)
    for part, measure in PARTS.items():
        if part in arguments.parts:
            measure(arguments)


if __name__ == "__main__":
    main()
