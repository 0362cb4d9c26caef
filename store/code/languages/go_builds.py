"""Works out which files of a Go package are built together, from their names and their `//go:build` lines."""

import os
import re
import sys
from collections.abc import Iterator

_UNIX = frozenset("aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris".split())
_SYSTEMS = _UNIX | {"js", "plan9", "wasip1", "windows", "zos"}
_PROCESSORS = frozenset(
    "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm".split()
)
_TAG = r"[\w.]+"


def build_line(source: bytes) -> tuple[str, ...]:
    head = source[: max(0, source.find(b"\npackage "))]
    found = re.search(rb"(?m)^//go:build (.*)", head) if b"//go:build" in head else None
    return (found[1].decode(errors="replace"),) if found else ()


def constraint(path: str, lines: tuple[str, ...]) -> str:
    """Joins what a file's name and its build line ask for into one expression."""
    parts = path.rpartition("/")[2].removesuffix(".go").removesuffix("_test").split("_")[1:]
    tags = [parts.pop() for known in (_PROCESSORS, _SYSTEMS) if parts and parts[-1] in known]
    return "&&".join([*tags, *(f"({line})" for line in lines)])


def tags_for(expression: str) -> set[str]:
    """Returns the tags of a build that takes a file: this machine's plain one, or else the nearest that does."""
    return next((tags for tags in _builds(re.findall(_TAG, expression)) if holds(expression, tags)), set())


def holds(expression: str, tags: set[str]) -> bool:
    """Evaluates a constraint, for any release of Go."""
    rest = re.sub(_TAG, lambda tag: str(int(tag[0] in tags or tag[0].startswith("go1."))), expression or "go1.0")
    rest, count = f"({''.join(rest.split())})", 1
    while count:
        rest, count = re.subn(r"\(([^()]*)\)", _flat_value, rest)
    return rest == "1"


def _flat_value(group: re.Match[str]) -> str:
    return str(int(any(set(each.split("&&")) <= {"1", "!0"} for each in group[1].split("||"))))


def _builds(named: list[str]) -> Iterator[set[str]]:
    own_system = "windows" if sys.platform == "win32" else sys.platform.rstrip("0123456789")
    own_processor = "arm64" if hasattr(os, "uname") and os.uname().machine in ("arm64", "aarch64") else "amd64"
    custom = [tag for tag in named if tag not in _SYSTEMS and tag not in _PROCESSORS and tag != "unix"]
    for extra in ([], *([tag] for tag in custom), custom):
        for system in (own_system, *(tag for tag in named if tag in _SYSTEMS), "linux", "plan9"):
            for processor in (own_processor, *(tag for tag in named if tag in _PROCESSORS), "386"):
                yield {"gc", system, processor, *extra, *["unix"] * (system in _UNIX)}
