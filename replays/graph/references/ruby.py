"""Traces a Ruby project's tests, to see which method each call reaches."""

import os
from collections.abc import Iterator
from pathlib import Path

from replays.graph.references import traces
from replays.graph.references.contract import CallSite, Reference, Request
from replays.graph.references.programs import program

_TRACER = Path(__file__).with_name("ruby_tracer.rb")


def _sites(request: Request) -> Iterator[CallSite]:
    program("ruby", "Install Ruby 3.1 or later, and the gems that the project's tests need.")
    traces.require_tests(request, "rake test")
    loading = {  # RUBYOPT cannot hold a path with a space.
        "RUBYOPT": f"{os.environ.get('RUBYOPT', '')} -r{_TRACER.stem}",
        "RUBYLIB": os.pathsep.join(filter(None, (os.environ.get("RUBYLIB"), str(_TRACER.parent)))),
    }
    return traces.traced_sites(request, traces.trace_settings(request) | loading)


RUBY_TRACE = Reference("ruby-trace", ("ruby",), _sites, (_TRACER, Path(traces.__file__), Path(__file__)))
