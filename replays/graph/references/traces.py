"""Runs a project's tests under a tracer, and turns what the calls reached into call sites.

A tracer writes one JSON file a process, with a row `[path, line, name, chain]` for each method that a call reached. A
chain lists the project's files that declare that method and those that it overrides, nearest first.
"""

import json
import os
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from replays.graph.references.contract import CallSite, Request
from replays.graph.references.programs import SHOWN_OUTPUT
from store.code.model.languages import is_test
from store.errors import SidecarError

Chain = tuple[str, ...]


def trace_settings(request: Request) -> dict[str, str]:
    """Returns the environment variables that tell a tracer which files to follow and where to write."""
    listing, traces = request.scratch / "paths.json", request.scratch / "traces"
    listing.write_text(json.dumps([path for path in request.paths if not is_test(path)]), encoding="utf-8")
    traces.mkdir(exist_ok=True)
    return {"TRACE_ROOT": str(request.root), "TRACE_PATHS": str(listing), "TRACE_FOLDER": str(traces)}


def traced_sites(request: Request, environment: Mapping[str, str]) -> Iterator[CallSite]:
    """Runs the tests. Failing ones are no error, since their calls ran too."""
    done = subprocess.run(
        request.tests,
        shell=True,
        cwd=request.root,
        env={**os.environ, **environment},
        input="",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    reached: dict[tuple[str, int, str], set[Chain]] = defaultdict(set)
    for trace in Path(environment["TRACE_FOLDER"]).iterdir():
        for path, line, name, chain in json.loads(trace.read_text(encoding="utf-8")):
            real = tuple(each for each in dict.fromkeys(chain) if not is_test(each))
            if real or not chain:  # A test's double says nothing of what it stands in for.
                reached[path, line, name].add(real)
    if not reached:
        raise SidecarError(
            f"`{request.tests}` ran no call in {request.root.name}. Check --tests. "
            f"It printed: {done.stdout.strip()[-SHOWN_OUTPUT:]}"
        )
    for (path, line, name), chains in sorted(reached.items()):
        yield _site(path, line, name, sorted(chains))
    for path, line in sorted({place[:2] for place in reached}):
        yield CallSite(path, line, line, "", False, [])  # The line may have other calls, which never ran.


def require_tests(request: Request, example: str) -> None:
    if not request.tests:
        raise SidecarError(f"{request.root.name} is judged by a trace of its tests. Pass --tests, such as '{example}'.")


def _site(path: str, line: int, name: str, chains: list[Chain]) -> CallSite:
    """Expects the nearest declaration that all the methods reached share. A call without one is not judged."""
    shared = [each for each in chains[0] if all(each in chain for chain in chains)]
    if not shared:
        return CallSite(path, line, line, name, not any(chains), [])
    others = sorted({each for chain in chains for each in chain} - {shared[0]})
    return CallSite(path, line, line, name, True, [(shared[0], name)], tuple((each, name) for each in others))
