"""Times the servers: the handshake, warm answers, and an answer about a file that has just changed."""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median

from replays.bench.processes import Program, Server
from replays.bench.workload import Subject

HANDSHAKES = 7
EMPTY_CALLS = 100
EDITS = 20
SETTLE_SECONDS = 2.0
EMPTY_SERVER = """
import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp_types import CallToolResult, TextContent

async def call(context, parameters):
    return CallToolResult(content=[TextContent(type="text", text="")])

async def main():
    server = Server("empty", on_call_tool=call)
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())

anyio.run(main)
"""
NEW_FUNCTION = {".py": "\ndef {}(): pass\n", ".js": "\nfunction {}() {{}}\n", ".ts": "\nfunction {}() {{}}\n"}

Asking = Callable[[Server, Subject], tuple[float, str]]
OURS: dict[str, Asking] = {
    "understand": lambda server, subject: server.call("understand", symbol=subject.name),
    "prepare_change": lambda server, subject: server.call("prepare_change", symbol=subject.name),
    "explore": lambda server, subject: server.call("explore", area=subject.question),
}
PEERS: dict[str, Asking] = {
    "understand": lambda server, subject: server.call("codegraph_node", symbol=subject.name, includeCode=True),
    "prepare_change": lambda server, subject: server.call("codegraph_impact", symbol=subject.name),
    "explore": lambda server, subject: server.call("codegraph_explore", query=subject.question),
}


def time_handshakes(ours: Program) -> tuple[float, float]:
    """Returns the median handshake times of our server and of an empty one, started in turn."""
    pairs = []
    for _ in range(HANDSHAKES):
        with Server(ours, "serve") as server:
            mine = server.handshake_seconds
        with Server(_empty(ours)) as server:
            pairs.append((mine, server.handshake_seconds))
    return median(mine for mine, _ in pairs), median(floor for _, floor in pairs)


def time_empty_call(ours: Program) -> float:
    """Returns the median time of a tool that does nothing, which is what the protocol library alone costs."""
    with Server(_empty(ours)) as server:
        return median(server.call("nothing")[0] for _ in range(EMPTY_CALLS))


def warm_up(server: Server, asking: Mapping[str, Asking], subject: Subject) -> None:
    for ask in asking.values():
        while ask(server, subject)[1].startswith("Still indexing"):
            pass
    time.sleep(SETTLE_SECONDS)


def time_edits(server: Server, folder: str, subjects: Sequence[Subject]) -> list[float]:
    """Adds a function to a file and asks about it at once. An answer that does not know it fails the benchmark."""
    seconds = []
    for number, subject in enumerate(subjects[:EDITS]):
        file, name = Path(folder, subject.path), f"added_by_bench_{number}"
        if file.suffix in NEW_FUNCTION:
            with file.open("a", encoding="utf-8") as opened:
                opened.write(NEW_FUNCTION[file.suffix].format(name))
            seconds.append(server.call("understand", symbol=name)[0])
    return seconds


def _empty(ours: Program) -> Program:
    return ours._replace(words=[ours.words[0], "-I", "-c", EMPTY_SERVER])
