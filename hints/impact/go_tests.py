"""Reads from a Go test file what `go test` must be told in order to run it, and only it."""

import re
from collections.abc import Iterable

LONGEST_PATTERN = 300

_SET_BY_GO = frozenset(
    """
    aix android darwin dragonfly freebsd hurd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos unix
    386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm cgo gc gccgo race msan asan
    """.split()
)


def build_tags(text: str) -> list[str]:
    """Returns the project's own tags that the file's build constraint asks for. Of alternatives, it takes the first."""
    header = re.split(r"(?m)^package\s", text, maxsplit=1)[0]
    if modern := re.search(r"(?m)^//go:build\s+(.+)", header):
        constraint = modern[1]
    else:
        lines = re.findall(r"(?m)^//\s*\+build\s+(.+)", header)
        constraint = " && ".join(f"({'||'.join(line.split())})" for line in lines)
    constraint = f"({constraint})"
    while group := re.search(r"(!?)\s*\(([^()]*)\)", constraint):
        needed = [] if group[1] else min(map(_own_tags, group[2].split("||")), key=len)
        constraint = f"{constraint[: group.start()]} {' '.join(needed)} {constraint[group.end() :]}"
    return sorted(set(_own_tags(constraint)))


def case_names(text: str) -> list[str]:
    return re.findall(r"(?m)^func ((?!TestMain\()(?:Test|Example|Fuzz)\w*)\(", text)


def run_pattern(names: Iterable[str]) -> str:
    """Returns a short `-run` pattern that takes in all these tests and perhaps others, or nothing if none is short."""
    names = list(names)
    for beginning in (r"\w+", r"[^\W_]+_?[^\W_]*?(?=_|$)", r"[A-Z][a-z]+_?[A-Z]*[^A-Z_]*"):
        kept: list[str] = []
        for prefix in sorted({found[0] if (found := re.match(beginning, name)) else name for name in names}):
            if not (kept and prefix.startswith(kept[-1])):
                kept.append(prefix)
        tests = "|".join(prefix.removeprefix("Test") for prefix in kept if prefix.startswith("Test"))
        choices = [f"Test({tests})"] * any(prefix.startswith("Test") for prefix in kept)
        choices += [prefix for prefix in kept if not prefix.startswith("Test")]
        if kept and len(pattern := "|".join(f"^{choice}" for choice in choices)) <= LONGEST_PATTERN:
            return pattern
    return ""


def _own_tags(conjunction: str) -> list[str]:
    words = re.findall(r"!?[\w.]+", conjunction)
    return [word for word in words if word not in _SET_BY_GO and not word.startswith("!") and "." not in word]
