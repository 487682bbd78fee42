"""`run --trace`, the summary's idle share and traffic, and `starflux graph`."""

import json
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import CASES, PROGRAM, contents

STEPS = 6
GAS = {
    "mesh": {"sites": [128, 64]},
    "boundaries": {"all": "periodic"},
    "time": {"steps": STEPS},
    "output": {"fields": False},
}
SWEEP = {
    "solver": "transport",
    "mesh": {"box": {"macrocells": [2, 2]}, "subcells": 2, "degree": 1},
    "physics": {"velocity": [1, 1]},
    "boundaries": {"all": {"type": "inflow", "f": 1}},
    "time": {"cfl": 1, "steps": STEPS},
    "output": {"fields": False},
}
LES = CASES / "convection.yaml"
SMALL_LES = {"mesh.cells": [16, 16, 8], "time": {"steps": 3}, "output": {"fields": False}}


def events_of(run, category=None):
    events = json.loads((run.folder / "trace.json").read_text())["traceEvents"]
    return [event for event in events if category in (None, event.get("cat"))]


def span(event):
    """In whole nanoseconds."""
    start = round(1000 * event["ts"])
    return start, start + round(1000 * event["dur"])


def while_stepping(run, category):
    phases = [event for event in events_of(run, "driver") if event["name"] == "stepping"]
    return [
        event
        for event in events_of(run, category)
        for phase in phases
        if phase["pid"] == event["pid"] and span(phase)[0] <= span(event)[0] <= span(phase)[1]
    ]


def check_format(events):
    """The Trace Event Format's rules: named tracks, nested slices, and arrows with both ends."""
    named = {(event["pid"], event["tid"]) for event in events if event["name"] == "thread_name"}
    tracks, arrows = defaultdict(list), defaultdict(dict)
    for event in (event for event in events if event["ph"] != "M"):
        assert event["ph"] == "X" and event["ts"] >= 0 and event["dur"] >= 0
        tracks[event["pid"], event["tid"]].append(span(event))
        if "bind_id" in event:
            assert event["name"] not in arrows[event["bind_id"]]
            arrows[event["bind_id"]][event["name"]] = event
    assert tracks and set(tracks) <= named
    for spans in tracks.values():
        open_until = []
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            open_until = [other for other in open_until if other > start]
            assert all(end <= other for other in open_until)
            open_until.append(end)
    for arrow in arrows.values():
        send, receive = arrow["send"], arrow["receive"]
        assert send["flow_out"] and receive["flow_in"] and send["pid"] != receive["pid"]
        assert send["ts"] < receive["ts"] and send["args"]["bytes"] == receive["args"]["bytes"]


def convert_fxt(run):
    """The tasks that starpu_fxt_tool finds, each a dict."""
    cache = PROGRAM.parent / "CMakeCache.txt"
    prefix = cache.exists() and re.search(r"^starpu_PREFIX:\w+=(.*)", cache.read_text(), re.M)
    tool = shutil.which("starpu_fxt_tool", path=Path(prefix[1], "bin") if prefix else None)
    if not tool or "no FxT trace" in run.stderr:
        pytest.skip("this StarPU has no FxT, or its converter is not at hand")
    folder = run.folder / "fxt"
    files = sorted(folder.glob("prof_file_*"))
    subprocess.run([tool, "-internal", "-i", *files], cwd=folder, check=True, capture_output=True)
    records = (folder / "tasks.rec").read_text().split("\n\n")
    return [dict(re.findall(r"^(\w+): *(.*)", record, re.M)) for record in records]


@pytest.fixture(scope="module")
def traced(module_starflux):
    keys = {**SMALL_LES, "output": {"every": 2, "pictures": False}, "checkpoint": {"every": 2}}
    return module_starflux.run(LES, "--trace", "--tiles=4", "--workers=2", keys=keys, ranks=2)


def test_timeline_has_every_rank_and_worker(traced):
    events = events_of(traced)
    check_format(events)
    names = Counter(
        event["args"]["name"].split(" on ")[0] for event in events if "M" in event["ph"]
    )
    assert names["rank 0"] == names["rank 1"] == 1
    workers = sum(count for name, count in names.items() if name.startswith(("CPU", "CUDA")))
    assert workers == sum(traced.summary["workers"].values())
    phases = {event["name"] for event in events_of(traced, "driver")}
    assert phases == {"first output", "stepping", "output", "checkpoint", "final output"}


