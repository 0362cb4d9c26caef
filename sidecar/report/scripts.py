"""Joins the page's JavaScript into the two inline scripts that one offline file can hold."""

import base64
import hashlib
import re
from graphlib import TopologicalSorter
from importlib import metadata, resources
from pathlib import Path

from store.errors import SidecarError

LIBRARY_PACKAGE = "gravis"
LIBRARY_FILE = "gravis/_internal/plotting/third_party/vis-network/vis-network.min.def.js"
"""This file is vis-network, with its licence notice. The package is only its carrier, and is never imported."""
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def scripts() -> list[str]:
    """Returns the graph library, and then our modules."""
    return [_source("loader.js") + _library(), _joined("main.js")]


def policy_hash(script: str) -> str:
    """Names a script for the Content-Security-Policy, which lets no other run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _joined(entry: str) -> str:
    """Puts each module after those that it imports. They then share one scope, so their top-level names must differ."""
    imports: dict[str, list[str]] = {}
    waiting = [entry]
    for name in waiting:
        if name not in imports:
            imports[name] = _IMPORT.findall(_source(name))
            waiting += imports[name]
    text = "\n".join(map(_source, TopologicalSorter(imports).static_order()))
    return '"use strict";\n' + re.sub(r"(?m)^export ", "", _IMPORT.sub("", text))


def _source(name: str) -> str:
    return resources.files(__package__).joinpath("assets", "scripts", name).read_text(encoding="utf-8")


def _library() -> str:
    try:
        return Path(str(metadata.distribution(LIBRARY_PACKAGE).locate_file(LIBRARY_FILE))).read_text(encoding="utf-8")
    except (metadata.PackageNotFoundError, OSError) as error:
        raise SidecarError(f"The graph library is missing ({error}). Reinstall session-sidecar.") from error
