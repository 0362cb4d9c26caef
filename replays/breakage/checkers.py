"""Runs mypy and the compilers of TypeScript, Go, Java and Rust, and reads their complaints."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from replays.breakage.complaints import Complaint
from store.errors import SidecarError

_MYPY_LINE = r"(?m)^(?P<path>.+?):(?P<line>\d+):(?:(?P<column>\d+):)? error: (?P<message>.*)\[(?P<code>[\w-]+)\]$"
_MYPY_UNKNOWN = r'(?m)^(.+?):\d+:\d+:(\d+):(\d+): error: Expression has type "Any"'
_TSC_LINE = r"(?m)^(?P<path>.+?)\((?P<line>\d+),(?P<column>\d+)\): error (?P<code>TS\d+): (?P<message>.*)"
_GO_LINE = r"(?m)^(?P<code>go|syntax) (?P<path>.+?):(?P<line>\d+):(?P<column>\d+): (?P<message>.*)"
_JAVAC_LINES = r"(?m)^(.+?\.java):(\d+): error: (.*)\n.*\n([ \t]*)\^(?:\n +(symbol: .*))?"
_COMPILER_OPTIONS = {
    "noEmit": True, "composite": False, "incremental": False, "skipLibCheck": True, "types": [], "strict": True,
    "target": "esnext", "module": "esnext", "moduleResolution": "bundler", "jsx": "preserve",
}  # fmt: skip


def mypy_complaints(root: Path, paths: Sequence[str]) -> set[Complaint]:
    return _complaints(_MYPY_LINE, _mypy(root, paths))


def mypy_blind_spots(root: Path, paths: Sequence[str]) -> set[tuple[str, int, str]]:
    """Returns the path, line and name of each member of a value whose type mypy does not know.

    It checks no call of one.
    """
    spots: set[tuple[str, int, str]] = set()
    lines_of = cache(lambda path: (root / path).read_bytes().split(b"\n"))
    for path, line, end in re.findall(_MYPY_UNKNOWN, _mypy(root, paths, "--disallow-any-expr", "--show-error-end")):
        if members := re.match(rb"(?:\.\w+(?:\(\))?)+", lines_of(path)[int(line) - 1][int(end) :]):
            spots |= {(Path(path).as_posix(), int(line), name) for name in re.findall(r"\w+", members[0].decode())}
    return spots


def tsc_complaints(root: Path, paths: Sequence[str], typescript: Path) -> set[Complaint]:
    settings = root / "tsconfig.breakage.json"
    settings.write_text(json.dumps({"compilerOptions": _COMPILER_OPTIONS, "files": paths}), encoding="utf-8")
    compiler = str(typescript.resolve() / "bin" / "tsc")
    done = _run([_program("node", "TypeScript"), compiler, "--pretty", "false", "-p", settings.name], root)
    settings.unlink()
    return _read("tsc", _complaints(_TSC_LINE, done.stdout), done)


def go_complaints(root: Path, _: Sequence[str]) -> set[Complaint]:
    """Runs Go's own type checker. `go build` would stop short of every package that imports a broken one."""
    go, checker = _program("go", "Go"), root.parent / "typecheck"
    if not checker.exists():
        source = str(Path(__file__).with_name("typecheck.go"))
        _read("go", set(), _run([go, "build", "-o", str(checker), source], root.parent))
        listed = _run([go, "list", "-e", "-export", "-deps", "-test", "-f", _GO_EXPORTS, "./..."], root)
        (root.parent / "exports").write_text(listed.stdout, encoding="utf-8")
    done = _run([str(checker), str(root.parent / "exports")], root)
    return _read("go", _complaints(_GO_LINE, done.stdout), done)


_GO_EXPORTS = (
    "{{if .Module}}{{if .Module.Main}}{{.ImportPath}}\t{{.Dir}}{{end}}{{else}}{{.ImportPath}}\t{{.Export}}{{end}}"
)