def test_tasks_on_one_worker_never_overlap(traced):
    tasks = sorted((event["tid"], *span(event)) for event in events_of(traced, "task"))
    assert all(a[0] != b[0] or a[2] <= b[1] for a, b in pairwise(tasks))


def test_timeline_agrees_with_the_summary(traced):
    summary, tasks = traced.summary, while_stepping(traced, "task")
    assert Counter(task["name"] for task in tasks) == {
        name: sum(kind["tasks"] for kind in kinds.values())
        for name, kinds in summary["codelets"].items()
    }
    sends = [event for event in while_stepping(traced, "message") if event["name"] == "send"]
    assert len(sends) == summary["messages"] > 0
    assert sum(send["args"]["bytes"] for send in sends) == summary["bytes_moved"]["between_ranks"]
    busy = sum(
        count * (1 - summary["idle_share"][kind]) * summary["step_seconds"]
        for kind, count in summary["workers"].items()
        if count > 0
    )
    assert busy == pytest.approx(1e-6 * sum(task["dur"] for task in tasks), rel=1e-3)


def test_fxt_trace_of_two_ranks_converts(traced):
    tasks = [task for task in convert_fxt(traced) if task.get("Name", "").endswith("les_predict")]
    assert Counter(task["MPIRank"] for task in tasks) == {"0": 6, "1": 6}


def test_bytes_between_ranks_are_those_of_the_shared_face(starflux):
    subcells, degree = 4, 3
    mesh = {"box": {"macrocells": [2, 1]}, "subcells": subcells, "degree": degree}
    case = {**SWEEP, "mesh": mesh, "time": {"cfl": 1, "steps": 12}}
    summary = starflux.run(case, "--tiles=2", "--device=cpu", ranks=2).summary
    face_bytes = 8 * subcells * (degree + 1)
    assert summary["bytes_moved"] == {
        "host_to_gpu": 0,
        "gpu_to_host": 0,
        "gpu_to_gpu": 0,
        "between_ranks": 12 * face_bytes,
    }


def test_long_trace_is_cut_and_changes_no_result(starflux):
    case = {**GAS, "time": {"steps": 2000}}
    cut = starflux.run(case, "--trace", "--tiles=2", ranks=2, env={"STARFLUX_TRACE_EVENTS": "100"})
    assert cut.stderr.count("its limit of 100 events") == 1
    check_format(events_of(cut))
    assert 0 < sum(event["ph"] == "X" for event in events_of(cut)) <= 100
    assert cut.state_hash == starflux.run(case).state_hash


def test_fxt_trace_stays_within_its_buffer(starflux):
    case = {**GAS, "time": {"steps": 20000}}
    run = starflux.run(case, "--trace", "--tiles=4", env={"STARPU_TRACE_BUFFER_SIZE": "2"})
    assert convert_fxt(run) and "first 400 events" in run.stdout and run.stderr == ""
    assert len(events_of(run, "task")) > 1000


