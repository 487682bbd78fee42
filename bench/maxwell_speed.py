"""Measures the Maxwell solver at degree 3, in unknowns and Runge-Kutta stages per second."""

import tempfile
from pathlib import Path

from harness import Summary, bytes_per_unknown, fastest
from options import layout_options, layout_parser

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
    "two frequencies": ({}, {"output": {"frequencies": [1, 2]}}),
}


def measure(name: str, subcells: int, steps: int, folder: Path, options: list[str]) -> Summary:
    box, extra = CASES[name]
    case = {
        "solver": "maxwell",
        "mesh": {"box": {"macrocells": [6] * 3, **box}, "subcells": subcells, "degree": 3},
        "initial": {"ez": "sin(pi*x) * sin(pi*y)"},
        "time": {"steps": steps},
    }
    return fastest(case | extra, folder, *options)


def main() -> None:
    parser = layout_parser(__doc__)
    parser.add_argument("--subcells", type=int, default=4, help="23 makes a billion unknowns")
    parser.add_argument("--steps", type=int, default=10, help="of the large case")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    arguments = parser.parse_args()
    options = layout_options(arguments)
    print(f"{'':20}{'M/s, small':>12}{'M/s, large':>12}{'bytes':>8}{'other s':>9}")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.cases:
            small = measure(name, 1, 200, Path(folder), options)
            large = measure(name, arguments.subcells, arguments.steps, Path(folder), options)
            growth = bytes_per_unknown(small, large)
            rates = (STAGES * summary["updates_per_second"] / 1e6 for summary in (small, large))
            other = large["wall_seconds"] - large["step_seconds"]
            figures = "".join(f"{rate:12.0f}" for rate in rates)
            print(f"{name:20}{figures}{growth:8.1f}{other:9.1f}")


if __name__ == "__main__":
    main()