def javac_complaints(root: Path, paths: Sequence[str]) -> set[Complaint]:
    """Runs javac, and has it go on after errors in imports and declarations."""
    options = ["-XDshould-stop.ifError=FLOW", "-XDshould-stop.ifNoError=FLOW", "-proc:none", "-Xdiags:verbose"]
    options += ["-Xmaxerrs", "100000", "-encoding", "UTF-8", "-J-Duser.language=en", "-J-XX:TieredStopAtLevel=1"]
    sources = [path for path in paths if not path.endswith("module-info.java")]
    done = _run([_program("javac", "Java"), *options, "-d", str(root.parent / "classes"), *sources], root)
    found = {
        Complaint(Path(path).as_posix(), int(line), len(indent) + 1, "javac", f"{message} {symbol}")
        for path, line, message, indent, symbol in re.findall(_JAVAC_LINES, done.stderr)
    }
    return _read("javac", found, done)


def cargo_complaints(root: Path, _: Sequence[str]) -> set[Complaint]:
    """Checks a crate's library with its unit tests. Of the warnings, only that about an unused result counts."""
    options = ["--offline", "--lib", "--profile", "test", "--all-features", "--message-format", "json"]
    done = _run([_program("cargo", "Rust"), "check", *options, "--target-dir", str(root.parent / "target")], root)
    found = set()
    for message in filter(None, (json.loads(line).get("message") for line in done.stdout.splitlines())):
        is_syntax = re.search(r"delimiter|^expected|^unexpected", message["message"])
        code = message["code"]["code"] if message["code"] else "syntax" if is_syntax else "rustc"
        for span in message["spans"] if message["level"] == "error" or code == "unused_must_use" else ():
            if span["is_primary"]:
                said = f"{message['message']} {span['label'] or ''}"
                at = span
                while Path(at["file_name"]).is_absolute() and at["expansion"]:  # It is inside a library's macro.
                    at = at["expansion"]["span"]
                found.add(Complaint(Path(at["file_name"]).as_posix(), at["line_start"], at["column_start"], code, said))
    return _read("cargo", found, done)


def _mypy(root: Path, paths: Sequence[str], *options: str) -> str:
    if not find_spec("mypy"):
        raise SidecarError("Judging Python needs mypy. Install `session-sidecar[measure]`.")
    settings = root.parent / "mypy.ini"
    settings.write_text(
        f"[mypy]\nfiles = {','.join(paths)}\nmypy_path = src\ncache_dir = {root.parent / 'mypy'}\n"
        "check_untyped_defs = True\nignore_missing_imports = True\nexplicit_package_bases = True\n"
        "show_column_numbers = True\nno_site_packages = True\n",
        encoding="utf-8",
    )
    done = _run([sys.executable, "-I", "-m", "mypy", "--config-file", str(settings), *options], root)
    if done.returncode > 1 and "[syntax]" not in done.stdout:
        raise SidecarError(f"mypy cannot check this project: {(done.stdout + done.stderr).strip()[-500:]}")
    return done.stdout


def _program(name: str, language: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise SidecarError(f"Judging {language} needs `{name}`. Install it, so that it is on the path.")
    return found


def _run(command: Sequence[str], root: Path) -> "subprocess.CompletedProcess[str]":
    environment = {**os.environ, "GOPROXY": "off", "GOTOOLCHAIN": "local", "CGO_ENABLED": "0"}
    return subprocess.run(
        command, cwd=root, env=environment, capture_output=True, encoding="utf-8", errors="replace", check=False
    )


def _read(program: str, found: set[Complaint], done: "subprocess.CompletedProcess[str]") -> set[Complaint]:
    """Returns the complaints, unless the program has failed without any."""
    if done.returncode and not found:
        raise SidecarError(f"{program} cannot check this project: {(done.stderr or done.stdout).strip()[:500]}")
    return found


def _complaints(pattern: str, output: str) -> set[Complaint]:
    return {
        Complaint(
            Path(each["path"]).as_posix(), int(each["line"]), int(each["column"] or 1), each["code"], each["message"]
        )
        for each in re.finditer(pattern, output)
    }
