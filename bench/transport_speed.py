"""Measures the speed and the memory of the transport solver, beside their targets.

Each part named on the command line prints a table. `gpu` takes about a minute of an H100.
"""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import CORES, ONE_CORE, ROOT, Sets, Summary, fastest

TABLE = ROOT / "bench" / "transport-table.yaml"
CUBE = ROOT / "bench" / "transport-cube.yaml"
BENT = {"mesh.box.map": ["x + 0.05*sin(3*y)", "y + 0.05*sin(3*z)", "z + 0.05*sin(3*x)"]}


@dataclass
class Bench:
    folder: Path
    cores: int
    schnaps: float

    def run(self, case: Path, sets: Sets, *options: str, repeats: int = 3) -> Summary:
        return fastest(case, self.folder, *options, sets=sets, repeats=repeats)

    def rate(self, case: Path, sets: Sets, *options: str, repeats: int = 3) -> float:
        """In millions of unknowns and steps per second."""
        return float(self.run(case, sets, *options, repeats=repeats)["updates_per_second"] / 1e6)


def boxes(*counts: int) -> dict[str, object]:
    return {"mesh.box.macrocells": counts}


def one_core(bench: Bench) -> None:
    table = bench.rate(TABLE, {}, *ONE_CORE)
    print(f"20 x 20 macrocells of 8 x 8: {table:.0f} M/s")
    if bench.schnaps:
        print(f"  {table / bench.schnaps:.0f} times SCHNAPS; target 150")
    small = bench.rate(TABLE, {"mesh.subcells": 4}, *ONE_CORE)
    print(f"with 4 x 4 subcells: {small:.0f} M/s, {small / table:.2f} of that; target 0.67")
    cube = bench.rate(CUBE, {}, *ONE_CORE)
    print(f"32^3 subcells: {cube:.0f} M/s, {cube / table:.2f} of that; target 0.5")
    for name, case, sets in (
        ("1021 x 997 subcells", TABLE, boxes(1021, 1) | {"mesh.subcells": [1, 997]}),
        ("80^3 subcells", CUBE, boxes(10, 10, 10)),
        ("32^3, curved", CUBE, BENT),
        ("32^3, periodic", CUBE, {"boundaries": {"all": "periodic"}}),
        ("32^3, inflow that varies", CUBE, {"boundaries.all.f": "sin(x + y + z - t)"}),
    ):
        print(f"{name}: {bench.rate(case, {**sets, 'time.steps': 60}, *ONE_CORE):.0f} M/s")
    for degree in (1, 3, 4):
        raised = {"mesh.degree": degree}
        plane, volume = (bench.rate(case, raised, *ONE_CORE) for case in (TABLE, CUBE))
        print(f"degree {degree}: {plane:.0f} M/s in 2D, {volume:.0f} in 3D")


def cores(bench: Bench) -> None:
    for name, case, sets in (("2D", TABLE, boxes(128, 128)), ("3D", CUBE, boxes(10, 10, 10))):
        one = bench.rate(case, sets, *ONE_CORE, repeats=1)
        many = bench.rate(case, sets, "--device", "cpu", "--workers", str(bench.cores))
        print(f"{name}: {one:.0f} M/s on one core, {many / one:.2f} times that on {bench.cores}")
    print("target: 11 times on 16")


def table(bench: Bench) -> None:
    counts = [count for count in (1, 2, 4, 8, 16) if count <= bench.cores]
    print(f"{'seconds under dmda':20}{'direct':>10}" + "".join(f"{n:>10}" for n in counts))
    for macrocells, subcells in ((10, 8), (20, 4), (20, 8)):
        sets = boxes(macrocells, macrocells) | {"mesh.subcells": subcells}
        options = "--device", "cpu", "--sched", "dmda", "--workers"
        runs = [bench.run(TABLE, sets | {"method": "direct"}, *options, "1")]
        runs += [bench.run(TABLE, sets, *options, str(count)) for count in counts]
        name = f"{macrocells} x {macrocells} x {subcells} x {subcells}"
        print(f"{name:20}" + "".join(f"{run['step_seconds']:10.4f}" for run in runs))


def memory(bench: Bench) -> None:
    for name, case, small, large in (
        ("2D, with a source", TABLE, boxes(64, 64), boxes(128, 128)),
        ("3D", CUBE, boxes(6, 6, 6), boxes(12, 12, 12)),
        ("3D, curved", CUBE, boxes(4, 4, 4) | BENT, boxes(6, 6, 6) | BENT),
    ):
        a, b = (bench.run(case, s | {"time.steps": 30}, repeats=1) for s in (small, large))
        growth = (b["peak_memory_bytes"] - a["peak_memory_bytes"]) / (b["unknowns"] - a["unknowns"])
        print(f"{name}: {growth:.1f} bytes per unknown")
    print("target: 32 on affine meshes")


def set_up(bench: Bench) -> None:
    for side in (23, 47, 74):
        sets = boxes(side, side, side) | {"mesh.subcells": 1, "time.steps": 0}
        seconds = bench.run(CUBE, sets, "--device", "cpu", repeats=1)["wall_seconds"]
        print(f"{side**3} macrocells: {seconds:.2f} s for a run of no steps")
    print("target: 2 s for 100,000")


def gpu(bench: Bench) -> None:
    large = boxes(8, 8, 8) | {"mesh.subcells": 16}
    for name, sets, target in (("affine", large, 25), ("curved", large | BENT, 6)):
        rate = bench.rate(CUBE, sets, "--device", "cuda", repeats=1) / 1e3
        print(f"128^3 subcells, {name}: {rate:.1f} G/s; target {target}")


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__.replace("_", "-"): part for part in (one_core, cores, table, memory, set_up, gpu)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--cores", type=int, default=CORES)
    parser.add_argument("--schnaps", type=float, default=0, help="its rate on this core, in M/s")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in arguments.parts:
            print(f"\n{part}")
            PARTS[part](Bench(Path(folder), arguments.cores, arguments.schnaps))


if __name__ == "__main__":
    main()
