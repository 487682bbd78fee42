"""`starflux study`. Faults come from launchers that wrap the real program."""

import csv
import json
import os
import shlex
import signal
import statistics
import time

import pytest
from conftest import CASES, PATIENCE, contents
from pages import Page

GAS = {"mesh": {"sites": [64, 32]}, "time": {"steps": 8}}
HILL = {
    "solver": "les",
    "mesh": {"cells": [16, 8, 6], "size": [8, 4, 3], "terrain": "0.4*exp(-(x - Lx/2)^2 - (y-2)^2)"},
    "initial": {"u": 1},
    "time": {"end": 1000},
}
DISC = {**GAS, "constants": {"Y": 6.1}}
DISC["mesh"] = {"sites": [64, 32], "solid": "hypot(X - 20, y - ly/2) < Y"}
WAVE = {
    "solver": "transport",
    "mesh": {"box": {"macrocells": [2, 2], "origin": -1, "size": 2}, "subcells": 2},
    "physics": {"velocity": [1, 0.5]},
    "boundaries": {"all": "periodic"},
    "initial": {"f": "exp(-8*(x^2 + y^2)/Lx)"},
    "time": {"steps": 2},
}
ONCE = ("--repeats", 1)


class Study:
    def __init__(self, starflux, case, name="study"):
        self.starflux = starflux
        self.case = starflux.case_arguments(case)[0]
        self.folder = starflux.home / name

    def arguments(self, kind, *options):
        return "study", kind, self.case, "-o", self.folder, *options

    def __call__(self, *options, **how):
        return self.starflux(*self.arguments(*options), **how)

    @property
    def results(self):
        return json.loads((self.folder / "study.json").read_text())

    def column(self, name):
        with open(self.folder / "study.csv", newline="") as file:
            return [row[name] for row in csv.DictReader(file)]

    def diagnostics(self, layout):
        path = self.folder / "study-runs" / layout["name"] / "1" / "summary.json"
        return json.loads(path.read_text())["diagnostics"]


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def launcher(starflux, cases=""):
    """Options for a launcher of one rank that logs its commands and treats some specially."""
    text = f'echo "$STARPU_CALIBRATE $*" >>log\nshift 2\ncase "$*" in\n{cases}\nesac\nexec "$@"'
    return "--launcher", shlex.quote(str(script(starflux.home / "my launcher", text)))


def launched_runs(starflux):
    return [line for line in (starflux.home / "log").read_text().splitlines() if " run " in line]


def test_schedulers_are_calibrated_interleaved_and_ranked(starflux):
    study = Study(starflux, GAS)
    options = ("--sched", "eager,dmda", "--tiles", 2, "--set", "time.steps=6", "--device", "cpu")
    result = study("schedulers", *options, *launcher(starflux))
    runs = launched_runs(starflux)
    assert [line.startswith("1") for line in runs] == [False, True, True] + [False] * 6
    order = [line.split("--sched ")[1].split()[0] for line in runs[3:]]
    assert order == ["eager", "dmda", "dmda", "eager", "eager", "dmda"]
    assert study.column("scheduler") == ["eager"] * 3 + ["dmda"] * 3
    assert (set(study.column("steps")), set(study.column("tiles"))) == ({"6"}, {"2"})
    seconds = [float(text) for text in study.column("step_seconds")]
    medians = sorted(statistics.median(part) for part in (seconds[:3], seconds[3:]))
    assert [row["step_seconds"] for row in study.results["layouts"]] == pytest.approx(medians)
    assert "StarPU" in study.results["machine"]["version"]
    assert "bit for bit" in result.stdout


