"""Lists the references, chooses the one for a project, and caches its answers."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from replays.graph.references.c_family import LIBCLANG
from replays.graph.references.contract import CallSite, Reference, Request
from replays.graph.references.csharp import ROSLYN
from replays.graph.references.go import GO_TYPES
from replays.graph.references.java import JAVAC
from replays.graph.references.kotlin import KOTLINC
from replays.graph.references.php import PHP_TRACE
from replays.graph.references.python import JEDI
from replays.graph.references.ruby import RUBY_TRACE
from replays.graph.references.rust import RUST_ANALYZER
from replays.graph.references.typescript import TSC

REFERENCES = (
    JEDI,
    TSC,
    GO_TYPES,
    RUST_ANALYZER,
    LIBCLANG,
    RUBY_TRACE,
    PHP_TRACE,
    JAVAC,
    KOTLINC,
    ROSLYN,
)


def files_of(reference: Reference, languages: Mapping[str, str]) -> list[str]:
    return sorted(path for path, language in languages.items() if language in reference.languages)


def main_reference(languages: Mapping[str, str]) -> Reference:
    """Returns the reference that judges the most of these files, which are given with their languages."""
    return max(REFERENCES, key=lambda reference: len(files_of(reference, languages)))


def reference_sites(reference: Reference, request: Request, cache: Path) -> list[CallSite]:
    digest = hashlib.sha256(request.tests.encode() + b"".join(source.read_bytes() for source in reference.sources))
    for path in request.paths:
        digest.update(path.encode(errors="replace") + (request.root / path).read_bytes())
    stored = cache / f"{request.root.name}-{digest.hexdigest()[:16]}.json"
    if not stored.exists():
        sites = list(reference.ask(request))
        cache.mkdir(parents=True, exist_ok=True)
        stored.write_text(json.dumps(sites), encoding="utf-8")
    return list(map(CallSite.from_row, json.loads(stored.read_text(encoding="utf-8"))))