def test_overwrite_clears_the_trace_and_nothing_else_is_left(starflux, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    env = {"TMPDIR": str(scratch)}
    folder = starflux.run(GAS, "--trace", env=env).folder
    plain = starflux.run(GAS, "--overwrite", "--device=cpu", folder=folder, env=env)
    assert not (folder / "trace.json").exists() and not (folder / "fxt").exists()
    assert plain.summary["messages"] == 0 and plain.summary["idle_share"]["cuda"] is None
    assert 0 <= plain.summary["idle_share"]["cpu"] < 1

    refused = starflux.run(SWEEP, "--trace", keys={"initial.f": "log(-x)"}, status=2, env=env)
    assert not refused.folder.exists() and not list(scratch.iterdir())
    env["STARFLUX_TRACE_EVENTS"] = "many"
    assert "'many'" in starflux.run(GAS, "--trace", status=2, env=env).error


def draw(starflux, case, *options, keys=None, **how):
    """The text, each node's label by its number, and the edges."""
    path = starflux.new_path("graph-{}.dot")
    starflux("graph", *starflux.case_arguments(case, keys), "-o", path, *options, **how)
    text = path.read_text()
    labels = {int(node): label for node, label in re.findall(r'n(\d+) \[label="(.*?)"', text)}
    return text, labels, {(int(a), int(b)) for a, b in re.findall(r"n(\d+) -> n(\d+)", text)}


def ancestors(edges):
    """Of each node, for edges that point to higher numbers."""
    found = defaultdict(set)
    for before, after in sorted(edges, key=lambda edge: edge[1]):
        found[after] |= found[before] | {before}
    return found


def test_sweep_of_four_macrocells_is_a_diamond(starflux):
    _, labels, edges = draw(starflux, SWEEP, "--tiles=4")
    assert list(labels.values()) == ["sweep"] * 4
    assert edges == {(0, 1), (0, 2), (1, 3), (2, 3)}
    assert sorted(path.suffix for path in starflux.home.iterdir()) == [".dot", ".yaml"]


def test_ranks_are_clusters_joined_by_messages(starflux):
    text, labels, edges = draw(starflux, SWEEP, "--tiles=4", ranks=2)
    assert text.count("subgraph cluster_rank_") == 2
    assert Counter(labels.values()) == {"sweep": 4, "send": 2, "receive": 2}
    assert [labels[b] for a, b in edges if labels[a] == "send"] == ["receive"] * 2


def test_independent_tasks_are_drawn_over_two_steps(starflux):
    text, labels, edges = draw(starflux, GAS, "--tiles=2")
    assert "two steps" in text and list(labels.values()) == ["lattice_gas_step"] * 4
    assert edges == {(0, 2), (0, 3), (1, 2), (1, 3)}


def test_graph_is_the_one_that_starpu_records(starflux):
    _, labels, edges = draw(starflux, LES, "--tiles=4", keys=SMALL_LES)
    drawn = [node for node, label in labels.items() if not label.startswith("host")]
    ours = ancestors(edges)
    assert not any(a in ours[c] for a, b in edges for c, d in edges if d == b), "an implied edge"

    records = convert_fxt(starflux.run(LES, "--tiles=4", "--trace", keys=SMALL_LES))
    jobs = {int(record["JobId"]): record for record in records if "JobId" in record}
    names = {job: jobs[job].get("Name", "").removeprefix("starflux_") for job in sorted(jobs)}
    second_step = [job for job, name in names.items() if name == "les_viscosity"][4]
    step = [job for job, name in names.items() if job >= second_step and name in labels.values()]
    node_of = dict(zip(step, drawn, strict=False))

    def waits_for(job):
        direct = {int(other) for other in jobs.get(job, {}).get("DependsOn", "").split()}
        for other in direct:
            if other in node_of:
                yield node_of[other]
            elif other > second_step:  # one of StarPU's own, which only joins others
                yield from waits_for(other)

    theirs = ancestors({(other, node) for job, node in node_of.items() for other in waits_for(job)})
    assert [names[job] for job in node_of] == [labels[node] for node in drawn]
    assert [ours[node] & set(drawn) for node in drawn] == [theirs[node] for node in drawn]


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is absent")
def test_svg_replaces_a_file_only_when_asked(starflux):
    path = starflux.home / "a graph; $x.svg"
    path.write_text("mine")
    command = ["graph", *starflux.case_arguments(SWEEP), "-o", path, "--tiles=4"]
    assert "--overwrite" in starflux(*command, status=2).error and path.read_text() == "mine"
    starflux(*command, "--overwrite")
    texts = [text.text for text in ElementTree.parse(path).findall(".//{*}text")]
    assert texts.count("sweep") == 4 and "sweep × 4" in texts


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "needs -o FILE"),
        (["-o", "graph.png"], ".dot, .gv or .svg"),
        (["-o", "absent/graph.dot"], "cannot write absent/graph.dot"),
        (["-o", "graph.dot", "--trace"], "are for a run"),
        (["-o", "graph.svg"], "install graphviz"),
    ],
)
def test_graph_refusals_write_nothing(starflux, options, words):
    case = starflux.case_arguments(SWEEP)
    before = contents(starflux.home)
    assert words in starflux("graph", *case, *options, status=2, env={"PATH": "/absent"}).error
    assert contents(starflux.home) == before