def test_failing_and_hanging_policies_are_rows(starflux):
    study = Study(starflux, GAS)
    faults = "*'--sched prio'*) echo 'no, \"never\"'; exit 7;;\n"
    faults += "*'--sched dm'*) echo $$ >pid; exec sleep 600;;"
    options = ("--sched", "prio,dm,lws", "--timeout", 3, *ONCE)
    study("schedulers", *options, *launcher(starflux, faults))
    assert study.column("status") == ["failed", "timeout", "finished"]
    assert study.column("reason")[0] == 'exit status 7: no, "never"'
    assert study.results["layouts"][0]["scheduler"] == "lws"
    with pytest.raises(ProcessLookupError):
        os.kill(int((starflux.home / "pid").read_text()), 0)


@pytest.mark.parametrize(
    ("case", "change", "tiles", "reason"),
    [
        (GAS, "seed=5", "1,2", "state_hash"),
        (WAVE, "time.cfl=1.000001", "2", "state_hash"),
        (WAVE, "initial.f=1", "1,2", "mass"),
    ],
)
def test_another_answer_fails_the_study(starflux, case, change, tiles, reason):
    study = Study(starflux, case)
    fault = f"*'--tiles 2'*--sched*) exec \"$@\" --set {change};;"
    options = ("--sched", "ws", "--tiles", tiles, *ONCE, *launcher(starflux, fault))
    assert "differ" in study("schedulers", *options, status=1).error
    assert study.column("answer")[-1] == "differs"
    assert reason in study.column("reason")[-1]


def test_an_interrupted_study_resumes_and_no_other_does(starflux):
    study = Study(starflux, GAS)
    stall = "*/2) [ -e stalled ] || { : >stalled; exec sleep 600; };;"
    options = ("schedulers", "--sched", "ws", "--repeats", 2, *launcher(starflux, stall))
    process = starflux.start(*study.arguments(*options))
    deadline = time.monotonic() + PATIENCE
    while not (starflux.home / "stalled").exists():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.02)
    assert "another study is writing" in study(*options, status=2).error
    process.send_signal(signal.SIGTERM)
    starflux.finish(process, status=3)
    first = study.column("step_seconds")
    assert (len(first), study.results["status"]) == (1, "unfinished")

    before = contents(study.folder)
    assert "another case" in study(*options, "--restart", "--set", "seed=1", status=2).error
    assert contents(study.folder) == before
    study(*options)
    assert "--overwrite" in study(*options, status=2).error
    study(*options, "--restart", "--repeats", 3)
    assert study.column("repeat") == ["1", "2", "3"]
    assert study.column("step_seconds")[0] == first[0]

    (study.folder / "notes.txt").write_text("mine")
    study("strong", "--workers", 1, *ONCE, "--overwrite")
    assert study.column("repeat") == ["1"]
    assert (study.folder / "notes.txt").exists()


def test_strong_scaling_fixes_the_steps_and_the_preconditioner(starflux):
    study = Study(starflux, HILL)
    logged = script(starflux.home / "launch", 'echo "$*" >>log\nexec mpirun --oversubscribe "$@"')
    named = f"{shlex.quote(str(logged))} -np {{ranks}}"
    study("strong", "--ranks", "2,1", "--steps", 3, *ONCE, "--launcher", named)
    assert study.column("ranks") == ["1", "2"]
    assert study.column("steps") == ["3", "3"]
    assert f"preconditioner={study.column('preconditioner')[0]}" in launched_runs(starflux)[-1]
    assert all(float(count) > 0 for count in study.column("iterations"))
    one, two = study.results["layouts"]
    assert two["efficiency"] == pytest.approx(one["step_seconds"] / two["step_seconds"] / 2)


@pytest.mark.parametrize(
    ("case", "figure", "ratio"),
    [
        (DISC, "porosity", 1),
        (HILL, "kinetic_energy", 1),
        (WAVE, "mass", 4),
    ],
)
def test_weak_scaling_replicates_the_domain(starflux, case, figure, ratio):
    study = Study(starflux, case)
    study("weak", "--workers", "1,4", "--steps", 2, *ONCE)
    small, large = study.results["layouts"]
    assert large["unknowns"] == 4 * small["unknowns"]
    expected = ratio * study.diagnostics(small)[figure]
    assert study.diagnostics(large)[figure] == pytest.approx(expected, rel=1e-4)


