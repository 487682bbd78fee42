"""Measures the speed and the memory of the LES, and prints each figure beside its target.

Each part named on the command line prints a table. `convective` takes about a minute of an H100,
and `hill`, `small`, `askervein`, `memory`, `sizes` and `stages` a few seconds of it each.
"""

import argparse
import json
import math
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from harness import NO_OUTPUT, ROOT, Sets, Summary, report, run

CONVECTIVE = ROOT / "bench" / "convective-layer.yaml"
HEATED_BOX = ROOT / "bench" / "heated-box.yaml"
ASKERVEIN = ROOT / "bench" / "askervein.yaml"
SIDE = 3200  # of the convective layer's box, m
CFL = 0.7  # the default, of the sum over directions
WIND = {"initial.u": 5}


@dataclass
class Bench:
    folder: Path
    device: str
    cells: int
    cores: int
    cans: Path | None
    plot: Path
    surface: Path | None
    steps: int

    def run(self, case: Path, sets: Sets, *options: str, ranks: int = 0) -> Summary:
        return run(case, self.folder, *options, sets={**NO_OUTPUT, **sets}, ranks=ranks)

    def layer(self, cells: int, sets: Sets, device: str = "") -> Summary:
        """Runs the convective layer on a cube of cells."""
        sets = {"mesh.cells": [cells] * 3, **sets}
        return self.run(CONVECTIVE, sets, "--device", device or self.device)


def seconds_per_step(summary: Summary) -> float:
    return float(summary["step_seconds"] / (summary["steps"] - summary["first_step"]))


def nanoseconds(summary: Summary) -> float:
    """Per cell and step."""
    return float(1e9 / summary["updates_per_second"])


def hill(slope: float) -> Sets:
    """A Gaussian hill, whose steepest slope is its height over its width times sqrt(2 / e)."""
    width = SIDE / 8
    height = slope * width * math.sqrt(math.e / 2)
    shape = f"exp(-((x - {SIDE / 2})^2 + (y - {SIDE / 2})^2) / {width}^2)"
    return {"mesh.terrain.height": f"{height:.2f} * {shape}"}


def print_stages(title: str, summary: Summary) -> None:
    """A stage's time is its share of the workers' time, so that the stages add up to the step."""
    steps = summary["steps"] - summary["first_step"]
    rows = [
        (1e3 * time["seconds"] / steps / summary["workers"][kind], name, kind, time["tasks"])
        for name, kinds in summary["codelets"].items()
        for kind, time in kinds.items()
    ]
    step = 1e3 * seconds_per_step(summary)
    print(f"\n{title}: {step:.4g} ms a step, {nanoseconds(summary):.3g} ns a cell and step")
    print(f"  {'stage':<18}{'on':<6}{'tasks/step':>11}{'ms/step':>10}{'share':>8}")
    for milliseconds, name, kind, tasks in sorted(rows, reverse=True):
        share = milliseconds / step
        print(f"  {name:<18}{kind:<6}{tasks / steps:>11.1f}{milliseconds:>10.3f}{share:>8.1%}")
    print(flush=True)


def measure_convective(bench: Bench) -> None:
    """The convective layer to 7200 s, in both precisions."""
    double, single = (
        bench.layer(bench.cells, {"time.end": 7200, "precision": precision})
        for precision in ("double", "single")
    )
    print_stages(f"double, {double['steps']} steps", double)
    print_stages(f"single, {single['steps']} steps", single)
    report("double: stepping, s (the target is an H100's)", double["step_seconds"], most=30)
    report("single: stepping, s", single["step_seconds"])
    report("single over double speed", double["step_seconds"] / single["step_seconds"], least=1.6)


