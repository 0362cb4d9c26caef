"""Makes scratch copies of projects, each with the program that indexes and serves it: ours, or the peer."""

import os
import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from replays.bench import answers
from replays.bench.processes import Program, Server
from replays.codegraph import codegraph_environment
from sidecar.install.entries import this_program
from store.project import Project, find_project


class Commands(NamedTuple):
    build: Sequence[str]
    refresh: Sequence[str]
    serve: Sequence[str]
    asking: Mapping[str, answers.Asking]


class Tree:
    def __init__(self, program: Program, commands: Commands, index_folder: Path) -> None:
        self.program = program
        self.commands = commands
        self.samples: dict[str, list[float]] = defaultdict(list)
        """Holds seconds, bytes or counts, by what was measured."""
        self._index_folder = index_folder

    def figure(self, name: str) -> float:
        return median(self.samples[name])

    def index_afresh(self) -> None:
        shutil.rmtree(self._index_folder, ignore_errors=True)
        seconds, memory = self.program.time_and_weigh(*self.commands.build)
        disk = sum(file.stat().st_size for file in self._index_folder.rglob("*") if file.is_file())
        for name, value in (("cold", seconds), ("memory", memory), ("disk", disk)):
            self.samples[name].append(value)

    def refresh(self) -> None:
        self.samples["refresh"].append(self.program.time(*self.commands.refresh)[0])

    def serve(self, session_id: str = "") -> Server:
        environment = {**self.program.environment, "CLAUDE_CODE_SESSION_ID": session_id}
        return Server(self.program._replace(environment=environment), *self.commands.serve)


def our_tree(scratch: Path, folders: Mapping[str, Path]) -> tuple[Tree, Project]:
    root, home = scratch / "tree", scratch / "state"
    for name, source in folders.items():
        _copy(source, root / name)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("SIDECAR_", "PYTHON", "CLAUDE"))}
    project = find_project(str(root), str(home))
    program = Program(this_program(), kept | {"SIDECAR_HOME": str(home)}, str(root))
    return Tree(program, Commands(["index"], ["index"], ["serve"], answers.OURS), Path(project.cache_dir)), project


def peer_tree(scratch: Path, source: Path, codegraph: str) -> Tree:
    root = scratch / "tree"
    _copy(source, root)
    environment = codegraph_environment(scratch / "home") | {
        "CODEGRAPH_NO_DAEMON": "1",
        "CODEGRAPH_MCP_TOOLS": "node,impact,explore",
    }
    commands = Commands(["init"], ["sync"], ["serve", "--mcp", "--path", str(root)], answers.PEERS)
    return Tree(Program([codegraph], environment, str(root)), commands, root / ".codegraph")


def _copy(source: Path, target: Path) -> None:
    shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns(".codegraph", "node_modules"))
