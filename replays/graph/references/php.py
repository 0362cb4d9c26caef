"""Traces a PHP project's tests, to see which method each call reaches."""

import os
from collections.abc import Iterator
from pathlib import Path

from replays.graph.references import traces
from replays.graph.references.contract import CallSite, Reference, Request
from replays.graph.references.programs import output, program

_INSTRUMENTER = Path(__file__).with_name("php_instrumenter.php")
_TRACER = Path(__file__).with_name("php_tracer.php")


def _sites(request: Request) -> Iterator[CallSite]:
    php = program("php", "Install PHP 8.1 or later, and PHPUnit.")
    traces.require_tests(request, "phpunit")
    settings = traces.trace_settings(request)
    output([php, str(_INSTRUMENTER)], request.root, environment=os.environ | settings)
    (request.scratch / "trace.ini").write_text(f"auto_prepend_file='{_TRACER}'\n", encoding="utf-8")
    folders = f"{os.environ.get('PHP_INI_SCAN_DIR', '')}{os.pathsep}{request.scratch}"  # An empty one is the default.
    return traces.traced_sites(request, settings | {"PHP_INI_SCAN_DIR": folders})


PHP_TRACE = Reference("php-trace", ("php",), _sites, (_INSTRUMENTER, _TRACER, Path(traces.__file__), Path(__file__)))
