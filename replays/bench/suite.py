"""Runs the whole benchmark, as rows that each set a figure beside its reference.

A shared machine's speed drifts from minute to minute, so whatever is compared takes turns.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from replays.bench import answers
from replays.bench.check import commit_everything, time_checks
from replays.bench.first import time_first_answers
from replays.bench.hooks import time_hooks
from replays.bench.past import record_past_sessions
from replays.bench.processes import Server, resident_bytes
from replays.bench.trees import Tree, our_tree, peer_tree
from replays.bench.workload import Subject, draw_subjects, most_called, record_long_session, without_namesakes
from store.code.query.reader import open_index
from store.project import Project
from store.sessions.events import SessionKey

MS = 1000
MIB = 2**-20
COLD_RUNS = 3
FIRST_ANSWERS = 9
FIRST_TARGET = 0.2
FIRST_GROWTH = 10.0
REFRESHES = 9
ANSWERS = 40
LONG_SESSION = "bench-long"
HOOK_TARGETS = {"read": 2.5, "edit": 4.0, "command": 4.0, "prompt": 4.0}
CHECK_TARGET = 10.0
SEARCH_TARGET = 5.0
SYMBOL_TOOLS = ("understand", "prepare_change")
BUSY = " of a much-called symbol"
SLOWDOWN = 1.5
FOLDER = "project"


class Row(NamedTuple):
    what: str
    ours: float
    reference: float | None
    against: str
    target: float | None
    """Our figure divided by the reference may be at most this."""

    @property
    def ratio(self) -> float | None:
        return self.ours / self.reference if self.reference else None


class Plan(NamedTuple):
    source: Path
    codegraph: str
    beside: Sequence[Path]
    rounds: int
    events: int
    sessions: int
    cold_only: bool


def run_suite(plan: Plan, scratch: Path) -> Iterator[Row]:
    small, project = our_tree(scratch / "small", {"": plan.source})
    commit_everything(project.root)
    peer = peer_tree(scratch / "peer", plan.source, plan.codegraph) if plan.codegraph else None
    trees = [small, peer] if peer else [small]
    for tree in trees * COLD_RUNS:
        tree.index_afresh()
    _count(small, project)
    subjects, busy = draw_subjects(project, plan.rounds), most_called(project, ANSWERS)
    large, large_project = _large_tree(plan, scratch / "large") if plan.beside else (None, project)
    yield from _cold_rows(small, peer, large, without_namesakes(large_project, subjects) or subjects)
    if plan.cold_only:
        return
    trees += [large] if large else []
    for tree in trees * REFRESHES:
        tree.refresh()
    with ExitStack() as stack:
        servers = {tree: stack.enter_context(tree.serve(LONG_SESSION * (tree is large))) for tree in trees}
        _ask(servers, subjects, busy)
        small.samples |= time_checks(small.program, subjects)
        _work(small, servers[small], subjects, "")
        _recall(small, project, servers[small], subjects, plan.sessions)
        if large:
            _work(
                large, servers[large], [each._replace(path=f"{FOLDER}/{each.path}") for each in subjects], LONG_SESSION
            )
    yield from _against_peer(small, peer)
    handshake, floor = answers.time_handshakes(small.program)
    yield Row("Handshake, ms", MS * handshake, MS * floor, "an empty server", 1.15)
    yield Row("A call of an empty server, ms", MS * answers.time_empty_call(small.program), None, "", None)
    yield from _hook_rows(small)
    yield from _check_rows(small)
    yield from _recall_rows(small, plan.sessions)
    if large:
        yield from _at_scale(small, large)


def _large_tree(plan: Plan, scratch: Path) -> tuple[Tree, Project]:
    folders = {FOLDER: plan.source} | {f"{each.name}-{n}": each for n, each in enumerate(plan.beside)}
    tree, project = our_tree(scratch / "all", folders)
    for name, folder in () if plan.cold_only else folders.items():
        alone, _ = our_tree(scratch / "alone" / name, {"": folder})
        alone.index_afresh()
        tree.samples["alone"].append(alone.figure("cold"))
    tree.index_afresh()
    _count(tree, project)
    record_long_session(project, SessionKey(LONG_SESSION), plan.events, time.time())
    return tree, project


def _cold_rows(small: Tree, peer: Tree | None, large: Tree | None, subjects: Sequence[Subject]) -> Iterator[Row]:
    """Times the first answers, and sets them and the cold index beside the peer's index."""
    for tree in filter(None, (small, large)):
        tree.samples |= time_first_answers(tree.program, subjects[:FIRST_ANSWERS])
    yield _beside_peer(small, peer, "cold", "Cold index, s", 1, 1 / 3)
    yield _beside_peer(small, peer, "memory", "Peak memory of indexing, MiB", MIB, None)
    yield _beside_peer(small, peer, "disk", "Index on disk, MiB", MIB, None)
    yield from _first_rows(small, "", [peer.figure("cold") if peer else None] * 3, "codegraph's index", FIRST_TARGET)
    if large:
        growth = large.figure("lines") / small.figure("lines")
        yield _grown(small, large, "parsed files", "files", 1, None)
        yield _grown(small, large, "parsed lines", "lines", 1, None)
        yield _grown(small, large, "cold index, s", "cold", 1, growth)
        yield _grown(small, large, "peak memory, MiB", "memory", MIB, growth)
        yield _grown(small, large, "index on disk, MiB", "disk", MIB, None)
        alone = [small.figure(f"first {tool}") for tool in (*SYMBOL_TOOLS, "hint")]
        yield from _first_rows(large, "Large: ", alone, "the project alone", FIRST_GROWTH)


