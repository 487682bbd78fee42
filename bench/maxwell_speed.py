"""Measures the Maxwell solver at degree 3, in unknowns and Runge-Kutta stages per second."""

import argparse
import json
import tempfile
from pathlib import Path

from harness import Summary, run

STAGES = 5
BENT = [
    "x + 0.03*sin(pi*x)*sin(pi*y)",
    "y + 0.03*sin(pi*y)*sin(pi*z)",
    "z + 0.03*sin(pi*z)*sin(pi*x)",
]
# What each case adds to the box, and to the case.
CASES: dict[str, tuple[dict[str, object], dict[str, object]]] = {
    "affine": ({}, {}),
    "curved": ({"map": BENT}, {}),
    "layers on all sides": ({}, {"boundaries": {"all": "pml"}}),
    "two frequencies": ({}, {"output": {"fields": False, "frequencies": [1, 2]}}),
}


def fastest(name: str, subcells: int, steps: int, folder: Path, options: list[str]) -> Summary:
    box, extra = CASES[name]
    case = {
        "solver": "maxwell",
        "mesh": {"box": {"macrocells": [6] * 3, **box}, "subcells": subcells, "degree": 3},
        "initial": {"ez": "sin(pi*x) * sin(pi*y)"},
        "time": {"steps": steps},
        "output": {"fields": False},
        "checkpoint": False,
    }
    path = folder / "case.yaml"
    path.write_text(json.dumps(case | extra))
    runs = [run(path, folder / "results", *options) for _ in range(2)]
    return max(runs, key=lambda summary: summary["updates_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--workers", default="1")
    parser.add_argument("--subcells", type=int, default=4, help="23 makes a billion unknowns")
    parser.add_argument("--steps", type=int, default=10, help="of the large case")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    arguments = parser.parse_args()
    options = ["--device", arguments.device, "--workers", arguments.workers]
    print(f"{'':20}{'M/s, small':>12}{'M/s, large':>12}{'bytes':>8}{'other s':>9}")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.cases:
            small = fastest(name, 1, 200, Path(folder), options)
            large = fastest(name, arguments.subcells, arguments.steps, Path(folder), options)
            key = "gpu_memory_bytes" if large["gpu_memory_bytes"] else "peak_memory_bytes"
            growth = (large[key] - small[key]) / (large["unknowns"] - small["unknowns"])
            rates = (STAGES * summary["updates_per_second"] / 1e6 for summary in (small, large))
            other = large["wall_seconds"] - large["step_seconds"]
            figures = "".join(f"{rate:12.0f}" for rate in rates)
            print(f"{name:20}{figures}{growth:8.1f}{other:9.1f}")


if __name__ == "__main__":
    main()
