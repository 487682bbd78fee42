"""Measures the two-fluid solver on the droplet case, in cell-steps per second."""

import os
import tempfile
from pathlib import Path

from harness import ROOT, fastest
from options import layout_options, layout_parser

SCHEMES = [(1, "planar"), (2, "planar"), (2, "axisymmetric")]


def main() -> None:
    parser = layout_parser(__doc__)
    parser.add_argument("--rows", type=int, default=500, help="20000 makes 800 million cells")
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--isa", nargs="+", default=["best"], help="baseline, avx2 or avx512")
    arguments = parser.parse_args()
    options = layout_options(arguments)
    case = ROOT / "cases" / "droplet.yaml"
    sets = {"mesh.cells": [2 * arguments.rows, arguments.rows], "time": {"steps": arguments.steps}}
    print(f"{'M/s':10}" + "".join(f"{f'{order}, {shape}':>18}" for order, shape in SCHEMES))
    with tempfile.TemporaryDirectory() as folder:
        for isa in arguments.isa:
            os.environ.pop("STARFLUX_ISA", None)
            if isa != "best":
                os.environ["STARFLUX_ISA"] = isa
            line = f"{isa:10}"
            for order, shape in SCHEMES:
                scheme = sets | {"order": order, "mesh.geometry": shape}
                summary = fastest(case, Path(folder), *options, sets=scheme)
                line += f"{summary['updates_per_second'] / 1e6:18.0f}"
            print(line)


if __name__ == "__main__":
    main()