def measure_hill(bench: Bench) -> None:
    """A step in wind over a hill of slope 0.5 against a flat one, after a spin-up."""
    spin_up, steps = 150, 250

    def spun_up(ground: Sets) -> Summary:
        """The start is taken away, as the difference between two runs."""
        start, whole = (
            bench.layer(bench.cells, {**WIND, **ground, "time.steps": count})
            for count in (spin_up, spin_up + steps)
        )
        return {**whole, "step": (whole["step_seconds"] - start["step_seconds"]) / steps}

    flat, hilly = spun_up({}), spun_up(hill(0.5))
    print_stages("hill, with the spin-up", hilly)
    report("flat: ms a step", 1e3 * flat["step"])
    report("hill: ms a step", 1e3 * hilly["step"])
    report("hill: half steps of Bi-CGStab a solve", hilly["diagnostics"]["pressure_iterations"])
    report("hill over flat", hilly["step"] / flat["step"], most=2)


def measure_small(bench: Bench) -> None:
    """A step on 102^3 cells, flat and over a hill."""
    for name, ground in (("flat", {}), ("hill", hill(0.5))):
        summary = bench.layer(102, {**WIND, **ground, "time.steps": 1000})
        print_stages(f"102^3, {name}", summary)
        report(f"102^3, {name}: ms a step", 1e3 * seconds_per_step(summary), most=0.8)