def _first_rows(tree: Tree, scale: str, references: Sequence[float | None], against: str, most: float) -> Iterator[Row]:
    seconds, (understand, prepare, hint) = tree.samples["first understand"], references
    yield Row(f"{scale}First complete understand, s", median(seconds), understand, against, most)
    yield Row(f"{scale}The slowest of {len(seconds)}, s", max(seconds), understand, against, None)
    yield Row(f"{scale}Those unlike the whole index's", sum(tree.samples["unlike"]), None, "", None)
    what = f"{scale}First prepare_change with all direct users, s"
    yield Row(what, tree.figure("first prepare_change"), prepare, against, most)
    yield Row(f"{scale}Those that still lack something", sum(tree.samples["lacking"]), None, "", None)
    yield Row(f"{scale}First hint at a prompt, s", tree.figure("first hint"), hint, against, most)


def _beside_peer(tree: Tree, peer: Tree | None, name: str, what: str, unit: float, target: float | None) -> Row:
    return Row(what, unit * tree.figure(name), unit * peer.figure(name) if peer else None, "codegraph", target)


def _grown(small: Tree, large: Tree, what: str, name: str, unit: float, target: float | None, drift: float = 1) -> Row:
    reference = unit * small.figure(name) * drift
    return Row(f"Large: {what}", unit * large.figure(name), reference, "the project alone", target)


def _count(tree: Tree, project: Project) -> None:
    with closing(open_index(project)) as reader:
        parsed = [file for file in reader.files() if file.language and not file.skipped]
    tree.samples |= {"files": [len(parsed)], "lines": [sum(file.lines for file in parsed)]}


def _ask(servers: dict[Tree, Server], subjects: Sequence[Subject], busy: Sequence[Subject]) -> None:
    """Asks about each subject once, after one other has warmed the servers up."""
    for tree, server in servers.items():
        answers.warm_up(server, tree.commands.asking, subjects[0])
    drawn = subjects[1 : ANSWERS + 1] or subjects
    questions = [(tool, tool, subject) for tool in answers.OURS for subject in drawn]
    questions += [(tool + BUSY, tool, subject) for tool in SYMBOL_TOOLS for subject in busy]
    for name, tool, subject in questions:
        for tree, server in servers.items():
            tree.samples[name].append(tree.commands.asking[tool](server, subject)[0])
    for tree, server in servers.items():
        tree.samples["serving"].append(resident_bytes(server.pid))


