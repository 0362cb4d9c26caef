"""Defines the `sidecar-replay` command."""

import click

from sidecar import __version__
from sidecar.cli import LazyGroup

COMMANDS = {
    "hints": "hints:hints",
    "fit": "fit:fit",
    "recovery": "recovery:recovery",
    "graph": "graph:graph",
    "silence": "silence:silence",
    "breakage": "breakage:breakage",
    "commits": "commits:commits",
    "fit-commits": "fit_commits:fit_commits",
    "tests": "selection:traced_tests",
    "questions": "questions:questions",
    "recall": "recall:recall",
    "outlines": "outlines:outlines",
    "masking": "masking:masking",
    "redaction": "redaction:redaction",
    "bench": "bench:bench",
}

main = LazyGroup(package="replays.commands", table=COMMANDS, help="Measure Session Sidecar on real sessions and code.")
click.version_option(__version__, prog_name="sidecar-replay")(main)
