"""Runs Starflux through its command line, for the benchmark and validation scripts."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("STARFLUX", ROOT / "build" / "starflux"))

Summary = dict[str, Any]


def set_options(sets: Mapping[str, object]) -> list[str]:
    return [f"--set={key}={json.dumps(value)}" for key, value in sets.items()]


def run(
    case: Path,
    folder: Path,
    *options: str,
    sets: Mapping[str, object] | None = None,
    ranks: int = 0,
) -> Summary:
    """Runs a case, under mpirun if `ranks` is given, and returns its summary."""
    command = ["mpirun", "-np", str(ranks)] if ranks else []
    command += [str(PROGRAM), "run", str(case), "-o", str(folder), "--overwrite", "--quiet"]
    subprocess.run([*command, *set_options(sets or {}), *options], check=True)
    summary: Summary = json.loads((folder / "summary.json").read_text())
    return summary
