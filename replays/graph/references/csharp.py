"""Asks Roslyn about C#. All files make one program with the standard library, so nothing is restored or downloaded."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from replays.graph.references.contract import CallSite, Reference, Request
from replays.graph.references.programs import output, program
from replays.graph.references.rows import site_of
from store.errors import SidecarError

_PROGRAM = Path(__file__).with_name("CSharpCalls.cs")
_INSTALL = "Install the .NET SDK, version 8 or later."
_ROSLYN = ("Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll")


def _sites(request: Request) -> Iterator[CallSite]:
    dotnet = program("dotnet", _INSTALL)
    home, scratch = Path(dotnet).resolve().parent, request.scratch
    compiler = _newest(home, "sdk/*/Roslyn/bincore")
    standard = _newest(home, "packs/Microsoft.NETCore.App.Ref/*/ref/net*")
    libraries = [*sorted(standard.glob("*.dll")), *(shutil.copy(compiler / name, scratch) for name in _ROSLYN)]
    (scratch / "libraries.rsp").write_text("\n".join(f'-r:"{each}"' for each in libraries), encoding="utf-8")
    shutil.copy(compiler / "csc.runtimeconfig.json", scratch / "calls.runtimeconfig.json")
    environment = os.environ | {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    build = [dotnet, str(compiler / "csc.dll"), "-nologo", "-out:calls.dll", "@libraries.rsp", str(_PROGRAM)]
    output(build, scratch, environment=environment)
    given = {"paths": request.paths, "library": str(standard), **_settings(request.root)}
    rows = output([dotnet, str(scratch / "calls.dll")], request.root, json.dumps(given), environment)
    return map(site_of, rows.splitlines())


def _newest(home: Path, pattern: str) -> Path:
    found = list(home.glob(pattern))
    if not found:
        raise SidecarError(f"{home} has no {pattern}, so it is only a runtime. {_INSTALL}")
    return max(found, key=lambda path: list(map(int, re.findall(r"\d+", str(path.relative_to(home))))))


def _settings(root: Path) -> dict[str, list[str]]:
    """Collects the usings and the preprocessor's symbols that any of the project files gives, on any condition."""
    files = sorted([*root.rglob("*.csproj"), *root.rglob("*.props")])
    text = "\n".join(file.read_text(encoding="utf-8", errors="replace") for file in files)
    usings = re.findall(r'<Using\s+Include="([\w.]+)"\s*/>', text)
    if re.search(r"<ImplicitUsings>\s*(enable|true)", text):
        parts = ("", ".Collections.Generic", ".IO", ".Linq", ".Net.Http", ".Threading", ".Threading.Tasks")
        usings += [f"System{part}" for part in parts]
    constants = " ".join(re.findall(r"<DefineConstants[^>]*>([^<]*)", text))
    return {"usings": usings, "symbols": re.findall(r"\w+", constants)}


ROSLYN = Reference("roslyn", ("csharp",), _sites, (_PROGRAM, Path(__file__)))