def test_slurm_jobs_and_the_page_keep_text_as_text(starflux):
    odd = 'it\'s "a" $(touch run) `touch run` <script>&'
    study = Study(starflux, GAS, name=odd + "\n#x")
    study.case = study.case.rename(starflux.home / f"{odd}.yaml")
    mocks = starflux.home / "mocks"
    script(mocks / "srun", 'exec mpirun --oversubscribe "$@"')
    script(mocks / "sbatch", 'echo "$*" >>"$LOG"\nfor job; do :; done\n"./$job" >&2\necho "41;c"')
    study("weak", "--ranks", "1,2", *ONCE, "--slurm", "--sbatch=--time=5")
    job = (study.folder / "study-jobs" / "ranks-2.sh").read_text()
    assert "#SBATCH --ntasks=2\n" in job and "#SBATCH --time=5\n" in job
    assert "waiting" in starflux("study", "collect", study.folder, status=3).stdout

    env = {"PATH": f"{mocks}:{os.environ['PATH']}", "LOG": str(starflux.home / "log")}
    submit = script(starflux.home / "submit", 'exec "$JOBS/submit.sh"')
    starflux(wrapper=[submit], env={**env, "JOBS": str(study.folder / "study-jobs")})
    assert "--dependency=afterany:41 ranks-2.sh" in (starflux.home / "log").read_text()
    starflux("study", "collect", study.folder)
    assert study.column("unknowns") == ["2048", "4096"]
    assert not list(starflux.home.rglob("run"))
    page = Page(study.folder / "study.html")
    assert odd in page.text and "efficiency (%)" in page.text
    assert "svg" in page.tags and "script" not in page.tags
    assert page.links == ["data:,"]


def test_a_launcher_that_starts_too_few_ranks_is_noticed(starflux):
    study = Study(starflux, GAS)
    study("strong", "--ranks", "1,2", *ONCE, *launcher(starflux))
    assert study.column("reason") == ["", "the launcher started 1 of 2 ranks"]


@pytest.mark.parametrize(
    ("case", "options", "words"),
    [
        (GAS, ["fast"], "unknown study 'fast'"),
        (GAS, ["strong"], "--workers or --ranks"),
        (GAS, ["strong", "--workers", "1,,2"], "--workers: ''"),
        (GAS, ["strong", "--ranks", "1", "--sched", "ws,lws"], "one --sched"),
        (GAS, ["schedulers", "--sched", "dmdaa"], "did you mean"),
        (GAS, ["schedulers", "--repeat5"], "did you mean --repeats"),
        (GAS, ["schedulers", "--repeats", "0"], "--repeats: '0'"),
        (GAS, ["schedulers", "--timeout", "nan"], "--timeout"),
        (GAS, ["schedulers", "--launcher", "'open"], "quote"),
        (GAS, ["schedulers", "--launcher", "./absent"], "cannot start ./absent"),
        (GAS, ["schedulers", "--slurm", "--sbatch=-t 5\nls"], "one line"),
        (GAS, ["schedulers", "--set", "mesh.site=3"], "mesh.site"),
        (GAS, ["schedulers", "--set", "mesh.sites=[64,31]"], "even"),
        (GAS, ["schedulers", "--set", "time.steps=0"], "time.steps"),
        (CASES / "porous.yaml", ["weak", "--workers", "1,2"], "mesh.image"),
        (CASES / "pipe.yaml", ["weak", "--workers", "1,2"], "mesh.file"),
        (WAVE, ["weak", "--workers", "1,2", "--set", "mesh.box.map=[2*x, y]"], "mesh.box.map"),
    ],
)
def test_bad_input_writes_nothing(starflux, case, options, words):
    study = Study(starflux, case)
    assert words in study(*options, status=2).error
    assert not study.folder.exists()
