"""Times every solver and model from start to exit, on meshes and layouts that nobody tuned for.

A row gives a run's whole time, its rate while stepping, that rate's share of what copying memory
allows, its peak memory, and the verdict on its target. The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ceilings import CLOCKS, copy_rate, disk_rate
from harness import CORES, Summary, command, has_gpu, machine
from workloads import MODELS, ODD_SHAPES, ROUND, TENFOLD, Case, Model

SHAPES = ["tiny", "round", *ODD_SHAPES, "tenfold", "output", "set-up"]
OFF: Case = {"output": {"fields": False}, "checkpoint": False}
RECORD_STEPS = 100
HEADING = (
    f"{'':23}{'shape':14}{'unknowns':>9}{'steps':>7}{'whole s':>8}{'M/s':>10}{'limit':>6}"
    f"{'host MiB':>9}{'GPU MiB':>8}  target"
)


@dataclass(frozen=True)
class Layout:
    device: str
    cores: int
    scale: int  # of the usual size, a power of two
    speed: float  # roughly, over one core; it only sets the first count of steps
    ranks: int = 0


MANY = 1 << max(0, CORES.bit_length() - 2)
LAYOUTS = {
    "one-core": Layout("cpu", 1, 1, 1),
    "cores": Layout("cpu", CORES, MANY, 0.6 * CORES),
    "ranks": Layout("cpu", CORES, MANY, 0.5 * CORES, ranks=CORES),
    "gpu": Layout("cuda", CORES, 16, 60),
}


class RunFailed(Exception):
    pass


@dataclass
class Result:
    summary: Summary
    whole: float
    stepping: float
    written: int  # bytes

    @property
    def steps(self) -> int:
        return int(self.summary["steps"])

    @property
    def rate(self) -> float:
        updates = self.summary["unknowns"] * self.steps
        return float(updates / self.stepping) if updates else 0

    def per_unknown(self, amount: float) -> float:
        return float(amount / self.summary["unknowns"])

    @property
    def memory(self) -> float:
        return self.per_unknown(self.summary["gpu_memory_bytes"] or self.host_bytes)

    @property
    def host_bytes(self) -> int:
        return int(self.summary["peak_memory_bytes"])


@dataclass
class Verdict:
    text: str
    met: bool


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Bench:
    """One model on one layout."""

    model: Model
    layout: Layout
    folder: Path
    arguments: argparse.Namespace
    round: Result | None = None

    @property
    def cells(self) -> int:
        return int(2**self.model.power * self.layout.scale * self.arguments.scale)

    def launch(self, case: Case) -> Result:
        path, results = self.folder / "case.yaml", self.folder / "results"
        path.write_text(json.dumps(case))
        words = ["timeout", "--foreground", "--kill-after=5", str(self.arguments.timeout)]
        if self.layout.cores == 1:  # for the threads that submit and write, too
            words += ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
        words += command(path, results, "--device", self.layout.device, ranks=self.layout.ranks)
        clock = children_seconds if self.arguments.clock == "cpu" else time.perf_counter
        start = clock()
        process = subprocess.run(words, stderr=subprocess.PIPE, text=True, check=False)
        whole = clock() - start
        try:
            if process.returncode:
                late = process.returncode in (124, 137, -9)
                raise RunFailed("timed out or was killed" if late else process.stderr.strip())
            summary = json.loads((results / "summary.json").read_text())
            written = sum(file.stat().st_size for file in results.rglob("*"))
            return Result(summary, whole, summary["step_seconds"], written)
        finally:
            shutil.rmtree(results, ignore_errors=True)

    def measure(self, case: Case, steps: int) -> Result:
        """CPU time is known only for a whole run, so that of a run of no steps is taken away."""
        result = self.launch(case | {"time": {"steps": steps}})
        if self.arguments.clock == "cpu" and steps:
            idle = self.launch(case | {"time": {"steps": 0}})
            result.stepping = max(result.whole - idle.whole, 1e-3)
        return result

    def steps_at(self, step_seconds: float) -> int:
        return max(16, 8 * int(self.arguments.seconds / step_seconds / 8))

    def reference(self) -> Result:
        """The other shapes take as many steps, since the first few are slower."""
        if not self.round:
            case = self.model.case(self.cells, ROUND) | OFF
            guess = self.cells / (self.model.cell_rate * self.layout.speed)
            self.round = self.measure(case, self.steps_at(guess))
            if self.round.stepping < self.arguments.seconds / 3:
                measured = self.round.stepping / self.round.steps
                self.round = self.measure(case, self.steps_at(measured))
        return self.round

    def tiny(self) -> tuple[Result, list[Verdict]]:
        """With all the files that a run writes by default."""
        cells = (
            2**12 if self.model.solver == "lattice-gas" else 2 ** (12 - 2 * self.model.dimension)
        )
        result = self.launch(self.model.case(cells, ROUND) | {"time": {"steps": 10}})
        result.stepping = float("inf")
        judged = self.layout.device == "cpu" and not self.layout.ranks
        return result, [Verdict("within 1 s", result.whole <= 1)] if judged else []

    def odd(self, name: str) -> tuple[Result, list[Verdict]]:
        usual = self.reference()
        case = self.model.case(self.cells, ODD_SHAPES[name]) | OFF
        result = self.measure(case, usual.steps)
        share = result.rate / usual.rate
        return result, [Verdict(f"{share:.2f} of round, least 0.5", share >= 0.5)]

    def tenfold(self) -> tuple[Result, list[Verdict]]:
        """Linear growth keeps the costs per unknown, but for what the caches held."""
        usual = self.reference()
        result = self.measure(self.model.case(self.cells, TENFOLD) | OFF, usual.steps)
        before, after = (run.per_unknown(run.whole - run.stepping) for run in (usual, result))
        growths = (
            ("step", usual.rate / result.rate, 1.5),
            ("set-up", after / before, 1.5),
            ("memory", result.memory / usual.memory, 1.1),
        )
        return result, [Verdict(f"{name} x{x:.2f}, most {m}", x <= m) for name, x, m in growths]

    def output(self) -> tuple[Result, list[Verdict]]:
        """Beside a run of as many steps. A cost above 10% is allowed if the disk needs it."""
        records = max(3, self.reference().steps // RECORD_STEPS)
        case = self.model.case(self.cells, ROUND) | OFF
        usual, result = (
            self.measure(case | output, records * RECORD_STEPS)
            for output in ({}, {"output": {"every": RECORD_STEPS}})
        )
        cost = usual.rate / result.rate - 1
        disk = result.written * records / (records + 1) / disk_rate(self.folder)
        allowed = max(0.1, disk / usual.stepping)
        return result, [Verdict(f"costs {cost:.0%}, most {allowed:.0%}", cost <= allowed)]

    def set_up(self) -> tuple[Result, list[Verdict]]:
        """10^8 cells, or nodes of a DG mesh, on 16 cores; on fewer, their share of those."""
        cells = 1e8 * min(self.layout.cores / 16, 1) / self.model.points
        result = self.measure(self.model.case(cells, ROUND) | OFF, 0)
        return result, [Verdict("within 10 s", result.whole <= 10)]

    def run(self, shape: str) -> tuple[Result, list[Verdict]]:
        if shape == "round":
            return self.reference(), []
        if shape in ODD_SHAPES:
            return self.odd(shape)
        parts = {"tiny": self.tiny, "tenfold": self.tenfold, "output": self.output}
        return parts.get(shape, self.set_up)()

    def row(self, shape: str) -> tuple[str, bool]:
        name = f"{self.model.title:23}{shape:14}"
        try:
            result, verdicts = self.run(shape)
        except RunFailed as failure:
            return f"{name}FAILED: {failure}", False
        summary, layout = result.summary, self.layout
        speed = f"{'':16}"
        if result.rate:
            limit = copy_rate(layout.device, layout.cores, self.arguments.clock)
            speed = f"{result.rate / 1e6:10.1f}{result.rate * self.model.traffic / limit:6.0%}"
        judged = "; ".join(f"{v.text}: {'met' if v.met else 'MISSED'}" for v in verdicts)
        text = (
            f"{name}{summary['unknowns']:9.2g}{result.steps:7}{result.whole:8.2f}{speed}"
            f"{result.host_bytes / 2**20:9.0f}{summary['gpu_memory_bytes'] / 2**20:8.0f}  {judged}"
        )
        return text.rstrip(), all(verdict.met for verdict in verdicts)


def rows(layout: Layout, folder: Path, arguments: argparse.Namespace) -> Iterator[tuple[str, bool]]:
    for model in MODELS:
        if arguments.solver and not {model.solver, model.title} & set(arguments.solver):
            continue
        bench = Bench(model, layout, folder, arguments)
        for shape in SHAPES:
            if shape in arguments.shape and model.stretch(ODD_SHAPES.get(shape, ROUND)):
                yield bench.row(shape)


def parse_arguments() -> argparse.Namespace:
    names = sorted({name for model in MODELS for name in (model.solver, model.title)})
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--solver", nargs="+", choices=names, metavar="NAME", help=f"of {', '.join(names)}")
    add("--shape", nargs="+", choices=SHAPES, default=SHAPES)
    add("--layout", nargs="+", choices=LAYOUTS, help="by default all that this machine has")
    add("--seconds", type=float, default=1, help="of stepping in a run, roughly")
    add("--scale", type=float, default=1, help="of the usual size; a power of two keeps it round")
    add("--timeout", type=float, default=300, help="seconds after which a run is given up")
    add("--clock", choices=CLOCKS, default="wall", help="cpu suits one core of a busy machine")
    add("--folder", type=Path, help="on the disk to write to; by default the temporary one")
    arguments = parser.parse_args()
    if arguments.clock == "cpu" and arguments.layout != ["one-core"]:
        parser.error("--clock cpu needs --layout one-core")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    layouts = arguments.layout
    if not layouts:
        print(machine())
        layouts = [name for name in LAYOUTS if name != "gpu" or has_gpu()]
    missed = 0
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        for name in layouts:
            layout = LAYOUTS[name]
            limit = copy_rate(layout.device, layout.cores, arguments.clock)
            print(f"{name}: with {layout.cores} of the cores; copies {limit / 1e9:.0f} GB/s")
            print(HEADING, flush=True)
            for text, met in rows(layout, Path(folder), arguments):
                print(text, flush=True)
                missed += not met
    print(f"{missed} rows miss their target")
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
