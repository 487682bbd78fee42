"""Runs Starflux through its command line, for the benchmark and validation scripts."""

import functools
import json
import math
import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("STARFLUX", ROOT / "build" / "starflux"))
CORES = len(os.sched_getaffinity(0))
NO_OUTPUT = {"output.fields": False, "checkpoint.enabled": False}
ONE_CORE = "--device", "cpu", "--workers", "1"

Sets = Mapping[str, object]
Summary = dict[str, Any]


def set_options(sets: Sets) -> list[str]:
    return [f"--set={key}={json.dumps(value)}" for key, value in sets.items()]


@functools.cache
def machine() -> str:
    return subprocess.check_output([PROGRAM, "info"], text=True)


def has_gpu() -> bool:
    return not re.search(r"^GPUs +none", machine(), re.MULTILINE)


def command(case: Path, folder: Path, *options: str, ranks: int = 0) -> list[str]:
    words = ["mpirun", "-np", str(ranks)] if ranks else []
    words += [str(PROGRAM), "run", str(case), "-o", str(folder), "--overwrite", "--quiet"]
    return [*words, *options]


def run(
    case: Path,
    folder: Path,
    *options: str,
    sets: Sets | None = None,
    ranks: int = 0,
) -> Summary:
    """Runs a case, under mpirun if `ranks` is given, and returns its summary."""
    words = command(case, folder, *set_options(sets or {}), *options, ranks=ranks)
    subprocess.run(words, check=True)
    summary: Summary = json.loads((folder / "summary.json").read_text())
    return summary


def run_and_tell(name: str, case: Path, folder: Path, *options: str, sets: Sets) -> None:
    summary = run(case, folder, *options, sets=sets)
    print(f"{name}: {summary['steps']} steps in {summary['step_seconds']:.1f} s")


def fastest(
    case: Path | Sets, folder: Path, *options: str, sets: Sets | None = None, repeats: int = 2
) -> Summary:
    """Of some runs without output. The case is a file, or what one would hold."""
    if not isinstance(case, Path):
        (folder / "case.yaml").write_text(json.dumps(case))
        case = folder / "case.yaml"
    sets = {**NO_OUTPUT, **(sets or {})}
    runs = [run(case, folder / "results", *options, sets=sets) for _ in range(repeats)]
    return min(runs, key=lambda summary: summary["step_seconds"])


def bytes_per_unknown(small: Summary, large: Summary) -> float:
    """The growth of the GPU's memory between two runs, or without one the host's."""
    key = "gpu_memory_bytes" if large["gpu_memory_bytes"] else "peak_memory_bytes"
    return float((large[key] - small[key]) / (large["unknowns"] - small["unknowns"]))


def report(
    name: str, value: float, unit: str = "", least: float = -math.inf, most: float = math.inf
) -> None:
    """Prints a figure beside its target, if it has one."""
    target = f"at most {most:g}" if most < math.inf else f"at least {least:g}"
    verdict = "met" if least <= value <= most else "MISSED"
    judged = f"{target}: {verdict}" if math.isfinite(most) or math.isfinite(least) else ""
    print(f"{name:58}{value:9.4g} {unit:11}{judged}".rstrip(), flush=True)
