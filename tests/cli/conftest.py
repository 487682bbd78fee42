"""Runs the program that STARFLUX names, in a fresh folder per test.

Only pytest and the standard library are needed until a test opens a NetCDF file.
"""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "cases"
BENCH = ROOT / "bench"
SHARED = ROOT.parent / "shared"
PROGRAM = Path(os.environ.get("STARFLUX", ROOT / "build" / "starflux")).resolve()
PATIENCE = 600  # seconds; only a hang takes this long
measures_memory = pytest.mark.skipif(
    b"__asan_init" in PROGRAM.read_bytes(), reason="the address sanitizer takes memory of its own"
)
sys.path.append(str(BENCH))  # the tests share its references and validations


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    folder: Path | None = None

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def diagnostics(self):
        return self.summary["diagnostics"]

    @property
    def state_hash(self):
        return self.summary["state_hash"]

    @property
    def fields(self):
        return self.dataset("fields.nc")

    @property
    def series(self):
        return self.dataset("series.nc")

    @property
    def error(self):
        """The one error message."""
        messages = [line for line in self.stderr.splitlines() if "starflux: error:" in line]
        assert len(messages) == 1, self.stderr
        return messages[0]

    def dataset(self, name):
        import xarray

        return xarray.load_dataset(self.folder / name)


class Starflux:
    """A case is a path or a dict. `keys` maps dotted keys to the values that --set gives them."""

    def __init__(self, home):
        self.home = home
        self.names = 0
        self.processes = []

    def new_path(self, pattern):
        self.names += 1
        return self.home / pattern.format(self.names)

    def case_arguments(self, case, keys=None):
        if isinstance(case, dict):
            path = self.new_path("case-{}.yaml")
            path.write_text(json.dumps({"solver": "lattice-gas", **case}, indent=1))
            case = path
        return [case, *(f"--set={key}={json.dumps(value)}" for key, value in (keys or {}).items())]

    def start(self, *arguments, ranks=None, env=None, wrapper=()):
        """Returns at once. `wrapper` is a command that each rank's command line is given to."""
        launcher = ["mpirun", "--oversubscribe", "-np", ranks] if ranks else []
        root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        process = subprocess.Popen(
            [str(word) for word in (*launcher, *wrapper, PROGRAM, *arguments)],
            cwd=self.home,
            env={**os.environ, **root, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.processes.append(process)
        return process

    def finish(self, process, status=0, folder=None):
        stdout, stderr = process.communicate(timeout=PATIENCE)
        assert status in (None, process.returncode), f"exit {process.returncode}\n{stderr}"
        return Result(process.returncode, stdout, stderr, folder)

    def __call__(self, *arguments, status=0, **how):
        """Any command, which must exit with `status` unless that is None."""
        return self.finish(self.start(*arguments, **how), status)

    def run(self, case, *options, keys=None, folder=None, status=0, **how):
        """`starflux run`, by default into a new folder."""
        folder = folder or self.new_path("results-{}")
        arguments = ["run", *self.case_arguments(case, keys), "-o", folder, *options]
        return self.finish(self.start(*arguments, **how), status, folder)

    def close(self):
        for process in self.processes:
            process.terminate()  # which mpirun passes on to its ranks
            try:
                process.wait(timeout=10)
            except subprocess.TimeoutExpired:
                process.kill()


@pytest.fixture
def starflux(tmp_path):
    program = Starflux(tmp_path)
    yield program
    program.close()


@pytest.fixture(scope="module")
def module_starflux(tmp_path_factory):
    """For runs that several tests look at."""
    program = Starflux(tmp_path_factory.mktemp("module"))
    yield program
    program.close()


@pytest.fixture(scope="module")
def gpu(module_starflux):
    if re.search(r"^GPUs +none", module_starflux("info").stdout, re.MULTILINE):
        pytest.skip("there is no GPU, or the build has no CUDA")


def shared_case(name):
    path = SHARED / "cases" / name
    if not path.exists():
        pytest.skip(f"{path} is absent")
    return path


def on_rank(rank, command):
    return "sh", "-c", f'[ "$OMPI_COMM_WORLD_RANK" != {rank} ] || {command}; exec "$@"', "sh"


def read_vtk(reader, path):
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def contents(folder):
    """Every file under a folder, to show that nothing changed."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
