"""Runs Starflux through its command line, for the benchmark and validation scripts."""

import functools
import json
import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("STARFLUX", ROOT / "build" / "starflux"))
CORES = len(os.sched_getaffinity(0))

Summary = dict[str, Any]


def set_options(sets: Mapping[str, object]) -> list[str]:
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
    sets: Mapping[str, object] | None = None,
    ranks: int = 0,
) -> Summary:
    """Runs a case, under mpirun if `ranks` is given, and returns its summary."""
    words = command(case, folder, *set_options(sets or {}), *options, ranks=ranks)
    subprocess.run(words, check=True)
    summary: Summary = json.loads((folder / "summary.json").read_text())
    return summary
