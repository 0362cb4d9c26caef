"""The whole benchmark, on scratch copies, as rows that each set a figure beside its reference."""

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from replays.bench import answers
from replays.bench.hooks import time_hooks
from replays.bench.processes import Program, Server, resident_bytes
from replays.bench.workload import Subject, draw_subjects, record_long_session
from replays.codegraph import codegraph_environment
from sidecar.install.entries import this_program
from store.code.reader import open_index
from store.project import Project, find_project
from store.sessions.events import SessionKey

MS = 1000
MIB = 2**-20
REFRESHES = 5
ANSWERS = 41
LONG_SESSION = "bench-long"
HOOK_TARGETS = {"read": 2.5, "edit": 4.0, "command": 4.0, "prompt": 4.0}
SLOWDOWN = 1.5
FOLDER = "project"


class Row(NamedTuple):
    what: str
    ours: float
    reference: float | None
    against: str
    target: float | None
    """The most that ours divided by the reference may be."""

    @property
    def ratio(self) -> float | None:
        return self.ours / self.reference if self.reference else None


class Plan(NamedTuple):
    source: Path
    codegraph: str
    beside: Sequence[Path]
    rounds: int
    events: int


def run_suite(plan: Plan, scratch: Path) -> Iterator[Row]:
    small = _Tree(scratch / "small", {"": plan.source})
    small.index()
    subjects = draw_subjects(small.project, plan.rounds)
    small.ask(subjects)
    peer = _peer_figures(plan, scratch, subjects) if plan.codegraph else {}
    yield from _against_peer(small, peer)
    handshake, floor = answers.time_handshakes(small.program)
    yield Row("Handshake, ms", MS * handshake, MS * floor, "an empty server", 1.15)
    yield from _hook_rows(small.hooks)
    if plan.beside:
        folders = {FOLDER: plan.source} | {f"{each.name}-{n}": each for n, each in enumerate(plan.beside)}
        large = _Tree(scratch / "large", folders)
        large.index()
        record_long_session(large.project, SessionKey(LONG_SESSION), plan.events, time.time())
        large.ask([each._replace(path=f"{FOLDER}/{each.path}") for each in subjects], LONG_SESSION)
        yield from _at_scale(small, large)


class _Tree:
    """A scratch copy of some projects, and our figures on it."""

    def __init__(self, scratch: Path, folders: dict[str, Path]) -> None:
        root, home = scratch / "tree", scratch / "state"
        for name, source in folders.items():
            _copy(source, root / name)
        kept = {
            name: value for name, value in os.environ.items() if not name.startswith(("SIDECAR_", "PYTHON", "CLAUDE"))
        }
        self.program = Program(this_program(), kept | {"SIDECAR_HOME": str(home)}, str(root))
        self.project: Project = find_project(str(root), str(home))
        self.figures: dict[str, float] = {}
        self.hooks: dict[str, list[float]] = {}

    def index(self) -> None:
        self.figures["cold"], self.figures["memory"] = self.program.time_and_weigh("index")
        self.figures["disk"] = _bytes_in(Path(self.project.cache_dir))
        self.figures["refresh"] = median(self.program.time("index")[0] for _ in range(REFRESHES))
        with closing(open_index(self.project)) as reader:
            parsed = [file for file in reader.files() if file.language and not file.skipped]
        self.figures |= {"files": len(parsed), "lines": sum(file.lines for file in parsed)}

    def ask(self, subjects: Sequence[Subject], session_id: str = "") -> None:
        """Hooks run while the server does, as they do in use."""
        program = self.program._replace(environment={**self.program.environment, "CLAUDE_CODE_SESSION_ID": session_id})
        with Server(program, "serve") as server:
            self.figures |= answers.time_answers(server, answers.OURS, subjects[:ANSWERS])
            self.figures["serving"] = resident_bytes(server.pid)
            if edits := answers.time_edits(server, program.folder, subjects):
                self.figures["edited"] = median(edits) - self.figures["understand"]
            self.hooks = time_hooks(self.program, subjects, session_id)


def _peer_figures(plan: Plan, scratch: Path, subjects: Sequence[Subject]) -> dict[str, float]:
    root = scratch / "peer" / "tree"
    _copy(plan.source, root)
    environment = codegraph_environment(scratch / "peer" / "home") | {
        "CODEGRAPH_NO_DAEMON": "1",
        "CODEGRAPH_MCP_TOOLS": "node,impact,explore",
    }
    peer = Program([plan.codegraph], environment, str(root))
    figures: dict[str, float] = dict(zip(("cold", "memory"), peer.time_and_weigh("init"), strict=True))
    figures["disk"] = _bytes_in(root / ".codegraph")
    figures["refresh"] = median(peer.time("sync")[0] for _ in range(REFRESHES))
    with Server(peer, "serve", "--mcp", "--path", str(root)) as server:
        figures |= answers.time_answers(server, answers.PEERS, subjects[:ANSWERS])
        figures["serving"] = resident_bytes(server.pid)
    return figures


def _against_peer(tree: _Tree, peer: dict[str, float]) -> Iterator[Row]:
    for name, what, unit, target in (
        ("cold", "Cold index, s", 1, 1 / 3),
        ("memory", "Peak memory of indexing, MiB", MIB, None),
        ("serving", "Memory of the server, MiB", MIB, None),
        ("disk", "Index on disk, MiB", MIB, None),
        ("refresh", "Refresh with nothing changed, ms", MS, 1 / 3),
        *((tool, f"Warm {tool}, ms", MS, 1.0) for tool in answers.OURS),
    ):
        yield Row(what, unit * tree.figures[name], unit * peer[name] if peer else None, "codegraph", target)
    if "edited" in tree.figures:
        yield Row("An edited file in the next answer, extra ms", MS * tree.figures["edited"], 100, "the limit", 1.0)


def _hook_rows(hooks: dict[str, list[float]]) -> Iterator[Row]:
    floor = MS * median(hooks["floor"])
    for kind, target in HOOK_TARGETS.items():
        slowest = quantiles(hooks[kind], n=100, method="inclusive")[-1] if len(hooks[kind]) > 1 else hooks[kind][0]
        yield Row(f"Hook: {kind}, median ms", MS * median(hooks[kind]), floor, "the floor", target)
        yield Row(f"Hook: {kind}, 99th percentile ms", MS * slowest, floor, "the floor", 2 * target)


def _at_scale(small: _Tree, large: _Tree) -> Iterator[Row]:
    def row(what: str, name: str, unit: float, target: float | None) -> Row:
        return Row(
            f"Large: {what}", unit * large.figures[name], unit * small.figures[name], "the project alone", target
        )

    growth = large.figures["lines"] / small.figures["lines"]
    yield row("parsed files", "files", 1, None)
    yield row("parsed lines", "lines", 1, None)
    yield row("cold index, s", "cold", 1, growth)
    yield row("peak memory, MiB", "memory", MIB, growth)
    yield from (row(f"warm {tool}, ms", tool, MS, SLOWDOWN) for tool in answers.OURS)
    for kind in HOOK_TARGETS:
        medians = (MS * median(tree.hooks[kind]) for tree in (large, small))
        yield Row(f"Large: hook: {kind}, ms", next(medians), next(medians), "the project alone", SLOWDOWN)


def _copy(source: Path, target: Path) -> None:
    shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns(".codegraph", "node_modules"))


def _bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
