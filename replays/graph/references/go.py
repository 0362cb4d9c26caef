"""Asks go/types about Go."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from replays.graph.references.contract import CallSite, Reference, Request
from replays.graph.references.programs import output, program

_PROGRAM = Path(__file__).with_suffix(".go")
_OFFLINE = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "GOWORK": "off", "CGO_ENABLED": "0"}


def _sites(request: Request) -> Iterator[CallSite]:
    go = program("go", "Install Go 1.23 or later, such as conda-forge's `go-nocgo`.")
    built, environment = request.scratch / "reference.exe", os.environ | _OFFLINE
    output([go, "build", "-o", str(built), str(_PROGRAM)], request.scratch, environment=environment)
    environment["GOROOT"] = output([go, "env", "GOROOT"], request.scratch, environment=environment).strip()
    folders = {PurePosixPath(path).parent for path in request.paths}
    packages = {_import_path(request.root, folder): str(folder) for folder in sorted(folders)}
    return map(CallSite.from_row, json.loads(output([str(built)], request.root, json.dumps(packages), environment)))


def _import_path(root: Path, folder: PurePosixPath) -> str:
    for above in (folder, *folder.parents):
        manifest = root / above / "go.mod"
        if manifest.exists() and (module := re.search(r'(?m)^module\s+"?([^\s"]+)', manifest.read_text("utf-8"))):
            return str(module[1] / folder.relative_to(above))
    return f"./{folder}"


GO_TYPES = Reference("go/types", ("go",), _sites, (Path(__file__), _PROGRAM))
