"""Asks the TypeScript compiler about TypeScript and JavaScript."""

import json
from collections.abc import Iterator
from pathlib import Path

from replays.graph.references.contract import CallSite, Reference, Request
from replays.graph.references.programs import output, program
from store.errors import SidecarError

_SCRIPT = Path(__file__).with_suffix(".cjs")


def _sites(request: Request) -> Iterator[CallSite]:
    if request.typescript is None:
        raise SidecarError(
            f"{request.root.name} needs the compiler. Run `npm install typescript@5` and pass --typescript."
        )
    given = {"root": request.root.as_posix(), "paths": request.paths, "typescript": str(request.typescript.resolve())}
    command = [program("node", "Install Node.js."), "--max-old-space-size=4096", str(_SCRIPT)]
    return map(CallSite.from_row, json.loads(output(command, request.root, json.dumps(given))))


TSC = Reference("tsc", ("typescript", "tsx", "javascript"), _sites, (_SCRIPT, Path(__file__)))
