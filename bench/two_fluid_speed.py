"""Measures the two-fluid solver on the droplet case, in cell-steps per second."""

import argparse
import os
import tempfile
from pathlib import Path

from harness import ROOT, run

SCHEMES = [(1, "planar"), (2, "planar"), (2, "axisymmetric")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--workers", default="1")
    parser.add_argument("--rows", type=int, default=500, help="20000 makes 800 million cells")
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--isa", nargs="+", default=["best"], help="baseline, avx2 or avx512")
    arguments = parser.parse_args()
    options = ["--device", arguments.device, "--workers", arguments.workers]
    case = ROOT / "cases" / "droplet.yaml"
    sets = {
        "mesh.cells": [2 * arguments.rows, arguments.rows],
        "time": {"steps": arguments.steps},
        "output.fields": False,
        "checkpoint": False,
    }
    print(f"{'M/s':10}" + "".join(f"{f'{order}, {shape}':>18}" for order, shape in SCHEMES))
    with tempfile.TemporaryDirectory() as folder:
        for isa in arguments.isa:
            os.environ.pop("STARFLUX_ISA", None)
            if isa != "best":
                os.environ["STARFLUX_ISA"] = isa
            line = f"{isa:10}"
            for order, shape in SCHEMES:
                scheme = sets | {"order": order, "mesh.geometry": shape}
                runs = [run(case, Path(folder), *options, sets=scheme) for _ in range(2)]
                line += f"{max(summary['updates_per_second'] for summary in runs) / 1e6:18.0f}"
            print(line)


if __name__ == "__main__":
    main()