def measure_askervein(bench: Bench) -> None:
    """Askervein on 512 x 512 x 96 cells, with averages, profiles, maps and a line of probes."""
    if not bench.surface:
        raise SystemExit("askervein needs --surface")
    line_a = {"from": [-869.8, -338.9], "to": [-28.2, 563.6], "points": 41, "height": 10}
    sets = {
        "mesh.terrain.file": str(bench.surface),
        "mesh.cells": [2 * bench.cells, 2 * bench.cells, 3 * bench.cells // 8],
        "mesh.first_cell": 512 / bench.cells,
        "time.steps": bench.steps,
        "output.average.from": 0,
        "output.profiles.every": 100,
        "output.above_ground": [10, 80],
        "output.lines.a": line_a,
    }
    summary = bench.run(ASKERVEIN, sets, "--device", bench.device)
    print_stages(f"Askervein, {summary['steps']} steps", summary)
    report("half steps of Bi-CGStab a solve", summary["diagnostics"]["pressure_iterations"])
    report("ns a cell and step (the target is an H100's)", nanoseconds(summary), most=1)


def measure_cpu(bench: Bench) -> None:
    """One core, all cores and as many ranks, against CaNS if --cans is given."""
    layouts = [
        ("1 core", bench.cells // 2, 1, 0),
        (f"{bench.cores} cores", bench.cells, bench.cores, 0),
        (f"{bench.cores} ranks", bench.cells, 1, bench.cores),
    ]
    peers: dict[int, dict[str, float]] = {}
    for name, cells, workers, ranks in layouts:
        options = ("--device", "cpu", "--workers", str(workers))
        summary = bench.run(HEATED_BOX, {"mesh.cells": [cells] * 3}, *options, ranks=ranks)
        print_stages(f"{name}, {cells}^3", summary)
        if not bench.cans:
            continue
        cores = workers * max(ranks, 1)
        if cores not in peers:
            command = [str(bench.cans), str(cells), str(cores)]
            peers[cores] = json.loads(subprocess.check_output(command))
        peer = peers[cores]
        report(f"{name}: CaNS at CFL {peer['cfl']:.3g}, ns a cell and step", peer["nanoseconds"])
        ratio = (nanoseconds(summary) / CFL) / (peer["nanoseconds"] / peer["cfl"])
        report(f"{name}: wall time per simulated second, over CaNS's", ratio, most=0.5)


def measure_memory(bench: Bench) -> None:
    """The growth of memory between two sizes, in double precision."""
    keys = {"cpu": "peak_memory_bytes", "cuda": "gpu_memory_bytes"}
    for device in sorted({"cpu", bench.device}):
        for name, ground in (("flat", {}), ("hill", hill(0.5))):
            small, large = (
                bench.layer(cells, {**WIND, **ground, "time.steps": 4}, device)
                for cells in (bench.cells // 2, bench.cells)
            )
            growth = large[keys[device]] - small[keys[device]]
            cells = large["unknowns"] - small["unknowns"]
            report(f"{device}, {name}: bytes a cell", growth / cells, most=220)


def plot_speedups(path: Path, sizes: list[int], speedups: Mapping[str, list[float]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.8), layout="constrained")
    axes = figure.subplots()
    for label, values in speedups.items():
        axes.loglog([size**3 for size in sizes], values, "o-", label=label)
    axes.axhline(8.4, color="grey", linestyle="--", label="the paper's two routines")
    axes.set(xlabel="cells", ylabel="GPU speed over CPU speed", title="A whole step of the LES")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=120)


def measure_sizes(bench: Bench) -> None:
    """GPU over CPU speed against size, as a table and a plot."""
    sizes = [size for size in (32, 64, 102, 128, 192, 256) if size <= bench.cells]
    workers = {"over 1 core": 1, f"over {bench.cores} cores": bench.cores}
    speedups: dict[str, list[float]] = {label: [] for label in workers}

    def cost(size: int, updates: float, *options: str) -> float:
        steps = min(max(round(updates / size**3), 5), 1500)
        sets = {**WIND, "mesh.cells": [size] * 3, "time.steps": steps}
        return nanoseconds(bench.run(CONVECTIVE, sets, *options))

    print("ns a cell and step")
    print(f"{'cells':>7}{'GPU':>9}{'1 core':>9}{f'{bench.cores} cores':>10}   GPU speed over each")
    for size in sizes:
        gpu = cost(size, 2e9, "--device", bench.device)
        cpus = [
            cost(size, 2e7 * count, "--device", "cpu", "--workers", str(count))
            for count in workers.values()
        ]
        for values, cpu in zip(speedups.values(), cpus, strict=True):
            values.append(cpu / gpu)
        ratios = "".join(f"{cpu / gpu:>8.1f}" for cpu in cpus)
        print(f"{size:>5}^3{gpu:>9.3f}{cpus[0]:>9.2f}{cpus[1]:>10.2f}{ratios}", flush=True)
    plot_speedups(bench.plot, sizes, speedups)


def measure_stages(bench: Bench) -> None:
    """The time of each stage, flat and over a hill, on the device and on all cores."""
    for device in sorted({"cpu", bench.device}):
        for name, ground in (("flat", {}), ("hill", hill(0.5))):
            sets = {**WIND, **ground, "time.steps": 20 if device == "cpu" else 150}
            print_stages(f"{device}, {name}", bench.layer(bench.cells, sets, device))


PARTS: dict[str, Callable[[Bench], None]] = {
    "convective": measure_convective,
    "hill": measure_hill,
    "small": measure_small,
    "askervein": measure_askervein,
    "cpu": measure_cpu,
    "memory": measure_memory,
    "sizes": measure_sizes,
    "stages": measure_stages,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:<12}{part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="+", choices=PARTS, metavar="PART")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--cells", type=int, default=256, help="a side of the full-size cube")
    parser.add_argument("--cores", type=int, default=16)
    parser.add_argument(
        "--cans",
        type=Path,
        help="a program that, given CELLS RANKS, runs CaNS on the physics of heated-box.yaml and "
        'prints {"nanoseconds": per cell and step, "cfl": of the sum over directions}',
    )
    parser.add_argument("--plot", type=Path, default=Path("les-speedup.png"))
    parser.add_argument(
        "--surface", type=Path, help="for askervein: the surface.nc that askervein.py leaves"
    )
    parser.add_argument("--steps", type=int, default=400, help="of askervein")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            Path(folder) / "run",
            options.device,
            options.cells,
            options.cores,
            options.cans and options.cans.resolve(),
            options.plot,
            options.surface and options.surface.resolve(),
            options.steps,
        )
        for name in options.parts:
            print(f"== {name}: {PARTS[name].__doc__}", flush=True)
            PARTS[name](bench)


if __name__ == "__main__":
    main()
