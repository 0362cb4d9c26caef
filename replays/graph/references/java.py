"""Asks javac about Java. Calls that need a missing library stay unresolved, and the rest are still answered."""

from collections.abc import Iterator
from pathlib import Path

from replays.graph.references.contract import CallSite, Reference, Request
from replays.graph.references.programs import output, program
from replays.graph.references.rows import site_of

INSTALL_JDK = "Install a JDK of version 17 or later."
SHORT_RUN = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xss16m", "-Dfile.encoding=UTF-8")
"""These options of the JVM suit a compiler that runs once."""

_PROGRAM = Path(__file__).with_name("JavaCalls.java")


def _sites(request: Request) -> Iterator[CallSite]:
    program("javac", INSTALL_JDK)  # A runtime alone has `java` and no compiler.
    paths = [path for path in request.paths if not path.endswith("module-info.java")]
    command = [program("java", INSTALL_JDK), *SHORT_RUN, str(_PROGRAM)]
    return map(site_of, output(command, request.root, "\n".join(paths)).splitlines())


JAVAC = Reference("javac", ("java",), _sites, (_PROGRAM, Path(__file__)))