def _work(tree: Tree, server: Server, subjects: Sequence[Subject], session_id: str) -> None:
    """Times edits and hooks. The hooks run while the server does, as they do in use."""
    usual = tree.figure("understand")
    tree.samples["edited"] = [seconds - usual for seconds in answers.time_edits(server, tree.program.folder, subjects)]
    tree.samples |= time_hooks(tree.program, subjects, session_id)


def _recall(tree: Tree, project: Project, server: Server, subjects: Sequence[Subject], sessions: int) -> None:
    """Fills the journal, and then times searches of it in turn with `understand`."""
    record_past_sessions(project, sessions, time.time())
    server.call("get_session_summary", search=subjects[0].name)
    for subject in subjects[:ANSWERS]:
        tree.samples["understand beside sessions"].append(server.call("understand", symbol=subject.name)[0])
        tree.samples["words"].append(server.call("get_session_summary", search=subject.question)[0])
        tree.samples["a symbol"].append(server.call("get_session_summary", search=subject.name)[0])


def _recall_rows(tree: Tree, sessions: int) -> Iterator[Row]:
    among, beside = f"{sessions:,} sessions", MS * tree.figure("understand beside sessions")
    yield Row(f"{among}: warm understand, ms", beside, MS * tree.figure("understand"), "without them", SLOWDOWN)
    for name in ("words", "a symbol"):
        yield Row(f"{among}: search for {name}, ms", MS * tree.figure(name), beside, "understand", SEARCH_TARGET)


def _against_peer(tree: Tree, peer: Tree | None) -> Iterator[Row]:
    for name, what, unit, target in (
        ("serving", "Memory of the server, MiB", MIB, None),
        ("refresh", "Refresh with nothing changed, ms", MS, 1 / 3),
        *((tool, f"Warm {tool}, ms", MS, 1.0) for tool in (*answers.OURS, *(each + BUSY for each in SYMBOL_TOOLS))),
    ):
        yield _beside_peer(tree, peer, name, what, unit, target)
    if tree.samples["edited"]:
        yield Row("An edited file in the next answer, extra ms", MS * tree.figure("edited"), 100, "the limit", 1.0)


def _hook_rows(tree: Tree) -> Iterator[Row]:
    floor = MS * tree.figure("floor")
    for kind, target in HOOK_TARGETS.items():
        seconds = tree.samples[kind]
        slowest = quantiles(seconds, n=100, method="inclusive")[-1] if len(seconds) > 1 else seconds[0]
        yield Row(f"Hook: {kind}, median ms", MS * median(seconds), floor, "the floor", target)
        yield Row(f"Hook: {kind}, 99th percentile ms", MS * slowest, floor, "the floor", 2 * target)


def _check_rows(tree: Tree) -> Iterator[Row]:
    idle, command = MS * tree.figure("idle end of a turn"), MS * tree.figure("command")
    yield Row("Hook: end of a turn without edits, ms", idle, command, "a command's hook", 1.0)
    yield Row(
        "Hook: first test run after an edit, ms",
        MS * tree.figure("first test run"),
        MS * tree.figure("floor"),
        "the floor",
        CHECK_TARGET,
    )
    floor = MS * tree.figure("check floor")
    for name in ("check at a turn's end", "check command"):
        yield Row(f"Ten changed files: {name}, ms", MS * tree.figure(name), floor, "the floor", CHECK_TARGET)


def _at_scale(small: Tree, large: Tree) -> Iterator[Row]:
    row = partial(_grown, small, large)
    yield Row("Large: cold index of all at once, s", large.figure("cold"), sum(large.samples["alone"]), "one by one", 1)
    yield row("refresh with nothing changed, ms", "refresh", MS, None)
    yield from (row(f"warm {tool}, ms", tool, MS, SLOWDOWN) for tool in answers.OURS)
    if small.samples["edited"]:
        yield row("an edited file in the next answer, extra ms", "edited", MS, None)
    drift = large.figure("floor") / small.figure("floor")  # The two sessions cannot take turns.
    yield from (row(f"hook: {kind}, ms", kind, MS, SLOWDOWN, drift) for kind in HOOK_TARGETS)
